//! `tinpan info` and `tinpan pack` of the packs that do not load as one asset: a mesh, which no
//! longer has the faces of its file, and a bank.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tinpan_assets::{Pack, PackKind};

/// The bytes of the file at `path`, if that is the pack of a mesh or a bank.
pub fn mesh_or_bank(path: &Path) -> Result<Option<Vec<u8>>> {
    let context = || path.display().to_string();
    let Ok(bytes) = tinpan_assets::read_file(path) else { return Ok(None) };
    let pack = Pack::read(&bytes).transpose().with_context(context)?;
    Ok(pack
        .is_some_and(|pack| matches!(pack.kind, PackKind::Mesh | PackKind::Bank))
        .then_some(bytes))
}

/// `bytes` are from [`mesh_or_bank`].
pub fn open(bytes: &[u8]) -> Pack<'_> {
    Pack::read(bytes).and_then(Result::ok).expect("it has been checked")
}

pub fn facts(pack: &Pack) -> Vec<(&'static str, Value)> {
    if let (PackKind::Bank, [songs, sounds, ..]) = (pack.kind, pack.fields) {
        return vec![("format", json!("pack")), ("songs", json!(songs)), ("sounds", json!(sounds))];
    }
    let [vertices, _, _, _, indices, strips, ..] = pack.fields;
    vec![
        ("format", json!("pack")),
        ("vertices", json!(vertices)),
        ("triangles", json!(indices.saturating_sub(strips.saturating_mul(2)))),
        ("drawn_vertices", json!(vertices)),
        ("strips", json!(strips)),
    ]
}
