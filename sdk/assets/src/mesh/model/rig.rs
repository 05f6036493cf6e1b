//! A model's nodes and clips as its file has them, and the place of each vertex at any time.

use std::sync::Arc;

use super::transform::{Transform, scaled, slerp_factors};
use crate::mesh::geometry::{Point, sum, unit};

/// What a clip can change of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weights of its mesh's morph targets, which Blender calls shape keys.
    Morph,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// The value of each [`Property`] when no clip sets it.
    pub rest: [Vec<f64>; 4],
    /// What it has in place of the first three properties, if it cannot move.
    pub matrix: Option<Transform>,
}

/// A node as it moves vertices.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub node: usize,
    /// From a vertex's coordinates to the node's own.
    pub inverse_bind: Transform,
}

/// A vertex before any node has moved it.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The node whose mesh it is in.
    pub node: usize,
    pub position: Point,
    pub normal: Point,
    /// Joints and their weights, the heaviest first. There is at least one, and they sum to 1.
    pub influences: Vec<(usize, f64)>,
    /// Each morph target that changes it, and what that adds to its position and normal.
    pub morphs: Vec<(usize, Point, Point)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key has a tangent before its value and another after.
    Cubic,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds and in order. There is at least one.
    pub times: Arc<[f32]>,
    /// As many for each key as the node has for the property, or three times that if cubic.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
    /// The time of its first key.
    pub start: f64,
    /// From there to its last key.
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    /// The nodes, each after its parent.
    pub order: Vec<usize>,
    pub joints: Vec<Joint>,
    /// One for each [`Vertex::binding`](crate::mesh::Vertex::binding).
    pub bindings: Vec<Binding>,
    pub clips: Vec<Clip>,
}

/// Every node at one moment.
pub struct Posture {
    /// From each node's coordinates to the file's.
    pub worlds: Vec<Transform>,
    /// The weights of each node's morph targets.
    pub morphs: Vec<Vec<f64>>,
}

impl Channel {
    fn write(&self, time: f64, value: &mut [f64]) {
        let width = value.len();
        let slot = |index: usize| &self.values[index * width..][..width];
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let key = |index: usize| slot(if is_cubic { 3 * index + 1 } else { index });
        // A time that was worked out can fall just short of the key that it means.
        let after = self.times.partition_point(|&key| f64::from(key) <= time + 1e-5);
        let before = after.saturating_sub(1);
        let span = self.times.get(after).map_or(0.0, |end| f64::from(end - self.times[before]));
        let terms = if span <= 0.0 || self.interpolation == Interpolation::Step {
            vec![(key(before), 1.0)]
        } else {
            let (from, to) = (key(before), key(after));
            let t = ((time - f64::from(self.times[before])) / span).max(0.0);
            if is_cubic {
                let eased = t * t * (3.0 - 2.0 * t);
                let leaving = (slot(3 * before + 2), span * t * (1.0 - t) * (1.0 - t));
                let arriving = (slot(3 * after), span * t * t * (t - 1.0));
                vec![(from, 1.0 - eased), (to, eased), leaving, arriving]
            } else if self.property == Property::Rotation {
                [from, to].into_iter().zip(slerp_factors(from, to, t)).collect()
            } else {
                vec![(from, 1.0 - t), (to, t)]
            }
        };
        for (index, part) in value.iter_mut().enumerate() {
            *part = terms.iter().map(|(term, factor)| f64::from(term[index]) * factor).sum();
        }
    }

    /// Whether it ever differs from the rest value. Exporters key every node in every clip.
    pub fn moves(&self, node: &Node) -> bool {
        let rest = &node.rest[self.property as usize];
        let is_near = |value: &[f32], factor: f64| {
            value.iter().zip(rest).all(|(&own, rest)| (f64::from(own) - rest * factor).abs() < 1e-5)
        };
        self.values.chunks(rest.len()).enumerate().any(|(index, value)| {
            if self.interpolation == Interpolation::Cubic && index % 3 != 1 {
                return !is_near(value, 0.0);
            }
            !(is_near(value, 1.0) || self.property == Property::Rotation && is_near(value, -1.0))
        })
    }
}

impl Rig {
    pub fn at_rest(&self) -> Posture {
        self.posture(|_| {})
    }

    /// So many `seconds` into `clip`.
    pub fn during(&self, clip: &Clip, seconds: f64) -> Posture {
        self.posture(|values| {
            for channel in &clip.channels {
                let value = &mut values[channel.node][channel.property as usize];
                channel.write(clip.start + seconds, value);
            }
        })
    }

    /// As at rest, but a node that is hidden by a scale of zero has its full size if it `may_grow`.
    pub fn unfolded(&self, may_grow: impl Fn(usize) -> bool) -> Posture {
        self.posture(|values| {
            let growing = values.iter_mut().enumerate().filter(|(node, _)| may_grow(*node));
            let factors = growing.flat_map(|(_, own)| &mut own[Property::Scale as usize]);
            factors.filter(|factor| factor.abs() < 1e-6).for_each(|factor| *factor = 1.0);
        })
    }

    fn posture(&self, change: impl FnOnce(&mut [[Vec<f64>; 4]])) -> Posture {
        fn array<const N: usize>(parts: &[f64]) -> [f64; N] {
            std::array::from_fn(|index| parts[index])
        }
        let mut values: Vec<_> = self.nodes.iter().map(|node| node.rest.clone()).collect();
        change(&mut values);
        let mut worlds = vec![Transform::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let (node, [offset, turn, stretch, _]) = (&self.nodes[index], &values[index]);
            let parts = || Transform::from_parts(array(stretch), array(turn), array(offset));
            let local = node.matrix.unwrap_or_else(parts);
            worlds[index] = node.parent.map_or(local, |parent| worlds[parent] * local);
        }
        Posture { worlds, morphs: values.into_iter().map(|[.., morph]| morph).collect() }
    }

    /// From the coordinates of the vertices that `joint` moves to the file's.
    pub fn bone(&self, posture: &Posture, joint: usize) -> Transform {
        let Joint { node, inverse_bind } = self.joints[joint];
        posture.worlds[node] * inverse_bind
    }

    /// The position and unit normal of each vertex, in the file's coordinates.
    pub fn poser<'a>(&'a self, posture: &'a Posture) -> impl Fn(&Binding) -> (Point, Point) + 'a {
        let bones: Vec<_> = (0..self.joints.len()).map(|joint| self.bone(posture, joint)).collect();
        move |binding| {
            let (position, normal) = binding.morphed(posture);
            let (mut place, mut facing) = ([0.0; 3], [0.0; 3]);
            for &(joint, weight) in &binding.influences {
                let turned = unit(bones[joint].normal(normal)).unwrap_or_default();
                place = sum(place, scaled(bones[joint].point(position), weight));
                facing = sum(facing, scaled(turned, weight));
            }
            (place, unit(facing).unwrap_or_default())
        }
    }
}

impl Binding {
    /// What is equal for two vertices that are together in every pose.
    pub fn motion(&self) -> (usize, Vec<u64>) {
        let influences = self.influences.iter().flat_map(|&(joint, weight)| [joint as f64, weight]);
        let morphs =
            self.morphs.iter().flat_map(|&(target, [x, y, z], _)| [target as f64, x, y, z]);
        let numbers = self.position.into_iter().chain(influences).chain(morphs);
        (self.node, numbers.map(|number| (number + 0.0).to_bits()).collect())
    }

    /// Its position and normal with its morph targets applied.
    pub fn morphed(&self, posture: &Posture) -> (Point, Point) {
        let weights = &posture.morphs[self.node];
        self.morphs.iter().fold((self.position, self.normal), |(position, normal), morph| {
            let weight = weights[morph.0];
            (sum(position, scaled(morph.1, weight)), sum(normal, scaled(morph.2, weight)))
        })
    }
}
