//! Many more rooms than the machines draw, through the portable renderer that their asm equals.

use tinpan::chunky::{Bytes, Chunky};
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};
use tinpan::raster::{Offscreen, Renderer, Workspace};
use tinpan::vertex::Short;
use tinpan::{Color, Graphics, Mesh, Shortage};

use super::*;

type Portable<'m, const COLORS: usize> = Renderer<'m, Offscreen<Chunky<'m, Bytes>, COLORS>, Short>;

/// What `draw` gathers, with room for so many `FACES`.
fn render<const COLORS: usize, const FACES: usize>(
    [width, height]: [u16; 2],
    draw: impl FnOnce(&mut Portable<COLORS>),
) -> (Picture, Option<Shortage>) {
    let (mut memory, mut workspace) = (vec![0; 240 * 80], Workspace::<0, FACES>::new());
    let surface = Offscreen::<_, COLORS>::new(Chunky::<Bytes>::new(&mut memory, width, height));
    let mut renderer = Renderer::<_, Short>::new(surface, &mut workspace);
    draw(&mut renderer);
    renderer.present();
    let Offscreen { canvas, palette } = renderer.surface();
    let places = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
    let rgb =
        places.flat_map(|(x, y)| palette[usize::from(canvas.pixel(x, y).unwrap())].channels());
    (
        Picture { width: width.into(), height: height.into(), rgb: rgb.collect() },
        renderer.shortage(),
    )
}

fn draw_room<const COLORS: usize>(renderer: &mut Portable<COLORS>, seed: u32) {
    let stored = meshes::<Short>(false).unwrap();
    let meshes = &std::array::from_fn(|index| stored[index].mesh());
    room::draw(renderer, meshes, seed, colors(COLORS == 16).into());
}

fn picture<const COLORS: usize>(size: [u16; 2], seed: u32) -> Picture {
    render::<COLORS, 1024>(size, |renderer| draw_room(renderer, seed)).0
}

#[test]
fn seeded_rooms_have_their_colours_and_no_cracks() {
    let mut faults = Vec::new();
    for seed in (1..=24).chain(room::TEXTURED..room::TEXTURED + 12) {
        let pictures = [picture::<256>([240, 160], seed), picture::<16>([160, 100], seed)];
        for (picture, has_few_colors) in pictures.iter().zip([false, true]) {
            if let Err(fault) = check(picture, seed, has_few_colors, false) {
                faults.push(format!("seed {seed}, {} across: {fault}", picture.width));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn textures_and_their_holes_are_right_through_a_depth_buffer() {
    for seed in room::TEXTURED..room::TEXTURED + 4 {
        let (picture, _) = render::<256, 1024>([240, 160], |renderer| {
            let memory = vec![0; renderer.depth_buffer_len()].leak();
            renderer.set_depth_buffer(memory);
            draw_room(renderer, seed);
        });
        check(&picture, seed, false, false).unwrap();
    }
}

#[test]
fn a_texture_that_is_three_pixels_off_is_noticed() {
    let mut picture = picture::<256>([240, 160], room::TEXTURED + 1);
    picture.rgb.rotate_left(3 * 3);
    let fault = check(&picture, room::TEXTURED + 1, false, false).unwrap_err();
    assert!(fault.to_string().contains("are wrong"), "{fault}");
}

/// One quad of 200 units with 100 repeats, from eyes that stand anywhere on it and lean.
#[test]
fn a_vast_floor_does_not_swim() {
    fn draw<G: Graphics>(graphics: &mut G, field: &Mesh<G::Scalar>, step: i16, size: Fixed) {
        let eye = [step * 97 - 600, 8 + step, 500 - step * 83].map(|part| Real::ratio(-part, 8));
        let step = i32::from(step);
        let turn = Matrix::rotation_z(Angle::degrees(step % 4 * 9))
            * Matrix::rotation_x(Angle::degrees(12 + step * 3))
            * Matrix::rotation_y(Angle::degrees(step * 67));
        let scene = graphics.scene();
        (scene.background, scene.lighting.ambient) = (Color::rgb(255, 0, 255), Color::WHITE);
        scene.lighting.lights = [None; _];
        scene.camera.set_view(turn * Matrix::translation(Vector::from(eye)));
        graphics.draw(field, &Matrix::scale(Real::from_fixed(size)), Color::WHITE);
    }
    let (own, exact) = (mesh::<Short>("field", false).unwrap(), mesh("field", true).unwrap());
    for step in 0..12 {
        let (picture, _) =
            render::<256, 8>([240, 160], |it| draw(it, &own.mesh(), step, Fixed::ONE));
        let mut caster = RayCaster::new(1.5, false);
        caster.wrap(&exact.mesh(), texture("paving").unwrap());
        // A shape's open borders are stretched by two of its steps, which are 1/64 here.
        draw(&mut caster, &exact.mesh(), step, Fixed::ratio(6402, 6400));
        let screen = Screen { zoom: 1, tolerance: 24.0, dithers: false, overlay: [0, 0] };
        compare(&picture, &caster, screen).unwrap_or_else(|fault| panic!("step {step}: {fault}"));
    }
}

#[test]
fn textured_faces_that_have_no_room_go_farthest_first() {
    let fence = mesh::<Short>("fence", false).unwrap();
    let draw = |renderer: &mut Portable<256>, places: std::ops::Range<i16>| {
        for place in places.rev() {
            let at = Vector::new(Fixed::ratio(place % 5 - 2, 2), -Fixed::ONE, Fixed::whole(-place));
            renderer.draw(&fence.mesh(), &Matrix::translation(at), Color::WHITE);
        }
    };
    let (crowded, shortage) = render::<256, 0>([240, 160], |it| draw(it, 0..200));
    let nearest = |count| render::<256, 64>([240, 160], |it| draw(it, 0..count)).0;
    assert!((28..=32).any(|count| nearest(count).rgb == crowded.rgb));
    assert!(render::<256, 337>([240, 160], |it| draw(it, 0..200)).1.is_none());
    assert!((337..450).contains(&shortage.unwrap().triangles), "{shortage:?}");
}

#[test]
fn one_crack_or_another_room_is_noticed() {
    let mut picture = picture::<256>([240, 160], 1);
    assert!(check(&picture, 3, false, false).unwrap_err().to_string().contains("are wrong"));
    picture.rgb[3 * (240 * 150 + 9)..][..3].copy_from_slice(&[255, 0, 255]);
    assert!(check(&picture, 1, false, false).unwrap_err().to_string().contains("(9, 150)"));
}
