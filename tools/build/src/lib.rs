//! The one table of targets, the tools that each needs, and the way from a crate to an image.
//!
//! ```no_run
//! use tinpan_build::{Build, Programs, Target, files, setup};
//!
//! let gba = Target::named("gba")?;
//! setup::compiler(gba)?;
//! let build = Build::in_workspace(gba, gba.package, Programs::Examples, &["rt"]);
//! for image in build.run(&files::sdk_root().join("target/images/gba"))? {
//!     println!("{}", image.file.display());
//! }
//! # anyhow::Ok(())
//! ```

pub mod atari;
pub mod bridge;
pub mod elf;
pub mod files;
pub mod generated;
pub mod library;
pub mod process;
pub mod progress;
pub mod setup;
pub mod source;

mod cargo;
mod desktop;
mod footprint;
mod image;
mod overflow;
mod sound;
mod stale;
mod target;

pub use cargo::{Build, Programs, executables};
pub use desktop::DESKTOPS;
pub use image::dreamcast;
pub use image::{Image, ImageFormat, Size, prg};
pub use sound::SoundFormat;
pub use target::{PICO_2, TARGETS, Target};
pub use tinpan_bridge::RUSTC_VERSION as RUST_VERSION;
