//! Prepares the noise that the cases play, which is too much for constant evaluation.

#[expect(dead_code, reason = "the library uses the rest")]
#[path = "src/random.rs"]
mod random;

#[path = "build/polygons.rs"]
mod polygons;
#[path = "build/recorded.rs"]
mod recorded;

use std::fmt::Write;
use std::path::PathBuf;

use tinpan::SoundLayout;

const LOOP_BYTES: u32 = 8192;
const LOOPS: u32 = 8;

/// Frames, loop and bytes a frame of each short sound: tiny loops, and lengths round the guard's.
const SHORT: [(u32, std::ops::Range<u32>, u32); 6] = [
    (2, 0..0, 1),
    (9, 3..5, 2),
    (33, 0..0, 1),
    (700, 650..682, 1),
    (645, 0..0, 2),
    (1500, 1..900, 1),
];

fn main() -> std::io::Result<()> {
    let mut random = random::Random::new(1);
    let mut source = String::new();
    let loops = |bytes: u32| (0..LOOPS).map(|_| (LOOP_BYTES / bytes, 0..0, bytes)).collect();
    let sets: [(&str, Vec<_>); 3] =
        [("LOOPS_8", loops(1)), ("LOOPS_16", loops(2)), ("SHORT", SHORT.to_vec())];
    let mut wide_loops = Vec::new();
    for (name, sounds) in sets {
        writeln!(source, "pub static {name}: [Sound; {}] = [", sounds.len()).unwrap();
        for (frames, source_loop, bytes) in sounds {
            let noise: Vec<i16> = (0..frames).map(|_| (random.bits() >> 16) as i16).collect();
            let layout = SoundLayout::new(frames, source_loop.clone());
            let stored = layout.sources().map(|at| at.map_or(0, |at| noise[at]));
            let (make, data) = match bytes {
                1 => {
                    let bytes = stored.map(|level| format!("\\x{:02x}", (level >> 8) + 128));
                    ("eight_bit", format!("*b\"{}\"", bytes.collect::<String>()))
                }
                _ => ("sixteen_bit", format!("{:?}", stored.collect::<Vec<_>>())),
            };
            let layout = format!("SoundLayout::new({frames}, {source_loop:?})");
            let data = if name == "LOOPS_16" {
                wide_loops.push(format!("Aligned({data})"));
                format!("NOISE_16.0[{}]", wide_loops.len() - 1)
            } else {
                format!("const {{ Aligned({data}) }}")
            };
            writeln!(source, "Sound::{make}(&{data}, &{layout}, RATE).unwrap(),").unwrap();
        }
        source += "];\n";
    }
    let frames = SoundLayout::new(LOOP_BYTES / 2, 0..0).stored_frames();
    writeln!(
        source,
        "/// The 16-bit noise, in one piece so that a machine with a cache can tell where it lies.
        pub static NOISE_16: CacheAligned<[Aligned<[i16; {frames}]>; {LOOPS}]> = CacheAligned([{}]);",
        wide_loops.join(",")
    )
    .unwrap();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=src/random.rs");
    polygons::write(&folder)?;
    recorded::write(&folder)?;
    let orchestra = folder.join("orchestra.xm");
    std::fs::write(&orchestra, tinpan_songs::orchestra().to_bytes())?;
    let song = format!("static ORCHESTRA: Song = tinpan_macros::song!(tinpan, 8, {orchestra:?});");
    std::fs::write(folder.join("orchestra.rs"), song)?;
    std::fs::write(folder.join("sounds.rs"), source)
}
