//! Materials, vertex colours, textures and colour maps.

use tinpan::Color;
use tinpan::mesh::Wrap;
use tinpan_meshes::gltf::png;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn color([red, green, blue, _]: [u8; 4]) -> Color {
    Color::rgb(red, green, blue)
}

/// Red and green over blue and white.
fn quarters() -> Vec<u8> {
    png(2, &[RED, GREEN, BLUE, WHITE])
}

/// A square that shows the part of `picture` from one corner to another.
fn textured(picture: &[u8], [left, top]: [f32; 2], [right, bottom]: [f32; 2]) -> Gltf {
    let mut file = square();
    let uvs = file.floats(&[[left, bottom], [right, bottom], [right, top], [left, top]]);
    let paint = json!({"baseColorTexture": {"index": file.texture(picture)}});
    primitive(&mut file)["attributes"]["TEXCOORD_0"] = uvs.into();
    primitive(&mut file)["material"] =
        file.push("materials", json!({"pbrMetallicRoughness": paint})).into();
    file
}

/// As hardware gets it, which shows its textures.
fn grouped(file: &MeshFile) -> PreparedMesh {
    file.prepare(&MeshOptions { strip_order: true, ..unscaled() }).unwrap()
}

fn for_hardware(file: &Gltf) -> PreparedMesh {
    grouped(&MeshFile::from_bytes(&file.glb()).unwrap())
}

/// The colour of a mesh that has one plain face.
#[track_caller]
fn flat(mesh: &PreparedMesh) -> Color {
    assert!(mesh.groups.is_empty() && mesh.uvs.is_empty() && mesh.shape.polygons.len() == 1);
    mesh.shape.colors[0]
}

#[test]
fn factors_and_vertex_colours_are_linear_light() {
    let mut file = square();
    primitive(&mut file)["attributes"]["COLOR_0"] = file.floats(&[[1.0, 0.5, 1.0]; 4]).into();
    assert_eq!(flat(&prepare(&file)), Color::rgb(255, 188, 255));
    let paint = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0, 0.5]}});
    primitive(&mut file)["material"] = file.push("materials", paint).into();
    assert_eq!(flat(&for_hardware(&file)), Color::rgb(188, 137, 0));

    file.json["materials"][0]["alphaMode"] = "BLEND".into();
    let glass = for_hardware(&file);
    assert_eq!((glass.colors[0], glass.groups[0].group.is_translucent), (Color(0x80BC_8900), true));
    file.json["materials"][0]["pbrMetallicRoughness"] = json!({});
    assert_eq!(flat(&for_hardware(&file)), Color::rgb(255, 188, 255));
    file.json["materials"][0] = json!({"emissiveFactor": [0, 0, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}});
    assert_eq!(flat(&prepare(&file)), color(BLUE));
}

#[test]
fn a_face_within_one_swatch_is_plain_and_the_transform_picks_which() {
    for (transform, wanted) in [
        (json!({}), RED),
        (json!({"offset": [0.5, 0]}), GREEN),
        (json!({"offset": [-2, 7.5]}), BLUE),
        (json!({"scale": [-1, -1]}), WHITE),
        (json!({"rotation": std::f64::consts::FRAC_PI_2}), BLUE),
        (json!({"texCoord": 1}), WHITE),
    ] {
        let mut file = textured(&quarters(), [0.0; 2], [0.5; 2]);
        primitive(&mut file)["attributes"]["TEXCOORD_1"] = file.floats(&[[0.7; 2]; 4]).into();
        let info = &mut file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        info["extensions"] = json!({"KHR_texture_transform": transform});
        assert_eq!(flat(&for_hardware(&file)), color(wanted), "{transform}");
    }
    for (mode, wanted) in [(10497, RED), (33071, GREEN), (33648, GREEN)] {
        let mut file = textured(&quarters(), [1.0, 0.0], [1.5, 0.5]);
        file.json["textures"][0]["sampler"] = file.push("samplers", json!({"wrapS": mode})).into();
        assert_eq!(flat(&for_hardware(&file)), color(wanted), "{mode}");
    }
}

#[test]
fn a_gradient_becomes_the_colours_of_the_corners() {
    let ramp = png(1, &Vec::from_iter((100..164).map(|level| [level, 0, 0, 255])));
    let mesh = for_hardware(&textured(&ramp, [0.0; 2], [1.0; 2]));
    assert!(flat(&mesh).channels()[0].abs_diff(132) <= 1);
    assert!([100, 163].iter().all(|&level| mesh.colors.contains(&Color::rgb(level, 0, 0))));
}

#[test]
fn detail_keeps_its_texture_however_faint_or_often_repeated() {
    let grain = |place: u32| [100 + (place.wrapping_mul(0x9E37_79B9) >> 28) as u8 * 2, 90, 0, 255];
    let sand = png(16, &Vec::from_iter((0..256).map(grain)));
    for (picture, repeats) in [(quarters(), 1.0), (quarters(), 64.0), (sand, 1.0)] {
        let file = textured(&picture, [0.0; 2], [repeats; 2]);
        let mesh = for_hardware(&file);
        assert!(mesh.groups[0].texture().is_some() && mesh.uvs.contains(&[repeats; 2]));
        let plain = MeshOptions { textured: false, strip_order: true, ..unscaled() };
        flat(&MeshFile::from_bytes(&file.glb()).unwrap().prepare(&plain).unwrap());
    }
}

#[test]
fn only_the_used_part_of_an_atlas_is_kept() {
    let texel = |place: usize| match (place % 8, place / 8) {
        (x @ 4..6, y @ 2..4) => [RED, GREEN, BLUE, WHITE][x % 2 + y % 2 * 2],
        _ => [9, 9, 9, 255],
    };
    let atlas = png(8, &Vec::from_iter((0..64).map(texel)));
    let part = for_hardware(&textured(&atlas, [0.5, 0.25], [0.75, 0.5]));
    let whole = for_hardware(&textured(&quarters(), [0.0; 2], [1.0; 2]));
    assert_eq!((part.groups[0].texture(), &part.uvs), (whole.groups[0].texture(), &whole.uvs));
    assert_eq!(part.groups[0].group.wrap, [Wrap::Clamp; 2]);
}

#[test]
fn alpha_means_what_the_material_says() {
    let with = |alpha: u8, mode: &str| {
        let mut file = textured(&png(2, &[RED, GREEN, BLUE, [9, 9, 9, alpha]]), [0.0; 2], [1.0; 2]);
        file.json["materials"][0]["alphaMode"] = mode.into();
        let group = for_hardware(&file).groups.remove(0);
        (group.texture(), group.group.is_translucent)
    };
    let (solid, holed) = (with(255, "OPAQUE"), with(0, "MASK"));
    assert!(solid != holed && !solid.1 && !holed.1 && with(100, "BLEND").1);
    assert!(
        [with(0, "OPAQUE"), with(128, "MASK"), with(255, "BLEND")].iter().all(|it| *it == solid)
    );
    assert!([with(127, "MASK"), with(0, "BLEND")].iter().all(|it| *it == holed));
}

/// A grey JPEG of 8 by 8 pixels at level 160, as its one coefficient says.
pub fn jpeg(side: u16) -> Vec<u8> {
    let segment = |kind: u8, body: &[u8]| [&[0xFF, kind, 0, body.len() as u8 + 2], body].concat();
    // A code of one bit for the one symbol.
    let codes =
        |table: u8, symbol: u8| segment(0xC4, &[&[table, 1][..], &[0; 15], &[symbol]].concat());
    let [high, low] = side.to_be_bytes();
    [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[8; 64]].concat()),
        segment(0xC0, &[8, high, low, high, low, 1, 1, 0x11, 0]),
        codes(0x00, 6),
        codes(0x10, 0),
        segment(0xDA, &[1, 1, 0, 0, 63, 0]),
        vec![0b0100_0000, 0xFF, 0xD9],
    ]
    .concat()
}

#[test]
fn a_texture_may_be_a_jpeg_beside_the_file() {
    let mut file = textured(b"", [0.0; 2], [1.0; 2]);
    file.json["images"][0] = json!({"uri": "Textures/a.png"});
    let mesh = load(&[("a.glb", &file.glb()), ("Textures/a.png", &jpeg(8))]).unwrap();
    assert_eq!(flat(&grouped(&mesh)), Color::grey(160));
    assert!(matches!(mesh.sources(), [path] if path.ends_with("Textures/a.png")));
}

fn obj(statement: &str, size: f32) -> MeshFile {
    let obj = format!(
        "mtllib paint/a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
         vt 0 0\nvt {size} 0\nvt {size} {size}\nvt 0 {size}\nusemtl a\nf 1/1 2/2 3/3 4/4\n"
    );
    let library = format!("newmtl a\r\n{statement}\r\n");
    let files: [(_, &[u8]); 4] = [
        ("a.obj", obj.as_bytes()),
        ("paint/a.mtl", library.as_bytes()),
        ("paint/my map.png", &quarters()),
        ("paint/old.tga", b"\0\0\x02"),
    ];
    load(&files).unwrap()
}

#[test]
fn an_obj_file_has_the_texture_of_map_kd() {
    for (statement, wanted) in [
        ("map_Kd my map.png", color(BLUE)),
        (r"MAP_KD C:\Art\My Map.PNG # blue", color(BLUE)),
        ("map_Kd -bm 1 -o 0.5 0.5 0 my map.png", color(GREEN)),
        ("map_Kd -s -1 1 -blendu off my map.png\nKd 0.5 0.5 0.5", Color::grey(128)),
        ("map_Kd -clamp on -s -1 1 1 my map.png", color(BLUE)),
    ] {
        let file = obj(statement, 0.5);
        assert_eq!((flat(&grouped(&file)), file.warnings()), (wanted, &[][..]), "{statement}");
        assert!(file.sources()[1].ends_with("paint/my map.png"));
    }
    let (own, gltf) =
        (grouped(&obj("map_Kd my map.png", 1.0)), textured(&quarters(), [0.0; 2], [1.0; 2]));
    assert_eq!(own.groups, for_hardware(&gltf).groups);

    // A program with its own texture gets the file's coordinates, and no colour from the map.
    let raw =
        obj("map_Kd my map.png", 0.5).prepare(&MeshOptions { uvs: true, ..unscaled() }).unwrap();
    assert!(
        raw.colors.is_empty() && raw.uvs.contains(&[0.5, 0.5]) && raw.uvs.contains(&[0.0, 1.0])
    );
}

#[test]
fn a_texture_that_an_obj_file_cannot_have_is_named() {
    for (name, wanted) in [("gone.png", "\"gone.png\" is missing"), ("old.tga", "old.tga\": not a")]
    {
        let file = obj(&format!("Kd 1 0 0\nmap_Kd {name}"), 1.0);
        assert!(file.warnings()[0].to_string().contains(wanted), "{:?}", file.warnings());
        assert!(flat(&grouped(&file)) == color(RED) && file.sources()[1].ends_with(name));
    }
}
