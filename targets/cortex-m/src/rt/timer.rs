//! A periodic interrupt, and the cycle counter.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m::Peripherals;
use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;

use super::{host, nrf51};

static TICKS: AtomicU32 = AtomicU32::new(0);

fn tick() {
    let tick = TICKS.load(Relaxed).wrapping_add(1);
    TICKS.store(tick, Relaxed);
    #[cfg(feature = "platform")]
    crate::platform::on_tick(tick);
    #[cfg(feature = "own-chip")]
    cortex_m::peripheral::SCB::set_pendsv();
}

#[exception]
fn SysTick() {
    tick();
}

#[exception]
unsafe fn DefaultHandler(interrupt: i16) {
    if interrupt == nrf51::INTERRUPT {
        nrf51::acknowledge();
        return tick();
    }
    defmt::println!("@crash nothing handles interrupt {=i16}", interrupt);
    super::halt()
}

/// Ticks once a period, and counts cycles: by the timing model under the QEMU runner, and
/// elsewhere by DWT CYCCNT on an M4, by SysTick on an M0, or by TIMER0 on an nRF51.
#[derive(Debug)]
pub struct Timer {
    period_cycles: u32,
    uses_systick: bool,
    /// What timing nothing takes.
    overhead: u32,
}

impl Timer {
    /// Starts the timer, with a period of at most 2^24 cycles.
    ///
    /// # Panics
    /// If the core's peripherals were taken before, as by an earlier call.
    pub fn start(period_cycles: u32) -> Self {
        let core = Peripherals::take().expect("the core's peripherals are taken");
        Self::start_with(core, period_cycles)
    }

    pub(crate) fn start_with(mut core: Peripherals, period_cycles: u32) -> Self {
        #[cfg(kernel = "dsp")]
        {
            core.DCB.enable_trace();
            core.DWT.enable_cycle_counter();
        }
        core.SYST.set_reload(period_cycles - 1);
        // An absent SysTick reads as zero. QEMU gives its nRF51 one that the chip does not have.
        let is_nrf51 = cfg!(kernel = "armv6m") && (SYST::get_reload() == 0 || host::is_present());
        if is_nrf51 {
            nrf51::start(period_cycles);
        } else {
            core.SYST.set_clock_source(SystClkSource::Core);
            core.SYST.clear_current();
            core.SYST.enable_interrupt();
            core.SYST.enable_counter();
        }
        let mut timer = Self { period_cycles, uses_systick: !is_nrf51, overhead: 0 };
        // The first reading opens a file, and any may meet a tick.
        timer.overhead = (0..3).map(|_| timer.time(&mut || ())).min().unwrap_or_default();
        timer
    }

    /// The cycles from one tick to the next.
    pub fn period_cycles(&self) -> u32 {
        self.period_cycles
    }

    /// The ticks so far, wrapping.
    pub fn ticks(&self) -> u32 {
        TICKS.load(Relaxed)
    }

    /// Sleeps while [`Timer::ticks`] is `ticks`.
    pub fn sleep_during(&self, ticks: u32) {
        while self.ticks() == ticks {
            // Masked, a tick just before the sleep still ends it.
            cortex_m::interrupt::free(|_| {
                if self.ticks() == ticks {
                    cortex_m::asm::wfi();
                }
            });
        }
    }

    /// The cycles that `work` takes, interrupts included.
    #[inline(never)]
    pub fn time(&self, work: &mut dyn FnMut()) -> u32 {
        let start = self.cycles();
        core::hint::black_box(work)();
        self.cycles().wrapping_sub(start).saturating_sub(self.overhead)
    }

    /// A count of cycles, wrapping, which may stand still while the CPU sleeps.
    #[inline(never)]
    pub fn cycles(&self) -> u32 {
        if host::is_present() {
            return host::cycles();
        }
        #[cfg(kernel = "dsp")]
        if cortex_m::peripheral::DWT::has_cycle_counter() {
            return cortex_m::peripheral::DWT::cycle_count();
        }
        self.timer_cycles()
    }

    /// The cycles since the start by the ticking timer itself, wrapping.
    pub fn timer_cycles(&self) -> u32 {
        loop {
            let ticks = self.ticks();
            let into_period = match self.uses_systick {
                // It ticks on reaching 0, and reloads a cycle later.
                true => match SYST::get_current() {
                    0 => 0,
                    left => self.period_cycles - left,
                },
                false => nrf51::cycles_into_period(),
            };
            // A tick that is due is taken by now.
            cortex_m::asm::isb();
            if ticks == self.ticks() {
                return ticks.wrapping_mul(self.period_cycles).wrapping_add(into_period);
            }
        }
    }
}
