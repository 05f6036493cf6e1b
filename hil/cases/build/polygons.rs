//! The stream of `polygons/stream`: the file that `TINPAN_POLYGONS` names, or else a flight down a
//! winding tunnel.

use std::f64::consts::TAU;
use std::path::Path;
use std::{env, fs, io};

const FRAMES: usize = 16;
const RINGS: usize = 7;
const SIDES: usize = 7;

pub fn write(folder: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=TINPAN_POLYGONS");
    let stream = match env::var_os("TINPAN_POLYGONS") {
        Some(name) => {
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name);
            println!("cargo::rerun-if-changed={}", file.display());
            fs::read(&file).map_err(|it| io::Error::other(format!("{}: {it}", file.display())))?
        }
        None => (0..FRAMES).flat_map(frame).collect(),
    };
    fs::write(folder.join("polygons.bin"), stream)
}

fn vertex(time: f64, ring: usize, side: usize) -> [u8; 2] {
    let distance = 1.0 + ring as f64 - time;
    let (sin, cos) = (TAU * (side as f64 + time) / SIDES as f64).sin_cos();
    let x = 128.0 + 9.0 * distance * (TAU * time).sin() + 150.0 * cos / distance.max(0.3);
    let y = 100.0 + 4.0 * distance + 130.0 * sin / distance.max(0.3);
    [x.clamp(0.0, 255.0) as u8, y.clamp(0.0, 199.0) as u8]
}

/// Half are cleared, and three in four have indices.
fn frame(number: usize) -> Vec<u8> {
    let (time, is_indexed) = (number as f64 / FRAMES as f64, number % 4 != 1);
    let mut bytes = vec![u8::from(number % 4 < 2) | u8::from(is_indexed) << 2];
    if number == 0 {
        bytes[0] |= 2;
        bytes.extend([0xFF; 2]);
        bytes.extend((0..16).flat_map(|index| [index / 2, index / 3 * 16 + index % 8]));
    }
    let vertices: Vec<_> =
        (0..RINGS * SIDES).map(|at| vertex(time, at / SIDES, at % SIDES)).collect();
    if is_indexed {
        bytes.push(vertices.len() as u8);
        bytes.extend(vertices.as_flattened());
    }
    for at in (0..(RINGS - 1) * SIDES).rev() {
        let next = at / SIDES * SIDES + (at + 1) % SIDES;
        bytes.push((1 + at % 15) as u8 * 16 + 4);
        for index in [at, at + SIDES, next + SIDES, next] {
            if is_indexed { bytes.push(index as u8) } else { bytes.extend(vertices[index]) }
        }
    }
    bytes.push(if number + 1 == FRAMES { 0xFD } else { 0xFF });
    bytes
}
