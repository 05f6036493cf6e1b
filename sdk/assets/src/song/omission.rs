//! What a song's file asks for and Tinpan leaves out.

use std::fmt;

/// Something in a song's file that is not played as written. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// The filters on so many samples move in steps, to stay within the budget for baked filters.
    SteppedFilters(usize),
    /// So many samples play without their filters, to stay within that budget.
    Filters(usize),
    /// Quiet notes end early, because every voice is in use.
    StolenNotes {
        /// How many.
        notes: usize,
        /// The most voices that the song may take.
        voices: usize,
    },
    /// Stereo samples play in mono.
    StereoSamples,
    /// Surround plays in the centre.
    Surround,
    /// The additions to the format that are named here are ignored.
    Extension(&'static str),
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted =
            |count: &usize, noun| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
        match self {
            Self::SteppedFilters(samples) => {
                write!(
                    f,
                    "filters move in coarse steps on {}, for lack of room",
                    counted(samples, "sample")
                )
            }
            Self::Filters(samples) => {
                write!(
                    f,
                    "filters are left out on {}, for lack of room",
                    counted(samples, "sample")
                )
            }
            Self::StolenNotes { notes, voices } => {
                write!(
                    f,
                    "the limit of {} cuts short {}",
                    counted(voices, "voice"),
                    counted(notes, "note")
                )
            }
            Self::StereoSamples => f.write_str("stereo samples play in mono"),
            Self::Surround => f.write_str("surround plays in the centre"),
            Self::Extension(what) => write!(f, "{what} are ignored"),
        }
    }
}
