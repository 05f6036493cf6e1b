//! A prepared mesh as Rust source.

use proc_macro::{Literal, TokenStream};
use tinpan::vertex::Short;
use tinpan_assets::{MeshFile, MeshOptions, PreparedMesh, PreparedShape, StoredMesh};

use crate::arguments::{Arguments, Failure, text};
use crate::materials;

const OPTIONS: &str = "`scale = NUMBER`, `uvs = true` or `strip_order = true`";

pub fn expand(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let core = arguments.crate_path()?;
    let scalar = arguments.read("`f32`, `Fixed` or `Short`", |tokens| match &*text(tokens) {
        "f32" => Some("f32"),
        "Fixed" => Some("__tinpan::fixed::Fixed"),
        "Short" => Some("__tinpan::vertex::Short"),
        _ => None,
    })?;
    let mut options = MeshOptions::default();
    for most in [&mut options.limit.vertices, &mut options.limit.triangles] {
        *most = arguments.read("a limit", |tokens| number(&text(tokens)))?;
    }
    let file = arguments.file()?;
    while !arguments.is_empty() {
        options = arguments.read(OPTIONS, |tokens| with_option(options, &text(tokens)))?;
    }
    let mesh = MeshFile::load(&file.path).map_err(|error| file.failure(error))?;
    let blame = |error| file.failure(format_args!("{}: {error}", file.path));
    let value = source(mesh.prepare(&options).map_err(blame)?, scalar);
    let value = materials::notices(&mesh, &file.path) + &value;
    Ok(crate::constant(core, &[file], &value))
}

fn number<T: std::str::FromStr>(literal: &str) -> Option<T> {
    literal.replace('_', "").parse().ok()
}

fn with_option(mut options: MeshOptions, option: &str) -> Option<MeshOptions> {
    match option.split_once('=')? {
        ("scale", factor) => options.scale = Some(number(factor)?),
        ("uvs", choice) => options.uvs = choice.parse().ok()?,
        ("strip_order", choice) => options.strip_order = choice.parse().ok()?,
        _ => return None,
    }
    Some(options)
}

fn source(mesh: PreparedMesh, scalar: &str) -> String {
    let [positions, normals] = if scalar == "f32" {
        [
            array("FloatPosition", true, mesh.positions.as_flattened(), f32::to_le_bytes),
            array("FloatNormal", true, mesh.normals.as_flattened(), f32::to_le_bytes),
        ]
    } else {
        // Both fixed-point scalars store the same.
        let stored = StoredMesh::<Short>::new(mesh.clone());
        let normals = stored.mesh().normals.iter().flat_map(|it| [it.0[0], it.0[1], it.0[2]]);
        let positions = stored.mesh().positions.iter().flat_map(|it| it.parts());
        [
            array("Position", false, &Vec::from_iter(positions), i16::to_le_bytes),
            array("Normal", false, &Vec::from_iter(normals), i8::to_le_bytes),
        ]
    };
    // Only 3D hardware takes floats.
    let shape = if scalar == "f32" { "Shape::EMPTY".into() } else { shape(&mesh.shape) };
    let PreparedMesh { colors, uvs, indices, lengths, in_order, bounds, .. } = mesh;
    let [x, y, z, half_edge, radius] =
        [bounds.center.x, bounds.center.y, bounds.center.z, bounds.half_edge, bounds.radius]
            .map(|value| format!("__tinpan::fixed::Fixed::from_bits({})", value.to_bits()));
    format!(
        "#[allow(unused_imports)] use __tinpan::{{mesh::{{Offset, Part, Polygon, Shape}}, vertex::*}};
        #[allow(clippy::all)]
        let mesh = __tinpan::Mesh::<{scalar}> {{
            positions: {positions},
            normals: {normals},
            colors: &{colors:?},
            uvs: &{uvs:?},
            strips: __tinpan::mesh::Strips {{
                indices: &{indices:?},
                lengths: &{lengths:?},
                in_order: {in_order},
            }},
            bounds: __tinpan::mesh::Bounds {{
                center: __tinpan::fixed::Vector {{ x: {x}, y: {y}, z: {z} }},
                half_edge: {half_edge},
                radius: {radius},
            }},
            shape: {shape},
        }};
        mesh"
    )
}

fn shape(shape: &PreparedShape) -> String {
    let PreparedShape { parts, offsets, normals, polygons, colors, origin, exponent, reach } =
        shape;
    let offsets = Vec::from_iter(offsets.iter().flat_map(|it| [it.0[0], it.0[1], it.0[2]]));
    let offsets = array("Offset", false, &offsets, i16::to_le_bytes);
    let normals = Vec::from_iter(normals.iter().flat_map(|it| [it.0[0], it.0[1], it.0[2]]));
    let normals = array("Normal", false, &normals, i8::to_le_bytes);
    let bytes = polygons.iter().flat_map(|polygon| {
        polygon
            .corners
            .into_iter()
            .chain(polygon.normal.map(i8::cast_unsigned))
            .chain([polygon.style])
    });
    let (bytes, count) = (Literal::byte_string(&Vec::from_iter(bytes)), polygons.len());
    let [x, y, z] =
        origin.map(|part| format!("__tinpan::fixed::Fixed::from_bits({})", part.to_bits()));
    format!(
        "Shape {{
            parts: &{parts:?},
            offsets: {offsets},
            normals: {normals},
            polygons: {{
                static DATA: [Polygon; {count}] = {{
                    let records = {bytes}.as_chunks::<8>().0;
                    let (mut all, mut i) = ([Polygon::from_bytes([0; 8]); {count}], 0);
                    while i < {count} {{
                        all[i] = Polygon::from_bytes(records[i]);
                        i += 1;
                    }}
                    all
                }};
                &DATA
            }},
            colors: &{colors:?},
            origin: __tinpan::fixed::Vector {{ x: {x}, y: {y}, z: {z} }},
            exponent: {exponent},
            reach: {reach},
        }}"
    )
}

/// A slice of a static array of `element`s, each made from three numbers. A loop builds it from
/// one string, since thousands of calls or numbers in one expression take the compiler minutes.
fn array<T: Copy, const BYTES: usize>(
    element: &str,
    aligned: bool,
    parts: &[T],
    to_le_bytes: fn(T) -> [u8; BYTES],
) -> String {
    let (number, count) = (std::any::type_name::<T>(), parts.len() / 3);
    let bytes = Literal::byte_string(&Vec::from_iter(parts.iter().copied().flat_map(to_le_bytes)));
    let (wrapper, field) = if aligned { ("__tinpan::mesh::CacheAligned", ".0") } else { ("", "") };
    let array_type = format!("[{element}; {count}]");
    let static_type = if aligned { format!("{wrapper}<{array_type}>") } else { array_type };
    format!(
        "{{
            static DATA: {static_type} = {{
                let (parts, zero) = ({bytes}.as_chunks::<{BYTES}>().0, 0 as {number});
                let mut all = [{element}::new(zero, zero, zero); {count}];
                let mut i = 0;
                while i < {count} {{
                    all[i] = {element}::new(
                        {number}::from_le_bytes(parts[3 * i]),
                        {number}::from_le_bytes(parts[3 * i + 1]),
                        {number}::from_le_bytes(parts[3 * i + 2]),
                    );
                    i += 1;
                }}
                {wrapper}(all)
            }};
            &DATA{field}
        }}"
    )
}
