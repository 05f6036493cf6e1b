//! Animation that was sampled at build time.
//!
//! A *clip* is one named movement, such as a walk. The build samples each clip into *poses*, and
//! divides the mesh into *pieces* that move in one way each. A *bone* is the matrix of one moving
//! node in one pose. Drawing a pose only looks these up, so it keeps no state and needs no memory.

use crate::fixed::Matrix;
use crate::mesh::Mesh;
use crate::vertex::{Color, Scalar};
use crate::{Graphics, RealOf};

/// One named movement of a mesh, from [`Mesh::clip`]. [The module](crate::mesh) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clip {
    first: u16,
    steps: u16,
    milliseconds: u32,
    /// Steps in a millisecond, shifted left by `RATE_BITS`.
    rate: u32,
}

impl Clip {
    const RATE_BITS: u32 = 20;

    /// The most steps from a clip's first pose to its last.
    pub const MAX_STEPS: u16 = (u32::MAX >> Self::RATE_BITS) as u16;

    /// The poses from `first` to `first + steps`, evenly spread over so many `milliseconds`.
    ///
    /// # Panics
    /// If `steps` is more than [`MAX_STEPS`](Self::MAX_STEPS), or the last pose has no number.
    pub const fn new(first: u16, steps: u16, milliseconds: u32) -> Self {
        assert!(steps <= Self::MAX_STEPS && first <= u16::MAX - steps, "too many poses");
        let rate = match ((steps as u32) << Self::RATE_BITS).checked_div(milliseconds) {
            Some(rate) => rate,
            None => 0,
        };
        Self { first, steps, milliseconds, rate }
    }

    /// How long it lasts.
    pub const fn milliseconds(&self) -> u32 {
        self.milliseconds
    }

    /// The pose so long after its start, if it repeats for ever.
    pub const fn looped(&self, milliseconds: u32) -> Pose {
        match milliseconds.checked_rem(self.milliseconds) {
            Some(within) => self.once(within),
            None => Pose(self.first),
        }
    }

    /// The pose so long after its start, if it stops at its end.
    pub const fn once(&self, milliseconds: u32) -> Pose {
        if milliseconds >= self.milliseconds {
            return Pose(self.first + self.steps);
        }
        let half = 1 << (Self::RATE_BITS - 1);
        Pose(self.first + ((milliseconds * self.rate + half) >> Self::RATE_BITS) as u16)
    }
}

/// One moment of a [`Clip`], as its number among all the poses of its mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose(pub u16);

impl Pose {
    /// The mesh as it was saved, with no clip playing.
    pub const REST: Self = Self(0);
}

/// A node that things can be attached to, such as a hand, from [`Mesh::socket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket(pub u16);

/// All the poses of a mesh.
#[derive(Debug)]
pub struct Animation<'a, S: Scalar> {
    /// Each clip and its name.
    pub clips: &'a [(&'a str, Clip)],
    /// The name of each node that was kept as a socket, and its bone.
    pub sockets: &'a [(&'a str, Socket)],
    /// What is drawn in every pose.
    pub pieces: &'a [Piece<'a, S>],
    /// The bones of each pose in turn, in the mesh's own coordinates.
    pub bones: &'a [Matrix<S::Real>],
    /// How many bones each pose has.
    pub bones_per_pose: u16,
}

/// Faces of an animated mesh that all move in the same way.
#[derive(Debug)]
pub enum Piece<'a, S: Scalar> {
    /// They never move.
    Still(&'a Mesh<'a, S>),
    /// They move as one, with the bone of this number.
    Rigid(&'a Mesh<'a, S>, u16),
    /// They change shape, and there is a mesh for each pose.
    Baked(&'a [&'a Mesh<'a, S>]),
    /// Each vertex follows a blend of two bones. Only meshes of `f32` have such pieces.
    Skinned(&'a Mesh<'a, S>, &'a [Weights]),
}

/// The bones that move one vertex of a skin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(4))]
pub struct Weights {
    /// Their numbers. A vertex with one bone has it twice.
    pub bones: [u8; 2],
    /// The share of the second, in 255ths.
    pub second: u8,
    /// Zero.
    pub spare: u8,
}

impl<S: Scalar> Animation<'_, S> {
    /// The bones of `pose`, of which there are none if it is another mesh's and out of range.
    #[inline]
    fn bones(&self, pose: Pose) -> &[Matrix<S::Real>] {
        let first = usize::from(pose.0) * usize::from(self.bones_per_pose);
        let rest = self.bones.get(first..).unwrap_or_default();
        rest.get(..self.bones_per_pose.into()).unwrap_or_default()
    }
}

/// The work of [`Graphics::draw_posed`].
pub(crate) fn draw<G: Graphics + ?Sized>(
    graphics: &mut G,
    mesh: &Mesh<G::Scalar>,
    pose: Pose,
    model: &Matrix<RealOf<G>>,
    color: Color,
) {
    let Some(animation) = mesh.animation else { return graphics.draw(mesh, model, color) };
    let bones = animation.bones(pose);
    let mut moved;
    for piece in animation.pieces {
        let (piece, model) = match *piece {
            Piece::Still(piece) => (piece, model),
            Piece::Rigid(piece, bone) => {
                let Some(bone) = bones.get(usize::from(bone)) else { continue };
                moved = *model * *bone;
                (piece, &moved)
            }
            Piece::Baked(poses) => {
                let Some(&piece) = poses.get(usize::from(pose.0)) else { continue };
                (piece, model)
            }
            Piece::Skinned(piece, weights) => {
                if !bones.is_empty() {
                    graphics.draw_skinned(piece, weights, bones, model, color);
                }
                continue;
            }
        };
        graphics.draw(piece, model, color);
    }
}

impl<'a, S: Scalar> Mesh<'a, S> {
    /// Its clips and their names, in the file's order.
    pub const fn clips(&self) -> &'a [(&'a str, Clip)] {
        match self.animation {
            Some(animation) => animation.clips,
            None => &[],
        }
    }

    /// The clip of this name.
    ///
    /// # Panics
    /// If there is none. In a `const`, as in `const WALK: Clip = HERO.clip("walk");`, that is a
    /// compile error.
    pub const fn clip(&self, name: &str) -> Clip {
        named(self.clips(), name).expect("the mesh has no such clip; `tinpan info` lists them")
    }

    /// The node of this name, which `include_mesh!` kept because its `sockets` option lists it.
    ///
    /// # Panics
    /// If there is none, which in a `const` is a compile error.
    pub const fn socket(&self, name: &str) -> Socket {
        let sockets = match self.animation {
            Some(animation) => animation.sockets,
            None => &[],
        };
        named(sockets, name).expect("the `sockets` option of the mesh does not list that node")
    }

    /// Where `socket` is in `pose`: the matrix from that node's coordinates to the mesh's own.
    pub fn place(&self, socket: Socket, pose: Pose) -> Matrix<S::Real> {
        let bone = self.animation.and_then(|it| it.bones(pose).get(usize::from(socket.0)));
        bone.copied().unwrap_or(Matrix::IDENTITY)
    }
}

const fn named<T: Copy>(mut entries: &[(&str, T)], name: &str) -> Option<T> {
    while let [(own, entry), rest @ ..] = entries {
        let (mut own, mut name) = (own.as_bytes(), name.as_bytes());
        while let ([a, own_rest @ ..], [b, name_rest @ ..]) = (own, name)
            && *a == *b
        {
            (own, name) = (own_rest, name_rest);
        }
        if own.is_empty() && name.is_empty() {
            return Some(*entry);
        }
        entries = rest;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_gives_its_nearest_pose() {
        let clip = Clip::new(7, 10, 1000);
        let times = [0, 49, 51, 500, 999, 1000, 1100, u32::MAX];
        assert_eq!(times.map(|it| clip.once(it).0), [7, 7, 8, 12, 17, 17, 17, 17]);
        assert_eq!(times.map(|it| clip.looped(it).0), [7, 7, 8, 12, 17, 7, 8, 10]);
        assert_eq!(Clip::new(3, 0, 0).looped(5), Pose(3));
        assert_eq!(Clip::new(0, Clip::MAX_STEPS, 65_536).once(65_535), Pose(Clip::MAX_STEPS));
    }

    #[test]
    fn a_name_matches_only_whole() {
        let entries = [("walk", 1), ("walking", 2), ("", 3)];
        let found = ["walking", "walk", "wal", ""].map(|name| named(&entries, name));
        assert_eq!(found, [Some(2), Some(1), None, Some(3)]);
    }
}
