//! Sheets of sprites, drawn in letters.

use crate::gltf::png;

/// A dark lantern and a lit one, for the HUD.
const LAMPS: [&str; 10] = [
    "...ii......oo...",
    "..iiii....oooo..",
    "iiiiiiiioooooooo",
    ".iddddi..oyyyyo.",
    ".iddddi..oywwyo.",
    ".iddddi..oywwyo.",
    ".iddddi..oywwyo.",
    ".iddddi..oyyyyo.",
    ".iiiiii..oooooo.",
    "................",
];

/// Four frames of a twinkle.
const SPARK: [&str; 7] = [
    ".................y..........",
    "..........y......y.....y.y..",
    "...y......y.....ywy.........",
    "..ywy...yywyy.yywwwyy...w...",
    "...y......y.....ywy.........",
    "..........y......y.....y.y..",
    ".................y..........",
];

/// Each one's name and PNG.
pub fn all() -> [(&'static str, Vec<u8>); 2] {
    [("lamps", sheet(&LAMPS)), ("spark", sheet(&SPARK))]
}

fn sheet(rows: &[&str]) -> Vec<u8> {
    let pixel = |letter| match letter {
        b'i' => [0x8C, 0x9C, 0xC8, 255],
        b'd' => [0x23, 0x28, 0x50, 255],
        b'o' => [0xFF, 0x9A, 0x30, 255],
        b'y' => [0xFF, 0xD0, 0x40, 255],
        b'w' => [0xFF, 0xF8, 0xD0, 255],
        _ => [0; 4],
    };
    png(rows[0].len(), &Vec::from_iter(rows.concat().bytes().map(pixel)))
}
