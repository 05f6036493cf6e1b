//! The faces and records of one frame, and what happens when they do not fit.

use core::ops::Range;

use super::Face;
use super::record::Record;
use super::texture::records::{FREE, companion};
use crate::Shortage;

/// The room that every queue has beyond what was asked for, so that a program need not count its
/// rectangles or the pieces of clipped polygons.
pub(super) const SPARE: usize = 64;

/// Faces fill the memory from its start, and records from its end: rectangles, sprites, and what
/// textured faces link.
#[derive(Debug)]
pub(super) struct Queue<'m> {
    memory: &'m mut [Face],
    /// The depths of each face's corners. It is empty unless there is a depth buffer.
    pub corner_depths: &'m mut [[u16; 4]],
    pub count: usize,
    records: usize,
    /// From the end, the records from the first rectangle or sprite to the last.
    drawn: Range<usize>,
    /// Some record is behind the meshes.
    pub has_behind: bool,
    /// The address of the image of this frame's latest sprite, or 0, and its number.
    pub recent: (usize, u8),
    /// The link of a record whose face was dropped, which links the next such one, or 0.
    free: u16,
    /// The memory is full, and the faces are a heap with the farthest first.
    is_heap: bool,
    /// What this frame has had no room for.
    lost: u32,
    /// The records that went with that.
    lost_records: u32,
    pub shortage: Option<Shortage>,
}

impl<'m> Queue<'m> {
    pub fn new(memory: &'m mut [Face]) -> Self {
        let (count, records, corner_depths, shortage) = (0, 0, &mut [], None);
        let (free, is_heap, lost, lost_records) = (0, false, 0, 0);
        Self {
            memory,
            corner_depths,
            count,
            records,
            drawn: 0..0,
            has_behind: false,
            recent: (0, 0),
            free,
            is_heap,
            lost,
            lost_records,
            shortage,
        }
    }

    pub fn capacity(&self) -> usize {
        self.memory.len()
    }

    /// The faces, their corners' depths, and the records.
    pub fn faces(&mut self) -> (&mut [Face], &[[u16; 4]], &[Face]) {
        let (faces, records) = self.memory.split_at_mut(self.memory.len() - self.records);
        (&mut faces[..self.count], self.corner_depths, records)
    }

    /// From the newest.
    pub fn records(&self) -> &[Face] {
        &self.memory[self.memory.len() - self.records..]
    }

    /// Where the next faces go. Whoever writes them adds to `count`.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [Face] {
        let end = self.memory.len() - self.records;
        &mut self.memory[self.count..end]
    }

    /// Adds a face. If there is no room, the farthest goes.
    #[inline(never)]
    pub fn push(&mut self, face: &Face, depths: [u16; 4]) {
        if self.room().is_empty() {
            self.overflow();
            if self.count == 0 || self.memory[0].depth <= face.depth {
                return self.release_face(*face);
            }
            self.release_face(self.memory[0]);
            self.set(0, face, depths);
            self.sift(0);
        } else {
            self.set(self.count, face, depths);
            self.count += 1;
        }
    }

    /// Takes the places of a face and a record, and gives the record's link, if there is room.
    #[inline(always)]
    pub fn pair(&mut self) -> Option<(&mut Face, &mut Face, u16)> {
        let end = self.memory.len() - self.records;
        let [face, .., record] = &mut self.memory[self.count..end] else { return None };
        (self.count, self.records) = (self.count + 1, self.records + 1);
        Some((face, record, self.records as u16))
    }

    /// Takes the place of a record. If there is no room, the farthest face goes, provided that it
    /// is farther than `depth`.
    #[inline(never)]
    fn record(&mut self, depth: u16) -> Option<&mut Face> {
        if self.room().is_empty() {
            self.overflow();
            let last = self.count.checked_sub(1).filter(|_| self.memory[0].depth > depth)?;
            self.release_face(self.memory[0]);
            self.swap(0, last);
            self.count = last;
            self.sift(0);
        }
        self.records += 1;
        Some(&mut self.memory[self.memory.len() - self.records])
    }

    /// Adds a record for a face of this `depth`, and gives its link. If it fails, so has the face.
    pub fn push_linked(&mut self, record: &Face, depth: u16) -> Option<u16> {
        let link = self.free;
        if link != 0 {
            let place = &mut self.memory[self.memory.len() - usize::from(link)];
            self.free = core::mem::replace(place, *record).next;
            return Some(link);
        }
        let Some(place) = self.record(depth) else {
            self.lost_records = self.lost_records.saturating_add(2);
            return None;
        };
        *place = *record;
        Some(self.records as u16)
    }

    /// Frees a mapping's records for another face.
    pub fn release(&mut self, mut link: u16) {
        while (1..=self.records).contains(&link.into()) {
            let record = &mut self.memory[self.memory.len() - usize::from(link)];
            let other = companion(record);
            (record.spare, record.next) = (FREE, self.free);
            (self.free, self.lost_records, link) =
                (link, self.lost_records.saturating_add(1), other);
        }
    }

    fn release_face(&mut self, face: Face) {
        if face.slot == Face::TEXTURED {
            self.release(face.linked());
        }
    }

    /// Takes the place of a rectangle or a sprite. If there is no room, the farthest face goes.
    #[inline(always)]
    pub fn push_record(&mut self) -> Option<&mut Record> {
        if self.count + self.records < self.memory.len() {
            self.records += 1;
        } else if self.record(0).is_none() {
            return None;
        }
        if self.drawn.end == 0 {
            self.drawn.start = self.records - 1;
        }
        self.drawn.end = self.records;
        let place = self.memory.len() - self.records;
        Some(&mut Record::all(self.memory)[place])
    }

    /// The rectangles and sprites from the newest, with any other records that are between them.
    #[inline(always)]
    pub fn drawn(&mut self) -> &mut [Record] {
        let end = self.memory.len();
        Record::all(&mut self.memory[end - self.drawn.end..end - self.drawn.start])
    }

    /// Counts something that is left out.
    pub fn lose<T>(&mut self) -> Option<T> {
        self.lost = self.lost.saturating_add(1);
        None
    }

    /// Starts an empty frame, and reports what the last one lost.
    pub fn clear(&mut self) {
        if self.lost > 0 {
            let missing = self.lost.saturating_add(self.lost_records);
            let triangles =
                (self.memory.len().saturating_sub(SPARE) as u32).saturating_add(missing);
            let known = self.shortage.get_or_insert(Shortage { dropped: 0, triangles });
            known.dropped = known.dropped.saturating_add(self.lost);
            known.triangles = known.triangles.max(triangles);
            crate::report_lost(self.lost, triangles);
            (self.free, self.lost_records) = (0, 0);
        }
        (self.count, self.records, self.is_heap, self.lost) = (0, 0, false, 0);
        (self.drawn, self.recent.0) = (0..0, 0);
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
