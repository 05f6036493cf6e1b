//! Why a picture cannot be used.

use std::fmt;

use tinpan::image::MAX_SIDE;

use super::{MAX_FILE_SIDE, MAX_FRAMES, MAX_PIXELS};

/// What is wrong with a picture, or with the options for it. Sizes are a width and a height.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureError {
    /// It is no PNG. It may be of this other kind, which has its article.
    NotPng(Option<&'static str>),
    /// The decoder found this fault.
    Damaged(String),
    /// The crate was built without the feature `images`.
    NoDecoder,
    /// A side is over [`MAX_FILE_SIDE`].
    FileTooLarge([u32; 2]),
    /// A frame's side is over [`MAX_SIDE`].
    FrameTooLarge([u32; 2]),
    /// The sheet has so many frames, which is over [`MAX_FRAMES`].
    TooManyFrames(u32),
    /// So many frames of this size have over [`MAX_PIXELS`].
    TooManyPixels(u32, [u32; 2]),
    /// The picture is not a whole number of frames.
    Uneven {
        /// Its size.
        picture: [u32; 2],
        /// What was asked for.
        sheet: super::Sheet,
    },
    /// A sheet was to be fitted to the screen.
    FittedSheet,
}

impl fmt::Display for PictureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotPng(Some(kind)) => write!(f, "this is {kind}: save it as a PNG"),
            Self::NotPng(None) => f.write_str("not a picture: it has no signature of a PNG"),
            Self::Damaged(fault) => write!(f, "the picture is damaged: {fault}"),
            Self::NoDecoder => f.write_str("this program was built without picture decoders"),
            Self::FileTooLarge([width, height]) => {
                write!(
                    f,
                    "the picture is {width}x{height}, and the limit is {MAX_FILE_SIDE} a side"
                )
            }
            Self::FrameTooLarge([width, height]) => write!(
                f,
                "a frame of {width}x{height} is over the limit of {MAX_SIDE} a side: \
                 add `fit = screen` or `size = (WIDTH, HEIGHT)`, or `frame` if it is a sheet"
            ),
            Self::TooManyFrames(frames) => {
                write!(f, "the sheet has {frames} frames, and the limit is {MAX_FRAMES}")
            }
            Self::TooManyPixels(frames, [width, height]) => {
                write!(
                    f,
                    "{frames} frames of {width}x{height} are over the limit of {MAX_PIXELS} pixels"
                )
            }
            Self::Uneven { picture: [width, height], sheet } => {
                write!(f, "a picture of {width}x{height} does not divide into {sheet}")
            }
            Self::FittedSheet => f.write_str("`fit` is for one picture, not for a sheet"),
        }
    }
}

impl std::error::Error for PictureError {}
