//! From triangles to shared vertices, strips and polygons.

use std::collections::HashMap;

use tinpan::fixed::{Fixed, Real, Vector};
use tinpan::mesh::{Bounds, Strips};
use tinpan::vertex::{Scalar, Stored};
use tinpan::{Color, Mesh};

use super::{MeshError, MeshFile, MeshLimit, PreparedGroup, PreparedShape, Vertex, strips};

/// How to prepare a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshOptions {
    /// Keeps the file's origin, and multiplies its coordinates by this. Without it, the mesh is
    /// centred and fitted to a sphere of radius 1.
    pub scale: Option<f64>,
    /// Keeps texture coordinates, which splits vertices along their seams.
    pub uvs: bool,
    /// Repeats each vertex for every strip that uses it: see [`Strips`]. That is for 3D hardware,
    /// so the strips are also grouped by their materials.
    pub strip_order: bool,
    /// Keeps the textures of faces that need them. Without it, every face has plain colours.
    pub textured: bool,
    /// The most texels along a side of a texture in software: 32, 64 or 128.
    pub texture_side: usize,
    /// Keeps the backs of faces whose material is double-sided.
    pub double_sided: bool,
    /// The most that the target draws.
    pub limit: MeshLimit,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self {
            scale: None,
            uvs: false,
            strip_order: false,
            textured: true,
            texture_side: 128,
            double_sided: true,
            limit: MeshLimit::FORM,
        }
    }
}

/// The fields of a [`Mesh`], before a scalar is chosen.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`Mesh` documents them")]
pub struct PreparedMesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colors: Vec<Color>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u16>,
    pub lengths: Vec<u16>,
    pub in_order: bool,
    pub groups: Vec<PreparedGroup>,
    /// For each vertex, what tells how it moves.
    pub bindings: Vec<u32>,
    pub bounds: Bounds,
    pub shape: PreparedShape,
}

impl MeshFile {
    /// The mesh at rest, if it fits.
    pub fn prepare(&self, options: &MeshOptions) -> Result<PreparedMesh, MeshError> {
        #[cfg(feature = "models")]
        if self.is_model() {
            return self.simplified(options).prepare_at_rest(options, true);
        }
        let strips = self.prepare_strips(options)?;
        Ok(PreparedMesh { shape: self.prepare_shape(options)?.shape, ..strips })
    }

    /// A mesh with only what the software renderer reads.
    pub(super) fn prepare_shape(&self, options: &MeshOptions) -> Result<PreparedMesh, MeshError> {
        let (center, half_edge) = self.cube(options.scale)?;
        Ok(PreparedMesh {
            shape: PreparedShape::new(self, center, half_edge),
            ..self.bare(options)?
        })
    }

    /// A mesh with only its bounds.
    fn bare(&self, options: &MeshOptions) -> Result<PreparedMesh, MeshError> {
        let (center, half_edge) = self.cube(options.scale)?;
        let bounds = Bounds {
            center: center.map(Fixed::new).into(),
            half_edge: Fixed::new(half_edge),
            radius: Fixed::new(half_edge * self.radius),
        };
        let (positions, normals, colors, uvs, indices, lengths) = Default::default();
        let (in_order, groups, bindings, shape) = Default::default();
        Ok(PreparedMesh {
            positions,
            normals,
            colors,
            uvs,
            indices,
            lengths,
            in_order,
            groups,
            bindings,
            bounds,
            shape,
        })
    }

    /// A mesh with all but its shape: it shares vertices, builds strips and checks that they fit.
    pub(super) fn prepare_strips(&self, options: &MeshOptions) -> Result<PreparedMesh, MeshError> {
        let is_textured = |polygon: &Vec<Vertex>| self.material(&polygon[0]).texture.is_some();
        let keeps_uvs = options.uvs && self.has_uvs
            || options.strip_order && self.polygons.iter().any(is_textured);
        let (shared, triangles) = self.share(keeps_uvs, options);
        let mut places = vec![None; shared.len()];
        let (strips, groups) = match options.strip_order {
            true => self.grouped(&shared, &triangles),
            false => (strips::build(&triangles), Vec::new()),
        };
        // Vertices are stored in the order in which the strips reach them.
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for &corner in strips.iter().flatten() {
            let place = &mut places[corner];
            if place.is_none() || options.strip_order {
                *place = Some(vertices.len());
                vertices.push(shared[corner]);
            }
            indices.extend(place.map(|place| place as u16));
        }
        let size = MeshLimit { vertices: vertices.len(), triangles: triangles.len() };
        let most_vertices = options.limit.vertices.min(MeshLimit::FORM.vertices);
        let limit = MeshLimit { vertices: most_vertices, ..options.limit };
        if size.vertices > limit.vertices || size.triangles > limit.triangles {
            return Err(MeshError::TooBig { size, limit });
        }
        let in_unit_cube = |vertex: &Vertex| vertex.position.map(|it| (it / 2.0 + 0.5) as f32);
        Ok(PreparedMesh {
            positions: vertices.iter().map(in_unit_cube).collect(),
            normals: vertices.iter().map(|it| it.normal.map(|part| part as f32)).collect(),
            colors: vertices.iter().filter(|_| self.has_colors).map(|it| it.color).collect(),
            uvs: vertices.iter().filter(|_| keeps_uvs).map(|it| it.uv).collect(),
            indices,
            lengths: strips.iter().map(|strip| strip.len() as u16).collect(),
            in_order: options.strip_order,
            groups,
            bindings: vertices.iter().map(|it| it.binding).collect(),
            ..self.bare(options)?
        })
    }

    /// The vertices that differ, and the triangles over them.
    fn share(&self, keeps_uvs: bool, options: &MeshOptions) -> (Vec<Vertex>, Vec<[usize; 3]>) {
        let (mut vertices, mut places) = (Vec::new(), HashMap::new());
        let mut place = |vertex: Vertex| {
            let material = self.material(&vertex);
            let needs_uv = keeps_uvs && (options.uvs || material.texture.is_some());
            let key = (
                vertex.position.map(|part| (part + 0.0).to_bits()),
                vertex.normal.map(|part| (part * 1024.0).round() as i16),
                vertex.color,
                needs_uv.then_some(vertex.uv.map(f32::to_bits)),
                options.strip_order.then_some((material, vertex.binding)),
            );
            *places.entry(key).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() - 1
            })
        };
        let triangles = self.triangulated().map(|triangle| triangle.map(&mut place)).collect();
        (vertices, triangles)
    }

    /// The middle and half the edge of its cube, as it will be drawn.
    fn cube(&self, scale: Option<f64>) -> Result<([f64; 3], f64), MeshError> {
        let (center, half_edge) = match scale {
            Some(scale) => (self.center.map(|part| part * scale), self.half_edge * scale),
            None => ([0.0; 3], 1.0 / self.radius),
        };
        let reach = center.iter().fold(0.0, |most, part| part.abs().max(most)) + half_edge;
        if !(half_edge >= 1.0 / 128.0 && reach <= 4096.0) {
            return Err(MeshError::Scale(2.0 * half_edge, reach));
        }
        Ok((center, half_edge))
    }
}

/// A mesh in the layouts of `S` that owns its data, for drawing on the host.
#[derive(Debug)]
pub struct StoredMesh<S: Scalar> {
    positions: Vec<S::Position>,
    normals: Vec<S::Normal>,
    rest: PreparedMesh,
}

impl<S: Scalar> StoredMesh<S> {
    /// Rounds positions and normals to 16.16, then as `S` stores them.
    pub fn new(mesh: PreparedMesh) -> Self {
        let real = |parts: &[f32; 3]| -> Vector<S::Real> {
            parts.map(|part| Real::from_fixed(Fixed::new(part.into()))).into()
        };
        Self {
            positions: mesh.positions.iter().map(real).map(Stored::store).collect(),
            normals: mesh.normals.iter().map(real).map(Stored::store).collect(),
            rest: mesh,
        }
    }

    /// The mesh, to draw.
    pub fn mesh(&self) -> Mesh<'_, S> {
        let PreparedMesh { colors, uvs, indices, lengths, in_order, bounds, .. } = &self.rest;
        let (positions, normals) = (&self.positions, &self.normals);
        Mesh {
            positions,
            normals,
            colors,
            uvs,
            strips: Strips { indices, lengths, in_order: *in_order },
            groups: &[],
            bounds: *bounds,
            shape: self.rest.shape.shape(),
            animation: None,
        }
    }
}
