//! A glTF file's tree of nodes, and the clips that move them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf_json::animation::{Interpolation as Curve, Property as Path};
use gltf_json::{Animation, Index};

use super::data::{Accessor, Data};
use super::{Outcome, get, valid};
use crate::mesh::model::rig::{Channel, Clip, Interpolation, Node, Property, Rig};
use crate::mesh::model::transform::Transform;

/// The most nodes in a file.
const MAX_NODES: usize = 16_384;

/// The longest clip, in seconds.
const MAX_SECONDS: f64 = 3600.0;

/// A rig with the file's nodes and clips.
pub fn rig(data: &mut Data) -> Outcome<Rig> {
    let root = data.root;
    if root.nodes.len() > MAX_NODES {
        return Err(format!("it has {} nodes, and the limit is {MAX_NODES}", root.nodes.len()));
    }
    let mut nodes = root.nodes.iter().map(|it| node(data, it)).collect::<Outcome<Vec<_>>>()?;
    let children = |node: usize| root.nodes[node].children.iter().flatten();
    for parent in 0..nodes.len() {
        for &child in children(parent) {
            get(root, child, "node")?;
            if nodes[child.value()].parent.replace(parent).is_some() {
                return Err(format!("node {child} has more than one parent"));
            }
        }
    }
    let mut order = Vec::new();
    let mut waiting =
        Vec::from_iter((0..nodes.len()).rev().filter(|&it| nodes[it].parent.is_none()));
    while let Some(node) = waiting.pop() {
        order.push(node);
        waiting.extend(children(node).rev().map(Index::value));
    }
    if order.len() < nodes.len() {
        return Err("a node is among its own ancestors".into());
    }
    let (mut keys, mut names) = (Keys::default(), HashSet::new());
    let mut clips = Vec::new();
    for (number, json) in root.animations.iter().enumerate() {
        let mut name = json.name.clone().filter(|it| !it.is_empty()).unwrap_or(number.to_string());
        while !names.insert(name.clone()) {
            name = format!("{name}.{number}");
        }
        let blame = |cause| format!("the clip {name:?}: {cause}");
        let channels = channels(data, &mut keys, json, &nodes).map_err(blame)?;
        let ends = channels.iter().flat_map(|it| [it.times[0], it.times[it.times.len() - 1]]);
        let [start, end] = [f32::min, f32::max]
            .map(|extreme| f64::from(ends.clone().reduce(extreme).unwrap_or(0.0)));
        let seconds = end - start;
        if seconds > MAX_SECONDS {
            return Err(blame(format!("it lasts {seconds} s, and the limit is {MAX_SECONDS}")));
        }
        clips.push(Clip { name, channels, start, seconds });
    }
    Ok(Rig { nodes, order, clips, ..Rig::default() })
}

/// The nodes of the scene that the file opens with, or all if it has none, each after its parent.
pub fn shown(data: &Data, rig: &Rig) -> Outcome<Vec<usize>> {
    let chosen = data.root.scene.map(|scene| get(data.root, scene, "scene")).transpose()?;
    let Some(scene) = chosen.or(data.root.scenes.first()) else { return Ok(rig.order.clone()) };
    let mut is_shown = vec![false; rig.nodes.len()];
    for &node in &scene.nodes {
        get(data.root, node, "node")?;
        is_shown[node.value()] = true;
    }
    for &node in &rig.order {
        is_shown[node] |= rig.nodes[node].parent.is_some_and(|parent| is_shown[parent]);
    }
    Ok(rig.order.iter().copied().filter(|&node| is_shown[node]).collect())
}

fn node(data: &mut Data, json: &gltf_json::Node) -> Outcome<Node> {
    let mesh = json.mesh.map(|mesh| get(data.root, mesh, "mesh")).transpose()?;
    let primitives = mesh.map_or(&[][..], |mesh| &mesh.primitives);
    let targets = primitives.iter().flat_map(|it| &it.targets).map(Vec::len).max().unwrap_or(0);
    data.spend(primitives.len() + targets)?;
    let weights = json.weights.as_ref().or(mesh.and_then(|mesh| mesh.weights.as_ref()));
    let weights = weights.into_iter().flatten().copied().chain(std::iter::repeat(0.0));
    let rest = [
        &json.translation.unwrap_or_default()[..],
        &json.rotation.unwrap_or_default().0,
        &json.scale.unwrap_or([1.0; 3]),
        &Vec::from_iter(weights.take(targets)),
    ]
    .map(|parts| parts.iter().copied().map(f64::from).collect());
    let matrix = json.matrix.map(|cells| Transform::from_columns(cells.map(f64::from)));
    // Some exporters write a matrix that changes nothing, even on a node that a clip moves.
    let matrix = matrix.filter(|matrix| *matrix != Transform::IDENTITY);
    Ok(Node { name: json.name.clone().unwrap_or_default(), parent: None, rest, matrix })
}

fn channels(
    data: &mut Data,
    keys: &mut Keys,
    json: &Animation,
    nodes: &[Node],
) -> Outcome<Vec<Channel>> {
    let mut channels = Vec::new();
    for channel in &json.channels {
        get(data.root, channel.target.node, "node")?;
        let node = channel.target.node.value();
        let property = match valid(channel.target.path, "animated property")? {
            Path::Translation => Property::Translation,
            Path::Rotation => Property::Rotation,
            Path::Scale => Property::Scale,
            Path::MorphTargetWeights => Property::Morph,
        };
        if nodes[node].matrix.is_some() && property != Property::Morph {
            return Err(format!("it moves node {node}, which has a fixed matrix"));
        }
        let sampler = json.samplers.get(channel.sampler.value());
        let sampler = sampler.ok_or_else(|| format!("there is no sampler {}", channel.sampler))?;
        let (interpolation, slots) = match valid(sampler.interpolation, "interpolation")? {
            Curve::Step => (Interpolation::Step, 1),
            Curve::Linear => (Interpolation::Linear, 1),
            Curve::CubicSpline => (Interpolation::Cubic, 3),
        };
        let (input, output) = (data.accessor(sampler.input)?, data.accessor(sampler.output)?);
        let output = if property == Property::Rotation { output.normalized() } else { output };
        let width = nodes[node].rest[property as usize].len();
        if width == 0 || input.count == 0 {
            continue;
        }
        if !input.is_dense() || input.width != 1 {
            return Err(format!("accessor {} does not hold times", sampler.input));
        }
        let (own, needed) =
            (output.count.saturating_mul(output.width), input.count * slots * width);
        if own != needed || output.width > 4 {
            return Err(format!("its keys need {needed} numbers, and it has {own}"));
        }
        data.spend(input.count + needed)?;
        let times = keys.read(sampler.input, &input)?;
        if !times.is_sorted() {
            return Err("its keys are not in order of time".into());
        }
        let values = keys.read(sampler.output, &output)?;
        channels.push(Channel { node, property, interpolation, times, values });
    }
    Ok(channels)
}

/// The numbers of each accessor that a clip has used.
#[derive(Default)]
struct Keys(HashMap<usize, Arc<[f32]>>);

impl Keys {
    fn read(&mut self, index: Index<gltf_json::Accessor>, own: &Accessor) -> Outcome<Arc<[f32]>> {
        if let Some(known) = self.0.get(&index.value()) {
            return Ok(Arc::clone(known));
        }
        let mut numbers = Vec::new();
        for element in 0..own.count {
            numbers.extend(own.get::<4>(element)?[..own.width].iter().map(|&it| it as f32));
        }
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(format!("accessor {index} has a number that is not finite"));
        }
        Ok(Arc::clone(self.0.entry(index.value()).or_insert(numbers.into())))
    }
}
