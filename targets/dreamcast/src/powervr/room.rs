//! Shares video memory among the meshes of a frame, the nearest first.
//!
//! A mesh is sent as it is drawn, before the rest of its frame is known. So after a frame that did
//! not fit, the next leaves out what lies past the distance at which that one was full.

use tinpan::Shortage;

use super::FRAME_VERTICES;

// The most bytes of video memory for a strip vertex. The tile accelerator stores three words for
// each six triangles, and repeats two vertices.
pub(super) const PLAIN_BYTES: usize = 24;
pub(super) const TEXTURED_BYTES: usize = 34;
pub(super) const FOGGY_TEXTURED_BYTES: usize = 40;
// The same for a rectangle.
pub(super) const BOX_BYTES: usize = 76;
pub(super) const SPRITE_BYTES: usize = 108;

/// What meshes leave for more rectangles than the last frame had, and for the clipper's overrun.
const SPARE_BYTES: usize = 32 << 10;

/// Each is a quarter of a doubling of the distance.
const BANDS: usize = 64;

/// All its sizes are in bytes.
#[repr(C)]
pub(super) struct Room {
    /// What meshes have taken, and the most that they may.
    used: usize,
    limit: usize,
    /// Whether the last frame was over half full. Only then are distances looked at.
    is_crowded: bool,
    /// What rectangles have taken, and what they have asked for.
    rectangles: [usize; 2],
    /// What textures have left for both.
    space: usize,
    /// The farthest band that is drawn, and how much it may have.
    horizon: (usize, usize),
    /// What each band has asked for in this frame. Unless it is crowded, the first has what did
    /// not fit.
    wanted: [usize; BANDS],
    /// The faces and rectangles that this frame has lost, and those of them for which a list had no
    /// room in RAM.
    lost: [u32; 2],
    /// The largest texture that it has lost.
    lost_texture: usize,
    pub lost_meshes: u32,
    pub shortage: Option<Shortage>,
}

impl Room {
    pub fn new(space: usize) -> Self {
        Self {
            used: 0,
            limit: limit(space, 0),
            is_crowded: false,
            rectangles: [0; 2],
            space,
            horizon: (BANDS, 0),
            wanted: [0; _],
            lost: [0; 2],
            lost_texture: 0,
            lost_meshes: 0,
            shortage: None,
        }
    }

    /// Takes `bytes` for a mesh that is so near, if it is to have any.
    #[inline(always)]
    pub fn take(&mut self, bytes: usize, nearest: f32) -> bool {
        if self.is_crowded {
            return self.take_by_distance(bytes, nearest);
        }
        let fits = bytes <= self.left();
        if fits {
            self.used += bytes;
        } else {
            self.wanted[0] = self.wanted[0].saturating_add(bytes);
        }
        fits
    }

    #[inline(never)]
    fn take_by_distance(&mut self, bytes: usize, nearest: f32) -> bool {
        const FIRST: i32 = (0.25_f32.to_bits() >> 21) as i32;
        let band = ((nearest.to_bits() as i32 >> 21) - FIRST).clamp(0, BANDS as i32 - 1) as usize;
        self.wanted[band] = self.wanted[band].saturating_add(bytes);
        let fits = bytes <= self.left() && (band, self.wanted[band]) <= self.horizon;
        self.used += if fits { bytes } else { 0 };
        fits
    }

    /// What is left for meshes.
    #[inline(always)]
    pub fn left(&self) -> usize {
        self.limit - self.used
    }

    /// Takes `bytes` for a rectangle, if there are so many.
    #[inline(always)]
    pub fn take_rectangle(&mut self, bytes: usize) -> bool {
        self.rectangles[1] += bytes;
        let fits = self.used + self.rectangles[0] + bytes <= self.space;
        if fits {
            self.rectangles[0] += bytes;
            self.shrink(self.space);
        }
        fits
    }

    /// The most that this frame's polygons have taken so far.
    pub fn taken(&self) -> usize {
        self.used + self.rectangles[0] + SPARE_BYTES
    }

    /// Makes do with no more than this `space` for the rest of the frame.
    #[inline(always)]
    pub fn shrink(&mut self, space: usize) {
        self.space = self.space.min(space);
        self.limit = self.limit.min(limit(self.space, self.rectangles[0])).max(self.used);
    }

    /// Counts bytes that a mesh wanted beyond what it took.
    pub fn overrun(&mut self, bytes: usize) {
        let sent = bytes.min(self.left());
        self.used += sent;
        let uncounted = if self.is_crowded { bytes } else { bytes - sent };
        self.wanted[0] = self.wanted[0].saturating_add(uncounted);
    }

    pub fn lose(&mut self, faces: usize) {
        self.lost[0] = self.lost[0].saturating_add(faces as u32);
    }

    #[cold]
    pub fn lose_mesh(&mut self, faces: usize) {
        self.lost_meshes = self.lost_meshes.saturating_add(1);
        self.lose(faces);
    }

    /// Counts faces for which a list that waits in RAM had no room.
    #[cold]
    pub fn lose_waiting(&mut self, faces: usize) {
        self.lost[1] = self.lost[1].saturating_add(faces as u32);
        self.lose(faces);
    }

    #[cold]
    pub fn lose_texture(&mut self, bytes: usize) {
        self.lost_texture = self.lost_texture.max(bytes);
        self.lose(1);
    }

    /// Whether this frame has lost what it might have had with fewer textures in video memory.
    pub fn is_short(&self) -> bool {
        self.lost_texture > 0 || self.lost[0] > self.lost[1] && self.limit < limit(usize::MAX, 0)
    }

    /// Starts a frame for which textures leave this `space`.
    pub fn end_frame(&mut self, space: usize) {
        let mut total = if self.is_crowded { 0 } else { self.used };
        let limit = limit(space, core::mem::take(&mut self.rectangles)[1].min(space / 2));
        (self.used, self.limit, self.space, self.horizon) = (0, limit, space, (BANDS, 0));
        for (band, wanted) in self.wanted.iter_mut().enumerate() {
            if self.is_crowded && total <= limit && *wanted > limit - total {
                self.horizon = (band, limit - total);
            }
            total = total.saturating_add(core::mem::take(wanted));
        }
        self.is_crowded = total > limit / 2;
        if self.lost[0] > 0 {
            self.report(total / PLAIN_BYTES);
        }
    }

    #[cold]
    fn report(&mut self, vertices: usize) {
        let all = self.shortage.get_or_insert(Shortage { dropped: 0, triangles: 0 });
        all.dropped = all.dropped.saturating_add(self.lost[0]);
        all.triangles = all.triangles.max(vertices as u32);
        #[cfg(feature = "rt")]
        defmt::println!(
            "@lost count={=u32} strip_vertices={=usize} transparent={=u32} texture_bytes={=usize}",
            self.lost[0],
            vertices,
            self.lost[1],
            self.lost_texture
        );
        (self.lost, self.lost_texture) = ([0; 2], 0);
    }
}

/// What meshes may take of `space`, beside `rectangles`.
#[inline(always)]
fn limit(space: usize, rectangles: usize) -> usize {
    (FRAME_VERTICES * PLAIN_BYTES).min(space.saturating_sub(rectangles + SPARE_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_farthest_meshes_are_left_out_until_all_fit_again() {
        let mut room = Room::new(3 << 20);
        let mut frame = |distances: [f32; 4], vertices| {
            let drawn = distances.map(|distance| room.take(vertices * PLAIN_BYTES, distance));
            room.end_frame(3 << 20);
            drawn
        };
        let (distances, half) = ([90.0, 30.0, -1.0, 30.0], FRAME_VERTICES / 2);
        frame(distances, half / 2);
        assert_eq!(frame(distances, half), [true, true, false, false]);
        assert_eq!(frame(distances, half), [false, true, true, false]);
        frame(distances, 9);
        assert_eq!(frame(distances, 9), [true; 4]);
    }

    #[test]
    fn meshes_give_way_to_textures_and_to_the_rectangles_of_the_frame_before() {
        let (mut room, space) = (Room::new(3 << 20), 1 << 20);
        room.shrink(space);
        assert!(!room.take(space, 1.0) && room.take(room.left(), 1.0));
        let rectangles = |room: &mut Room| (0..1000).filter(|_| room.take_rectangle(100)).count();
        assert_eq!(rectangles(&mut room), SPARE_BYTES / 100);
        room.end_frame(space);
        assert!(room.take(room.left(), 1.0));
        assert_eq!(rectangles(&mut room), 1000);
    }
}
