//! The game's files, and how much of them each machine can afford.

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

pub static TREE: Mesh = include_mesh!("assets/tree.obj", scale = 1);
pub static PLATE: Mesh = include_mesh!("assets/plate.obj", scale = 1);

/// Includes what has options that differ. They must be literals, which a macro can pass on.
macro_rules! include_scenery {
    (
        ground: $ground:tt, things: $things:tt, colors: [$title:tt, $sky:tt], dither: $dither:tt
        $(, poses: $poses:tt)?
    ) => {
        pub static TITLE: Image =
            include_image!("assets/title.png", fit = screen, colors = $title, dither = $dither);
        pub static SKY: Image =
            include_image!("assets/sky.png", fit = screen, colors = $sky, dither = $dither);

        pub static ROBOT: Mesh =
            include_mesh!("../../assets/robot.glb", scale = 0.66, textured = $things $(, rate = $poses)?);
        pub static DARK_LANTERN: Mesh =
            include_mesh!("assets/dark-lantern.obj", scale = 1, textured = $things);
        pub static LIT_LANTERN: Mesh =
            include_mesh!("assets/lit-lantern.obj", scale = 1, textured = $things);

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

// `ground` and `things` say whether each has its textures. `poses` are those of a second.
core::cfg_select! {
    feature = "frugal" => {
        include_scenery!(ground: true, things: false, colors: [12, 5], dither: true, poses: 8);
    }
    feature = "plain-ground" => {
        include_scenery!(ground: false, things: true, colors: [64, 48], dither: false);
    }
    _ => {
        include_scenery!(ground: true, things: true, colors: [64, 48], dither: true);
    }
}

/// With 16 colours, these join the sky's five and the background.
pub const PALETTE: [Color; 10] = [
    Color::rgb(109, 182, 73),
    Color::rgb(73, 146, 73),
    Color::rgb(0, 73, 73),
    Color::rgb(146, 73, 36),
    Color::rgb(219, 36, 36),
    Color::rgb(109, 109, 182),
    Color::rgb(182, 182, 219),
    Color::rgb(255, 146, 36),
    Color::rgb(255, 219, 73),
    Color::rgb(255, 255, 219),
];

pub const IDLE: Clip = ROBOT.clip("idle");
pub const WALK: Clip = ROBOT.clip("walk");
pub const JUMP: Clip = ROBOT.clip("jump");
