//! Meshes that stand still, drawn once into a stage's backdrop.

use super::{Pipeline, Restore, Stage};
use crate::Color;
use crate::fixed::{Fixed, Matrix};
use crate::image::in_lower_layer;
use crate::vertex::Scalar;

/// What a stage knows of its still meshes.
#[derive(Clone, Copy, Default)]
pub(super) struct Still {
    /// Their key when they were last asked for, with the camera and the background.
    look: Option<(u32, Matrix<Fixed>, Color)>,
    /// The backdrop holds them.
    pub is_kept: bool,
    /// This frame shows them from there.
    pub is_wanted: bool,
}

impl<D: Restore, S: Scalar<Real = Fixed>, P: Pipeline> Stage<'_, D, S, P> {
    /// [`Backdrop::draw_still`](crate::Backdrop::draw_still).
    pub(super) fn show_still(&mut self, key: u32, draw: &mut dyn FnMut(&mut Self)) {
        let (scene, frame) = (&self.renderer.setting.scene, &mut *self.renderer.frame);
        let look = Some((key, *scene.camera.to_clip(), scene.background));
        // Only then do the pixels keep their colours, and can they be taken out again.
        let may_keep =
            frame.palette.is_fixed() && frame.queue.count == 0 && frame.queue.drawn().is_empty();
        let Some(picture) = self.picture.as_mut().filter(|it| may_keep && !it.is_painted_over)
        else {
            return in_lower_layer(self, draw);
        };
        // Keeping is slow, so it waits until the look has lasted for a frame.
        if core::mem::replace(&mut picture.still.look, look) != look {
            return in_lower_layer(self, draw);
        }
        picture.still.is_wanted = true;
        self.refresh_picture();
        if self.picture.as_ref().is_some_and(|it| !it.still.is_kept) {
            self.keep(draw);
        }
    }

    /// Draws over the backdrop on the hidden page, and copies the result back.
    #[cold]
    fn keep(&mut self, draw: &mut dyn FnMut(&mut Self)) {
        let whole = self.renderer.whole();
        self.renderer.surface().restore(&self.backdrop, whole);
        in_lower_layer(self, draw);
        let meshes = self.renderer.covered_area();
        self.renderer.may_show_objects = false;
        let area = meshes.union(self.renderer.fill_frame());
        self.renderer.may_show_objects = true;
        self.renderer.surface().keep(&mut self.backdrop, area);
        self.take_up_backdrop();
        self.picture.iter_mut().for_each(|picture| picture.still.is_kept = true);
    }
}
