//! From a picture to the data of a [`tinpan::Image`].

use std::fmt;

use tinpan::Color;
use tinpan::image::MAX_SIDE;

use super::quantise::histogram;
use super::{Indexed, Picture, PictureError, Quantising};

/// The most frames in a sheet.
pub const MAX_FRAMES: u32 = 4096;

/// A picture whose colours do not fit gets this many at most, which leaves a palette of 256 room for
/// sprites, text and meshes.
const QUANTISED_COLORS: usize = 152;

/// A machine's screen, as far as pictures depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    /// The pixels across and down.
    pub size: [u32; 2],
    /// The entries of its palette. It is 0 on the Dreamcast, which takes textures.
    pub colors: u32,
    /// Of each of red, green and blue.
    pub bits: u8,
}

/// How a sprite sheet divides into frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// Each frame has this width and height.
    Frame([u32; 2]),
    /// There are so many columns and rows.
    Grid([u32; 2]),
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame([width, height]) => write!(f, "frames of {width}x{height}"),
            Self::Grid([columns, rows]) => write!(f, "{columns} by {rows} frames"),
        }
    }
}

/// How a picture is fitted to the screen, with its proportions kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It gets the screen's size, and what is too long is cut off.
    Screen = 1,
    /// If it is larger than the screen, it shrinks until all of it shows.
    Inside = 2,
}

impl Fit {
    fn size(self, [width, height]: [u32; 2], [across, down]: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Screen => [across, down],
            Self::Inside if width <= across && height <= down => [width, height],
            Self::Inside if width * down >= height * across => {
                [across, (height * across).div_ceil(width)]
            }
            Self::Inside => [(width * down).div_ceil(height), down],
        }
    }
}

/// What `include_image!` is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageOptions {
    /// The machine's.
    pub screen: Screen,
    /// Its frames.
    pub sheet: Sheet,
    /// The pixels between frames.
    pub spacing: u32,
    /// What each frame is resampled to, if anything.
    pub size: Option<[u32; 2]>,
    /// How it is fitted to the screen, if it is.
    pub fit: Option<Fit>,
    /// The most colours, if fewer than the machine has.
    pub colors: Option<u8>,
    /// Whether colours that the palette lacks are dithered.
    pub dither: bool,
    /// A colour that stands for transparency, as `0xRRGGBB`.
    pub transparent: Option<u32>,
}

impl ImageOptions {
    /// The defaults for a machine.
    pub const fn new(screen: Screen) -> Self {
        Self {
            screen,
            sheet: Sheet::Grid([1, 1]),
            spacing: 0,
            size: None,
            fit: None,
            colors: None,
            dither: false,
            transparent: None,
        }
    }

    /// Them, as the words of a [job](crate::job).
    pub(crate) fn to_numbers(self) -> [u32; 14] {
        let Screen { size: [across, down], colors: entries, bits } = self.screen;
        let (Sheet::Frame([first, second]) | Sheet::Grid([first, second])) = self.sheet;
        let [width, height] = self.size.unwrap_or([0; 2]);
        [
            across,
            down,
            entries,
            bits.into(),
            matches!(self.sheet, Sheet::Grid(_)).into(),
            first,
            second,
            self.spacing,
            width,
            height,
            self.fit.map_or(0, |fit| fit as u32),
            self.colors.unwrap_or(0).into(),
            self.dither.into(),
            self.transparent.unwrap_or(u32::MAX),
        ]
    }

    pub(crate) fn from_numbers(numbers: [u32; 14]) -> Self {
        let [across, down, entries, bits, is_grid, first, second, rest @ ..] = numbers;
        let [spacing, width, height, fit, colors, dither, transparent] = rest;
        Self {
            screen: Screen { size: [across, down], colors: entries, bits: bits as u8 },
            sheet: if is_grid != 0 {
                Sheet::Grid([first, second])
            } else {
                Sheet::Frame([first, second])
            },
            spacing,
            size: (width != 0).then_some([width, height]),
            fit: [Fit::Screen, Fit::Inside].into_iter().find(|&it| it as u32 == fit),
            colors: (colors != 0).then_some(colors as u8),
            dither: dither != 0,
            transparent: (transparent != u32::MAX).then_some(transparent),
        }
    }
}

/// The parts of a [`tinpan::Image`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PreparedImage {
    /// A frame's width and height.
    pub size: [u16; 2],
    /// The number of frames.
    pub frames: u16,
    /// The columns of frames in its texture. It is 0 if the image is indexed.
    pub columns: u16,
    /// The colours of an indexed image.
    pub colors: Vec<Color>,
    /// The indices, or the texture.
    pub pixels: Vec<u8>,
}

impl Picture {
    /// Converts it to the form in which a machine draws it.
    pub fn prepare(&self, options: &ImageOptions) -> Result<PreparedImage, PictureError> {
        let frames = self.frames(options)?;
        let ([width, height], count) = ([frames[0].width, frames[0].height], frames.len() as u32);
        let (size, Screen { colors: entries, bits, .. }) =
            ([width as u16, height as u16], options.screen);
        if entries == 0 {
            return Ok(native(&frames));
        }
        let pixels = frames.into_iter().flat_map(|frame| frame.pixels).collect();
        let strip = Self { width, height: height * count, pixels };
        let fitting = options.colors.map_or(255, usize::from).min(entries as usize);
        let colors = match options.colors {
            None if histogram(&strip, bits).len() > fitting => QUANTISED_COLORS.min(fitting - 1),
            _ => fitting,
        };
        let indexed = strip.quantised(Quantising { colors, bits, dither: options.dither });
        let padding = &[0; 3][..(width.next_multiple_of(4) - width) as usize];
        let rows = indexed.indices.chunks(width as usize);
        let pixels = rows.flat_map(|row| [row, padding]).flatten().copied().collect();
        Ok(PreparedImage {
            size,
            frames: count as u16,
            columns: 0,
            colors: weighed(&indexed),
            pixels,
        })
    }

    /// Its frames along the rows, at their final size. There is at least one.
    fn frames(&self, options: &ImageOptions) -> Result<Vec<Self>, PictureError> {
        let (picture, ImageOptions { sheet, spacing, .. }) = ([self.width, self.height], *options);
        let divide = |axis: usize| {
            let whole = picture[axis].checked_add(spacing)?;
            let pitch = match sheet {
                Sheet::Frame(size) => size[axis].checked_add(spacing)?,
                Sheet::Grid(counts) => {
                    whole.checked_div(counts[axis]).filter(|it| it * counts[axis] == whole)?
                }
            };
            // Some tools also leave the spacing after the last frame.
            let is_even = whole.is_multiple_of(pitch) || picture[axis].is_multiple_of(pitch);
            (is_even && pitch > spacing).then(|| (whole / pitch, pitch))
        };
        let uneven = PictureError::Uneven { picture, sheet };
        let ((columns, across), (rows, down)) = divide(0).zip(divide(1)).ok_or(uneven)?;
        let (own, count) = ([across - spacing, down - spacing], columns * rows);
        let size = options.size.unwrap_or(own);
        let size = options.fit.map_or(size, |fit| fit.size(size, options.screen.size));
        if options.fit.is_some() && count > 1 {
            return Err(PictureError::FittedSheet);
        } else if count > MAX_FRAMES {
            return Err(PictureError::TooManyFrames(count));
        } else if size.iter().any(|side| !(1..=MAX_SIDE.into()).contains(side)) {
            return Err(PictureError::FrameTooLarge(size));
        } else if u64::from(count) * u64::from(size[0] * size[1]) > MAX_PIXELS {
            return Err(PictureError::TooManyPixels(count, size));
        }
        let frame = |number: u32| {
            let (left, top) = (number % columns * across, number / columns * down);
            let mut frame = self.cropped(left, top, own[0], own[1]);
            for [red, green, blue, alpha] in &mut frame.pixels {
                if options.transparent == Some(u32::from_be_bytes([0, *red, *green, *blue])) {
                    *alpha = 0;
                }
            }
            (if options.fit == Some(Fit::Screen) { Self::covering } else { Self::resized })(
                &frame, size[0], size[1],
            )
        };
        Ok((0..count).map(frame).collect())
    }
}

/// The most pixels in all of an image's frames.
pub const MAX_PIXELS: u64 = 1 << 23;

/// The colours, each with the root of its share of the commonest's pixels as its alpha.
fn weighed(indexed: &Indexed) -> Vec<Color> {
    let mut counts = [0_u32; 256];
    indexed.indices.iter().for_each(|&index| counts[usize::from(index)] += 1);
    let most = f64::from(counts[1..].iter().copied().max().unwrap_or(1));
    let color = |(&[red, green, blue], &count): (&[u8; 3], &u32)| {
        let weight = (255.0 * (f64::from(count) / most).sqrt()) as u8;
        Color(u32::from_be_bytes([weight, red, green, blue]))
    };
    indexed.colors.iter().zip(&counts[1..]).map(color).collect()
}

/// Lays the frames out on the fewest and smallest textures, whose sides are powers of two.
fn native(frames: &[Picture]) -> PreparedImage {
    let ([width, height], count) = ([frames[0].width, frames[0].height], frames.len() as u32);
    let sides = |columns: u32| [columns * width, count.div_ceil(columns) * height];
    let cost = |&columns: &u32| {
        let [across, down] = sides(columns).map(|side| u64::from(side.next_power_of_two()));
        (across.max(down).max(MAX_SIDE.into()), across * down)
    };
    let columns = (1..=count).min_by_key(cost).unwrap_or(1);
    let [across, down] = sides(columns);
    // Spare cells repeat the last frame, so that an opaque sheet stays opaque.
    let pixel = |place: u32| {
        let (x, y) = (place % across, place / across);
        let frame = &frames[(y / height * columns + x / width).min(count - 1) as usize];
        frame.pixels[(y % height * width + x % width) as usize]
    };
    let sheet: Vec<_> = (0..across * down).map(pixel).collect();
    PreparedImage {
        size: [width as u16, height as u16],
        frames: count as u16,
        columns: columns as u16,
        colors: Vec::new(),
        pixels: crate::powervr::encode(across, down, &sheet, crate::powervr::Usage::Picture),
    }
}

impl PreparedImage {
    /// The bytes that it takes in a program.
    pub fn bytes(&self) -> usize {
        self.pixels.len() + 4 * self.colors.len()
    }

    /// It, as the result of a [job](crate::job).
    pub fn to_bytes(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let fields = [width, height, self.frames, self.columns, self.colors.len() as u16];
        let colors = self.colors.iter().flat_map(|color| color.0.to_le_bytes());
        let head = fields.into_iter().flat_map(u16::to_le_bytes).chain(colors);
        head.chain(self.pixels.iter().copied()).collect()
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (fields, rest) = bytes.split_first_chunk::<10>()?;
        let [width, height, frames, columns, colors] =
            std::array::from_fn(|field| u16::from_le_bytes(fields.as_chunks().0[field]));
        let (colors, pixels) = rest.split_at_checked(4 * usize::from(colors))?;
        let colors = colors.as_chunks().0.iter().map(|&it| Color(u32::from_le_bytes(it))).collect();
        Some(Self { size: [width, height], frames, columns, colors, pixels: pixels.to_vec() })
    }
}
