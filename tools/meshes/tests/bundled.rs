//! The meshes in `assets/` are the generator's.

#[test]
fn the_committed_meshes_are_what_the_generator_writes() {
    for (path, text) in tinpan_meshes::bundled() {
        let is_current = std::fs::read_to_string(&path).unwrap().lines().eq(text.lines());
        assert!(is_current, "{} is stale: run `cargo run -p tinpan-meshes`", path.display());
    }
}
