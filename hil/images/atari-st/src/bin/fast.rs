//! The cases for the STE's fast mixer.
#![no_std]
#![no_main]

use tinpan_atari_st::mixer::{PairMemory, Pairs, RingBuffer, code_words};
use tinpan_atari_st::prelude::*;
use tinpan_atari_st::sound::{Audio, Device, Fast, Hz25033, Hz50066};
use tinpan_cases::paired::{self, PairedJob, Scene};
use tinpan_cases::{Hash, Job, image};
use tinpan_hil_atari_st::{Arena, chosen_case, finish, load, song};

static ARENA: Arena<54_000> = Arena::empty();

#[entry]
fn main(atari: Atari) -> ! {
    let job = match chosen_case().job {
        Job::Paired(job) => job,
        Job::LoadMeter => load::check(
            atari,
            |audio| Scene::Song.start(audio),
            |sound| Audio::<Fast<Hz25033>, _>::new(sound, ARENA.allocate(), ARENA.allocate()),
        ),
        _ => panic!("the case is not in this image"),
    };
    let mut hash = Hash::default();
    match job {
        PairedJob::Play(scene) => benchmark::<Fast<Hz25033>, 16>(atari, scene),
        PairedJob::TopRate => benchmark::<Hz50066, 32>(atari, Scene::Song),
        PairedJob::Effects => {
            let (kernel, ring) = in_memory::<8>();
            paired::perform(kernel, ring, Scene::Calls, &mut hash, |_| {});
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

/// A kernel and a ring, in place of all that was allocated.
#[inline(never)]
fn in_memory<const BLOCK: usize>() -> (Pairs<BLOCK>, &'static mut RingBuffer<BLOCK>) {
    // SAFETY: every caller is done with what it allocated.
    unsafe { ARENA.release_all() };
    let ring = RingBuffer::new(ARENA.allocate());
    (Pairs::new(ARENA.allocate::<PairMemory<{ code_words(32) }>>()), ring)
}

fn check<const BLOCK: usize>(hash: &mut Hash) {
    let (kernel, ring) = in_memory::<BLOCK>();
    paired::add_rounds(kernel, ring, hash);
}

fn benchmark<D: Device, const BLOCK: usize>(atari: Atari, scene: Scene) -> ! {
    let audio = Audio::<D, _>::new(atari.sound, ARENA.allocate(), ARENA.allocate());
    let mix_again = |hash: &mut Hash| {
        let ((kernel, ring), mut mixed) = (in_memory::<BLOCK>(), 0);
        paired::perform(kernel, ring, scene, hash, |frames| {
            mixed = song::digest_frames(mixed, frames);
        });
        mixed
    };
    let (machine, workload) = (&paired::machine::<BLOCK>(), scene.workload());
    song::benchmark(audio, atari.vblank, machine, workload, |audio| scene.start(audio), mix_again)
}
