//! Stereo sound from one slice of the PWM, which DMA feeds from two halves of a buffer.
//!
//! Each half has a DMA channel, which starts the other when it ends and whose address wraps back to
//! the half's start. So the sound never stops for the CPU: a half that is late is played again.

use core::mem::MaybeUninit;

use tinpan_cortex_m::mixer::Stereo;
use tinpan_pico_reference::{HALF_FRAMES, PERIOD, level};
use tinpan_platform::cell::SharedWord;

use crate::chip::{self, dma};
use crate::hal::gpio::DynFunction;
use crate::hal::pac::dma::ch::ch_ctrl_trig::TREQ_SEL_A;
use crate::hal::pac::{self, interrupt};

core::arch::global_asm!(include_str!("sound.s"), PERIOD = const PERIOD);

unsafe extern "C" {
    fn tinpan_to_levels(frames: *mut Stereo, end: *mut Stereo);
}

/// A bit for each of DMA channels 0 and 1.
const CHANNELS: u32 = 0b11;

const SILENCE: u32 = level(0) as u32 * 0x1_0001;

/// The DMA wraps an address only at a multiple of the half's size.
#[repr(C, align(2048))]
struct Half([Stereo; HALF_FRAMES]);

const _: () = assert!(size_of::<Half>() == align_of::<Half>());

#[unsafe(link_section = ".dma.sound")]
static mut HALVES: MaybeUninit<[Half; 2]> = MaybeUninit::uninit();

/// The halves that have been played to their end, wrapping.
static ENDED: SharedWord = SharedWord::new(0);

/// The right to make sound.
#[derive(Debug)]
pub struct Speakers(pub(crate) ());

/// The PWM, and the two halves that it plays.
#[derive(Debug)]
pub struct Stream {
    /// The number of the half to fill next, wrapping.
    next: usize,
    is_playing: bool,
    underruns: u32,
}

impl Stream {
    /// Starts the PWM in silence. The halves start to play once the first has been filled.
    pub fn new(_: Speakers) -> Self {
        let left = chip::wiring().sound;
        let slice = left / 2 % 8;
        // SAFETY: that took the only `Speakers`, which stand for the slice, the two channels and
        // the halves. The DMA only reads those.
        unsafe {
            let pwm = (*pac::PWM::PTR).ch(slice.into());
            pwm.top().write(|it| it.bits(PERIOD - 1));
            pwm.cc().write(|it| it.bits(SILENCE));
            pwm.csr().write(|it| it.en().set_bit());
            for number in 0..2 {
                let (channel, words) = (dma().ch(number), half(number).cast::<u32>());
                (0..HALF_FRAMES).for_each(|frame| words.add(frame).write(SILENCE));
                channel.ch_read_addr().write(|it| it.bits(words.expose_provenance() as u32));
                channel.ch_write_addr().write(|it| it.bits(pwm.cc().as_ptr() as u32));
                channel.ch_trans_count().write(|it| it.bits(HALF_FRAMES as u32));
                channel.ch_al1_ctrl().write(|it| {
                    it.data_size().size_word().incr_read().set_bit().high_priority().set_bit();
                    it.ring_size().bits(size_of::<Half>().ilog2() as u8);
                    it.treq_sel().bits(TREQ_SEL_A::PWM_WRAP0 as u8 + slice);
                    it.chain_to().bits(number as u8 ^ 1).en().set_bit()
                });
            }
            dma().inte0().write(|it| it.bits(CHANNELS));
        }
        [left, left + 1].into_iter().for_each(|pin| chip::connect(pin, DynFunction::Pwm));
        Self { next: 0, is_playing: false, underruns: 0 }
    }

    /// Whether the first half has been filled.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Sleeps until a half is free.
    pub fn wait(&self) {
        chip::sleep_until(|| self.lead(ENDED.get()) < 2);
    }

    /// Has `render` fill a half with samples, if one is free. Gives the half, which by then holds
    /// the PWM's levels.
    pub fn refill(&mut self, render: impl FnOnce(&mut [Stereo])) -> Option<&[Stereo]> {
        let ended = count_ended();
        match self.lead(ended) {
            2.. => return None,
            lead @ ..=0 if self.is_playing => {
                self.underruns += 1 + lead.unsigned_abs() as u32;
                self.next = ended.wrapping_add(1);
            }
            _ => {}
        }
        // SAFETY: `new` initialised the half, and only this writes it. The asm keeps to it.
        let half = unsafe {
            let half = core::slice::from_raw_parts_mut(half(self.next & 1), HALF_FRAMES);
            render(half);
            let frames = half.as_mut_ptr_range();
            tinpan_to_levels(frames.start, frames.end);
            half
        };
        if !core::mem::replace(&mut self.is_playing, true) {
            // SAFETY: `new` set the channel up.
            dma().multi_chan_trigger().write(|it| unsafe { it.bits(1) });
        } else if self.lead(count_ended()) <= 0 {
            self.underruns += 1;
        }
        self.next = self.next.wrapping_add(1);
        Some(half)
    }

    /// Halves that started to play before they were filled.
    pub fn underruns(&self) -> u32 {
        self.underruns
    }

    /// How far the next half to fill is ahead of the one that is playing.
    fn lead(&self, ended: usize) -> isize {
        self.next.wrapping_sub(ended).cast_signed()
    }
}

fn half(number: usize) -> *mut Stereo {
    (&raw mut HALVES).cast::<Half>().wrapping_add(number).cast()
}

/// Acknowledges the interrupt, and brings [`ENDED`] up to date.
#[inline(never)]
fn count_ended() -> usize {
    cortex_m::interrupt::free(|_| {
        let flags = dma().ints0().read().bits() & CHANNELS;
        // SAFETY: it clears the flags of our own channels.
        dma().ints0().write(|it| unsafe { it.bits(flags) });
        // The flags count only to two, so the channel that is busy says which half is playing.
        let playing = usize::from(dma().ch(1).ch_al1_ctrl().read().busy().bit());
        let more = match (ENDED.get() ^ playing) & 1 {
            0 if flags == CHANNELS => 2,
            changed => changed,
        };
        ENDED.set(ENDED.get().wrapping_add(more));
        ENDED.get()
    })
}

#[interrupt]
fn DMA_IRQ_0() {
    count_ended();
    // SAFETY: an interrupt cannot interrupt itself.
    unsafe { tinpan_platform::interrupt::mix() }
}
