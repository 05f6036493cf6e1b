//! Samples a model's clips into poses, as often as the machine's budget allows.

use tinpan::Clip;

use super::pieces::{Bone, Pieces, Polygons};
use super::prepared::{PreparedModel, PreparedPiece};
use super::rig::{self, Rig};
use super::transform::{Transform, scaled};
use crate::mesh::geometry::{Point, difference, length, span};
use crate::mesh::{ClipOptions, MeshError, MeshFile, MeshOptions, MeshScalar, PreparedMesh};

/// The most poses in a second of a model that needs only bones, and of one with baked meshes.
const BONE_RATE_HZ: u32 = 60;
const BAKED_RATE_HZ: u32 = 30;

/// The rate is lowered, but not below this, until the poses take this share of the budget.
const LEAST_RATE_HZ: u32 = 8;
const SHARE: usize = 4;

/// A bone is twelve numbers of four bytes.
const BONE_BYTES: usize = 48;

/// A piece's cube is no smaller than this, so that its bounds are exact enough in 16.16.
const LEAST_HALF_EDGE: f64 = 1.0 / 64.0;

impl MeshFile {
    /// As [`prepare`](Self::prepare), with the poses of its clips for a machine of `scalar`.
    pub fn prepare_model(
        &self,
        options: &MeshOptions,
        wanted: &ClipOptions,
        scalar: MeshScalar,
    ) -> Result<PreparedModel, MeshError> {
        let mut rig = Rig::clone(&self.rig.clone().unwrap_or_default());
        let clips = match &wanted.clips {
            Some(names) => find("clip", names, rig.clips.iter().map(|it| &it.name))?,
            None => (0..rig.clips.len()).collect(),
        };
        let sockets = find("node", &wanted.sockets, rig.nodes.iter().map(|it| &it.name))?;
        if !self.is_model() {
            return self.prepare(options).map(PreparedModel::still);
        }
        let (mut file, is_hardware) = (self.simplified(options), scalar == MeshScalar::Float);
        let mut model = PreparedModel::still(file.prepare_at_rest(options, !is_hardware)?);
        if clips.is_empty() && sockets.is_empty() {
            return Ok(model);
        }
        if !is_hardware {
            file.settle_moving_faces(&mut rig, &clips);
        }
        let clips: Vec<_> = clips.into_iter().map(|clip| &rig.clips[clip]).collect();
        let mut pieces =
            Pieces::new(&file.polygons, &rig, &clips, file.to_mesh(options), is_hardware);
        let first_socket = pieces.bones.len();
        pieces
            .bones
            .extend(sockets.iter().map(|&node| Bone { node, to_node: Transform::IDENTITY }));
        model.sockets = wanted.sockets.iter().cloned().zip(first_socket as u16..).collect();

        let options = MeshOptions { scale: Some(1.0), ..*options };
        let prepare = |polygons, reach: &[Point]| match file.piece(polygons, reach)? {
            piece if is_hardware => piece.prepare_strips(&options),
            piece => piece.prepare_shape(&options),
        };
        let bake = |posture: &_| match pieces.baked(posture) {
            polygons if polygons.is_empty() => Ok(None),
            polygons => prepare(polygons, &[]).map(Some),
        };
        let rest = rig.at_rest();
        let mut baked = Vec::from_iter(bake(&rest)?);
        let baked_bytes = baked.first().map_or(0, PreparedMesh::bytes);
        let best = if baked.is_empty() { BONE_RATE_HZ } else { BAKED_RATE_HZ };
        let steps =
            steps(&rig, &clips, wanted, best, baked_bytes + BONE_BYTES * pieces.bones.len())?;

        let (mut bones, mut poses) = (pieces.matrices(&rest), 1);
        for (clip, steps) in clips.iter().zip(steps) {
            let first = if steps.is_some() { poses } else { 0 };
            let milliseconds = (clip.seconds * 1000.0).round() as u32;
            model
                .clips
                .push((clip.name.clone(), Clip::new(first, steps.unwrap_or(0), milliseconds)));
            for (step, steps) in steps.iter().flat_map(|&all| (0..=all).map(move |it| (it, all))) {
                let seconds = clip.seconds * f64::from(step) / f64::from(steps.max(1));
                let posture = rig.during(clip, seconds);
                bones.extend(pieces.matrices(&posture));
                baked.extend(bake(&posture)?);
                poses += 1;
            }
        }
        model.bones_per_pose = pieces.bones.len() as u16;
        model.bones = bones.iter().map(Transform::rows).collect();
        if let Some(cell) = model.bones.iter().flatten().flatten().find(|it| !is_in_range(**it)) {
            return Err(MeshError::Reach(cell.abs()));
        }

        if !pieces.still.is_empty() {
            model.pieces.push(PreparedPiece::Still(prepare(pieces.still, &[])?));
        }
        for (polygons, bone) in pieces.rigid {
            model.pieces.push(PreparedPiece::Rigid(prepare(polygons, &[])?, bone as u16));
        }
        if let Some(skin) = pieces.skin {
            let boxes = bones.chunks(pieces.bones.len()).flat_map(|it| it.iter().zip(&skin.boxes));
            let reach: Vec<_> =
                boxes.flat_map(|(bone, own)| own.map(|it| bone.point(it))).collect();
            model.pieces.push(PreparedPiece::Skinned(prepare(skin.polygons, &reach)?));
        }
        model.pieces.extend((!baked.is_empty()).then_some(PreparedPiece::Baked(baked)));
        Ok(model)
    }

    /// From the file's coordinates to those in which the mesh is drawn.
    fn to_mesh(&self, options: &MeshOptions) -> Transform {
        let fitted = 1.0 / (self.half_edge * self.radius);
        let centered = Transform::scaling(fitted, scaled(self.center, -fitted));
        options.scale.map_or(centered, |scale| Transform::scaling(scale, [0.0; 3]))
    }

    /// A mesh of `polygons` with this one's materials, whose bounds also hold the points `reach`.
    fn piece(&self, polygons: Polygons, reach: &[Point]) -> Result<Self, MeshError> {
        let points = polygons.iter().flatten().map(|it| it.position).chain(reach.iter().copied());
        if let Some(part) = points.clone().flatten().find(|part| !is_in_range(*part)) {
            return Err(MeshError::Reach(part.abs()));
        }
        let (low, high) = span(points);
        let is_tiny = difference(high, low).iter().all(|edge| *edge < 2.0 * LEAST_HALF_EDGE);
        let low = if is_tiny { difference(low, [2.0 * LEAST_HALF_EDGE; 3]) } else { low };
        let piece = Self::within(polygons, (low, high));
        let distance = |point: &Point| length(difference(*point, piece.center)) / piece.half_edge;
        Ok(Self {
            radius: reach.iter().map(distance).fold(piece.radius, f64::max),
            surfaces: self.surfaces.clone(),
            textures: self.textures.clone(),
            cloths: self.cloths.clone(),
            has_uvs: self.has_uvs,
            ..piece
        })
    }
}

fn is_in_range(number: f64) -> bool {
    number.abs() <= 4096.0
}

/// The place of each of `names` among those that the file has.
fn find<'a>(
    kind: &'static str,
    names: &[String],
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<Vec<usize>, MeshError> {
    let place = |name: &String| {
        known.clone().position(|own| own == name).ok_or_else(|| MeshError::Missing {
            kind,
            name: name.clone(),
            known: known.clone().filter(|own| !own.is_empty()).cloned().collect(),
        })
    };
    names.iter().map(place).collect()
}

/// The steps from the first pose of each clip to its last, or `None` for one that stays at rest.
fn steps(
    rig: &Rig,
    clips: &[&rig::Clip],
    wanted: &ClipOptions,
    best_hz: u32,
    pose_bytes: usize,
) -> Result<Vec<Option<u16>>, MeshError> {
    let moves = |clip: &&&rig::Clip| clip.channels.iter().any(|it| it.moves(&rig.nodes[it.node]));
    let lengths: Vec<_> =
        clips.iter().map(|it| Some(it).filter(moves).map(|it| it.seconds)).collect();
    let at = |rate_hz: u32| {
        // Keys that were saved at this rate have times a little off its steps.
        let steps = move |seconds: f64| (seconds * f64::from(rate_hz) - 0.01).ceil() as u16;
        lengths.iter().map(move |seconds| seconds.map(|it| steps(it).min(Clip::MAX_STEPS)))
    };
    let poses = |rate_hz| 1 + at(rate_hz).flatten().map(|it| usize::from(it) + 1).sum::<usize>();
    let fits = |rate_hz, bytes| poses(rate_hz) < 1 << 16 && poses(rate_hz) * pose_bytes <= bytes;
    let mut rates = (LEAST_RATE_HZ..=best_hz).rev();
    let chosen = || rates.find(|&rate_hz| fits(rate_hz, wanted.most_bytes / SHARE));
    let rate_hz = wanted.rate_hz.or_else(chosen).unwrap_or(LEAST_RATE_HZ);
    if !fits(rate_hz, wanted.most_bytes) {
        let (poses, most_bytes) = (poses(rate_hz), wanted.most_bytes);
        return Err(MeshError::TooLong { poses, rate_hz, bytes: poses * pose_bytes, most_bytes });
    }
    Ok(at(rate_hz).collect())
}
