//! glTF files through `tinpan info` and `tinpan view`.

use serde_json::json;
use tinpan_meshes::gltf::{Gltf, png};

use super::*;

const CLIP: &str = "part \"1\"";

/// Two squares in the middle, in the colour of `paint.png`. A clip moves one to the left by its
/// node, and stretches the other to the right by its skin.
fn squares() -> Vec<u8> {
    let mut file = Gltf::default();
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let attributes = json!({
        "POSITION": file.floats(&corners),
        "JOINTS_0": file.shorts(&[[0, 1, 0, 0]; 4]),
        "WEIGHTS_0": file.floats(&[0.5, 1.0, 0.5, 1.0].map(|it| [1.0 - it, it, 0.0, 0.0])),
    });
    file.json["meshes"] =
        json!([{"primitives": [{"attributes": attributes, "mode": 5, "material": 0}]}]);
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    (file.json["textures"], file.json["images"]) =
        (json!([{"source": 0}]), json!([{"uri": "paint.png"}]));
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "skin": 0}, {}, {}]);
    (file.json["skins"], file.json["animations"]) =
        (json!([{"joints": [2, 3]}]), json!([{"name": CLIP}]));
    file.keys(0, (0, "translation"), &[0.0, 0.1], &[[-2.0, 0.0, 0.0]; 2]);
    file.keys(0, (3, "translation"), &[0.0, 0.1], &[[3.0, 0.0, 0.0]; 2]);
    file.glb()
}

#[test]
#[ignore = "needs the emulators; `cargo xtask test` runs it"]
fn a_clip_moves_nodes_and_skins_and_a_changed_texture_is_built() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("squares.glb"), squares()).unwrap();
    for (target, channel) in [("gba", 0), ("gba", 1), ("atari-ste", 0), ("dreamcast", 0)] {
        let paint = std::array::from_fn(|at| if at == channel || at == 3 { 255 } else { 0 });
        fs::write(sandbox.path("paint.png"), png(1, &[paint])).unwrap();
        sandbox.json(&format!(
            "view squares.glb --target {target} --headless --json --seconds 0.3 --angle 0 \
             --distance 6 --screenshot out.png --animation {}",
            CLIP.replace(' ', "~")
        ));
        let ([width, height], rgb) = screenshot(&sandbox);
        // The file's unit is about a seventh of the screen's height.
        let is_painted = |x: f64| {
            let column = (width as f64 / 2.0 + x * height as f64 / 7.0) as usize;
            let pixel = &rgb[3 * (height / 2 * width + column)..][..3];
            pixel[channel] > 60 && pixel[1 - channel] < 20
        };
        let found = [-3.5, -2.0, 0.0, 1.0, 3.0].map(is_painted);
        assert_eq!(found, [false, true, false, true, true], "{target}");
    }
}

#[test]
fn info_lists_the_clips_and_view_names_what_is_not_there() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("robot.obj"), tinpan_meshes::robot()).unwrap();
    let facts = sandbox.json("info robot.obj --json");
    assert!(facts["format"] == "glb" && facts["triangles"] == 116 && facts["materials"] == 1);
    assert_eq!(facts["animations"], json!(["idle", "walk", "jump"]));

    let message = sandbox.fails("view robot.obj --target gba --headless --animation run");
    assert!(message.contains("no clip \"run\"") && message.contains("\"walk\""), "{message}");
    fs::write(sandbox.path("squares.glb"), squares()).unwrap();
    let message = sandbox.fails("view squares.glb --target gba --headless");
    assert!(message.contains("squares.glb") && message.contains("\"paint.png\" is missing"));
}
