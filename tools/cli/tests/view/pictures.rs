//! `tinpan view` and `tinpan info` for pictures.

use std::fs::{self, File};

use crate::common::Sandbox;
use crate::screenshot;

const SIZE: [usize; 2] = [21, 13];

/// Stripes of six colours, which no flip or shift leaves alike, with transparent holes.
fn pixel(x: usize, y: usize) -> [u8; 4] {
    let number = (x / 2 + y * y / 9) % 7;
    let [red, green, blue] = [1, 2, 4].map(|bit| if number & bit != 0 { 255 } else { 0 });
    [red, green, blue, if number == 0 { 0 } else { 255 }]
}

fn with_picture() -> Sandbox {
    let sandbox = Sandbox::new();
    let file = File::create(sandbox.path("stripes.dat")).unwrap();
    let mut encoder = png::Encoder::new(file, SIZE[0] as u32, SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgba);
    let data: Vec<_> =
        (0..SIZE[0] * SIZE[1]).flat_map(|it| pixel(it % SIZE[0], it / SIZE[0])).collect();
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    sandbox
}

#[test]
fn info_describes_a_picture_and_a_damaged_one_is_refused_before_any_build() {
    let sandbox = with_picture();
    let wanted = serde_json::json!({
        "format": "png", "width": 21, "height": 13, "colors": 6, "transparent": true,
    });
    assert_eq!(sandbox.json("info stripes.dat --json"), wanted);
    let whole = fs::read(sandbox.path("stripes.dat")).unwrap();
    fs::write(sandbox.path("cut.png"), &whole[..50]).unwrap();
    for command in ["info cut.png", "view cut.png --target gba --headless"] {
        let message = sandbox.fails(command);
        assert!(message.contains("cut.png") && message.contains("cut short"), "{message}");
    }
}

#[test]
#[ignore = "needs the emulators; `cargo xtask test` runs it"]
fn a_picture_is_shown_whole_and_magnified_in_software_and_as_a_texture() {
    let sandbox = with_picture();
    for target in ["gba", "dreamcast"] {
        sandbox.succeeds(&format!(
            "view stripes.dat --target {target} --headless --seconds 0.5 --screenshot out.png"
        ));
        let (screen, rgb) = screenshot(&sandbox);
        let zoom = (screen[0] / SIZE[0]).min(screen[1] / SIZE[1]);
        for (x, y) in (0..SIZE[0] * SIZE[1]).map(|it| (it % SIZE[0], it / SIZE[0])) {
            let middle =
                |axis: usize, own| (screen[axis] - zoom * SIZE[axis]) / 2 + zoom * own + zoom / 2;
            let found = &rgb[3 * (middle(1, y) * screen[0] + middle(0, x))..][..3];
            let wanted = match pixel(x, y) {
                [.., 0] => tinpan_viewer::BACKGROUND.channels(),
                [color @ .., _] => color,
            };
            let is_near =
                found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 8);
            assert!(is_near, "{target} has {found:?} at {x}, {y}");
        }
    }
}
