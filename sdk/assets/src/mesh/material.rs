//! What a face looks like, beyond the colours of its corners.

use std::sync::Arc;

pub use tinpan::mesh::Wrap;

/// What alpha means, in a face's colours and texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// It is always 255.
    #[default]
    Opaque,
    /// It is 0 where the texture has holes, and 255 elsewhere.
    Mask,
    /// What is behind shows through.
    Blend,
}

/// A face's texture and how it is applied. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Material {
    /// Its place among the mesh's textures. It is multiplied by the corners' colours.
    pub texture: Option<usize>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Texels are to be seen as squares, as in pixel art.
    pub is_nearest: bool,
    pub alpha: Alpha,
}

/// A texture in full colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texels {
    /// At least 1.
    pub width: usize,
    /// At least 1.
    pub height: usize,
    /// Rows from the top.
    pub rgba: Vec<[u8; 4]>,
}

impl Texels {
    /// This with sides that are powers of two, of at most `most_side`.
    pub fn fitted(self: &Arc<Self>, most_side: usize) -> Arc<Self> {
        let side = |own: usize| own.next_power_of_two().min(most_side);
        let (width, height) = (side(self.width), side(self.height));
        if (width, height) == (self.width, self.height) {
            return Arc::clone(self);
        }
        Arc::new(self.resized(width, height))
    }

    /// Each new texel is the mean of the area that it covers. Clear texels lend it no colour.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let columns: Vec<_> = (0..width).map(|x| shares(x, width, self.width)).collect();
        let mut rgba = Vec::with_capacity(width * height);
        for y in 0..height {
            let rows = shares(y, height, self.height);
            rgba.extend(columns.iter().map(|columns| self.mean(columns, &rows)));
        }
        Self { width, height, rgba }
    }

    fn mean(&self, columns: &[(usize, u64)], rows: &[(usize, u64)]) -> [u8; 4] {
        let (mut red, mut green, mut blue, mut opacity, mut weight, mut area) = (0, 0, 0, 0, 0, 0);
        for &(y, down) in rows {
            for &(x, across) in columns {
                let ([r, g, b, alpha], share) = (self.rgba[y * self.width + x], across * down);
                // The 1 keeps the colour of an area that is all clear.
                let lent = share * (256 * u64::from(alpha) + 1);
                red += lent * u64::from(r);
                green += lent * u64::from(g);
                blue += lent * u64::from(b);
                opacity += share * u64::from(alpha);
                (weight, area) = (weight + lent, area + share);
            }
        }
        let mean = |sum: u64, count: u64| ((sum + count / 2) / count) as u8;
        [mean(red, weight), mean(green, weight), mean(blue, weight), mean(opacity, area)]
    }
}

/// Each of `old` texels in a line that lies under the one at `place` of `new`, and by how much.
fn shares(place: usize, new: usize, old: usize) -> Vec<(usize, u64)> {
    let (start, end) = (place * old, (place + 1) * old);
    let overlap = |texel: usize| (end.min((texel + 1) * new) - start.max(texel * new)) as u64;
    (start / new..end.div_ceil(new)).map(|texel| (texel, overlap(texel))).collect()
}
