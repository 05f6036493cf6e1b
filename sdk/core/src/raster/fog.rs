//! Fog as eight bands of distance. A face has one shade of it, so a deep face is cut into bands.

use super::Face;
use super::arithmetic::shifted;
use crate::Fog;
use crate::fixed::Fixed;

/// How many there are: the first is clear, and nothing is drawn past the last.
pub(super) const BANDS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    /// Where each ends, in the view's unit.
    pub ends: [i32; BANDS],
    /// The same as [`Point::depth`](super::Point::depth)s.
    pub depths: [u16; BANDS],
}

impl Bands {
    /// For a view with this exponent.
    pub fn new(fog: &Fog<Fixed>, exponent: i32) -> Self {
        let end = fog.end.to_bits().max(256);
        let step = (end - fog.start.to_bits().clamp(0, end)) / BANDS as i32;
        let mut bands = Self { ends: [0; _], depths: [0; _] };
        let (mut distance, mut shift) = (end, 18);
        for (own, depth) in bands.ends.iter_mut().zip(&mut bands.depths).rev() {
            while shifted(distance, -shift) < 4096 {
                shift -= 1;
            }
            *own = shifted(distance, -exponent);
            *depth = (((shift + 4) << 11) + (shifted(distance, -shift) >> 1)) as u16;
            distance = (distance - step).max(256);
        }
        bands
    }

    /// How deep a face may be without being cut: a little more than the thinnest band.
    pub fn span(&self) -> i32 {
        (i32::from(self.depths[BANDS - 1]) - i32::from(self.depths[BANDS - 2])) * 3 / 2 + 16
    }

    /// Gives each face its band, and moves those that can be seen to the front. It counts them.
    #[inline(never)]
    pub fn fade(&self, faces: &mut [Face]) -> usize {
        let (mut count, mut index, mut band) = (faces.len(), 0, 0);
        while index < count {
            let depth = faces[index].next;
            while band > 0 && depth < self.depths[band - 1] {
                band -= 1;
            }
            while band < BANDS && depth >= self.depths[band] {
                band += 1;
            }
            if band == BANDS {
                count -= 1;
                faces[index] = faces[count];
            } else {
                faces[index].fog = band as u8;
                index += 1;
            }
        }
        count
    }
}
