//! Prepares songs, sounds, meshes and pictures while a program compiles.
//!
//! Programs use these through their target crate's `include_song!` and `include_sound!`, which
//! pass the path of the `tinpan` crate as the first argument. A file's path is relative to the
//! calling crate's `Cargo.toml`. Editing the file rebuilds that crate, and a file that does not
//! load is a compile error at its path.

mod arguments;
mod entry;
mod host_main;
mod image;
mod mesh;
mod output;
mod preparer;
mod sources;

use proc_macro::{Literal, TokenStream};
use tinpan::recorded::Codec;
use tinpan::sample::Depth;
use tinpan::tracker::MAX_CHANNELS;
use tinpan_assets::job::{self, Job};
use tinpan_assets::{
    Format, Frames, MusicOptions, PreparedSound, SongBank, SongFile, SongOptions, SoundFile,
};

use arguments::{Arguments, Failure, File, Options};

/// `song!(tinpan, [output(...),] [default_bits,] "path" [, option]...)` is a constant
/// `Song<'static>`. With a list of paths in brackets it is an array of songs that share samples.
///
/// No sample is stored with more than `bits`, or else `default_bits`, or else 16. `timing`
/// overrides what a MOD's content suggests. `mixer = Fast` in place of `bits`, or `Fast` in place
/// of `default_bits`, prepares it [for the STE's fast mixer](SongFile::for_fast_mixer).
/// `rate = HZ`, or `at HZ` after `default_bits`, prepares it [for that rate](SongOptions::output_hz),
/// and `rate = any` for none. The second gives way to the rate that the program gives its mixer.
///
/// A sound's file becomes [recorded music](tinpan::recorded), with the rate and the channels of
/// the [output](sound!) unless `rate = HZ` or `channels = 1 | 2` gives others. It is in
/// the codec of the output's sound chip, if that has one, unless `codec = tinpan`.
///
/// ```
/// static SONG: tinpan::Song = tinpan_macros::song!(tinpan, "../../assets/4ch.mod");
/// assert_eq!(SONG.channels(), 4);
///
/// static BOTH: [tinpan::Song; 2] =
///     tinpan_macros::song!(tinpan, ["../../assets/4ch.mod", "../../assets/8ch.xm"], bits = 8);
/// assert_eq!(BOTH[1].channels(), 8);
/// ```
#[proc_macro]
pub fn song(input: TokenStream) -> TokenStream {
    expand_song(Arguments::new(input)).unwrap_or_else(Failure::into_compile_error)
}

/// `sound!(tinpan, [output(...),] default_bits, "path" [, bits = 4 | 8 | 16] [, rate = HZ])` is a
/// constant `Sound<'static>`.
///
/// Without `bits`, a `default_bits` of 8 stores 8 bits, and one of 16 stores 16 unless the file has
/// only 8. `rate` resamples the sound. Without it, a sound above the output's rate comes down to that.
///
/// `output(mono | stereo, USUAL_HZ [, HIGHEST_HZ])` describes the machine. With a highest rate, one
/// up to that which the program's source gives its mixer is used in place of the usual rate. A
/// last word `yamaha` says that its sound chip plays that ADPCM, which `bits = 4` then stores. On any
/// other machine `bits = 4` is ignored.
///
/// ```
/// static JUMP: tinpan::Sound = tinpan_macros::sound!(tinpan, 16, "../../assets/jump.wav");
/// assert_eq!(JUMP.rate().round(), 16_000);
/// ```
#[proc_macro]
pub fn sound(input: TokenStream) -> TokenStream {
    expand_sound(Arguments::new(input)).unwrap_or_else(Failure::into_compile_error)
}

/// `mesh!(tinpan, scalar, most_vertices, most_triangles, [option,]... "path" [, option]...)` is a
/// constant `Mesh<'static, scalar>`, for a scalar of `f32`, `Fixed` or `Short`, from an OBJ, glTF or
/// GLB file. Arrays of `f32` positions and normals start on a cache line.
///
/// | Option | Meaning |
/// |---|---|
/// | `scale = NUMBER` | The file's origin is kept, and its coordinates are multiplied by this |
/// | `clips = ["NAME", ...]` | Only these clips are kept |
/// | `sockets = ["NAME", ...]` | The program can ask where these nodes are |
/// | `rate = HZ` | Clips are sampled at so many poses a second |
/// | `animation_bytes = N` | The poses may take so many bytes |
/// | `textured = false` | Every face has plain colours |
/// | `double_sided = false` | No face has a back |
/// | `uvs = true` | The file's texture coordinates are kept |
/// | `strip_order = true` | Each strip's vertices are consecutive |
///
/// ```
/// static RING: tinpan::Mesh<f32> = tinpan_macros::mesh!(tinpan, f32, 99, 200, "../../assets/ring.obj");
/// assert_eq!(RING.strips.triangle_count(), 120);
/// ```
#[proc_macro]
pub fn mesh(input: TokenStream) -> TokenStream {
    mesh::expand(Arguments::new(input)).unwrap_or_else(Failure::into_compile_error)
}

/// `image!(tinpan, screen(WIDTH, HEIGHT, COLORS, BITS), "path" [, option]...)` is a constant `Image`
/// for a screen with so many entries in its palette, and so many bits of red, green and blue. With
/// no entries, it is a texture for the Dreamcast.
///
/// | Option | Meaning |
/// |---|---|
/// | `frame = (WIDTH, HEIGHT)` | It is a sheet of frames of this size |
/// | `frames = N`, `frames = (COLUMNS, ROWS)` | It is a sheet of so many frames |
/// | `spacing = N` | There are so many pixels between frames |
/// | `size = (WIDTH, HEIGHT)` | Each frame is resampled to this size |
/// | `fit = screen` | It is resampled and cropped to cover the screen |
/// | `fit = inside` | It shrinks, if it must, until all of it is on the screen |
/// | `colors = N` | It gets at most so many colours, from 1 to 255 |
/// | `dither = true` | Colours that its palette lacks are dithered |
/// | `transparent = 0xRRGGBB` | Pixels of this colour are transparent |
#[proc_macro]
pub fn image(input: TokenStream) -> TokenStream {
    image::expand(Arguments::new(input)).unwrap_or_else(Failure::into_compile_error)
}

/// Marks the function at which a program starts. It takes the machine and never returns.
///
/// As in `cortex-m-rt`, each `static mut NAME: T` that opens its body is a `&'static mut T` there.
#[proc_macro_attribute]
pub fn entry(_: TokenStream, function: TokenStream) -> TokenStream {
    entry::expand(function)
}

fn expand_song(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let core = arguments.crate_path()?;
    let output = arguments.output();
    let default = arguments.optional_bits().unwrap_or_default();
    let (files, is_list) = arguments.files()?;
    let chosen = arguments.options(Options::SONG)?;
    let bits = if chosen.depth.is_some() { chosen } else { default };
    let program_hz = || {
        let usual_hz = default.rate_hz?;
        Some(files.first().and_then(|file| file.output_rate_hz(output)).unwrap_or(usual_hz))
    };
    let options = SongOptions {
        depth: bits.depth.unwrap_or(Depth::Sixteen),
        timing: chosen.timing,
        level: chosen.level,
        voices: chosen.voices.unwrap_or(MAX_CHANNELS),
        output_hz: chosen.rate_hz.or_else(program_hz).filter(|_| !chosen.is_for_any_rate),
        ..SongOptions::default()
    };
    let load = |file: &File| {
        let bytes = file.read()?;
        if SoundFile::is_sound(&bytes) {
            if chosen.level != SongOptions::default().level || chosen.voices.is_some() {
                return Err(
                    file.refusal("`level` and `voices` are for modules, not recorded music")
                );
            }
            let is_for_chip =
                output.is_some_and(|it| it.has_yamaha) && chosen.codec != Some(Codec::Tinpan);
            let music = MusicOptions {
                codec: if is_for_chip { Codec::Yamaha } else { Codec::Tinpan },
                rate_hz: chosen.rate_hz.or_else(|| file.output_rate_hz(output)),
                is_stereo: chosen.is_stereo.or(output.map(|it| it.is_stereo)).unwrap_or(true),
            };
            // It takes four bits at any depth, and the machine's decoder is for the machine's.
            let job = Job::Music(default.depth.unwrap_or(Depth::Sixteen), music);
            let song = SongFile::from_music(&file.prepare(job, &bytes)?.bytes, Format::Wav, 0);
            return Ok((song, Vec::new()));
        }
        if chosen.is_stereo.is_some() {
            return Err(file.refusal("`channels` is for recorded music, not a module"));
        }
        let result = file.prepare(Job::Module(options), &bytes)?.bytes;
        let (song, omissions) = SongFile::from_job_result(&result).expect("this code wrote it");
        Ok((bits.finish.unwrap_or(std::convert::identity)(song), omissions))
    };
    let prepared = files.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let bank = SongBank::new(&prepared.iter().map(|(song, _)| song.song()).collect::<Vec<_>>());
    let (size, bytes) = (bank.bytes.len(), Literal::byte_string(&bank.bytes));
    let songs = bank.starts.iter().map(|start| format!("__tinpan::Song::included(&DATA, {start})"));
    let songs = songs.collect::<Vec<_>>().join(",");
    let warn = |((_, omissions), file): (&(_, Vec<String>), &File)| -> String {
        omissions.iter().map(|omission| warning("SONG", &file.path, omission)).collect()
    };
    let warnings: String = prepared.iter().zip(&files).map(warn).collect();
    let value = format!(
        "static DATA: __tinpan::sample::Aligned<[u8; {size}]> = __tinpan::sample::Aligned(*{bytes});
        {warnings} {}",
        if is_list { format!("[{songs}]") } else { songs }
    );
    Ok(constant(core, &files, &value))
}

/// A statement that warns of `what` in the file at `path`. On stable Rust a macro can do that only
/// by using something deprecated, whose `name` the warning shows.
fn warning(name: &str, path: &str, what: impl std::fmt::Display) -> String {
    let note = Literal::string(&format!("{path}: {what}"));
    format!("{{ #[deprecated = {note}] const {name}: () = (); const _: () = {name}; }}")
}

fn expand_sound(mut arguments: Arguments) -> Result<TokenStream, Failure> {
    let (core, output) = (arguments.crate_path()?, arguments.output());
    let (default, file) = (arguments.depth()?, arguments.file()?);
    let chosen = arguments.options(Options::SOUND)?;
    let job = Job::Effect {
        depth: chosen.depth.unwrap_or(default),
        may_be_shallower: chosen.depth.is_none(),
        rate_hz: chosen.rate_hz.or_else(|| file.output_rate_hz(output)).unwrap_or(u32::MAX),
        may_be_slower: chosen.rate_hz.is_none(),
    };
    let sound = job::read_sound(&file.prepare(job, &file.read()?)?.bytes);
    let sound =
        sound.ok_or_else(|| file.refusal("its prepared form is damaged; try `cargo clean`"))?;
    let is_adpcm = chosen.is_adpcm && output.is_some_and(|it| it.has_yamaha);
    let value = match is_adpcm.then(|| sound.to_adpcm()) {
        None => plain_sound(sound),
        Some(Ok(codes)) => adpcm_sound(&sound, &codes),
        Some(Err(cause)) => {
            let what = format_args!("it is not stored with 4 bits, as {cause}");
            warning("SOUND", &file.path, what) + &plain_sound(sound)
        }
    };
    Ok(constant(core, &[file], &value))
}

fn adpcm_sound(
    PreparedSound { frames, loop_range, rate, .. }: &PreparedSound,
    codes: &[u8],
) -> String {
    let (count, codes, rate) = (codes.len(), Literal::byte_string(codes), rate.to_bits());
    format!(
        "static DATA: __tinpan::sample::Aligned<[u8; {count}]> = __tinpan::sample::Aligned(*{codes});
        __tinpan::Sound::adpcm(&DATA, {frames}, {loop_range:?}, __tinpan::Hertz::from_bits({rate}))
            .expect(\"tinpan and tinpan-macros differ in version\")"
    )
}

fn plain_sound(
    PreparedSound { data, frames, loop_range, direction, rate }: PreparedSound,
) -> String {
    let (constructor, element, count, data) = match data {
        Frames::Eight(data) => {
            ("eight_bit", "u8", data.len(), format!("*{}", Literal::byte_string(&data)))
        }
        Frames::Sixteen(data) => ("sixteen_bit", "i16", data.len(), native_words(&data)),
    };
    let rate = rate.to_bits();
    format!(
        "static DATA: __tinpan::sample::Aligned<[{element}; {count}]> =
            __tinpan::sample::Aligned({data});
        let direction = __tinpan::LoopDirection::{direction:?};
        let layout = __tinpan::SoundLayout::with_direction({frames}, {loop_range:?}, direction);
        __tinpan::Sound::{constructor}(&DATA, &layout, __tinpan::Hertz::from_bits({rate}))
            .expect(\"tinpan and tinpan-macros differ in version\")"
    )
}

/// An `[i16; N]` made from a byte string, which compiles far faster than a list of numbers.
fn native_words(words: &[i16]) -> String {
    let [little, big] = [i16::to_le_bytes, i16::to_be_bytes].map(|to_bytes| {
        Literal::byte_string(&words.iter().copied().flat_map(to_bytes).collect::<Vec<_>>())
    });
    let count = words.len();
    // The transmute is sound because any two bytes are an `i16`.
    format!(
        "{{
            #[cfg(target_endian = \"little\")] let bytes = *{little};
            #[cfg(target_endian = \"big\")] let bytes = *{big};
            unsafe {{ ::core::mem::transmute::<[u8; 2 * {count}], [i16; {count}]>(bytes) }}
        }}"
    )
}

/// `value` as a constant in which `__tinpan` is the core crate, and which depends on `files`.
fn constant(core: TokenStream, files: &[File], value: &str) -> TokenStream {
    let depend = |file: &File| {
        format!("const _: &[u8] = ::core::include_bytes!({});", Literal::string(&file.path))
    };
    let rest = format!("as __tinpan; {} {value}", files.iter().map(depend).collect::<String>());
    let body = [code("use"), core, code(&rest)].into_iter().collect();
    [code("const"), arguments::braced(body).into()].into_iter().collect()
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("the templates are valid Rust")
}
