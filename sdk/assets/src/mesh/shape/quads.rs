//! Making as many faces as can be into quads, each of which costs about as much as a triangle.

use std::collections::HashMap;
use std::hash::Hash;

use super::geometry::{Point, dot, normal};

/// The cosines of the most that a quad may bend along its diagonal. Triangles that follow each
/// other were most likely one quad in the file. The renderer draws a bent quad's outline exactly,
/// so these limit only the error in its shading.
const BEND_IN_TURN: f64 = 0.7;
const BEND_OTHERWISE: f64 = 0.97;

/// A polygon's corners, and its paint, which two must share to be joined.
type Face<C, P> = (Vec<C>, P);

/// Cuts convex polygons into quads, and joins triangles in pairs. `point` is where a corner is.
pub fn build<C: Copy + Eq + Hash, P: Clone + PartialEq>(
    polygons: impl Iterator<Item = Face<C, P>>,
    point: impl Fn(C) -> Point,
) -> Vec<Face<C, P>> {
    let mut faces = Vec::new();
    for (corners, paint) in polygons {
        for start in (1..corners.len() - 1).step_by(2) {
            let rest = &corners[start..corners.len().min(start + 3)];
            faces.push(Some(([&corners[..1], rest].concat(), paint.clone())));
        }
    }
    let join = |faces: &mut [Option<Face<C, P>>], first: usize, second: usize, bend| {
        if let (Some((a, paint)), Some((b, other))) = (&faces[first], &faces[second])
            && paint == other
            && let Some(quad) = joined(a, b, bend, &point)
        {
            (faces[first], faces[second]) = (Some((quad.into(), paint.clone())), None);
        }
    };
    for second in 1..faces.len() {
        join(&mut faces, second - 1, second, BEND_IN_TURN);
    }
    let mut edges = HashMap::new();
    for second in 0..faces.len() {
        let Some(&[a, b, c]) = faces[second].as_ref().map(|face| &face.0[..]) else {
            continue;
        };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if let Some(&first) = edges.get(&(to, from)) {
                join(&mut faces, first, second, BEND_OTHERWISE);
            }
            edges.insert((from, to), second);
        }
    }
    faces.into_iter().flatten().collect()
}

/// The convex quad whose diagonal from its first corner is the edge that two triangles share.
fn joined<C: Copy + Eq>(a: &[C], b: &[C], bend: f64, point: impl Fn(C) -> Point) -> Option<[C; 4]> {
    let (a, b): ([C; 3], [C; 3]) = (a.try_into().ok()?, b.try_into().ok()?);
    let mut pairs = (0..3).flat_map(|i| (0..3).map(move |j| (i, j)));
    let (i, j) = pairs.find(|&(i, j)| a[i] == b[j] && a[(i + 2) % 3] == b[(j + 1) % 3])?;
    let corners = [a[i], a[(i + 1) % 3], a[(i + 2) % 3], b[(j + 2) % 3]];
    let points = corners.map(&point);
    let front = normal(&points);
    let turns_left = |at: usize| dot(normal(&[0, 1, 2].map(|k| points[(at + k) % 4])), front) > 0.0;
    let is_level = dot(normal(&a.map(&point)), normal(&b.map(&point))) >= bend;
    (is_level && (0..4).all(turns_left)).then_some(corners)
}
