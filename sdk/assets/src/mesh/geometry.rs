//! Vectors in `f64`, and polygons cut into triangles.

use std::array::from_fn;

pub type Point = [f64; 3];

pub fn difference(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] - b[axis])
}

pub fn sum(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] + b[axis])
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(u: Point, v: Point) -> Point {
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

pub fn length(a: Point) -> f64 {
    a[0].hypot(a[1]).hypot(a[2])
}

/// `None` for a vector with no direction.
pub fn unit(a: Point) -> Option<Point> {
    let length = length(a);
    length.is_normal().then(|| a.map(|part| part / length))
}

/// Twice the area of a triangle, as a vector out of its front.
pub fn area(a: Point, b: Point, c: Point) -> Point {
    cross(difference(b, a), difference(c, a))
}

/// The lowest and the highest corner of the box round `points`.
pub fn span(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    points.into_iter().fold(([f64::MAX; 3], [f64::MIN; 3]), |(low, high), point| {
        (from_fn(|axis| low[axis].min(point[axis])), from_fn(|axis| high[axis].max(point[axis])))
    })
}

pub fn middle((low, high): (Point, Point)) -> Point {
    from_fn(|axis| low[axis] / 2.0 + high[axis] / 2.0)
}

/// The unit normal of a polygon, which may be concave or bent; zero if it has no area.
pub fn normal(polygon: &[Point]) -> Point {
    let fan = polygon[1..].array_windows().map(|&[b, c]| area(polygon[0], b, c));
    unit(fan.fold([0.0; 3], sum)).unwrap_or_default()
}

/// Cuts a polygon of n corners into n - 2 triangles that stay inside it, by clipping ears.
pub fn triangulate(polygon: &[Point]) -> Vec<[usize; 3]> {
    let front = normal(polygon);
    let turn = |a: usize, b: usize, c: usize| dot(area(polygon[a], polygon[b], polygon[c]), front);
    let mut left: Vec<_> = (0..polygon.len()).collect();
    let mut triangles = Vec::new();
    let (mut place, mut misses) = (0, 0);
    while left.len() >= 3 {
        let ear @ [a, b, c] = from_fn(|corner| left[(place + corner) % left.len()]);
        let intrudes = |&p: &usize| {
            !ear.iter().any(|&corner| polygon[corner] == polygon[p])
                && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| turn(from, to, p) >= 0.0)
        };
        // A polygon that crosses itself may have no ears. What is left of it becomes a fan.
        if misses > left.len() || turn(a, b, c) > 0.0 && !left.iter().any(intrudes) {
            triangles.push(ear);
            misses = if misses > left.len() { usize::MAX } else { 0 };
            place = (place + 1) % left.len();
            left.remove(place);
        } else {
            (place, misses) = (place + 1, misses + 1);
        }
    }
    triangles
}

/// Whether a polygon lies in one plane and turns one way, once, so that it can be filled whole.
pub fn is_flat_and_convex(polygon: &[Point]) -> bool {
    /// How far a corner may be from the plane, as a share of its distance from the first.
    const BEND: f64 = 1e-3;
    let front = normal(polygon);
    let is_flat = polygon.iter().all(|&corner| {
        let offset = difference(corner, polygon[0]);
        dot(offset, front).abs() <= BEND * length(offset)
    });
    let is_inside_every_edge = (0..polygon.len()).all(|edge| {
        let (from, to) = (polygon[edge], polygon[(edge + 1) % polygon.len()]);
        let slack = 1e-9 * length(difference(to, from));
        polygon.iter().filter(|&&corner| corner == from).count() == 1
            && polygon.iter().all(|&corner| dot(area(from, to, corner), front) >= -slack)
    });
    front != [0.0; 3] && is_flat && is_inside_every_edge
}
