//! What can be shown at the end of a frame.

use tinpan::chunky::Area;
use tinpan::raster::{Renderer, Restore, Stage, Surface};

/// A [`Renderer`](crate::Renderer) or a [`Stage`](crate::Stage).
pub trait Present {
    /// Draws the picture, calls `on_drawn`, and shows it.
    #[doc(hidden)]
    fn present_after(&mut self, on_drawn: impl FnOnce());
}

impl<P: Present> Present for &mut P {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        P::present_after(self, on_drawn);
    }
}

impl<D: Surface, S, P> Present for Renderer<'_, D, S, P> {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        let in_front = |_: &mut _| {
            on_drawn();
            Area::EMPTY
        };
        self.present_with(|_| Area::EMPTY, in_front);
    }
}

impl<D: Restore, S, P> Present for Stage<'_, D, S, P> {
    fn present_after(&mut self, on_drawn: impl FnOnce()) {
        self.present_after(on_drawn);
    }
}
