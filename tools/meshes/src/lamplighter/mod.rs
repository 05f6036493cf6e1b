//! The models and pictures of `examples/lamplighter`.
//!
//! All of it is plain arithmetic and square roots, so the files are the same with any maths library.

mod logo;
mod models;
mod sky;
mod sprites;
mod textures;

use std::array::from_fn;
use std::path::{Path, PathBuf};

use crate::gltf::png;

/// Red, green and blue, each from 0 to 255.
type Rgb = [f64; 3];

/// Each file's path in `folder`, and its content. An island's model follows its map there.
pub fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut texts = vec![
        ("materials.mtl".to_owned(), models::materials()),
        ("plate.obj".to_owned(), models::plate()),
        ("tree.obj".to_owned(), models::tree()),
        ("dark-lantern.obj".to_owned(), models::lantern("dark")),
        ("lit-lantern.obj".to_owned(), models::lantern("lit")),
    ];
    for name in ["islet", "island1", "island2", "island3"] {
        let map = std::fs::read_to_string(folder.join(name).with_extension("txt"));
        texts.push((format!("{name}.obj"), models::island(&map.expect("the island's map"))));
    }
    let sky = sky::pixels();
    let pictures = [
        ("title", opaque_png(sky::WIDTH, logo::over(sky.clone(), sky::WIDTH))),
        ("sky", opaque_png(sky::WIDTH, sky)),
    ];
    let pictures = pictures.into_iter().chain(textures::all()).chain(sprites::all());
    let pictures = pictures.map(|(name, bytes)| (format!("{name}.png"), bytes));
    let files = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(pictures);
    files.map(|(name, bytes)| (folder.join(name), bytes)).collect()
}

fn opaque_png(width: usize, pixels: Vec<Rgb>) -> Vec<u8> {
    let bytes = |[red, green, blue]: Rgb| [red as u8, green as u8, blue as u8, 255];
    png(width, &Vec::from_iter(pixels.into_iter().map(bytes)))
}

/// From `0xRRGGBB`.
fn rgb(packed: u32) -> Rgb {
    from_fn(|channel| f64::from(packed.to_be_bytes()[channel + 1]))
}

/// `share` of the way from one colour to another, and no further.
fn blend([red, green, blue]: Rgb, to: Rgb, share: f64) -> Rgb {
    let share = share.clamp(0.0, 1.0);
    let part = |from: f64, to: f64| from + (to - from) * share;
    [part(red, to[0]), part(green, to[1]), part(blue, to[2])]
}

/// From 0 to 1, and always the same for a pair of numbers.
fn random(one: usize, other: usize) -> f64 {
    let mut bits =
        (one as u32).wrapping_mul(0x9E37_79B1) ^ (other as u32 + 1).wrapping_mul(0x85EB_CA77);
    for _ in 0..2 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    }
    f64::from(bits >> 16) / 65536.0
}

fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}
