use proptest::prelude::*;
use tinpan::chunky::{Bytes, Chunky};
use tinpan::raster::{Corner, Quad};

use crate::seeded;

const SIDE: usize = 48;

/// Corners on the four sides of a box, one of which may be repeated.
fn any_quad() -> impl Strategy<Value = Quad> {
    let places = || {
        prop::sample::select(vec![20, 400, 16_000_i16])
            .prop_flat_map(|reach| prop::array::uniform4(380 - reach..380 + reach))
            .prop_map(|mut places| {
                places.sort_unstable();
                places
            })
    };
    (places(), places(), 0..4_usize, 2..4_usize).prop_map(|(x, y, first, last)| {
        let corners = [(x[1], y[0]), (x[0], y[2]), (x[2], y[3]), (x[3], y[1])];
        let corner = |index: usize| corners[(first + index) % 4];
        Quad([0, 1, 2, last].map(corner).map(|(x, y)| Corner { x, y }))
    })
}

/// Whether the centre of a pixel is in the quad, once that has grown by `margin` subpixels.
fn covers(quad: &Quad, pixel: usize, margin: f64) -> bool {
    let [x, y] = [pixel % SIDE, pixel / SIDE].map(|it| 16.0 * it as f64 + 8.0);
    let corners = quad.0.map(|corner| [f64::from(corner.x) - x, f64::from(corner.y) - y]);
    let is_inside_edge = |index: usize| {
        let ([ax, ay], [bx, by]) = (corners[index], corners[(index + 1) % 4]);
        ay * bx - ax * by + margin * ((ax - bx).abs() + (ay - by).abs()) >= 0.0
    };
    let is_in_box = |axis: usize| {
        corners.iter().any(|it| it[axis] <= margin) && corners.iter().any(|it| it[axis] >= -margin)
    };
    (0..4).all(is_inside_edge) && (0..2).all(is_in_box)
}

fn pixels(draw: impl FnOnce(&mut Chunky<Bytes>)) -> Vec<u8> {
    let mut memory = [0; SIDE * SIDE / 2];
    let mut picture = Chunky::new(&mut memory, SIDE as u16, SIDE as u16);
    draw(&mut picture);
    (0..SIDE * SIDE).map(|pixel| picture.pixel(pixel % SIDE, pixel / SIDE).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_quad_covers_what_is_within_its_margin_in_a_checkerboard(quad in any_quad()) {
        let margin = f64::from(Quad::MARGIN);
        for (pixel, index) in pixels(|picture| quad.fill(picture, [1, 2])).into_iter().enumerate() {
            if index == 0 {
                prop_assert!(!covers(&quad, pixel, margin - 0.5), "{pixel} is missing");
            } else {
                prop_assert!(covers(&quad, pixel, margin + 0.5), "{pixel} is outside");
                prop_assert_eq!(usize::from(index), 1 + (pixel % SIDE + pixel / SIDE) % 2);
            }
        }
    }

    #[test]
    fn shading_covers_the_same_and_stays_between_the_corners(
        quad in any_quad(),
        indices in prop::array::uniform4(1..=255_u8),
    ) {
        let range = *indices.iter().min().unwrap()..=*indices.iter().max().unwrap();
        let flat = pixels(|picture| quad.fill(picture, [1, 1]));
        for (flat, index) in flat.into_iter().zip(pixels(|picture| quad.shade(picture, indices))) {
            prop_assert!(flat == 0 && index == 0 || flat == 1 && range.contains(&index));
        }
    }

    #[test]
    fn no_corners_panic(corners in any::<[(i16, i16); 4]>()) {
        let quad = Quad(corners.map(|(x, y)| Corner { x, y }));
        let indices = pixels(|picture| {
            quad.shade(picture, [1, 255, 9, 3]);
            quad.fill(picture, [1, 1]);
        });
        prop_assert!(indices.iter().all(|&index| index <= 1));
    }
}

#[test]
fn shading_runs_evenly_across_and_down() {
    let quad = Quad([(0, 0), (0, 768), (768, 768), (768, 0)].map(|(x, y)| Corner { x, y }));
    let indices = pixels(|picture| quad.shade(picture, [10, 58, 154, 106]));
    for (pixel, index) in indices.into_iter().enumerate() {
        let wanted = 10 + ((pixel % SIDE) & !1) * 2 + pixel / SIDE;
        assert!(usize::from(index).abs_diff(wanted) <= 1, "{index} at {pixel}");
    }
}
