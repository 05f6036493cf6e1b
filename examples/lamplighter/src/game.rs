//! The game's course, from the title through the islands to the ending.

use tinpan_game::prelude::*;

use crate::assets::{self, ISLANDS};
use crate::puzzle::{Direction, Outcome};
use crate::world::{Shot, World};
use crate::{VOICES, hud};

/// How long the title, a solved island and the ending last if no one is playing.
const TITLE_MS: u32 = 4000;
const SOLVED_MS: u32 = 1300;
const ENDING_MS: u32 = 6000;

/// Each direction's key, and its letter in a solution.
const DIRECTIONS: [(Direction, Key, u8); 4] = [
    (Direction::Up, Key::Up, b'U'),
    (Direction::Down, Key::Down, b'D'),
    (Direction::Left, Key::Left, b'L'),
    (Direction::Right, Key::Right, b'R'),
];

#[derive(Clone, Copy, PartialEq, defmt::Format)]
enum Mode {
    Title,
    Playing,
    Paused,
    Solved,
    Ending,
}

pub struct Game {
    mode: Mode,
    /// The milliseconds since the mode began.
    age: u32,
    island: usize,
    world: World,
    steps: u16,
    /// If the game is playing itself, the steps that it has yet to take on this island.
    demo: Option<&'static [u8]>,
}

impl Game {
    pub fn new() -> Self {
        let world = World::new(&assets::ISLET);
        Self { mode: Mode::Title, age: 0, island: 0, world, steps: 0, demo: None }
    }

    /// Moves on by `elapsed` milliseconds.
    pub fn update(&mut self, elapsed: u32, keys: &Keys, audio: &mut Audio<VOICES>) {
        self.age += elapsed;
        if self.mode != Mode::Paused {
            self.world.advance(elapsed);
        }
        let [a, b, start] = [Key::A, Key::B, Key::Start].map(|key| keys.just_pressed(key));
        let is_demo = self.demo.is_some();
        match self.mode {
            mode if (mode == Mode::Title || is_demo) && (start || a) => self.begin(None),
            Mode::Title if self.age > TITLE_MS => self.begin(Some(&[])),
            Mode::Playing if start => {
                audio.pause_song();
                audio.stop_effects();
                self.enter(Mode::Paused);
            }
            Mode::Playing if b => self.land_on(self.island),
            Mode::Playing => self.play(keys, audio),
            Mode::Paused if start || b => {
                audio.resume_song();
                if b { self.land_on(self.island) } else { self.enter(Mode::Playing) }
            }
            Mode::Solved if a || self.age > SOLVED_MS => self.land_on(self.island + 1),
            Mode::Ending if start || is_demo && self.age > ENDING_MS => {
                *self = Self::new();
                self.enter(Mode::Title);
            }
            _ => {}
        }
    }

    fn begin(&mut self, demo: Option<&'static [u8]>) {
        (self.steps, self.demo) = (0, demo);
        self.land_on(0);
    }

    fn land_on(&mut self, island: usize) {
        (self.island, self.world) = (island, World::new(&ISLANDS[island]));
        self.demo = self.demo.map(|_| self.world.island.solution);
        self.enter(Mode::Playing);
    }

    fn enter(&mut self, mode: Mode) {
        (self.mode, self.age) = (mode, 0);
        defmt::println!("{} on island {} after {} steps", mode, self.island + 1, self.steps);
    }

    fn play(&mut self, keys: &Keys, audio: &mut Audio<VOICES>) {
        let Some(direction) = self.next_direction(keys) else { return };
        let quiet = const { Effect::new().volume(Volume::percent(45)) };
        let loud = const { Effect::new().volume(Volume::percent(70)).priority(200) };
        let (sound, effect) = match self.world.step(direction) {
            Outcome::Blocked => return,
            Outcome::Walked => (&assets::STEP, quiet),
            Outcome::Pushed(_) if self.world.puzzle.is_solved() => (&assets::FANFARE, loud),
            Outcome::Pushed(lantern) if self.world.puzzle.is_lit(lantern) => (&assets::CHIME, loud),
            Outcome::Pushed(_) => (&assets::PUSH, quiet),
        };
        audio.play_with(sound, effect);
        self.steps = self.steps.saturating_add(1);
        if self.world.puzzle.is_solved() {
            self.enter(if self.island + 1 < ISLANDS.len() { Mode::Solved } else { Mode::Ending });
        }
    }

    /// A tap is a step at once, and a key that stays down is another whenever the last has ended.
    fn next_direction(&mut self, keys: &Keys) -> Option<Direction> {
        let is_ready = !self.world.is_walking() && self.age > 500;
        let found = match &mut self.demo {
            Some(_) if !is_ready => None,
            Some(steps) => {
                let letter = steps.split_off_first()?;
                DIRECTIONS.iter().find(|(.., own)| own == letter)
            }
            None => (DIRECTIONS.iter().find(|&&(_, key, _)| keys.just_pressed(key)))
                .or_else(|| DIRECTIONS.iter().find(|&&(_, key, _)| is_ready && keys.is_held(key))),
        };
        found.map(|&(direction, ..)| direction)
    }

    pub fn draw(&mut self, stage: &mut Stage) {
        let (backdrop, shot) = match self.mode {
            Mode::Title => (&assets::TITLE, Shot::Title),
            Mode::Ending => (&assets::SKY, Shot::Ending),
            _ => (&assets::SKY, Shot::Play),
        };
        stage.set_backdrop(backdrop);
        self.world.draw(stage, shot);
        if shot == Shot::Play {
            hud::status(stage, &self.world.puzzle, self.island, self.steps);
        }
        match self.mode {
            Mode::Ending => {
                hud::ending(stage, self.steps, ISLANDS.iter().map(|it| it.solution.len()).sum());
            }
            Mode::Paused => hud::paused(stage),
            Mode::Solved => hud::hint(stage, "WELL LIT!"),
            mode if mode == Mode::Title || self.demo.is_some() => hud::hint(stage, "PRESS START"),
            _ if self.steps == 0 => hud::hint(stage, "PUSH LANTERNS ONTO PLATES"),
            _ => {}
        }
    }
}
