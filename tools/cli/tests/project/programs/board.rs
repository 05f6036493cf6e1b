use core::convert::Infallible;

use embedded_graphics_core::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
use embedded_hal::{digital, pwm};
use tinpan_game::native::output::Pwm;
use tinpan_game::native::platform::{Board, fill_signed};

/// Of the first 8000 samples that follow the first silence.
struct Checksum(u32, u32);

static mut SOUND: Checksum = Checksum(0, 0);

fn hear(sample: i16) {
    let sound = &raw mut SOUND;
    let Checksum(sum, count) = unsafe { &mut *sound };
    if *count > 0 || sample != 0 {
        *sum = sum.wrapping_mul(31).wrapping_add(sample.cast_unsigned().into());
        *count += 1;
        if *count == 8000 {
            defmt::info!("sound: {}", sum);
        }
    }
}

struct Part(u32);

impl pwm::ErrorType for Part {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for Part {
    fn max_duty_cycle(&self) -> u16 {
        u16::MAX
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        hear((duty ^ 0x8000).cast_signed());
        Ok(())
    }
}

impl digital::ErrorType for Part {
    type Error = Infallible;
}

impl digital::InputPin for Part {
    /// It is read every 16 ms, so it also stands for the DMA's interrupt.
    fn is_high(&mut self) -> Result<bool, Infallible> {
        if cfg!(feature = "dma") {
            let mut half = [0; 2 * 256];
            fill_signed::<[i16; 2]>(&mut half);
            half.into_iter().for_each(hear);
        }
        self.0 += 1;
        Ok(!(40..44).contains(&self.0))
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        unimplemented!()
    }
}

impl OriginDimensions for Part {
    fn size(&self) -> Size {
        Size::new(240, 240)
    }
}

impl DrawTarget for Part {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, _: I) -> Result<(), Infallible> {
        unimplemented!()
    }

    fn clear(&mut self, _: Rgb565) -> Result<(), Infallible> {
        Ok(())
    }

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colors: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Rgb565>,
    {
        // The ring is orange, on blue.
        let orange = colors.into_iter().filter(|color| color.r() > color.b()).count();
        let Point { x, y } = area.top_left;
        defmt::info!("picture at ({}, {}): {}", x, y, (1000..12_000).contains(&orange));
        Ok(())
    }
}

#[cortex_m_rt::entry]
fn start() -> ! {
    // As a HAL's set-up may.
    cortex_m::Peripherals::take().unwrap();
    let (mut display, mut button, mut speaker) = (Part(0), Part(0), (Pwm(Part(0)), Pwm(Part(0))));
    let board = match cfg!(feature = "dma") {
        true => Board::new(48_000_000).dma(tinpan_game::tinpan::Hertz::new(16_000)),
        false => Board::new(96_000_000).speaker(&mut speaker),
    };
    board.display(&mut display).key(tinpan_game::Key::A, &mut button, digital::PinState::Low).run()
}
