//! Textures as the software renderer takes them: small, in 16 colours, and repeating.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use tinpan::Color;
use tinpan::mesh::{Texture, TexturedPart, Uvs, Wrap};

use crate::mesh::{MeshFile, Vertex};
use crate::picture::{Picture, Quantising};

/// The most tints that the faces of one material keep, since each takes 16 of the palette's colours.
const MOST_TINTS: usize = 4;

/// All of a mesh's textures take no more than so many of the largest.
const MOST_TEXTURES: usize = 4;

/// A [`Texture`] that owns its data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`Texture` documents them")]
pub struct PreparedTexture {
    pub width: usize,
    pub texels: Arc<[u8]>,
    pub colors: Vec<Color>,
    pub has_holes: bool,
}

/// A [`TexturedPart`] that owns its data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`TexturedPart` documents them")]
pub struct PreparedTexturedPart {
    pub texture: Arc<PreparedTexture>,
    pub uvs: Vec<[[i16; 2]; 4]>,
    pub exponent: u8,
}

/// The parts in memory that is never freed, as the renderer needs. Equal lists share theirs.
pub fn lasting(parts: &[PreparedTexturedPart]) -> &'static [TexturedPart] {
    type Known = HashMap<Vec<PreparedTexturedPart>, &'static [TexturedPart]>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(parts.to_vec()).or_insert_with(|| {
        let mut textures = HashMap::new();
        let parts = parts.iter().map(|PreparedTexturedPart { texture, uvs, exponent }| {
            let texture = *textures.entry(texture).or_insert_with(|| {
                let (texels, colors) = (texture.texels.to_vec(), texture.colors.clone());
                let own =
                    Texture::new(texture.width, texels.leak(), colors.leak(), texture.has_holes);
                &*Box::leak(Box::new(own))
            });
            let uvs = Vec::from_iter(uvs.iter().copied().map(Uvs)).leak();
            TexturedPart { texture, uvs, exponent: *exponent }
        });
        Vec::from_iter(parts).leak()
    })
}

/// How the columns or the rows of a picture are laid along one side of a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Axis {
    /// The texture's texels.
    side: usize,
    /// Those before the picture, and those that it takes.
    start: usize,
    length: usize,
    wrap: Wrap,
    /// A coordinate within 0 to 1 keeps this far from both, so that the far edge never shows.
    inset: f32,
}

impl Axis {
    /// For a picture of `own` pixels, whose faces have coordinates from `low` to `high`.
    fn new(own: u32, wrap: Wrap, [low, high]: [f32; 2], has_holes: bool, most: usize) -> Self {
        let is_within = low > -0.01 && high < 1.01;
        let pictures = match wrap {
            Wrap::Mirror if !is_within => 2.0,
            Wrap::Clamp if !is_within => high.max(1.0) - low.min(0.0),
            _ => 1.0,
        };
        let wanted = ((own as f32 * pictures).ceil() as usize).min(most);
        let side = wanted.next_power_of_two().max(Texture::WIDTHS[0]);
        let (mut start, mut length) = (0, ((side as f32 / pictures) as usize).max(1));
        if wrap == Wrap::Clamp && !is_within {
            // A texel to spare at each end keeps the other end's from showing.
            length = (((side - 3) as f32 / pictures) as usize).max(1);
            start = ((-low.min(0.0) * length as f32).ceil() as usize + 1).min(side - length - 1);
        }
        let is_inset = is_within && (has_holes || wrap != Wrap::Repeat);
        Self { side, start, length, wrap, inset: if is_inset { 0.5 / side as f32 } else { 0.0 } }
    }

    /// The picture's column or row that the texture has at `place`.
    fn source(&self, place: usize) -> usize {
        match self.wrap {
            Wrap::Mirror if place >= self.length => self.side - 1 - place,
            _ => place.saturating_sub(self.start).min(self.length - 1),
        }
    }

    /// In texels.
    fn place(&self, coordinate: f32) -> f64 {
        let own = if self.inset > 0.0 {
            coordinate.clamp(self.inset, 1.0 - self.inset)
        } else {
            coordinate
        };
        let place = self.start as f64 + f64::from(own) * self.length as f64;
        if self.start > 0 { place.clamp(0.5, self.side as f64 - 0.5) } else { place }
    }
}

/// One material's texture.
#[derive(Clone, Debug)]
struct Cloth {
    axes: [Axis; 2],
    /// The texture under each colour that its faces have, or under the mean of many.
    tinted: Vec<(Color, Arc<PreparedTexture>)>,
}

/// The textures of a file, by material.
#[derive(Clone, Debug, Default)]
pub struct Cloths(BTreeMap<u32, Cloth>);

/// The mean of the corners' colours.
fn tint<'a>(corners: impl IntoIterator<Item = &'a Vertex>) -> Color {
    let (mut sums, mut count) = ([0; 3], 0);
    for corner in corners {
        sums = std::array::from_fn(|i| sums[i] + usize::from(corner.color.channels()[i]));
        count += 1;
    }
    let [red, green, blue] = sums.map(|sum| (sum / count.max(1)) as u8);
    Color::rgb(red, green, blue)
}

impl Cloths {
    /// Scales each texture to at most `most_side`, and all further if together they are too large.
    pub fn new(file: &MeshFile, most_side: usize) -> Self {
        let mut faces = BTreeMap::<u32, (&Picture, Vec<&Vec<Vertex>>)>::new();
        for polygon in &file.polygons {
            if let Some(texture) = file.material(&polygon[0]).texture {
                let new = (&*file.textures[texture], Vec::new());
                faces.entry(polygon[0].material).or_insert(new).1.push(polygon);
            }
        }
        let axes = |material: u32, most: usize| {
            let (picture, polygons) = &faces[&material];
            let (wrap, has_holes) = (file.surfaces[material as usize].wrap, has_holes(picture));
            [0, 1].map(|axis| {
                let parts = polygons.iter().copied().flatten().map(|corner| corner.uv[axis]);
                let ends =
                    parts.fold([1.0_f32, 0.0], |[low, high], it| [low.min(it), high.max(it)]);
                Axis::new([picture.width, picture.height][axis], wrap[axis], ends, has_holes, most)
            })
        };
        let texels = |most: usize| -> usize {
            faces.keys().map(|&material| axes(material, most)).map(|[u, v]| u.side * v.side).sum()
        };
        let mut most = most_side.clamp(Texture::WIDTHS[0], Texture::WIDTHS[1]);
        let budget = MOST_TEXTURES * most * most;
        while most > Texture::WIDTHS[0] && texels(most) > budget {
            most /= 2;
        }
        let cloths = faces.iter().map(|(&material, (picture, polygons))| {
            let axes = axes(material, most);
            let plain = texture(picture, axes);
            let mut tints = BTreeSet::from_iter(polygons.iter().map(|it| tint(*it).0));
            if tints.len() > MOST_TINTS {
                tints = [tint(polygons.iter().copied().flatten()).0].into();
            }
            let tinted = tints.into_iter().map(Color).map(|tint| {
                let colors = plain.colors.iter().map(|color| color.tinted(tint)).collect();
                (tint, Arc::new(PreparedTexture { colors, ..plain.clone() }))
            });
            (material, Cloth { axes, tinted: tinted.collect() })
        });
        Self(cloths.collect())
    }

    /// The texture of a polygon, if it has one.
    pub fn texture(&self, polygon: &[Vertex]) -> Option<Arc<PreparedTexture>> {
        let (tinted, own) = (&self.0.get(&polygon[0].material)?.tinted, tint(polygon));
        Some(Arc::clone(&tinted.iter().find(|(tint, _)| *tint == own).unwrap_or(&tinted[0]).1))
    }

    /// A corner's u and v in 512ths of a texel, or zeros if it has no texture.
    pub fn uv(&self, corner: &Vertex) -> [i64; 2] {
        let Some(Cloth { axes, .. }) = self.0.get(&corner.material) else { return [0; 2] };
        let unit = f64::from(1 << Texture::FRACTION);
        [0, 1].map(|axis| (axes[axis].place(corner.uv[axis]) * unit).round() as i64)
    }
}

fn has_holes(picture: &Picture) -> bool {
    picture.pixels.iter().any(|pixel| pixel[3] < 128)
}

fn texture(picture: &Picture, [u, v]: [Axis; 2]) -> PreparedTexture {
    let picture = picture.resized(u.length as u32, v.length as u32);
    let has_holes = has_holes(&picture);
    let most = Texture::COLORS - usize::from(has_holes);
    let indexed = picture.quantised(Quantising { colors: most, bits: 8, dither: false });
    let mut colors = Vec::from_iter(indexed.colors.iter().map(|&[r, g, b]| Color::rgb(r, g, b)));
    if has_holes {
        // With a colour that is there anyway, holes take nothing of the palette.
        colors.insert(0, colors.first().copied().unwrap_or(Color::BLACK));
    }
    let texel = |place: usize| {
        let (x, y) = (u.source(place % u.side), v.source(place / u.side));
        indexed.indices[y * u.length + x] - u8::from(!has_holes)
    };
    PreparedTexture {
        width: u.side,
        texels: (0..u.side * v.side).map(texel).collect(),
        colors,
        has_holes,
    }
}

impl PreparedTexturedPart {
    /// For polygons with these uvs in 512ths of a texel. Each moves by whole repeats to be near zero.
    pub(super) fn new(texture: Arc<PreparedTexture>, mut uvs: Vec<[[i64; 2]; 4]>) -> Self {
        let sides = [texture.width, texture.texels.len() / texture.width];
        for (axis, side) in sides.into_iter().enumerate() {
            let period = (side as i64) << Texture::FRACTION;
            for corners in &mut uvs {
                let middle = corners.iter().map(|corner| corner[axis]).sum::<i64>() / 4;
                let repeats = (middle + period / 2).div_euclid(period);
                corners.iter_mut().for_each(|corner| corner[axis] -= repeats * period);
            }
        }
        let largest =
            uvs.as_flattened().as_flattened().iter().map(|it| it.abs()).max().unwrap_or(0);
        let (most, limit) = (TexturedPart::MOST_EXPONENT, i64::from(Uvs::LARGEST));
        let exponent = (0..most).find(|exponent| largest >> exponent < limit).unwrap_or(most);
        let short = |part: i64| ((((2 * part) >> exponent) + 1) >> 1).clamp(-limit, limit) as i16;
        let uvs = uvs.iter().map(|corners| corners.map(|corner| corner.map(short))).collect();
        Self { texture, uvs, exponent }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which quarter of a picture the texture shows at each of these coordinates.
    fn quarters(wrap: Wrap, coordinates: [f32; 6]) -> [usize; 6] {
        let axis = Axis::new(4, wrap, [coordinates[0], coordinates[5]], false, 64);
        coordinates.map(|coordinate| {
            let texel = (axis.place(coordinate).floor() as isize).rem_euclid(axis.side as isize);
            4 * axis.source(texel as usize) / axis.length
        })
    }

    #[test]
    fn a_texture_that_only_repeats_shows_each_kind_of_wrapping() {
        let beyond = [-1.1, -0.1, 0.4, 0.9, 1.1, 1.9];
        assert_eq!(quarters(Wrap::Repeat, beyond), [3, 3, 1, 3, 0, 3]);
        assert_eq!(quarters(Wrap::Mirror, beyond), [3, 0, 1, 3, 3, 0]);
        assert_eq!(quarters(Wrap::Clamp, beyond), [0, 0, 1, 3, 3, 3]);
        assert_eq!(quarters(Wrap::Clamp, [0.0, 0.2, 0.3, 0.6, 0.8, 1.0]), [0, 0, 1, 2, 3, 3]);
    }
}
