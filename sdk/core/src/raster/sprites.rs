//! Sprites, text and boxes in software: from the calls to records, and from those to the surface.

use super::palette::Pictures;
use super::record::Record;
use super::{Blit, Frame, Pipeline, Renderer, Surface};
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
        if sprite.zoom != 1 {
            self.put_scaled(sprite, Record::SCALED, [x, y], sprite.size());
        } else if self.is_seen([x, y], [sprite.image.width(), sprite.image.height()]) {
            self.push_sprite(sprite, Record::SPRITE, [x, y]);
        }
    }

    fn put_row(&mut self, sprite: &Sprite, frames: &[u8], mut x: i16, y: i16) {
        if sprite.zoom != 1 {
            return sprite.each_in_row(frames, x, |sprite, x| self.put_sprite(sprite, x, y));
        }
        for frames in frames.chunks(Record::ROW_FRAMES) {
            let width = sprite.image.width() * frames.len() as u16;
            if self.is_seen([x, y], [width, sprite.image.height()])
                && let Some(record) = self.push_sprite(sprite, Record::ROW, [x, y])
            {
                record.frame = frames.len() as u16;
                bytemuck::cast_slice_mut(&mut record.body)[..frames.len()].copy_from_slice(frames);
            }
            x = x.saturating_add_unsigned(width);
        }
    }

    fn put_box(&mut self, area: Area, color: Color, is_behind: bool) {
        let area = area.intersection(self.whole());
        if !area.is_empty() {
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

impl<D: Surface, S, P: Pipeline> Renderer<'_, D, S, P> {
    #[inline(always)]
    fn is_seen(&self, corner: [i16; 2], size: [u16; 2]) -> bool {
        let overlaps = |axis: usize| {
            let (length, screen) = (u32::from(size[axis]), u32::from(self.size[axis]));
            (corner[axis] as u32).wrapping_add(length).wrapping_sub(1) < screen + length - 1
        };
        overlaps(0) && overlaps(1)
    }

    #[inline(never)]
    pub(super) fn put_scaled(
        &mut self,
        sprite: &Sprite,
        kind: u8,
        corner: [i16; 2],
        size: [u16; 2],
    ) -> Option<&mut Record> {
        if size[0] == 0 || size[1] == 0 || !self.is_seen(corner, size) {
            return None;
        }
        self.steps.scaled = Some(D::blit_scaled);
        let record = self.push_sprite(sprite, kind, corner)?;
        [record.body[0], record.body[1]] = size;
        Some(record)
    }

    #[inline(always)]
    fn push_sprite(&mut self, sprite: &Sprite, kind: u8, [x, y]: [i16; 2]) -> Option<&mut Record> {
        let image = match self.frame.palette.pictures.known_image(sprite.image) {
            Some(number) => number,
            None => self.add_image(sprite.image)?,
        };
        let mut flags = (u8::from(sprite.flip_x) * Record::FLIP_X)
            | (u8::from(sprite.flip_y) * Record::FLIP_Y)
            | self.side(sprite.is_behind);
        let mut color = 0;
        if let Some(own) = sprite.color {
            (color, flags) = (self.color_number(own)?, flags | Record::SOLID);
        }
        let record = self.frame.queue.push_record()?;
        (record.kind, record.flags, record.image, record.color) = (kind, flags, image, color);
        (record.x, record.y, record.frame) = (x, y, sprite.frame);
        Some(record)
    }

    fn push_box(&mut self, area: Area, color: Color, is_behind: bool) -> Option<&mut Record> {
        let (color, flags) = (self.color_number(color)?, Record::SOLID | self.side(is_behind));
        let record = self.frame.queue.push_record()?;
        record.set_rectangle(area, flags, color);
        Some(record)
    }

    /// The flags of a record that is behind the meshes or in front of them.
    #[inline(always)]
    fn side(&mut self, is_behind: bool) -> u8 {
        if !is_behind {
            return 0;
        }
        self.has_behind = true;
        Record::BEHIND | Record::NOT_IN_FRONT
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

    #[inline(never)]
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
        if core::mem::take(&mut self.has_behind) {
            covered = self.draw_records(Record::BEHIND, Record::BEHIND);
        }
        covered = covered.union(match self.steps.billboards {
            Some(fill) => fill(self),
            None => {
                self.fill_meshes();
                Area::EMPTY
            }
        });
        if !D::HAS_OBJECTS || self.show_objects() {
            covered = covered.union(self.draw_records(Record::NOT_IN_FRONT, 0));
        }
        self.frame.palette.pictures.end_frame();
        covered
    }

    /// Draws the records whose flags within `mask` are `wanted`, and gives their area.
    #[inline(never)]
    fn draw_records(&mut self, mask: u8, wanted: u8) -> Area {
        let Frame { queue, palette, .. } = &mut *self.frame;
        let mut covered = Area::EMPTY;
        for record in queue.drawn().iter().rev() {
            if record.is_drawn() && record.flags & mask == wanted {
                draw(record, palette.pictures, &mut self.surface, self.steps.scaled);
                covered = covered.union(area(record, palette.pictures));
            }
        }
        covered
    }

    /// Hands the surface the sprites in front that it can show as objects, and tells whether any
    /// records are left. Objects cover the canvas, so nothing that is left may come later than one
    /// that it overlaps.
    #[inline(never)]
    fn show_objects(&mut self) -> bool {
        let Frame { queue, palette, .. } = &mut *self.frame;
        let (pictures, mut left, mut has_left) = (&*palette.pictures, Area::EMPTY, false);
        for record in queue.drawn() {
            if !record.is_drawn() || record.flags & Record::NOT_IN_FRONT != 0 {
                continue;
            }
            let is_row = record.kind == Record::ROW;
            if (is_row || record.kind == Record::SPRITE)
                && (!has_left || area(record, pictures).intersection(left).is_empty())
                && let Some(blit) = blit(record, pictures)
                && match is_row {
                    true => self.surface.show_object_row(&blit, record.frames()),
                    false => self.surface.show_object(&blit),
                }
            {
                record.flags |= Record::NOT_IN_FRONT;
            } else {
                (left, has_left) = (left.union(area(record, pictures)), true);
            }
        }
        has_left
    }
}

/// [`Surface::blit_scaled`]. It is a pointer so that only programs that scale link it.
pub(super) type Scaled<D> = Option<fn(&mut D, &Blit, [u16; 2])>;

#[inline(always)]
pub(super) fn draw<D: Surface>(
    record: &Record,
    pictures: &Pictures,
    surface: &mut D,
    scaled: Scaled<D>,
) {
    if record.kind <= Record::MASK {
        return draw_plain(record, pictures, surface);
    }
    let Some(blit) = blit(record, pictures) else { return };
    match (record.kind, scaled) {
        (Record::SPRITE, _) => surface.blit(&blit),
        (Record::ROW, _) => surface.blit_row(&blit, record.frames()),
        (_, Some(scaled)) => scaled(surface, &blit, [record.body[0], record.body[1]]),
        (_, None) => {}
    }
}

#[inline(never)]
fn draw_plain(record: &Record, pictures: &Pictures, surface: &mut impl Surface) {
    let index = solid(record, pictures).unwrap_or(record.color);
    if record.kind == Record::RECTANGLE {
        return surface.fill_rectangle(record.rectangle(), index);
    }
    let (rows, canvas) = (record.body, surface.canvas());
    let (mask, ink) =
        (Mask { left: record.x as u16, top: record.y as u16, rows }, canvas.ink(index));
    mask.each_run(|run| canvas.fill_span(run.top.into(), run.columns(), ink));
}

#[inline(always)]
fn solid(record: &Record, pictures: &Pictures) -> Option<u8> {
    (record.flags & Record::SOLID != 0).then(|| pictures.ink(record.color))
}

/// Of a row, it has the pixels of the whole sheet.
#[inline(always)]
fn blit<'a>(record: &Record, pictures: &'a Pictures) -> Option<Blit<'a>> {
    let (image, inks, version) = pictures.inked(record.image)?;
    let is_row = record.kind == Record::ROW;
    let pixels = if is_row { image.pixels() } else { image.frame_pixels(record.frame) };
    (!pixels.is_empty()).then(|| Blit {
        pixels,
        x: record.x,
        y: record.y,
        flip_x: record.flags & Record::FLIP_X != 0,
        flip_y: record.flags & Record::FLIP_Y != 0,
        solid: solid(record, pictures),
        ..Blit::of(image, inks, version)
    })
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
