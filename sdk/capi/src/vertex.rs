//! Vertex passes. Space is right-handed, and the eye looks down -z with y up. An angle is in
//! 65536ths of a turn. Arrays of vertices have their type's alignment.

use tinpan::fixed::{self, Angle, Fixed};
use tinpan::mesh::{Bounds, CacheAligned};
use tinpan::vertex::{self, BLOCK, Lights as _, Passes as _, Projection as _, Scalar, Viewport};

use crate::assets::Mesh;
use crate::machine::{Arithmetic, Passes};
use crate::memory::{Opaque, items, items_mut};
use crate::status::*;

// The header's prologue declares these.
pub(crate) type Color = tinpan::Color;
pub(crate) type Real = <Arithmetic as Scalar>::Real;
pub(crate) type Vector = fixed::Vector<Real>;
pub(crate) type Matrix = fixed::Matrix<Real>;
pub(crate) type Position = <Arithmetic as Scalar>::Position;
pub(crate) type Normal = <Arithmetic as Scalar>::Normal;
pub(crate) type Projected = <Arithmetic as Scalar>::Projected;

/// A vertex's `clip` has this bit if x is below 0.
pub const CLIP_LEFT: u32 = 1;
/// x is at or past the width.
pub const CLIP_RIGHT: u32 = 2;
/// y is below 0.
pub const CLIP_TOP: u32 = 4;
/// y is at or past the height.
pub const CLIP_BOTTOM: u32 = 8;
/// It is too near to divide, or behind the eye. Every other field is 0.
pub const CLIP_NEAR: u32 = 16;
/// It is over 1024 pixels from the screen's corner, and x and y may have wrapped.
pub const CLIP_GUARD: u32 = 32;

/// A matrix made ready to take one mesh to the screen.
pub type Projection = Opaque<<Arithmetic as Scalar>::Projection>;

/// Lights made ready for one mesh.
pub type Lights = Opaque<<Arithmetic as Scalar>::Lights>;

/// The screen, and how the eye sees it.
#[repr(C)]
pub struct Lens {
    /// Pixels across, from 1 to 800.
    pub width: u32,
    /// Pixels down, from 1 to 800.
    pub height: u32,
    /// The angle from top to bottom, below half a turn.
    pub field: u32,
    /// The distance of the near plane.
    pub near_plane: Real,
}

/// A light from far away.
#[repr(C)]
pub struct Light {
    /// The direction in which it lies as the eye sees it, of any length.
    pub towards: Vector,
    /// Its colour.
    pub color: Color,
}

/// The light in a scene.
#[repr(C)]
pub struct Lighting {
    /// What reaches every surface.
    pub ambient: Color,
    /// How many of `lights` are on.
    pub count: u32,
    /// The lights.
    pub lights: [Light; 3],
    /// How much of each light a surface mirrors, of 255.
    pub highlight: u32,
    /// The highlight falls off as a cosine squared this many times, at most 6.
    pub tightness: u32,
}

export_layouts!(Vector, Matrix, Position, Normal, Projected);
export_layouts!(Projection, Lights, Lens, Light, Lighting);

/// Makes a matrix that turns about z, then x, then y, and then moves to `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_matrix_place(
    out: *mut Matrix,
    position: *const Vector,
    about_x: u32,
    about_y: u32,
    about_z: u32,
) -> Status {
    let [x, y, z] = [about_x, about_y, about_z].map(|angle| Angle(angle as u16));
    let turn =
        product(&product(&Matrix::rotation_y(y), &Matrix::rotation_x(x)), &Matrix::rotation_z(z));
    // SAFETY: the header's rules.
    call(|| unsafe { store(out, turn.moved(load(position)?)) })
}

/// Makes the matrix that applies `first` and then `second`. `out` may be either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_matrix_multiply(
    out: *mut Matrix,
    second: *const Matrix,
    first: *const Matrix,
) -> Status {
    // SAFETY: the header's rules.
    call(|| unsafe { store(out, product(&load(second)?, &load(first)?)) })
}

/// Readies `projection` for a mesh that `to_eye` places before the eye. Of the mesh it reads only
/// `center` and `half_edge`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_projection_init(
    projection: *mut Projection,
    mesh: Option<&Mesh>,
    to_eye: *const Matrix,
    lens: *const Lens,
) -> Status {
    let make = |to_eye: Matrix, Lens { width, height, field, near_plane }| {
        let (mesh, sides) = (given(mesh)?, 1..=Viewport::MAX_SIDE as u32);
        require(sides.contains(&width) && sides.contains(&height), ERROR_RANGE)?;
        require((1..0x8000).contains(&field), ERROR_RANGE)?;
        let aspect = <Real as fixed::Real>::ratio(width as i16, height as i16);
        let to_clip = product(&Matrix::perspective(Angle(field as u16), aspect), &to_eye);
        let bounds = Bounds {
            center: mesh.center.map(Fixed::from_bits).into(),
            half_edge: Fixed::from_bits(mesh.half_edge),
            radius: Fixed::from_bits(mesh.radius),
        };
        let (to_clip, screen) =
            (bounds.for_positions(&to_clip), Viewport::new(width as _, height as _));
        Ok(<Arithmetic as Scalar>::Projection::new(&to_clip, near_plane, screen))
    };
    // SAFETY: the header's rules.
    unsafe { Opaque::init(projection, || make(load(to_eye)?, load(lens)?)) }
}

/// Transforms `count` positions, divides them and sets their clip flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_project(
    projection: Option<&Projection>,
    positions: *const Position,
    out: *mut Projected,
    count: u32,
) -> Status {
    call(|| {
        // SAFETY: the header's rules.
        let (positions, out) = unsafe { (items(positions, count)?, items_mut(out, count)?) };
        Opaque::get(projection).map(|projection| Passes::project(projection, positions, out))
    })
}

/// Readies `lights` for a mesh that `to_eye` places before the eye, scaling all axes alike.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_lights_init(
    lights: *mut Lights,
    lighting: *const Lighting,
    to_eye: *const Matrix,
) -> Status {
    let make = |given: Lighting, to_eye: Matrix| {
        require(given.count as usize <= vertex::MAX_LIGHTS && given.tightness <= 6, ERROR_RANGE)?;
        let (strength, tightness) = (narrow(given.highlight)?, given.tightness as u8);
        let lighting = vertex::Lighting {
            ambient: given.ambient,
            lights: core::array::from_fn(|at| {
                let Light { towards, color } = given.lights[at];
                (at < given.count as usize).then_some(vertex::Light { towards, color })
            }),
            highlight: (strength != 0).then_some(vertex::Highlight { strength, tightness }),
        };
        Ok(<Arithmetic as Scalar>::Lights::new(&lighting, &to_eye, Vector::whole(0, 0, 1)))
    };
    // SAFETY: the header's rules.
    unsafe { Opaque::init(lights, || make(load(lighting)?, load(to_eye)?)) }
}

/// Gives each normal's ambient and diffuse light as one level, for screens with a palette.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_brightness(
    lights: Option<&Lights>,
    normals: *const Normal,
    out: *mut u8,
    count: u32,
) -> Status {
    call(|| {
        // SAFETY: the header's rules.
        let (normals, out) = unsafe { (items(normals, count)?, items_mut(out, count)?) };
        Opaque::get(lights).map(|lights| Passes::brightness(lights, normals, out))
    })
}

/// Gives each vertex's colour: ambient and diffuse light on `colors`, or on white if that is null,
/// and then highlights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_shade(
    lights: Option<&Lights>,
    normals: *const Normal,
    colors: *const Color,
    out: *mut Color,
    count: u32,
) -> Status {
    call(|| {
        // SAFETY: the header's rules.
        let (normals, out, colors) = unsafe {
            let colors = if colors.is_null() { &[] } else { items(colors, count)? };
            (items(normals, count)?, items_mut(out, count)?, colors)
        };
        let (lights, mut colors) = (Opaque::get(lights)?, colors.chunks(BLOCK));
        let CacheAligned(shades) =
            &mut CacheAligned([<Arithmetic as Scalar>::Shade::default(); BLOCK]);
        for (normals, out) in normals.chunks(BLOCK).zip(out.chunks_mut(BLOCK)) {
            Passes::diffuse(lights, normals, shades);
            Passes::tint(colors.next().unwrap_or_default(), shades);
            Passes::specular(lights, normals, shades);
            Passes::pack(shades, out);
        }
        Ok(())
    })
}

const _: () = {
    use vertex::Clip;
    assert!(CLIP_LEFT == Clip::LEFT.0 as u32 && CLIP_RIGHT == Clip::RIGHT.0 as u32);
    assert!(CLIP_TOP == Clip::TOP.0 as u32 && CLIP_BOTTOM == Clip::BOTTOM.0 as u32);
    assert!(CLIP_NEAR == Clip::NEAR.0 as u32 && CLIP_GUARD == Clip::GUARD.0 as u32);
};

#[inline(never)]
fn product(second: &Matrix, first: &Matrix) -> Matrix {
    *second * *first
}

/// # Safety
/// `from` is null or readable.
unsafe fn load<T>(from: *const T) -> Outcome<T> {
    // SAFETY: the caller's promise, and the check.
    crate::memory::check(from).map(|()| unsafe { from.read() })
}

/// # Safety
/// `to` is null or writable.
unsafe fn store<T>(to: *mut T, value: T) -> Outcome {
    // SAFETY: the caller's promise, and the check.
    crate::memory::check(to).map(|()| unsafe { to.write(value) })
}
