//! The triangles of a glTF file's meshes, with the joints and morph targets of their vertices.

use std::collections::HashMap;
use std::ops::Range;

use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Skin};

use super::data::{Accessor, Data};
use super::surfaces::Surfaces;
use super::{Outcome, get, valid};
use crate::mesh::geometry::{self, Point, unit};
use crate::mesh::model::longest_edge;
use crate::mesh::model::rig::{Binding, Joint, Rig};
use crate::mesh::model::transform::Transform;
use crate::mesh::{MAX_TRIANGLES, Vertex};

/// Gathers the triangles of nodes. Their positions and normals are those of their bindings.
pub struct Gatherer<'a> {
    pub data: Data<'a>,
    pub rig: Rig,
    pub surfaces: Surfaces,
    pub triangles: Vec<Vec<Vertex>>,
    /// One for each triangle.
    pub two_sided: Vec<bool>,
    /// As the file lists them.
    pub vertices: usize,
    pub has_uvs: bool,
    /// The joints of each skin that has been read.
    skins: HashMap<usize, Range<usize>>,
}

/// What moves the vertices of a node's mesh.
struct Movers {
    node: usize,
    /// The node itself as a joint, for vertices that the skin does not move.
    own: usize,
    skin: Range<usize>,
}

/// The accessors of a primitive that say where its vertices are.
struct Shape {
    positions: Accessor,
    normals: Option<Accessor>,
    /// Four joints and their weights at a time.
    influences: Vec<[Accessor; 2]>,
    /// What each morph target adds to positions and normals.
    targets: Vec<[Option<Accessor>; 2]>,
}

impl<'a> Gatherer<'a> {
    pub fn new(data: Data<'a>, rig: Rig) -> Self {
        Self {
            data,
            rig,
            surfaces: Surfaces::new(),
            triangles: Vec::new(),
            two_sided: Vec::new(),
            vertices: 0,
            has_uvs: false,
            skins: HashMap::new(),
        }
    }

    /// Adds the meshes of `nodes`, if they are within the limit.
    pub fn add(&mut self, nodes: &[usize]) -> Outcome<()> {
        let root = self.data.root;
        let mesh = |&node: &usize| Some((node, root.get(root.nodes[node].mesh?)?));
        let meshes: Vec<_> = nodes.iter().filter_map(mesh).collect();
        let mut count = 0_usize;
        for primitive in meshes.iter().flat_map(|(_, mesh)| &mesh.primitives) {
            count = count.saturating_add(self.triangle_count(primitive)?);
        }
        if count > MAX_TRIANGLES {
            return Err(format!("it has {count} triangles, and the limit is {MAX_TRIANGLES}"));
        }
        for (node, mesh) in meshes {
            let skin = root.nodes[node].skin.map_or(Ok(0..0), |skin| self.skin(skin))?;
            let movers = Movers { node, own: self.rig.joints.len(), skin };
            self.rig.joints.push(Joint { node, inverse_bind: Transform::IDENTITY });
            mesh.primitives.iter().try_for_each(|it| self.add_primitive(it, &movers))?;
        }
        Ok(())
    }

    fn skin(&mut self, index: Index<Skin>) -> Outcome<Range<usize>> {
        if let Some(joints) = self.skins.get(&index.value()) {
            return Ok(joints.clone());
        }
        let (json, first) = (get(self.data.root, index, "skin")?, self.rig.joints.len());
        let binds = json.inverse_bind_matrices.map(|it| self.data.accessor(it)).transpose()?;
        self.data.spend(16 * json.joints.len())?;
        for (place, &node) in json.joints.iter().enumerate() {
            get(self.data.root, node, "node")?;
            let cells = binds.as_ref().map(|binds| binds.get(place)).transpose()?;
            let inverse_bind = cells.map_or(Transform::IDENTITY, Transform::from_columns);
            self.rig.joints.push(Joint { node: node.value(), inverse_bind });
        }
        self.skins.insert(index.value(), first..self.rig.joints.len());
        Ok(first..self.rig.joints.len())
    }

    fn attribute(&mut self, json: &Primitive, name: Semantic) -> Outcome<Option<Accessor>> {
        json.attributes.get(&Valid(name)).map(|&index| self.data.accessor(index)).transpose()
    }

    fn triangle_count(&mut self, json: &Primitive) -> Outcome<usize> {
        let Some(&positions) = json.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(0);
        };
        let corners = self.data.accessor(json.indices.unwrap_or(positions))?.count;
        Ok(match valid(json.mode, "primitive mode")? {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            _ => 0,
        })
    }

    fn shape(&mut self, json: &Primitive, positions: Accessor, movers: &Movers) -> Outcome<Shape> {
        let normals = self.attribute(json, Semantic::Normals)?.map(Accessor::normalized);
        let mut shape = Shape { positions, normals, influences: Vec::new(), targets: Vec::new() };
        for set in (0..).take_while(|_| !movers.skin.is_empty()) {
            let joints = self.attribute(json, Semantic::Joints(set))?;
            let weights = self.attribute(json, Semantic::Weights(set))?;
            let Some(pair) = joints.zip(weights) else { break };
            shape.influences.push(pair.into());
        }
        for target in json.targets.iter().flatten() {
            let [positions, normals] = [target.positions, target.normals]
                .map(|index| index.map(|index| self.data.accessor(index)).transpose());
            shape.targets.push([positions?, normals?]);
        }
        Ok(shape)
    }

    fn add_primitive(&mut self, json: &Primitive, movers: &Movers) -> Outcome<()> {
        let count = self.triangle_count(json)?;
        let positions = self.attribute(json, Semantic::Positions)?;
        let Some(positions) = positions.filter(|_| count > 0) else { return Ok(()) };
        self.vertices = self.vertices.saturating_add(positions.count);
        let shape = self.shape(json, positions, movers)?;
        let indices = json.indices.map(|index| self.data.accessor(index)).transpose()?;
        let paint = self.surfaces.paint(&mut self.data, json.material)?;
        let uvs = self.attribute(json, Semantic::TexCoords(paint.uv_set.unwrap_or(0)))?;
        let colors = self.attribute(json, Semantic::Colors(0))?.map(Accessor::normalized);
        self.has_uvs |= uvs.is_some();
        let mut bindings: HashMap<usize, usize> = HashMap::new();
        for triangle in 0..count {
            let corners = match json.mode {
                Valid(Mode::TriangleFan) => [triangle + 1, triangle + 2, 0],
                Valid(Mode::TriangleStrip) => {
                    [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2]
                }
                _ => [0, 1, 2].map(|corner| 3 * triangle + corner),
            };
            let mut polygon = Vec::new();
            for corner in corners {
                let listed = indices.as_ref().map(|it| it.get::<1>(corner)).transpose()?;
                let element = listed.map_or(corner, |[index]| index as usize);
                let binding = *bindings.entry(element).or_insert(self.rig.bindings.len());
                if binding == self.rig.bindings.len() {
                    self.data.spend(8 * shape.influences.len() + 6 * shape.targets.len())?;
                    self.rig.bindings.push(shape.binding(element, movers)?);
                }
                let mut linear = colors.as_ref().map_or(Ok([1.0; 4]), |it| it.get(element))?;
                if colors.as_ref().is_some_and(|colors| colors.width < 4) {
                    linear[3] = 1.0;
                }
                let uv = paint.uv(uvs.as_ref().map_or(Ok([0.0; 2]), |uvs| uvs.get(element))?);
                let Binding { position, normal, .. } = self.rig.bindings[binding];
                let plain = Vertex::new(position, normal, paint.color(linear), uv);
                polygon.push(Vertex { binding: binding as u32, ..plain });
            }
            let [a, b, c] = [0, 1, 2].map(|corner| polygon[corner].position);
            if shape.targets.is_empty() && (a == b || b == c || c == a) {
                continue;
            }
            let material = paint.material(&polygon);
            polygon.iter_mut().for_each(|vertex| vertex.material = material);
            self.fill_in(&mut polygon, geometry::normal(&[a, b, c]))?;
            self.triangles.push(polygon);
            self.two_sided.push(paint.is_two_sided);
        }
        Ok(())
    }

    /// Gives a triangle its one colour, and corners that have no normal that of its `front`.
    fn fill_in(&mut self, triangle: &mut [Vertex], front: Point) -> Outcome<()> {
        let [from, to] = longest_edge(triangle).map(|corner| triangle[corner].color);
        for vertex in triangle {
            vertex.face_color = from.towards(to, 128);
            if vertex.normal == [0.0; 3] {
                let own = self.rig.bindings[vertex.binding as usize].clone();
                self.data.spend(2 * own.influences.len() + 6 * own.morphs.len())?;
                (vertex.normal, vertex.binding) = (front, self.rig.bindings.len() as u32);
                self.rig.bindings.push(Binding { normal: front, ..own });
            }
        }
        Ok(())
    }
}

impl Shape {
    fn binding(&self, element: usize, movers: &Movers) -> Outcome<Binding> {
        let read = |it: &Option<Accessor>| it.as_ref().map_or(Ok([0.0; 3]), |it| it.get(element));
        let mut influences = Vec::new();
        for [joints, weights] in &self.influences {
            let pairs = joints.get::<4>(element)?.into_iter().zip(weights.get::<4>(element)?);
            for (joint, weight) in pairs.filter(|(_, weight)| weight.is_normal() && *weight > 0.0) {
                let place = movers.skin.clone().nth(joint as usize).ok_or_else(|| {
                    format!("a vertex has joint {joint}, and its skin has {}", movers.skin.len())
                })?;
                influences.push((place, weight));
            }
        }
        if influences.is_empty() {
            influences.push((movers.own, 1.0));
        }
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = influences.iter().map(|(_, weight)| weight).sum();
        influences.iter_mut().for_each(|(_, weight)| *weight /= total);
        let mut morphs = Vec::new();
        for (target, [positions, normals]) in self.targets.iter().enumerate() {
            let (position, normal) = (read(positions)?, read(normals)?);
            if position != [0.0; 3] || normal != [0.0; 3] {
                morphs.push((target, position, normal));
            }
        }
        let normal = unit(read(&self.normals)?).unwrap_or_default();
        let position = self.positions.get(element)?;
        Ok(Binding { node: movers.node, position, normal, influences, morphs })
    }
}
