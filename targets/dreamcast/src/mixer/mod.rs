//! The asm mixer.
//!
//! MAC.W multiplies and adds in two cycles, but only from memory and into one sum. So the lanes
//! are first resampled into a table with a row for each output frame, and then each row is
//! multiplied by the left gains and by the right.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use tinpan::mixer::{Interpolation, Kernel, Lane, MAX_VOICES, UNITY_GAIN, Wide, advance_all};
use tinpan::sample::SILENCE_8;

// The decoder of recorded music, which `tinpan` calls by name.
#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(".END", include_str!("adpcm.s"), options(raw));

#[cfg(tinpan_cpu = "sh4")]
core::arch::global_asm!(
    ".END",
    include_str!("resample.s"),
    include_str!("weigh.s"),
    include_str!("chunks.s"),
    options(raw)
);

/// Rows in the table. More would spend less on calls, and lose more to the samples in the cache.
const ROWS: usize = 80;

// The asm has these built in.
const _: () = assert!(MAX_VOICES <= 66 && UNITY_GAIN == 1 << 10 && SILENCE_8 == 128);
const _: () = assert!(ROWS == 80);

/// One call's work, as addresses and counts.
#[repr(C)]
struct Run {
    out: usize,
    frames: usize,
    row_bytes: usize,
    table: usize,
    gains: [usize; 2],
    /// For the asm's own use.
    rows: usize,
}

/// A lane as the resampling loops keep it.
#[repr(C)]
struct Stream {
    /// The address of the current frame over the size of a frame.
    index: usize,
    /// Fractions are in the top half of a word, so that they carry into the index.
    fraction: u32,
    whole_step: u32,
    fraction_step: u32,
    /// A depth, or `NO_MORE`.
    kind: i32,
    /// Its cell in the table's first row.
    column: usize,
}

const NO_MORE: i32 = -1;

unsafe extern "C" {
    fn tinpan_sh4_mix_nearest(run: *mut Run);
    fn tinpan_sh4_mix_linear(run: *mut Run);
}

/// The SH-4's stereo kernel, for up to `VOICES` voices.
#[repr(C)]
pub struct Sh4<I, const VOICES: usize> {
    run: MaybeUninit<Run>,
    streams: MaybeUninit<[Stream; VOICES]>,
    /// Room to mark the end when every lane sounds.
    last_stream: MaybeUninit<Stream>,
    gains: [MaybeUninit<[i16; VOICES]>; 2],
    table: MaybeUninit<[[i16; VOICES]; ROWS]>,
    interpolation: PhantomData<I>,
}

impl<I, const VOICES: usize> Sh4<I, VOICES> {
    /// Its memory is only scratch space.
    pub const fn new() -> Self {
        Self {
            run: MaybeUninit::uninit(),
            streams: MaybeUninit::uninit(),
            last_stream: MaybeUninit::uninit(),
            gains: [const { MaybeUninit::uninit() }; 2],
            table: MaybeUninit::uninit(),
            interpolation: PhantomData,
        }
    }
}

impl<I, const VOICES: usize> Default for Sh4<I, VOICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Interpolation, const VOICES: usize> Kernel for Sh4<I, VOICES> {
    type Arithmetic = Wide;
    type Frame = [i16; 2];
    type Interpolation = I;
    type Output = [[i16; 2]];

    const VOICES: usize = VOICES;

    fn load_sound(&mut self, sound: &tinpan::Sound) -> bool {
        #[cfg(feature = "rt")]
        if sound.is_adpcm() {
            defmt::error!("a sound with `bits = 4` plays only with `mixer: Aica`");
        }
        !sound.is_adpcm()
    }

    unsafe fn mix(
        &mut self,
        lanes: &mut [Lane],
        out: &mut [[i16; 2]],
        frames: Range<usize>,
    ) -> bool {
        let out = out.get_mut(frames).unwrap_or_default();
        // The asm reaches all of it from the run.
        let own = core::ptr::from_mut(self);
        let run = own.cast::<Run>();
        let streams = run.wrapping_add(1).cast::<Stream>();
        // SAFETY: it only takes the addresses of fields.
        let (gains, table) = unsafe {
            ([&raw mut (*own).gains[0], &raw mut (*own).gains[1]], &raw mut (*own).table)
        };
        let (gains, table) = (gains.map(|side| side.cast::<i16>()), table.expose_provenance());
        let mut count = 0;
        for lane in lanes.iter().filter(|lane| lane.is_audible()) {
            let stream = Stream {
                index: lane.cursor.expose_provenance() >> lane.depth() as u8,
                fraction: u32::from(lane.fraction) << 16,
                whole_step: lane.step >> 16,
                fraction_step: lane.step << 16,
                kind: lane.depth() as i32,
                column: table + count * size_of::<i16>(),
            };
            // SAFETY: the caller passes no more lanes than there is room for.
            unsafe {
                streams.add(count).write(stream);
                gains[0].add(count).write(lane.gains[0].cast_signed());
                gains[1].add(count).write(lane.gains[1].cast_signed());
            }
            count += 1;
        }
        if count == 0 || out.is_empty() {
            out.fill([0; 2]);
        } else {
            let mix = if I::LINEAR { tinpan_sh4_mix_linear } else { tinpan_sh4_mix_nearest };
            // SAFETY: there is a stream to spare, and the table has room for whole turns. A last
            // turn may read past a sample's guard, which on this machine cannot fault, but those
            // rows are not used.
            unsafe {
                (*streams.add(count)).kind = NO_MORE;
                run.write(Run {
                    out: out.as_mut_ptr().expose_provenance(),
                    frames: out.len(),
                    row_bytes: count * size_of::<i16>(),
                    table,
                    gains: gains.map(<*mut i16>::expose_provenance),
                    rows: 0,
                });
                mix(run);
            }
        }
        advance_all(lanes, out.len() as u32)
    }
}
