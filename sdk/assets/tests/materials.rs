//! Material libraries as people have them.

use std::fs;

use tinpan::Color;
use tinpan_assets::{MeshFile, MeshOptions};

const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const LIBRARY: &str = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n";

/// Two triangles after `head`, which have these materials.
fn mesh(head: &str, [first, second]: [&str; 2]) -> String {
    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0";
    format!("{head}\n{square}\nusemtl {first}\nf 1 2 3\nusemtl {second}\nf 1 3 4\n")
}

/// The different colours of the mesh `obj` beside `files`, and its warnings.
fn load(obj: &str, files: &[(&str, &str)]) -> (Vec<Color>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [("mesh.obj", obj)].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let file = MeshFile::load(folder.path().join("mesh.obj")).unwrap();
    let prepared = file.prepare(&MeshOptions::default()).unwrap();
    let mut colors = prepared.colors;
    colors.sort_by_key(|color| !color.0);
    colors.dedup();
    (colors, file.warnings().iter().map(ToString::to_string).collect())
}

#[test]
fn a_library_is_found_however_it_is_named() {
    for (line, file) in [
        ("mtllib a.mtl", "a.mtl"),
        ("MTLLIB ./A.MTL # ours", "a.mtl"),
        ("mtllib my car #2.mtl", "my car #2.mtl"),
        ("mtllib \"my car.mtl\"", "my car.mtl"),
        (r"mtllib Paint\a.mtl", "paint/a.mtl"),
        (r"mtllib C:\Users\Me\a.mtl", "a.mtl"),
        ("mtllib empty.mtl a.mtl\nmtllib a.mtl", "a.mtl"),
    ] {
        let loaded = load(&mesh(line, ["red", "blue"]), &[(file, LIBRARY), ("empty.mtl", "")]);
        assert_eq!(loaded, (vec![RED, BLUE], String::new()), "{line}");
    }
}

#[test]
fn materials_read_alike_however_they_were_saved() {
    for (names, library) in [
        (["red", "blue"], "\u{feff}NEWMTL Red\r\n\tKD 1,0 0,0 0,0\r\nnewmtl BLUE\rkd 0 0 255 # so"),
        (["Paint #1", "Paint #2"], "newmtl Paint #2\nKd 0 0 1\nnewmtl Paint  #1\nKd 1 0 0 1"),
        (["a", "A"], "newmtl A\nKa 1 1 1\nKd 0 0 1\nKs 1 1 1\nnewmtl a\nKd 1.2 -1 0\nillum 2"),
    ] {
        let loaded = load(&mesh("mtllib a.mtl", names), &[("a.mtl", library)]);
        assert_eq!(loaded, (vec![RED, BLUE], String::new()), "{library}");
    }
    let textured = "newmtl a\nKd 0 0 0\nmap_Kd a.png\nnewmtl b\nKd 0.2";
    let loaded = load(&mesh("mtllib a.mtl", ["a", "b"]), &[("a.mtl", textured)]);
    assert_eq!(loaded.0, [Color::WHITE, Color::grey(51)]);
}

#[test]
fn paint_comes_before_materials_unless_it_is_all_white() {
    for (paint, wanted) in [("0 0 1", BLUE), ("1 1 1", RED)] {
        let obj = format!("v 0 0 0 {paint}\nv 1 0 0 {paint}\nv 0 1 0 {paint}\nusemtl red\nf 1 2 3");
        assert_eq!(load(&format!("mtllib a\n{obj}"), &[("a", LIBRARY)]).0, [wanted]);
    }
}

#[test]
fn what_leaves_a_face_white_is_named() {
    for (line, second, library, wanted) in [
        ("mtllib a.mtl gone.mtl", "green", LIBRARY, "\"gone.mtl\" is missing"),
        ("mtllib a.mtl", "green", LIBRARY, "the material \"green\""),
        (
            "mtllib a.mtl",
            "b",
            "newmtl red\nKd 1 0 0\nnewmtl b\nKd spectral b.rfl",
            "a.mtl\": line 4",
        ),
    ] {
        let (colors, warnings) = load(&mesh(line, ["red", second]), &[("a.mtl", library)]);
        assert!(colors == [Color::WHITE, RED] && warnings.contains(wanted), "{warnings}");
    }
    assert_eq!(load(&mesh("", ["None", "(null)"]), &[]).1, "");
}
