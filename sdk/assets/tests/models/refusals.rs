//! Files that are damaged, too large, or ask for what is not read.

use tinpan_assets::{ClipOptions, MeshScalar};

use super::*;

#[track_caller]
fn assert_refused(content: &[u8], wanted: &[&str]) {
    let message = load(&[("a.glb", content)]).unwrap_err();
    assert!(wanted.iter().all(|part| message.contains(part)), "{message}");
}

/// The robot, with the JSON at `pointer` replaced.
fn robot_with(pointer: &str, value: Value) -> Vec<u8> {
    let mut file = tinpan_meshes::robot_gltf();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    match (file.json.pointer_mut(parent).unwrap(), name.parse::<usize>()) {
        (list, Ok(index)) => list[index] = value,
        (object, _) => object[name] = value,
    }
    file.glb()
}

#[test]
fn each_refusal_names_its_cause() {
    for (pointer, value, wanted) in [
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "KHR_draco_mesh_compression",
        ),
        ("/asset/version", json!("1.0"), "glTF \"1.0\""),
        ("/images/0", json!({"uri": "Textures/gone.png"}), "\"Textures/gone.png\" is missing"),
        ("/images/0", json!({"uri": "data:image/png;base64,R0lGODlh"}), "a GIF"),
        ("/textures/0", json!({}), "no PNG or JPEG"),
        ("/nodes/10/children", json!([0]), "own ancestors"),
        ("/nodes/10/children", json!([1]), "more than one parent"),
        ("/nodes/11/mesh", json!(7), "no mesh 7"),
        ("/skins/0/joints", json!([0]), "its skin has 1"),
        ("/animations/1/samplers/0/output", json!(0), "the clip \"walk\": its keys need 27"),
        ("/scenes/0/nodes", json!([0]), "no triangles"),
    ] {
        assert_refused(&robot_with(pointer, value), &[wanted]);
    }
    assert_refused(square().text(Some("gone.bin")).as_bytes(), &["buffer \"gone.bin\" is missing"]);
    assert_refused(&square().glb()[..100], &["cut short", "has 100"]);
    assert_refused(b"Kaydara FBX Binary  \0", &["an FBX model", "as glTF"]);
    assert_refused(b"{\"frames\": []}", &["JSON"]);
    assert!(load(&[("a", &robot_with("/extensionsUsed", json!(["ACME_glitter"])))]).is_ok());
}

#[test]
fn an_address_is_refused_and_never_opened() {
    for uri in [
        "https://example.invalid/a.bin",
        "//example.invalid/a.bin",
        "%5C%5Cexample.invalid%5Ca.bin",
    ] {
        let (file, text) = (square(), square().text(Some(uri)));
        let message = load(&[("a.gltf", text.as_bytes()), ("a.bin", &file.bytes)]).unwrap_err();
        assert!(message.contains("example.invalid") && message.contains("only local"), "{message}");
    }
}

#[test]
fn what_a_header_claims_is_checked_before_it_is_allocated() {
    let claim = |list: &str, field: &str, value: u64| {
        let mut file = square();
        file.json[list][1][field] = value.into();
        file
    };
    assert_refused(&claim("accessors", "count", 1 << 40).glb(), &["2199023255552 bytes", "are 12"]);
    assert_refused(&claim("bufferViews", "byteLength", u64::MAX).glb(), &["there are 60"]);
    let mut zeros = claim("accessors", "count", 3_000_000_000);
    zeros.json["accessors"][1]["bufferView"] = Value::Null;
    assert_refused(&zeros.glb(), &["1000000000 triangles", "131070"]);

    let mut crowd = tinpan_meshes::robot_gltf();
    (crowd.json["nodes"], crowd.json["scene"]) =
        (json!(vec![json!({"mesh": 0}); 2000]), Value::Null);
    (crowd.json["scenes"], crowd.json["animations"]) = (json!([]), json!([]));
    assert_refused(&crowd.glb(), &["232000 triangles", "131070"]);

    for (side, wanted) in
        [(8000, "cannot hold 8000x8000"), (60_000, "60000x60000, and the limit is 8192")]
    {
        let mut file = tinpan_meshes::robot_gltf();
        file.json["images"][0]["bufferView"] = file.view(&paint::jpeg(side)).into();
        assert_refused(&file.glb(), &[wanted]);
    }
}

/// A JSON pointer to each number under `value`.
fn numbers(value: &Value, pointer: &str) -> Vec<String> {
    let under = |(name, own): (String, _)| numbers(own, &format!("{pointer}/{name}"));
    match value {
        Value::Number(_) => vec![pointer.into()],
        Value::Array(all) => (0..).map(|it| it.to_string()).zip(all).flat_map(under).collect(),
        Value::Object(all) => all.keys().cloned().zip(all.values()).flat_map(under).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_number_in_a_file_makes_the_loader_panic() {
    let mut file = square();
    file.json["nodes"][0] = json!({"mesh": 0, "skin": 0, "scale": [1, 1, 1], "rotation": QUARTER});
    let joint = file.push("nodes", json!({"children": [0], "translation": [1, 0, 0]}));
    file.push("skins", json!({"joints": [0, joint]}));
    let texture = file.texture(&tinpan_meshes::gltf::png(2, &[[0; 4], [255; 4]]));
    let paint = json!({"baseColorTexture": {"index": texture}, "baseColorFactor": [1, 1, 1, 1]});
    file.push(
        "materials",
        json!({"pbrMetallicRoughness": paint, "doubleSided": true, "alphaMode": "MASK"}),
    );
    let (joints, weights) =
        (file.shorts(&[[0, 1, 0, 0]; 4]), file.floats(&[[0.5, 0.5, 0.0, 0.0]; 4]));
    primitive(&mut file)["attributes"] =
        json!({"POSITION": 0, "TEXCOORD_0": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    primitive(&mut file)["material"] = 0.into();
    file.push("animations", json!({}));
    file.keys(0, (0, "translation"), &[0.0, 0.05], &[[0.0; 3], [1.0; 3]]);
    let mut loaded = 0;
    let mut run = |file: &Gltf| {
        let Ok(mesh) = MeshFile::from_bytes(&file.glb()) else { return };
        let clips = ClipOptions { rate_hz: Some(1), most_bytes: 2000, ..ClipOptions::default() };
        for (scalar, strip_order) in [(MeshScalar::Short, false), (MeshScalar::Float, true)] {
            let options = MeshOptions { strip_order, ..MeshOptions::default() };
            loaded += mesh.prepare_model(&options, &clips, scalar).iter().count();
        }
    };
    for pointer in
        numbers(&file.json, "").iter().filter(|it| !it.contains("/min") && !it.contains("/max"))
    {
        for number in [json!(0), json!(1), json!(3), json!(u32::MAX), json!(u64::MAX), json!(-1e38)]
        {
            let mut damaged = file.clone();
            *damaged.json.pointer_mut(pointer).unwrap() = number;
            run(&damaged);
        }
    }
    for word in 0..file.bytes.len() / 4 {
        for number in [f32::NAN, f32::MAX, -1e-40] {
            let mut damaged = file.clone();
            damaged.bytes[4 * word..][..4].copy_from_slice(&number.to_le_bytes());
            run(&damaged);
        }
    }
    assert!(loaded > 300, "only {loaded} got past the loader");
}
