//! The cases of sprites and text.

use tinpan::chunky::{Bytes, Canvas, Chunky};
use tinpan::raster::{Offscreen, Pipeline, Renderer, Scratch, Surface};
use tinpan::sample::Aligned;
use tinpan::vertex::{Portable, Short};
use tinpan::{At, Color, Graphics, Image, Sprite, Sprites};

use crate::graphics::{PictureStore, Time, Timed, Unshown};
use crate::{Hash, Random};

const COLORS: [Color; 7] = [
    Color::rgb(34, 17, 51),
    Color::rgb(221, 68, 51),
    Color::rgb(255, 153, 68),
    Color::rgb(255, 221, 119),
    Color::rgb(68, 170, 102),
    Color::rgb(51, 102, 204),
    Color::rgb(238, 238, 238),
];

/// Frames of a round creature with a dark outline and legs. About 70% of each is opaque.
const fn creatures<const BYTES: usize>(width: usize, height: usize) -> Aligned<[u8; BYTES]> {
    let (mut pixels, stride, mut place) = ([0; BYTES], width.next_multiple_of(4), 0);
    while place < BYTES {
        let (x, y, frame) = (place % stride, place / stride % height, place / stride / height);
        let (across, down) =
            (((32 * x + 16) / width).abs_diff(16), ((32 * y + 16) / height).abs_diff(15));
        let square = across * across + down * down;
        let is_between_legs = 4 * y >= 3 * height && (x + frame) % 5 < 2;
        if x < width && square < 256 && !is_between_legs {
            pixels[place] = if square > 190 { 1 } else { 2 + ((x + frame) / 3 + y / 2) as u8 % 6 };
        }
        place += 1;
    }
    Aligned(pixels)
}

static CREATURES: Image = Image::indexed([16, 16], &COLORS, &creatures::<{ 8 * 256 }>(16, 16));

/// One of each size that a machine may treat in its own way.
static ODD_SIZES: [Image; 5] = [
    Image::indexed([1, 1], &COLORS, &creatures::<4>(1, 1)),
    Image::indexed([7, 21], &COLORS, &creatures::<{ 3 * 8 * 21 }>(7, 21)),
    Image::indexed([29, 11], &COLORS, &creatures::<{ 3 * 32 * 11 }>(29, 11)),
    Image::indexed([50, 40], &COLORS, &creatures::<{ 3 * 52 * 40 }>(50, 40)),
    Image::indexed([70, 9], &COLORS, &creatures::<{ 72 * 9 }>(70, 9)),
];

/// What a machine does besides drawing on its surface's canvas.
pub trait Shower<D> {
    /// Does the work of showing a picture, with no waiting. It is timed.
    fn finish(&mut self, _surface: &mut D) {}

    /// Draws on the canvas whatever else the screen then shows.
    fn flatten(&mut self, _surface: &mut D) {}
}

/// For a machine whose canvas is all that it shows.
#[derive(Debug)]
pub struct CanvasOnly;

impl<D> Shower<D> for CanvasOnly {}

fn add_pixels(hash: &mut Hash, canvas: &impl Canvas) {
    for y in 0..canvas.height() {
        (0..canvas.width()).for_each(|x| hash.add(canvas.index_at(x, y).unwrap_or(0).into()));
    }
}

/// A place for a sprite of this size, which is over an edge or past it now and then.
fn anywhere(random: &mut Random, size: [u16; 2], screen: [u16; 2]) -> (i16, i16) {
    let mut along = |axis: usize| {
        random.below(usize::from(screen[axis] + size[axis] / 2)) as i16 - size[axis] as i16 * 3 / 4
    };
    (along(0), along(1))
}

/// Apart from the checks, as it would be in a game.
#[inline(never)]
fn draw_picture(graphics: &mut impl Sprites, picture: u16, places: &[(i16, i16)], is_behind: bool) {
    for (number, &place) in (0..).zip(places) {
        let sprite = CREATURES.frame((number + picture) % 8).flipped_x(number % 4 == 3);
        graphics.draw_sprite(Sprite { is_behind, ..sprite }, place);
    }
    write!(graphics.text((2, 2)), "SCORE {:06} LIVES x3", 1250 * picture);
    write!(graphics.text(At::BOTTOM.by(0, -2)), "Press START to play again!");
    graphics.present();
}

/// Draws pictures of 32 sprites that are elsewhere in each, and 40 letters: all from the calls to the
/// last pixel, with the last picture's removal.
pub fn time_sprites<P: Pipeline, D: Surface>(
    is_behind: bool,
    (surface, shower): (&mut D, &mut impl Shower<D>),
    (scratch, store): (&mut Scratch, &mut PictureStore),
    time: Time,
) -> Timed {
    let mut graphics = Renderer::<_, Short, P>::from_parts(Unshown(surface), scratch, store);
    let (mut timed, mut random, screen) = (Timed::default(), Random::new(10), graphics.size());
    for picture in 0..12_u16 {
        let places = [(); 32].map(|()| anywhere(&mut random, [16; 2], screen));
        let mut cycles = time(&mut || draw_picture(&mut graphics, picture, &places, is_behind));
        let surface = &mut *graphics.unchanged_surface().0;
        cycles += time(&mut || shower.finish(surface));
        // The first eight bring each frame of the sheet and the colours, which a program does once.
        if picture >= 8 {
            (timed.cycles, timed.items) = (timed.cycles + cycles, timed.items + 1);
        }
        if picture == 11 {
            shower.flatten(surface);
            add_pixels(&mut timed.hash, surface.canvas());
        }
    }
    assert!(graphics.dropped() == 0, "the workspace is too small");
    timed
}

/// Draws crowds of sprites, text and boxes of every kind, and gives the hash of the pictures.
pub fn mixed_sprites<P: Pipeline, D: Surface>(
    (surface, shower): (&mut D, &mut impl Shower<D>),
    (scratch, store): (&mut Scratch, &mut PictureStore),
) -> Timed {
    let mut graphics = Renderer::<_, Short, P>::from_parts(Unshown(surface), scratch, store);
    let (mut hash, mut random, screen) = (Hash::default(), Random::new(11), graphics.size());
    for (count, kinds) in [(30, 8), (150, 2), (0, 1), (40, 3), (60, 8), (20, 2)] {
        for _ in 0..count {
            let image =
                ODD_SIZES.get(random.below(if count > 100 { 3 } else { 8 })).unwrap_or(&CREATURES);
            let mut sprite = image.frame(random.below(8) as u16);
            (sprite.flip_x, sprite.flip_y) = (random.below(2) == 0, random.below(2) == 0);
            let (place, color) =
                (anywhere(&mut random, sprite.size(), screen), random.pick(&COLORS));
            match random.below(kinds) {
                2 => write!(
                    graphics.text((place.0 - 20, place.1)).color(color),
                    "Tin pan {}!",
                    place.0
                ),
                3 => graphics.draw_sprite(sprite.color(color), place),
                4 => graphics.draw_sprite(sprite.behind(), place),
                5 => graphics.draw_sprite(sprite.zoom(2), place),
                6 => graphics.draw_box(place, [9, 5], color),
                _ => graphics.draw_sprite(sprite, place),
            }
        }
        graphics.present();
        let surface = &mut *graphics.surface().0;
        shower.finish(surface);
        shower.flatten(surface);
        add_pixels(&mut hash, surface.canvas());
    }
    assert!(graphics.dropped() == 0, "the workspace is too small");
    Timed { hash, ..Timed::default() }
}

/// What a case of sprites does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteWork {
    /// Runs [`time_sprites`].
    InFront,
    /// Runs [`time_sprites`] with the sprites behind any meshes.
    Behind,
    /// Runs [`mixed_sprites`].
    Mixed,
}

impl SpriteWork {
    /// Does it.
    pub fn run<P: Pipeline, D: Surface>(
        self,
        screen: (&mut D, &mut impl Shower<D>),
        workspace: (&mut Scratch, &mut PictureStore),
        time: Time,
    ) -> Timed {
        match self {
            Self::Mixed => mixed_sprites::<P, D>(screen, workspace),
            _ => time_sprites::<P, D>(self == Self::Behind, screen, workspace, time),
        }
    }

    /// What the portable code gives on the host, for a screen of this kind.
    pub(crate) fn reference<const COLORS: usize>(self, size: [u16; 2], time: Time) -> Timed {
        let mut memory = [0; 320 * 240 / 2];
        let canvas = Chunky::<Bytes>::new(&mut memory, size[0], size[1]);
        let screen = (&mut Offscreen::<_, COLORS>::new(canvas), &mut CanvasOnly);
        self.run::<Portable<Short>, _>(
            screen,
            (&mut Scratch::new(), &mut PictureStore::new()),
            time,
        )
    }
}
