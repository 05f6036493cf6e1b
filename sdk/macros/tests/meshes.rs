//! `mesh!` gives what the loader prepares.

use tinpan::Mesh;
use tinpan::vertex::{Short, Stored};
use tinpan_assets::{MeshFile, MeshOptions, StoredMesh};
use tinpan_macros::mesh;

#[test]
fn each_scalar_gets_the_prepared_mesh() {
    static SHORT: Mesh<Short> = mesh!(tinpan, Short, 60, 120, "../../assets/ring.obj");
    static FLOAT: Mesh<f32> =
        mesh!(tinpan, f32, 1_000, 120, "../../assets/ring.obj", scale = 2.5, strip_order = true,);
    let file = MeshFile::load(tinpan_songs::assets_dir().join("ring.obj")).unwrap();

    let stored = StoredMesh::<Short>::new(file.prepare(&MeshOptions::default()).unwrap());
    let Mesh { positions, normals, strips, bounds, shape, .. } = stored.mesh();
    assert_eq!((SHORT.positions, SHORT.normals), (positions, normals));
    assert_eq!((SHORT.strips, SHORT.bounds, SHORT.shape), (strips, bounds, shape));

    let options = MeshOptions { scale: Some(2.5), strip_order: true, ..MeshOptions::default() };
    let prepared = file.prepare(&options).unwrap();
    assert!(FLOAT.positions.iter().map(|it| it.load().parts()).eq(prepared.positions));
    assert!(FLOAT.normals.iter().map(|it| it.load().parts()).eq(prepared.normals));
    assert_eq!((FLOAT.strips.indices, FLOAT.bounds), (&*prepared.indices, prepared.bounds));
    assert_eq!(FLOAT.positions.as_ptr().addr() % 32, 0);
}
