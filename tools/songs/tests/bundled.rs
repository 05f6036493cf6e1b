//! The songs and sounds in the repository are the generator's.

#[test]
fn the_committed_files_are_what_the_generator_writes() {
    for (path, bytes) in tinpan_songs::files() {
        let is_current = std::fs::read(&path).unwrap() == bytes;
        assert!(is_current, "{} is stale: run `cargo run -p tinpan-songs`", path.display());
    }
}
