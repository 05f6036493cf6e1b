//! The chip's start-up: its boot block, clocks, pins and interrupts.

use core::mem::MaybeUninit;

use cortex_m::peripheral::NVIC;
use cortex_m::peripheral::scb::SystemHandler;
use cortex_m_rt::exception;
use tinpan_cortex_m::rt::Timer;
use tinpan_pico_reference::CLOCK_HZ;
use tinpan_platform::KeyLatch;

use crate::Wiring;
use crate::display::Panel;
use crate::hal::fugit::HertzU32;
use crate::hal::gpio::{self, DynBankId, DynFunction, DynPinId, DynPullType, DynSioConfig};
use crate::hal::pac::{self, Interrupt};
use crate::hal::{self, pll};
use crate::sound::Speakers;

#[cfg(feature = "rp2040")]
#[unsafe(link_section = ".boot2")]
#[used]
static SECOND_STAGE_LOADER: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

#[cfg(feature = "rp2350")]
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_BLOCK: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

/// The timer's ticks in a second. The buttons are read at each, which is too seldom to see them
/// bounce.
pub(crate) const TICK_HZ: u32 = 120;

const CRYSTAL: HertzU32 = HertzU32::MHz(12);

/// 125 MHz, also on a Pico 2: half of that is the most that an ST7789 takes.
const SYSTEM_PLL: pll::PLLConfig =
    pll::PLLConfig { vco_freq: HertzU32::MHz(1500), refdiv: 1, post_div1: 6, post_div2: 2 };

#[unsafe(no_mangle)]
static TINPAN_DEFAULT_WIRING: Wiring = Wiring::DEFAULT;

static KEYS: KeyLatch = KeyLatch::new();
static mut TIMER: MaybeUninit<Timer> = MaybeUninit::uninit();

/// What [`start`] gives.
#[derive(Debug)]
pub struct Parts {
    /// It ticks 120 times a second, and counts cycles.
    pub timer: &'static Timer,
    /// The PWM.
    pub speakers: Speakers,
    /// The display.
    pub panel: Panel,
    /// The buttons.
    pub keys: &'static KeyLatch,
}

/// Starts the clocks, the timer and the buttons' pins.
///
/// # Panics
/// If it was called before.
pub fn start() -> Parts {
    let mut chip = pac::Peripherals::take().expect("the chip's peripherals are taken");
    let resets = &mut chip.RESETS;
    let mut clocks = hal::clocks::ClocksManager::new(chip.CLOCKS);
    let Ok(crystal) = hal::xosc::setup_xosc_blocking(chip.XOSC, CRYSTAL) else {
        panic!("the crystal does not start");
    };
    // For a game that uses the chip's own microsecond timer.
    hal::Watchdog::new(chip.WATCHDOG).enable_tick_generation(CRYSTAL.to_MHz() as _);
    let system = pll::setup_pll_blocking(chip.PLL_SYS, CRYSTAL, SYSTEM_PLL, &mut clocks, resets);
    let usb = pll::common_configs::PLL_USB_48MHZ;
    let usb = pll::setup_pll_blocking(chip.PLL_USB, CRYSTAL, usb, &mut clocks, resets);
    let (Ok(system), Ok(usb)) = (system, usb) else { panic!("a PLL does not start") };
    assert!(clocks.init_default(&crystal, &system, &usb).is_ok(), "the clocks do not start");

    // A debug probe's reset leaves these as the last program had them.
    let used = |bits: &mut pac::resets::reset::W, is_held| {
        bits.dma().bit(is_held).pwm().bit(is_held).spi0().bit(is_held).spi1().bit(is_held);
    };
    for is_held in [true, false] {
        resets.reset().modify(|_, bits| {
            used(bits, is_held);
            bits
        });
    }
    let done = || resets.reset_done().read();
    while !(done().dma().bit() && done().pwm().bit() && done().spi0().bit() && done().spi1().bit())
    {
    }
    gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, hal::Sio::new(chip.SIO).gpio_bank0, resets);
    wiring().keys.iter().for_each(|&pin| connect(pin, DynFunction::Sio(DynSioConfig::Input)));

    // SAFETY: this runs once, before any interrupt that reads the timer, and no critical section
    // relies on priorities or on masks.
    let timer = unsafe {
        let timer = &raw mut TIMER;
        let timer = (*timer).write(Timer::start(CLOCK_HZ / TICK_HZ));
        let mut core = cortex_m::Peripherals::steal();
        // SysTick comes first, as the others count cycles by it. Then the display, whose strips
        // are short, then the sound, and last the buttons.
        core.NVIC.set_priority(Interrupt::DMA_IRQ_1, 0x40);
        core.NVIC.set_priority(Interrupt::DMA_IRQ_0, 0x80);
        core.SCB.set_priority(SystemHandler::PendSV, 0xC0);
        NVIC::unmask(Interrupt::DMA_IRQ_0);
        NVIC::unmask(Interrupt::DMA_IRQ_1);
        timer
    };
    Parts { timer, speakers: Speakers(()), panel: Panel(timer), keys: &KEYS }
}

/// # Safety
/// [`start`] has been called.
pub(crate) unsafe fn timer() -> &'static Timer {
    let timer = &raw const TIMER;
    // SAFETY: the caller's promise, and nothing writes it after that.
    unsafe { (*timer).assume_init_ref() }
}

/// The program's own, or else the default.
pub(crate) fn wiring() -> &'static Wiring {
    unsafe extern "C" {
        safe static TINPAN_WIRING: Wiring;
    }
    // Or the compiler would fold the bytes away, and the emulator's runner could not read them.
    core::hint::black_box(&TINPAN_WIRING)
}

/// Gives a pin of the wiring its function. An input is pulled up.
#[inline(never)]
pub(crate) fn connect(pin: u8, function: DynFunction) {
    if pin == Wiring::NONE {
        return;
    }
    // SAFETY: the wiring gives each pin one use.
    let mut pin = unsafe { gpio::new_pin(DynPinId { bank: DynBankId::Bank0, num: pin }) };
    let is_input = function == DynFunction::Sio(DynSioConfig::Input);
    pin.set_pull_type(if is_input { DynPullType::Up } else { DynPullType::None });
    pin.set_input_enable(true);
    if function == DynFunction::Spi {
        pin.set_slew_rate(gpio::OutputSlewRate::Fast);
    }
    assert!(pin.try_set_function(function).is_ok(), "the wiring was checked");
}

/// Drives an output pin, if it is connected.
pub(crate) fn drive(pin: u8, is_high: bool) {
    let bit = 1_u32.checked_shl(pin.into()).unwrap_or(0);
    // SAFETY: these registers change only the pins whose bits are set.
    unsafe {
        let pins = &*pac::SIO::PTR;
        if is_high {
            pins.gpio_out_set().write(|it| it.bits(bit));
        } else {
            pins.gpio_out_clr().write(|it| it.bits(bit));
        }
    }
}

/// Reads the buttons, after each tick of the timer.
#[exception]
fn PendSV() {
    // SAFETY: reading it has no effect.
    let inputs = unsafe { (*pac::SIO::PTR).gpio_in().read().bits() };
    let is_down = |&pin: &u8| pin != Wiring::NONE && inputs >> pin & 1 == 0;
    KEYS.set_held(wiring().keys.iter().rfold(0, |held, pin| held << 1 | u16::from(is_down(pin))));
}

/// The DMA's registers. Each driver keeps to its own channels and its own interrupt.
pub(crate) fn dma() -> &'static pac::dma::RegisterBlock {
    // SAFETY: they are always there.
    unsafe { &*pac::DMA::PTR }
}

/// Sleeps until an interrupt has made `is_over` true.
pub(crate) fn sleep_until(is_over: impl Fn() -> bool) {
    while !is_over() {
        // Masked, an interrupt just before the sleep still ends it.
        cortex_m::interrupt::free(|_| {
            if !is_over() {
                cortex_m::asm::wfi();
            }
        });
    }
}
