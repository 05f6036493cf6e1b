//! A mesh dances over a sunset, and a bar shows where each frame goes.
//!
//! A plays a note, B plays one in every frame, and left and right turn the mesh.
#![no_std]
#![no_main]

use tinpan_game::Split;
use tinpan_game::prelude::*;
use tinpan_game::tinpan::vertex::{Highlight, Light};

static SONG: Song = include_song!("../../assets/4ch.mod");
static NOTE: Sound = include_sound!("../../assets/jump.wav");

// As many triangles as each machine can take.
#[cfg(feature = "atari-st")]
const MESH: Mesh = include_mesh!("../../assets/twisted-ring.obj");
#[cfg(feature = "gba")]
const MESH: Mesh = include_mesh!("../../assets/coarse-knot.obj");
#[cfg(feature = "dreamcast")]
const MESH: Mesh = include_mesh!("../../assets/fine-knot.obj");
#[cfg(not(any(feature = "atari-st", feature = "gba", feature = "dreamcast")))]
const MESH: Mesh = include_mesh!("../../assets/knot.obj");

/// From the night sky to the top of the sun.
const SUNSET: [Color; 6] = [
    Color::rgb(0, 0, 34),
    Color::rgb(68, 0, 102),
    Color::rgb(170, 34, 170),
    Color::rgb(238, 68, 136),
    Color::rgb(238, 136, 68),
    Color::rgb(238, 238, 102),
];
const NEON: Color = Color::rgb(68, 238, 238);

// The palette: the sunset with its steps between, neon, and the floor. The mesh gets the rest.
const STEPS: u8 = if Stage::COLORS > 16 { 10 } else { 1 };
const NEON_INDEX: u8 = 5 * STEPS + 1;
const FLOOR_INDEX: u8 = NEON_INDEX + 1;
/// The floor's rows take so many entries in turn. Lighting one after the other makes it move.
const PHASES: u8 = if Stage::COLORS > 16 { 12 } else { 3 };

/// The bar's colour and label for each part of a [`Split`].
const PARTS: [(u8, &str); 6] = [
    (5 * STEPS, "MIX"),
    (4 * STEPS, "SEQ"),
    (3 * STEPS, "VTX"),
    (NEON_INDEX, "RAS"),
    (2 * STEPS, "C2P"),
    (STEPS, "IDLE"),
];

/// How far behind the origin the mesh rests, in 65536ths. The ring would hide more of the sun.
const DEPTH: i32 = if cfg!(feature = "atari-st") { 0x1_D000 } else { 0x1_2000 };

const ROWS_IN_A_BEAT: usize = 4;
const BEAT_MS: u32 = 480;

#[entry]
fn main(mut machine: Machine) -> ! {
    let mut stage = stage!(machine.screen, triangles: MESH.shape.polygons.len() * 2 / 3);
    let bar = stage.paint_backdrop(paint);
    light(&mut stage);
    let mut colors = palette();
    let mut audio = audio!(machine.sound, voices: SONG.channels() + 2);
    audio.play_song(&SONG);
    machine.frames.wait(&mut audio);

    let (mut beat_ms, mut turn, mut notes, mut is_cued) = (0, Angle(0), 0_u8, false);
    loop {
        let (now, keys) = (machine.frames.milliseconds(), &machine.keys);
        let repeats = keys.is_held(Key::B) || cfg!(feature = "soak");
        if core::mem::take(&mut is_cued) || keys.just_pressed(Key::A) || repeats {
            play_note(&mut audio, notes);
            notes = notes.wrapping_add(1);
        }
        for (key, by) in
            [(Key::Left, const { Angle::degrees(-4) }), (Key::Right, const { Angle::degrees(4) })]
        {
            if keys.is_held(key) {
                turn += by;
            }
        }

        // 256 on the beat, and dying away.
        let pulse = (256 - now.wrapping_sub(beat_ms).min(512) / 2).pow(2) / 256;
        roll_floor(&mut colors[usize::from(FLOOR_INDEX)..], now, pulse as u16);
        stage.set_colors(&colors[1..]);

        let spin = |speed: u16| Angle((now as u16).wrapping_mul(speed));
        let depth = Number::from_fixed(Fixed::from_bits(pulse as i32 * 100 - DEPTH));
        let model = Matrix::rotation_x(spin(5)) * Matrix::rotation_y(spin(9) + turn);
        stage.draw(&MESH, &model.moved(Vector::new(Real::ZERO, Real::ZERO, depth)), MESH_COLOR);
        draw_bar(&mut stage, bar, machine.frames.split());

        machine.frames.present_with(&mut stage, &mut audio, |event| {
            if let Event::Row(position) = event {
                if position.row % ROWS_IN_A_BEAT == 0 {
                    beat_ms = now;
                }
                // For those with no keys.
                is_cued |= position.row % 32 == 28;
            }
        });
    }
}

/// The next note of a pentatonic scale, from each side in turn.
fn play_note(audio: &mut impl LockedAudio<'static, { SONG.channels() + 2 }>, count: u8) {
    const SCALE: [Ratio; 4] =
        [Ratio::ONE, Ratio::semitones(3), Ratio::semitones(7), Ratio::semitones(10)];
    let pan = if count.is_multiple_of(2) { Pan::LEFT } else { Pan::RIGHT };
    let effect = Effect::new().volume(Volume::percent(40)).pan(pan);
    audio.play_with(&NOTE, effect.pitch(SCALE[usize::from(count) % SCALE.len()]));
}

/// Only the Dreamcast's lights have a hue, and elsewhere the mesh has.
const MESH_COLOR: Color = if cfg!(feature = "dreamcast") { Color::WHITE } else { NEON };

fn light(stage: &mut Stage) {
    let scene = stage.scene();
    scene.background = SUNSET[0];
    if cfg!(feature = "dreamcast") {
        let lamp = |x, y, z, color| Some(Light { towards: Vector::whole(x, y, z), color });
        scene.lighting.ambient = Color::rgb(10, 20, 60);
        scene.lighting.lights =
            [lamp(-2, 3, 3, Color::rgb(30, 200, 220)), lamp(3, -3, 1, SUNSET[3]), None];
        scene.lighting.highlight = Some(Highlight { strength: 255, tightness: 5 });
    }
}

fn palette() -> [Color; (FLOOR_INDEX + PHASES) as usize] {
    core::array::from_fn(|index| {
        let (key, step) = (index / usize::from(STEPS), index as u16 % u16::from(STEPS));
        match SUNSET.get(key..) {
            _ if index >= NEON_INDEX.into() => NEON,
            Some(&[from, to, ..]) => from.towards(to, 256 * step / u16::from(STEPS)),
            _ => SUNSET[5],
        }
    })
}

/// A line with a fading trail comes forward by one square in two beats, and flashes on each.
fn roll_floor(colors: &mut [Color], now: u32, pulse: u16) {
    let lit = (now / (2 * BEAT_MS / u32::from(PHASES)) % u32::from(PHASES)) as usize;
    let mut glow = SUNSET[2].towards(SUNSET[4], pulse);
    colors.fill(SUNSET[0]);
    for trail in 0..colors.len().div_ceil(4) {
        colors[(lit + colors.len() - trail) % colors.len()] = glow;
        glow = SUNSET[0].towards(glow, 150);
    }
}

fn draw_bar(stage: &mut Stage, bar: Area, split: Split) {
    let cycles = split.parts().iter().sum::<u32>();
    let cycles_in_a_pixel = cycles.checked_div(bar.columns().len() as u32).unwrap_or(0).max(1);
    let (mut left, mut so_far) = (bar.left, cycles_in_a_pixel / 2);
    for (part, (index, _)) in split.parts().into_iter().zip(PARTS) {
        so_far += part;
        let right = bar.left + (so_far / cycles_in_a_pixel) as u16;
        stage.draw_rectangle(Area { left, right, ..bar }, index);
        left = right;
    }
}

/// Paints all that stands still, and gives the place for the bar.
fn paint(canvas: &mut impl Canvas) -> Area {
    let (width, height) = (canvas.width() as i32, canvas.height() as i32);
    let unit = (width / 160).min(height / 100);
    if unit == 0 {
        return Area::EMPTY;
    }
    let mut brush = Brush { canvas, width, height, horizon: height * 5 / 8 };
    brush.sky();
    brush.sun();
    brush.mountains();
    brush.floor();
    let (size, steps) = (2 * unit, i32::from(STEPS));
    let left = (width - 35 * size) / 2;
    brush.text("TINPAN", [left + unit, 4 * unit], size, |_| 2 * STEPS);
    brush.text("TINPAN", [left, 3 * unit], size, |row| (5 * steps - row * steps / 3) as u8);
    brush.rectangle([0, height - 10 * unit], [width, 10 * unit], 0);
    let mut left = (width - 143 * unit) / 2;
    for (index, label) in PARTS {
        brush.text(label, [left, height - 6 * unit], unit, |_| index);
        left += 24 * unit;
    }
    Area::new(0, (height - 9 * unit) as u16, width as u16, 2 * unit as u16)
}

struct Brush<'a, C> {
    canvas: &'a mut C,
    width: i32,
    height: i32,
    horizon: i32,
}

impl<C: Canvas> Brush<'_, C> {
    #[inline(never)]
    fn rectangle(&mut self, [x, y]: [i32; 2], [width, height]: [i32; 2], index: u8) {
        let [left, top, right, bottom] = [x, y, x + width, y + height].map(|at| at.max(0) as u16);
        self.canvas.fill_area(Area { left, top, right, bottom }, self.canvas.ink(index));
    }

    /// A span in the colour `shade` 256ths of a key along the sunset, dithered.
    fn span(&mut self, y: i32, [left, right]: [i32; 2], shade: i32) {
        const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
        let sixteenths = shade * i32::from(STEPS) / 16;
        let (index, rest) = ((sixteenths / 16) as u8, (sixteenths % 16) as u8);
        self.rectangle([left, y], [right - left, 1], index);
        let (y, ink) = (y as usize, self.canvas.ink(index + 1));
        for x in (left.max(0) as usize..right as usize).filter(|x| BAYER[y % 4][x % 4] < rest) {
            self.canvas.fill_span(y, x..x + 1, ink);
        }
    }

    fn sky(&mut self) {
        for y in 0..self.horizon {
            self.span(y, [0, self.width], (256 * y / self.horizon).pow(2) / 96);
        }
        let (mut random, size) = (1_u32, (self.height / 200).max(1));
        for star in 0..self.width / 6 {
            let [x, y] = [self.width, self.horizon / 2].map(|side| {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                (random >> 16) as i32 % side
            });
            self.rectangle([x, y], [size; 2], if star % 4 == 0 { NEON_INDEX } else { 2 * STEPS });
        }
    }

    fn sun(&mut self) {
        let radius = self.width.min(self.height) * 3 / 10;
        let (top, stripe) = (self.horizon - radius * 3 / 2, radius / 6);
        for down in 0..self.horizon - top {
            let gap = (down - radius / 2) * stripe / (2 * radius);
            let reach = (down * (2 * radius - down)).isqrt();
            if down % stripe >= gap {
                let ends = [self.width / 2 - reach, self.width / 2 + reach];
                self.span(top + down, ends, 5 * 256 - 340 * down / radius);
            }
        }
    }

    /// Two zigzags, which sink towards the middle.
    fn mountains(&mut self) {
        for x in 0..self.width {
            let across = 1024 * x / self.width;
            let zigzag = |period: i32| (across % period - period / 2).abs();
            let rise = (zigzag(230) + zigzag(94)) * ((across - 512).abs() - 140).max(0) / 256;
            let rise = rise * self.width / 1280;
            self.rectangle([x, self.horizon - rise - 1], [1, 1], 3 * STEPS);
            self.rectangle([x, self.horizon - rise], [1, rise], STEPS / 2);
        }
    }

    fn floor(&mut self) {
        let rows = self.height - self.horizon;
        for down in 0..rows {
            let y = self.horizon + down;
            // Near the horizon the lines would be closer than the rows, so haze hides them.
            if down < rows / 5 {
                self.span(y, [0, self.width], 512 - 2560 * down / rows);
            } else {
                let distance = 2 * i32::from(PHASES) * rows / down;
                let phase = (-distance).rem_euclid(PHASES.into()) as u8;
                self.rectangle([0, y], [self.width, 1], FLOOR_INDEX + phase);
            }
            for line in -12..=12 {
                let [from, to] = [down, down + 1].map(|down| {
                    self.width / 2 + line * self.width * (down + rows / 4) / (6 * rows)
                });
                self.rectangle([from.min(to), y], [(to - from).abs().max(1), 1], 2 * STEPS);
            }
        }
    }

    /// Letters of five by five squares, with an index for each row.
    fn text(&mut self, text: &str, [left, top]: [i32; 2], size: i32, index: impl Fn(i32) -> u8) {
        for (letter, left) in text.bytes().zip((left..).step_by(6 * size as usize)) {
            for (bits, row) in glyph(letter).into_iter().zip(0..) {
                for column in (0..5).filter(|column| bits << column & 16 != 0) {
                    self.rectangle([left + column * size, top + row * size], [size; 2], index(row));
                }
            }
        }
    }
}

fn glyph(letter: u8) -> [u8; 5] {
    match letter {
        b'2' => [30, 1, 14, 16, 31],
        b'A' => [14, 17, 31, 17, 17],
        b'C' => [15, 16, 16, 16, 15],
        b'D' => [30, 17, 17, 17, 30],
        b'E' => [31, 16, 30, 16, 31],
        b'I' => [14, 4, 4, 4, 14],
        b'L' => [16, 16, 16, 16, 31],
        b'M' => [17, 27, 21, 17, 17],
        b'N' => [17, 25, 21, 19, 17],
        b'P' => [30, 17, 30, 16, 16],
        b'Q' => [14, 17, 21, 18, 13],
        b'R' => [30, 17, 30, 18, 17],
        b'S' => [15, 16, 14, 1, 30],
        b'T' => [31, 4, 4, 4, 4],
        b'V' => [17, 17, 17, 10, 4],
        b'X' => [17, 10, 4, 10, 17],
        _ => [0; 5],
    }
}
