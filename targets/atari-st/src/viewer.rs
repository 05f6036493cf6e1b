//! The image that `tinpan view` builds.

use tinpan::Mesh;
use tinpan::vertex::Short;
use tinpan_viewer::Viewer;
pub use tinpan_viewer::{Settings, room};

use crate::graphics::Renderer;
use crate::{CLOCK_HZ, Stopwatch};

/// A whole program that spins a mesh and reports its frame rate.
#[macro_export]
macro_rules! viewer {
    ($path:literal $(, $setting:ident: $value:expr)*) => {
        #[$crate::prelude::entry]
        fn main(atari: $crate::Atari) -> ! {
            use $crate::viewer::{Settings, room, run};
            const MESH: $crate::prelude::Mesh = $crate::include_mesh!($path);
            let graphics = $crate::graphics!(
                atari.screen, atari.palette, vertices: room(&MESH).0, triangles: room(&MESH).1
            );
            let settings = Settings { $($setting: $value,)* ..Settings::DEFAULT };
            run(graphics, atari.stopwatch, &MESH, settings)
        }
    };
}

/// Shows `mesh` until the exit key is pressed.
pub fn run(
    mut graphics: Renderer,
    mut stopwatch: Stopwatch,
    mesh: &Mesh<Short>,
    settings: Settings,
) -> ! {
    let mut viewer = Viewer::new(&mut graphics, settings, CLOCK_HZ);
    // The first frame converts the whole screen.
    viewer.frame(&mut graphics, mesh);
    loop {
        let cycles = stopwatch.time(|| viewer.frame(&mut graphics, mesh));
        viewer.took(cycles, 0);
    }
}
