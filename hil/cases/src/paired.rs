//! The cases of the STE's fast mode.

use tinpan::mixer::{
    Kernel, Lane, MAX_STEP, Nearest, Output, Portable, REACH, UNIT_STEP, UNITY_GAIN,
};
use tinpan::sample::{Depth, GUARD};
use tinpan::{Audio, Hertz, Song};
use tinpan_atari_st_reference::{PAIR_READS, Paired};

use crate::workload::Performance;
use crate::{Hash, Machine, Random, Tune, Workload};

/// What a case does in the fast mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairedJob {
    /// Plays a song through the hardware, in blocks of 16 or 32 frames.
    Song(usize, Tune),
    /// Plays [`Tune::Chip`] in blocks of 8, under calls that should change nothing.
    Calls,
    /// Mixes [`Workload::Effects`] to memory, in blocks of 8.
    Effects,
    /// Reports [`add_rounds`] for each size of block.
    Kernel,
    /// Plays a song of 300 KB and effects beside c2p, and holds the mixing off.
    Crowded,
}

/// The blocks in a period.
pub const PERIOD_BLOCKS: u16 = 31;

/// The STE with blocks of so many frames.
pub const fn machine(block: usize) -> Machine {
    Machine {
        rate: Hertz::from_clock(8_010_613, 5120 / block as u32),
        period_frames: PERIOD_BLOCKS as usize * block,
        period_cycles: 160_256,
        depth: Depth::Eight,
    }
}

/// One of the two MODs, prepared for it.
pub fn song(tune: Tune) -> &'static Song<'static> {
    static FOUR_CHANNELS: Song = tinpan_macros::song!(tinpan, "assets/4ch.mod", mixer = Fast);
    static CHIP: Song = tinpan_macros::song!(tinpan, "assets/chip.mod", mixer = Fast);
    if tune == Tune::FourChannels { &FOUR_CHANNELS } else { &CHIP }
}

/// Mixes `workload` into `out`, which is a period long, and shows it to `take` each time.
pub fn perform<K: Kernel<Arithmetic = Paired<BLOCK>>, const BLOCK: usize>(
    kernel: K,
    out: &mut K::Output,
    workload: Workload,
    mut take: impl FnMut(&K::Output),
) {
    let machine = machine(BLOCK);
    let mut audio = Audio::<_, { Workload::EFFECT_VOICES }>::new(kernel, machine.rate);
    audio.play_song(song(if let Workload::Song(tune) = workload { tune } else { Tune::Chip }));
    let mut performance = Performance::new(workload);
    for _ in 0..machine.periods(workload) {
        if let Some(plan) = performance.plan(machine.rate) {
            performance.act(&plan, &mut audio);
        }
        audio.render(out);
        take(out);
    }
}

/// The blocks of output that [`add_rounds`] takes.
pub const ROUND_BLOCKS: u16 = 3;

/// Hashes what `kernel` makes of seeded lanes: first in the Amiga's order, with every pair of
/// patterns, and then of every kind.
pub fn add_rounds<K: Kernel<Arithmetic = Paired<BLOCK>>, const BLOCK: usize>(
    mut kernel: K,
    out: &mut K::Output,
    hash: &mut Hash,
) {
    const PAIRS: u32 = PAIR_READS * PAIR_READS;
    const LOOP: usize = GUARD as usize;
    const STARTS: usize = 64;
    let random = &mut Random::new(BLOCK as u32);
    // It repeats, so that a loop can be taken at any time.
    let noise: [i16; LOOP] = core::array::from_fn(|_| random.bits() as i16);
    let words: [i16; 2 * LOOP + STARTS] = core::array::from_fn(|frame| noise[frame % LOOP]);
    let bytes = words.map(|word| word as u8);
    let top_step = MAX_STEP.min(REACH * UNIT_STEP / out.frames() as u32);
    for round in 0..PAIRS + 300 {
        let is_amiga = round < PAIRS + 150;
        let mut lanes: [Lane; 7] = core::array::from_fn(|index| {
            let is_odd = round >= PAIRS && random.below(3) == 0;
            let odd_flags = [
                0,
                0,
                0,
                Lane::SIXTEEN_BIT,
                Lane::IDLE,
                Lane::IDLE,
                Lane::PAUSED,
                Lane::IDLE | Lane::ENDED,
            ];
            let flags = if is_odd { random.pick(&odd_flags) } else { 0 };
            let reads = [round / PAIR_READS, round][index % 2] % PAIR_READS;
            let step = match is_odd && random.below(3) == 0 {
                true => random.bits() % top_step,
                false => (reads << 16 | random.bits() >> 16) / BLOCK as u32,
            };
            let mut gains = [0, 1].map(|_| {
                let most = random.pick(&[1, 20, 200, UNITY_GAIN, UNITY_GAIN, UNITY_GAIN]);
                let gain =
                    if round % 8 == 0 { most } else { random.below(usize::from(most) + 1) as u16 };
                let is_marked = gain != 0 && !(is_odd && random.below(2) == 0);
                gain | if is_marked { Lane::SEVEN_BIT_GAIN } else { 0 }
            });
            if is_amiga || random.below(2) == 0 {
                gains[[1, 0, 0, 1][index % 4]] = 0;
            }
            let [start, end] = [random.below(STARTS), STARTS + random.below(STARTS)];
            let at = |frame: usize| match flags {
                Lane::SIXTEEN_BIT => words[LOOP + frame..].as_ptr().cast(),
                _ => bytes[LOOP + frame..].as_ptr(),
            };
            let (fraction, rewind) =
                (random.bits() as u16, random.pick(&[0, GUARD << (flags & Lane::SIXTEEN_BIT)]));
            Lane { fraction, flags, step, gains, cursor: at(start), end: at(end), rewind }
        });
        let lanes = &mut lanes[..if is_amiga { 4 } else { 1 + random.below(7) }];
        // SAFETY: no step is above the one that reaches to the end of the noise.
        hash.add(unsafe { kernel.mix(lanes, out, 0..out.frames()) }.into());
        hash.add_output(out);
        for lane in lanes {
            hash.add(lane.end.addr().wrapping_sub(lane.cursor.addr()) as u32);
            hash.add(lane.fraction.into());
        }
    }
}

impl PairedJob {
    pub(crate) fn expected_hash(self) -> Option<Hash> {
        let mut hash = Hash::default();
        match self {
            Self::Calls => add_workload::<8>(Workload::Song(Tune::Chip), &mut hash),
            Self::Song(16, tune) => add_workload::<16>(Workload::Song(tune), &mut hash),
            Self::Song(_, tune) => add_workload::<32>(Workload::Song(tune), &mut hash),
            Self::Effects => add_workload::<8>(Workload::Effects, &mut hash),
            Self::Kernel => {
                let (out, blocks) =
                    (&mut [[0; 2]; 32 * ROUND_BLOCKS as usize], usize::from(ROUND_BLOCKS));
                add_rounds(Reference::<8>::new(), &mut out[..8 * blocks], &mut hash);
                add_rounds(Reference::<16>::new(), &mut out[..16 * blocks], &mut hash);
                add_rounds(Reference::<32>::new(), &mut out[..], &mut hash);
            }
            Self::Crowded => return None,
        }
        Some(hash)
    }
}

type Reference<const BLOCK: usize> = Portable<Paired<BLOCK>, [i16; 2], Nearest>;

fn add_workload<const BLOCK: usize>(workload: Workload, hash: &mut Hash) {
    let out = &mut [[[0; 2]; BLOCK]; PERIOD_BLOCKS as usize];
    perform(Reference::<BLOCK>::new(), out.as_flattened_mut(), workload, |out| {
        hash.add_output(out)
    });
}
