//! Containers, nodes and accessors.

use base64::Engine;
use tinpan_assets::{Asset, Format};

use super::*;

#[test]
fn every_way_to_save_a_model_gives_the_same_mesh() {
    let (file, wanted) = (square(), prepare(&square()));
    assert_near(&places(&wanted), &SQUARE);
    assert_eq!(wanted.shape.polygons.len(), 1);

    let encoded = base64::engine::general_purpose::STANDARD.encode(&file.bytes);
    let inside = file.text(Some(&format!("data:application/octet-stream;base64,{encoded}")));
    let wide =
        Vec::from_iter(format!("\u{feff}{inside}").encode_utf16().flat_map(u16::to_le_bytes));
    let mut wrong_length = file.glb();
    wrong_length[8..12].fill(0);
    for (format, content) in [
        (Format::Glb, [&file.glb()[..], b"a tag that was added"].concat()),
        (Format::Glb, wrong_length),
        (Format::Gltf, format!("\u{feff}\r\n{inside}\r\n").into()),
        (Format::Gltf, wide),
        (Format::Gltf, file.text(Some("Data/my%20shape.bin")).into()),
        (Format::Gltf, file.text(Some(r"data\MY SHAPE.BIN")).into()),
    ] {
        let mesh = load(&[("a.obj", &content), ("Data/my shape.bin", &file.bytes)]).unwrap();
        assert_eq!((mesh.format(), &mesh.prepare(&unscaled()).unwrap()), (format, &wanted));
    }
    assert_eq!(Asset::from_bytes(inside.as_bytes()).unwrap().format(), Format::Gltf);
}

#[test]
fn the_files_beside_a_model_are_its_sources() {
    let file = square();
    let mesh = load(&[("a.gltf", file.text(Some("a.bin")).as_bytes()), ("a.bin", &file.bytes)]);
    assert!(matches!(mesh.unwrap().sources(), [path] if path.ends_with("a.bin")));
}

#[test]
fn nodes_place_their_children_and_only_the_scene_is_drawn() {
    let mut file = square();
    file.json["nodes"][0]["scale"] = json!([2, 1, 1]);
    file.push("nodes", json!({"children": [0], "rotation": QUARTER, "translation": [5, 0, 0]}));
    let lift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1];
    file.push("nodes", json!({"children": [1], "matrix": lift}));
    file.push("nodes", json!({"mesh": 0, "name": "in no scene"}));
    (file.json["scenes"], file.json["scene"]) = (json!([{}, {"nodes": [2]}]), json!(1));
    let wanted = [[5.0, 0.0, 3.0], [5.0, 2.0, 3.0], [4.0, 2.0, 3.0], [4.0, 0.0, 3.0]];
    assert_near(&places(&prepare(&file)), &wanted);
}

/// The z of twice the area of each triangle, which is positive if it looks along z.
fn facing(mesh: &PreparedMesh) -> Vec<f32> {
    let (places, in_order) = (places(mesh), mesh.in_order);
    let strips = tinpan::mesh::Strips { indices: &mesh.indices, lengths: &mesh.lengths, in_order };
    let area =
        |[a, b, c]: [Point; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    strips
        .triangles()
        .map(|it| area(it.map(|corner| places[usize::from(corner)])).round())
        .collect()
}

#[test]
fn strips_fans_and_mirrored_nodes_keep_their_fronts() {
    for (mode, corners, mirror) in
        [(5, [0, 1, 3, 2], 1), (6, [0, 1, 2, 3], 1), (6, [0, 1, 2, 3], -1)]
    {
        let mut file = square();
        primitive(&mut file)["indices"] = file.shorts(&corners.map(|it| [it])).into();
        primitive(&mut file)["mode"] = mode.into();
        file.json["nodes"][0]["scale"] = json!([mirror, 1, 1]);
        let mesh = prepare(&file);
        assert_eq!(facing(&mesh), [1.0; 2]);
        assert_near(&mesh.normals, &[[0.0, 0.0, 1.0]]);
    }
}

#[test]
fn accessors_may_be_quantised_interleaved_and_sparse() {
    let mut file = square();
    let full = u16::MAX;
    let positions = file.shorts(&[[0, 0, 0, 9], [full, 0, 0, 9], [0, 0, 0, 9], [0, full, 0, 9]]);
    let view = file.json["bufferViews"].as_array().unwrap().len() - 1;
    file.json["bufferViews"][view]["byteStride"] = 8.into();
    let (place, value) = (file.view(&[2]), file.view(&[255, 255, 255, 255, 0, 0]));
    let own = &mut file.json["accessors"][positions];
    (own["type"], own["normalized"]) = (json!("VEC3"), json!(true));
    own["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": place, "componentType": 5121},
        "values": {"bufferView": value},
    });
    primitive(&mut file)["attributes"]["POSITION"] = positions.into();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_eq!(prepare(&file), prepare(&square()));
}

#[test]
fn a_double_sided_face_gets_a_back_only_where_that_can_be_seen() {
    let mut file = square();
    primitive(&mut file)["material"] = file.push("materials", json!({"doubleSided": true})).into();
    assert_eq!(facing(&prepare(&file)).iter().sum::<f32>(), 0.0);
    assert_eq!(prepare(&file).shape.polygons.len(), 2);
    let fronts = MeshOptions { double_sided: false, ..unscaled() };
    let loaded = MeshFile::from_bytes(&file.glb()).unwrap();
    assert_eq!((loaded.triangles(), facing(&loaded.prepare(&fronts).unwrap())), (2, vec![1.0; 2]));

    // A label on a wall has no back, and the wall has.
    file.push("nodes", json!({"mesh": 0, "scale": [9, 9, 1], "translation": [-4, -4, -0.01]}));
    assert_eq!(prepare(&file).shape.polygons.len(), 3);

    let closed = MeshFile::from_bytes(&tinpan_meshes::robot()).unwrap().prepare(&fronts);
    let mut robot = tinpan_meshes::robot_gltf();
    robot.json["materials"][0]["doubleSided"] = true.into();
    assert_eq!(prepare(&robot), closed.unwrap());
}
