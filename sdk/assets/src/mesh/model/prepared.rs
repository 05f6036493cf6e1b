//! A mesh with its animation, as Rust source or ready to draw on the host.

use tinpan::fixed::{Fixed, Matrix, Real};
use tinpan::mesh::{Animation, Piece, Weights};
use tinpan::vertex::Scalar;
use tinpan::{Clip, Mesh, Socket};

use crate::mesh::source::Source;
use crate::mesh::{MeshScalar, PreparedMesh, StoredMesh};

/// A [`Piece`] that owns its meshes.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`Piece` documents them")]
pub enum PreparedPiece {
    Still(PreparedMesh),
    Rigid(PreparedMesh, u16),
    Baked(Vec<PreparedMesh>),
    Skinned(PreparedMesh),
}

/// A mesh at rest, and the fields of its [`Animation`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "`Animation` documents them")]
pub struct PreparedModel {
    pub mesh: PreparedMesh,
    pub clips: Vec<(String, Clip)>,
    pub sockets: Vec<(String, u16)>,
    pub pieces: Vec<PreparedPiece>,
    pub bones: Vec<[[f64; 4]; 3]>,
    pub bones_per_pose: u16,
}

impl PreparedMesh {
    /// About what it takes as one pose of a baked piece. Hardware reads no shape.
    pub(super) fn bytes(&self) -> usize {
        const MESH_BYTES: usize = 160;
        const VERTEX_BYTES: usize = 32;
        MESH_BYTES
            + if self.positions.is_empty() {
                self.shape.bytes()
            } else {
                VERTEX_BYTES * self.positions.len()
            }
    }
}

impl PreparedModel {
    pub(super) fn still(mesh: PreparedMesh) -> Self {
        let (clips, sockets, pieces, bones) = Default::default();
        Self { mesh, clips, sockets, pieces, bones, bones_per_pose: 0 }
    }

    /// Statements that end in a constant `Mesh` of `scalar`.
    pub fn source(&self, scalar: MeshScalar) -> String {
        let mut source = Source::new(scalar);
        if self.pieces.is_empty() {
            return source.finish(&self.mesh, "None");
        }
        let (own, real) =
            (scalar.path(), if scalar == MeshScalar::Float { "f32" } else { "Fixed" });
        let pieces: String = self.pieces.iter().map(|it| it.source(&mut source) + ",").collect();
        let cell = |cell: f64| match scalar {
            MeshScalar::Float => (cell as f32).to_le_bytes(),
            _ => Fixed::new(cell).to_bits().to_le_bytes(),
        };
        let bone = |rows: &[[f64; 4]; 3]| std::array::from_fn(|at| cell(rows[at / 4][at % 4]));
        let bones = source.slice::<12, 4>(&format!("Matrix<{real}>"), self.bones.iter().map(bone));
        let clip = |(name, clip): &(String, Clip)| {
            let (first, last) = (clip.once(0).0, clip.once(u32::MAX).0);
            format!("({name:?}, Clip::new({first}, {}, {})),", last - first, clip.milliseconds())
        };
        let socket = |(name, bone): &(String, u16)| format!("({name:?}, Socket({bone})),");
        let animation = format!(
            "Animation {{
                clips: &[{}],
                sockets: &[{}],
                pieces: &[{pieces}],
                bones: {bones},
                bones_per_pose: {},
            }}",
            String::from_iter(self.clips.iter().map(clip)),
            String::from_iter(self.sockets.iter().map(socket)),
            self.bones_per_pose,
        );
        let animation = source.item(&format!("Animation<'static, {own}>"), &animation);
        source.finish(&self.mesh, &format!("Some(&{animation})"))
    }

    /// The mesh, to draw on the host. Its memory is never freed.
    pub fn leak<S: Scalar>(self) -> Mesh<'static, S> {
        fn stored<S: Scalar>(mesh: PreparedMesh) -> &'static Mesh<'static, S> {
            Box::leak(Box::new(Box::leak(Box::new(StoredMesh::new(mesh))).mesh()))
        }
        let piece = |piece| match piece {
            PreparedPiece::Still(mesh) => Piece::Still(stored(mesh)),
            PreparedPiece::Rigid(mesh, bone) => Piece::Rigid(stored(mesh), bone),
            PreparedPiece::Baked(poses) => {
                Piece::Baked(Vec::from_iter(poses.into_iter().map(stored)).leak())
            }
            PreparedPiece::Skinned(mesh) => {
                let weights = mesh.bindings.iter().map(|binding| {
                    let [a, b, second, spare] = binding.to_le_bytes();
                    Weights { bones: [a, b], second, spare }
                });
                let weights = Vec::from_iter(weights).leak();
                Piece::Skinned(stored(mesh), weights)
            }
        };
        let real = |cell| Real::from_fixed(Fixed::new(cell));
        let bones = self.bones.iter().map(|rows| Matrix { rows: rows.map(|row| row.map(real)) });
        let clips = self.clips.into_iter().map(|(name, clip)| (&*name.leak(), clip));
        let sockets = self.sockets.into_iter().map(|(name, bone)| (&*name.leak(), Socket(bone)));
        let animation = (!self.pieces.is_empty()).then(|| Animation {
            clips: Vec::from_iter(clips).leak(),
            sockets: Vec::from_iter(sockets).leak(),
            pieces: Vec::from_iter(self.pieces.into_iter().map(piece)).leak(),
            bones: Vec::from_iter(bones).leak(),
            bones_per_pose: self.bones_per_pose,
        });
        Mesh { animation: animation.map(|it| &*Box::leak(Box::new(it))), ..*stored(self.mesh) }
    }
}

impl PreparedPiece {
    fn source(&self, source: &mut Source) -> String {
        match self {
            Self::Still(mesh) => format!("Piece::Still(&{})", source.mesh_item(mesh)),
            Self::Rigid(mesh, bone) => format!("Piece::Rigid(&{}, {bone})", source.mesh_item(mesh)),
            Self::Baked(poses) => {
                let poses = poses.iter().map(|mesh| format!("&{},", source.mesh_item(mesh)));
                format!("Piece::Baked(&[{}])", String::from_iter(poses))
            }
            Self::Skinned(mesh) => {
                let bytes = mesh.bindings.iter().map(|it| it.to_le_bytes().map(|byte| [byte]));
                let weights = source.slice("Weights", bytes);
                format!("Piece::Skinned(&{}, {weights})", source.mesh_item(mesh))
            }
        }
    }
}
