//! Finds the parts of a MOD file.

use core::ops::Range;

use super::error::{ModError, foreign_kind};
use super::soundtracker::{self, Version};
use crate::tracker::adpcm;
use crate::tracker::format::{FULL_VOLUME, MOD_CHANNELS};

pub const ROWS: u8 = 64;
pub const SAMPLES: usize = 31;
pub const MAX_ORDERS: usize = 128;

const TITLE_BYTES: usize = 20;
const NAME_BYTES: usize = 22;
const SAMPLE_HEADER_BYTES: usize = 30;
const TAG_AT: usize = orders_at(SAMPLES) + MAX_ORDERS;
const HEADER_BYTES: usize = TAG_AT + 4;
const ADPCM_TAG: &[u8] = b"ADPCM";
const CELL_BYTES: usize = 4;

/// The order list follows its length and the restart byte.
const fn orders_at(samples: usize) -> usize {
    TITLE_BYTES + samples * SAMPLE_HEADER_BYTES + 2
}

/// The family of trackers that a file's tag points to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// With no tag. The version is unknown until the cells have been read.
    Soundtracker(Option<Version>),
    /// ProTracker, or one of the many that borrow its tag.
    ProTracker,
    /// It has no tempo command.
    NoiseTracker,
    /// As NoiseTracker. Eight channels are stored as two patterns of four.
    StarTrekker,
    Octalyser,
    DigitalTracker,
    /// The trackers of the PC, and the rest.
    Other,
}

/// A cell as the file has it.
#[derive(Clone, Copy)]
pub struct RawCell {
    pub period: u16,
    pub instrument: u8,
    pub effect: u8,
    pub parameter: u8,
}

/// A sample's header, in bytes rather than words.
pub struct SampleHeader {
    pub length: u32,
    pub finetune: u8,
    pub volume: u8,
    pub repeat: Range<u32>,
}

/// A MOD whose header and patterns are all there.
pub struct Module<'m> {
    pub file: &'m [u8],
    pub family: Family,
    pub channels: usize,
    pub orders: &'m [u8],
    patterns_at: usize,
    samples_at: usize,
}

impl<'m> Module<'m> {
    pub fn parse(file: &'m [u8]) -> Result<Self, ModError> {
        let truncated = |part, needed| ModError::Truncated { part, length: file.len(), needed };
        let tag = file.get(TAG_AT..HEADER_BYTES);
        let (family, channels, patterns_at) = match (tag.and_then(read_tag), foreign_kind(file)) {
            (Some(found), _) => found,
            (_, Some(kind)) => return Err(ModError::Foreign(kind)),
            _ if file.is_empty() => return Err(ModError::Empty),
            _ if tag.is_none() => return Err(truncated("header", HEADER_BYTES)),
            _ => (Family::Soundtracker(None), 4, orders_at(soundtracker::SAMPLES) + MAX_ORDERS),
        };
        if channels > MOD_CHANNELS {
            return Err(ModError::TooManyChannels(channels));
        }
        let mut module = Self { file, family, channels, orders: &[], patterns_at, samples_at: 0 };
        let list = &file[orders_at(module.samples())..][..MAX_ORDERS];
        let listed = list.iter().take(file[orders_at(module.samples()) - 2].into());
        module.orders = &list[..listed.take_while(|&&pattern| is_pattern(pattern)).count()];
        let untagged = family == Family::Soundtracker(None);
        if untagged
            && !(soundtracker::has_header(&module, list) && are_cells(&file[patterns_at..TAG_AT]))
        {
            return Err(ModError::Unrecognised);
        }
        if module.orders.is_empty() {
            return Err(ModError::NoOrders);
        }
        if module.is_wow(list) {
            (module.family, module.channels) = (Family::Other, 8);
        }
        module.samples_at = module.find_samples(list);
        if module.samples_at > file.len() {
            return Err(truncated("patterns", module.samples_at));
        }
        if untagged {
            module.family = Family::Soundtracker(Some(soundtracker::version(&module)));
        }
        Ok(module)
    }

    pub fn is_soundtracker(&self) -> bool {
        matches!(self.family, Family::Soundtracker(_))
    }

    fn samples(&self) -> usize {
        if self.is_soundtracker() { soundtracker::SAMPLES } else { SAMPLES }
    }

    /// Beats a minute at the start.
    pub fn tempo(&self) -> u8 {
        soundtracker::tempo(if self.is_soundtracker() { self.restart_byte() } else { 0 })
    }

    /// Patterns named past the song's end are stored too, unless the file's size and the bytes
    /// where they would be both say otherwise.
    fn find_samples(&self, list: &[u8]) -> usize {
        let (played, listed) = (self.patterns_end(self.orders), self.patterns_end(list));
        let size_fits = played + self.sample_bytes(SAMPLES) == self.file.len() & !1;
        // Soundtracker leaves rubbish in the list more often.
        let stored = self.file.get(played..listed).is_some_and(are_cells);
        if !stored && (size_fits || self.is_soundtracker()) { played } else { listed }
    }

    /// Mod's Grave writes eight channels under the tag for four. Its samples have no finetune or
    /// volume of their own, and only the file's size gives it away.
    fn is_wow(&self, list: &[u8]) -> bool {
        let plain =
            |it: SampleHeader| it.finetune == 0 && (it.length == 0 || it.volume == FULL_VOLUME);
        let end_of_four = self.patterns_end(list);
        let end_of_eight = 2 * end_of_four - self.patterns_at;
        self.family == Family::ProTracker
            && self.restart_byte() == 0
            && end_of_eight + self.sample_bytes(SAMPLES) == self.file.len() & !1
            && (0..SAMPLES).all(|sample| plain(self.sample_header(sample)))
            && are_cells(&self.file[end_of_four..end_of_eight])
    }

    fn patterns_end(&self, orders: &[u8]) -> usize {
        let last = orders.iter().copied().filter(|&pattern| is_pattern(pattern)).max();
        self.pattern_at(last.unwrap_or(0)) + usize::from(ROWS) * self.channels * CELL_BYTES
    }

    pub fn title(&self) -> &'m [u8] {
        &self.file[..TITLE_BYTES]
    }

    /// The restart byte, which several trackers fill with a constant.
    pub fn restart_byte(&self) -> u8 {
        self.file[orders_at(self.samples()) - 1]
    }

    /// The order that follows the last.
    pub fn restart(&self) -> u8 {
        match self.restart_byte() {
            _ if self.is_soundtracker() => 0,
            soundtracker::PLAIN_TEMPO if self.channels == 4 => 0,
            order if usize::from(order) < self.orders.len() => order,
            _ => 0,
        }
    }

    /// Each pattern that the song plays, once.
    pub fn patterns(&self) -> impl Iterator<Item = u8> {
        (0..MAX_ORDERS as u8).filter(|pattern| self.orders.contains(pattern))
    }

    pub fn row(&self, pattern: u8, row: u8) -> impl Iterator<Item = RawCell> + use<'m> {
        let (file, family, at) = (self.file, self.family, self.pattern_at(pattern));
        let width = if family == Family::StarTrekker { 4 } else { self.channels };
        let part = move |part: usize| {
            let row = part * usize::from(ROWS) + usize::from(row);
            file[at + row * width * CELL_BYTES..][..width * CELL_BYTES].as_chunks().0
        };
        (0..self.channels / width).flat_map(part).map(move |&[high, low, effect, parameter]| {
            let cell = RawCell {
                period: u16::from_be_bytes([high & 15, low]),
                instrument: high & 0x10 | effect >> 4,
                effect: effect & 15,
                parameter,
            };
            match (family, cell.effect) {
                (Family::Soundtracker(Some(version)), _) => version.translate(cell),
                // Its `Exx` calls the program, and its speed stops at 31.
                (Family::StarTrekker, 0xE) => RawCell { effect: 0, parameter: 0, ..cell },
                (Family::StarTrekker, 0xF) => RawCell { parameter: parameter.min(31), ..cell },
                _ => cell,
            }
        })
    }

    /// Its channels, less any empty ones at the end. The Amiga's four are always kept.
    pub fn used_channels(&self) -> usize {
        let rows =
            self.patterns().flat_map(|pattern| (0..ROWS).map(move |row| self.row(pattern, row)));
        let is_used = |cell: &RawCell| {
            (cell.period, cell.instrument, cell.effect, cell.parameter) != (0, 0, 0, 0)
        };
        let used = rows.flat_map(Iterator::enumerate).filter(|(_, cell)| is_used(cell));
        used.fold(self.channels.min(4), |most, (channel, _)| most.max(channel + 1))
    }

    fn pattern_at(&self, pattern: u8) -> usize {
        let paired = self.family == Family::StarTrekker && self.channels == 8;
        let rows = usize::from(pattern >> u8::from(paired)) * usize::from(ROWS);
        self.patterns_at + rows * self.channels * CELL_BYTES
    }

    /// What follows the name in a sample's header.
    pub fn sample_fields(&self, sample: usize) -> &'m [u8] {
        let at = TITLE_BYTES + sample * SAMPLE_HEADER_BYTES;
        let fields = NAME_BYTES..SAMPLE_HEADER_BYTES;
        if sample < self.samples() { &self.file[at..][fields] } else { &[0; 8] }
    }

    /// Samples count from 0 here.
    /// It is one that the file has.
    pub fn sample_name(&self, sample: usize) -> &'m [u8] {
        &self.file[TITLE_BYTES + sample * SAMPLE_HEADER_BYTES..][..NAME_BYTES]
    }

    pub fn sample_header(&self, sample: usize) -> SampleHeader {
        let fields = self.sample_fields(sample);
        let bytes = |at: usize| 2 * u32::from(u16::from_be_bytes([fields[at], fields[at + 1]]));
        // Soundtracker has no finetune, and gives a loop's start in bytes.
        let (finetune, start) =
            if self.is_soundtracker() { (0, bytes(4) / 2) } else { (fields[2] & 15, bytes(4)) };
        SampleHeader {
            length: bytes(0),
            finetune,
            volume: fields[3].min(FULL_VOLUME),
            repeat: start..start + bytes(6),
        }
    }

    /// Where a sample's data lies, which may be past the end of the file, and whether it is ADPCM.
    pub fn sample_data(&self, sample: usize) -> (Range<usize>, bool) {
        (0..=sample).fold((0..self.samples_at, false), |(Range { end: at, .. }, _), sample| {
            let frames = self.sample_header(sample).length as usize;
            if frames != 0 && self.file.get(at..).is_some_and(|it| it.starts_with(ADPCM_TAG)) {
                let at = at + ADPCM_TAG.len();
                (at..at + adpcm::size(frames), true)
            } else {
                (at..at + frames, false)
            }
        })
    }

    fn sample_bytes(&self, samples: usize) -> usize {
        (0..samples).map(|sample| self.sample_header(sample).length as usize).sum()
    }
}

/// No cell names a sample above 31, whereas sample data soon would.
fn are_cells(bytes: &[u8]) -> bool {
    bytes.iter().step_by(CELL_BYTES).all(|&lead| lead < 0x20)
}

fn is_pattern(entry: u8) -> bool {
    usize::from(entry) < MAX_ORDERS
}

/// The family, the channels and where the patterns start.
fn read_tag(tag: &[u8]) -> Option<(Family, usize, usize)> {
    let digit = |digit: &u8| usize::from(digit - b'0');
    let (family, channels) = match tag {
        b"M.K." | b"M!K!" | b"PATT" => (Family::ProTracker, 4),
        b"N.T." | b"M&K!" => (Family::NoiseTracker, 4),
        b"FLT4" | b"EXO4" => (Family::StarTrekker, 4),
        b"FLT8" | b"EXO8" => (Family::StarTrekker, 8),
        [b'C', b'D', count @ (b'6' | b'8'), b'1'] => (Family::Octalyser, digit(count)),
        b"OKTA" | b"OCTA" => (Family::Other, 8),
        [count @ b'1'..=b'9', b'C', b'H', b'N'] | [b'T', b'D', b'Z', count @ b'1'..=b'9'] => {
            (Family::Other, digit(count))
        }
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', b'C', b'H' | b'N'] => {
            (Family::Other, 10 * digit(tens) + digit(ones))
        }
        // Digital Tracker has four more bytes of header.
        [b'F', b'A', b'0', count @ b'4'..=b'8'] => {
            return Some((Family::DigitalTracker, digit(count), HEADER_BYTES + 4));
        }
        _ => return None,
    };
    Some((family, channels, HEADER_BYTES))
}
