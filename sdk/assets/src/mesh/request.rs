//! What a use of `include_mesh!` asks for, in words that one program can hand to another.

use std::path::Path;

use super::{MeshFile, MeshOptions, MeshScalar};
use crate::Cause;
use crate::job::Prepared;

/// Which of a model's clips are kept, and how finely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClipOptions {
    /// Their names, if not all.
    pub clips: Option<Vec<String>>,
    /// The nodes whose matrices the program can ask for.
    pub sockets: Vec<String>,
    /// Poses in a second, if not as many as suit the budget.
    pub rate_hz: Option<u32>,
    /// The budget for all poses together.
    pub most_bytes: usize,
}

impl Default for ClipOptions {
    fn default() -> Self {
        Self { clips: None, sockets: Vec::new(), rate_hz: None, most_bytes: 8 << 20 }
    }
}

/// The options of one mesh, which are given as words of the form `name=value`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshRequest {
    words: Vec<String>,
    scalar: MeshScalar,
    options: MeshOptions,
    clips: ClipOptions,
}

impl MeshRequest {
    /// This with one more option, if that is valid. A list is a word for each of its names, and
    /// `clips=` starts an empty one.
    pub fn with(mut self, word: &str) -> Option<Self> {
        fn number<T: std::str::FromStr>(literal: &str) -> Option<T> {
            literal.replace('_', "").parse().ok()
        }
        let Self { scalar, options, clips, .. } = &mut self;
        match word.split_once('=').filter(|_| !word.contains('\0'))? {
            ("scalar", "f32") => *scalar = MeshScalar::Float,
            ("scalar", "Fixed") => *scalar = MeshScalar::Fixed,
            ("scalar", "Short") => *scalar = MeshScalar::Short,
            ("most_vertices", count) => options.limit.vertices = number(count)?,
            ("most_triangles", count) => options.limit.triangles = number(count)?,
            ("scale", factor) => options.scale = Some(number(factor)?),
            ("uvs", choice) => options.uvs = choice.parse().ok()?,
            ("strip_order", choice) => options.strip_order = choice.parse().ok()?,
            ("textured", choice) => options.textured = choice.parse().ok()?,
            ("texture_side", side @ ("32" | "64" | "128")) => options.texture_side = number(side)?,
            ("double_sided", choice) => options.double_sided = choice.parse().ok()?,
            ("clips", "") => clips.clips = Some(Vec::new()),
            ("clips", name) => clips.clips.get_or_insert_default().push(name.into()),
            ("sockets", "") => clips.sockets.clear(),
            ("sockets", name) => clips.sockets.push(name.into()),
            ("rate", hz) => clips.rate_hz = Some(number(hz).filter(|it| (1..=240).contains(it))?),
            ("animation_bytes", bytes) => clips.most_bytes = number(bytes)?,
            _ => return None,
        }
        self.words.push(word.into());
        Some(self)
    }

    /// The words that it was made from.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Its result is the mesh's warnings and then its Rust source, with a zero after each warning.
    pub(crate) fn run(&self, bytes: &[u8], path: &Path) -> Result<Prepared, Cause> {
        let file = MeshFile::parse(bytes, Some(path))?;
        let source = cfg_select! {
            feature = "models" => {
                file.prepare_model(&self.options, &self.clips, self.scalar)?.source(self.scalar)
            }
            _ => {{
                // Only the full preparer can say what is wrong with asking an OBJ file for these.
                if !self.clips.sockets.is_empty() || self.clips.clips.iter().flatten().count() > 0 {
                    return Err(Cause::NeedsDecoder);
                }
                super::source::Source::new(self.scalar).finish(&file.prepare(&self.options)?, "None")
            }}
        };
        let warnings: String = file.warnings().iter().map(|it| format!("{it}\0")).collect();
        Ok(Prepared { bytes: (warnings + &source).into(), sources: file.sources })
    }
}
