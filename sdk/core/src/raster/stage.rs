//! Meshes in front of a backdrop, of which only what they covered is drawn again.

use core::mem::MaybeUninit;

use super::backdrop::Picture;
use super::{Blit, Pipeline, Renderer, Surface};
use crate::chunky::{Area, Canvas, InMemory};
use crate::fixed::{Fixed, Matrix, Vector};
use crate::image::{Mask, Sprite, Sprites};
use crate::vertex::{Portable, Scalar};
use crate::{Color, Graphics, Mesh, Scene, Scenery, Shortage};

/// A [`Surface`] that can take a [`Stage`].
pub trait Restore: Surface {
    /// The pictures that take turns as its canvas: 1 or 2.
    const PAGES: usize;

    /// Sees the backdrop each time that it has been painted, to learn how best to restore it.
    fn inspect(&mut self, _backdrop: &Self::Canvas) {}

    /// [`Blit::draw_in`], on the backdrop.
    fn paint(&mut self, backdrop: &mut Self::Canvas, blit: &Blit, place: [i32; 4]) {
        blit.draw_in(backdrop, place);
    }

    /// Copies `area`, or more, from a `backdrop` of the canvas's size and layout that starts on a
    /// multiple of 4.
    fn restore(&mut self, backdrop: &Self::Canvas, area: Area);

    /// The reverse: copies `area` of the canvas, or more, to the `backdrop`.
    fn keep(&mut self, backdrop: &mut Self::Canvas, area: Area) {
        let canvas = self.canvas();
        for y in area.rows() {
            backdrop.paint_span(y, area.columns(), |x| canvas.index_at(x, y));
        }
    }

    /// Shows the picture, which differs from the one before only within `changed`.
    fn show_changes(&mut self, _changed: [Area; 2]) {
        self.show(Area::ALL);
    }
}

/// What one picture has over the backdrop: its meshes, and all else.
type Covered = [Area; 2];

/// A [`Renderer`] with [`Scenery`].
///
/// ```
/// use core::mem::MaybeUninit;
/// use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
/// use tinpan::raster::{Offscreen, Renderer, Stage, Workspace};
/// use tinpan::{Graphics, Scenery, vertex::Short};
///
/// let (mut pixels, mut backdrop) = ([0; 32 * 16 / 2], [MaybeUninit::uninit(); 32 * 16 / 4]);
/// let mut workspace = Workspace::<64, 64>::new();
/// let screen = Offscreen::<_, 16>::new(Chunky::<Bytes>::new(&mut pixels, 32, 16));
/// let mut stage = Stage::<_, Short>::new(Renderer::new(screen, &mut workspace), &mut backdrop);
/// stage.paint_backdrop(|sky| sky.fill_area(Area::new(0, 0, 32, 8), sky.ink(1)));
/// stage.present();
/// assert_eq!(stage.renderer().surface().canvas.pixel(9, 7), Some(1));
/// ```
pub struct Stage<'m, D: Surface, S, P = Portable<S>> {
    pub(super) renderer: Renderer<'m, D, S, P>,
    pub(super) backdrop: D::Canvas,
    /// What the backdrop was made from, if from an image.
    pub(super) picture: Option<Picture<Self>>,
    is_painted: bool,
    /// By the last picture, and by the one before.
    covered: [Covered; 2],
}

impl<'m, 'c, D: Restore<Canvas: InMemory<'c>>, S, P: Pipeline> Stage<'m, D, S, P> {
    /// Gives `renderer` a backdrop of index 0.
    ///
    /// # Panics
    /// If `memory` is smaller than the renderer's picture.
    #[inline(always)]
    pub fn new(renderer: Renderer<'m, D, S, P>, memory: &'c mut [MaybeUninit<u32>]) -> Self {
        memory.fill(MaybeUninit::new(0));
        // SAFETY: it has just been filled, and any bits are halfwords.
        let (_, memory, _) = unsafe { memory.align_to_mut::<u16>() };
        let all = renderer.whole();
        Self {
            renderer,
            backdrop: InMemory::in_memory(memory, all.right, all.bottom),
            picture: None,
            is_painted: false,
            covered: [[all, Area::EMPTY]; 2],
        }
    }
}

impl<'m, D: Restore, S, P: Pipeline> Stage<'m, D, S, P> {
    /// The renderer, for its counts and its surface.
    pub fn renderer(&mut self) -> &mut Renderer<'m, D, S, P> {
        &mut self.renderer
    }

    /// Has all of a backdrop that has changed shown.
    pub(super) fn take_up_backdrop(&mut self) {
        let whole = self.renderer.whole();
        self.is_painted = true;
        self.covered.iter_mut().for_each(|[meshes, _]| *meshes = whole);
        self.renderer.surface().inspect(&self.backdrop);
    }

    /// [`present`](Graphics::present), which calls `on_drawn` between drawing the picture and
    /// showing it.
    pub fn present_after(&mut self, on_drawn: impl FnOnce()) {
        if !self.is_painted {
            // Clearing is faster than copying a backdrop of zeros.
            return self.renderer.present_after(on_drawn);
        }
        if let Some(refresh) = self.picture.as_ref().map(|picture| picture.refresh) {
            refresh(self);
        }
        for area in self.covered[D::PAGES - 1] {
            if !area.is_empty() {
                self.renderer.surface().restore(&self.backdrop, area);
            }
        }
        let meshes = self.renderer.covered_area();
        let (rectangles, last) = (self.renderer.fill_frame(), self.covered[0]);
        self.covered = [[meshes, rectangles], last];
        on_drawn();
        self.renderer.surface().show_changes([meshes.union(last[0]), rectangles.union(last[1])]);
    }
}

impl<D: Restore, S: Scalar<Real = Fixed>, P: Pipeline> Graphics for Stage<'_, D, S, P> {
    type Scalar = S;

    fn scene(&mut self) -> &mut Scene<Fixed> {
        self.renderer.scene()
    }

    #[inline]
    fn draw(&mut self, mesh: &Mesh<S>, model: &Matrix<Fixed>, color: Color) {
        self.renderer.draw(mesh, model, color);
    }

    fn present(&mut self) {
        self.present_after(|| {});
    }

    fn shortage(&self) -> Option<Shortage> {
        self.renderer.shortage()
    }
}

impl<D: Restore, S: Scalar<Real = Fixed>, P: Pipeline> Scenery for Stage<'_, D, S, P> {
    type Backdrop = D::Canvas;
    const COLORS: usize = D::COLORS;

    fn set_colors(&mut self, colors: &[Color]) {
        self.renderer.reserve_colors(colors);
    }

    fn set_palette(&mut self, colors: &[Color]) {
        self.renderer.set_palette(colors);
    }

    fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut D::Canvas) -> R) -> R {
        if let Some(picture) = self.picture.as_mut().filter(|picture| picture.still.is_kept) {
            // That takes the still meshes out, which is not possible once it is painted over.
            picture.still.is_wanted = false;
            (picture.refresh)(self);
        }
        self.picture.iter_mut().for_each(|picture| picture.is_painted_over = true);
        let result = paint(&mut self.backdrop);
        self.take_up_backdrop();
        result
    }

    fn draw_rectangle(&mut self, area: Area, index: u8) {
        self.renderer.steps.surface.rectangle = Some(D::fill_rectangle);
        if let Some(record) = self.renderer.frame.queue.push_record() {
            record.set_rectangle(area, 0, index);
        }
    }
}

impl<D: Restore, S: Scalar<Real = Fixed>, P: Pipeline> Sprites for Stage<'_, D, S, P> {
    #[inline]
    fn size(&self) -> [u16; 2] {
        self.renderer.size()
    }

    #[inline]
    fn put_sprite(&mut self, sprite: &Sprite, x: i16, y: i16) {
        self.renderer.put_sprite(sprite, x, y);
    }

    fn put_row(&mut self, sprite: &Sprite, frames: &[u8], x: i16, y: i16) {
        self.renderer.put_row(sprite, frames, x, y);
    }

    fn put_box(&mut self, area: Area, color: Color, is_behind: bool) {
        self.renderer.put_box(area, color, is_behind);
    }

    fn put_mask(&mut self, mask: &Mask, color: Color, is_behind: bool) {
        self.renderer.put_mask(mask, color, is_behind);
    }

    fn put_billboard(&mut self, sprite: &Sprite, foot: Vector<Fixed>, height: Fixed) {
        self.renderer.put_billboard(sprite, foot, height);
    }
}
