//! Dividing faces into parts, each a patch of neighbours so that few vertices are repeated.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tinpan::Color;
use tinpan::mesh::{Offset, Part, Polygon};
use tinpan::vertex::Normal;

use super::{Corner, Face, Place, PreparedShape, PreparedTexturedPart};

/// The most faces round one vertex that a patch considers, which keeps a huge fan quick.
const MOST_NEIGHBOURS: usize = 16;

#[derive(Clone, Default)]
struct Patch {
    faces: Vec<usize>,
    /// The vertices of smooth faces.
    lit: Vec<Corner>,
    /// The places of other faces that none of those has.
    unlit: Vec<Place>,
    colors: Vec<Color>,
}

impl Patch {
    /// Adds a face, if it fits.
    fn add(&mut self, index: usize, face: &Face) -> bool {
        let mut grown = self.clone();
        grown.faces.push(index);
        for corner in &face.corners {
            if grown.vertex(corner, face).is_some() {
                continue;
            }
            if face.is_smooth() {
                grown.unlit.retain(|&place| place != corner.place);
                grown.lit.push(*corner);
            } else {
                grown.unlit.push(corner.place);
            }
        }
        if face.texture.is_none() && !grown.colors.contains(&face.color) {
            grown.colors.push(face.color);
        }
        let fits = grown.lit.len() + grown.unlit.len() <= Part::VERTICES
            && grown.colors.len() <= Part::COLORS
            && grown.faces.len() <= u8::MAX.into();
        if fits {
            *self = grown;
        }
        fits
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.lit.iter().map(|corner| corner.place).chain(self.unlit.iter().copied())
    }

    fn vertex(&self, corner: &Corner, face: &Face) -> Option<usize> {
        if face.is_smooth() {
            self.lit.iter().position(|known| known == corner)
        } else {
            self.places().position(|place| place == corner.place)
        }
    }

    fn write(mut self, shape: &mut PreparedShape, faces: &[Face], styles: &[u8]) {
        // Of faces in one plane, the later in the file is drawn on top.
        self.faces.sort_unstable();
        let mut uvs = Vec::new();
        for (number, &index) in self.faces.iter().enumerate() {
            let face = &faces[index];
            let corners = [0, 1, 2, 3].map(|at| &face.corners[at.min(face.corners.len() - 1)]);
            uvs.push(corners.map(|corner| corner.uv));
            let vertex = |corner| self.vertex(corner, face).expect("the face was added") as u8;
            let color = match face.texture {
                Some(_) => number % Part::COLORS,
                None => self.colors.iter().position(|&it| it == face.color).expect("it was added"),
            };
            let smooth = if face.is_smooth() { Polygon::SMOOTH } else { 0 };
            let style = color as u8 | styles[index] | smooth;
            let corners = corners.map(vertex);
            shape.polygons.push(Polygon { corners, normal: face.normal(), style });
        }
        if let Some(texture) = &faces[self.faces[0]].texture {
            shape.textured.push(PreparedTexturedPart::new(Arc::clone(texture), uvs));
        }
        let spans = [0, 1, 2].map(|axis| {
            let parts = self.places().map(|place| i32::from(place[axis]));
            parts.fold((i32::MAX, i32::MIN), |(low, high), part| (low.min(part), high.max(part)))
        });
        let [x, y, z] = spans.map(|(low, high)| ((low + high) / 2) as i16);
        shape.parts.push(Part {
            offsets: self.places().count() as u8,
            normals: self.lit.len() as u8,
            polygons: self.faces.len() as u8,
            colors: self.colors.len() as u8,
            center: Offset::new(x, y, z),
            reach: spans.iter().fold(0, |most, (low, high)| most.max((high - low) / 2 + 1)) as i16,
        });
        shape.offsets.extend(self.places().map(|[x, y, z]| Offset::new(x, y, z)));
        shape.normals.extend(
            self.lit.iter().map(|it| Normal::new(it.normal[0], it.normal[1], it.normal[2])),
        );
        shape.colors.extend(&self.colors);
    }
}

/// Writes the faces to `shape`, each with the sorting flags in `styles`.
pub fn add(shape: &mut PreparedShape, faces: &[Face], styles: &[u8]) {
    // Those with no texture come first, and then those of each texture.
    let (mut sets, mut places) = (vec![(Vec::new(), Vec::new())], HashMap::from([(None, 0)]));
    for (face, &style) in faces.iter().zip(styles) {
        let place = *places.entry(face.texture.as_ref().map(Arc::as_ptr)).or_insert_with(|| {
            sets.push(Default::default());
            sets.len() - 1
        });
        sets[place].0.push(face.clone());
        sets[place].1.push(style);
    }
    if sets[0].0.is_empty() {
        let center = Offset::default();
        shape.parts.push(Part { offsets: 0, normals: 0, polygons: 0, colors: 0, center, reach: 0 });
    }
    sets.iter().for_each(|(faces, styles)| add_alike(shape, faces, styles));
}

/// The same for faces that all have one texture, or none.
fn add_alike(shape: &mut PreparedShape, faces: &[Face], styles: &[u8]) {
    let mut round: HashMap<Place, Vec<usize>> = HashMap::new();
    for (index, face) in faces.iter().enumerate().rev() {
        face.corners.iter().for_each(|corner| round.entry(corner.place).or_default().push(index));
    }
    let (mut is_taken, mut patch) = (vec![false; faces.len()], Patch::default());
    // The last patch that each face was a candidate for.
    let mut tried = vec![usize::MAX; faces.len()];
    let mut seed = 0;
    while seed < faces.len() {
        let mut waiting = VecDeque::from([seed]);
        while let Some(index) = waiting.pop_front() {
            if is_taken[index] || !patch.add(index, &faces[index]) {
                continue;
            }
            is_taken[index] = true;
            for corner in &faces[index].corners {
                let others = round.entry(corner.place).or_default();
                while others.pop_if(|other| is_taken[*other]).is_some() {}
                for &other in others.iter().rev().take(MOST_NEIGHBOURS) {
                    if std::mem::replace(&mut tried[other], shape.parts.len()) != shape.parts.len()
                    {
                        waiting.push_back(other);
                    }
                }
            }
        }
        if is_taken[seed] {
            seed += 1;
        } else {
            std::mem::take(&mut patch).write(shape, faces, styles);
        }
    }
    if !patch.faces.is_empty() {
        patch.write(shape, faces, styles);
    }
}
