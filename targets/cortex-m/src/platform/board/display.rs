//! From a picture of palette indices to any display of `embedded-graphics`.

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

use crate::graphics::Picture;

/// A [`DrawTarget`] of any colour and error.
pub(super) trait Display {
    fn blank(&mut self);

    fn show(&mut self, picture: Picture);
}

impl<D: DrawTarget<Color: From<Rgb888>>> Display for D {
    fn blank(&mut self) {
        check(self.clear(Rgb888::BLACK.into()));
    }

    fn show(&mut self, Picture { width, indices, palette }: Picture) {
        let colors: [D::Color; 256] = core::array::from_fn(|index| {
            let [red, green, blue] = palette[index].channels();
            Rgb888::new(red, green, blue).into()
        });
        let size = Size::new(width as u32, (indices.len() / width) as u32);
        let area = Rectangle::with_center(self.bounding_box().center(), size);
        check(self.fill_contiguous(&area, indices.iter().map(|&index| colors[usize::from(index)])));
    }
}

/// The game goes on, since the next picture may get through.
fn check<E>(result: Result<(), E>) {
    if result.is_err() {
        defmt::println!("warning: the display's driver gave an error");
    }
}
