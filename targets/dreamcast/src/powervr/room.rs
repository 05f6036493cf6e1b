//! Shares video memory among the meshes of a frame, the nearest first.
//!
//! A mesh is sent as it is drawn, before the rest of its frame is known. So after a frame that did
//! not fit, the next leaves out what lies past the distance at which that one was full.

use tinpan::Shortage;

use super::FRAME_VERTICES;

/// Each is a quarter of a doubling of the distance.
const BANDS: usize = 64;

#[repr(C)]
pub(super) struct Room {
    used: usize,
    /// Whether the last frame was over half full. Only then are distances looked at.
    is_crowded: bool,
    /// The farthest band that is drawn, and how many vertices it may have.
    horizon: (usize, usize),
    /// The strip vertices that each band has asked for in this frame. Unless it is crowded, the
    /// first has those that did not fit.
    wanted: [usize; BANDS],
    /// The faces and rectangles that this frame has lost.
    lost: u32,
    pub lost_meshes: u32,
    pub shortage: Option<Shortage>,
}

impl Room {
    pub const EMPTY: Self = Self {
        used: 0,
        is_crowded: false,
        horizon: (BANDS, 0),
        wanted: [0; _],
        lost: 0,
        lost_meshes: 0,
        shortage: None,
    };

    /// Takes room for the `vertices` of a mesh that is so near, if it is to have any.
    #[inline(always)]
    pub fn take(&mut self, vertices: usize, nearest: f32) -> bool {
        if self.is_crowded {
            return self.take_by_distance(vertices, nearest);
        }
        let fits = vertices <= self.left();
        if fits {
            self.used += vertices;
        } else {
            self.wanted[0] = self.wanted[0].saturating_add(vertices);
        }
        fits
    }

    #[inline(never)]
    fn take_by_distance(&mut self, vertices: usize, nearest: f32) -> bool {
        const FIRST: i32 = (0.25_f32.to_bits() >> 21) as i32;
        let band = ((nearest.to_bits() as i32 >> 21) - FIRST).clamp(0, BANDS as i32 - 1) as usize;
        self.wanted[band] = self.wanted[band].saturating_add(vertices);
        let fits = vertices <= self.left() && (band, self.wanted[band]) <= self.horizon;
        self.used += if fits { vertices } else { 0 };
        fits
    }

    pub fn left(&self) -> usize {
        FRAME_VERTICES - self.used
    }

    /// Counts vertices that were sent beyond what was taken.
    pub fn overrun(&mut self, vertices: usize) {
        let sent = vertices.min(self.left());
        self.used += sent;
        let uncounted = if self.is_crowded { vertices } else { vertices - sent };
        self.wanted[0] = self.wanted[0].saturating_add(uncounted);
    }

    pub fn lose(&mut self, faces: usize) {
        self.lost = self.lost.saturating_add(faces as u32);
    }

    #[cold]
    pub fn lose_mesh(&mut self, faces: usize) {
        self.lost_meshes = self.lost_meshes.saturating_add(1);
        self.lose(faces);
    }

    pub fn end_frame(&mut self) {
        let mut total = if self.is_crowded { 0 } else { self.used };
        (self.used, self.horizon) = (0, Self::EMPTY.horizon);
        for (band, wanted) in self.wanted.iter_mut().enumerate() {
            if self.is_crowded && total <= FRAME_VERTICES && *wanted > FRAME_VERTICES - total {
                self.horizon = (band, FRAME_VERTICES - total);
            }
            total = total.saturating_add(core::mem::take(wanted));
        }
        self.is_crowded = total > FRAME_VERTICES / 2;
        let lost = core::mem::take(&mut self.lost);
        if lost > 0 {
            let all = self.shortage.get_or_insert(Shortage { dropped: 0, triangles: 0 });
            all.dropped = all.dropped.saturating_add(lost);
            all.triangles = all.triangles.max(total as u32);
            #[cfg(feature = "rt")]
            defmt::println!("@lost count={=u32} strip_vertices={=usize}", lost, total);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_farthest_meshes_are_left_out_until_all_fit_again() {
        let mut room = Room::EMPTY;
        let mut frame = |distances: [f32; 4], vertices| {
            let drawn = distances.map(|distance| room.take(vertices, distance));
            room.end_frame();
            drawn
        };
        let (distances, half) = ([90.0, 30.0, -1.0, 30.0], FRAME_VERTICES / 2);
        frame(distances, half / 2);
        assert_eq!(frame(distances, half), [true, true, false, false]);
        assert_eq!(frame(distances, half), [false, true, true, false]);
        frame(distances, 9);
        assert_eq!(frame(distances, 9), [true; 4]);
    }
}
