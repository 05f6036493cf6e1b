//! The cases for the STE's fast mixer.
#![no_std]
#![no_main]

use tinpan::tracker::Position;
use tinpan_atari_st::VBlank;
use tinpan_atari_st::interrupts::{self, Level};
use tinpan_atari_st::mixer::{PairMemory, Pairs, RingBuffer, code_words};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, Device, Fast, Hz12517, Hz25033, Hz50066};
use tinpan_cases::paired::{self, PERIOD_BLOCKS, PairedJob, ROUND_BLOCKS};
use tinpan_cases::{Hash, Job, Tune, Workload, image};
use tinpan_hil_atari_st::song::VOICES;
use tinpan_hil_atari_st::{Arena, chosen_case, finish, load, song};

static ARENA: Arena<50_000> = Arena::empty();

#[entry]
fn main(atari: Atari) -> ! {
    let job = match chosen_case().job {
        Job::Paired(job) => job,
        Job::LoadMeter => load::check(atari, paired::song(Tune::FourChannels), |sound| {
            Audio::<Fast<Hz25033>, _>::new(sound, ARENA.allocate(), ARENA.allocate())
        }),
        _ => panic!("the case is not in this image"),
    };
    let mut hash = Hash::default();
    match job {
        PairedJob::Calls => benchmark::<Fast<Hz12517>, 8>(atari, Tune::Chip, meddle),
        PairedJob::Song(16, tune) => benchmark::<Fast<Hz25033>, 16>(atari, tune, |_| {}),
        PairedJob::Song(_, tune) => benchmark::<Hz50066, 32>(atari, tune, |_| {}),
        PairedJob::Effects => {
            let (kernel, ring) = in_memory::<8>(PERIOD_BLOCKS);
            paired::perform(kernel, ring, Workload::Effects, |out| hash.add_output(out));
        }
        PairedJob::Crowded => panic!("the case is not in this image"),
        PairedJob::Kernel => {
            check::<8>(&mut hash);
            check::<16>(&mut hash);
            check::<32>(&mut hash);
        }
    }
    image::report_hash(hash);
    finish(atari.vblank)
}

/// A kernel and so many blocks of output, in place of all that was allocated.
#[inline(never)]
fn in_memory<const BLOCK: usize>(blocks: u16) -> (Pairs<BLOCK>, &'static mut RingBuffer<BLOCK>) {
    // SAFETY: every caller is done with what it allocated.
    unsafe { ARENA.release_all() };
    let ring = RingBuffer::new(ARENA.allocate());
    // Across the ring's end.
    ring.choose(u16::MAX, blocks);
    (Pairs::new(ARENA.allocate::<PairMemory<{ code_words(32) }>>()), ring)
}

fn check<const BLOCK: usize>(hash: &mut Hash) {
    let (kernel, ring) = in_memory::<BLOCK>(ROUND_BLOCKS);
    paired::add_rounds(kernel, ring, hash);
    let is_written = |frame: &&[i8; 2]| **frame != [0; 2];
    let [all, own] =
        [ring.stored().iter().filter(is_written).count(), ring.chosen().filter(is_written).count()];
    assert!(all == own, "the kernel wrote past its output");
}

/// Makes calls that change nothing, so long as the engine has been handed back all that the fast path changed.
fn meddle<D: Device>(audio: &mut Audio<D, VOICES>) {
    if !VBlank::count().is_multiple_of(7) {
        return;
    }
    interrupts::masked(Level::VBlank, || {
        let mut last = None;
        audio.update_with(|event, _| {
            if let Event::Row(row) = event {
                last = Some(row)
            }
        });
        let now = audio.song_position();
        assert!(last.is_none_or(|row| row == Position { tick: 0, ..now }), "a row was misreported");
    });
    audio.set_music_volume(Volume::FULL);
    audio.set_song_pitch(Ratio::ONE);
}

fn benchmark<D: Device, const BLOCK: usize>(
    atari: Atari,
    tune: Tune,
    each_frame: fn(&mut Audio<D, VOICES>),
) -> ! {
    let audio = Audio::<D, _>::new(atari.sound, ARENA.allocate(), ARENA.allocate());
    song::benchmark(
        audio,
        atari.vblank,
        &paired::machine(BLOCK),
        Workload::Song(tune),
        paired::song(tune),
        each_frame,
        |hash| {
            let ((kernel, ring), mut mixed) = (in_memory::<BLOCK>(PERIOD_BLOCKS), 0);
            paired::perform(kernel, ring, Workload::Song(tune), |out| {
                mixed = out.chosen().fold(mixed, |sum, frame| {
                    song::digest(sum, u16::from_ne_bytes(frame.map(i8::cast_unsigned)))
                });
                hash.add_output(out);
            });
            mixed
        },
    )
}
