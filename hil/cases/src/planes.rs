//! The cases that draw straight into the Atari's planes. Each hashes the lines that the screen
//! shows, and the host draws the same on a chunky picture and converts that.

use core::mem::MaybeUninit;

use tinpan::c2p::{self, C2p, Layout, Planar};
use tinpan::chunky::{Area, Canvas, Chunky, InMemory, Shifted};
use tinpan::fixed::{Angle, Fixed, Vector};
use tinpan::raster::{
    Blit, Offscreen, Pipeline, Renderer, Restore, Scratch, Stage, Store, Surface,
};
use tinpan::vertex::{Portable, Short};
use tinpan::{Color, Graphics, Scenery, Shading};
use tinpan_atari_st_reference::effects::{Rotozoom, SIDE, tunnel};
use tinpan_atari_st_reference::polygon::Outline;
use tinpan_atari_st_reference::polygon_stream::{PolygonStream, StreamScreen};

use crate::graphics::{PictureStore, RING, TETRAHEDRON, Time, Timed, any_quad, pose, reaches};
use crate::scene_check::stripes;
use crate::screen::hash_words;
use crate::{Hash, Random};

/// The film that [`PlanesJob::Stream`] plays.
pub static STREAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/polygons.bin"));

/// The pictures of an effect.
pub const EFFECT_FRAMES: u8 = 4;

/// What a case draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanesJob {
    /// Runs [`time_ring`] at 320x200.
    Ring,
    /// Runs [`stage`] at 160x100.
    Stage,
    /// Runs [`shapes`].
    Shapes {
        /// The side of a pixel on the screen.
        zoom: u16,
    },
    /// Times each frame of the [`STREAM`].
    Stream,
    /// Times the [`texel`]s under each [`turn`].
    Rotozoom,
    /// Times them in a tunnel, with each [`shift`].
    Tunnel,
}

/// Takes in the picture that a surface shows.
pub type AddShown<D> = fn(&mut D, &mut Hash);

/// Whether a frame of the stream is hashed. That takes longer than drawing it, so in a long stream
/// most are not.
pub fn is_hashed(frame: u32) -> bool {
    frame < 32 || frame.is_multiple_of(8)
}

/// The effects' texture, which is like itself under no shift or flip.
pub fn texel(u: u8, v: u8) -> u8 {
    (Random::new(u32::from(u) << 6 | u32::from(v)).bits() >> 28) as u8
}

/// The rotozoomer in a frame.
pub fn turn(frame: u8) -> Rotozoom {
    let texels = Fixed::from_bits(20_000 + 50_000 * i32::from(frame));
    Rotozoom::new(shift(frame), Angle(17_000) * frame.into() + Angle(3000), texels)
}

/// The tunnel in a frame.
pub fn shift(frame: u8) -> [u8; 2] {
    [21 * frame, 31 + 11 * frame]
}

/// Draws the ring in 4 poses: all from the matrix until the picture is ready to show.
pub fn time_ring<P: Pipeline, D: Surface>(
    surface: D,
    add_shown: AddShown<D>,
    (scratch, store): (&mut Scratch, &mut PictureStore),
    time: Time,
) -> Timed {
    let mut graphics = Renderer::<_, Short, P>::from_parts(surface, scratch, store);
    graphics.scene().shading = Shading::Flat;
    let mut timed = Timed::default();
    // The first two set the palette and fill both pages, which a program does once.
    for index in [6, 0, 1, 2, 3, 4] {
        let model = pose(index);
        let cycles = time(&mut || {
            graphics.draw(&RING, &model, Color::WHITE);
            graphics.present();
        });
        if (1..=4).contains(&index) {
            (timed.cycles, timed.items) = (timed.cycles + cycles, timed.items + 1);
            add_shown(graphics.surface(), &mut timed.hash);
        }
    }
    timed
}

/// Moves flat and smooth meshes and a rectangle over both pages: at first on the background, and
/// then on a backdrop.
pub fn stage<'c, P: Pipeline, D: Restore<Canvas: InMemory<'c>>>(
    surface: D,
    add_shown: AddShown<D>,
    (scratch, store): (&mut Scratch, &mut PictureStore),
    backdrop: &'c mut [MaybeUninit<u32>],
) -> Timed {
    let renderer = Renderer::<_, Short, P>::from_parts(surface, scratch, store);
    let (mut stage, mut random) = (Stage::new(renderer, backdrop), Random::new(12));
    let mut timed = Timed::default();
    for frame in 0..14 {
        if frame == 4 {
            stage.paint_backdrop(stripes);
        }
        for mesh in 0..frame % 5 {
            stage.scene().shading = random.pick(&[Shading::Flat, Shading::Gouraud]);
            let place = [3, 2, 2].map(|reach| (random.bits() as i32 >> 16) * reach);
            let place = Vector::from(place.map(Fixed::from_bits)) - Vector::whole(0, 0, 3);
            // A third colour takes the ramps away, and brings dithering.
            let color = if frame < 11 { Color::WHITE } else { Color(random.bits()) };
            stage.draw(&random.pick(&[RING, TETRAHEDRON]), &pose(frame + mesh).moved(place), color);
        }
        let [left, top, width, height] = [170, 110, 60, 9].map(|most| random.below(most) as u16);
        stage.draw_rectangle(Area::new(left, top, width, height), 1);
        stage.present();
        add_shown(stage.renderer().surface(), &mut timed.hash);
    }
    timed
}

/// Pixels of sprites: runs of every length, both across and down.
static PIXELS: [u8; 4096] = {
    let (mut pixels, mut random, mut at) = ([0; _], Random::new(13), 0);
    while at < pixels.len() {
        let is_clear = random.below(if at & 1024 == 0 { 3 } else { 90 }) == 0 || at % 700 < 60;
        pixels[at] = if is_clear { 0 } else { 1 + random.below(15) as u8 };
        at += 1;
    }
    pixels
};

/// Draws seeded quads, sprites and polygons: pictures of each kind, and then of all together.
pub fn shapes<D: Surface>(
    mut surface: D,
    add_shown: AddShown<D>,
    fill_polygon: fn(&mut D, &[[i16; 2]], u8),
) -> Timed {
    let (mut random, mut timed) = (Random::new(14), Timed::default());
    let size = [surface.canvas().width(), surface.canvas().height()];
    for round in 0..16 {
        surface.clear();
        for reach in reaches() {
            let [a, b, c, d] = random.bits().to_le_bytes().map(|index| index % 16);
            match if round < 13 { round % 3 } else { random.below(4) } {
                0 => surface.fill(&any_quad(&mut random, size, reach), [a, random.pick(&[a, b])]),
                1 => {
                    // They need not be convex, and a few reach past the screen.
                    let (middle, past) =
                        (size.map(|side| random.below(side)), random.pick(&[0, 0, 0, 9]));
                    let corners = [(); 6].map(|()| {
                        [0, 1].map(|axis| {
                            let reach = (reach / if axis == 0 { 3 } else { 8 }).min(400);
                            let place =
                                (middle[axis] + random.below(reach)) as i16 - reach as i16 / 2;
                            place.clamp(-past, size[axis] as i16 + past)
                        })
                    });
                    fill_polygon(
                        &mut surface,
                        &corners[..random.pick(&[1, 2, 3, 3, 3, 4, 4, 6])],
                        a,
                    );
                }
                2 => any_sprite(&mut surface, &mut random, size, round as u32 / 6),
                _ => surface.shade(&any_quad(&mut random, size, reach.min(900)), [a, b, c, d]),
            }
        }
        surface.show(Area::ALL);
        add_shown(&mut surface, &mut timed.hash);
    }
    timed
}

fn any_sprite(surface: &mut impl Surface, random: &mut Random, size: [usize; 2], version: u32) {
    let inks = core::array::from_fn(|pixel| (7 * pixel + version as usize) as u8 % 16);
    let [width, height]: [u16; 2] = random.pick(&[[1, 1], [6, 8], [16, 16], [29, 40], [3, 210]]);
    let mut along = |axis: usize, own: u16| {
        random.below(size[axis] + usize::from(own) - 1) as i16 + 1 - own as i16
    };
    let (x, y, flags) = (along(0, width), along(1, height), random.bits());
    let blit = Blit {
        pixels: &PIXELS[1024 * random.below(2)..],
        width,
        height,
        stride: width.next_multiple_of(4),
        x,
        y,
        flip_x: flags & 1 != 0,
        flip_y: flags & 6 == 0,
        inks: &inks,
        colors: 15,
        version: 1 + version,
        solid: (flags & 24 == 0).then_some((flags >> 28) as u8),
    };
    match random.below(8) {
        0 | 1 if width < 16 => surface.blit_row(&blit, &[2, 0, 1, 2]),
        2 => surface.blit_scaled(&blit, [21, 13]),
        _ => surface.blit(&blit),
    }
}

type Picture<'c> = Chunky<'c, Shifted<4, 0>>;
type Host<'c> = Offscreen<Picture<'c>, 16>;

fn add_converted(surface: &mut Host, hash: &mut Hash) {
    let (mut words, picture) = ([0; 16_000], &surface.canvas);
    let screen = &mut Planar::new(&mut words, Layout::interleaved(320, 200, 4));
    match picture.width() {
        160 => c2p::Portable::<2, 2>::new().convert(picture, Area::ALL, screen),
        _ => c2p::Portable::<1, 1>::new().convert(picture, Area::ALL, screen),
    }
    hash_words(hash, &words);
}

fn fill_outline(surface: &mut Host, corners: &[[i16; 2]], index: u8) {
    let zoom = 320 / surface.canvas.width() as u16;
    if let Some(outline) = Outline::new(corners) {
        outline.fill(&mut surface.canvas, index, zoom);
    }
}

struct Page<'c>(Host<'c>);

impl StreamScreen for Page<'_> {
    fn clear(&mut self, area: Area) {
        self.0.fill_rectangle(area, 0);
    }

    fn set_colour(&mut self, _: u8, _: u16) {}

    fn fill(&mut self, corners: &[[i16; 2]], index: u8) {
        fill_outline(&mut self.0, corners, index);
    }
}

impl PlanesJob {
    /// # Panics
    /// If the stream is damaged.
    pub(crate) fn expected_hash(self) -> Hash {
        let zoom = match self {
            Self::Ring | Self::Stream => 1,
            Self::Shapes { zoom } => zoom,
            _ => 2,
        };
        let (mut memory, mut hash) = ([[0; 32_000]; 2], Hash::default());
        let [mut surface, other] =
            memory.each_mut().map(|it| Host::new(Chunky::new(it, 320 / zoom, 200 / zoom)));
        let workspace = (&mut Scratch::new(), &mut Store::new());
        match self {
            Self::Ring => {
                let time: Time = &mut |work| {
                    work();
                    0
                };
                hash =
                    time_ring::<Portable<Short>, _>(surface, add_converted, workspace, time).hash;
            }
            Self::Stage => {
                let backdrop = &mut [MaybeUninit::uninit(); 4000];
                hash =
                    stage::<Portable<Short>, _>(surface, add_converted, workspace, backdrop).hash;
            }
            Self::Shapes { .. } => hash = shapes(surface, add_converted, fill_outline).hash,
            Self::Stream => {
                let (mut stream, mut pages) =
                    (PolygonStream::new(STREAM), [Page(surface), Page(other)]);
                for frame in 0.. {
                    let page = &mut pages[frame as usize % 2];
                    if !stream.draw(page).expect("the stream is whole") {
                        break;
                    } else if is_hashed(frame) {
                        add_converted(&mut page.0, &mut hash);
                    }
                }
            }
            Self::Rotozoom | Self::Tunnel => {
                for frame in 0..EFFECT_FRAMES {
                    let (turn, shift) = (turn(frame), shift(frame));
                    for (x, y) in (0..100).flat_map(|y| (0..160).map(move |x| (x, y))) {
                        let [u, v] = match self {
                            Self::Rotozoom => turn.texel(x, y),
                            _ => [0, 1].map(|axis| (tunnel(x, y)[axis] + shift[axis]) % SIDE),
                        };
                        surface.canvas.set_pixel(x.into(), y.into(), texel(u, v));
                    }
                    add_converted(&mut surface, &mut hash);
                }
            }
        }
        hash
    }
}
