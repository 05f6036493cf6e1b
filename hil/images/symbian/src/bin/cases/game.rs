//! Games beside the stream, written as a user would write them.

use core::sync::atomic::Ordering::Relaxed;

use portable_atomic::AtomicU32;
use tinpan::SoundLayout;
use tinpan::sample::Aligned;
use tinpan_cases::machine::SYMBIAN;
use tinpan_cases::{Tune, image};
use tinpan_symbian::phone::{ActiveObject, FIFO_FRAMES, Rate, VBlank, micros};
use tinpan_symbian::player::{BUFFER_FRAMES, Status};
use tinpan_symbian::prelude::*;
use tinpan_symbian::stream::Underflow;
use tinpan_symbian::{Audio, AudioMemory, Scheduling};

type Kernel = tinpan_symbian::mixer::Arm9;

/// One long run of instructions is quick to emulate.
#[unsafe(naked)]
extern "C" fn dawdle() {
    core::arch::naked_asm!(".rept 200", "nop", ".endr", "bx lr");
}

/// Keeps the CPU busy, and never yields.
pub fn work_for(duration: u32) {
    let start = micros();
    while micros().wrapping_sub(start) < duration {
        (0..20).for_each(|_| dawdle());
    }
}

/// What `audio!` gives, with the scheduling left to the case.
fn start(sound: tinpan_symbian::phone::Speaker, scheduling: Scheduling) -> Audio<Kernel, 8> {
    static mut MEMORY: AudioMemory<Kernel, 8> = AudioMemory::new(Rate::Hz16000, BUFFER_FRAMES);
    let memory = &raw mut MEMORY;
    // SAFETY: this takes the only `Speaker`, so it runs once.
    Audio::new(sound, unsafe { &mut *memory }, Kernel::new(), scheduling)
}

/// Three seconds of a song, under frames of 150 ms.
pub fn busy(mut phone: Phone, has_thread: bool) {
    let scheduling = if has_thread { Scheduling::Thread } else { Scheduling::ActiveObject };
    let mut audio = start(phone.sound, scheduling);
    audio.play_song(Tune::FourChannels.song());
    for _ in 0..20 {
        work_for(150_000);
        audio.update();
        phone.vblank.wait();
    }
    image::report_underruns(audio.underruns());
}

/// A second of a song, with every setting of the mixer changed.
pub fn other_settings(mut phone: Phone) {
    let mut audio =
        audio!(phone.sound, voices: 4, rate: Hz44100, speakers: Mono, interpolation: Nearest);
    audio.play_song(Tune::FourChannels.song());
    wait_frames(&mut phone.vblank, 60);
    image::report_underruns(audio.underruns());
}

/// How often sound has followed silence, and when it last did.
static ONSETS: AtomicU32 = AtomicU32::new(0);
static ONSET_MICROS: AtomicU32 = AtomicU32::new(0);
static FRAMES_PLAYED: AtomicU32 = AtomicU32::new(0);

/// Takes each sample to wait behind a FIFO that is as full as it gets.
fn listen(samples: &[i16]) {
    static LAST: AtomicU32 = AtomicU32::new(0);
    for (frame, &[left, _]) in samples.as_chunks().0.iter().enumerate() {
        if left != 0 && LAST.load(Relaxed) == 0 {
            let ahead = FIFO_FRAMES - samples.len() / 2 + frame;
            ONSET_MICROS.store(micros() + ahead as u32 * 1_000_000 / SYMBIAN.rate.round(), Relaxed);
            ONSETS.store(ONSETS.load(Relaxed) + 1, Relaxed);
        }
        LAST.store(u32::from(left != 0), Relaxed);
    }
    FRAMES_PLAYED.store(FRAMES_PLAYED.load(Relaxed) + samples.len() as u32 / 2, Relaxed);
}

fn wait_frames(vblank: &mut VBlank, frames: usize) {
    (0..frames).for_each(|_| vblank.wait());
}

/// Plays a click at every millisecond of the buffer's period, by message and by queue in turn.
pub fn delay(mut phone: Phone) {
    const PROMISED_MICROS: u32 = 70_000;
    const LAYOUT: SoundLayout = SoundLayout::new(100, 0..0);
    static mut LEVELS: Aligned<[i16; LAYOUT.stored_frames()]> = Aligned([0; _]);
    static mut CLICK: Option<Sound> = None;
    // SAFETY: this takes the only `Phone`, so it runs once.
    let (levels, click) =
        unsafe { ((&raw mut LEVELS).as_mut_unchecked(), (&raw mut CLICK).as_mut_unchecked()) };
    for (level, source) in levels.0.iter_mut().zip(LAYOUT.sources()) {
        *level = source.map_or(0, |_| 8000);
    }
    let click = &*click.insert(Sound::sixteen_bit(levels, &LAYOUT, SYMBIAN.rate).expect("it fits"));

    phone.sound.set_tap(listen);
    let mut audio = start(phone.sound, Scheduling::Thread);
    audio.update();
    // At first QEMU takes sound faster than it plays, to fill its own buffers.
    wait_frames(&mut phone.vblank, 30);
    let (first, mut longest) = (micros(), 0);
    for press in 0..32 {
        let due = first + (press + 1) * (3 * 32_000 + 1000);
        wait_frames(&mut phone.vblank, (due.saturating_sub(micros()) / 17_000) as usize);
        work_for(due.saturating_sub(micros()));
        let pressed = micros();
        match press % 2 {
            0 => _ = audio.play(click),
            _ => _ = audio.remote().play(click).expect("the queue is empty"),
        }
        wait_frames(&mut phone.vblank, 5);
        assert_eq!(ONSETS.load(Relaxed), press + 1, "each press is one sound");
        longest = longest.max(ONSET_MICROS.load(Relaxed) - pressed);
    }
    assert!(longest < PROMISED_MICROS, "a sound came {longest} microseconds after its call");
    image::report_delay(longest);
    image::report_underruns(audio.underruns());
}

/// As an active object, on the kind of device that the other cases do not use.
pub fn transport(mut phone: Phone) {
    struct Counter(AtomicU32);
    impl ActiveObject for Counter {
        fn run(&self) {
            self.0.store(self.0.load(Relaxed) + 1, Relaxed);
        }
    }
    static TURNS: Counter = Counter(AtomicU32::new(0));

    assert!(phone.scheduler.add(&TURNS).is_ok());
    phone.sound.set_underflow(Underflow::Ignored);
    phone.sound.set_tap(listen);
    let mut audio = start(phone.sound, Scheduling::ActiveObject);
    let mut frames_in_half_a_second = || {
        let before = FRAMES_PLAYED.load(Relaxed);
        wait_frames(&mut phone.vblank, 30);
        FRAMES_PLAYED.load(Relaxed) - before
    };
    let is_flowing = |frames| (7700..8300).contains(&frames);

    audio.play_song(Tune::Chip.song());
    frames_in_half_a_second();
    assert!(is_flowing(frames_in_half_a_second()), "waiting for frames keeps the stream fed");
    assert!(TURNS.0.load(Relaxed) >= 500, "the game's own object ran at each tick");
    let mut rows = 0;
    audio.update_with(|event, _| rows += u32::from(matches!(event, Event::Row(_))));
    assert!(rows >= 4, "{rows} rows in a second");

    audio.suspend();
    assert_eq!((audio.status(), frames_in_half_a_second()), (Status::Stopped, 0));
    audio.resume();
    assert!(is_flowing(frames_in_half_a_second()), "it resumes");
    assert_eq!(audio.underruns(), 0);

    work_for(100_000);
    frames_in_half_a_second();
    assert_eq!((audio.underruns(), audio.buffer_frames()), (1, 2 * BUFFER_FRAMES));

    audio.finish();
    assert_eq!(audio.status(), Status::Finishing);
    assert!((1..=2048).contains(&frames_in_half_a_second()), "what was written is played");
    assert_eq!(audio.status(), Status::Stopped);
}
