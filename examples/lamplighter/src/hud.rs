//! What is drawn in front of the world. `At` keeps it in place on a screen of any size.

use tinpan_game::prelude::*;

use crate::assets::LAMPS;
use crate::puzzle::Puzzle;

const CREAM: Color = Color::rgb(255, 248, 208);
const GOLD: Color = Color::rgb(255, 208, 64);
const NIGHT: Color = Color::rgb(20, 20, 56);

/// A lamp for each lantern, the island's number, and the steps so far.
pub fn status(stage: &mut Stage, puzzle: &Puzzle, island: usize, steps: u16) {
    for lantern in 0..puzzle.lanterns.all().len() {
        let at = At::TOP_LEFT.by(3 + 10 * lantern as i16, 2).zoomed();
        stage.draw_sprite(LAMPS.frame(puzzle.is_lit(lantern).into()), at);
    }
    write!(stage.text(At::TOP.by(-10, 3).zoomed()).color(CREAM), "ISLE {}", island + 1);
    write!(stage.text(At::TOP_RIGHT.by(-3, 3).zoomed()).color(GOLD), "{steps} STEPS");
}

/// A line at the foot of the screen.
pub fn hint(stage: &mut Stage, text: &str) {
    write!(stage.text(At::BOTTOM.by(0, -3).zoomed()).color(CREAM), "{text}");
}

pub fn paused(stage: &mut Stage) {
    stage.draw_box(At::CENTER.zoomed(), [116, 50], GOLD);
    stage.draw_box(At::CENTER.zoomed(), [114, 48], NIGHT);
    write!(stage.text(At::CENTER.by(0, -11).zoomed()).color(GOLD).zoom(2), "PAUSED");
    write!(stage.text(At::CENTER.by(0, 11).zoomed()).color(CREAM), "START: GO ON\nB: TRY AGAIN");
}

pub fn ending(stage: &mut Stage, steps: u16, fewest: usize) {
    write!(stage.text(At::TOP.by(0, 4).zoomed()).color(GOLD).zoom(2), "ALL ALIGHT!");
    stage.draw_box(At::BOTTOM.zoomed(), [400, 13], NIGHT);
    write!(stage.text(At::BOTTOM.by(0, -2).zoomed()).color(CREAM), "{steps} STEPS, PAR {fewest}");
}
