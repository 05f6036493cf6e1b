//! The cases of the vertex passes and the software renderer.

use tinpan::chunky::{Area, Canvas, Chunky, Format};
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
use tinpan::mesh::Bounds;
use tinpan::raster::{
    Blit, Brush, Corner, Offscreen, Pipeline, Quad, Renderer, Restore, Scratch, Store, Surface,
};
use tinpan::vertex::*;
use tinpan::{Camera, Graphics, Mesh, Shading};

use crate::brushes::TEXTURES;
use crate::sprites::SpriteWork;
use crate::wrapped::{Wrapped, wrapped};
use crate::{Guarded, Hash, Random};

/// The fixed-point scalars, which share their layouts.
pub trait Integer:
    Scalar<Real = Fixed, Position = Position, Normal = Normal, Projected = Projected>
{
}

impl Integer for Fixed {}
impl Integer for Short {}

pub(crate) static KNOT: Mesh<Short> =
    tinpan_macros::mesh!(tinpan, Short, 288, 576, "assets/knot.obj");
/// Its texture goes once round the tube, in six faces.
static TEXTURED_KNOT: Wrapped = wrapped!(KNOT, TEXTURES[0], 64 * 32 / 6);
pub(crate) const RING: Mesh<Short> =
    tinpan_macros::mesh!(tinpan, Short, 60, 120, "assets/ring.obj");

pub(crate) static TETRAHEDRON: Mesh<Short> =
    tinpan_macros::mesh!(tinpan, Short, 12, 4, "tetrahedron.obj");

/// Room for any [`Picture`].
pub type PictureStore = Store<384>;

/// What a graphics case does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// Runs [`time_project`].
    Project,
    /// Runs [`time_picture`].
    Picture(Picture, Shading),
    /// Draws sprites and text.
    Sprites(SpriteWork),
    /// Runs [`check_project`], and whichever other checks the target has asm for.
    Check,
}

/// A scene of bundled meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The ring, filling the screen.
    Ring,
    /// The knot, filling the screen.
    Knot,
    /// The knot, with a texture of 64x64.
    TexturedKnot,
    /// The knot, so close that the near plane cuts it.
    CutKnot,
    /// Sixteen tetrahedra, each turned anew. An item is one of them, until its faces are queued.
    SmallMeshes,
}

/// What a benchmark found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timed {
    /// Of all output.
    pub hash: Hash,
    /// In all.
    pub cycles: u32,
    /// Vertices or pictures.
    pub items: u32,
}

/// Counts the cycles of a piece of work.
pub type Time<'a> = &'a mut dyn FnMut(&mut dyn FnMut()) -> u32;

pub(crate) fn pose(index: u16) -> Matrix<Fixed> {
    Matrix::rotation_x(Angle(index.wrapping_mul(5003))) * Matrix::rotation_y(Angle(index << 12))
}

/// Projects the knot in 16 poses, near enough that about a tenth of it is off the screen.
/// As in the renderer, one call takes the whole mesh from where it is stored.
pub fn time_project<S: Integer, P: Passes<S>>(viewport: Viewport, time: Time) -> Timed {
    let [width, height] = viewport.size();
    let mut camera = Camera::new(Fixed::ratio(width, height));
    camera.look_at(Vector::new(Fixed::ZERO, Fixed::ZERO, Fixed::ratio(15, 8)), Vector::ZERO);
    let (mut timed, mut out) = (Timed::default(), [Projected::default(); 288]);
    for index in 0..16 {
        let to_clip = KNOT.bounds.for_positions(&(*camera.to_clip() * pose(index)));
        let projection = S::Projection::new(&to_clip, camera.near, viewport);
        timed.cycles += time(&mut || P::project(&projection, KNOT.positions, &mut out));
        timed.items += out.len() as u32;
        for Projected { x, y, depth, clip } in out {
            timed.hash.add(u32::from(x.cast_unsigned()) << 16 | u32::from(y.cast_unsigned()));
            timed.hash.add(u32::from(depth) << 16 | u32::from(clip.0));
        }
    }
    timed
}

/// Draws on a surface and never shows the picture, so that no time goes to waiting.
pub(crate) struct Unshown<'a, D>(pub &'a mut D);

impl<D: Surface> Surface for Unshown<'_, D> {
    type Canvas = D::Canvas;
    const COLORS: usize = D::COLORS;
    const TRACKS_AREA: bool = D::TRACKS_AREA;
    const HAS_OBJECTS: bool = D::HAS_OBJECTS;

    fn canvas(&mut self) -> &mut D::Canvas {
        self.0.canvas()
    }

    fn aspect(&mut self) -> Fixed {
        self.0.aspect()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        self.0.fill(quad, ink);
    }

    #[inline(always)]
    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        self.0.shade(quad, indices);
    }

    #[inline(always)]
    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        self.0.texture(quad, brush);
    }

    #[inline(always)]
    fn fill_batch(&mut self, batch: tinpan::raster::Batch) {
        self.0.fill_batch(batch);
    }

    fn fill_rectangle(&mut self, area: Area, index: u8) {
        self.0.fill_rectangle(area, index);
    }

    #[inline(always)]
    fn blit(&mut self, blit: &Blit) {
        self.0.blit(blit);
    }

    #[inline(always)]
    fn blit_row(&mut self, sheet: &Blit, frames: &[u8]) {
        self.0.blit_row(sheet, frames);
    }

    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        self.0.blit_scaled(blit, size);
    }

    fn blit_queued(&mut self, queued: &tinpan::raster::Queued, flags: [u8; 2]) -> (usize, Area) {
        self.0.blit_queued(queued, flags)
    }

    fn show_objects(&mut self, queued: &tinpan::raster::Queued) -> usize {
        self.0.show_objects(queued)
    }

    fn set_color(&mut self, index: u8, color: Color) {
        self.0.set_color(index, color);
    }

    fn show(&mut self, _: Area) {}
}

impl<D: Restore> Restore for Unshown<'_, D> {
    const PAGES: usize = 1;

    fn inspect(&mut self, backdrop: &D::Canvas) {
        self.0.inspect(backdrop);
    }

    fn restore(&mut self, backdrop: &D::Canvas, area: Area) {
        self.0.restore(backdrop, area);
    }
}

/// Draws `picture` in 4 poses: all from the matrix to the last pixel, clearing included.
pub fn time_picture<'c, P: Pipeline, F: Format>(
    (picture, shading): (Picture, Shading),
    surface: &mut impl Surface<Canvas = Chunky<'c, F>>,
    (scratch, store): (&mut Scratch, &mut PictureStore),
    time: Time,
) -> Timed {
    let mesh = match picture {
        Picture::Ring => RING,
        Picture::Knot | Picture::CutKnot => KNOT,
        Picture::TexturedKnot => TEXTURED_KNOT.mesh::<P>(),
        Picture::SmallMeshes => TETRAHEDRON,
    };
    let mut graphics = Renderer::<_, Short, P>::from_parts(Unshown(surface), scratch, store);
    graphics.scene().shading = shading;
    if picture == Picture::CutKnot {
        let eye = Vector::new(Fixed::ZERO, Fixed::ZERO, Fixed::ratio(3, 4));
        graphics.scene().camera.look_at(eye, Vector::ZERO);
        graphics.scene().camera.near = Fixed::ratio(1, 2);
    }
    let mut timed = Timed::default();
    // The first also sets the palette, which a program does once.
    for index in 0..5 {
        let (cycles, items) = if picture == Picture::SmallMeshes {
            let models: [_; 16] = core::array::from_fn(|place| {
                let at = Vector::whole(place as i16 % 4 * 2 - 3, place as i16 / 4 * 2 - 3, -10);
                pose(17 * index + place as u16).moved(at)
            });
            let cycles =
                time(&mut || models.iter().for_each(|it| graphics.draw(&mesh, it, Color::WHITE)));
            assert!(graphics.queued() >= models.len(), "a mesh was out of view");
            graphics.present();
            (cycles, models.len() as u32)
        } else {
            let model = pose(index);
            let cycles = time(&mut || {
                graphics.draw(&mesh, &model, Color::WHITE);
                graphics.present();
            });
            (cycles, 1)
        };
        if index > 0 {
            (timed.cycles, timed.items) = (timed.cycles + cycles, timed.items + items);
            add_pixels(&mut timed.hash, graphics.surface().canvas());
        }
    }
    assert!(graphics.dropped() == 0, "the workspace is too small");
    timed
}

fn add_pixels<F: Format>(hash: &mut Hash, canvas: &Chunky<F>) {
    for y in 0..canvas.height() {
        (0..canvas.width()).for_each(|x| hash.add(canvas.pixel(x, y).unwrap_or(0).into()));
    }
}

/// What the portable passes and rasteriser give on the host, for a screen of this kind.
pub(crate) fn reference_hash<S: Integer, F: Format, const COLORS: usize>(
    drawing: Drawing,
    [width, height]: [u16; 2],
) -> Option<Hash> {
    let time: Time = &mut |work| {
        work();
        0
    };
    let timed = match drawing {
        Drawing::Project => {
            time_project::<S, Portable<S>>(Viewport::new(width.into(), height.into()), time)
        }
        Drawing::Picture(picture, shading) => {
            let mut memory = [0; 320 * 240 / 2];
            let canvas = Chunky::<F>::new(&mut memory, width, height);
            let surface = &mut Offscreen::<_, COLORS>::new(canvas);
            let workspace = (&mut Scratch::new(), &mut Store::new());
            time_picture::<Portable<S>, _>((picture, shading), surface, workspace, time)
        }
        Drawing::Sprites(work) => work.reference::<COLORS>([width, height], time),
        Drawing::Check => return None,
    };
    Some(timed.hash)
}

/// A number of any size, with either sign.
fn any_size(random: &mut Random) -> Fixed {
    Fixed::from_bits(random.bits() as i32 >> random.below(32))
}

/// Compares `project` with the portable pass: on meshes in and round the view, on matrices of any
/// numbers at all, and on every small count.
///
/// # Panics
/// If they differ, if it writes outside its output, or if some clip flag never came up.
pub fn check_project<S: Integer>(
    viewport: Viewport,
    rounds: u16,
    mut project: impl FnMut(&S::Projection, &[Position], &mut [Projected]),
) {
    const MOST: usize = 23;
    let untouched = Projected { x: 1, y: 2, depth: 3, clip: Clip(0x5500) };
    let (mut random, mut seen) = (Random::new(7), Clip::NONE);
    for round in 0..rounds {
        let to_clip = if round % 4 == 0 {
            Matrix { rows: [(); 3].map(|()| [(); 4].map(|()| any_size(&mut random))) }
        } else {
            let place = [(); 3].map(|()| Fixed::from_bits(random.bits() as i32 >> 14));
            let bounds = Bounds { center: place.into(), ..KNOT.bounds };
            bounds.for_positions(&(*Camera::new(Fixed::ONE).to_clip() * pose(round)))
        };
        let near = if round % 8 == 1 { any_size(&mut random) } else { Fixed::ratio(1, 16) };
        let viewport = if round % 16 == 2 { Viewport::new(100, 300) } else { viewport };
        let projection = S::Projection::new(&to_clip, near, viewport);
        let positions = [(); MOST].map(|()| {
            let mut part = || {
                let inside = random.below(32768) as i16;
                random.pick(&[0, 32767, inside, inside])
            };
            Position::new(part(), part(), part())
        });
        let positions = &positions[..usize::from(round) % (MOST + 1)];
        let (mut expected, mut out) = ([untouched; MOST], Guarded::new([untouched; MOST]));
        Portable::<S>::project(&projection, positions, &mut expected);
        project(&projection, positions, out.get());
        assert!(out.is_intact(), "round {round} wrote outside its output");
        assert!(*out.get() == expected, "round {round} differs");
        seen = expected.iter().fold(seen, |seen, vertex| seen | vertex.clip);
    }
    assert!(seen.0 & 63 == 63, "only the flags {:#x} came up", seen.0);
}

/// Compares `brightness` with the portable pass, under none to three lights.
///
/// # Panics
/// If they differ, or if it writes outside its output.
pub fn check_brightness<S: Integer, P: Passes<S>>(rounds: u16) {
    let mut random = Random::new(8);
    for round in 0..rounds {
        let lights = [0, 1, 2].map(|index| {
            let towards = [(); 3].map(|()| any_size(&mut random)).into();
            (index < round % 4).then_some(Light { towards, color: Color(random.bits()) })
        });
        let lighting = Lighting { ambient: Color(random.bits()), lights, highlight: None };
        let lights = S::Lights::new(&lighting, &pose(round), Vector::UP);
        let normals = [(); 16].map(|()| Normal(random.bits().to_le_bytes().map(u8::cast_signed)));
        let normals = &normals[..usize::from(round) % 17];
        let (mut expected, mut out) = ([0x55; 16], Guarded::new([0x55; 16]));
        Portable::<S>::brightness(&lights, normals, &mut expected);
        P::brightness(&lights, normals, out.get());
        assert!(out.is_intact() && *out.get() == expected, "round {round} differs");
    }
}

/// Sizes for [`any_quad`]. Large ones come first, so that few are hidden, and the largest span the
/// whole guard band.
pub(crate) fn reaches() -> impl Iterator<Item = usize> {
    [32768, 8000, 3000, 3000].into_iter().chain((0..40).map(|i| 900 >> (i / 7)))
}

/// A quad that is up to `reach` subpixels across, round some point of a screen of this `size`.
pub(crate) fn any_quad(random: &mut Random, size: [usize; 2], reach: usize) -> Quad {
    let middle = size.map(|side| random.below(side * 16));
    let grid = random.pick(&[0, 7]);
    // Corners on the four sides of a box make a convex quad.
    let [[left, right, a, b], [top, bottom, c, d]] = middle.map(|middle| {
        let mut places = [(); 4].map(|()| {
            let place = (middle + random.below(reach)) as i32 - reach as i32 / 2;
            place.clamp(-16384, 16383) as i16 & !grid
        });
        places.sort_unstable();
        let (turn, flat) = (random.below(2), random.below(8) == 0);
        [places[0], places[3], places[if flat { 0 } else { 1 + turn }], places[2 - turn]]
    });
    let mut corners = [(a, top), (left, c), (b, bottom), (right, d)].map(|(x, y)| Corner { x, y });
    corners.rotate_left(random.below(4));
    corners[3] = random.pick(&corners[2..]);
    Quad(corners)
}

/// Compares a surface's own `fill`, `shade` and `texture` with the portable ones on `reference`,
/// which is as large and pairs texels alike.
///
/// # Panics
/// If any pixel differs.
pub fn check_fill<'c, F: Format, D: Surface<Canvas = Chunky<'c, F>>>(
    surface: &mut D,
    reference: &mut Chunky<impl Format>,
    rounds: u16,
) {
    let mut random = Random::new(9);
    let size = [reference.width(), reference.height()];
    for round in 0..rounds {
        surface.clear();
        reference.fill_area(reference.area(), reference.ink(0));
        for reach in reaches() {
            let (quad, indices) = (any_quad(&mut random, size, reach), random.bits().to_le_bytes());
            let way = random.below(4);
            if way >= 2 {
                let brush = crate::brushes::any(&mut random, D::COLORS);
                surface.texture(&quad, &brush);
                brush.fill(&quad, reference);
            } else if way == 0 {
                let ink = [indices[0], indices[usize::from(D::COLORS <= 16)]];
                let ink = ink.map(|index| (usize::from(index) % D::COLORS) as u8);
                surface.fill(&quad, ink);
                quad.fill(reference, ink);
            } else {
                let indices = indices.map(|index| (usize::from(index) % D::COLORS) as u8);
                surface.shade(&quad, indices);
                quad.shade(reference, indices);
            }
        }
        let mut hashes = [Hash::default(); 2];
        add_pixels(&mut hashes[0], surface.canvas());
        add_pixels(&mut hashes[1], reference);
        assert!(hashes[0] == hashes[1], "round {round} differs");
    }
}
