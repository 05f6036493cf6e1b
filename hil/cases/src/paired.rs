//! The cases of the STE's fast mode.

use core::mem::MaybeUninit;

use tinpan::mixer::{Kernel, Lane, MAX_STEP, REACH, UNIT_STEP, UNITY_GAIN};
use tinpan::sample::{Depth, GUARD};
use tinpan::{Audio, Effect, Ratio, Song, Volume};
use tinpan_atari_st_reference::{PAIR_READS, Paired, PortablePairs, RingBuffer, SEGMENTS, Stereo};

use crate::workload::Performance;
use crate::{Hash, Machine, Random, Tune, Workload, recorded};

/// What a case does in the fast mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairedJob {
    /// Plays through the hardware at 25 kHz.
    Play(Scene),
    /// Plays [`Scene::Song`] through the hardware at 50 kHz.
    TopRate,
    /// Mixes [`Scene::Calls`] to memory, in blocks of 8.
    Effects,
    /// Reports [`add_rounds`] for each size of block.
    Kernel,
    /// Plays a song of 300 KB and effects beside c2p, and holds the mixing off.
    Crowded,
}

/// What sounds in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    /// The bundled four-channel MOD.
    Song,
    /// The same at 160 beats a minute, under a centred effect that loops.
    SongAndEffect,
    /// The same at its own tempo, fading to a tenth.
    Fade,
    /// Recorded music.
    Recorded,
    /// [`Workload::Effects`].
    Calls,
}

/// The engine of a [`Scene`].
pub type Engine<K> = Audio<'static, K, { Workload::EFFECT_VOICES }>;

impl Scene {
    /// The workload that it is reported as, which gives its length.
    pub fn workload(self) -> Workload {
        match self {
            Self::Song | Self::SongAndEffect => Workload::Song(Tune::FourChannels),
            Self::Fade | Self::Recorded => recorded::looping(&recorded::ATARI_STE),
            Self::Calls => Workload::Effects,
        }
    }

    /// Makes its first calls.
    pub fn start<K: Kernel>(self, audio: &mut Engine<K>) {
        static FOUR_CHANNELS: Song = tinpan_macros::song!(tinpan, "assets/4ch.mod", mixer = Fast);
        static CHIP: Song = tinpan_macros::song!(tinpan, "assets/chip.mod", mixer = Fast);
        audio.play_song(match self {
            Self::Song | Self::SongAndEffect | Self::Fade => &FOUR_CHANNELS,
            Self::Recorded => &recorded::ATARI_STE,
            Self::Calls => &CHIP,
        });
        if self == Self::SongAndEffect {
            audio.set_song_tempo(Ratio::new(160, 125));
            audio.play_with(&recorded::STE_SHOT, Effect::new().looping());
        } else if self == Self::Fade {
            audio.fade_song(Volume::percent(10), 1000 * self.workload().seconds() as u16);
        }
    }
}

/// The blocks in a period.
const PERIOD_BLOCKS: u16 = 31;

/// The STE with blocks of so many frames.
pub const fn machine<const BLOCK: usize>() -> Machine {
    Machine {
        rate: Paired::<BLOCK>::RATE,
        period_frames: PERIOD_BLOCKS as usize * BLOCK,
        period_cycles: 160_256,
        depth: Depth::Eight,
    }
}

/// Mixes `scene`, hashes its frames and cuts, and shows `take` the frames.
pub fn perform<K: Kernel<Output = RingBuffer<BLOCK>>, const BLOCK: usize>(
    kernel: K,
    ring: &mut RingBuffer<BLOCK>,
    scene: Scene,
    hash: &mut Hash,
    mut take: impl FnMut(&[Stereo]),
) {
    let (machine, workload) = (machine::<BLOCK>(), scene.workload());
    let mut audio = Engine::new(kernel, machine.rate);
    scene.start(&mut audio);
    let mut performance = Performance::new(workload);
    let mut frames_left = machine.periods(workload) as usize * machine.period_frames;
    while frames_left != 0 {
        if let Some(plan) = performance.plan(machine.rate) {
            performance.act(&plan, &mut audio);
        }
        ring.mix_segments(&mut audio, |frames, cuts| {
            let frames = &frames[..frames.len().min(frames_left)];
            frames_left -= frames.len();
            add_segment(frames, cuts, hash);
            take(frames);
        });
    }
}

fn add_segment(frames: &[Stereo], cuts: [u16; 2], hash: &mut Hash) {
    cuts.into_iter().for_each(|cut| hash.add(cut.into()));
    for four in frames.as_flattened().as_chunks::<4>().0 {
        hash.add(u32::from_be_bytes(four.map(i8::cast_unsigned)));
    }
}

/// Hashes what `kernel` makes of seeded lanes: first in the Amiga's order, with every pair of
/// patterns, and then of every kind. `ring` is new.
///
/// # Panics
/// If the kernel writes outside its frames.
pub fn add_rounds<K: Kernel<Output = RingBuffer<BLOCK>>, const BLOCK: usize>(
    mut kernel: K,
    ring: &mut RingBuffer<BLOCK>,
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
    let frames = BLOCK..4 * BLOCK;
    let top_step = MAX_STEP.min(REACH * UNIT_STEP / frames.len() as u32);
    let bus_step = 8 * UNIT_STEP / BLOCK as u32;
    for round in 0..PAIRS + 450 {
        let is_amiga = round < PAIRS + 100;
        let mut lanes: [Lane; 7] = core::array::from_fn(|index| {
            let is_odd = round >= PAIRS && random.below(3) == 0;
            let odd_flags = [0, 0, 0, Lane::SIXTEEN_BIT, Lane::IDLE, Lane::IDLE, Lane::PAUSED];
            let flags = if is_odd { random.pick(&odd_flags) } else { 0 };
            let reads = [round / PAIR_READS, round][index % 2] % PAIR_READS;
            let step = match is_odd && random.below(3) == 0 {
                true => random.bits() % top_step,
                false if !is_amiga && random.below(2) == 0 => bus_step - 50 + random.bits() % 100,
                false => (reads << 16 | random.bits() >> 16) / BLOCK as u32,
            };
            let mut gains = [0, 1].map(|_| {
                let most = random.pick(&[1, 20, 200, UNITY_GAIN, UNITY_GAIN, UNITY_GAIN]);
                let gain =
                    if round % 8 == 0 { most } else { random.below(usize::from(most) + 1) as u16 };
                let is_marked = gain != 0 && !(is_odd && random.below(2) == 0);
                gain | if is_marked { Lane::SEVEN_BIT_GAIN } else { 0 }
            });
            if is_amiga || random.below(3) == 0 {
                gains[[1, 0, 0, 1][index % 4]] = 0;
            } else if random.below(2) == 0 {
                gains[1] = gains[0];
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
        let lanes =
            &mut lanes[..if is_amiga { 4 } else { random.pick(&[1, 1, 1, 2, 2, 3, 4, 5, 6, 7]) }];
        // SAFETY: no step is above the one that reaches to the end of the noise.
        hash.add(unsafe { kernel.mix(lanes, ring, frames.clone()) }.into());
        let cuts = ring.segments()[(round as usize + 1) % SEGMENTS].cuts;
        add_segment(&ring.portion()[frames.clone()], cuts, hash);
        for lane in lanes {
            hash.add(lane.end.addr().wrapping_sub(lane.cursor.addr()) as u32);
            hash.add(lane.fraction.into());
        }
    }
    ring.portion()[frames].fill([0; 2]);
    assert!(ring.stored().iter().all(|&frame| frame == [0; 2]), "the kernel wrote past its output");
}

impl PairedJob {
    pub(crate) fn expected_hash(self) -> Option<Hash> {
        let mut hash = Hash::default();
        match self {
            Self::Play(scene) => add_portable::<16>(Some(scene), &mut hash),
            Self::TopRate => add_portable::<32>(Some(Scene::Song), &mut hash),
            Self::Effects => add_portable::<8>(Some(Scene::Calls), &mut hash),
            Self::Kernel => {
                add_portable::<8>(None, &mut hash);
                add_portable::<16>(None, &mut hash);
                add_portable::<32>(None, &mut hash);
            }
            Self::Crowded => return None,
        }
        Some(hash)
    }
}

/// Hashes a scene, or else the rounds.
fn add_portable<const BLOCK: usize>(scene: Option<Scene>, hash: &mut Hash) {
    let memory = &mut MaybeUninit::uninit();
    let (kernel, ring) = (PortablePairs::<BLOCK>::new(), RingBuffer::new(memory));
    match scene {
        Some(scene) => perform(kernel, ring, scene, hash, |_| {}),
        None => add_rounds(kernel, ring, hash),
    }
}
