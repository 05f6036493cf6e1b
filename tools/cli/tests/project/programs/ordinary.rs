//! Uses the heap, atomics and a feature, tells of keys in slow frames, and then runs out of memory.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::cell::Cell;
use core::hint::black_box;

use portable_atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use tinpan_game::prelude::*;

static SONG: Song = include_song!("assets/song.mod");

const SLOW_FRAME_MS: u32 = 200;
const END_MS: u32 = 2600;

fn use_the_heap() {
    #[repr(align(64))]
    struct Wide(u8);
    let wide = black_box(Box::new(Wide(7)));
    assert_eq!((&raw const *wide).addr() % 64, 0);
    let squares: BTreeMap<u16, u16> = (0..black_box(20)).map(|it| (it, it * it)).collect();
    let text = format!("{} and {}", squares.values().sum::<u16>(), wide.0);
    defmt::info!("heap: {=str}", text);
}

fn use_atomics() {
    static SMALL: AtomicU32 = AtomicU32::new(40);
    static LARGE: AtomicU64 = AtomicU64::new(u32::MAX as u64);
    static SHARED: critical_section::Mutex<Cell<u8>> = critical_section::Mutex::new(Cell::new(3));
    black_box(&SMALL).fetch_add(2, SeqCst);
    black_box(&LARGE).fetch_add(1, SeqCst);
    portable_atomic::fence(SeqCst);
    let mut queue = heapless::spsc::Queue::<u8, 4>::new();
    let (mut producer, mut consumer) = black_box(&mut queue).split();
    producer.enqueue(critical_section::with(|section| SHARED.borrow(section).get())).unwrap();
    let taken = consumer.dequeue().unwrap();
    defmt::info!("atomics: {} {} {}", SMALL.load(SeqCst), LARGE.load(SeqCst), taken);
}

#[entry]
fn main(mut machine: Machine) -> ! {
    let mut audio = audio!(machine.sound, voices: 4);
    audio.play_song(&SONG);
    use_the_heap();
    use_atomics();
    defmt::info!("feature: {}", cfg!(feature = "chosen"));

    let (mut work, mut ended) = (2000_u32, 0);
    while ended < END_MS {
        (0..work).for_each(|step| _ = black_box(step));
        machine.frames.wait(&mut audio);
        let length = machine.frames.milliseconds() - ended;
        ended += length;
        // Without a window, work takes none of the desktop's time.
        if length < SLOW_FRAME_MS && cfg!(target_os = "none") {
            work += work * (SLOW_FRAME_MS / length.max(SLOW_FRAME_MS / 3));
        }
        for key in Key::ALL {
            if machine.keys.just_pressed(key) {
                defmt::info!("pressed {} in a frame of {} ms", defmt::Debug2Format(&key), length);
            }
        }
    }

    if cfg!(not(target_os = "none")) {
        machine.frames.finish(&mut audio);
    }

    // Both ends of each block are written, so a heap that lay over anything else would show.
    let mut blocks = Vec::<Vec<u8>>::with_capacity(32);
    for bytes in (0..28).rev().map(|bits| 1 << bits) {
        let mut block = Vec::new();
        if block.try_reserve_exact(bytes).is_ok() {
            let room = block.spare_capacity_mut();
            let edge = bytes.min(1 << 14);
            room[..edge].fill(core::mem::MaybeUninit::new(0xA5));
            room[bytes - edge..].fill(core::mem::MaybeUninit::new(0xA5));
            blocks.push(black_box(block));
        }
    }
    machine.frames.wait(&mut audio);
    defmt::info!("filled {} bytes", blocks.iter().map(Vec::capacity).sum::<usize>());
    black_box(Box::new([0_u8; 1000]));
    unreachable!()
}
