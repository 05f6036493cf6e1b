//! A four-channel song on the micro:bit v1, for a speaker between pad 0 and GND.
//!
//! The main loop mixes, and a timer interrupt puts out each frame.
#![no_std]
#![no_main]

use core::cell::RefCell;
use core::convert::Infallible;

use cortex_m::interrupt::Mutex;
use cortex_m::peripheral::NVIC;
use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use nrf51_pac::{GPIOTE, Interrupt, PPI, Peripherals, TIMER1, interrupt};
use panic_halt as _;
use tinpan_cortex_m::output::{Drain, FrameQueue, Pwm};
use tinpan_cortex_m::prelude::*;

static SONG: Song = include_song!("../../../assets/4ch.mod");

const PAD_0: u8 = 3;
const PERIOD_CYCLES: u16 = 768;
const RATE: Hertz = Hertz::from_clock(16_000_000, PERIOD_CYCLES as u32);

type Output = (Drain<'static, Mono>, Pwm<TimerPwm>);

static OUTPUT: Mutex<RefCell<Option<Output>>> = Mutex::new(RefCell::new(None));

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut AUDIO: Audio<4> = audio(RATE);
    static mut FRAMES: FrameQueue<Mono, 128> = FrameQueue::new();

    let chip = Peripherals::take().unwrap();
    // SAFETY: 1 starts a task. The crystal keeps the song in tune.
    chip.CLOCK.tasks_hfclkstart.write(|w| unsafe { w.bits(1) });
    AUDIO.play_song(&SONG);
    let (mut feed, drain) = FRAMES.split();
    let pwm = Pwm(TimerPwm::start(chip.TIMER1, &chip.GPIOTE, &chip.PPI));
    cortex_m::interrupt::free(|token| OUTPUT.borrow(token).replace(Some((drain, pwm))));
    // SAFETY: no critical section relies on this interrupt being masked.
    unsafe { NVIC::unmask(Interrupt::TIMER1) };
    loop {
        feed.refill(AUDIO);
        cortex_m::asm::wfi();
    }
}

#[interrupt]
fn TIMER1() {
    cortex_m::interrupt::free(|token| {
        if let Some((drain, pwm)) = &mut *OUTPUT.borrow(token).borrow_mut() {
            pwm.0.acknowledge();
            let Ok(()) = pwm.write(drain.next_frame());
        }
    });
}

/// The nRF51 has no PWM, so a timer toggles the pin twice a period through the PPI.
struct TimerPwm(TIMER1);

impl TimerPwm {
    /// The first toggle comes no sooner, so that the interrupt has moved it by then.
    const LEAD_CYCLES: u16 = 192;
    const PULSE_END: usize = 0;
    const PERIOD_END: usize = 1;

    fn start(timer: TIMER1, gpiote: &GPIOTE, ppi: &PPI) -> Self {
        // SAFETY: the raw values are a pin, addresses of registers, counts, and 1 to start a task.
        unsafe {
            gpiote.config[0]
                .write(|w| w.mode().task().psel().bits(PAD_0).polarity().toggle().outinit().high());
            for (channel, event) in ppi.ch.iter().zip(&timer.events_compare).take(2) {
                channel.eep.write(|w| w.bits(event.as_ptr() as u32));
                channel.tep.write(|w| w.bits(gpiote.tasks_out[0].as_ptr() as u32));
            }
            ppi.chenset.write(|w| w.ch0().set().ch1().set());
            timer.prescaler.write(|w| w.prescaler().bits(0));
            timer.cc[Self::PULSE_END].write(|w| w.bits((PERIOD_CYCLES / 2).into()));
            timer.cc[Self::PERIOD_END].write(|w| w.bits(PERIOD_CYCLES.into()));
            timer.shorts.write(|w| w.compare1_clear().enabled());
            timer.intenset.write(|w| w.compare1().set());
            // Nordic's anomaly 73: without this undocumented register, the timer's events can miss
            // the GPIOTE while the CPU sleeps.
            TIMER1::ptr().byte_add(0xC0C).cast::<u32>().cast_mut().write_volatile(1);
            timer.tasks_start.write(|w| w.bits(1));
        }
        Self(timer)
    }

    fn acknowledge(&mut self) {
        self.0.events_compare[Self::PERIOD_END].reset();
    }
}

impl ErrorType for TimerPwm {
    type Error = Infallible;
}

impl SetDutyCycle for TimerPwm {
    fn max_duty_cycle(&self) -> u16 {
        PERIOD_CYCLES - Self::LEAD_CYCLES - 1
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        // SAFETY: any count is valid.
        self.0.cc[Self::PULSE_END].write(|w| unsafe { w.bits((Self::LEAD_CYCLES + duty).into()) });
        Ok(())
    }
}
