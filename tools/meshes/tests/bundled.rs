//! The meshes in `assets/` are the generator's.

#[test]
fn the_committed_meshes_are_what_the_generator_writes() {
    for (path, bytes) in tinpan_meshes::bundled() {
        let own = std::fs::read(&path).unwrap();
        // A checkout may have changed the line ends of a text.
        let is_current = match (str::from_utf8(&own), str::from_utf8(&bytes)) {
            (Ok(own), Ok(text)) => own.lines().eq(text.lines()),
            _ => own == bytes,
        };
        assert!(is_current, "{} is stale: run `cargo run -p tinpan-meshes`", path.display());
    }
}
