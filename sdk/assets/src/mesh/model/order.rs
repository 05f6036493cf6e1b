//! Makes a model's faces come out in the right order where there is no depth buffer.
//!
//! The software renderer sorts each face by one of three [rules](RULES). Models that were made for
//! a depth buffer have small things on large faces and solids that pass through each other, so no
//! one rule suits all their faces. This looks at the model from all round, gives each face the rule
//! that spoils the fewest pixels, and cuts in half the faces that still spoil many.

use std::array::from_fn;
use std::collections::BTreeMap;

use tinpan::mesh::Polygon;

use super::rig::{Binding, Rig};
use super::swatches::distance;
use super::transform::scaled;
use super::views::{self, Outlines, Spot, VIEWS};
use crate::mesh::Vertex;
use crate::mesh::geometry::{Point, difference, dot, length, normal, sum, unit};

/// By the nearest corner, by the farthest, or as far again behind that.
const RULES: [u8; 3] = [0, Polygon::WALL, Polygon::WALL | Polygon::GROUND];

/// A model with more faces keeps the rules that it has. Its faces are too small to go far wrong.
pub const MOST_FACES: usize = 4096;

/// The times that faces are cut, and the faces that all cuts may add to each hundred and to any model.
const ROUNDS: usize = 6;
const GROWTH_PERCENT: usize = 30;
const GROWTH: usize = 16;

/// A face is cut if it spoils this share of all pixels.
const WORTH_CUTTING: f32 = 0.0004;

/// The spoiled pixels that a change of rule must save. The rule that a face comes with is the one
/// that suits it among other meshes.
const WORTH_CHANGING: f32 = 1.0;

/// The upward part of the normal of a floor, which keeps its rule for the sake of what stands on it.
const FLOOR: f64 = 0.7;

struct Face {
    corners: Vec<Vertex>,
    outlines: Box<Outlines>,
    front: Point,
}

/// Two faces, of which the first hides the second in some view.
struct Pair {
    faces: [usize; 2],
    /// The pixels that are spoiled, for each rule of the first and of the second.
    spoiled: [[f32; 3]; 3],
}

/// Sets the `style` of `polygons`, which are triangles and quads that have one already.
///
/// `place` gives a corner's position in each view, in about the sphere of radius 1. Corners that
/// are added get their bindings in `rig`, if the model is to move.
pub fn improve(
    polygons: &mut Vec<Vec<Vertex>>,
    place: impl Fn(usize, &Vertex) -> Point,
    mut rig: Option<&mut Rig>,
) {
    if polygons.len() > MOST_FACES {
        return;
    }
    let projections: [_; VIEWS] = from_fn(views::projection);
    let face = |corners: Vec<Vertex>| {
        let corner = |at: usize| &corners[at.min(corners.len() - 1)];
        let outline = |view: usize| from_fn(|at| projections[view](place(view, corner(at))));
        let front = normal(&Vec::from_iter(corners.iter().map(|it| it.position)));
        Face { outlines: Box::new(from_fn(outline)), front, corners }
    };
    let mut faces: Vec<_> = polygons.drain(..).map(face).collect();
    let mut spare = GROWTH + faces.len() * GROWTH_PERCENT / 100;
    let rules = (0..=ROUNDS).find_map(|round| {
        let (pixels, pairs) = pairs(&faces);
        let rules = choose(&faces, &pairs);
        let mut worst = blame(&faces, &pairs, &rules);
        worst.retain(|(face, spoiled)| {
            *spoiled > WORTH_CUTTING * pixels as f32 && faces[*face].is_rigid(rig.as_deref())
        });
        // Later rounds see what these cuts have mended, so some faces are kept for them.
        worst.truncate(spare.div_ceil((ROUNDS - round).clamp(1, 3)));
        if round == ROUNDS || worst.is_empty() {
            return Some(rules);
        }
        spare -= worst.len();
        worst.sort_unstable_by_key(|(face, _)| !face);
        for (face, _) in worst {
            let halves = faces[face].halves(rig.as_deref_mut());
            faces.splice(face..=face, halves);
        }
        None
    });
    for (Face { mut corners, .. }, rule) in faces.into_iter().zip(rules.unwrap_or_default()) {
        corners.iter_mut().for_each(|corner| corner.style = Some(RULES[rule]));
        polygons.push(corners);
    }
}

/// The pixels that the faces cover in all views, and the pairs of them that overlap.
fn pairs(faces: &[Face]) -> (usize, Vec<Pair>) {
    let (mut pixels, mut pairs) = (0, BTreeMap::new());
    for view in 0..VIEWS {
        let (covered, overlaps) = views::overlaps(faces.iter().map(|face| &face.outlines[view]));
        pixels += covered;
        for ((seen, hidden), count) in overlaps {
            let [first, second] = [seen, hidden].map(|face| depths(&faces[face].outlines[view]));
            let spoiled: &mut [[f32; 3]; 3] = pairs.entry([seen, hidden]).or_default();
            for (row, own) in spoiled.iter_mut().zip(first) {
                for (cell, other) in row.iter_mut().zip(second) {
                    // Depths that are nearly equal may come out either way, in perspective.
                    *cell += count as f32 * (0.5 + (own - other)).clamp(0.0, 1.0);
                }
            }
        }
    }
    let pair = |([seen, hidden], spoiled): ([usize; 2], [[f32; 3]; 3])| {
        let contrast = faces[seen].contrast(&faces[hidden]);
        Pair { faces: [seen, hidden], spoiled: spoiled.map(|row| row.map(|it| it * contrast)) }
    };
    (pixels, pairs.into_iter().map(pair).collect())
}

/// What each rule sorts a face by.
fn depths(&[a, b, c, d]: &[Spot; 4]) -> [f32; 3] {
    let (near, far) = (a[2].min(b[2]).min(c[2]).min(d[2]), a[2].max(b[2]).max(c[2]).max(d[2]));
    [near, far, 2.0 * far - near]
}

/// A rule for each face. Each in turn takes the best among its neighbours' until none changes.
fn choose(faces: &[Face], pairs: &[Pair]) -> Vec<usize> {
    let mut shared = vec![Vec::new(); faces.len()];
    pairs.iter().for_each(|pair| pair.faces.iter().for_each(|&face| shared[face].push(pair)));
    let cost = |rules: &[usize], face: usize| {
        let spoiled: f32 = shared[face].iter().map(|pair| pair.cost(rules)).sum();
        spoiled + faces[face].reluctance(rules[face])
    };
    let settle = |least: usize| {
        let mut rules: Vec<_> = faces.iter().map(|face| face.rule().max(least)).collect();
        for _ in 0..8 {
            let before = rules.clone();
            for face in 0..faces.len() {
                let costs: [f32; 3] = from_fn(|rule| {
                    rules[face] = rule;
                    cost(&rules, face)
                });
                rules[face] = (0..3).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
            }
            if rules == before {
                break;
            }
        }
        (pairs.iter().map(|pair| pair.cost(&rules)).sum::<f32>(), rules)
    };
    // One change at a time cannot get from either of these starts to the other.
    let (near, far) = (settle(0), settle(1));
    if far.0 < near.0 { far.1 } else { near.1 }
}

/// Each face and the spoiled pixels for which it is the larger of the two to blame, the worst first.
fn blame(faces: &[Face], pairs: &[Pair], rules: &[usize]) -> Vec<(usize, f32)> {
    let sizes: Vec<_> = faces.iter().map(|face| face.longest_side().1).collect();
    let mut all = Vec::from_iter((0..faces.len()).map(|face| (face, 0.0)));
    for pair @ &Pair { faces: [first, second], .. } in pairs {
        all[if sizes[first] > sizes[second] { first } else { second }].1 += pair.cost(rules);
    }
    all.sort_by(|a, b| f32::total_cmp(&b.1, &a.1));
    all
}

impl Pair {
    fn cost(&self, rules: &[usize]) -> f32 {
        self.spoiled[rules[self.faces[0]]][rules[self.faces[1]]]
    }
}

impl Face {
    /// The rule that it came with.
    fn rule(&self) -> usize {
        RULES.iter().position(|&rule| Some(rule) == self.corners[0].style).unwrap_or(0)
    }

    fn reluctance(&self, rule: usize) -> f32 {
        if rule < self.rule() && self.front[1] >= FLOOR {
            return f32::INFINITY;
        }
        WORTH_CHANGING * rule.abs_diff(self.rule()) as f32
    }

    /// How plainly it shows if `other` is drawn in its place, from 0 to 1.
    fn contrast(&self, other: &Self) -> f32 {
        let (own, others) = (&self.corners[0], &other.corners[0]);
        let paint = match own.material | others.material {
            0 => f32::from(distance(own.face_color, others.face_color)) / 64.0,
            _ => 1.0,
        };
        (0.05 + paint + 0.4 * (1.0 - dot(self.front, other.front) as f32)).min(1.0)
    }

    /// Whether it keeps its shape in every pose, so that a cut opens no crack beside it.
    fn is_rigid(&self, rig: Option<&Rig>) -> bool {
        let Some(rig) = rig else { return true };
        let binding = |corner: &Vertex| &rig.bindings[corner.binding as usize];
        let first = &binding(&self.corners[0]).influences;
        self.corners.iter().map(binding).all(|it| it.influences == *first && it.morphs.is_empty())
    }

    /// The corner at which it starts, and its length.
    fn longest_side(&self) -> (usize, f64) {
        let position = |at: usize| self.corners[at % self.corners.len()].position;
        let side = |at: usize| (at, length(difference(position(at), position(at + 1))));
        (0..self.corners.len()).map(side).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// Cuts it from the middle of its longest side to the opposite side or corner.
    fn halves(&self, mut rig: Option<&mut Rig>) -> [Self; 2] {
        let (first, count) = (self.longest_side().0, self.corners.len());
        let [a, b, c, d] = from_fn(|at| (first + at.min(count - 1)) % count);
        // Each new corner is halfway between two old ones, which may be the same.
        [[[a, a], [a, b], [c, d], [d, d]], [[a, b], [b, b], [c, c], [c, d]]].map(|ends| {
            let corner = |&[from, to]: &[usize; 2]| match from == to {
                true => self.corners[from],
                false => between(&self.corners[from], &self.corners[to], rig.as_deref_mut()),
            };
            let halfway = |own: [Spot; 4]| {
                ends.map(|[from, to]| from_fn(|axis| own[from][axis].midpoint(own[to][axis])))
            };
            let corners = ends[..count].iter().map(corner).collect();
            Self { corners, outlines: Box::new(self.outlines.map(halfway)), front: self.front }
        })
    }
}

fn between(from: &Vertex, to: &Vertex, rig: Option<&mut Rig>) -> Vertex {
    let place = |from: Point, to: Point| scaled(sum(from, to), 0.5);
    let facing = |from: Point, to: Point| unit(sum(from, to)).unwrap_or(from);
    let binding = rig.map_or(0, |rig| {
        let [from, to] = [from, to].map(|it| &rig.bindings[it.binding as usize]);
        let (position, normal) =
            (place(from.position, to.position), facing(from.normal, to.normal));
        rig.bindings.push(Binding { position, normal, ..from.clone() });
        rig.bindings.len() as u32 - 1
    });
    Vertex {
        position: place(from.position, to.position),
        normal: facing(from.normal, to.normal),
        color: from.color.towards(to.color, 128),
        uv: from_fn(|axis| from.uv[axis].midpoint(to.uv[axis])),
        binding,
        ..*from
    }
}
