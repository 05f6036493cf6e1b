//! Fixed point, the vertex passes, clipping and the software renderer.

mod clipping;
mod lighting;
mod numbers;
mod projection;
mod quads;
mod sprites;
mod stage;

use proptest::test_runner::{Config, RngSeed};
use tinpan::fixed::{Fixed, Real, Vector};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// A number whose exact value can be had.
trait Exact: Real {
    fn of(value: f64) -> Self;
    fn exact(self) -> f64;
}

impl Exact for Fixed {
    fn of(value: f64) -> Self {
        Self::new(value)
    }

    fn exact(self) -> f64 {
        self.to_f64()
    }
}

impl Exact for f32 {
    fn of(value: f64) -> Self {
        value as f32
    }

    fn exact(self) -> f64 {
        self.into()
    }
}

fn vector<R: Exact>(parts: [f64; 3]) -> Vector<R> {
    parts.map(R::of).into()
}

fn exact<R: Exact>(vector: Vector<R>) -> [f64; 3] {
    vector.parts().map(R::exact)
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(a: [f64; 3]) -> [f64; 3] {
    a.map(|part| part / dot(a, a).sqrt())
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], wanted: [f64; N], bound: f64) {
    let is_near = found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= bound);
    assert!(is_near, "{found:?} is not within {bound} of {wanted:?}");
}
