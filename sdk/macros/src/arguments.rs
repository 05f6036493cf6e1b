//! Reads the macros' arguments, and reports what is wrong at the token concerned.

use std::fmt::Display;
use std::path::Path;

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use tinpan::recorded::Codec;
use tinpan::sample::Depth;
use tinpan::tracker::{MAX_CHANNELS, Timing};
use tinpan_assets::job::{Job, Prepared};
use tinpan_assets::{Level, SongFile};

use crate::output::Output;

/// A message and where it belongs.
pub struct Failure(Span, String);

impl Failure {
    pub fn into_compile_error(self) -> TokenStream {
        let message = braced(TokenTree::from(Literal::string(&self.1)).into());
        let tokens = crate::code("::core::compile_error!").into_iter().chain([message]);
        tokens
            .map(|mut token| {
                token.set_span(self.0);
                token
            })
            .collect()
    }
}

pub fn braced(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Brace, tokens).into()
}

/// A file that an argument names.
pub struct File {
    /// Absolute.
    pub path: String,
    span: Span,
}

impl File {
    pub fn failure(&self, error: impl Display) -> Failure {
        Failure(self.span, error.to_string())
    }

    /// A failure that names the file.
    pub fn refusal(&self, cause: impl Display) -> Failure {
        self.failure(format_args!("{}: {cause}", self.path))
    }

    pub fn read(&self) -> Result<Vec<u8>, Failure> {
        tinpan_assets::read_file(Path::new(&self.path)).map_err(|cause| self.refusal(cause))
    }

    pub fn prepare(&self, job: Job, bytes: &[u8]) -> Result<Prepared, Failure> {
        crate::preparer::prepare(&job, &self.path, bytes).map_err(|cause| self.refusal(cause))
    }

    /// The rate at which the program that names it plays.
    pub fn output_rate_hz(&self, output: Option<Output>) -> Option<u32> {
        let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
        Some(output?.rate_hz(self.span.local_file().as_deref(), Path::new(&folder)))
    }
}

/// What follows the path, as `name = value`.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub depth: Option<Depth>,
    /// What is done to a song once it is loaded with 8 bits.
    pub finish: Option<fn(SongFile) -> SongFile>,
    pub timing: Timing,
    pub level: Level,
    pub voices: Option<usize>,
    pub rate_hz: Option<u32>,
    pub is_stereo: Option<bool>,
    /// A module is resampled for no rate.
    pub is_for_any_rate: bool,
    /// An effect is stored as the sound chip's ADPCM, on a machine that has one.
    pub is_adpcm: bool,
    /// For recorded music, on such a machine.
    pub codec: Option<Codec>,
}

/// A macro's name, and what to say of an option that it does not take.
impl Options {
    pub const SONG: (&str, &str) = (
        "song",
        "`bits = 7`, `bits = 8`, `bits = 16`, `mixer = Fast`, `timing = cia`, `timing = vblank`, \
         `rate = HZ`, `rate = any`, `channels = 1`, `channels = 2`, `codec = tinpan`, \
         `codec = yamaha`, `voices = 1` to `64`, `level = normalised`, `level = shared`, `level = maxmod` or `level = DECIBELS`, from -24 to 24",
    );
    pub const SOUND: (&str, &str) = ("sound", "`bits = 4`, `bits = 8`, `bits = 16` or `rate = HZ`");

    fn with_song_bits(self, bits: &str) -> Option<Self> {
        match bits {
            "7" => Some(self.finished_by(SongFile::with_seven_bits)),
            _ => Some(Self { depth: Some(depth(bits)?), finish: None, ..self }),
        }
    }

    fn finished_by(self, finish: fn(SongFile) -> SongFile) -> Self {
        Self { depth: Some(Depth::Eight), finish: Some(finish), ..self }
    }
}

/// The arguments not yet read, each of at least one token.
pub struct Arguments(std::vec::IntoIter<Vec<TokenTree>>);

impl Arguments {
    pub fn new(input: TokenStream) -> Self {
        let tokens = ungrouped(input);
        let arguments = tokens.split(|token| matches!(token, TokenTree::Punct(it) if *it == ','));
        Self(arguments.filter(|it| !it.is_empty()).map(Vec::from).collect::<Vec<_>>().into_iter())
    }

    pub fn crate_path(&mut self) -> Result<TokenStream, Failure> {
        self.read("the path of the tinpan crate", |tokens| Some(tokens.iter().cloned().collect()))
    }

    pub fn file(&mut self) -> Result<File, Failure> {
        self.read("the file's path as a string literal", |tokens| {
            let name = string(tokens)?;
            let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
            let path = std::path::absolute(Path::new(&folder).join(name)).ok()?;
            Some(File { path: path.to_str()?.to_owned(), span: tokens[0].span() })
        })
    }

    /// One file, or a list in brackets; and whether it was a list.
    pub fn files(&mut self) -> Result<(Vec<File>, bool), Failure> {
        let mut list = match self.0.as_slice().first().map(Vec::as_slice) {
            Some([TokenTree::Group(list)]) if list.delimiter() == Delimiter::Bracket => {
                Self::new(list.stream())
            }
            _ => return Ok((vec![self.file()?], false)),
        };
        self.0.next();
        let files = (0..list.0.len().max(1)).map(|_| list.file());
        Ok((files.collect::<Result<_, _>>()?, true))
    }

    pub fn depth(&mut self) -> Result<Depth, Failure> {
        self.read("`8` or `16`", |tokens| depth(&text(tokens)))
    }

    /// The machine's output, if that comes next.
    pub fn output(&mut self) -> Option<Output> {
        Output::parse(&text(self.0.as_slice().first()?)).inspect(|_| drop(self.0.next()))
    }

    /// A song's default bits, `BITS at HZ` or `Fast`, if they come next.
    pub fn optional_bits(&mut self) -> Option<Options> {
        let bits = text(self.0.as_slice().first()?);
        let (bits, rate_hz) = match bits.split_once("at") {
            Some((bits, hertz)) => (bits, hertz.parse().ok()),
            None => (bits.as_str(), None),
        };
        let fast =
            (bits == "Fast").then(|| Options::default().finished_by(SongFile::for_fast_mixer));
        fast.or_else(|| Options { rate_hz, ..Options::default() }.with_song_bits(bits))
            .inspect(|_| drop(self.0.next()))
    }

    /// Reads all the rest.
    pub fn options(mut self, (name, wanted): (&str, &str)) -> Result<Options, Failure> {
        let mut options = Options::default();
        while !self.is_empty() {
            options = self.read(wanted, |tokens| match text(tokens).split_once('=')? {
                ("bits", bits) if name == Options::SONG.0 => options.with_song_bits(bits),
                ("mixer", "Fast") if name == Options::SONG.0 => {
                    Some(options.finished_by(SongFile::for_fast_mixer))
                }
                ("level", level) if name == Options::SONG.0 => {
                    Some(Options { level: level.parse().ok()?, ..options })
                }
                ("voices", voices) if name == Options::SONG.0 => {
                    let voices =
                        voices.parse().ok().filter(|it| (1..=MAX_CHANNELS).contains(it))?;
                    Some(Options { voices: Some(voices), ..options })
                }
                ("rate", "any") if name == Options::SONG.0 => {
                    Some(Options { is_for_any_rate: true, ..options })
                }
                ("bits", "4") => Some(Options { is_adpcm: true, ..options }),
                ("bits", bits) => Some(Options { depth: Some(depth(bits)?), ..options }),
                ("rate", rate) => {
                    Some(Options { rate_hz: Some(rate.replace('_', "").parse().ok()?), ..options })
                }
                _ if name != Options::SONG.0 => None,
                ("codec", "tinpan") => Some(Options { codec: Some(Codec::Tinpan), ..options }),
                ("codec", "yamaha") => Some(Options { codec: Some(Codec::Yamaha), ..options }),
                ("timing", "cia") => Some(Options { timing: Timing::Cia, ..options }),
                ("timing", "vblank") => Some(Options { timing: Timing::VBlank, ..options }),
                ("channels", "1") => Some(Options { is_stereo: Some(false), ..options }),
                ("channels", "2") => Some(Options { is_stereo: Some(true), ..options }),
                _ => None,
            })?;
        }
        Ok(options)
    }

    /// Whether `name = value` comes next.
    pub fn is_at_option(&self) -> bool {
        let next = self.0.as_slice().first().map(Vec::as_slice);
        matches!(next, Some([TokenTree::Ident(_), TokenTree::Punct(sign), ..]) if *sign == '=')
    }

    /// The path of `pipeline = PATH`, if that comes next.
    pub fn pipeline(&mut self) -> Option<TokenStream> {
        let (name, path) = self.0.as_slice().first()?.split_at_checked(2)?;
        let path = (text(name) == "pipeline=").then(|| path.iter().cloned().collect());
        path.inspect(|_| drop(self.0.next()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub fn read<T>(
        &mut self,
        wanted: &str,
        parse: impl Fn(&[TokenTree]) -> Option<T>,
    ) -> Result<T, Failure> {
        let tokens = self.0.next();
        let span = tokens.as_ref().map_or_else(Span::call_site, |tokens| tokens[0].span());
        tokens.and_then(|it| parse(&it)).ok_or_else(|| Failure(span, format!("expected {wanted}")))
    }
}

/// Opens the invisible groups that `macro_rules` puts round what it passes on.
fn ungrouped(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            ungrouped(group.stream())
        }
        token => vec![token],
    };
    tokens.into_iter().flat_map(open).collect()
}

/// The value of a string literal.
pub fn string(tokens: &[TokenTree]) -> Option<String> {
    let [token] = tokens else { return None };
    Some(litrs::StringLit::parse(token.to_string()).ok()?.value().to_owned())
}

pub fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().map(TokenTree::to_string).collect()
}

fn depth(bits: &str) -> Option<Depth> {
    match bits {
        "8" => Some(Depth::Eight),
        "16" => Some(Depth::Sixteen),
        _ => None,
    }
}
