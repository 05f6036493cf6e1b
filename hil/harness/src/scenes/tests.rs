//! Many more rooms than the machines draw, through the portable renderer that their asm equals.

use tinpan::Graphics;
use tinpan::chunky::{Bytes, Chunky};
use tinpan::raster::{Offscreen, Renderer, Workspace};
use tinpan::vertex::Short;

use super::*;

fn picture<const COLORS: usize>(size: [u16; 2], seed: u32) -> Picture {
    picture_with::<COLORS>(size, seed, false)
}

fn picture_with<const COLORS: usize>(
    [width, height]: [u16; 2],
    seed: u32,
    has_depths: bool,
) -> Picture {
    let stored = meshes::<Short>(false).unwrap();
    let meshes = &std::array::from_fn(|index| stored[index].mesh());
    let (mut memory, mut workspace) = (vec![0; 240 * 80], Workspace::<0, 1024>::new());
    let surface = Offscreen::<_, COLORS>::new(Chunky::<Bytes>::new(&mut memory, width, height));
    let mut renderer = Renderer::<_, Short>::new(surface, &mut workspace);
    if has_depths {
        let memory = vec![0; renderer.depth_buffer_len()].leak();
        renderer.set_depth_buffer(memory);
    }
    room::draw(&mut renderer, meshes, seed, colors(COLORS == 16).into());
    renderer.present();
    let Offscreen { canvas, palette } = renderer.surface();
    let places = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
    let rgb =
        places.flat_map(|(x, y)| palette[usize::from(canvas.pixel(x, y).unwrap())].channels());
    Picture { width: width.into(), height: height.into(), rgb: rgb.collect() }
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
        check(&picture_with::<256>([240, 160], seed, true), seed, false, false).unwrap();
    }
}

#[test]
fn a_texture_that_is_three_pixels_off_is_noticed() {
    let mut picture = picture::<256>([240, 160], room::TEXTURED + 1);
    picture.rgb.rotate_left(3 * 3);
    let fault = check(&picture, room::TEXTURED + 1, false, false).unwrap_err();
    assert!(fault.to_string().contains("are wrong"), "{fault}");
}

#[test]
fn one_crack_or_another_room_is_noticed() {
    let mut picture = picture::<256>([240, 160], 1);
    assert!(check(&picture, 3, false, false).unwrap_err().to_string().contains("are wrong"));
    picture.rgb[3 * (240 * 150 + 9)..][..3].copy_from_slice(&[255, 0, 255]);
    assert!(check(&picture, 1, false, false).unwrap_err().to_string().contains("(9, 150)"));
}
