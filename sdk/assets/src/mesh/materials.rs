//! Finds the material libraries (MTL files) that an OBJ file names, and reads their colours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use tinpan::Color;

use super::obj::{Obj, rest_of_line, text, words};
use crate::file;

/// The most `mtllib` names that are looked for.
const MAX_LIBRARIES: usize = 64;

/// What exporters call the lack of a material.
const NO_MATERIAL: [&str; 4] = ["", "none", "(null)", "default"];

/// Why some faces of a mesh are white, and not the colour that their file meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshWarning {
    /// The library of this name was not found.
    MissingLibrary(String),
    /// A library could not be read, for this reason.
    BadLibrary(PathBuf, String),
    /// No library defines the material of this name, nor so many others.
    UnknownMaterial(String, usize),
}

impl fmt::Display for MeshWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingLibrary(name) => write!(f, "the material library {name:?} is missing"),
            Self::BadLibrary(path, cause) => write!(f, "{path:?}: {cause}"),
            Self::UnknownMaterial(name, 0) => write!(f, "no `mtllib` has the material {name:?}"),
            Self::UnknownMaterial(name, more) => {
                write!(f, "no `mtllib` has the material {name:?}, nor {more} more")
            }
        }?;
        write!(f, "; faces without a colour are white")
    }
}

/// The colours of a file's materials, and where they came from.
#[derive(Clone, Debug, Default)]
pub struct Materials {
    /// The name and colour of each of [`Obj::materials`].
    pub used: Vec<(String, Option<Color>)>,
    pub libraries: Vec<PathBuf>,
    pub warnings: Vec<MeshWarning>,
}

impl Materials {
    /// Looks for the libraries from the folder of the OBJ file at `path`, if it has one.
    pub fn load(obj: &Obj, path: Option<&Path>) -> Self {
        let (mut this, mut defined) = (Self::default(), Definitions::default());
        let folder = path.and_then(Path::parent);
        let find = |name: &str| find(folder?, name);
        let mut names = Vec::new();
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
                None => this.warnings.push(MeshWarning::MissingLibrary(name.into())),
                Some(path) if this.libraries.contains(&path) => {}
                Some(path) => {
                    match file::load(&path, |bytes| Ok(text(bytes).0)) {
                        Ok(text) => this.warnings.extend(
                            defined.read(&text).map(|it| MeshWarning::BadLibrary(path.clone(), it)),
                        ),
                        Err(error) => (this.warnings)
                            .push(MeshWarning::BadLibrary(error.path, error.cause.to_string())),
                    }
                    this.libraries.push(path);
                }
            }
        }
        this.used = obj.materials.iter().map(|name| (name.clone(), defined.color(name))).collect();
        let mut unknown = (this.used.iter())
            .filter(|(name, color)| color.is_none() && !NO_MATERIAL.contains(&&*loose(name)));
        if let Some((name, _)) = unknown.next().filter(|_| this.warnings.is_empty()) {
            this.warnings.push(MeshWarning::UnknownMaterial(name.clone(), unknown.count()));
        }
        this
    }

    /// One library with the colours of all the materials in use.
    pub fn library(&self) -> String {
        let entry = |(name, color): &(String, Option<Color>)| {
            let channels = color.unwrap_or(Color::WHITE).channels();
            let [red, green, blue] = channels.map(|level| f32::from(level) / 255.0);
            format!("newmtl {name}\nKd {red} {green} {blue}\n")
        };
        self.used.iter().map(entry).collect()
    }
}

/// The file that `name` means, though it was written on a system with other folders, separators
/// or rules of letter case.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = name.trim_matches('"').replace('\\', "/");
    let step = |folder: PathBuf, part: &str| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let entries = fs::read_dir(folder.join(".")).ok()?.flatten().map(|it| it.file_name());
        let part = part.to_lowercase();
        let alike = entries.filter(|entry| entry.to_string_lossy().to_lowercase() == part);
        Some(folder.join(alike.min()?))
    };
    let file = |path: Option<PathBuf>| path.filter(|path| path.is_file());
    file(Some(folder.join(&name)))
        .or_else(|| file(name.split('/').try_fold(folder.to_owned(), step)))
        .or_else(|| file(step(folder.to_owned(), name.rsplit('/').next()?)))
}

fn without_comment(line: &str) -> &str {
    line.split(" #").next().unwrap_or_default()
}

/// A name as it is matched when no material has it exactly.
fn loose(name: &str) -> String {
    name.split(" # ").next().unwrap_or_default().to_lowercase()
}

#[derive(Default)]
struct Definitions {
    /// Each one's diffuse colour, and whether it has a texture.
    materials: Vec<(Color, bool)>,
    by_name: HashMap<String, usize>,
    by_loose_name: HashMap<String, usize>,
}

impl Definitions {
    /// Adds a library's materials, and gives the first thing that is wrong with it.
    fn read(&mut self, text: &str) -> Option<String> {
        let (first, mut fault) = (self.materials.len(), None);
        for (line, number) in text.lines().zip(1..) {
            let keyword = words(line).next().unwrap_or_default().to_ascii_lowercase();
            match (keyword.as_str(), self.materials[first..].last_mut()) {
                ("newmtl", _) => {
                    let name = rest_of_line(line);
                    self.by_loose_name.entry(loose(&name)).or_insert(self.materials.len());
                    self.by_name.entry(name).or_insert(self.materials.len());
                    self.materials.push((Color::WHITE, false));
                }
                ("kd", Some((color, _))) => match diffuse(line) {
                    Some(diffuse) => *color = diffuse,
                    None => drop(fault.get_or_insert(number)),
                },
                ("map_kd", Some((_, is_textured))) => *is_textured = true,
                _ => {}
            }
        }
        fault.map(|line: usize| format!("line {line}: `Kd` takes one number or three"))
    }

    fn color(&self, name: &str) -> Option<Color> {
        let place = self.by_name.get(name).or_else(|| self.by_loose_name.get(&loose(name)))?;
        Some(match self.materials[*place] {
            // Some exporters zero the colour that a texture replaces.
            (Color::BLACK, true) => Color::WHITE,
            (color, _) => color,
        })
    }
}

fn diffuse(line: &str) -> Option<Color> {
    // Some exporters write the decimal comma of their user's language.
    let number = |word: &str| word.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite());
    let channels = match words(line).skip(1).map(number).collect::<Option<Vec<_>>>()?[..] {
        [grey] => [grey; 3],
        [red, green, blue] | [red, green, blue, _] => [red, green, blue],
        _ => return None,
    };
    Some(super::color(channels, channels.iter().any(|&channel| channel >= 2.0)))
}
