//! Reads Wavefront OBJ text.

use std::collections::{HashMap, HashSet};

use super::{MAX_CORNERS, MAX_TRIANGLES, ObjError, ObjFault, Point};

/// Statements that say nothing about polygons' shapes, and whose arguments may be names.
const IGNORED: &str = "o g mtllib usemtl maplib usemap mg lod bevel c_interp d_interp shadow_obj \
    trace_obj ctech stech vp cstype deg bmat step parm trim hole scrv sp end con curv2 vw vc t";

/// The places of one corner's data.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: usize,
    pub uv: Option<usize>,
    pub normal: Option<usize>,
}

/// Which neighbours a face blends its normals with, where the file gives none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// The file does not say.
    #[default]
    Unstated,
    Off,
    Group(u32),
}

#[derive(Clone, Debug)]
pub struct Face {
    pub corners: Vec<Corner>,
    pub smoothing: Smoothing,
    /// Its place in [`Obj::materials`].
    pub material: Option<usize>,
}

/// What a file says. Every corner's places exist.
#[derive(Clone, Debug, Default)]
pub struct Obj {
    pub positions: Vec<Point>,
    /// One for each position.
    pub colors: Vec<Option<Point>>,
    pub uvs: Vec<[f64; 2]>,
    pub normals: Vec<Point>,
    pub faces: Vec<Face>,
    pub triangles: usize,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
    /// The names of the materials that faces have.
    pub materials: Vec<String>,
}

/// The text of a file up to its first zero byte, and whether that is all of it but for padding.
pub fn text(bytes: &[u8]) -> (String, bool) {
    let (whole, ..) = encoding_rs::UTF_8.decode(bytes);
    let whole = whole.trim_end_matches(['\0', '\x1a']);
    let text = whole.split('\0').next().unwrap_or_default();
    (text.replace("\r\n", "\n").replace('\r', "\n"), text.len() == whole.len())
}

/// Whether the file starts as text with a whole line of a vertex or a face in it.
pub fn is_obj(bytes: &[u8]) -> bool {
    let is_geometry = |line: &str| matches!(words(line).next(), Some("v" | "V" | "f" | "F"));
    text(bytes).0.split_inclusive('\n').any(|line| line.ends_with('\n') && is_geometry(line))
}

/// The words before any comment. Joined files can have a byte order mark anywhere.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split('#').next().unwrap_or_default();
    code.split(|c: char| c.is_whitespace() || c == '\u{feff}').filter(|word| !word.is_empty())
}

/// The name after a line's keyword, which may have spaces or a `#` in it.
pub fn rest_of_line(line: &str) -> String {
    line.trim_start_matches('\u{feff}').split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}

pub fn parse(bytes: &[u8]) -> Result<Obj, ObjError> {
    let (text, is_whole) = text(bytes);
    if !is_whole {
        return Err(ObjError { line: Some(text.split('\n').count()), fault: ObjFault::NotText });
    }
    let mut reader = Reader::default();
    let (mut face_lines, mut first_line_or_point) = (Vec::new(), None);
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        let mut statement: Vec<_> = words(line).collect();
        let keyword = statement.first().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
        // A backslash continues a statement, but one that ends a Windows path or a name does not.
        let is_ignored = IGNORED.split(' ').any(|ignored| ignored == keyword);
        while let Some(last) =
            statement.pop_if(|it| *it == "\\" || !is_ignored && it.ends_with('\\'))
        {
            statement.extend(words(last.trim_end_matches('\\')));
            statement.extend(lines.next().into_iter().flat_map(|(line, _)| words(line)));
        }
        match (keyword.as_str(), statement.get(1..)) {
            ("l" | "p" | "curv", _) => first_line_or_point = first_line_or_point.or(Some(number)),
            ("mtllib", Some([_, ..])) => reader.obj.libraries.push(rest_of_line(line)),
            ("usemtl", _) => {
                (reader.material_name, reader.material) = (Some(rest_of_line(line)), None)
            }
            (keyword, Some(arguments)) if !is_ignored => {
                let blame = |fault| ObjError { line: Some(number), fault };
                reader.statement(keyword, arguments).map_err(blame)?;
                face_lines.resize(reader.obj.faces.len(), number);
            }
            _ => {}
        }
    }
    let mut obj = reader.obj;
    let mut seen = HashSet::new();
    obj.libraries.retain(|line| seen.insert(line.clone()));
    if obj.faces.is_empty() {
        let fault = first_line_or_point.map_or(ObjFault::NoFaces, |_| ObjFault::OnlyLines);
        return Err(ObjError { line: first_line_or_point, fault });
    }
    // Only now, because a face may come before its vertices.
    for (face, line) in obj.faces.iter().zip(face_lines) {
        let check = |corner| obj.check(corner);
        face.corners
            .iter()
            .try_for_each(check)
            .map_err(|fault| ObjError { line: Some(line), fault })?;
    }
    Ok(obj)
}

impl Obj {
    /// The name and number of each kind of thing that a corner refers to.
    fn counts(&self) -> [(&'static str, usize); 3] {
        [
            ("vertex", self.positions.len()),
            ("texture coordinate", self.uvs.len()),
            ("normal", self.normals.len()),
        ]
    }

    fn check(&self, corner: &Corner) -> Result<(), ObjFault> {
        let places = [Some(corner.position), corner.uv, corner.normal];
        places.into_iter().zip(self.counts()).try_for_each(|(place, (of, count))| match place {
            Some(place) if place >= count => {
                Err(ObjFault::Index { of, index: place as i64 + 1, count })
            }
            _ => Ok(()),
        })
    }
}

#[derive(Default)]
struct Reader {
    obj: Obj,
    smoothing: Smoothing,
    /// The material in force: its name until a face has it, and then its place.
    material_name: Option<String>,
    material: Option<usize>,
    material_places: HashMap<String, usize>,
}

impl Reader {
    fn statement(&mut self, keyword: &str, arguments: &[&str]) -> Result<(), ObjFault> {
        let count = |statement, wanted| {
            Err(ObjFault::NumberCount { statement, wanted, found: arguments.len() })
        };
        match keyword {
            "v" => {
                // A fourth number is a weight, which only curves use, and a seventh is alpha.
                let (position, color) = match numbers(arguments)?[..] {
                    [x, y, z] | [x, y, z, _] => ([x, y, z], None),
                    [x, y, z, r, g, b] | [x, y, z, r, g, b, _] => ([x, y, z], Some([r, g, b])),
                    _ => return count("v", "3, 4, 6 or 7"),
                };
                self.obj.positions.push(position);
                self.obj.colors.push(color);
            }
            "vt" => self.obj.uvs.push(match numbers(arguments)?[..] {
                [u] => [u, 0.0],
                [u, v] | [u, v, _] => [u, v],
                _ => return count("vt", "1 to 3"),
            }),
            "vn" => self.obj.normals.push(match numbers(arguments) {
                Ok(parts) if parts.len() == 3 => [parts[0], parts[1], parts[2]],
                Ok(_) => return count("vn", "3"),
                // Exporters write this for a face with no area. Zero has one worked out instead.
                Err(ObjFault::Number(word)) if word.to_lowercase().contains("nan") => [0.0; 3],
                Err(fault) => return Err(fault),
            }),
            "s" => {
                self.smoothing = match arguments.concat().to_ascii_lowercase().as_str() {
                    "off" | "0" => Smoothing::Off,
                    group => Smoothing::Group(group.parse().unwrap_or(1)),
                }
            }
            "f" | "fo" => self.face(arguments)?,
            "surf" => return Err(ObjFault::FreeForm),
            _ => return Err(ObjFault::UnknownStatement(excerpt(keyword))),
        }
        Ok(())
    }

    fn face(&mut self, words: &[&str]) -> Result<(), ObjFault> {
        if !(3..=MAX_CORNERS).contains(&words.len()) {
            return Err(ObjFault::CornerCount(words.len()));
        }
        self.obj.triangles += words.len() - 2;
        if self.obj.triangles > MAX_TRIANGLES {
            return Err(ObjFault::TooManyTriangles);
        }
        let corners = words.iter().map(|word| self.corner(word)).collect::<Result<_, _>>()?;
        if let Some(name) = self.material_name.take() {
            self.material = Some(*self.material_places.entry(name).or_insert_with_key(|name| {
                self.obj.materials.push(name.clone());
                self.obj.materials.len() - 1
            }));
        }
        self.obj.faces.push(Face { corners, smoothing: self.smoothing, material: self.material });
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner, ObjFault> {
        let malformed = || ObjFault::Corner(excerpt(word));
        let mut parts = word.splitn(3, '/');
        let [position, uv, normal] = self.obj.counts().map(|(of, count)| {
            let Some(part) = parts.next().filter(|part| !part.is_empty()) else { return Ok(None) };
            let index: i64 = part.parse().map_err(|_| malformed())?;
            let place = if index < 0 { count as i64 + index } else { index - 1 };
            usize::try_from(place).map(Some).map_err(|_| ObjFault::Index { of, index, count })
        });
        Ok(Corner { position: position?.ok_or_else(malformed)?, uv: uv?, normal: normal? })
    }
}

fn numbers(words: &[&str]) -> Result<Vec<f64>, ObjFault> {
    let number = |word: &&str| {
        let value = word.parse::<f64>().ok().filter(|value| value.is_finite());
        value.ok_or_else(|| ObjFault::Number(excerpt(word)))
    };
    words.iter().map(number).collect()
}

/// As much of a word as a message has room for.
fn excerpt(word: &str) -> String {
    word.chars().take(40).collect()
}
