extern crate std;

use std::collections::BTreeSet;
use std::vec::Vec;

use super::matching::Point;
use super::*;
use crate::chunky::{Bytes, Chunky};
use crate::raster::Offscreen;

const SKY: Color = Color::rgb(102, 170, 255);

/// The colours of a small game.
const GAME: [u32; 11] = [
    0xBF7333, 0x33B333, 0x595966, 0x0D8026, 0x73401A, 0xFFD91A, 0x9999B3, 0xE61A1A, 0x3399FF,
    0xF2F2F2, 0xB333E6,
];

struct Screen<const COLORS: usize> {
    palette: Palette<'static>,
    surface: Offscreen<Chunky<'static, Bytes>, COLORS>,
    background: Color,
    has_fog: bool,
}

impl<const COLORS: usize> Screen<COLORS> {
    fn new(has_fog: bool) -> Self {
        let memory = std::boxed::Box::leak(std::boxed::Box::default());
        let surface = Offscreen::new(Chunky::new(std::vec![0; 16].leak(), 8, 2));
        Self { palette: Palette::new(COLORS, memory), surface, background: SKY, has_fog }
    }

    /// Draws a frame of these colours, and gives their slots.
    fn frame(&mut self, colors: &[Color]) -> Vec<u8> {
        let slots = colors.iter().map(|&color| self.palette.slot(color)).collect();
        self.palette.prepare(self.background, self.has_fog, &mut self.surface);
        slots
    }

    /// What a face looks like from afar.
    fn seen(&self, slot: u8, light: u8, fog: u8) -> Color {
        let entry = |index: u8| self.surface.palette[usize::from(index)];
        let [a, b] = self.palette.ink(slot, light, fog).map(entry);
        a.towards(b, 128)
    }

    /// Draws a frame, and gives the greatest error of any channel under usual lights.
    fn error(&mut self, colors: &[Color], fog: u8) -> u8 {
        let slots = self.frame(colors);
        let errors = colors.iter().zip(slots).flat_map(|(&color, slot)| {
            let (this, background) = (&*self, self.background);
            (110..=255).map(move |light| {
                let wanted = shaded(color, light.into(), background, fog).channels();
                let seen = this.seen(slot, light, fog).channels();
                (0..3).map(|channel| seen[channel].abs_diff(wanted[channel])).max().unwrap()
            })
        });
        errors.max().unwrap()
    }
}

fn seeded(count: u32) -> Vec<Color> {
    (1..=count).map(|index| Color(index.wrapping_mul(0x9E37_79B9) >> 8 | Color::BLACK.0)).collect()
}

fn game() -> [Color; 11] {
    GAME.map(|color| Color(color | Color::BLACK.0))
}

#[test]
fn a_large_palette_gives_each_colour_its_own_shades() {
    for (count, most) in [(1, 4), (11, 7), (32, 19), (60, 33)] {
        let error = Screen::<256>::new(false).error(&seeded(count), 0);
        assert!(error <= most, "{count} colours are off by {error}");
    }
    for fog in [0, 2, 4, 6] {
        let error = Screen::<256>::new(true).error(&game(), fog);
        assert!(error <= 24, "off by {error} in fog {fog}");
    }
}

#[test]
fn many_colours_in_fog_get_the_entries_that_their_faces_need() {
    let mut screen = Screen::<256>::new(true);
    // The faces change in every frame, so the pool runs out, and then they rest.
    for frame in 0..90 {
        let (colors, change) = (seeded(40), frame.min(20));
        let faces =
            Vec::from_iter((screen.frame(&colors).into_iter().zip(colors).zip(0_u8..)).map(
                |((slot, color), face)| {
                    let (light, fog) = ((face + change).wrapping_mul(37), (face + change) % 8);
                    (screen.palette.ink(slot, light, fog)[0], shaded(color, light.into(), SKY, fog))
                },
            ));
        screen.palette.finish(&mut screen.surface);
        for (index, wanted) in faces.into_iter().filter(|_| !(5..70).contains(&frame)) {
            let seen = screen.surface.palette[usize::from(index)].channels();
            assert!(
                seen.iter().zip(wanted.channels()).all(|(a, b)| a.abs_diff(b) <= 20),
                "{frame}"
            );
        }
    }
}

#[test]
fn with_sixteen_entries_each_colour_is_told_from_the_others() {
    let mut screen = Screen::<16>::new(false);
    screen.palette.reserve(&[Color::WHITE, Color::rgb(255, 0, 68)], &mut screen.surface);
    let slots = screen.frame(&game());
    for (&slot, own) in slots.iter().zip(game()) {
        let seen = Point::of(screen.seen(slot, 255, 0));
        assert_eq!(game().into_iter().min_by_key(|&it| Point::of(it).distance(seen)), Some(own));
    }
    for light in 136..=255 {
        let inks = BTreeSet::from_iter(slots.iter().map(|&it| screen.palette.ink(it, light, 0)));
        assert!(inks.len() >= if light < 208 { 10 } else { 11 }, "under {light}");
    }
    let error = screen.error(&game(), 0);
    assert!(error <= 64, "off by {error}");
}

fn is_steady<const COLORS: usize>() {
    let mut screen = Screen::<COLORS>::new(false);
    let look = |screen: &Screen<COLORS>, slots: Vec<u8>| {
        Vec::from_iter(slots.into_iter().map(|slot| screen.seen(slot, 180, 0)))
    };
    let slots = screen.frame(&game());
    let first = look(&screen, slots);
    for frame in 0..2000 {
        let some = frame % 7..7 + frame % 5;
        let slots = screen.frame(&game()[some.clone()]);
        assert_eq!(look(&screen, slots), first[some], "in frame {frame}");
    }
}

#[test]
fn colours_stay_as_they_are_while_others_come_and_go() {
    is_steady::<16>();
    is_steady::<256>();
}

#[test]
fn colours_that_have_gone_give_their_entries_back() {
    let mut screen = Screen::<256>::new(false);
    for level in 0..=255 {
        assert!(screen.error(&[Color::WHITE, Color::rgb(level, 9, 9)], 0) <= 4);
    }
    assert!(screen.error(&seeded(300), 0) > 20);
    let errors = Vec::from_iter((0..1100).map(|_| screen.error(&[Color::WHITE], 0)));
    assert!(errors[0] > 4 && errors[1099] <= 4, "{errors:?}");
}

#[test]
fn meshes_let_go_of_entries_that_the_program_animates() {
    let mut screen = Screen::<16>::new(false);
    for level in [255, 128, 0] {
        screen.background = Color::rgb(0, level, 0);
        screen.palette.reserve(&[Color::grey(level)], &mut screen.surface);
        let white = screen.frame(&game())[9];
        assert!(screen.seen(white, 255, 0).brightness() > 220);
        assert_eq!(screen.surface.palette[..2], [screen.background, Color::grey(level)]);
    }
}

fn keeps_to_its_own<const COLORS: usize>() {
    let mut screen = Screen::<COLORS>::new(false);
    screen.palette.fix(&game(), &mut screen.surface);
    for (slot, index) in screen.frame(&game()).into_iter().zip(1..) {
        assert_eq!(screen.palette.ink(slot, 255, 0), [index; 2]);
        assert!(screen.palette.ink(slot, 99, 0).iter().all(|&index| index <= 11));
    }
    assert_eq!(screen.surface.palette[1..12], game());
    assert!(screen.surface.palette[12..].iter().all(|&entry| entry == Color::BLACK));
}

#[test]
fn a_program_may_give_the_whole_palette() {
    keeps_to_its_own::<16>();
    keeps_to_its_own::<256>();
}

fn stays_inside<const COLORS: usize>() {
    for reserved in 0..=COLORS as u32 {
        let mut screen = Screen::<COLORS>::new(reserved % 2 == 1);
        for count in [0, 1, 3, 33, 70] {
            let slots = Vec::from_iter(seeded(count).into_iter().map(|it| screen.palette.slot(it)));
            let own = seeded(if count == 70 { reserved * 7 % 256 } else { reserved });
            screen.palette.reserve(&own, &mut screen.surface);
            screen.frame(&[]);
            assert!(screen.surface.palette[1..].iter().zip(&own).all(|(entry, own)| entry == own));
            for slot in slots {
                let [first, levels] = screen.palette.ramp(slot).map(usize::from);
                assert!(levels == 0 || first > own.len() && first + levels <= COLORS);
                let ink = screen.palette.ink(slot, slot.wrapping_mul(37), slot % 8);
                assert!(ink.iter().all(|&index| usize::from(index) < COLORS));
            }
            screen.palette.finish(&mut screen.surface);
            assert!(screen.surface.palette[1..].iter().zip(&own).all(|(entry, own)| entry == own));
        }
    }
}

#[test]
fn the_programs_own_entries_are_never_taken() {
    stays_inside::<16>();
    stays_inside::<256>();
}
