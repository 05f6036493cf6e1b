//! Divides an animated model into the pieces that move in one way each.

use std::collections::{BTreeMap, HashMap};

use super::longest_edge;
use super::rig::{Binding, Clip, Posture, Property, Rig};
use super::transform::{Transform, scaled};
use crate::mesh::Vertex;
use crate::mesh::geometry::{Point, dot, middle, span, sum, unit};

pub type Polygons = Vec<Vec<Vertex>>;

/// A matrix that is sampled for every pose.
#[derive(Clone, Copy)]
pub struct Bone {
    pub node: usize,
    /// From the coordinates of what it moves to the node's own.
    pub to_node: Transform,
}

/// A skin for hardware. Each vertex's `binding` holds the bytes of its `Weights`.
pub struct Skin {
    pub polygons: Polygons,
    /// For each of the first bones, the corners of the box round the vertices that it moves.
    pub boxes: Vec<[Point; 8]>,
}

/// A model's polygons in the mesh's own coordinates, sorted by how they move.
pub struct Pieces<'a> {
    rig: &'a Rig,
    /// From the file's coordinates to the mesh's own.
    to_mesh: Transform,
    pub still: Polygons,
    /// Each is centred on its origin, and has the number of its bone.
    pub rigid: Vec<(Polygons, usize)>,
    pub skin: Option<Skin>,
    /// What changes shape and is not in `skin`.
    deforming: Vec<&'a [Vertex]>,
    pub bones: Vec<Bone>,
}

impl<'a> Pieces<'a> {
    /// For a machine that plays these `clips`, and perhaps `has_skinning`.
    pub fn new(
        polygons: &'a [Vec<Vertex>],
        rig: &'a Rig,
        clips: &[&Clip],
        to_mesh: Transform,
        has_skinning: bool,
    ) -> Self {
        let [mut is_moved, mut is_morphed, mut is_bent] =
            [(); 3].map(|()| vec![false; rig.nodes.len()]);
        for channel in clips.iter().flat_map(|clip| &clip.channels) {
            let flags =
                if channel.property == Property::Morph { &mut is_morphed } else { &mut is_moved };
            flags[channel.node] |= channel.moves(&rig.nodes[channel.node]);
        }
        // A node's driver is the nearest that a clip moves, of itself and its ancestors.
        let mut drivers = vec![None; rig.nodes.len()];
        for &node in &rig.order {
            let inherited = rig.nodes[node].parent.and_then(|parent| drivers[parent]);
            drivers[node] = is_moved[node].then_some(node).or(inherited);
        }
        let binding = |vertex: &Vertex| &rig.bindings[vertex.binding as usize];
        let driver = |&(joint, _): &(usize, f64)| drivers[rig.joints[joint].node];
        for polygon in polygons {
            let first = binding(&polygon[0]);
            let mut influences = polygon.iter().flat_map(|vertex| &binding(vertex).influences);
            is_bent[first.node] |= influences.any(|it| driver(it) != driver(&first.influences[0]));
        }
        // A mesh that bends anywhere stays whole, since pieces of it would show cracks.
        let (mut by_driver, mut bent, mut deforming) = (BTreeMap::new(), Vec::new(), Vec::new());
        for polygon in polygons {
            let first = binding(&polygon[0]);
            let list: &mut Vec<_> = match (is_morphed[first.node], is_bent[first.node]) {
                (true, _) => &mut deforming,
                (_, true) => &mut bent,
                _ => by_driver.entry(driver(&first.influences[0])).or_default(),
            };
            list.push(&polygon[..]);
        }
        let (still, rigid, bones) = Default::default();
        let mut this = Self { rig, to_mesh, still, rigid, skin: None, deforming, bones };
        let reference = rig.unfolded(|node| is_moved[node]);
        if has_skinning {
            this.add_skin(&bent, &reference);
        }
        this.deforming.extend(bent.iter().filter(|_| this.skin.is_none()));
        for (driver, polygons) in by_driver {
            let polygons = this.posed(&polygons, &reference);
            match driver {
                Some(node) => this.add_rigid(polygons, node, &reference),
                None => this.still = polygons,
            }
        }
        this
    }

    fn add_rigid(&mut self, mut polygons: Polygons, node: usize, reference: &Posture) {
        // Under a node that is always flat, there is nothing to see.
        let Some(to_node) = (self.to_mesh * reference.worlds[node]).inverse() else { return };
        let center = middle(span(polygons.iter().flatten().map(|vertex| vertex.position)));
        for vertex in polygons.iter_mut().flatten() {
            vertex.position = sum(vertex.position, scaled(center, -1.0));
        }
        self.rigid.push((polygons, self.bones.len()));
        self.bones.push(Bone { node, to_node: to_node * Transform::scaling(1.0, center) });
    }

    /// Keeps the two heaviest joints of each vertex. It adds nothing if a byte cannot number them.
    fn add_skin(&mut self, polygons: &[&[Vertex]], reference: &Posture) -> Option<()> {
        let rig = self.rig;
        let binding = |vertex: &Vertex| &rig.bindings[vertex.binding as usize];
        // Any one joint brings the vertices to about their place and size in the mesh.
        let any = binding(&polygons.first()?[0]).influences[0].0;
        let to_skin = self.to_mesh * rig.bone(reference, any);
        let from_skin = to_skin.inverse()?;
        let (mut numbers, mut moved) = (HashMap::new(), Vec::<(usize, Vec<Point>)>::new());
        let mut skinned = |vertex: &Vertex| {
            let own = binding(vertex);
            let (position, normal) = own.morphed(reference);
            let position = to_skin.point(position);
            let first = own.influences[0];
            let second = own.influences.get(1).copied().unwrap_or((first.0, 0.0));
            let [a, b] = [first.0, second.0].map(|joint| {
                let number = *numbers.entry(joint).or_insert_with(|| {
                    moved.push((joint, Vec::new()));
                    moved.len() - 1
                });
                moved[number].1.push(position);
                u8::try_from(number).ok()
            });
            let (a, b, share) = (a?, b?, (255.0 * second.1 / (first.1 + second.1)).round() as u8);
            let weights = if a <= b { [a, b, share, 0] } else { [b, a, 255 - share, 0] };
            let normal = facing(vertex, unit(to_skin.normal(normal)).unwrap_or_default());
            Some(Vertex { position, normal, binding: u32::from_le_bytes(weights), ..*vertex })
        };
        let polygons = polygons.iter().map(|polygon| polygon.iter().map(&mut skinned).collect());
        let (polygons, mut boxes) = (polygons.collect::<Option<_>>()?, Vec::new());
        for (joint, points) in moved {
            let (joint, ends) = (rig.joints[joint], <[Point; 2]>::from(span(points)));
            self.bones.push(Bone { node: joint.node, to_node: joint.inverse_bind * from_skin });
            boxes.push(std::array::from_fn(|corner| [0, 1, 2].map(|i| ends[corner >> i & 1][i])));
        }
        self.skin = Some(Skin { polygons, boxes });
        Some(())
    }

    /// Each bone in `posture`.
    pub fn matrices(&self, posture: &Posture) -> Vec<Transform> {
        self.bones.iter().map(|it| self.to_mesh * posture.worlds[it.node] * it.to_node).collect()
    }

    /// The polygons that change shape, as they are in `posture`.
    pub fn baked(&self, posture: &Posture) -> Polygons {
        self.posed(&self.deforming, posture)
    }

    fn posed(&self, polygons: &[&[Vertex]], posture: &Posture) -> Polygons {
        let (poser, mut known) = (self.rig.poser(posture), HashMap::new());
        let binding = |vertex: &Vertex| -> &Binding { &self.rig.bindings[vertex.binding as usize] };
        let mut posed = |vertex: &Vertex| {
            let (position, normal) =
                *known.entry(vertex.binding).or_insert_with(|| poser(binding(vertex)));
            let (position, normal) = (self.to_mesh.point(position), facing(vertex, normal));
            Vertex { position, normal, binding: 0, ..*vertex }
        };
        let polygon = |rest: &&[Vertex]| {
            let mut polygon: Vec<_> = rest.iter().map(&mut posed).collect();
            // A flat face stays flat as it bends, which is quicker to draw.
            if rest.iter().all(|it| dot(binding(it).normal, binding(&rest[0]).normal) > 0.9999) {
                let [from, to] = longest_edge(rest).map(|corner| polygon[corner].normal);
                let normal = unit(sum(from, to)).unwrap_or(from);
                polygon.iter_mut().for_each(|vertex| vertex.normal = normal);
            }
            polygon
        };
        polygons.iter().map(polygon).collect()
    }
}

/// The normal of `vertex`, given that of its binding, which is for the front.
fn facing(vertex: &Vertex, normal: Point) -> Point {
    scaled(normal, if vertex.is_back { -1.0 } else { 1.0 })
}
