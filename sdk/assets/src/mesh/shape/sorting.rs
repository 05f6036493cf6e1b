//! Telling floors and walls from the faces of the things that stand among them.
//!
//! A floor or wall is sorted by its farthest corner and any other face by its nearest. A floor is
//! then drawn after such a face only if all of it is nearer.

use tinpan::mesh::Polygon;

use super::geometry::{Point, difference, dot, length, normal};

/// Larger meshes are not compared face by face, which takes time by the square.
const MOST_COMPARED: usize = 512;
/// The upward part of the normal of the steepest face that can be stood on.
const LEAST_UP: f64 = 0.7;
/// Steps by which a point may miss a plane and still be on it.
const TOLERANCE: f64 = 4.0;

struct Facet {
    points: Vec<Point>,
    front: Point,
    /// The least and the most that its own corners are along `front`.
    levels: [f64; 2],
}

impl Facet {
    fn new(points: Vec<Point>) -> Self {
        let front = normal(&points);
        Self { levels: levels(&points, front), points, front }
    }

    /// How far the deepest of `points` is behind it.
    fn depth_of(&self, points: &[Point]) -> f64 {
        self.levels[0] - levels(points, self.front)[0]
    }

    /// Whether it can come between the eye and the front of `other`.
    fn hides(&self, other: &Self) -> bool {
        self.depth_of(&other.points) > TOLERANCE
            && levels(&self.points, other.front)[1] > other.levels[1] + TOLERANCE
    }

    /// Its shortest side.
    fn width(&self) -> f64 {
        let ends = self.points.iter().zip(self.points.iter().cycle().skip(1));
        ends.map(|(&from, &to)| length(difference(from, to))).fold(f64::MAX, f64::min)
    }
}

fn levels(points: &[Point], along: Point) -> [f64; 2] {
    let levels = points.iter().map(|&point| dot(point, along));
    levels.fold([f64::MAX, f64::MIN], |[low, high], level| [low.min(level), high.max(level)])
}

/// [`Polygon::WALL`] and [`Polygon::GROUND`] for each face, given its corners in steps.
pub fn styles(faces: impl Iterator<Item = Vec<Point>>) -> Vec<u8> {
    let facets: Vec<_> = faces.map(Facet::new).collect();
    let is_compared = facets.len() <= MOST_COMPARED;
    let mut hull: Vec<_> = facets.iter().flat_map(|facet| facet.points.clone()).collect();
    if !is_compared {
        let spans = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|it| levels(&hull, it));
        hull = (0..8).map(|corner| [0, 1, 2].map(|i| spans[i][corner >> i & 1])).collect();
    }
    let is_terrain = facets.iter().all(|facet| facet.front[1] >= 0.0);
    let style = |facet: &Facet| {
        let (is_up, thickness) = (facet.front[1] >= LEAST_UP, facet.depth_of(&hull));
        if thickness <= TOLERANCE {
            return Polygon::WALL | if is_up { Polygon::GROUND } else { 0 };
        }
        let is_block = facet.points.len() == 4 && facet.front.iter().any(|it| it.abs() > 0.999);
        // A face that can hide others of its mesh has to be sorted as they are.
        let is_wall = is_compared
            && !facets.iter().any(|other| facet.hides(other))
            && (is_up
                || is_block
                || thickness < facet.width() / 2.0
                || facets.iter().any(|other| other.hides(facet)));
        if is_wall || is_up && is_terrain { Polygon::WALL } else { 0 }
    };
    facets.iter().map(style).collect()
}
