//! Numbers that are written once, as decimals, for fixed point and `f32` alike.

use tinpan::fixed::Fixed;

/// The number whose 16.16 form is `BITS`. A `const fn` cannot choose by type, and this can.
pub trait Literal<const BITS: i32> {
    /// That number.
    const VALUE: Self;
}

impl<const BITS: i32> Literal<BITS> for Fixed {
    const VALUE: Self = Self::from_bits(BITS);
}

impl<const BITS: i32> Literal<BITS> for f32 {
    const VALUE: Self = Fixed::from_bits(BITS).to_f64() as f32;
}

/// A constant [`Number`](crate::Number), to the nearest 1/65536. It is worked out while the program
/// compiles, so it costs nothing and may stand in a `const`. For a value that is known only later,
/// use `Number::whole` or `Number::ratio`.
///
/// ```
/// use tinpan_game::prelude::*;
///
/// const SPEED: Number = number!(2.5);
/// assert_eq!(SPEED * number!(-2), Number::whole(-5));
/// ```
///
/// A value outside -32768 to 32767 does not compile.
///
/// ```compile_fail
/// tinpan_game::number!(40_000);
/// ```
#[macro_export]
macro_rules! number {
    ($value:expr) => {
        <$crate::Number as $crate::__Literal<
            {
                let value = ($value) as f64;
                assert!(value >= -32768.0 && value < 32768.0, "a number is from -32768 to 32767");
                $crate::tinpan::fixed::Fixed::new(value).to_bits()
            },
        >>::VALUE
    };
}

/// A constant [`Vector`](tinpan::fixed::Vector), whose parts are as for [`number!`].
///
/// ```
/// use tinpan_game::prelude::*;
///
/// const EYE: Vector<Number> = vector!(0, 1.5, -4);
/// assert_eq!(EYE + EYE, Vector::whole(0, 3, -8));
/// ```
#[macro_export]
macro_rules! vector {
    ($x:expr, $y:expr, $z:expr $(,)?) => {
        $crate::tinpan::fixed::Vector::new(
            $crate::number!($x),
            $crate::number!($y),
            $crate::number!($z),
        )
    };
}
