//! Making as many faces as can be into quads, each of which costs about as much as a triangle.

use std::collections::HashMap;

use super::Face;
use super::geometry::{dot, normal};

/// The cosines of the most that a quad may bend along its diagonal. Triangles that follow each
/// other were most likely one quad in the file. The renderer draws a bent quad's outline exactly,
/// so these limit only the error in its shading.
const BEND_IN_TURN: f64 = 0.7;
const BEND_OTHERWISE: f64 = 0.97;

/// Cuts convex polygons into quads, and joins triangles in pairs.
pub fn build(polygons: impl Iterator<Item = Face>) -> Vec<Face> {
    let mut faces: Vec<Option<Face>> = Vec::new();
    for Face { corners, color, texture } in polygons {
        for start in (1..corners.len() - 1).step_by(2) {
            let rest = &corners[start..corners.len().min(start + 3)];
            let corners = [&corners[..1], rest].concat();
            faces.push(Some(Face { corners, color, texture: texture.clone() }));
        }
    }
    for second in 1..faces.len() {
        join(&mut faces, second - 1, second, BEND_IN_TURN);
    }
    let mut edges = HashMap::new();
    for second in 0..faces.len() {
        let Some(&[a, b, c]) = faces[second].as_ref().map(|face| &face.corners[..]) else {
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

fn join(faces: &mut [Option<Face>], first: usize, second: usize, bend: f64) {
    if let (Some(a), Some(b)) = (&faces[first], &faces[second])
        && let Some(quad) = joined(a, b, bend)
    {
        (faces[first], faces[second]) = (Some(quad), None);
    }
}

/// The convex quad whose diagonal from its first corner is the edge that two triangles share.
fn joined(first: &Face, second: &Face, bend: f64) -> Option<Face> {
    let (a, b) = (&first.corners, &second.corners);
    if a.len() != 3
        || b.len() != 3
        || first.color != second.color
        || first.texture != second.texture
    {
        return None;
    }
    let mut pairs = (0..3).flat_map(|i| (0..3).map(move |j| (i, j)));
    let (i, j) = pairs.find(|&(i, j)| a[i] == b[j] && a[(i + 2) % 3] == b[(j + 1) % 3])?;
    let corners = vec![a[i], a[(i + 1) % 3], a[(i + 2) % 3], b[(j + 2) % 3]];
    let quad = Face { corners, color: first.color, texture: first.texture.clone() };
    let (points, front) = (quad.points(), quad.front());
    let turns_left = |at: usize| dot(normal(&[0, 1, 2].map(|k| points[(at + k) % 4])), front) > 0.0;
    (dot(first.front(), second.front()) >= bend && (0..4).all(turns_left)).then_some(quad)
}
