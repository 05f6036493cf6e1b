//! The files in `assets/` are the generator's.

#[test]
fn the_committed_files_are_what_the_generator_writes() {
    for (name, bytes) in tinpan_songs::bundled() {
        let committed = std::fs::read(tinpan_songs::assets_dir().join(name)).unwrap();
        assert!(committed == bytes, "assets/{name} is stale: run `cargo run -p tinpan-songs`");
    }
}
