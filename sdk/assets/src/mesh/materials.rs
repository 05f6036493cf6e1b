//! Finds the material libraries (MTL files) that an OBJ file names, and reads their colours and
//! textures.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tinpan::Color;

use super::geometry::Point;
use super::material::Material;
use super::obj::{Obj, rest_of_line, text, words};
use super::side_file::{self, find};
use super::texture_map::{Mapping, TextureMap};
use crate::{Cause, Picture, file};

/// The most `mtllib` names that are looked for.
const MAX_LIBRARIES: usize = 64;

/// What exporters call the lack of a material.
const NO_MATERIAL: [&str; 4] = ["", "none", "(null)", "default"];

/// Why some faces of a mesh do not look as their file meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshWarning {
    /// The library of this name was not found.
    MissingLibrary(String),
    /// A library could not be read, for this reason.
    BadLibrary(PathBuf, String),
    /// No library defines the material of this name, nor so many others.
    UnknownMaterial(String, usize),
    /// The texture of this name was not found.
    MissingTexture(String),
    /// A texture could not be read, for this reason.
    BadTexture(PathBuf, String),
}

impl fmt::Display for MeshWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingLibrary(name) => write!(f, "the material library {name:?} is missing"),
            Self::MissingTexture(name) => write!(f, "the texture {name:?} is missing"),
            Self::BadLibrary(path, cause) | Self::BadTexture(path, cause) => {
                write!(f, "{path:?}: {cause}")
            }
            Self::UnknownMaterial(name, 0) => write!(f, "no `mtllib` has the material {name:?}"),
            Self::UnknownMaterial(name, more) => {
                write!(f, "no `mtllib` has the material {name:?}, nor {more} more")
            }
        }?;
        f.write_str(match self {
            Self::MissingTexture(_) | Self::BadTexture(..) => "; its faces have only their colour",
            _ => "; faces without a colour are white",
        })
    }
}

/// What a material does to its faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    /// `None` if no library defines it.
    pub color: Option<Color>,
    /// Its place in [`Materials::surfaces`].
    pub surface: u32,
    pub mapping: Mapping,
}

/// A file's materials, and where they came from.
#[derive(Clone, Debug, Default)]
pub struct Materials {
    /// One for each of [`Obj::materials`].
    pub used: Vec<Paint>,
    pub surfaces: Vec<Material>,
    pub textures: Vec<Arc<Picture>>,
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<MeshWarning>,
}

impl Materials {
    /// Looks for the libraries from the folder of the OBJ file at `path`, if it has one.
    pub fn load(obj: &Obj, path: Option<&Path>) -> Result<Self, Cause> {
        let mut this = Self { surfaces: vec![Material::default()], ..Self::default() };
        let folder = path.and_then(Path::parent);
        let defined = this.read_libraries(obj, folder);
        let definitions: Vec<_> = obj.materials.iter().map(|name| defined.get(name)).collect();
        let mut unknown = (obj.materials.iter().zip(&definitions))
            .filter(|(name, own)| own.is_none() && !NO_MATERIAL.contains(&&*loose(name)));
        if let Some((name, _)) = unknown.next().filter(|_| this.warnings.is_empty()) {
            this.warnings.push(MeshWarning::UnknownMaterial(name.clone(), unknown.count()));
        }
        let mut maps = Vec::new();
        for (place, own) in definitions.into_iter().enumerate() {
            this.used.push(Paint { color: own.map(Definition::color), ..Paint::default() });
            let textured = own.filter(|_| !obj.uvs.is_empty());
            let Some(Definition { map: Some(map), library, .. }) = textured else { continue };
            let folders = [library.parent(), folder].into_iter().flatten();
            match folders.clone().find_map(|folder| find(folder, &map.name)) {
                Some(path) => maps.push((place, path, map)),
                None => this.miss(library.parent(), &map.name, MeshWarning::MissingTexture),
            }
        }
        cfg_select! {
            feature = "models" => { this.read_textures(maps); }
            _ => {
                if !maps.is_empty() {
                    return Err(Cause::NeedsDecoder);
                }
            }
        }
        Ok(this)
    }

    fn read_libraries(&mut self, obj: &Obj, folder: Option<&Path>) -> Definitions {
        let find = |name: &str| find(folder?, name);
        let (mut names, mut defined) = (Vec::new(), Definitions::default());
        for line in obj.libraries.iter().take(MAX_LIBRARIES) {
            // The format means a list, but most exporters write one name with its spaces.
            let is_list = words(line).all(|word| word.to_lowercase().ends_with(".mtl"));
            let line = if find(line).is_some() { line } else { without_comment(line) };
            if find(line).is_none() && (is_list || words(line).all(|word| find(word).is_some())) {
                names.extend(words(line).take(MAX_LIBRARIES));
            } else {
                names.push(line);
            }
        }
        for name in names.into_iter().take(MAX_LIBRARIES) {
            match find(name) {
                None => self.miss(folder, name, MeshWarning::MissingLibrary),
                Some(path) if self.sources.contains(&path) => {}
                Some(path) => {
                    let fault = match file::read(&path) {
                        Ok(bytes) => defined.read(&text(&bytes).0, &path),
                        Err(cause) => Some(cause.to_string()),
                    };
                    self.warnings.extend(fault.map(|it| MeshWarning::BadLibrary(path.clone(), it)));
                    self.sources.push(path);
                }
            }
        }
        defined
    }

    fn miss(&mut self, folder: Option<&Path>, name: &str, warning: fn(String) -> MeshWarning) {
        let warning = warning(name.into());
        if self.warnings.len() < MAX_LIBRARIES && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
            self.sources.extend(folder.map(|folder| folder.join(side_file::last_part(name))));
        }
    }

    /// Gives the material at each place the texture in its file.
    #[cfg(feature = "models")]
    fn read_textures(&mut self, maps: Vec<(usize, PathBuf, &TextureMap)>) {
        use super::material::Alpha;
        use super::model::{Textures, decode};

        let (mut textures, mut known) = (Textures::default(), HashMap::new());
        for (place, path, map) in maps {
            let texture = *known.entry(path).or_insert_with_key(|path| {
                self.sources.push(path.clone());
                let read = || Ok(decode::texture(&file::read(path)?)?);
                let decode = || read().map_err(|cause: Cause| cause.to_string());
                let warn = |cause| self.warnings.push(MeshWarning::BadTexture(path.clone(), cause));
                textures.add(path.clone(), Alpha::Mask, 128, decode).map_err(warn).ok()
            });
            let Some((texture, alpha)) = texture else { continue };
            let (texture, wrap) = (Some(texture), [map.wrap; 2]);
            let paint = &mut self.used[place];
            (paint.surface, paint.mapping) = (self.surfaces.len() as u32, map.mapping);
            self.surfaces.push(Material { texture, wrap, alpha, is_nearest: false });
        }
        self.textures = textures.into_pictures();
    }
}

fn without_comment(line: &str) -> &str {
    line.split(" #").next().unwrap_or_default()
}

/// A name as it is matched when no material has it exactly.
fn loose(name: &str) -> String {
    name.split(" # ").next().unwrap_or_default().to_lowercase()
}

struct Definition {
    diffuse: Color,
    map: Option<TextureMap>,
    library: Arc<Path>,
}

impl Definition {
    fn color(&self) -> Color {
        // Some exporters zero the colour that a texture replaces.
        if self.diffuse == Color::BLACK && self.map.is_some() { Color::WHITE } else { self.diffuse }
    }
}

#[derive(Default)]
struct Definitions {
    materials: Vec<Definition>,
    by_name: HashMap<String, usize>,
    by_loose_name: HashMap<String, usize>,
}

impl Definitions {
    /// Adds the materials of the library at `path`, and gives the first thing that is wrong with it.
    fn read(&mut self, text: &str, path: &Path) -> Option<String> {
        let (first, mut fault, path) = (self.materials.len(), None, Arc::from(path));
        for (line, number) in text.lines().zip(1..) {
            let keyword = words(line).next().unwrap_or_default().to_ascii_lowercase();
            match (keyword.as_str(), self.materials[first..].last_mut()) {
                ("newmtl", _) => {
                    let (name, library) = (rest_of_line(line), Arc::clone(&path));
                    self.by_loose_name.entry(loose(&name)).or_insert(self.materials.len());
                    self.by_name.entry(name).or_insert(self.materials.len());
                    self.materials.push(Definition { diffuse: Color::WHITE, map: None, library });
                }
                ("kd", Some(material)) => match diffuse(line) {
                    Some(diffuse) => material.diffuse = diffuse,
                    None => drop(fault.get_or_insert(number)),
                },
                ("map_kd", Some(material)) => {
                    let arguments = rest_of_line(line);
                    let map = TextureMap::parse(arguments.split(" # ").next().unwrap_or_default());
                    material.map = Some(map).filter(|map| !map.name.is_empty());
                }
                _ => {}
            }
        }
        fault.map(|line: usize| format!("line {line}: `Kd` takes one number or three"))
    }

    fn get(&self, name: &str) -> Option<&Definition> {
        let place = self.by_name.get(name).or_else(|| self.by_loose_name.get(&loose(name)))?;
        Some(&self.materials[*place])
    }
}

/// Colours run to 1 in most files, and are `in_bytes` in those of some scanners.
pub fn color(channels: Point, in_bytes: bool) -> Color {
    let [r, g, b] = channels.map(|it| (it * if in_bytes { 1.0 } else { 255.0 }).round() as u8);
    Color::rgb(r, g, b)
}

fn diffuse(line: &str) -> Option<Color> {
    // Some exporters write the decimal comma of their user's language.
    let number = |word: &str| word.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite());
    let channels = match words(line).skip(1).map(number).collect::<Option<Vec<_>>>()?[..] {
        [grey] => [grey; 3],
        [red, green, blue] | [red, green, blue, _] => [red, green, blue],
        _ => return None,
    };
    Some(color(channels, channels.iter().any(|&channel| channel >= 2.0)))
}
