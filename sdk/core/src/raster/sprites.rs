//! Sprites, text and boxes in software: from the calls to records, and from those to the surface.

use super::palette::Pictures;
use super::record::Record;
use super::{Blit, Corner, Frame, Pipeline, Queued, Renderer, Surface};
use crate::chunky::{Area, Canvas};
use crate::fixed::{Fixed, Vector};
use crate::image::{Form, Image, Mask, Sprite, Sprites, visible};
use crate::vertex::{Color, Scalar};

impl<D: Surface, S: Scalar<Real = Fixed>, P: Pipeline> Sprites for Renderer<'_, D, S, P> {
    #[inline]
    fn size(&self) -> [u16; 2] {
        self.size
    }

    #[inline]
    fn put_sprite(&mut self, sprite: &Sprite, x: i16, y: i16) {
        if !P::push_sprite(self.frame, sprite, Corner { x, y }) {
            self.put_any(sprite, [x, y]);
        }
    }

    fn put_row(&mut self, sprite: &Sprite, frames: &[u8], mut x: i16, y: i16) {
        if sprite.zoom != 1 {
            return sprite.each_in_row(frames, x, |sprite, x| self.put_sprite(sprite, x, y));
        }
        let Some(numbers) = self.numbers(sprite) else { return };
        for frames in frames.chunks(Record::ROW_FRAMES) {
            let width = sprite.image.width() * frames.len() as u16;
            if self.frame.is_seen([x, y], [width, sprite.image.height()])
                && let Some(record) = self.frame.push_sprite(sprite, numbers, Record::ROW, [x, y])
            {
                record.frame = frames.len() as u16;
                // A loop of a fixed length is unrolled, and is faster than a call for so few.
                let own: &mut [u8; Record::ROW_FRAMES] = bytemuck::cast_mut(&mut record.body);
                for (place, own) in own.iter_mut().enumerate() {
                    *own = frames.get(place).copied().unwrap_or(0);
                }
            }
            x = x.saturating_add_unsigned(width);
        }
    }

    fn put_box(&mut self, area: Area, color: Color, is_behind: bool) {
        let area = area.intersection(self.whole());
        if !area.is_empty() {
            self.steps.surface.rectangle = Some(D::fill_rectangle);
            self.push_box(area, color, is_behind);
        }
    }

    fn put_mask(&mut self, mask: &Mask, color: Color, is_behind: bool) {
        if let Some(record) = self.push_box(Area::new(mask.left, mask.top, 0, 0), color, is_behind)
        {
            record.kind = Record::MASK;
            record.body = mask.rows;
        }
    }

    fn put_billboard(&mut self, sprite: &Sprite, foot: Vector<Fixed>, height: Fixed) {
        self.push_billboard(sprite, foot, height);
    }
}

impl Frame<'_> {
    /// Adds a sprite whose top left pixel is `corner`, if it is of its own size and colours and the
    /// palette knows its image. It tells whether that was so.
    #[inline(always)]
    pub fn push_plain_sprite(&mut self, sprite: &Sprite, Corner { x, y }: Corner) -> bool {
        let Sprite { zoom: 1, color: None, image, .. } = *sprite else { return false };
        if self.is_seen([x, y], [image.width(), image.height()]) {
            let address = &raw const *image as usize;
            if self.queue.recent.0 != address {
                let Some(number) = self.palette.pictures.known_image(image) else { return false };
                self.queue.recent = (address, number);
            }
            self.push_sprite(sprite, [self.queue.recent.1, 0], Record::SPRITE, [x, y]);
        }
        true
    }

    #[inline(always)]
    fn is_seen(&self, [x, y]: [i16; 2], [width, height]: [u16; 2]) -> bool {
        let [across, down] = self.view.half;
        let reaches = (x | y) >= 0 || x as i32 + width as i32 > 0 && y as i32 + height as i32 > 0;
        reaches && x < across >> 3 && y < down >> 3
    }

    #[inline(always)]
    fn push_sprite(
        &mut self,
        sprite: &Sprite,
        [image, color]: [u8; 2],
        kind: u8,
        [x, y]: [i16; 2],
    ) -> Option<&mut Record> {
        let flips = (sprite.flip_x as u8 * Record::FLIP_X) | (sprite.flip_y as u8 * Record::FLIP_Y);
        let solid = if sprite.color.is_some() { Record::SOLID } else { 0 };
        let flags = flips | solid | self.side(sprite.is_behind);
        match self.queue.push_record() {
            Some(record) => {
                (record.image, record.color, record.flags, record.kind) =
                    (image, color, flags, kind);
                (record.x, record.y, record.frame) = (x, y, sprite.frame);
                Some(record)
            }
            None => None,
        }
    }

    /// The flags of a record that is behind the meshes or in front of them.
    #[inline(always)]
    fn side(&mut self, is_behind: bool) -> u8 {
        if !is_behind {
            return 0;
        }
        self.queue.has_behind = true;
        Record::BEHIND | Record::NOT_IN_FRONT
    }
}

impl<D: Surface, S, P: Pipeline> Renderer<'_, D, S, P> {
    #[inline(never)]
    fn put_any(&mut self, sprite: &Sprite, corner: [i16; 2]) {
        if sprite.zoom != 1 {
            self.put_scaled(sprite, Record::SCALED, corner, sprite.size());
        } else if self.frame.is_seen(corner, sprite.size()) {
            self.push_sprite(sprite, Record::SPRITE, corner);
        }
    }

    #[inline(never)]
    pub(super) fn put_scaled(
        &mut self,
        sprite: &Sprite,
        kind: u8,
        corner: [i16; 2],
        size: [u16; 2],
    ) -> Option<&mut Record> {
        if size[0] == 0 || size[1] == 0 || !self.frame.is_seen(corner, size) {
            return None;
        }
        self.steps.surface.scaled = Some(D::blit_scaled);
        let record = self.push_sprite(sprite, kind, corner)?;
        [record.body[0], record.body[1]] = size;
        Some(record)
    }

    #[inline(never)]
    fn push_sprite(&mut self, sprite: &Sprite, kind: u8, corner: [i16; 2]) -> Option<&mut Record> {
        let numbers = self.numbers(sprite)?;
        self.frame.push_sprite(sprite, numbers, kind, corner)
    }

    /// The palette's numbers for a sprite's image and for its one colour, which is 0 if it has none.
    #[inline(never)]
    fn numbers(&mut self, sprite: &Sprite) -> Option<[u8; 2]> {
        let known = self.frame.palette.pictures.known_image(sprite.image);
        let image = known.or_else(|| self.add_image(sprite.image))?;
        Some([image, sprite.color.map_or(Some(0), |color| self.color_number(color))?])
    }

    fn push_box(&mut self, area: Area, color: Color, is_behind: bool) -> Option<&mut Record> {
        let (color, flags) =
            (self.color_number(color)?, Record::SOLID | self.frame.side(is_behind));
        let record = self.frame.queue.push_record()?;
        record.set_rectangle(area, flags, color);
        Some(record)
    }

    /// The palette's number for an image that it may not have yet.
    #[cold]
    #[inline(never)]
    pub(super) fn add_image(&mut self, image: &'static Image) -> Option<u8> {
        self.steps.pictures = Some(Self::fill_with_pictures);
        let is_drawable = image.form() == Form::Indexed;
        let number = is_drawable.then(|| self.frame.palette.pictures.image(image)).flatten();
        number.or_else(|| self.frame.queue.lose())
    }

    #[inline(always)]
    fn color_number(&mut self, color: Color) -> Option<u8> {
        self.steps.pictures = Some(Self::fill_with_pictures);
        self.frame.palette.pictures.color(color).or_else(|| self.frame.queue.lose())
    }

    /// Gives the frame's pictures their entries.
    pub(super) fn prepare_pictures(&mut self) {
        let (surface, background) = (&mut self.surface, self.setting.scene.background);
        self.frame.palette.prepare_pictures(background, &mut |at, it| surface.set_color(at, it));
    }

    /// Fills a frame that may have more than faces and rectangles. It gives the area of all but
    /// the faces.
    fn fill_with_pictures(&mut self) -> Area {
        self.prepare_pictures();
        let mut covered = Area::EMPTY;
        if core::mem::take(&mut self.frame.queue.has_behind) {
            covered = self.draw_records(Record::BEHIND, Record::BEHIND);
        }
        covered = covered.union(match self.steps.billboards {
            Some(fill) => fill(self),
            None => {
                self.fill_meshes();
                Area::EMPTY
            }
        });
        if !(D::HAS_OBJECTS && self.may_show_objects) || self.show_objects() {
            covered = covered.union(self.draw_records(Record::NOT_IN_FRONT, 0));
        }
        self.frame.palette.pictures.end_frame();
        covered
    }

    /// Draws the records whose flags within `mask` are `wanted`, and gives their area.
    #[inline(never)]
    fn draw_records(&mut self, mask: u8, wanted: u8) -> Area {
        let Frame { queue, palette, .. } = &mut *self.frame;
        let (pictures, mut records, mut covered) =
            (&*palette.pictures, &*queue.drawn(), Area::EMPTY);
        loop {
            let (left, drawn) =
                self.surface.blit_queued(&Queued { records, pictures }, [mask, wanted]);
            if !drawn.is_empty() {
                covered = covered.union(drawn);
            }
            let Some([rest @ .., record]) = records.get(..left) else { return covered };
            if record.is_drawn() && record.flags & mask == wanted {
                draw(record, pictures, &mut self.surface, &self.steps.surface);
                covered = covered.union(area(record, pictures));
            }
            records = rest;
        }
    }

    /// Hands the surface the sprites in front that it can show as objects, and tells whether any
    /// records are left. Objects cover the canvas, so nothing that is left may come later than one
    /// that it overlaps.
    #[inline(never)]
    fn show_objects(&mut self) -> bool {
        let Frame { queue, palette, .. } = &mut *self.frame;
        let (pictures, records) = (&*palette.pictures, queue.drawn());
        let taken = self.surface.show_objects(&Queued { records, pictures });
        if taken >= records.len() {
            return false;
        }
        let mut left = Area::EMPTY;
        for (place, record) in records.iter_mut().enumerate().filter(|it| it.1.is_in_front()) {
            let mut is_shown = place < taken;
            if !is_shown {
                let (area, records) = (area(record, pictures), core::slice::from_ref(record));
                is_shown = place > taken
                    && area.intersection(left).is_empty()
                    && self.surface.show_objects(&Queued { records, pictures }) > 0;
                left = if is_shown { left } else { left.union(area) };
            }
            record.flags |= if is_shown { Record::NOT_IN_FRONT } else { 0 };
        }
        true
    }
}

/// The calls of a surface that only some programs need. Each is set when it is first needed.
#[derive(Debug)]
pub(super) struct SurfaceSteps<D> {
    pub rectangle: Option<fn(&mut D, Area, u8)>,
    pub scaled: Option<fn(&mut D, &Blit, [u16; 2])>,
}

impl<D> SurfaceSteps<D> {
    #[inline(always)]
    pub fn fill_rectangle(&self, surface: &mut D, record: &Record, index: u8) {
        if let Some(fill) = self.rectangle {
            fill(surface, record.rectangle(), index);
        }
    }
}

#[inline(always)]
pub(super) fn draw<D: Surface>(
    record: &Record,
    pictures: &Pictures,
    surface: &mut D,
    steps: &SurfaceSteps<D>,
) {
    if record.kind <= Record::MASK {
        return draw_plain(record, pictures, surface, steps);
    }
    let Some((image, mut blit)) = record.sheet(pictures) else { return };
    if record.kind != Record::ROW {
        blit.pixels = image.frame_pixels(record.frame);
    }
    match (record.kind, steps.scaled) {
        _ if blit.pixels.is_empty() => {}
        (Record::SPRITE, _) => surface.blit(&blit),
        (Record::ROW, _) => surface.blit_row(&blit, record.frames()),
        (_, Some(scaled)) => scaled(surface, &blit, [record.body[0], record.body[1]]),
        (_, None) => {}
    }
}

#[inline(never)]
fn draw_plain<D: Surface>(
    record: &Record,
    pictures: &Pictures,
    surface: &mut D,
    steps: &SurfaceSteps<D>,
) {
    let index = record.solid(pictures).unwrap_or(record.color);
    if record.kind == Record::RECTANGLE {
        return steps.fill_rectangle(surface, record, index);
    }
    let (rows, canvas) = (record.body, surface.canvas());
    let (mask, ink) =
        (Mask { left: record.x as u16, top: record.y as u16, rows }, canvas.ink(index));
    mask.each_run(|run| canvas.fill_span(run.top.into(), run.columns(), ink));
}

#[inline(never)]
pub(super) fn area(record: &Record, pictures: &Pictures) -> Area {
    let [width, height, ..] = record.body;
    let own = |count| match pictures.inked(record.image) {
        Some((image, ..)) => [image.width() * count, image.height()],
        None => [0; 2],
    };
    let size = match record.kind {
        Record::RECTANGLE => return record.rectangle(),
        Record::MASK => [16, 8],
        Record::SPRITE => own(1),
        Record::ROW => own(record.frame),
        _ => [width, height],
    };
    visible([record.x, record.y], size)
}
