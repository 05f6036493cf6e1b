//! Why a mesh does not load, or does not fit.

use std::fmt;

use tinpan::mesh::MAX_VERTICES;

use super::{MAX_CORNERS, MAX_TRIANGLES};

/// What is wrong with an OBJ file.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjError {
    /// The line, from 1, if one is to blame.
    pub line: Option<usize>,
    /// The cause.
    pub fault: ObjFault,
}

/// The cause of an [`ObjError`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each one's message says it")]
pub enum ObjFault {
    NotText,
    UnknownStatement(String),
    Number(String),
    NumberCount { statement: &'static str, wanted: &'static str, found: usize },
    Corner(String),
    Index { of: &'static str, index: i64, count: usize },
    CornerCount(usize),
    TooManyTriangles,
    OnlyLines,
    FreeForm,
    NoFaces,
    NoSize,
}

impl fmt::Display for ObjError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        match &self.fault {
            ObjFault::NotText => write!(f, "a zero byte is not text, as a Wavefront OBJ mesh is"),
            ObjFault::UnknownStatement(word) => {
                write!(f, "{word:?} is not a statement of a Wavefront OBJ mesh")
            }
            ObjFault::Number(word) if word.contains(',') => write!(
                f,
                "{word:?} is not a number: OBJ takes a decimal point, and spaces between numbers"
            ),
            ObjFault::Number(word) => write!(f, "{word:?} is not a finite number"),
            ObjFault::NumberCount { statement, wanted, found } => {
                write!(f, "`{statement}` takes {wanted} numbers, not {found}")
            }
            ObjFault::Corner(word) => {
                write!(f, "{word:?} is not a corner, which is v, v/vt, v//vn or v/vt/vn")
            }
            ObjFault::Index { of, index, count } => {
                write!(f, "there is no {of} {index}: there are {count}, numbered from 1")
            }
            ObjFault::CornerCount(count) => {
                write!(f, "a face has {count} corners, and must have 3 to {MAX_CORNERS}")
            }
            ObjFault::TooManyTriangles => {
                write!(f, "the mesh passes the limit of {MAX_TRIANGLES} triangles")
            }
            ObjFault::OnlyLines => {
                write!(f, "lines and points are not drawn, and there are no faces (`f`)")
            }
            ObjFault::FreeForm => {
                write!(f, "free-form surfaces are not drawn: export them as polygons")
            }
            ObjFault::NoFaces => write!(f, "there are no faces (`f`)"),
            ObjFault::NoSize => write!(f, "no face has three different corners"),
        }
    }
}

impl std::error::Error for ObjError {}

/// The most that a machine draws of one mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshLimit {
    /// Vertices, once those on a crease have been split.
    pub vertices: usize,
    /// Triangles.
    pub triangles: usize,
}

impl MeshLimit {
    /// The limit of the mesh form itself.
    pub const FORM: Self = Self { vertices: MAX_VERTICES, triangles: MAX_TRIANGLES };
}

/// Why a mesh cannot be prepared as asked.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshError {
    /// It is past the limit.
    TooBig {
        /// Its own size.
        size: MeshLimit,
        /// The limit.
        limit: MeshLimit,
    },
    /// At the chosen scale, it has this size and reaches this far from the origin.
    Scale(f64, f64),
    /// At the chosen scale, a clip takes a part of it this far from the origin.
    Reach(f64),
    /// It has no clip or node of a name that was asked for.
    Missing {
        /// Which of the two.
        kind: &'static str,
        /// The name.
        name: String,
        /// The names that it has.
        known: Vec<String>,
    },
    /// Its clips are past the budget.
    TooLong {
        /// The poses of them all.
        poses: usize,
        /// Those in a second.
        rate_hz: u32,
        /// What they take.
        bytes: usize,
        /// The budget.
        most_bytes: usize,
    },
}

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooBig { size, limit } => write!(
                f,
                "the mesh has {} vertices (once creases are split) and {} triangles, \
                 and the target has room for {} vertices and {} triangles",
                size.vertices, size.triangles, limit.vertices, limit.triangles
            ),
            Self::Scale(size, reach) => write!(
                f,
                "at this scale the mesh is {size} across and reaches {reach} from the origin; \
                 it must be at least 1/64 across and stay within 4096"
            ),
            Self::Reach(reach) => write!(
                f,
                "at this scale a clip moves or stretches the mesh by {reach}, and the limit is 4096"
            ),
            Self::Missing { kind, name, known } => {
                write!(f, "the mesh has no {kind} {name:?}")?;
                match &known[..] {
                    [] => write!(f, ", nor any other"),
                    known => write!(f, ": it has {known:?}"),
                }
            }
            Self::TooLong { poses, rate_hz, bytes, most_bytes } => write!(
                f,
                "at {rate_hz} poses a second, its clips take {poses} poses and {bytes} bytes, and \
                 the target has room for 65535 poses and {most_bytes} bytes: keep fewer with \
                 `clips = [\"NAME\"]`, or set `rate` or `animation_bytes`"
            ),
        }
    }
}

impl std::error::Error for MeshError {}
