//! Reads `map_Kd`, the statement that gives an OBJ file's material a texture.

use super::material::Wrap;

/// Options that take one word, and say nothing of where the texture lies.
const IGNORED: [&str; 8] =
    ["-blendu", "-blendv", "-bm", "-boost", "-cc", "-imfchan", "-texres", "-type"];

/// What is done to the texture coordinates of a material's faces.
#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    scale: [f64; 2],
    offset: [f64; 2],
}

impl Default for Mapping {
    fn default() -> Self {
        Self { scale: [1.0; 2], offset: [0.0; 2] }
    }
}

impl Mapping {
    pub fn apply(&self, uv: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| uv[axis] * self.scale[axis] + self.offset[axis])
    }
}

#[derive(Clone, Debug, Default)]
pub struct TextureMap {
    /// The file's name, which may have spaces.
    pub name: String,
    pub mapping: Mapping,
    pub wrap: Wrap,
}

impl TextureMap {
    /// `arguments` are the statement's options, then the file's name.
    pub fn parse(arguments: &str) -> Self {
        let (mut this, mut words) = (Self::default(), arguments.split(' ').peekable());
        let is_known = |word: &&str| {
            IGNORED.contains(word) || ["-clamp", "-s", "-o", "-t", "-mm"].contains(word)
        };
        while let Some(option) = words.next_if(is_known) {
            if option == "-clamp" || IGNORED.contains(&option) {
                let is_clamped = words.next() == Some("on") && option == "-clamp";
                this.wrap = if is_clamped { Wrap::Clamp } else { this.wrap };
                continue;
            }
            for axis in 0..3 {
                let number = words.peek().and_then(|word| word.parse::<f64>().ok());
                let Some(number) = number.filter(|it| it.is_finite()) else { break };
                match (option, axis) {
                    ("-s", 0 | 1) => this.mapping.scale[axis] = number,
                    ("-o", 0 | 1) => this.mapping.offset[axis] = number,
                    _ => {}
                }
                words.next();
            }
        }
        Self { name: words.collect::<Vec<_>>().join(" "), ..this }
    }
}
