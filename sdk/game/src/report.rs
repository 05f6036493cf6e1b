//! What passes between a game and the harness.

use crate::adapter::CLOCK_HZ;
use crate::frames::Spent;

pub(crate) fn start(rate_hz: u32) {
    defmt::println!("@start rate_hz={=u32} clock_hz={=u32}", rate_hz, CLOCK_HZ);
}

#[cfg(not(feature = "meter"))]
pub(crate) fn frame(spent: &Spent, has_picture: bool) {
    defmt::println!(
        "@frame busy={=u32} period_cycles={=u32} underruns={=u32} pictures={=u8}",
        spent.sound_cycles,
        spent.cycles,
        spent.underruns,
        has_picture.into()
    );
}

#[cfg(feature = "meter")]
pub(crate) fn metered_frame(spent: &Spent, has_picture: bool, rows: u8, split: &crate::Split) {
    defmt::println!(
        "@frame busy={=u32} period_cycles={=u32} underruns={=u32} pictures={=u8} rows={=u8} \
         sequencer={=u32} vertices={=u32} raster={=u32} c2p={=u32}",
        spent.sound_cycles,
        spent.cycles,
        spent.underruns,
        has_picture.into(),
        rows,
        split.sequencer,
        split.vertices,
        split.raster,
        split.c2p
    );
}
