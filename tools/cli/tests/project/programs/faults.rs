//! A game that goes wrong in another way for each key, so that one link serves every fault.
#![no_std]
#![no_main]
#![cfg_attr(not(target_arch = "arm"), feature(asm_experimental_arch))]

use core::hint::black_box;

use tinpan_game::prelude::*;

static SONG: Song = include_song!("assets/song.mod");
static RING: Mesh = include_mesh!("assets/ring.obj");

/// The key that a machine without keys takes as pressed.
const ALWAYS: Option<Key> = None;

unsafe extern "C" {
    static mut LIMIT: u32;
}

#[inline(never)]
fn spin() {
    while black_box(true) {
        // SAFETY: it only passes time, in a way that is quick to emulate.
        unsafe { core::arch::asm!("IDLE") }
    }
}

#[inline(never)]
fn descend(depth: u32) -> u32 {
    let mut frame = [depth; 1000];
    if depth > 0 {
        black_box(&mut frame)[0] += descend(depth - 1);
    }
    black_box(&mut frame)[0]
}

#[inline(never)]
fn trip() {
    // SAFETY: it is not; that is the point.
    unsafe { core::arch::asm!("TRAP") } // crashes
}

#[entry]
fn main(mut machine: Machine) -> ! {
    let mut audio = audio!(machine.sound, voices: 2);
    let mut graphics = graphics!(machine.screen, triangles: 100);
    graphics.scene().background = Color::rgb(0, 0, 255);
    loop {
        let is_late = machine.frames.milliseconds() > 100;
        let wants = |key| machine.keys.just_pressed(key) || is_late && ALWAYS == Some(key);
        if wants(Key::A) {
            spin();
        }
        if wants(Key::B) {
            descend(black_box(100_000));
        }
        if wants(Key::Start) {
            // SAFETY: it is the stack's last word, as an overflow would leave it.
            unsafe { (&raw mut LIMIT).write_volatile(0) };
        }
        if wants(Key::Up) {
            descend(black_box(1));
        }
        if wants(Key::Down) {
            trip();
        }
        if wants(Key::Left) {
            audio.play_song(&SONG);
        }
        if wants(Key::Right) {
            (0..MESHES).for_each(|_| graphics.draw(&RING, &Matrix::IDENTITY, Color::WHITE));
        }
        machine.frames.present(&mut graphics, &mut audio);
    }
}
