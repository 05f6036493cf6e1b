//! Sprites, text and their palette, judged by the colours that reach the screen.

use std::mem::MaybeUninit;

use embedded_graphics::mock_display::MockDisplay;
use embedded_graphics::mono_font::{MonoTextStyleBuilder, ascii::FONT_10X20};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{Drawable, Point, Primitive, RgbColor};
use embedded_graphics::primitives::{Circle, PrimitiveStyle};
use proptest::prelude::*;
use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::image::FONT;
use tinpan::raster::{Offscreen, Renderer, Stage, Workspace};
use tinpan::sample::Aligned;
use tinpan::vertex::Short;
use tinpan::{At, Backdrop, Color, Graphics, Image, Scenery, Sprite, Sprites};

use crate::seeded;

const SIDE: u16 = 64;
const SKY: Color = Color::rgb(0, 0, 40);
const RED: Color = Color::rgb(255, 0, 0);

type Screen<const COLORS: usize> = Stage<'static, Offscreen<Chunky<'static, Bytes>, COLORS>, Short>;

fn screen<const COLORS: usize>() -> Screen<COLORS> {
    let canvas = Chunky::new(vec![0; 2048].leak(), SIDE, SIDE);
    let renderer =
        Renderer::new(Offscreen::new(canvas), Box::leak(Box::new(Workspace::<0, 300>::new())));
    let mut stage = Stage::new(renderer, vec![MaybeUninit::uninit(); 1024].leak());
    stage.scene().background = SKY;
    stage
}

/// Presents, and gives each row's colours.
fn shown<const COLORS: usize>(stage: &mut Screen<COLORS>) -> Vec<Vec<Color>> {
    stage.present();
    let Offscreen { canvas, palette } = stage.renderer().surface();
    let color = |x, y| palette[usize::from(canvas.pixel(x, y).unwrap())];
    (0..SIDE.into()).map(|y| (0..SIDE.into()).map(|x| color(x, y)).collect()).collect()
}

fn blank() -> Vec<Vec<Color>> {
    vec![vec![SKY; SIDE.into()]; SIDE.into()]
}

/// An image of 256 bytes whose pixels run through `colors`, with a transparent one after each run.
fn image(size: [u16; 2], colors: impl IntoIterator<Item = Color>) -> &'static Image {
    let (colors, stride) =
        (Vec::from_iter(colors).leak(), usize::from(size[0]).next_multiple_of(4));
    let pixel =
        |place| if place % stride < size[0].into() { (place + 1) % (colors.len() + 1) } else { 0 };
    let pixels =
        Box::leak(Box::new(Aligned::<[u8; 256]>(std::array::from_fn(|it| pixel(it) as u8))));
    Box::leak(Box::new(Image::indexed(size, colors, pixels)))
}

fn ramp(count: u8, color: impl Fn(u8) -> Color) -> impl Iterator<Item = Color> {
    (1..=u32::from(count)).map(move |step| color((255 * step / u32::from(count)) as u8))
}

/// What the manual says that a sprite looks like.
fn paint(screen: &mut [Vec<Color>], sprite: Sprite, (left, top): (i32, i32)) {
    let (image, zoom) = (sprite.image, i32::from(sprite.zoom));
    for (y, row) in (0..).zip(screen) {
        for (x, color) in (0..).zip(row) {
            let own = |offset: i32, side: u16, is_flipped| {
                let place =
                    usize::try_from(offset.div_euclid(zoom)).ok().filter(|&it| it < side.into())?;
                Some(if is_flipped { usize::from(side) - 1 - place } else { place })
            };
            let u = own(x - left, image.width(), sprite.flip_x);
            let Some((u, v)) = u.zip(own(y - top, image.height(), sprite.flip_y)) else { continue };
            if let pixel @ 1.. = image.frame_pixels(sprite.frame)[v * image.stride() + u] {
                *color = sprite.color.unwrap_or(image.colors()[usize::from(pixel) - 1]);
            }
        }
    }
}

/// The largest difference of any channel.
fn worst(found: &[Vec<Color>], wanted: &[Vec<Color>]) -> u8 {
    let channels = |screen: &[Vec<Color>]| screen.concat().into_iter().flat_map(Color::channels);
    channels(found).zip(channels(wanted)).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn sprites_are_flipped_zoomed_clipped_and_stacked_and_leave_no_trail(
        frames in prop::collection::vec(
            prop::collection::vec((0..3_usize, 0..9_u16, any::<[bool; 4]>(), 1..4_u8, -50..80, -50..80), 0..12),
            3,
        ),
        is_painted: bool,
    ) {
        let reds = ramp(5, |it| Color::rgb(it, 0, 0));
        let images = [image([7, 8], reds), image([16, 16], ramp(6, Color::grey)), image([1, 4], [RED])];
        let mut stage = screen::<16>();
        if is_painted {
            stage.paint_backdrop(|_| ());
        }
        for sprites in frames {
            let (mut wanted, mut drawn) = (blank(), Vec::new());
            for (number, frame, [flip_x, flip_y, is_behind, is_solid], zoom, x, y) in sprites {
                let color = is_solid.then_some(Color::rgb(0, 200, 0));
                let sprite = Sprite { flip_x, flip_y, is_behind, zoom, color, ..images[number].frame(frame) };
                stage.draw_sprite(sprite, (x, y));
                drawn.push((sprite, (x, y)));
            }
            drawn.sort_by_key(|(sprite, _)| !sprite.is_behind);
            drawn.into_iter().for_each(|(sprite, at)| paint(&mut wanted, sprite, at));
            prop_assert!(shown(&mut stage) == wanted);
        }
    }
}

#[test]
fn a_sprite_at_the_end_of_the_numbers_is_simply_not_seen() {
    let (mut stage, image) = (screen::<256>(), image([16, 16], [RED]));
    for (x, y) in [(i32::MIN, 0), (0, i32::MAX), (32767, 32767), (-32768, -32768), (65536, 0)] {
        stage.draw_sprite(image.frame(0).zoom(255), (x, y));
        stage.draw_box((x, y), [9, 9], RED);
        write!(stage.text((x, y)), "far\naway");
    }
    stage.draw_sprite(image.frame(0).zoom(0), (0, 0));
    stage.draw_sprite(Sprite { frame: 1, ..image.frame(0) }, (0, 0));
    assert!(shown(&mut stage) == blank());
}

#[test]
fn text_is_formatted_aligned_and_never_lacks_a_letter() {
    let letters = |wanted: &mut Vec<_>, text: &str, (x, y): (i32, i32)| {
        for (place, letter) in (0..).zip(text.bytes()) {
            paint(wanted, FONT.frame((letter - 32).into()).color(RED), (x + 6 * place, y));
        }
    };
    let (mut stage, mut wanted) = (screen::<256>(), blank());
    write!(stage.text(At::CENTER).color(RED), "{:04}\r\n\u{e9}\u{20ac}", 42);
    letters(&mut wanted, "0042", (20, 24));
    letters(&mut wanted, "??", (26, 32));
    write!(stage.text(At::BOTTOM_RIGHT.by(-1, 0)).color(RED), "{:x>70}the end", "");
    letters(&mut wanted, "xxxxthe end", (-3, 56));
    write!(stage.text((1, 2)).color(RED), "a\n\nb");
    letters(&mut wanted, "a", (1, 2));
    letters(&mut wanted, "b", (1, 18));
    assert!(shown(&mut stage) == wanted && wanted != blank());
}

#[test]
fn no_two_letters_of_the_font_are_alike() {
    let shapes: std::collections::HashSet<_> = (0..96).map(|it| FONT.frame_pixels(it)).collect();
    assert_eq!((shapes.len(), FONT.frames()), (96, 96));
}

#[test]
fn a_zoomed_place_suits_a_small_screen_and_a_large_one() {
    let at = At::TOP_RIGHT.by(-2, 1).zoomed();
    assert_eq!((at.zoom([160, 100]), at.place([10, 10], [160, 100])), (1, [148, 1]));
    assert_eq!((at.zoom([640, 480]), at.place([30, 30], [640, 480])), (3, [604, 3]));
}

#[test]
fn embedded_graphics_draws_what_it_would_on_any_display() {
    let style = MonoTextStyleBuilder::new().font(&FONT_10X20).text_color(Rgb888::YELLOW);
    let style = style.background_color(Rgb888::BLUE).build();
    let text = embedded_graphics::text::Text::new("Wg@#%&", Point::new(-3, 30), style);
    let ring =
        Circle::new(Point::new(9, 9), 60).into_styled(PrimitiveStyle::with_stroke(Rgb888::RED, 2));
    let (mut stage, mut display) = (screen::<256>(), MockDisplay::new());
    display.set_allow_overdraw(true);
    display.set_allow_out_of_bounds_drawing(true);
    let (Ok(_), Ok(())) = (text.draw(&mut display), ring.draw(&mut display));
    let (Ok(_), Ok(())) = (text.draw(&mut stage.overlay()), ring.draw(&mut stage.overlay()));
    for (y, row) in (0..).zip(shown(&mut stage)) {
        for (x, color) in (0..).zip(row) {
            let wanted = display.get_pixel(Point::new(x, y));
            assert_eq!(
                color,
                wanted.map_or(SKY, |it| Color::rgb(it.r(), it.g(), it.b())),
                "{x}, {y}"
            );
        }
    }
    assert_eq!(stage.shortage(), None);
}

/// Draws the images side by side, and gives the largest error on the screen.
fn error_of<const COLORS: usize>(stage: &mut Screen<COLORS>, images: &[&'static Image]) -> u8 {
    let mut wanted = blank();
    for (place, &image) in (0..).zip(images) {
        stage.draw_sprite(image, (place % 4 * 16, place / 4 * 16));
        paint(&mut wanted, image.into(), (place % 4 * 16, place / 4 * 16));
    }
    worst(&shown(stage), &wanted)
}

#[test]
fn pictures_share_equal_colours_come_near_when_crowded_and_recover() {
    let hues = [|it| Color::rgb(it, 0, 0), |it| Color::rgb(0, it, 0), Color::grey];
    let [reds, greens, greys] = hues.map(|hue: fn(u8) -> Color| image([16, 16], ramp(255, hue)));
    let mut stage = screen::<256>();
    assert_eq!(error_of(&mut stage, &[reds, image([16, 16], ramp(255, hues[0]))]), 0);
    // A title gives way to a level at once.
    assert_eq!(error_of(&mut stage, &[greens]), 0);
    assert!((1..=16).contains(&error_of(&mut stage, &[reds, greens, greys])));
    assert_eq!((0..130).map(|_| error_of(&mut stage, &[greys])).last(), Some(0));

    let mut small = screen::<16>();
    assert_eq!(error_of(&mut small, &[image([16, 16], ramp(15, hues[2]).chain([SKY]))]), 0);
    assert!((1..=64).contains(&error_of(&mut small, &[reds, greens, greys])));
}

#[test]
fn pictures_that_take_turns_in_a_crowded_palette_do_not_make_it_flicker() {
    let hues = [|it| Color::rgb(it, 0, 0), |it| Color::rgb(0, it, 0), Color::grey];
    let [reds, greens, greys] = hues.map(|hue: fn(u8) -> Color| image([16, 16], ramp(12, hue)));
    let mut stage = screen::<16>();
    let mut palette = |frame: usize| {
        error_of(&mut stage, &[greys, [reds, greens][frame % 2]]);
        stage.renderer().surface().palette
    };
    let settled = (0..4).map(&mut palette).last().unwrap();
    assert!((4..200).all(|frame| palette(frame) == settled));
}

#[test]
fn a_colour_that_fades_for_long_stays_exact_and_leaves_pictures_alone() {
    let (mut stage, greys) = (screen::<256>(), image([16, 16], ramp(200, Color::grey)));
    stage.set_colors(&[RED]);
    for step in 0..2500_u32 {
        let color = Color::rgb(step as u8, (step >> 8) as u8, 99);
        stage.draw_box((40, 40), [1, 1], color);
        stage.draw_rectangle(Area::new(41, 40, 1, 1), 1);
        stage.draw_sprite(greys, (0, 0));
        stage.present();
        let Offscreen { canvas, palette } = stage.renderer().surface();
        let seen = [(40, 40), (41, 40), (3, 0)]
            .map(|(x, y)| palette[usize::from(canvas.pixel(x, y).unwrap())]);
        assert_eq!(seen, [color, RED, greys.colors()[3]], "at step {step}");
    }
}

#[test]
fn too_many_images_in_a_frame_are_reported_and_take_turns_freely() {
    let images: Vec<_> = (0..130).map(|level| image([1, 1], [Color::grey(level)])).collect();
    let mut stage = screen::<256>();
    assert!(images.chunks(13).all(|some| error_of(&mut stage, some) == 0));
    assert_eq!(stage.shortage(), None);
    images.iter().for_each(|&image| stage.draw_sprite(image, (0, 0)));
    stage.present();
    assert_eq!(stage.shortage().map(|it| it.dropped), Some(2));
}

#[test]
fn a_backdrop_covers_the_screen_and_keeps_its_look_and_paint_when_the_palette_changes() {
    let sky = image([32, 8], ramp(11, |it| Color::rgb(0, 0, it)));
    let (mut stage, mut wanted) = (screen::<16>(), blank());
    stage.set_colors(&[RED]);
    stage.set_backdrop(sky);
    stage.paint_backdrop(|canvas| canvas.fill_area(Area::new(5, 6, 1, 1), canvas.ink(1)));
    paint(&mut wanted, sky.frame(0).zoom(8), (-96, 0));
    wanted[6][5] = RED;
    assert!(shown(&mut stage) == wanted);

    let greens = image([16, 16], ramp(9, |it| Color::rgb(0, it, 0)));
    stage.draw_sprite(greens, (30, 30));
    paint(&mut wanted, greens.into(), (30, 30));
    let found = shown(&mut stage);
    assert!((1..=48).contains(&worst(&found, &wanted)) && found[6][5] == RED);
}
