//! The arguments of `mesh!`.

use proc_macro::TokenStream;
use tinpan_assets::{MeshFile, MeshOptions, MeshScalar};

use crate::arguments::{Arguments, Failure, text};
use crate::materials;

const OPTIONS: &str = "`scale = NUMBER`, `uvs = true` or `strip_order = true`";

pub fn expand(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let core = arguments.crate_path()?;
    let scalar = arguments.read("`f32`, `Fixed` or `Short`", |tokens| match &*text(tokens) {
        "f32" => Some(MeshScalar::Float),
        "Fixed" => Some(MeshScalar::Fixed),
        "Short" => Some(MeshScalar::Short),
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
    let value = mesh.prepare(&options).map_err(blame)?.source(scalar);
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
