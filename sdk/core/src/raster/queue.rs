//! The faces and rectangles of one frame, and what happens when they do not fit.

use super::{Corner, Face};
use crate::Shortage;
use crate::chunky::Area;

/// The room that every queue has beyond what was asked for, so that a program need not count its
/// rectangles or the pieces of clipped polygons.
pub(super) const SPARE: usize = 64;

/// Faces fill the memory from its start, and rectangles from its end.
#[derive(Debug)]
pub(super) struct Queue<'m> {
    memory: &'m mut [Face],
    /// The depths of each face's corners. It is empty unless there is a depth buffer.
    pub corner_depths: &'m mut [[u16; 4]],
    pub count: usize,
    rectangles: usize,
    /// The memory is full, and the faces are a heap with the farthest first.
    is_heap: bool,
    /// What this frame has had no room for.
    lost: u32,
    pub shortage: Option<Shortage>,
}

impl<'m> Queue<'m> {
    pub fn new(memory: &'m mut [Face]) -> Self {
        let (count, rectangles, corner_depths) = (0, 0, &mut []);
        Self { memory, corner_depths, count, rectangles, is_heap: false, lost: 0, shortage: None }
    }

    pub fn capacity(&self) -> usize {
        self.memory.len()
    }

    pub fn faces(&mut self) -> (&mut [Face], &[[u16; 4]]) {
        (&mut self.memory[..self.count], self.corner_depths)
    }

    /// Where the next faces go. Whoever writes them adds to `count`.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [Face] {
        let end = self.memory.len() - self.rectangles;
        &mut self.memory[self.count..end]
    }

    /// Adds a face. If there is no room, the farthest goes.
    #[inline(never)]
    pub fn push(&mut self, face: &Face, depths: [u16; 4]) {
        if self.room().is_empty() {
            self.overflow();
            if self.count == 0 || self.memory[0].depth <= face.depth {
                return;
            }
            self.set(0, face, depths);
            self.sift(0);
        } else {
            self.set(self.count, face, depths);
            self.count += 1;
        }
    }

    /// Adds a rectangle. If there is no room, the farthest face goes.
    pub fn push_rectangle(&mut self, area: Area, index: u8) {
        if self.room().is_empty() {
            self.overflow();
            let Some(last) = self.count.checked_sub(1) else { return };
            self.swap(0, last);
            self.count = last;
            self.sift(0);
        }
        self.rectangles += 1;
        let record = &mut self.memory[self.memory.len() - self.rectangles];
        record.quad.0[0] = Corner { x: area.left as i16, y: area.top as i16 };
        record.quad.0[1] = Corner { x: area.right as i16, y: area.bottom as i16 };
        record.slot = index;
    }

    /// In the order in which they came.
    pub fn rectangles(&self) -> impl Iterator<Item = (Area, u8)> {
        self.memory.iter().rev().take(self.rectangles).map(|record| {
            let [first, last, ..] = record.quad.0;
            let [left, top, right, bottom] = [first.x, first.y, last.x, last.y].map(|it| it as u16);
            (Area { left, top, right, bottom }, record.slot)
        })
    }

    /// Starts an empty frame, and reports what the last one lost.
    pub fn clear(&mut self) {
        if self.lost > 0 {
            let triangles =
                (self.memory.len().saturating_sub(SPARE) as u32).saturating_add(self.lost);
            let known = self.shortage.get_or_insert(Shortage { dropped: 0, triangles });
            known.dropped = known.dropped.saturating_add(self.lost);
            known.triangles = known.triangles.max(triangles);
            crate::report_lost(self.lost, triangles);
        }
        (self.count, self.rectangles, self.is_heap, self.lost) = (0, 0, false, 0);
    }

    /// All that was ever left out.
    pub fn dropped(&self) -> u32 {
        self.shortage.map_or(0, |shortage| shortage.dropped).saturating_add(self.lost)
    }

    #[cold]
    fn overflow(&mut self) {
        self.lost = self.lost.saturating_add(1);
        if !core::mem::replace(&mut self.is_heap, true) {
            (0..self.count / 2).rev().for_each(|index| self.sift(index));
        }
    }

    fn set(&mut self, index: usize, face: &Face, depths: [u16; 4]) {
        self.memory[index] = *face;
        if let Some(own) = self.corner_depths.get_mut(index) {
            *own = depths;
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.memory.swap(a, b);
        if !self.corner_depths.is_empty() {
            self.corner_depths.swap(a, b);
        }
    }

    #[inline(never)]
    fn sift(&mut self, mut parent: usize) {
        loop {
            let children = 2 * parent + 1..(2 * parent + 3).min(self.count);
            match children.max_by_key(|&child| self.memory[child].depth) {
                Some(child) if self.memory[child].depth > self.memory[parent].depth => {
                    self.swap(parent, child);
                    parent = child;
                }
                _ => return,
            }
        }
    }
}
