//! The inside of a closed room, whose floor, walls and ceiling are many meshes that only touch.
//!
//! Tiles of two sizes meet, so corners lie on other tiles' edges. Those round the eye are clipped.
//! Crates stand on the floor, some of them mirrored, and one beyond a wall is in a higher layer.
//! In a textured room the tiles are paved, and fences with holes stand in place of the crates.

use tinpan::fixed::{Angle, Matrix, Vector};
use tinpan::vertex::Light;
use tinpan::{Color, Fog, Graphics, Shading};

use crate::{Meshes, Model, at, length};

/// Like none of the room's colours, so that a crack shows.
const BACKGROUND: Color = Color::rgb(255, 0, 255);

/// Half the room's width, and its height, in 256ths of a unit, as are all lengths here.
const SIDE: i32 = 1536;

/// The first seed of a room with textures.
pub const TEXTURED: u32 = 128;

struct Random(u32);

impl Random {
    fn below(&mut self, end: u16) -> u16 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (((self.0 >> 16) * u32::from(end)) >> 16) as u16
    }

    fn within(&mut self, reach: u16) -> i32 {
        i32::from(self.below(2 * reach)) - i32::from(reach)
    }
}

/// Draws the room of this `seed`, which has fog if that is even, in up to so many `colors` of 32.
pub fn draw<G: Graphics>(graphics: &mut G, meshes: &Meshes<G>, seed: u32, colors: u16) {
    let random = &mut Random(seed.wrapping_mul(0x9E37_79B9));
    let [tile, thing] =
        if seed < TEXTURED { [Model::Slab, Model::Crate] } else { [Model::Paving, Model::Fence] };
    let scene = graphics.scene();
    (scene.background, scene.shading, scene.layer) = (BACKGROUND, Shading::Flat, 0);
    // Together they reach full light and no more, past which only a Dreamcast would go.
    scene.lighting.ambient = Color::grey(105);
    scene.lighting.lights[0] = Some(Light { towards: at(-2, 3, -4), color: Color::grey(150) });
    scene.fog = seed.is_multiple_of(2).then(|| Fog { start: length(SIDE), end: length(4 * SIDE) });
    scene.camera.set_field(Angle::degrees(70));
    let eye = at(random.within(900), 500 + random.within(300), random.within(200) - 1250);
    scene.camera.look_at(eye, at(random.within(700), 300 + random.within(300), 0));

    // The crates have two colours of their own.
    let tints = [(); 30].map(|()| {
        let [red, green, blue] = [(); 3].map(|()| 40 + random.below(216) as u8);
        Color::rgb(red, green.max(red.min(blue)), blue)
    });
    let mut tints =
        tints[..if seed < TEXTURED { usize::from(colors - 2) } else { 0 }].iter().cycle();
    let (right, back) = (Matrix::rotation_z, Matrix::rotation_x);
    let (quarter, half) = (Angle::QUARTER, Angle::degrees(180));
    // Each side as a floor that is turned, with its middle and its tiles along the two edges.
    for (turn, middle, [across, along]) in [
        (Matrix::IDENTITY, at(0, 0, 0), [4, 3]),
        (right(half), at(0, SIDE, 0), [2, 2]),
        (right(quarter), at(SIDE, SIDE / 2, 0), [-2, 3]),
        (right(-quarter), at(-SIDE, SIDE / 2, 0), [-1, 4]),
        (back(quarter), at(0, SIDE / 2, SIDE), [3, -2]),
        (back(-quarter), at(0, SIDE / 2, -SIDE), [1, -1]),
    ] {
        // A negative count is of tiles up a wall, which is half as high as it is wide.
        let reach = |count: i32| if count < 0 { SIDE / 2 / -count } else { SIDE / count };
        let place = |index: i32, count: i32| (2 * index + 1 - count.abs()) * reach(count);
        let size = Matrix::stretch(at(reach(across), 256, -reach(along)));
        for (x, z) in (0..i32::abs(across)).flat_map(|x| (0..i32::abs(along)).map(move |z| (x, z)))
        {
            let model = turn.moved(middle) * size.moved(at(place(x, across), 0, place(z, along)));
            let tint = tints.next().copied().unwrap_or(Color::WHITE);
            graphics.draw(&meshes[tile as usize], &model, tint);
        }
    }

    let mut draw_crate = |graphics: &mut G, x: i32, ahead: i32| {
        let size = 100 + random.within(50);
        let stretch = at(if random.below(2) == 0 { size } else { -size }, size, -size);
        let model = Matrix::rotation_y(Angle(random.below(u16::MAX))) * Matrix::stretch(stretch);
        let place: Vector<_> = at(x + random.within(100), 0, ahead + random.within(100));
        graphics.draw(&meshes[thing as usize], &model.moved(place), Color::WHITE);
    };
    for (x, ahead) in [(-900, -200), (0, 0), (800, -300), (-500, 900), (600, 800)] {
        draw_crate(graphics, x, ahead);
    }
    graphics.scene().layer = 1;
    draw_crate(graphics, 0, SIDE + 400);
}
