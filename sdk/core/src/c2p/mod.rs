//! Chunky-to-planar conversion, or *c2p*.
//!
//! A [*chunky*](crate::chunky) picture stores each pixel's palette index in one place, which makes it
//! easy to draw on. A *planar* screen, such as the Atari ST's, has one bitmap or *plane* for each bit
//! of the index. [`C2p`] is the trait of a conversion from the first to the second, [`Planar`] is its
//! destination, and [`Portable`] is the conversion that runs anywhere.
//!
//! ```
//! use tinpan::c2p::{C2p, Layout, Planar, Portable};
//! use tinpan::chunky::{Area, Bytes, Chunky};
//!
//! let (mut pixels, mut planes) = ([0; 8], [0; 2]);
//! let mut picture = Chunky::<Bytes>::new(&mut pixels, 16, 1);
//! picture.set_pixel(0, 0, 0b10);
//! let mut screen = Planar::new(&mut planes, Layout::interleaved(16, 1, 2));
//! Portable::<1, 1>::new().convert(&picture, Area::ALL, &mut screen);
//! assert_eq!(planes, [0x0000, 0x8000]);
//! ```

mod damage;
mod planar;
mod portable;

pub use damage::Damage;
pub use planar::{Layout, Planar};
pub use portable::Portable;

use crate::chunky::{Area, Chunky};

/// Converts pictures of format `F`. [`Portable`] is the specification.
pub trait C2p<F> {
    /// Converts `area` of `picture` to the same place on `screen`.
    ///
    /// The area grows sideways to whole 16-pixel words of the screen, and is cut to fit both the
    /// picture and the screen. Nothing else is written.
    ///
    /// # Panics
    /// A kernel that is made for one size or layout panics on another.
    fn convert(&self, picture: &Chunky<'_, F>, area: Area, screen: &mut Planar<'_>);
}
