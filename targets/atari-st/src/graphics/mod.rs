//! Lit meshes in 16 colours: at 160x100 through the c2p, or on the [`Planes`](crate::planes::Planes).

pub(crate) mod batch;
pub(crate) mod chunky;
mod passes;
mod pipeline;
pub(crate) mod scale;
mod texture;

pub use passes::M68kPasses;
use tinpan::chunky::{Area, Canvas};
use tinpan::raster::{Batch, Blit, Brush, Quad, Restore, Surface};
use tinpan::vertex::Short;
use tinpan::{Color, Shading};

use crate::c2p::{Method, TwoTables};
use crate::palette::NextColours;
use crate::{Display, Palette};
use batch::Filler;
use chunky::is_whole;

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
    fn tinpan_st_fill_quad();
}

/// Takes the screen and the palette and gives their [`Graphics`](tinpan::Graphics).
/// `triangles: N` may follow, for room for so many visible faces in a frame.
///
/// It draws chunky [`Pictures`](crate::graphics::Pictures). For flat faces and sprites,
/// `graphics!(on: planes!(atari.screen, atari.palette))` is faster.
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
    (on: $surface:expr $(, vertices: $vertices:expr)? $(, triangles: $triangles:expr)? $(,)?) => {{
        type Memory = $crate::tinpan::raster::Workspace<
            { [$($vertices,)? 0][0] },
            { [$($triangles,)? $crate::graphics::DEFAULT_TRIANGLES][0] },
        >;
        static mut WORKSPACE: Memory = Memory::new();
        let surface = $crate::graphics::only($surface);
        let workspace = &raw mut WORKSPACE;
        // SAFETY: the surface holds the only `Screen`, and is never given back, so this runs once.
        $crate::tinpan::raster::Renderer::<_, $crate::tinpan::vertex::Short, $crate::graphics::M68kPasses>::new(
            surface,
            unsafe { &mut *workspace },
        )
    }};
    ($screen:expr, $palette:expr $(, $($sizes:tt)*)?) => {{
        let display = $crate::display!($screen, TwoTables);
        $crate::graphics!(on: $crate::graphics::Pictures::new(display, $palette) $(, $($sizes)*)?)
    }};
}

/// Lets through only a surface that holds the screen.
#[doc(hidden)]
#[expect(private_bounds, reason = "no other crate may claim that")]
pub fn only<D: Filler>(surface: D) -> D {
    surface
}

/// Prepares an OBJ file at build time, as a [`Mesh`](tinpan::Mesh). The path starts at the folder
/// of the crate's `Cargo.toml`. The mesh is fitted to a radius of 1, unless `scale = N` follows
/// the path.
#[macro_export]
macro_rules! include_mesh {
    ($($arguments:tt)*) => {
        $crate::__macros::mesh!($crate::tinpan, Short, 4096, 8192, pipeline = $crate::graphics::M68kPasses,
            texture_side = 64, animation_bytes = 524_288, $($arguments)*)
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
    display: Display<TwoTables>,
    palette: Palette,
    colours: NextColours,
    /// What the last picture drew on.
    drawn: Area,
}

impl Pictures {
    /// [`graphics!`](crate::graphics!) calls this.
    pub fn new(display: Display<TwoTables>, palette: Palette) -> Self {
        Self { display, palette, colours: NextColours::new(), drawn: TwoTables::AREA }
    }

    /// The display, for choosing how lines are doubled.
    pub fn display(&mut self) -> &mut Display<TwoTables> {
        &mut self.display
    }

    fn apply_colours(&mut self) {
        if let Some(colours) = self.colours.take() {
            self.display.set_colours(&mut self.palette, colours);
        }
    }
}

// SAFETY: both routines stay within a whole picture.
unsafe impl Filler for Pictures {
    const FLAT: unsafe extern "C" fn() = tinpan_st_fill_quad;
    const SHADES: bool = true;

    #[inline(always)]
    fn pixels(&mut self) -> Option<*mut u8> {
        // A program can swap the picture for another.
        let picture = self.display.picture();
        is_whole(picture).then(|| picture.as_ptr())
    }
}

impl Surface for Pictures {
    type Canvas = chunky::Picture;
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

    fn fill(&mut self, quad: &Quad, ink: [u8; 2]) {
        chunky::fill(self.display.picture(), quad, ink);
    }

    fn shade(&mut self, quad: &Quad, indices: [u8; 4]) {
        chunky::shade(self.display.picture(), quad, indices);
    }

    fn texture(&mut self, quad: &Quad, brush: &Brush) {
        chunky::texture(self.display.picture(), quad, brush);
    }

    fn fill_batch(&mut self, faces: Batch) {
        batch::fill(self, faces);
    }

    fn blit(&mut self, blit: &Blit) {
        self.blit_scaled(blit, [blit.width, blit.height]);
    }

    fn blit_scaled(&mut self, blit: &Blit, size: [u16; 2]) {
        scale::draw(self.display.picture(), blit, size);
    }

    fn set_color(&mut self, index: u8, color: Color) {
        self.colours.set(index, color.into());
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
