//! Songs, sounds and banks of both, used where they lie in a pack.

use core::ptr;

use tinpan::sample::{Aligned, MAX_FRAMES};
use tinpan::tracker::SongError;
use tinpan::{Hertz, LoopDirection, Song, Sound, SoundLayout};

use super::{Kind, Pack};
use crate::status::*;

/// The song in a pack, or the C library's code for what is wrong.
pub fn song(bytes: &[u8]) -> Result<Song<'_>, Status> {
    prepared_song(Pack::open(bytes, Kind::Song)?.data)
}

fn prepared_song(data: &Aligned<[u8]>) -> Outcome<Song<'_>> {
    Song::from_prepared(data).map_err(status_of)
}

fn status_of(why: SongError) -> Status {
    match why {
        SongError::OtherVersion => ERROR_VERSION,
        SongError::SixteenBit | SongError::Codec => ERROR_TARGET,
        _ => ERROR_DAMAGED,
    }
}

/// The sound in a pack, or the C library's code for what is wrong.
pub fn sound(bytes: &[u8]) -> Result<Sound<'_>, Status> {
    let pack = Pack::open(bytes, Kind::Sound)?;
    let [rate, frames, loop_start, loop_end, direction, ..] = pack.fields;
    let direction = LoopDirection::from_number(direction).ok_or(ERROR_DAMAGED)?;
    let loop_fits = loop_start <= loop_end && loop_end <= frames;
    require(rate != 0 && frames <= MAX_FRAMES && loop_fits, ERROR_DAMAGED)?;
    let layout = SoundLayout::with_direction(frames, loop_start..loop_end, direction);
    let rate = Hertz::from_bits(rate);
    let sound = if pack.is_wide() {
        pack.check_byte_order()?;
        let data = &pack.data.0;
        let words = ptr::slice_from_raw_parts(data.as_ptr().cast::<i16>(), data.len() / 2);
        // SAFETY: these are the same aligned bytes, and any two are a frame.
        Sound::sixteen_bit(unsafe { &*(words as *const Aligned<[i16]>) }, &layout, rate)
    } else {
        Sound::eight_bit(pack.data, &layout, rate)
    };
    sound.ok_or(ERROR_DAMAGED)
}

/// The songs and sounds of a [`Kind::Bank`]. Each is checked when it is asked for.
#[derive(Clone, Copy)]
pub struct Bank<'a> {
    data: &'a [u8],
    songs: &'a [[u8; 4]],
    sounds: &'a [[u8; 4]],
}

impl<'a> Bank<'a> {
    /// The bank in a pack, or the C library's code for what is wrong.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Status> {
        let Pack { fields: [songs, sounds, ..], data, .. } = Pack::open(bytes, Kind::Bank)?;
        let mut table = data.0.as_chunks().0;
        let mut take = |count| table.split_off(..count as usize).ok_or(ERROR_DAMAGED);
        Ok(Self { data: &data.0, songs: take(songs)?, sounds: take(sounds)? })
    }

    /// How many songs it has.
    pub fn songs(&self) -> usize {
        self.songs.len()
    }

    /// How many sounds it has.
    pub fn sounds(&self) -> usize {
        self.sounds.len()
    }

    /// The song with this number, counted from 0.
    pub fn song(&self, number: usize) -> Result<Song<'a>, Status> {
        prepared_song(Aligned::from_bytes(self.entry(self.songs, number)?).ok_or(ERROR_DAMAGED)?)
    }

    /// As [`Bank::song`], for a program that plays no recorded music and so needs no decoder.
    ///
    /// # Safety
    /// As for [`Song::from_trusted_module`].
    #[inline(never)]
    pub unsafe fn module(&self, number: usize) -> Result<Song<'a>, Status> {
        let data = Aligned::from_bytes(self.entry(self.songs, number)?).ok_or(ERROR_DAMAGED)?;
        // SAFETY: the caller's promise.
        unsafe { Song::from_trusted_module(data) }.map_err(status_of)
    }

    /// The sound with this number, counted from 0.
    pub fn sound(&self, number: usize) -> Result<Sound<'a>, Status> {
        sound(self.entry(self.sounds, number)?)
    }

    fn entry(&self, table: &[[u8; 4]], number: usize) -> Outcome<&'a [u8]> {
        let start = u32::from_le_bytes(*table.get(number).ok_or(ERROR_RANGE)?);
        self.data.get(start as usize..).ok_or(ERROR_DAMAGED)
    }
}
