//! The raster interrupt beside everything else that the machine does.

use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tinpan::LockedAudio;
use tinpan::chunky::{Area, Canvas};
use tinpan_atari_st::c2p::TwoTables;
use tinpan_atari_st::interrupts::{self, Level, Source};
use tinpan_atari_st::registers::{TACR, TADR};
use tinpan_atari_st::sound::{Audio, Hz12517};
use tinpan_atari_st::{Display, Doubling, Screen, SoundHardware, VBlank, hatari};
use tinpan_cases::Tune;
use tinpan_hil_atari_st::allocate;

use crate::benchmark::Clock;

static ON_TIME: AtomicU32 = AtomicU32::new(0);
static LATE: AtomicU32 = AtomicU32::new(0);

core::arch::global_asm!(".END", include_str!("raster.s"), on_time = sym ON_TIME, late = sym LATE);

unsafe extern "C" {
    fn tinpan_judge_raster();
    fn tinpan_return();
}

/// A long hook, with the longest instructions that the raster can wait for.
extern "C" fn busy_hook() {
    for turn in 0..500u16 {
        black_box(u32::from(black_box(u16::MAX)) * u32::from(turn));
    }
}

/// The interrupts that came on time and late during `work`.
fn count(clock: &mut Clock, work: impl FnOnce()) -> (u32, u32) {
    clock.vblank.wait();
    ON_TIME.store(0, Relaxed);
    LATE.store(0, Relaxed);
    work();
    clock.vblank.wait();
    (ON_TIME.load(Relaxed), LATE.load(Relaxed))
}

pub fn check(screen: Screen, sound: SoundHardware, clock: &mut Clock) {
    let mut display = Display::<TwoTables>::new(screen, allocate());
    assert!(display.doubling() == Doubling::Raster);
    (0..3).for_each(|_| display.present());
    let background = clock.stopwatch.background_cycles();
    let frame = tinpan_atari_st::FRAME_CYCLES;
    defmt::println!("@result busy={=u32} periods=1 period_cycles={=u32}", background, frame);

    // SAFETY: it is a handler.
    unsafe { Source::TimerB.enable(tinpan_judge_raster) };
    interrupts::on_vblank(Some(busy_hook));
    let start = VBlank::count();
    let (on_time, late) = count(clock, || {
        for frame in 0..40 {
            hatari::command(c"hatari-event keypress 57");
            let (picture, area) = (display.picture(), Area::new(frame, frame, 70, 30));
            picture.fill_area(area, picture.ink(frame as u8));
            if frame % 2 == 0 { display.present() } else { display.present_areas([area]) }
        }
    });
    assert!(late == 0, "{late} lines were late");
    assert!(on_time == 100 * (VBlank::count() - start - 1), "{on_time} interrupts");
    interrupts::on_vblank(None);

    // The judge can tell.
    let hold_up = || (0..20).for_each(|turn| _ = black_box(turn));
    let (_, late) = count(clock, || (0..999).for_each(|_| interrupts::masked(Level::All, hold_up)));
    assert!(late > 0);

    // Nor does the song player get the chance.
    let mut audio = Audio::<Hz12517, 4>::new(sound, allocate(), allocate());
    audio.play_song(Tune::FourChannels.song());
    assert!(display.doubling() == Doubling::Blitter);
    (0..2).for_each(|_| display.present());
    assert!(count(clock, || (0..20).for_each(|_| display.present())) == (0, 0));
    assert_eq!(audio.underruns(), 0);
    interrupts::on_vblank(None);

    // A sample timer and the raster never run together.
    // SAFETY: it is a handler, and timer A is free: 2,457,600 / 4 / 76 is 8084 Hz.
    unsafe {
        Source::TimerA.enable(tinpan_return);
        (TADR.address() as *mut u8).write_volatile(76);
        (TACR.address() as *mut u8).write_volatile(1);
    }
    assert!(display.doubling() == Doubling::Movem);
    (0..2).for_each(|_| display.present());
    assert!(count(clock, || display.present()) == (0, 0));
}
