//! The game's files, and the one place where it differs between machines.

use tinpan_game::prelude::*;

pub static SONG: Song = include_song!("assets/dusk.mod");
pub static STEP: Sound = include_sound!("assets/step.wav");
pub static PUSH: Sound = include_sound!("assets/push.wav");
pub static CHIME: Sound = include_sound!("assets/chime.wav");
pub static FANFARE: Sound = include_sound!("assets/fanfare.wav");

pub static LAMPS: Image = include_image!("assets/lamps.png", frames = 2);
pub static SPARK: Image = include_image!("assets/spark.png", frames = 4);

/// An island's map, its model, and a way to solve it.
pub struct Island {
    /// Rows of tiles: `.` is grass, `T` a tree, `o` a plate, `L` a lantern, `*` both, `@` the robot.
    pub map: &'static str,
    pub ground: Mesh,
    /// The first letter of each direction in turn.
    pub solution: &'static [u8],
}

/// Includes the models and backdrops. The options are literals, which a macro can pass on.
macro_rules! include_scenery {
    (textured_ground: $ground:tt, textured_things: $things:tt, sky_colors: $colors:tt) => {
        pub static TITLE: Image = include_image!("assets/title.png", fit = screen, colors = $colors, dither = true);
        pub static SKY: Image = include_image!("assets/sky.png", fit = screen, colors = $colors, dither = true);

        pub static ROBOT: Mesh = include_mesh!("../../assets/robot.glb", scale = 0.66, textured = $things);
        pub static TREE: Mesh = include_mesh!("assets/tree.obj", scale = 1);
        pub static DARK_LANTERN: Mesh = include_mesh!("assets/dark-lantern.obj", scale = 1, textured = $things);
        pub static LIT_LANTERN: Mesh = include_mesh!("assets/lit-lantern.obj", scale = 1, textured = $things);

        /// Where the robot waits under the title.
        pub static ISLET: Island = Island {
            map: include_str!("../assets/islet.txt"),
            ground: include_mesh!("assets/islet.obj", scale = 1, textured = $ground),
            solution: b"",
        };
        pub static ISLANDS: [Island; 3] = [
            Island {
                map: include_str!("../assets/island1.txt"),
                ground: include_mesh!("assets/island1.obj", scale = 1, textured = $ground),
                solution: b"URRDRU",
            },
            Island {
                map: include_str!("../assets/island2.txt"),
                ground: include_mesh!("assets/island2.obj", scale = 1, textured = $ground),
                solution: b"ULUURRRDRDLLLUDL",
            },
            Island {
                map: include_str!("../assets/island3.txt"),
                ground: include_mesh!("assets/island3.obj", scale = 1, textured = $ground),
                solution: b"RULRRRULDLULDLU",
            },
        ];
    };
}

core::cfg_select! {
    any(feature = "atari-st", feature = "desktop-atari-st") => {
        include_scenery!(textured_ground: false, textured_things: false, sky_colors: 5);
    }
    any(feature = "gba", feature = "desktop-gba") => {
        include_scenery!(textured_ground: false, textured_things: true, sky_colors: 40);
    }
    _ => {
        include_scenery!(textured_ground: true, textured_things: true, sky_colors: 40);
    }
}

pub const IDLE: Clip = ROBOT.clip("idle");
pub const WALK: Clip = ROBOT.clip("walk");
pub const JUMP: Clip = ROBOT.clip("jump");
