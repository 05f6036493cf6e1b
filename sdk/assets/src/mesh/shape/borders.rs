//! Stretching a mesh's open borders a little, so that it overlaps the meshes that it meets.
//!
//! The renderer places a mesh to within a step or two of its offsets. Where the eye is very near a
//! large mesh, that is more than the margin by which faces grow on the screen.

use std::collections::{HashMap, HashSet};

use super::geometry::{Point, normal, sum};
use super::{Face, Place};

/// The steps by which each edge of a border pushes its two ends outwards.
const PUSH: f64 = 2.0;

/// The most that a vertex moves along any axis.
pub const MOST_MOVED: i16 = 4;

fn edges(face: &Face) -> impl Iterator<Item = (Place, Place)> {
    let places = face.corners.iter().map(|corner| corner.place);
    places.clone().zip(places.cycle().skip(1))
}

/// Moves the ends of each edge that only one face has, away from that face and in its plane.
pub fn stretch(faces: &mut [Face]) {
    let all: HashSet<_> = faces.iter().flat_map(edges).collect();
    let mut pushes: HashMap<Place, Point> = HashMap::new();
    for face in &*faces {
        for (from, to) in edges(face).filter(|&(from, to)| !all.contains(&(to, from))) {
            let [start, end] = [from, to].map(|place| place.map(f64::from));
            let outwards = normal(&[start, end, sum(start, face.front())]);
            for place in [from, to] {
                let push = pushes.entry(place).or_default();
                *push = sum(*push, outwards);
            }
        }
    }
    for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
        let push = pushes.get(&corner.place).copied().unwrap_or_default();
        for (part, push) in corner.place.iter_mut().zip(push) {
            *part += ((PUSH * push).round() as i16).clamp(-MOST_MOVED, MOST_MOVED);
        }
    }
}
