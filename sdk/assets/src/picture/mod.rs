//! Pictures: reading a PNG, resampling it, choosing a palette, and laying it out for a machine.
//!
//! A [`Picture`] has true colours. [`Picture::quantised`] gives it a palette, and
//! [`Picture::prepare`] does all that `include_image!` asks for.
//!
//! ```
//! use tinpan_assets::picture::{Picture, Quantising};
//!
//! let picture = Picture { width: 2, height: 1, pixels: vec![[255, 0, 0, 255], [0; 4]] };
//! let indexed = picture.quantised(Quantising { colors: 15, bits: 4, dither: false });
//! assert_eq!((indexed.colors, indexed.indices), (vec![[255, 0, 0]], vec![1, 0]));
//! ```

#[cfg(feature = "images")]
mod decode;
mod error;
mod prepared;
mod quantise;
mod resize;

pub use error::PictureError;
pub use prepared::{Fit, ImageOptions, MAX_FRAMES, MAX_PIXELS, PreparedImage, Screen, Sheet};
pub use quantise::{Indexed, Quantising};

/// The most pixels across or down a file that is read.
pub const MAX_FILE_SIDE: u32 = 8192;

/// A picture in true colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The pixels across.
    pub width: u32,
    /// The pixels down.
    pub height: u32,
    /// Red, green, blue and straight alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Whether `file` starts as a PNG does.
    pub fn is_png(file: &[u8]) -> bool {
        file.starts_with(b"\x89PNG")
    }

    /// The part of this size whose top left pixel is (`left`, `top`).
    ///
    /// # Panics
    /// If that is not all in the picture.
    #[must_use]
    pub fn cropped(&self, left: u32, top: u32, width: u32, height: u32) -> Self {
        assert!(left + width <= self.width && top + height <= self.height, "it is outside");
        let row = |y: u32| &self.pixels[(y * self.width + left) as usize..][..width as usize];
        Self { width, height, pixels: (top..top + height).flat_map(row).copied().collect() }
    }

    /// The number of different colours among the pixels that are at least half opaque.
    pub fn colors(&self) -> usize {
        quantise::histogram(self, 8).len()
    }

    /// Whether any pixel is less than opaque.
    pub fn has_transparency(&self) -> bool {
        self.pixels.iter().any(|pixel| pixel[3] < 255)
    }
}

#[cfg(not(feature = "images"))]
impl Picture {
    /// Reads nothing, since the decoders are left out.
    pub fn decode(_file: &[u8]) -> Result<Self, PictureError> {
        Err(PictureError::NoDecoder)
    }
}
