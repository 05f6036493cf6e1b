//! The title, a meter for each channel, and the CPU load.

use core::convert::Infallible;

use embedded_graphics::mono_font::iso_8859_1::{FONT_6X10, FONT_8X13_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyleBuilder};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Alignment, Text};
use tinpan::{Song, Volume};

pub const MAX_CHANNELS: usize = 32;
const MARGIN: u32 = 8;
const METERS_TOP: u32 = 48;
const FOOTER_HEIGHT: u32 = 28;

/// Periods over which the load is averaged.
const LOAD_PERIODS: u32 = 32;

/// Those of a [`Theme`]'s fields, and then the heading's.
pub const COLORS: [Rgb888; 5] = [
    Rgb888::new(16, 16, 40),
    Rgb888::new(40, 40, 72),
    Rgb888::new(255, 184, 48),
    Rgb888::new(248, 248, 248),
    Rgb888::new(144, 144, 192),
];

struct Theme<C> {
    background: C,
    /// A meter's unlit part.
    trough: C,
    meter: C,
    text: C,
}

/// Draws only what changes, so it needs no second buffer and little time.
pub struct Panel<D: DrawTarget> {
    screen: D,
    theme: Theme<D::Color>,
    channels: usize,
    /// Each meter's lit height.
    heights: [u32; MAX_CHANNELS],
    busy: u32,
    cycles: u32,
    periods: u32,
}

impl<D: DrawTarget<Error = Infallible>> Panel<D> {
    /// Clears the screen and draws what does not move. That may take several video frames.
    pub fn new(screen: D, colors: [D::Color; 5], song: &Song<'_>) -> Self {
        let [background, trough, meter, text, faint_text] = colors;
        let theme = Theme { background, trough, meter, text };
        let channels = song.tracker_channels().min(MAX_CHANNELS);
        let mut panel =
            Self { screen, theme, channels, heights: [0; _], busy: 0, cycles: 0, periods: 0 };
        let Ok(()) = panel.screen.clear(background);
        panel.write("TINPAN JUKEBOX", 16, &FONT_6X10, faint_text);
        let title = if song.title().is_empty() { "untitled" } else { song.title() };
        panel.write(title, 35, &FONT_8X13_BOLD, text);
        for channel in 0..channels {
            panel.fill_meter(channel, 0, panel.meter_height(), trough);
        }
        panel
    }

    /// Moves each meter towards its channel's volume, by a few rows so that time is bounded.
    pub fn show_volumes(&mut self, volumes: &[Volume]) {
        const RISE: u32 = 16;
        const FALL: u32 = 3;
        for (channel, volume) in volumes.iter().enumerate().take(self.channels) {
            let wanted = self.meter_height() * u32::from(volume.level()) / 256;
            let old = self.heights[channel];
            let new = wanted.clamp(old.saturating_sub(FALL), old + RISE);
            let colour = if new > old { self.theme.meter } else { self.theme.trough };
            self.fill_meter(channel, old.min(new), old.max(new), colour);
            self.heights[channel] = new;
        }
    }

    /// Counts one period in which sound took `busy` cycles, and now and then shows the mean.
    pub fn show_load(&mut self, busy: u32, period_cycles: u32) {
        self.busy += busy;
        self.cycles += period_cycles;
        self.periods += 1;
        if self.periods < LOAD_PERIODS {
            return;
        }
        let tenths = (self.busy / (self.cycles / 1000).max(1)).min(999);
        (self.busy, self.cycles, self.periods) = (0, 0, 0);
        let [tens, ones, tenth] = [100, 10, 1].map(|unit| b'0' + (tenths / unit % 10) as u8);
        let text = [
            b'C',
            b'P',
            b'U',
            b' ',
            if tens == b'0' { b' ' } else { tens },
            ones,
            b'.',
            tenth,
            b'%',
        ];
        let text = str::from_utf8(&text).unwrap_or_default();
        self.write(text, self.size().height.saturating_sub(11), &FONT_6X10, self.theme.text);
    }

    fn size(&self) -> Size {
        self.screen.bounding_box().size
    }

    fn meter_height(&self) -> u32 {
        self.size().height.saturating_sub(METERS_TOP + FOOTER_HEIGHT)
    }

    /// Paints the rows `from..to` of a meter, counted from its foot.
    fn fill_meter(&mut self, channel: usize, from: u32, to: u32, colour: D::Color) {
        if from == to {
            return;
        }
        let (width, channels) = (self.size().width, self.channels as u32);
        let pitch = (width.saturating_sub(2 * MARGIN) / channels).min(32);
        let gap = pitch.div_ceil(5);
        let left = (width + gap - pitch * channels) / 2 + pitch * channel as u32;
        let corner = Point::new(left as i32, (METERS_TOP + self.meter_height() - to) as i32);
        let Ok(()) = self
            .screen
            .fill_solid(&Rectangle::new(corner, Size::new(pitch - gap, to - from)), colour);
    }

    fn write(&mut self, text: &str, baseline: u32, font: &MonoFont<'_>, colour: D::Color) {
        let style = MonoTextStyleBuilder::new().font(font).text_color(colour);
        let style = style.background_color(self.theme.background).build();
        let centre = Point::new(self.size().width as i32 / 2, baseline as i32);
        let Ok(_) =
            Text::with_alignment(text, centre, style, Alignment::Center).draw(&mut self.screen);
    }
}
