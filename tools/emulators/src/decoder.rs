//! From the bytes of a defmt stream to lines.

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, StreamDecoder, Table};
use tinpan_build::{Image, files};

/// The format strings of one program.
pub struct Strings(Table);

impl Strings {
    /// Reads them from the image's ELF.
    pub fn of(image: &Image) -> Result<Self> {
        Self::if_any(image)?.with_context(|| format!("{} has no defmt table", image.elf.display()))
    }

    /// The same, or `None` for a program that does not use defmt.
    pub fn if_any(image: &Image) -> Result<Option<Self>> {
        Ok(Table::parse(&files::read(&image.elf)?)?.map(Self))
    }

    /// A decoder at the start of a stream.
    pub fn decoder(&self) -> Decoder<'_> {
        Decoder(self.0.new_stream_decoder())
    }
}

/// Decodes one stream.
pub struct Decoder<'a>(Box<dyn StreamDecoder + 'a>);

impl Decoder<'_> {
    /// Takes more of the stream, and returns the lines that it completes. A log message starts
    /// with its level, so it is never taken for a report.
    pub fn lines(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        self.0.received(bytes);
        let mut lines = Vec::new();
        loop {
            match self.0.decode() {
                Ok(frame) => lines.push(match frame.level() {
                    Some(level) => {
                        format!("{} {}", level.as_str().to_uppercase(), frame.display_message())
                    }
                    None => frame.display_message().to_string(),
                }),
                Err(DecodeError::UnexpectedEof) => return Ok(lines),
                Err(DecodeError::Malformed) => bail!("the image's log is corrupt"),
            }
        }
    }
}
