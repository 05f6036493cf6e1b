//! A method against the portable c2p, with guards round its memory and its registers watched.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tinpan::c2p::{C2p, Layout, Planar, Portable};
use tinpan::chunky::{Area, Chunky};
use tinpan_atari_st::c2p::{Compares, Converter, Job, Method, Routine};
use tinpan_cases::Random;
use tinpan_cases::screen::scribble;
use tinpan_hil_atari_st::{allocate, tinpan_watch};

const GUARD: u16 = 0xa55a;
const GUARD_WORDS: usize = 256;

/// `M`, with every call of a routine watched.
pub struct Watched<M>(PhantomData<M>);

/// # Safety
/// As for the routine.
pub unsafe fn watch(routine: Routine, job: &Job) {
    // SAFETY: the caller's promise.
    let changed = unsafe { tinpan_watch(routine as _, core::ptr::from_ref(job).cast()) };
    assert!(changed == 0, "a routine changed a register that it must keep");
}

// SAFETY: the routines are `M`'s.
unsafe impl<M: Method> Method for Watched<M> {
    type Format = M::Format;
    type Table = M::Table;
    type Pixels = M::Pixels;

    const ZOOM: u16 = M::ZOOM;

    fn prepare(table: &mut MaybeUninit<M::Table>) -> *mut u32 {
        M::prepare(table)
    }

    fn routine(is_whole_rows: bool) -> Routine {
        unsafe extern "C" fn call<M: Method, const IS_WHOLE_ROWS: bool>(job: &Job) {
            // SAFETY: the job was made for this routine.
            unsafe { watch(M::routine(IS_WHOLE_ROWS), job) }
        }
        if is_whole_rows { call::<M, true> } else { call::<M, false> }
    }
}

// SAFETY: as above.
unsafe impl<M: Compares> Compares for Watched<M> {
    fn comparing_routine(is_twice: bool) -> Routine {
        unsafe extern "C" fn call<M: Compares, const IS_TWICE: bool>(job: &Job) {
            // SAFETY: the job was made for this routine.
            unsafe { watch(M::comparing_routine(IS_TWICE), job) }
        }
        if is_twice { call::<M, true> } else { call::<M, false> }
    }
}

/// Memory for a `T` with guard words on both sides, all filled with the guard.
fn guarded<T: 'static>() -> &'static mut [u16] {
    let memory = allocate::<([u16; 2 * GUARD_WORDS], T)>();
    let words = size_of_val(memory) / 2;
    // SAFETY: it is that many words, and each is written before the slice is made.
    unsafe {
        let start = memory.as_mut_ptr().cast::<u16>();
        (0..words).for_each(|at| start.add(at).write(GUARD));
        core::slice::from_raw_parts_mut(start, words)
    }
}

/// Some reach outside the picture, and some are empty.
pub fn random_area(random: &mut Random, all: Area, tallest: usize) -> Area {
    let (width, height) = (all.columns().end, all.rows().end);
    let [left, top, width, height] =
        [width + 4, height + 2, width, tallest + 1].map(|limit| random.below(limit) as u16);
    Area::new(left, top, width, height)
}

#[inline(never)]
pub fn check<M: Method>() {
    let mut random = Random::new(7);
    let converter = Converter::<Watched<M>>::new(allocate());
    let pixels = guarded::<M::Pixels>();
    let [own, reference] = [(); 2].map(|()| guarded::<[u16; 16_000]>());
    let mut picture = Chunky::new(&mut pixels[GUARD_WORDS..], M::AREA.right, M::AREA.bottom);
    scribble(&mut picture, M::AREA, &mut random);

    let column = 16 / M::ZOOM;
    for round in 0..36 {
        let area = match round {
            // Every width, from each edge in turn.
            1..=20 => Area::new((20 - round) * column * (round % 2), round, round * column, 2),
            21 => Area::new(0, M::AREA.bottom - 1, u16::MAX, 9),
            22..=25 => Area::new(0, round, u16::MAX, round - 20),
            35 => Area::ALL,
            _ => random_area(&mut random, M::AREA, 6),
        };
        let gap = if M::ZOOM == 2 { random.pick(&[0, 48, 80]) } else { 0 };
        let layout = Layout::interleaved(320, M::AREA.bottom, 4).padded(gap);
        converter.convert(&picture, area, &mut Planar::new(&mut own[GUARD_WORDS..], layout));
        let mut expected = Planar::new(&mut reference[GUARD_WORDS..], layout);
        if M::ZOOM == 2 {
            Portable::<2, 1>::new().convert(&picture, area, &mut expected);
        } else {
            Portable::<1, 1>::new().convert(&picture, area, &mut expected);
        }
        assert!(own == reference, "round {round} differs from the portable c2p");
    }
    let (before, rest) = pixels.split_at(GUARD_WORDS);
    let after = &rest[size_of::<M::Pixels>() / 2..];
    assert!(before.iter().chain(after).all(|&word| word == GUARD), "a guard was written");
}
