//! The game on a micro:bit v2 with a 160x128 ST7735 display and a pad, through the board's own HAL.
//!
//! The display's clock is on P13, its data on P15, chip select on P16 and data/command on P12. The
//! directions are buttons from P0, P1, P2 and P14 to ground. The board's A is Start.

use core::convert::Infallible;

use embedded_hal::digital::PinState::Low;
use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use embedded_hal_bus::spi::ExclusiveDevice;
use mipidsi::interface::SpiInterface;
use mipidsi::options::{Orientation, Rotation};
use nrf52833_hal::gpio::{Level, p0};
use nrf52833_hal::{Clocks, Spim, Timer, pac, pwm, spim};
use tinpan_game::Key;
use tinpan_game::native::output::Pwm;
use tinpan_game::native::platform::Board;

/// One period of the PWM's 16 MHz lasts half a frame of sound.
const TOP: u16 = 250;

/// The HAL's own channel only borrows its PWM, so it cannot be given to an interrupt.
struct Channel(pwm::Pwm<pac::PWM0>);

impl ErrorType for Channel {
    type Error = Infallible;
}

impl SetDutyCycle for Channel {
    fn max_duty_cycle(&self) -> u16 {
        TOP
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.0.set_duty_on(pwm::Channel::C0, duty);
        Ok(())
    }
}

#[cortex_m_rt::entry]
fn start() -> ! {
    let chip = pac::Peripherals::take().unwrap();
    let _clocks = Clocks::new(chip.CLOCK).enable_ext_hfosc();
    let pins = p0::Parts::new(chip.P0);

    let bus = spim::Pins {
        sck: Some(pins.p0_17.into_push_pull_output(Level::Low).degrade()),
        mosi: Some(pins.p0_13.into_push_pull_output(Level::Low).degrade()),
        miso: None,
    };
    let bus = Spim::new(chip.SPIM3, bus, spim::Frequency::M16, spim::MODE_0, 0);
    let select = nrf52833_hal::gpio::p1::Parts::new(chip.P1).p1_02;
    let device = ExclusiveDevice::new_no_delay(bus, select.into_push_pull_output(Level::High));
    let (command, mut buffer) = (pins.p0_12.into_push_pull_output(Level::Low), [0; 1024]);
    let interface = SpiInterface::new(device.unwrap(), command, &mut buffer);
    let mut display = mipidsi::Builder::new(mipidsi::models::ST7735s, interface)
        .display_size(128, 160)
        .orientation(Orientation::new().rotate(Rotation::Deg90))
        .init(&mut Timer::new(chip.TIMER1))
        .unwrap();

    let speaker = pwm::Pwm::new(chip.PWM0);
    speaker
        .set_output_pin(pwm::Channel::C0, pins.p0_00.into_push_pull_output(Level::Low).degrade());
    speaker.set_max_duty(TOP);

    Board::new(64_000_000)
        .display(&mut display)
        .speaker(&mut Pwm(Channel(speaker)))
        .key(Key::Start, &mut pins.p0_14.into_floating_input(), Low)
        .key(Key::B, &mut pins.p0_23.into_floating_input(), Low)
        .key(Key::Up, &mut pins.p0_02.into_pullup_input(), Low)
        .key(Key::Down, &mut pins.p0_03.into_pullup_input(), Low)
        .key(Key::Left, &mut pins.p0_04.into_pullup_input(), Low)
        .key(Key::Right, &mut pins.p0_01.into_pullup_input(), Low)
        .run()
}
