//! Lit meshes at 160x100 in 16 colours, through the c2p.

mod passes;
mod pipeline;
mod texture;

pub use passes::M68kPasses;
use tinpan::chunky::{Area, Canvas, Chunky};
use tinpan::raster::{Batch, Brush, Quad, Restore, Surface};
use tinpan::vertex::Short;
use tinpan::{Color, Shading};

use crate::c2p::{Method, TwoTables};
use crate::{Colour, Display, Palette};

type Format = <TwoTables as Method>::Format;

/// What [`graphics!`](crate::graphics!) gives.
pub type Renderer = tinpan::raster::Renderer<'static, Pictures, Short, M68kPasses>;

/// A [`Renderer`] with a backdrop.
pub type Stage = tinpan::raster::Stage<'static, Pictures, Short, M68kPasses>;

/// The faces in a frame that [`graphics!`](crate::graphics!) has room for, unless it is told.
pub const DEFAULT_TRIANGLES: usize = 512;

#[cfg(target_arch = "m68k")]
core::arch::global_asm!(".END", include_str!("restore.s"), width = const TwoTables::AREA.right);

unsafe extern "C" {
    fn tinpan_st_restore(to: *mut u8, from: *const u8, longs: usize, rows: usize);
    fn tinpan_st_clear(end: *mut u8, rows: usize);
    fn tinpan_st_fill(pixels: *mut u8, quad: &Quad, ink: u32);
    fn tinpan_st_shade(pixels: *mut u8, quad: &Quad, indices: &[u8; 4]);
}

/// Takes the screen and the palette and gives their [`Graphics`](tinpan::Graphics).
/// `triangles: N` may follow, for room for so many visible faces in a frame.
///
/// ```no_run
/// # use tinpan_atari_st::prelude::*;
/// static RING: Mesh = include_mesh!("../../assets/ring.obj");
/// # fn game(atari: Atari) {
/// let mut graphics = graphics!(atari.screen, atari.palette);
/// graphics.draw(&RING, &Matrix::rotation_y(Angle::degrees(30)), Color::WHITE);
/// graphics.present();
/// # }
/// ```
#[macro_export]
macro_rules! graphics {
    ($screen:expr, $palette:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? $crate::graphics::DEFAULT_TRIANGLES][0] },
        >;
        static mut WORKSPACE: Memory = Memory::new();
        let pictures = $crate::graphics::Pictures::new($crate::display!($screen), $palette);
        let workspace = &raw mut WORKSPACE;
        // SAFETY: this took the only `Screen`, so it runs once.
        $crate::graphics::Renderer::new(pictures, unsafe { &mut *workspace })
    }};
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh). The path starts at the folder
/// of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N` follows
/// the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Short, 4096, 8192, animation_bytes = 524_288, $($arguments)*)
    };
}

/// Prepares a PNG at build time, as an [`Image`](tinpan::Image). The path starts at the folder of
/// the crate's `Cargo.toml`. Options such as `frame = (16, 16)` may follow it.
#[macro_export]
macro_rules! include_image {
    ($($arguments:tt)*) => {
        $crate::__macros::image!($crate::tinpan, screen(160, 100, 16, 4), $($arguments)*)
    };
}

/// A [`Display`] as the renderer's surface. It clears and converts only what was drawn on.
pub struct Pictures {
    display: Display,
    palette: Palette,
    /// Colours wait here for the picture that they belong to.
    colours: [Colour; 16],
    has_new_colours: bool,
    /// What the last picture drew on.
    drawn: Area,
}

impl Pictures {
    /// [`graphics!`](crate::graphics!) calls this.
    pub fn new(display: Display, palette: Palette) -> Self {
        let colours = [Colour::BLACK; 16];
        Self { display, palette, colours, has_new_colours: false, drawn: TwoTables::AREA }
    }

    /// The display, for choosing how lines are doubled.
    pub fn display(&mut self) -> &mut Display {
        &mut self.display
    }

    fn apply_colours(&mut self) {
        if core::mem::take(&mut self.has_new_colours) {
            self.display.set_colours(&mut self.palette, &self.colours);
        }
    }
}

/// Whether it is laid out as the asm expects. A program can swap a picture for another.
#[inline(always)]
fn is_whole(picture: &Chunky<Format>) -> bool {
    picture.stride() == TwoTables::AREA.right && picture.area() == TwoTables::AREA
}

impl Surface for Pictures {
    type Canvas = Chunky<'static, Format>;
    const COLORS: usize = 16;
    const SHADING: Shading = Shading::Flat;
    const TRACKS_AREA: bool = true;

    #[inline(always)]
    fn canvas(&mut self) -> &mut Self::Canvas {
        self.display.picture()
    }

    fn clear(&mut self) {
        let picture = self.display.picture();
        let area = self.drawn.intersection(TwoTables::AREA);
        // The rest of those rows is clear already, and whole rows are far faster.
        if is_whole(picture) && !area.is_empty() {
            let end = usize::from(area.bottom * TwoTables::AREA.right);
            // SAFETY: the rows are in the picture.
            unsafe { tinpan_st_clear(picture.as_ptr().add(end), area.rows().len()) }
        } else {
            picture.fill_area(area, picture.ink(0));
        }
    }

    #[inline(never)]
    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        let picture = self.display.picture();
        if is_whole(picture) {
            // SAFETY: whatever the corners are, it stays within a picture of this size.
            unsafe { tinpan_st_fill(picture.as_ptr(), quad, (ink[0] << 4 | ink[1] & 15).into()) }
        } else {
            quad.fill(picture, ink);
        }
    }

    #[inline(never)]
    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        let picture = self.display.picture();
        if is_whole(picture) {
            // SAFETY: as in `fill`.
            unsafe { tinpan_st_shade(picture.as_ptr(), quad, &indices) }
        } else {
            quad.shade(picture, indices);
        }
    }

    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        let picture = self.display.picture();
        if is_whole(picture) {
            // SAFETY: it is whole.
            unsafe { texture::fill(picture.as_ptr(), quad, brush) }
        } else {
            brush.fill(quad, picture);
        }
    }

    fn fill_batch(&mut self, batch: Batch) {
        if is_whole(self.display.picture()) {
            pipeline::fill_batch(self, batch);
        } else {
            batch.fill(self);
        }
    }

    fn set_color(&mut self, index: u8, color: Color) {
        let [red, green, blue] = color.channels().map(|channel| channel >> 4);
        self.colours[usize::from(index % 16)] = Colour::rgb(red, green, blue);
        self.has_new_colours = true;
    }

    fn show(&mut self, drawn: Area) {
        self.apply_colours();
        self.display.present_areas([drawn.union(self.drawn)]);
        self.drawn = drawn;
    }
}

impl Restore for Pictures {
    const PAGES: usize = 1;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        let picture = self.display.picture();
        assert!(is_whole(picture) && is_whole(backdrop), "it is not the screen's size");
        let area = area.intersection(TwoTables::AREA).in_steps_of(4);
        if !area.is_empty() {
            let start = usize::from(area.top * TwoTables::AREA.right + area.left);
            // SAFETY: the rectangle is in both pictures.
            unsafe {
                let (to, from) = (picture.as_ptr().add(start), backdrop.as_ptr().add(start));
                tinpan_st_restore(to, from, area.columns().len() / 4, area.rows().len());
            }
        }
    }

    fn show_changes(&mut self, changed: [Area; 2]) {
        self.apply_colours();
        self.display.present_areas(changed);
    }
}
