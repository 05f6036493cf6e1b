//! `tinpan info` and `tinpan pack` of a mesh's pack, which no longer has the faces of its file.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tinpan_assets::{Pack, PackKind};

/// The bytes of the file at `path`, if that is the pack of a mesh.
pub fn mesh_pack(path: &Path) -> Result<Option<Vec<u8>>> {
    let context = || path.display().to_string();
    let Ok(bytes) = tinpan_assets::read_file(path) else { return Ok(None) };
    let pack = Pack::read(&bytes).transpose().with_context(context)?;
    Ok(pack.is_some_and(|pack| pack.kind == PackKind::Mesh).then_some(bytes))
}

/// `bytes` are from [`mesh_pack`].
pub fn open(bytes: &[u8]) -> Pack<'_> {
    Pack::read(bytes).and_then(Result::ok).expect("it has been checked")
}

pub fn facts(pack: &Pack) -> Vec<(&'static str, Value)> {
    let [vertices, _, _, _, indices, strips, ..] = pack.fields;
    vec![
        ("format", json!("pack")),
        ("vertices", json!(vertices)),
        ("triangles", json!(indices.saturating_sub(strips.saturating_mul(2)))),
        ("drawn_vertices", json!(vertices)),
        ("strips", json!(strips)),
    ]
}
