//! Expands `image!`.

use proc_macro::{Literal, TokenStream};
use tinpan_assets::job::Job;
use tinpan_assets::picture::{Fit, ImageOptions, PreparedImage, Screen, Sheet};

use crate::arguments::{Arguments, Failure, text};

const OPTIONS: &str = "`frame = (WIDTH, HEIGHT)`, `frames = N`, `frames = (COLUMNS, ROWS)`, \
    `spacing = N`, `size = (WIDTH, HEIGHT)`, `fit = screen`, `fit = inside`, \
    `colors = 1` to `255`, `dither = true` or `transparent = 0xRRGGBB`";

pub fn expand(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let core = arguments.crate_path()?;
    let screen = arguments.read("`screen(WIDTH, HEIGHT, COLORS, BITS)`", |tokens| {
        let [width, height, colors, bits] = numbers(text(tokens).strip_prefix("screen")?)?;
        Some(Screen { size: [width, height], colors, bits: bits.try_into().ok()? })
    })?;
    let (file, mut options) = (arguments.file()?, ImageOptions::new(screen));
    while !arguments.is_empty() {
        options = arguments.read(OPTIONS, |tokens| with_option(options, &text(tokens)))?;
    }
    let result = file.prepare(Job::Image(options), &file.read()?)?;
    let PreparedImage { size, frames, columns, colors, pixels } =
        PreparedImage::from_bytes(&result.bytes)
            .ok_or_else(|| file.refusal("its prepared form is damaged; try `cargo clean`"))?;
    let (bytes, pixels) = (pixels.len(), Literal::byte_string(&pixels));
    let value = if columns == 0 {
        let colors: String =
            colors.iter().map(|it| format!("__tinpan::Color({}),", it.0)).collect();
        format!(
            "static PIXELS: __tinpan::sample::Aligned<[u8; {bytes}]> =
                __tinpan::sample::Aligned(*{pixels});
            __tinpan::Image::indexed({size:?}, &[{colors}], &PIXELS)"
        )
    } else {
        format!(
            "#[repr(C, align(32))] struct Lines([u8; {bytes}]);
            static TEXTURE: Lines = Lines(*{pixels});
            __tinpan::Image::native({size:?}, {frames}, {columns}, &TEXTURE.0)"
        )
    };
    Ok(crate::constant(core, &[file], &value))
}

fn with_option(mut options: ImageOptions, option: &str) -> Option<ImageOptions> {
    let pair = |text| numbers(text).filter(|pair| !pair.contains(&0));
    match option.split_once('=')? {
        ("frame", size) => options.sheet = Sheet::Frame(pair(size)?),
        ("frames", counts) => {
            options.sheet = Sheet::Grid(pair(counts).or_else(|| Some([number(counts)?, 1]))?);
        }
        ("spacing", pixels) => options.spacing = number(pixels)?,
        ("size", size) => options.size = Some(pair(size)?),
        ("fit", "screen") => options.fit = Some(Fit::Screen),
        ("fit", "inside") => options.fit = Some(Fit::Inside),
        ("colors", count) => options.colors = Some(count.parse().ok().filter(|&it| it > 0)?),
        ("dither", choice) => options.dither = choice.parse().ok()?,
        ("transparent", color) => {
            options.transparent = Some(number(color).filter(|it| it >> 24 == 0)?)
        }
        _ => return None,
    }
    Some(options)
}

fn number(text: &str) -> Option<u32> {
    litrs::IntegerLit::parse(text.trim()).ok()?.value()
}

/// So many numbers in round brackets.
fn numbers<const COUNT: usize>(text: &str) -> Option<[u32; COUNT]> {
    let numbers = text.strip_prefix('(')?.strip_suffix(')')?.split(',').map(number);
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
