//! Billboards in software: scaled sprites that are drawn between the faces of a layer.
//!
//! They are records, so no machine's inner loops know of them. The sorted faces are cut at the depth
//! of each, and filled piece by piece.

use core::ops::Range;

use super::arithmetic::shifted;
use super::record::Record;
use super::{DISTANCE_RECIPROCALS, Frame, Pipeline, Renderer, Sorted, Surface, sprites};
use crate::chunky::Area;
use crate::fixed::{Fixed, Vector};
use crate::image::Sprite;

/// Places in a record's body.
const DEPTH: usize = 2;
const LAYER: usize = 3;
const NEXT: usize = 4;

/// A billboard with a side longer than this is as good as in the eye.
const MOST_PIXELS: i32 = 8192;

/// Fills the faces in some of the buckets.
type FillBuckets<R> = fn(&mut R, Range<usize>);

/// Fills a layer that has so many buckets, with its billboards among them.
pub(super) type FillLayer<R> = fn(&mut R, i32, usize, FillBuckets<R>);

impl<D: Surface, S, P: Pipeline> Renderer<'_, D, S, P> {
    pub(super) fn push_billboard(&mut self, sprite: &Sprite, foot: Vector<Fixed>, height: Fixed) {
        let scene = &self.setting.scene;
        let (camera, layer) = (&scene.camera, scene.layer);
        let [x, y, distance] = camera.to_clip().point(foot).parts();
        let far = scene.fog.map_or(camera.far, |fog| fog.end.min(camera.far));
        if distance < camera.near.max(Fixed::from_bits(256)) || distance > far {
            return;
        }
        let exponent = 19 - distance.to_bits().leading_zeros() as i32;
        let leading = shifted(distance.to_bits(), -exponent);
        let reciprocal = i32::from(DISTANCE_RECIPROCALS[leading as usize & 4095]);
        // A length in clip space, in sixteenths of a pixel along a side of the screen.
        let projected = |length: Fixed, side: u16| {
            let product = i64::from(length.to_bits()) * i64::from(reciprocal * i32::from(side));
            (product >> (24 + exponent)).clamp(-1 << 20, 1 << 20) as i32
        };
        let [across, down] = self.size;
        let tall = projected(height * camera.lens().rows[1][1], down);
        let wide = tall * i32::from(sprite.image.width()) / i32::from(sprite.image.height());
        let left = 8 * i32::from(across) + projected(x, across) - (wide >> 1);
        let bottom = 8 * i32::from(down) - projected(y, down);
        let [left, bottom, wide, tall] = [left, bottom, wide, tall].map(|it| (it + 8) >> 4);
        let (Ok(left), Ok(top)) = (i16::try_from(left), i16::try_from(bottom - tall)) else {
            return;
        };
        if tall < 0 || tall.max(wide) > MOST_PIXELS {
            return;
        }
        self.steps.billboards = Some(Self::fill_with_billboards);
        let size = [wide as u16, tall as u16];
        if let Some(record) = self.put_scaled(sprite, Record::BILLBOARD, [left, top], size) {
            record.flags = record.flags & !Record::BEHIND | Record::NOT_IN_FRONT;
            record.body[DEPTH] = (((exponent + 4) << 11) + (leading >> 1)) as u16;
            record.body[LAYER] = i16::from(layer) as u16;
        }
    }

    /// Fills the meshes with the billboards among them, and gives the area of the billboards.
    fn fill_with_billboards(&mut self) -> Area {
        let Frame { queue, palette, .. } = &mut *self.frame;
        let records = queue.drawn();
        let billboards = records.iter().filter(|record| record.kind == Record::BILLBOARD);
        let covered =
            billboards.fold(Area::EMPTY, |all, it| all.union(sprites::area(it, palette.pictures)));
        self.next_billboard = sort(records);
        self.steps.cut = Some(Self::fill_layer);
        self.fill_meshes();
        self.fill_layer(Sorted::NO_LAYER, 0, |_, _| {});
        (self.steps.billboards, self.steps.cut) = (None, None);
        covered
    }

    /// Draws the billboards up to those of `layer`, whose faces are sorted into so many `buckets`.
    fn fill_layer(&mut self, layer: i32, buckets: usize, fill: FillBuckets<Self>) {
        let mut start = 0;
        while let Some(&record) = self.frame.queue.drawn().get(place(self.next_billboard)) {
            let own = i32::from(record.body[LAYER] as i16);
            if own > layer {
                break;
            }
            if own == layer
                && let Some((last, nearer)) =
                    self.frame.cut(&mut start, buckets, record.body[DEPTH])
            {
                fill(self, start..last + 1);
                (self.frame.scratch.buckets[last], start) = (nearer, last);
            }
            let pictures = &*self.frame.palette.pictures;
            sprites::draw(&record, pictures, &mut self.surface, &self.steps.surface);
            self.next_billboard = record.body[NEXT];
        }
        if start < buckets {
            fill(self, start..buckets);
        }
    }
}

impl Frame<'_> {
    /// Finds the last bucket from `start` up to `end` that has a face beyond `depth`, and takes the
    /// nearer faces off it. It gives that bucket and the first of those faces. If there is no such
    /// bucket, it moves `start` past the empty ones.
    fn cut(&mut self, start: &mut usize, end: usize, depth: u16) -> Option<(usize, u16)> {
        let (faces, buckets) = (self.queue.faces().0, &self.scratch.buckets[..end]);
        let mut last = None;
        for (bucket, &link) in buckets.iter().enumerate().skip(*start) {
            match faces.get(place(link)) {
                Some(face) if face.depth <= depth => break,
                Some(_) => last = Some((bucket, place(link))),
                None if last.is_none() => *start = bucket + 1,
                None => {}
            }
        }
        let (bucket, mut face) = last?;
        while faces.get(place(faces[face].next)).is_some_and(|next| next.depth > depth) {
            face = place(faces[face].next);
        }
        Some((bucket, core::mem::take(&mut faces[face].next)))
    }
}

/// Links count from 1, so that 0 is past any slice.
#[inline(always)]
fn place(link: u16) -> usize {
    usize::from(link).wrapping_sub(1)
}

/// Links the billboards in the order in which they are drawn, by merging, and gives the first.
fn sort(records: &mut [Record]) -> u16 {
    // Each holds a list of 2 to the power of its place, or none.
    let mut lists = [0; 17];
    for index in (0..records.len()).rev() {
        if records[index].kind == Record::BILLBOARD {
            records[index].body[NEXT] = 0;
            let (mut list, mut size) = (index as u16 + 1, 0);
            while lists[size] != 0 {
                (list, size) = (merge(records, core::mem::take(&mut lists[size]), list), size + 1);
            }
            lists[size] = list;
        }
    }
    let lists = lists.into_iter().filter(|&list| list != 0);
    lists.fold(0, |later, earlier| merge(records, earlier, later))
}

#[inline(never)]
fn merge(records: &mut [Record], mut earlier: u16, mut later: u16) -> u16 {
    let order = |record: &Record| (record.body[LAYER] as i16, !record.body[DEPTH]);
    let (mut first, mut last) = (0, 0);
    loop {
        let pair = records.get(place(earlier)).zip(records.get(place(later)));
        let (next, is_rest) = match pair {
            Some((a, b)) if order(a) <= order(b) => {
                (core::mem::replace(&mut earlier, a.body[NEXT]), false)
            }
            Some((_, b)) => (core::mem::replace(&mut later, b.body[NEXT]), false),
            None => (earlier.max(later), true),
        };
        *records.get_mut(place(last)).map_or(&mut first, |record| &mut record.body[NEXT]) = next;
        if is_rest {
            return first;
        }
        last = next;
    }
}
