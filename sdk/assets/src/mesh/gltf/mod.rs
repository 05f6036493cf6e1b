//! Reads glTF 2.0, as JSON or in its binary container, GLB.
//!
//! `gltf-json` gives the schema. Every index and range is checked here as it is used, so a part of
//! the file that is not drawn can be damaged or missing.

mod data;
mod nodes;
mod primitives;
mod surfaces;

use std::path::Path;
use std::sync::Arc;

use gltf_json::root::Get;
use gltf_json::validation::Checked;
use gltf_json::{Index, Root};
use serde_json::Value;

use super::geometry::span;
use super::model::backs;
use super::{GLB_MAGIC, MeshFile};
use crate::Format;
use data::Data;
use primitives::Gatherer;

/// A value, or a message that says what is wrong with the file.
type Outcome<T> = Result<T, String>;

/// What a file may require. The last two say only how to light it, which the scene decides.
const EXTENSIONS: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_lights_punctual",
];

/// Files that it names are looked for from the folder of `path`.
pub fn load(bytes: &[u8], path: Option<&Path>) -> Outcome<MeshFile> {
    let is_binary = bytes.starts_with(GLB_MAGIC);
    let (text, chunk) = if is_binary { chunks(bytes)? } else { (bytes, None) };
    let root = schema(text)?;
    let mut data = Data::new(&root, chunk, path.and_then(Path::parent));
    let rig = nodes::rig(&mut data)?;
    let shown = nodes::shown(&data, &rig)?;
    let mut gatherer = Gatherer::new(data, rig);
    gatherer.add(&shown)?;
    let Gatherer { data, rig, surfaces, mut triangles, two_sided, vertices, has_uvs, .. } =
        gatherer;

    let (rest, unfolded) = (rig.at_rest(), rig.unfolded(|_| true));
    let is_mirrored = |joint| rig.bone(&unfolded, joint).determinant() < 0.0;
    let posed: Vec<_> = rig.bindings.iter().map(rig.poser(&rest)).collect();
    for triangle in &mut triangles {
        for vertex in triangle.iter_mut() {
            (vertex.position, vertex.normal) = posed[vertex.binding as usize];
        }
        if is_mirrored(rig.bindings[triangle[0].binding as usize].influences[0].0) {
            triangle.swap(1, 2);
        }
    }
    if !posed.iter().flat_map(|(position, _)| position).all(|part| part.abs() < 1e100) {
        return Err("a vertex has a position that is not a finite number".into());
    }
    backs::add(&mut triangles, &two_sided);
    let corners = span(triangles.iter().flatten().map(|vertex| vertex.position));
    let file = MeshFile::within(triangles, corners);
    if !file.half_edge.is_normal() {
        return Err("its scene has no triangles with any size".into());
    }
    Ok(MeshFile {
        format: if is_binary { Format::Glb } else { Format::Gltf },
        vertices,
        materials: surfaces.count(),
        sources: data.sources(),
        has_uvs,
        surfaces: surfaces.materials,
        textures: surfaces.textures.into_pictures(),
        rig: Some(Arc::new(rig)),
        ..file
    })
}

/// The JSON and the binary chunk of a GLB file. The length in its header is not needed.
fn chunks(bytes: &[u8]) -> Outcome<(&[u8], Option<&[u8]>)> {
    let cut_short =
        |needed| format!("it is cut short: it needs {needed} bytes, and has {}", bytes.len());
    let word = |at: usize| {
        let word =
            bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_short(at + 4))?;
        Outcome::Ok(u32::from_le_bytes(*word) as usize)
    };
    if word(4)? != 2 {
        return Err(format!("it is GLB version {}, not 2: export it again", word(4)?));
    }
    let (mut text, mut chunk, mut at) = (None, None, 12);
    while text.is_none() || chunk.is_none() && at + 8 <= bytes.len() {
        let end = word(at)?.saturating_add(at + 8);
        let content = bytes.get(at + 8..end).ok_or_else(|| cut_short(end));
        match bytes.get(at + 4..at + 8) {
            Some(b"JSON") => text = text.or(Some(content?)),
            Some(b"BIN\0") => chunk = chunk.or(Some(content?)),
            _ if text.is_some() && content.is_err() => break,
            _ => drop(content?),
        }
        at = end;
    }
    Ok((text.unwrap_or_default(), chunk))
}

fn schema(text: &[u8]) -> Outcome<Root> {
    let (text, ..) = encoding_rs::UTF_8.decode(text);
    let mut json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|cause| format!("its JSON is damaged: {cause}"))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.split('.').next() == Some("2") => {}
        Some(version) => return Err(format!("it is glTF {version:?}, not 2: export it again")),
        None => return Err("it is JSON, but has no `asset.version` as glTF does".into()),
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    let lacking = required.filter_map(Value::as_str).filter(|it| !EXTENSIONS.contains(it));
    let lacking: Vec<_> = lacking.map(|name| name.escape_debug().to_string()).collect();
    if !lacking.is_empty() {
        let names = lacking.join(" and ");
        return Err(format!("it requires {names}, which Tinpan does not read: export it without"));
    }
    // glTF allows an empty scene and a channel that is for an extension, and `Root` does not.
    for scene in list(&mut json, "scenes").iter_mut().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for clip in list(&mut json, "animations") {
        if let Some(Value::Array(channels)) = clip.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    serde_json::from_value(json).map_err(|cause| format!("it is not valid glTF: {cause}"))
}

fn list<'a>(json: &'a mut Value, name: &str) -> &'a mut [Value] {
    json.get_mut(name).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

fn get<'a, T>(root: &'a Root, index: Index<T>, kind: &str) -> Outcome<&'a T>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| format!("there is no {kind} {index}"))
}

fn valid<T>(value: Checked<T>, kind: &str) -> Outcome<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("it has an unknown {kind}")),
    }
}
