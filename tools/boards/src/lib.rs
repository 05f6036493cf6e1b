//! Runs Tinpan's images on real boards, through a debug probe or a serial link.
//!
//! probe-rs is linked only into the program `tinpan-probe`, which is built when a board needs it.
//!
//! ```
//! let file = tinpan_build::files::sdk_root().join("hil/boards.toml");
//! let boards = tinpan_boards::Boards::read(&file)?;
//! assert_eq!(boards.named("gba-flash-cart")?.target, "gba");
//! # anyhow::Ok(())
//! ```

pub mod listener;
pub mod probe;

mod board;
mod console;
mod list;
mod session;

pub use board::{Board, Chip, Connection, Console, Probe, Step};
pub use list::Boards;
pub use session::{Session, run_game};
