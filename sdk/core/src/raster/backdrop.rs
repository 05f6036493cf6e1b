//! A stage's backdrop from an image, which is painted again whenever the image's inks change.

use super::still::Still;
use super::{Blit, Pipeline, Restore, Sampling, Stage};
use crate::chunky::Canvas;
use crate::fixed::Fixed;
use crate::image::{Backdrop, Image, cover};
use crate::vertex::Scalar;

/// The image that a backdrop shows.
pub(super) struct Picture<T> {
    image: &'static Image,
    /// Of the inks that it was painted with, or 0.
    version: u32,
    /// Its pixels have the indices from this one up, and those that the program paints are lower.
    first: u16,
    /// The program has painted on it since.
    pub is_painted_over: bool,
    pub still: Still,
    /// Called for each frame. It is a pointer so that only programs with such a backdrop link it.
    pub refresh: fn(&mut T),
}

impl<D: Restore, S: Scalar<Real = Fixed>, P: Pipeline> Backdrop for Stage<'_, D, S, P> {
    fn set_backdrop(&mut self, image: &'static Image) {
        let is_shown = |it: &Picture<Self>| core::ptr::eq(it.image, image) && !it.is_painted_over;
        if !self.picture.as_ref().is_some_and(is_shown) {
            let (first, refresh) = (Self::UNPAINTED.into(), Self::refresh);
            let (is_painted_over, still) = (false, Still::default());
            self.picture =
                Some(Picture { image, version: 0, first, is_painted_over, still, refresh });
            // The picture waits for the frame's other colours, under anything that is painted first.
            let (whole, ink) = (self.renderer.whole(), self.backdrop.ink(Self::UNPAINTED));
            self.backdrop.fill_area(whole, ink);
            self.take_up_backdrop();
        }
    }

    fn draw_still(&mut self, key: u32, mut draw: impl FnMut(&mut Self)) {
        self.show_still(key, &mut draw);
    }
}

impl<D: Restore, S, P: Pipeline> Stage<'_, D, S, P> {
    /// The last index to become one of the program's own.
    const UNPAINTED: u8 = (D::COLORS - 1) as u8;

    fn refresh(&mut self) {
        let Some(picture) = &mut self.picture else { return };
        if !core::mem::take(&mut picture.still.is_wanted) && picture.still.is_kept {
            picture.version = 0;
        }
        self.refresh_picture();
    }

    /// Paints the picture if its inks have changed.
    pub(super) fn refresh_picture(&mut self) {
        let Some(picture) = &mut self.picture else { return };
        let known = self.renderer.frame.palette.pictures.known_image(picture.image);
        let Some(number) = known.or_else(|| self.renderer.add_image(picture.image)) else { return };
        self.renderer.prepare_pictures();
        let palette = &self.renderer.frame.palette;
        let Some((image, inks, version)) = palette.pictures.inked(number) else { return };
        if core::mem::replace(&mut picture.version, version) != version {
            picture.still.is_kept = false;
            let first = core::mem::replace(&mut picture.first, palette.first_of_pictures());
            let (blit, place) = (Blit::of(image, inks, version), cover(image, self.renderer.size));
            if picture.is_painted_over {
                repaint(&mut self.backdrop, &blit, place, first);
            } else {
                self.backdrop.fill_area(self.renderer.whole(), self.backdrop.ink(0));
                self.renderer.surface.paint(&mut self.backdrop, &blit, place);
            }
            self.take_up_backdrop();
        }
    }
}

/// Paints `blit` over only the indices from `first` up.
fn repaint(canvas: &mut impl Canvas, blit: &Blit, place: [i32; 4], first: u16) {
    let screen = [canvas.width() as u16, canvas.height() as u16];
    let Some(sampling) = blit.sampling(place, screen) else { return };
    let index = |pixel| if pixel == 0 { 0 } else { blit.ink(pixel) };
    let Sampling { area, start: [left, mut v], step: [across, down] } = sampling;
    for y in area.rows() {
        let (row, mut u) = (&blit.pixels[(v >> 16) as usize * usize::from(blit.stride)..], left);
        for x in area.columns() {
            if canvas.index_at(x, y).is_none_or(|own| u16::from(own) >= first) {
                canvas.fill_span(y, x..x + 1, canvas.ink(index(row[(u >> 16) as usize])));
            }
            u += across;
        }
        v += down;
    }
}
