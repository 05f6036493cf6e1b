//! Shows the hardware's objects to the cases, which read only a page.

use tinpan::chunky::Canvas;
use tinpan::raster::Surface;
use tinpan_cases::sprites::Shower;
use tinpan_gba::graphics::Pages;

const OAM: *const u16 = 0x0700_0000 as _;
const TILES: *const u8 = 0x0601_0000 as _;
const LINE_CYCLES: u16 = 1210;

/// Reads OAM and the tiles by the rules of GBATEK's "LCD OBJ" chapters, with 1D mapping.
#[derive(Debug, Default)]
pub struct Objects {
    are_enabled: bool,
}

impl Shower<Pages> for Objects {
    fn finish(&mut self, pages: &mut Pages) {
        self.are_enabled = pages.show_objects_now();
    }

    fn flatten(&mut self, pages: &mut Pages) {
        let (canvas, mut cycles) = (pages.canvas(), [0; 160]);
        // An earlier object is in front of a later one.
        for object in (0..128).rev().filter(|_| self.are_enabled) {
            // SAFETY: OAM has four halfwords for each object.
            let [first, second, third] =
                [0, 1, 2].map(|it| unsafe { OAM.add(4 * object + it).read_volatile() });
            if first & 0x0300 == 0x0200 {
                continue;
            }
            assert!(first & 0x3F00 == 0x2000 && third >> 9 == 1, "object {object} is not plain");
            let size = usize::from(second >> 14);
            let (long, short) = ([16, 32, 32, 64][size], [8, 8, 16, 32][size]);
            let (width, height) =
                [(8 << size, 8 << size), (long, short), (short, long)][usize::from(first >> 14)];
            for row in 0..height {
                let y = (usize::from(first) + row) % 256;
                let Some(cycles) = cycles.get_mut(y) else { continue };
                *cycles += width as u16;
                assert!(*cycles <= LINE_CYCLES, "line {y} has too many objects");
                let v = if second & 0x2000 != 0 { height - 1 - row } else { row };
                for column in 0..width {
                    let u = if second & 0x1000 != 0 { width - 1 - column } else { column };
                    let tile = usize::from(third) + 2 * (v / 8 * width / 8 + u / 8);
                    // SAFETY: the address is in video memory, which reads as bytes.
                    let index = unsafe { TILES.add(32 * tile + v % 8 * 8 + u % 8).read_volatile() };
                    let x = (usize::from(second) + column) % 512;
                    if index != 0 {
                        canvas.fill_span(y, x..x + 1, canvas.ink(index));
                    }
                }
            }
        }
    }
}
