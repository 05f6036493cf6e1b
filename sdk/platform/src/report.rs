//! The lines from which `tinpan run`, `play` and `view` learn their figures.

use crate::{SoundStatus, Split};

pub(crate) fn boot() {
    defmt::println!("@boot");
}

pub(crate) fn done() {
    defmt::println!("@done");
}

#[derive(Default)]
pub(crate) struct Report {
    is_silent: bool,
    /// The totals of dropped voices and lost events that were last sent.
    losses: [u32; 2],
}

impl Report {
    pub fn start(&mut self, rate_hz: u32, clock_hz: u32) {
        self.is_silent = rate_hz == 0;
        defmt::println!("@start rate_hz={=u32} clock_hz={=u32}", rate_hz, clock_hz);
    }

    pub fn frame(
        &mut self,
        cycles: u32,
        split: &Split,
        sound: SoundStatus,
        [pictures, _rows]: [u16; 2],
    ) {
        let losses = [sound.dropped_voices, sound.lost_events];
        if core::mem::replace(&mut self.losses, losses) != losses {
            defmt::println!(
                "@overload dropped_voices={=u32} lost_events={=u32}",
                losses[0],
                losses[1]
            );
        }
        // The load is the sound's, or in a program that has none, the picture's.
        let drawing = if self.is_silent { split.vertices + split.raster + split.c2p } else { 0 };
        let busy = split.mixer + split.sequencer + drawing;
        #[cfg(not(feature = "meter"))]
        defmt::println!(
            "@frame busy={=u32} period_cycles={=u32} underruns={=u32} pictures={=u8}",
            busy,
            cycles,
            sound.underruns,
            pictures as u8
        );
        #[cfg(feature = "meter")]
        defmt::println!(
            "@frame busy={=u32} period_cycles={=u32} underruns={=u32} pictures={=u8} rows={=u16} \
             sequencer={=u32} vertices={=u32} raster={=u32} c2p={=u32}",
            busy,
            cycles,
            sound.underruns,
            pictures as u8,
            _rows,
            split.sequencer,
            split.vertices,
            split.raster,
            split.c2p
        );
    }
}
