use std::array::from_fn;
use std::f64::consts::TAU;

use proptest::prelude::*;
use tinpan::fixed::{Angle, Fixed, Matrix, Real, Vector};

use crate::{Exact, assert_near, exact, seeded, unit, vector};

/// Every size, and the ends of the range often.
pub fn any_fixed() -> impl Strategy<Value = Fixed> {
    let ends =
        prop::sample::select(vec![i32::MIN, i32::MIN + 1, -65536, -1, 0, 1, 65536, i32::MAX]);
    prop_oneof![1 => ends, 3 => (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift)]
        .prop_map(Fixed::from_bits)
}

fn saturated(bits: i128) -> Fixed {
    Fixed::from_bits(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn arithmetic_is_exact_or_saturates(a in any_fixed(), b in any_fixed()) {
        let (x, y) = (i128::from(a.to_bits()), i128::from(b.to_bits()));
        assert_eq!((a + b, a - b, -a), (saturated(x + y), saturated(x - y), saturated(-x)));
        assert_eq!(a * b, saturated((x * y + 0x8000) >> 16));
        assert_eq!(a / b, saturated((x << 16).checked_div(y).unwrap_or(x << 40)));
        assert_eq!(a.sqrt(), saturated((x.max(0) << 16).isqrt()));
    }

    #[test]
    fn assigning_operators_do_as_the_plain_ones(a in any_fixed(), b in any_fixed()) {
        let ([mut sum, mut rest, mut product, mut quotient], start) = ([a; 4], Vector::new(a, b, a));
        sum += b;
        rest -= b;
        product *= b;
        quotient /= b;
        assert_eq!([sum, rest, product, quotient], [a + b, a - b, a * b, a / b]);
        let mut vector = start;
        vector += Vector::UP;
        vector *= b;
        vector -= start;
        assert_eq!(vector, (start + Vector::UP) * b - start);
    }

    #[test]
    fn a_vector_goes_its_share_of_the_way(from in -999..999_i16, step in -999..999_i16) {
        let [start, quarter, end] = [0, 1, 4].map(|it| Vector::whole(from + it * step, 7, -it));
        assert_eq!(start.towards(end, Fixed::ratio(1, 4)), quarter);
    }

    #[test]
    fn a_dot_product_saturates_only_at_its_end(
        a in [any_fixed(), any_fixed(), any_fixed()],
        b in [any_fixed(), any_fixed(), any_fixed()],
        offset in any_fixed(),
    ) {
        let sum: i128 = (0..3).map(|i| i128::from(a[i].to_bits()) * i128::from(b[i].to_bits())).sum();
        let wanted = saturated(((sum + 0x8000) >> 16) + i128::from(offset.to_bits()));
        assert_eq!(Fixed::dot(a, b, offset), wanted);
    }

    #[test]
    fn a_product_of_matrices_is_their_dot_products(
        cells in prop::collection::vec(prop_oneof![Just(Fixed::ZERO), any_fixed()], 24),
    ) {
        let [second, first] = [0, 12].map(|start| Matrix {
            rows: from_fn(|row| from_fn(|column| cells[start + 4 * row + column])),
        });
        let wanted = second.rows.map(|[x, y, z, offset]| from_fn(|column| {
            let offset = if column == 3 { offset } else { Fixed::ZERO };
            Fixed::dot([x, y, z], first.rows.map(|row| row[column]), offset)
        }));
        assert_eq!((second * first).rows, wanted);
    }

    #[test]
    fn any_vector_normalizes(parts in [any_fixed(), any_fixed(), any_fixed()]) {
        let fixed = Vector::from(parts);
        let wanted = if fixed == Vector::ZERO { [0.0; 3] } else { unit(exact(fixed)) };
        assert_near(exact(fixed.normalized()), wanted, 1e-4);
        for scale in [1e-30, 1.0, 1e30] {
            let float = vector::<f32>(exact(fixed).map(|part| part * scale));
            assert_near(exact(float.normalized()), wanted, 4e-7);
        }
    }
}

#[test]
fn every_sine_is_within_its_bound() {
    for angle in 0..=u16::MAX {
        let (sin, cos) = (TAU * f64::from(angle) / 65536.0).sin_cos();
        let angle = Angle(angle);
        assert_near(
            [Fixed::sin(angle), Fixed::cos(angle)].map(Exact::exact),
            [sin, cos],
            2.0 / 65536.0,
        );
        assert_near(
            [<f32 as Real>::sin(angle), Real::cos(angle)].map(Exact::exact),
            [sin, cos],
            3e-7,
        );
    }
    assert_eq!([-90, 450, i32::MIN].map(Angle::degrees), [270, 90, 232].map(Angle::degrees));
}

fn matrices<R: Exact>() {
    let goes =
        |matrix: Matrix<R>, from, to| assert_near(exact(matrix.point(vector(from))), to, 2e-4);
    let quarter = Angle::QUARTER;
    goes(Matrix::rotation_x(quarter), [1.0, 2.0, 3.0], [1.0, -3.0, 2.0]);
    goes(Matrix::rotation_y(quarter), [1.0, 2.0, 3.0], [3.0, 2.0, -1.0]);
    goes(Matrix::rotation_z(quarter), [1.0, 2.0, 3.0], [-2.0, 1.0, 3.0]);
    let shift = Matrix::translation(Vector::whole(1, 0, 0));
    goes(shift * Matrix::scale(R::whole(2)), [1.0; 3], [3.0, 2.0, 2.0]);
    goes(Matrix::scale(R::whole(2)) * shift, [1.0; 3], [4.0, 2.0, 2.0]);
    goes(Matrix::perspective(quarter, R::whole(2)), [4.0, 2.0, -2.0], [2.0; 3]);
    let from = |eye| Matrix::look_at(vector(eye), Vector::ZERO, Vector::UP);
    goes(from([5.0, 0.0, 0.0]), [0.0, 1.0, -2.0], [2.0, 1.0, -5.0]);
    // Straight down, where `up` says nothing, and from too far for a square in 16.16.
    goes(from([0.0, 4096.0, 0.0]), [1.0, 0.0, -2.0], [1.0, 2.0, -4096.0]);
}

#[test]
fn matrices_move_points_as_their_names_say() {
    matrices::<Fixed>();
    matrices::<f32>();
}
