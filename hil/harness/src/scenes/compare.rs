//! A picture beside the ray caster's.

use anyhow::{Result, ensure};
use tinpan_emulators::runners::Picture;

use super::ray_caster::{Hit, RayCaster};

/// The share of pixels whose colour may be wrong, since faces are only sorted.
const MOST_WRONG: f64 = 0.015;

/// A pixel that is this near to the background's colour, of 255, is the background.
const BACKGROUND: f64 = 20.0;

/// A face that is this far from it is never drawn in it.
const UNLIKE: f64 = 96.0;

/// How a machine shows pictures.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// The picture's pixels along each side of one that was drawn.
    pub zoom: usize,
    /// The most by which a channel may be off, of 255, in the mean of four pixels.
    pub tolerance: f64,
    /// Whether fog may be a checkerboard with the background.
    pub dithers: bool,
    /// The width and height of a corner at the top left that is not compared.
    pub overlay: [usize; 2],
}

fn difference(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|channel| (a[channel] - b[channel]).abs()).fold(0.0, f64::max)
}

/// No pixel inside a surface may be the background, and few inside a face may have another colour.
/// Outlines are left out, as they may fall a pixel either way. Gives the share that is wrong.
pub fn compare(picture: &Picture, caster: &RayCaster, screen: Screen) -> Result<f64> {
    let [width, height] = [picture.width, picture.height].map(|side| side as usize / screen.zoom);
    let hits = caster.picture(width, height);
    let pixel = |x: usize, y: usize| -> [f64; 3] {
        let index = (y * picture.width as usize + x) * screen.zoom;
        picture.rgb.as_chunks::<3>().0[index].map(f64::from)
    };
    let background = caster.background();
    let (mut compared, mut wrong) = (0, 0);
    for (x, y) in (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
        if x <= screen.overlay[0] && y <= screen.overlay[1] {
            continue;
        }
        let mut around = hits[y - 1..=y + 1].iter().flat_map(|row| &row[x - 1..=x + 1]);
        // A small palette may rightly use the background for what is like it.
        let is_unlike = |hit: Hit| {
            difference(hit.seen, background) > UNLIKE && !(screen.dithers && hit.seen != hit.own)
        };
        let is_covered = around.clone().all(|hit| hit.is_some_and(is_unlike));
        let is_crack = is_covered && difference(pixel(x, y), background) <= BACKGROUND;
        ensure!(!is_crack, "picture: the background shows through a surface at ({x}, {y})");
        let own = hits[y][x].map_or(background, |hit| hit.own);
        if around.all(|hit| difference(hit.map_or(background, |hit| hit.own), own) < 1.0) {
            let block = [pixel(x, y), pixel(x + 1, y), pixel(x, y + 1), pixel(x + 1, y + 1)];
            let mean = [0, 1, 2].map(|channel| block.iter().map(|it| it[channel] / 4.0).sum());
            let wanted = hits[y][x].map_or(background, |hit| hit.seen);
            compared += 1;
            wrong += usize::from(difference(mean, wanted) > screen.tolerance);
        }
    }
    let share = wrong as f64 / f64::from(compared);
    ensure!(share <= MOST_WRONG, "picture: {:.1}% of the pixels are wrong", 100.0 * share);
    Ok(share)
}
