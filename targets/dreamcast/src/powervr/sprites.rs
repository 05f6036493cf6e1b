//! Sprites, boxes and billboards, as the PowerVR's rectangles.
//!
//! The depth buffer keeps them in order: each is a step nearer than the last, in one range of depths
//! before all meshes and in another behind them.

use tinpan::chunky::Area;
use tinpan::fixed::Vector;
use tinpan::image::Image;
use tinpan::twiddled::{Alpha, Layout, TILE};
use tinpan::{Color, Sprite, Sprites};

use super::list::List;
use super::room::{BOX_BYTES, SPRITE_BYTES};
use super::texture::key_of;
use super::{PowerVr, Texture};
use crate::{HEIGHT, Packet, WIDTH};

/// As 1 / w: behind any mesh, and before the background.
const BEHIND: f32 = 1e-8;
/// Before any mesh. The steps are in the bits of this number.
const IN_FRONT: f32 = 1e5;
const STEP: u32 = 384;
/// The most in a frame, in front and behind together.
const MOST_STEPS: u32 = 16_000;

// Flycast's depth buffer tells values apart only within these. The console has no such limit.
const _: () = assert!(
    BEHIND / 2.0 >= 1e-9 && f32::from_bits(IN_FRONT.to_bits() + STEP * MOST_STEPS) <= 1.7e5
);

pub(super) const SCREEN: Area = Area::new(0, 0, WIDTH as u16, HEIGHT as u16);

/// A rectangle's left, top, right and bottom, in pixels or in texture coordinates.
pub(super) type Edges = [f32; 4];

#[inline(always)]
pub(super) fn edges(Area { left, top, right, bottom }: Area) -> Edges {
    [left.into(), top.into(), right.into(), bottom.into()]
}

#[inline(always)]
fn is_on_screen([left, top, right, bottom]: Edges) -> bool {
    right > 0.0 && bottom > 0.0 && left < WIDTH as f32 && top < HEIGHT as f32
}

impl PowerVr {
    /// The depth of a backdrop. Eight times that is still behind every mesh.
    pub(super) fn backdrop_depth(&self) -> f32 {
        let farthest = self.layers.depths[0];
        if farthest > 0.0 && farthest < 8.0 * BEHIND { farthest / 8.0 } else { BEHIND }
    }

    /// The depth of the next sprite or box.
    #[inline(always)]
    fn next_depth(&mut self, is_behind: bool) -> Option<f32> {
        if self.steps[0] + self.steps[1] >= MOST_STEPS {
            self.room.lose(1);
            return None;
        }
        let steps = &mut self.steps[usize::from(is_behind)];
        *steps += 1;
        let steps = *steps;
        if is_behind {
            // The first steps are the longest, as Flycast has few depths so far away.
            let steps = steps as i32 as f32;
            return Some(self.backdrop_depth() * (1.0 + 6.0 * steps / (steps + 1024.0)));
        }
        let nearest = 1.5 * self.layers.depths[1];
        let in_front = if nearest > IN_FRONT { nearest } else { IN_FRONT };
        Some(f32::from_bits(in_front.to_bits() + STEP * steps))
    }

    /// Adds a rectangle with its packed base and offset `colors`. The texture coordinates keep 8
    /// significant bits.
    #[inline(always)]
    pub(super) fn add_rectangle(
        &mut self,
        list: List,
        (place, depth): (Edges, f32),
        texture: Option<(Texture, Edges)>,
        colors: [u32; 2],
    ) {
        let bytes = if texture.is_some() { SPRITE_BYTES } else { BOX_BYTES };
        if self.lists.room(list) < 3 {
            return self.room.lose_waiting(1);
        }
        if !self.room.take_rectangle(bytes) {
            return self.room.lose(1);
        }
        let bits = |[a, b, c, d]: Edges| [a.to_bits(), b.to_bits(), c.to_bits(), d.to_bits()];
        let ([left, top, right, bottom], z) = (bits(place), depth.to_bits());
        let [u0, v0, u1, v1] = texture.map_or([0; 4], |(_, uvs)| bits(uvs));
        let uv = |u: u32, v: u32| u & 0xFFFF_0000 | v >> 16;
        let header = list.sprite(texture.as_ref().map(|(texture, _)| texture), colors);
        // SAFETY: there is room for all three.
        let mut queues = unsafe { self.lists.open(list, header) };
        // The hardware works out the depth and the texture coordinates of the last corner.
        queues.send(Packet([Packet::LAST_VERTEX, left, top, z, right, top, z, right]));
        queues.send(Packet([bottom, z, left, bottom, 0, uv(u0, v0), uv(u1, v0), uv(u1, v1)]));
        self.lists.close(list, queues);
    }

    /// Adds a sprite that fills `place`: a rectangle for each tile that its frame reaches into. One
    /// that has holes goes to `holes`.
    #[inline(never)]
    pub(super) fn add_sprite(&mut self, sprite: &Sprite, place: Edges, depth: f32, holes: List) {
        let Some(entry) = self.picture(sprite.image) else { return };
        let header = entry.header;
        let source = sprite.image.source(sprite.frame);
        let is_within = source.right <= header.size[0] && source.bottom <= header.size[1];
        if header.layout != Layout::Tiled || !is_within || source.is_empty() {
            return;
        }
        let list = if header.alpha == Alpha::Mask { holes } else { List::of(header.alpha) };
        let colors = match sprite.color {
            Some(color) => [Color::BLACK.0, color.0 & 0xFF_FFFF],
            None => [Color::WHITE.0, 0],
        };
        let axis = |start: f32, end: f32, is_flipped, texels| match is_flipped {
            true => Axis { ends: [end, start], texels },
            false => Axis { ends: [start, end], texels },
        };
        let across = axis(place[0], place[2], sprite.flip_x, [source.left, source.right]);
        let down = axis(place[1], place[3], sprite.flip_y, [source.top, source.bottom]);
        for row in down.tiles() {
            for column in across.tiles() {
                let tile = header.tile(column, row);
                let ([left, right], [u0, u1]) = across.within(column, tile.size[0]);
                let ([top, bottom], [v0, v1]) = down.within(row, tile.size[1]);
                let texture = Some((entry.tile(tile), [u0, v0, u1, v1]));
                self.add_rectangle(list, ([left, top, right, bottom], depth), texture, colors);
            }
        }
    }
}

/// A range of a picture's texels in one direction, and where on the screen its ends go.
struct Axis {
    ends: [f32; 2],
    texels: [u16; 2],
}

impl Axis {
    #[inline(always)]
    fn tiles(&self) -> core::ops::Range<usize> {
        usize::from(self.texels[0]) / TILE..usize::from(self.texels[1]).div_ceil(TILE)
    }

    /// The ends on the screen and in texture coordinates of the part in a `tile` of this `side`.
    #[inline(always)]
    fn within(&self, tile: usize, side: usize) -> ([f32; 2], [f32; 2]) {
        let (first, last, start) =
            (i32::from(self.texels[0]), i32::from(self.texels[1]), (tile * TILE) as i32);
        let (from, to) = (first.max(start), last.min(start + TILE as i32));
        let place = |texel: i32| match texel {
            _ if texel == first => self.ends[0],
            _ if texel == last => self.ends[1],
            _ => {
                let span = self.ends[1] - self.ends[0];
                self.ends[0] + span * (texel - first) as f32 / (last - first) as f32
            }
        };
        // The reciprocal of a power of two, by its exponent.
        let per_texel = f32::from_bits((254 << 23) - (side as i32 as f32).to_bits());
        let uv = |texel: i32| (texel - start) as f32 * per_texel;
        ([place(from), place(to)], [uv(from), uv(to)])
    }
}

impl Sprites for PowerVr {
    fn size(&self) -> [u16; 2] {
        [SCREEN.right, SCREEN.bottom]
    }

    fn put_sprite(&mut self, sprite: &Sprite, x: i16, y: i16) {
        let ([width, height], left, top) = (sprite.size(), f32::from(x), f32::from(y));
        let place = [left, top, left + f32::from(width), top + f32::from(height)];
        if is_on_screen(place)
            && sprite.frame < sprite.image.frames()
            && let Some(depth) = self.next_depth(sprite.is_behind)
        {
            // In one list, soft edges blend with the sprites under them on every emulator.
            self.add_sprite(sprite, place, depth, List::Translucent);
        }
    }

    fn put_box(&mut self, area: Area, color: Color, is_behind: bool) {
        let area = area.intersection(SCREEN);
        if !area.is_empty()
            && let Some(depth) = self.next_depth(is_behind)
        {
            self.add_rectangle(
                List::Opaque,
                (edges(area), depth),
                None,
                [color.0 | Color::BLACK.0, 0],
            );
        }
    }

    fn put_billboard(&mut self, sprite: &Sprite, foot: Vector<f32>, height: f32) {
        const HALF: [f32; 2] = [(WIDTH / 2) as f32, (HEIGHT / 2) as f32];
        if self.is_outdated {
            self.follow_scene();
        }
        let (camera, image) = (&self.scene.camera, sprite.image);
        let Vector { x, y, z: w } = camera.to_clip().point(foot);
        let is_seen = w >= self.view.near * self.view.to_world_units
            && w <= camera.far
            && self.scene.fog.is_none_or(|fog| w < fog.end);
        if !(is_seen && height > 0.0 && sprite.frame < image.frames()) {
            return;
        }
        let inverse_w = 1.0 / w;
        let (middle, bottom) = (HALF[0] * (1.0 + x * inverse_w), HALF[1] * (1.0 - y * inverse_w));
        let down = HALF[1] * height * camera.lens().rows[1][1] * inverse_w;
        let half_across = 0.5 * down * f32::from(image.width()) / f32::from(image.height());
        let place = [middle - half_across, bottom - down, middle + half_across, bottom];
        if is_on_screen(place) {
            self.add_sprite(
                sprite,
                place,
                inverse_w * self.view.to_world_units,
                List::PunchThrough,
            );
        }
    }

    fn free_image(&mut self, image: &Image) {
        self.textures.free(|entry| entry.key == key_of(image));
    }
}
