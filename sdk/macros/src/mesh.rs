//! Expands `mesh!`.

use proc_macro::{Delimiter, TokenStream, TokenTree};
use tinpan_assets::MeshRequest;
use tinpan_assets::job::Job;

use crate::arguments::{Arguments, Failure, string, text};
use crate::sources;

const OPTIONS: &str = "`scale = NUMBER`, `clips = [\"NAME\"]`, `sockets = [\"NAME\"]`, \
    `rate = 1` to `240`, `animation_bytes = N`, `textured = false`, \
    `texture_side = 32`, `64` or `128`, `double_sided = false`, \
    `uvs = true` or `strip_order = true`";

const PORTABLE: &str = "type __Pipeline = __tinpan::vertex::Portable<__tinpan::vertex::Short>;";

pub fn expand(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let (core, mut request) = (arguments.crate_path()?, MeshRequest::default());
    for (name, wanted) in [
        ("scalar", "`f32`, `Fixed` or `Short`"),
        ("most_vertices", "a limit"),
        ("most_triangles", "a limit"),
    ] {
        let with = |tokens: &[_]| request.clone().with(&format!("{name}={}", text(tokens)));
        request = arguments.read(wanted, with)?;
    }
    let pipeline = arguments.pipeline();
    // A target's own options come before the path.
    while arguments.is_at_option() {
        request = arguments.read(OPTIONS, |tokens| with_option(request.clone(), tokens))?;
    }
    let file = arguments.file()?;
    while !arguments.is_empty() {
        request = arguments.read(OPTIONS, |tokens| with_option(request.clone(), tokens))?;
    }
    let result = file.prepare(Job::Mesh(request), &file.read()?)?;
    let text = String::from_utf8_lossy(&result.bytes);
    let (warnings, mesh) = text.rsplit_once('\0').unwrap_or(("", &text));
    let warn = |warning| crate::warning("MESH_COLORS", &file.path, warning);
    let warnings: String = warnings.split_terminator('\0').map(warn).collect();
    let value = [&sources::dependencies(&result.sources), &warnings, mesh].concat();
    // `constant` puts `use` before this, and names the path that it ends with.
    let (core, value) = match pipeline {
        Some(path) => {
            ([path, crate::code("as __Pipeline; use"), core].into_iter().collect(), value)
        }
        None => (core, PORTABLE.to_owned() + &value),
    };
    Ok(crate::constant(core, &[file], &value))
}

fn with_option(request: MeshRequest, tokens: &[TokenTree]) -> Option<MeshRequest> {
    let option = text(tokens);
    let (name @ ("clips" | "sockets"), _) = option.split_once('=')? else {
        return request.with(&option);
    };
    let [_, _, TokenTree::Group(list)] = tokens else { return None };
    let mut names = Arguments::new(list.stream());
    let mut request = request.with(&format!("{name}="))?;
    while !names.is_empty() {
        let own = names.read("", string).ok().filter(|own| !own.is_empty())?;
        request = request.with(&format!("{name}={own}"))?;
    }
    (list.delimiter() == Delimiter::Bracket).then_some(request)
}
