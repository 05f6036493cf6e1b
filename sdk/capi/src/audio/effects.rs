//! Effects and streams. With every voice busy, a new effect takes the voice of the one with the
//! lowest priority, and of those the oldest.

use core::ffi::c_void;

use tinpan::sample::{Aligned, Depth};
use tinpan::{Hertz, Pan, Ratio, Volume};

use super::calls::Argument;
use super::{Audio, with};
use crate::assets::Sound;
use crate::memory::{Opaque, items, items_mut};
use crate::status::*;

/// The frames of a stream's buffer that the mixer keeps for itself.
pub const STREAM_GUARD: u32 = 644;

/// Names one playing of a sound. Once that is over, calls that take the handle do nothing.
pub type Handle = u32;

/// How to play a sound. Start from TINPAN_EFFECT_DEFAULT.
#[repr(C)]
pub struct Effect {
    /// Its volume.
    pub volume: u32,
    /// Its place between the speakers.
    pub pan: i32,
    /// A factor on its pitch.
    pub pitch: u32,
    /// Its claim to a voice, from 0 to 255.
    pub priority: u32,
    /// If not 0, it repeats its loop, or the whole sound if it has none.
    pub looping: u32,
}

export_layouts!(Effect);

/// Plays a sound. `effect` and `handle` may be null. If every voice outranks it, it does not play
/// and the result is TINPAN_ERROR_VOICES.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_play(
    audio: Option<&mut Audio>,
    sound: Option<&'static Sound>,
    effect: Option<&Effect>,
    handle: Option<&mut Handle>,
) -> Status {
    with(audio, |audio| {
        let sound = Opaque::get(sound)?;
        let started = audio.play_with(sound, settings(effect)?);
        if let Some(handle) = handle {
            *handle = started.to_bits();
        }
        require(audio.is_playing(started) || sound.frames() == 0, ERROR_VOICES)
    })
}

/// Starts a voice that plays what it is fed, and silence when that runs out. It keeps frames of 8
/// or 16 `bits` in `buffer`, which is the mixer's until the stream is closed. That starts on a
/// multiple of 4, and TINPAN_STREAM_BYTES gives its `size`. `effect` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_open_stream(
    audio: Option<&mut Audio>,
    buffer: *mut c_void,
    size: u32,
    bits: u32,
    hertz: u32,
    effect: Option<&Effect>,
    handle: Option<&mut Handle>,
) -> Status {
    with(audio, |audio| {
        let (handle, depth) =
            (given(handle)?, if bits == 8 { Depth::Eight } else { Depth::Sixteen });
        // SAFETY: the header's rules.
        let bytes = unsafe { items_mut(buffer.cast::<u8>(), size & !3)? };
        require(Aligned::from_bytes(bytes).is_some(), ERROR_ALIGNMENT)?;
        let has_room = bytes.len() >> depth as u8 > STREAM_GUARD as usize;
        require(matches!(bits, 8 | 16) && hertz != 0 && has_room, ERROR_RANGE)?;
        // SAFETY: `from_bytes` has accepted them.
        let buffer = unsafe { &mut *(core::ptr::from_mut(bytes) as *mut Aligned<[u8]>) };
        let opened = audio.open_stream(buffer, depth, Hertz::new(hertz), settings(effect)?);
        opened.map(|opened| *handle = opened.to_bits()).map_err(|_| ERROR_VOICES)
    })
}

/// Queues as many signed mono frames as there is room for, and returns how many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_feed_8(
    audio: Option<&mut Audio>,
    handle: Handle,
    frames: *const i8,
    count: u32,
) -> Status {
    with(audio, |audio| {
        // SAFETY: the header's rules.
        unsafe { items(frames, count) }.map(|frames| audio.feed(own(handle), frames))
    })
}

/// As tinpan_feed_8, for 16-bit frames. Either suits any stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tinpan_feed_16(
    audio: Option<&mut Audio>,
    handle: Handle,
    frames: *const i16,
    count: u32,
) -> Status {
    with(audio, |audio| {
        // SAFETY: the header's rules.
        unsafe { items(frames, count) }.map(|frames| audio.feed(own(handle), frames))
    })
}

/// Ends a stream without a click, and is done with its buffer.
#[unsafe(no_mangle)]
pub extern "C" fn tinpan_close_stream(audio: Option<&mut Audio>, handle: Handle) -> Status {
    with(audio, |audio| _ = audio.close_stream(own(handle)))
}

const _: () = assert!(STREAM_GUARD == tinpan::sample::GUARD);

fn own(handle: Handle) -> tinpan::Handle {
    tinpan::Handle::from_bits(handle)
}

fn settings(effect: Option<&Effect>) -> Outcome<tinpan::Effect> {
    let plain = tinpan::Effect::new();
    let Some(effect) = effect else { return Ok(plain) };
    let once = (plain.volume(Volume::from_c(effect.volume)?).pan(Pan::from_c(effect.pan)?))
        .pitch(Ratio::from_bits(effect.pitch))
        .priority(effect.priority.min(255) as u8);
    Ok(if effect.looping != 0 { once.looping() } else { once })
}
