//! Sound on Linux, through ALSA's default device, which PulseAudio and PipeWire stand behind. The
//! library is loaded when the game runs, so it builds and tests on a computer that lacks it.

use std::convert::Infallible;
use std::error::Error;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};

use libloading::Library;

use crate::audio::Block;

const PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
/// What a write gives after the device has run dry.
const EPIPE: c_int = 32;
const LATENCY_MICROS: c_uint = 50_000;

type Pcm = *mut c_void;

/// Takes ALSA's own complaints, which fill a screen where there is no sound card. It ignores all
/// its arguments, so it stands in for a variadic function.
extern "C" fn stay_quiet() {}

/// Returns only if the device cannot be opened, or is lost.
pub(super) fn play(
    source: &mut dyn FnMut() -> Block,
    rate_hz: u32,
) -> Result<Infallible, Box<dyn Error>> {
    // SAFETY: the signatures are those of `alsa/pcm.h` and `alsa/error.h`. The library is never
    // unloaded, only this thread has the handle, and each write has as many frames as it says.
    unsafe {
        let alsa = Box::leak(Box::new(Library::new("libasound.so.2")?));
        macro_rules! function {
            ($name:literal: fn $arguments:tt -> $result:ty) => {
                *alsa.get::<unsafe extern "C" fn $arguments -> $result>($name)?
            };
        }
        let describe = function!(b"snd_strerror": fn(c_int) -> *const c_char);
        let check = |status| match status {
            0.. => Ok(()),
            _ => Err(format!("ALSA: {}", CStr::from_ptr(describe(status)).to_string_lossy())),
        };
        function!(b"snd_lib_error_set_handler": fn(extern "C" fn()) -> c_int)(stay_quiet);
        let open = function!(b"snd_pcm_open": fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int);
        let set_up = function!(b"snd_pcm_set_params": fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int);
        let write = function!(b"snd_pcm_writei": fn(Pcm, *const [i16; 2], c_ulong) -> c_long);
        let recover = function!(b"snd_pcm_recover": fn(Pcm, c_int, c_int) -> c_int);

        let (mut pcm, may_resample, is_silent) = (std::ptr::null_mut(), 1, 1);
        check(open(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0))?;
        check(set_up(
            pcm,
            FORMAT_S16,
            ACCESS_RW_INTERLEAVED,
            2,
            rate_hz,
            may_resample,
            LATENCY_MICROS,
        ))?;
        loop {
            let block = source();
            let mut rest = &block[..];
            while !rest.is_empty() {
                let written = write(pcm, rest.as_ptr(), rest.len() as c_ulong) as c_int;
                if written == -EPIPE {
                    super::count_underrun();
                }
                match usize::try_from(written) {
                    Ok(frames) => rest = &rest[frames..],
                    Err(_) => check(recover(pcm, written, is_silent))?,
                }
            }
        }
    }
}
