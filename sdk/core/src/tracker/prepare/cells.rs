//! Packs a MOD's rows, with notes looked up and effects decoded.

use super::dialect::{Dialect, Panning, SURROUND};
use super::module::{Module, RawCell};
use super::scale::{nearest_note, notes};
use crate::tracker::effect::*;
use crate::tracker::format::{END_OF_ROW, FULL_VOLUME, HAS_EFFECT, HAS_NOTE, MIN_TEMPO};

/// The stored state of its loop that stands in for a channel's sample under `EFx`.
#[derive(Clone, Copy, Default)]
pub struct StandIn {
    pub sample: u8,
    /// From 1; 0 is the sample itself.
    pub state: u8,
    /// The channel had the same sample on the row before, in another state.
    pub changed: bool,
}

/// Gives the bytes of one packed row to `put`. `stand_ins` is empty for a song without `EFx`.
pub fn pack_row(
    module: &Module,
    dialect: &Dialect,
    (pattern, row): (u8, u8),
    stand_ins: &[StandIn],
    put: &mut dyn FnMut(u8),
) {
    let delayed = module.row(pattern, row).any(|cell| decode(cell, dialect).0 == ROW_DELAY);
    for (channel, cell) in (0..).zip(module.row(pattern, row)) {
        let lowest = notes(dialect.protracker).start;
        let note = nearest_note(cell.period).map_or(0, |note| note - lowest + 1);
        let stand_in = stand_ins.get(usize::from(channel)).copied().unwrap_or_default();
        let number = |sample| match stand_in.state {
            0 => dialect.samples.rank(sample) + 1,
            state => dialect.samples.count() as u8 + state,
        };
        if stand_in.changed {
            [HAS_EFFECT | channel, LOOP_STATE, number(stand_in.sample)]
                .into_iter()
                .for_each(&mut *put);
        }
        let instrument = cell.instrument.checked_sub(1).map_or(0, number);
        let (code, parameter) = match decode(cell, dialect) {
            (NOTE_DELAY | CELL_DELAY, _) if note == 0 => (NONE, 0),
            effect => effect,
        };
        // These two run with the note, so they need its place even when it is empty.
        let has_note = note != 0 || instrument != 0 || matches!(code, OFFSET | TUNING);
        let lead = if has_note { HAS_NOTE } else { 0 } | if code != NONE { HAS_EFFECT } else { 0 };
        if lead != 0 {
            put(lead | channel);
        }
        if has_note {
            put(note);
            put(instrument);
        }
        if code != NONE {
            put(if continues(code, delayed && dialect.protracker) {
                code | CONTINUES
            } else {
                code
            });
            put(parameter);
        }
    }
    put(END_OF_ROW);
}

fn continues(code: u8, first_tick_repeats: bool) -> bool {
    match code {
        FINE_SLIDE_UP | FINE_SLIDE_DOWN | FINE_VOLUME_SLIDE => first_tick_repeats,
        ARPEGGIO | SLIDE_UP | SLIDE_DOWN | PORTAMENTO | VIBRATO | TREMOLO => true,
        VOLUME_SLIDE | PORTAMENTO_VOLUME_SLIDE | VIBRATO_VOLUME_SLIDE => true,
        RETRIGGER | NOTE_CUT | NOTE_DELAY | CELL_DELAY => true,
        _ => false,
    }
}

/// The code and parameter of a cell's effect. Jumps, breaks and loops are the traversal's.
pub fn decode(cell: RawCell, dialect: &Dialect) -> (u8, u8) {
    let parameter = cell.parameter;
    let (high, low) = (parameter >> 4, parameter & 15);
    let volume_step = if high != 0 { high } else { low.wrapping_neg() };
    match (cell.effect, parameter) {
        (0x0, 1..) => (ARPEGGIO, parameter),
        (0x1, 1..) => (SLIDE_UP, parameter),
        (0x2, 1..) => (SLIDE_DOWN, parameter),
        (0x3, _) | (0x5, 0) => (PORTAMENTO, parameter),
        (0x4, _) | (0x6, 0) => (VIBRATO, parameter),
        (0x5, _) => (PORTAMENTO_VOLUME_SLIDE, volume_step),
        (0x6, _) => (VIBRATO_VOLUME_SLIDE, volume_step),
        (0x7, _) => (TREMOLO, parameter),
        (0x8, _) => match dialect.panning {
            Panning::Ignored if dialect.efx_marks => (NONE, 0),
            Panning::Ignored => (MARKER, parameter),
            Panning::SevenBit if parameter == SURROUND => (PAN, 0x80),
            Panning::SevenBit => (PAN, parameter.saturating_mul(2)),
            Panning::EightBit => (PAN, parameter),
        },
        (0x9, _) => (OFFSET, parameter),
        (0xA, 1..) => (VOLUME_SLIDE, volume_step),
        (0xC, _) => (VOLUME, parameter.min(FULL_VOLUME)),
        (0xE, _) => decode_extended(high, low, dialect),
        (0xF, MIN_TEMPO..) if !dialect.vblank => (TEMPO, parameter),
        (0xF, 1..) => (SPEED, parameter),
        _ => (NONE, 0),
    }
}

fn decode_extended(effect: u8, parameter: u8, dialect: &Dialect) -> (u8, u8) {
    match (effect, parameter) {
        (0x1, 1..) => (FINE_SLIDE_UP, parameter),
        (0x2, 1..) => (FINE_SLIDE_DOWN, parameter),
        (0x3, _) => (GLISSANDO, parameter),
        (0x4, _) => (VIBRATO_WAVE, parameter),
        (0x5, _) => (TUNING, dialect.finetunes.rank(parameter)),
        (0x7, _) => (TREMOLO_WAVE, parameter),
        (0x8, _) if dialect.panning != Panning::Ignored => (PAN, parameter * 0x11),
        (0x0 | 0x8, _) if !dialect.efx_marks => (MARKER, parameter),
        (0xF, _) if dialect.efx_marks => (MARKER, parameter),
        (0x9, 1..) => (RETRIGGER, parameter),
        (0xA, 1..) => (FINE_VOLUME_SLIDE, parameter),
        (0xB, 1..) => (FINE_VOLUME_SLIDE, parameter.wrapping_neg()),
        (0xC, 0) => (VOLUME, 0),
        (0xC, _) => (NOTE_CUT, parameter),
        (0xD, 1..) if dialect.protracker => (NOTE_DELAY, parameter),
        (0xD, 1..) => (CELL_DELAY, parameter),
        (0xE, _) => (ROW_DELAY, parameter),
        _ => (NONE, 0),
    }
}
