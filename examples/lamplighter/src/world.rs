//! An island in three dimensions: the camera, and everything that moves between tiles.

use tinpan_game::prelude::*;

use crate::IS_FRUGAL;
use crate::assets::{self, Island};
use crate::puzzle::{Direction, Outcome, Puzzle, Tile};

/// How long the robot takes from one tile to the next.
const STEP_MS: u32 = 256;

/// Where the camera looks from.
#[derive(Clone, Copy, PartialEq)]
pub enum Shot {
    /// From afar and level, with the island under the game's name.
    Title,
    /// From above, with all of the island in view.
    Play,
    /// It closes in on the robot.
    Ending,
}

pub struct World {
    pub island: &'static Island,
    pub puzzle: Puzzle,
    /// The milliseconds for which the island has been played, and at which the last step began.
    now: u32,
    stepped_at: Option<u32>,
    /// Where that step began, and what it did.
    start: Vector<Number>,
    outcome: Outcome,
    /// The way that the robot is to face, and the way that it has turned so far.
    heading: Angle,
    facing: Angle,
    /// That of the last picture.
    shot: Option<Shot>,
}

impl World {
    pub fn new(island: &'static Island) -> Self {
        let puzzle = Puzzle::new(island.map);
        let (start, outcome, ahead) = (place(puzzle.robot), Outcome::Blocked, Angle(0));
        Self {
            island,
            puzzle,
            now: 0,
            stepped_at: None,
            start,
            outcome,
            heading: ahead,
            facing: ahead,
            shot: None,
        }
    }

    /// Lets so many milliseconds pass.
    pub fn advance(&mut self, elapsed: u32) {
        self.now += elapsed;
        if self.puzzle.is_solved() && !self.is_walking() {
            self.heading = Angle(0);
        }
        // As a signed number, the difference of two angles is the shorter way round.
        let turn = i32::from((self.heading - self.facing).0 as i16);
        self.facing += Angle(((turn * elapsed.min(64) as i32) >> 6) as u16);
    }

    pub fn is_walking(&self) -> bool {
        self.outcome != Outcome::Blocked && self.since_step() < STEP_MS
    }

    /// Starts a step. One that is under way ends at once, so the robot keeps up with any player.
    pub fn step(&mut self, direction: Direction) -> Outcome {
        self.heading = match direction {
            Direction::Down => Angle(0),
            Direction::Right => Angle::QUARTER,
            Direction::Up => Angle::QUARTER * 2,
            Direction::Left => -Angle::QUARTER,
        };
        (self.start, self.stepped_at) = (place(self.puzzle.robot), Some(self.now));
        self.outcome = self.puzzle.step(direction);
        self.outcome
    }

    fn since_step(&self) -> u32 {
        self.now - self.stepped_at.unwrap_or(0)
    }

    pub fn draw(&mut self, stage: &mut Stage, shot: Shot) {
        let goal = place(self.puzzle.robot);
        let robot = self.start.towards(goal, share(self.since_step(), STEP_MS));
        if self.shot.replace(shot) != Some(shot) || !IS_FRUGAL {
            self.aim_camera(stage, shot, if IS_FRUGAL { goal } else { robot });
        }
        stage.draw_still(&raw const *self.island as u32, |stage| self.draw_island(stage));
        self.draw_robot(stage, robot, shot);
        for (number, &tile) in self.puzzle.lanterns.all().iter().enumerate() {
            let mut at = place(tile);
            if self.outcome == Outcome::Pushed(number) {
                at += robot - goal;
            }
            let is_lit = self.puzzle.is_lit(number);
            let mesh = if is_lit { &assets::LIT_LANTERN } else { &assets::DARK_LANTERN };
            stage.draw(mesh, &Matrix::translation(at), Color::WHITE);
            if is_lit && !IS_FRUGAL {
                draw_spark(stage, at, self.now + 400 * number as u32);
            }
        }
    }

    fn draw_island(&self, stage: &mut Stage) {
        for &tree in self.puzzle.trees.all() {
            stage.draw(&assets::TREE, &Matrix::translation(place(tree)), Color::WHITE);
        }
        // In a lower layer, the ground can never be drawn over what stands on it.
        stage.scene().layer -= 1;
        stage.draw(&self.island.ground, &Matrix::IDENTITY, Color::WHITE);
        for &plate in self.puzzle.plates.all() {
            stage.draw(&assets::PLATE, &Matrix::translation(place(plate)), Color::WHITE);
        }
    }

    fn draw_robot(&self, stage: &mut Stage, mut at: Vector<Number>, shot: Shot) {
        let pose = if self.is_walking() {
            assets::WALK.looped(self.now * 3 / 2)
        } else if self.puzzle.is_solved() && shot != Shot::Title {
            // It jumps for joy, once in each 1024 milliseconds.
            let time = (self.since_step() - STEP_MS) % 1024;
            let flight = share(time, 512);
            at.y = flight * (Number::ONE - flight) * number!(2);
            assets::JUMP.once(time)
        } else {
            assets::IDLE.looped(self.now)
        };
        let model = Matrix::rotation_y(self.facing).moved(at);
        stage.draw_posed(&assets::ROBOT, pose, &model, Color::WHITE);
    }

    fn aim_camera(&self, stage: &mut Stage, shot: Shot, robot: Vector<Number>) {
        // A camera that stands still goes straight to where a moving one comes to rest.
        let [now, since_step] = if IS_FRUGAL { [4096; 2] } else { [self.now, self.since_step()] };
        let sway = Angle((Fixed::sin(Angle(8) * now).to_bits() >> 4) as u16);
        let [columns, rows] = self.puzzle.size;
        let middle = place([columns - 1, rows - 1]) * number!(0.5);
        let follow = if IS_FRUGAL { number!(0) } else { number!(0.2) };
        let mut focus = middle.towards(robot, follow) + vector!(0, 0.2, 0);
        // The lens spans the screen's shorter side, so a narrow screen needs more distance.
        let [width, height] = stage.size();
        let mut distance = if width < height {
            number!(9.6)
        } else if 2 * width < 3 * height {
            number!(7.6)
        } else {
            number!(6.8)
        };
        let (mut pitch, mut yaw) = (const { Angle::degrees(40) }, const { Angle::degrees(-10) });
        match shot {
            Shot::Title => {
                (pitch, yaw) = (const { Angle::degrees(8) }, sway);
                (focus, distance) = (middle + vector!(0, 2.1, 0), number!(8));
            }
            Shot::Play => {
                // A new island rises out of the clouds.
                let rest = Number::ONE - share(now, 512);
                focus.y += rest * rest * number!(3);
            }
            Shot::Ending => {
                let time = since_step.min(1024);
                focus = focus.towards(robot + vector!(0.5, 1, 0), share(time, 1024));
                distance *= Number::ONE - share(time, 4096);
                pitch -= Angle(3) * time;
                yaw += Angle(((i32::from(sway.0 as i16) * time as i32) >> 10) as u16);
            }
        }
        let turn = Matrix::rotation_x(pitch) * Matrix::rotation_y(yaw);
        let back = Vector::new(Number::ZERO, Number::ZERO, distance);
        stage.scene().camera.set_view(turn.moved(-(turn.direction(focus) + back)));
    }
}

/// A spark that rises from the lantern at `foot`, over and over.
fn draw_spark(stage: &mut Stage, foot: Vector<Number>, time: u32) {
    let drift = Number::sin(Angle(48) * time) * number!(0.25);
    let rise = Vector::new(drift, number!(0.8) + share(time % 1024, 2048), Number::ZERO);
    stage.draw_billboard(assets::SPARK.frame((time / 256) as u16), foot + rise, number!(0.3));
}

/// The middle of a tile's top.
fn place([column, row]: Tile) -> Vector<Number> {
    Vector::whole(column, 0, row)
}

/// How much of `whole` has passed, from 0 to 1. With a power of two, this needs no division.
#[inline]
fn share(time: u32, whole: u32) -> Number {
    Number::from_fixed(Fixed::from_bits(((time.min(whole) << 16) / whole) as i32))
}
