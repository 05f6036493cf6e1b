//! The viewer of pictures.

use tinpan::{At, Graphics, Image, Sprites};
use tinpan_platform::{Frames, Platform, Silence};

use crate::BACKGROUND;

/// Shows `image` for ever in the middle of the screen, magnified as many whole times as fit.
pub fn view_picture<P: Platform>(
    mut frames: Frames<P>,
    mut graphics: P::Renderer,
    image: &'static Image,
) -> ! {
    let [width, height] = graphics.size();
    let zoom = (width / image.width()).min(height / image.height()).clamp(1, 255);
    let sprite = image.frame(0).zoom(zoom as u8);
    graphics.scene().background = BACKGROUND;
    // The first picture also sets the palette, so it is not timed.
    graphics.draw_sprite(sprite, At::CENTER);
    graphics.present();
    frames.wait(&mut Silence);
    loop {
        graphics.draw_sprite(sprite, At::CENTER);
        frames.present(&mut graphics, &mut Silence);
    }
}
