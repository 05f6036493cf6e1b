//! FastTracker 2's two kinds of period.

use crate::song::module::MIDDLE_HZ;

/// The note, counting from 0, that plays a sample at `MIDDLE_HZ`.
const MIDDLE_C: i32 = 48;
const LINEAR_MIDDLE: i32 = 4608;
const LINEAR_OCTAVE: i32 = 768;
const AMIGA_MIDDLE: f64 = 1712.0;

const MAX_PERIOD: i32 = 31_999;

#[derive(Clone, Copy)]
pub struct Scale {
    /// 64 periods to every semitone, rather than quarters of the Amiga's.
    pub linear: bool,
    /// The lowest three bits of a finetune are lost.
    pub coarse: bool,
    /// Notes are found and periods wrap as in FastTracker 2.
    pub fast_tracker: bool,
}

impl Scale {
    /// Notes count from 0.
    pub fn period(self, note: i32, finetune: i32) -> i32 {
        let finetune = if self.coarse { finetune & !7 } else { finetune };
        if self.linear {
            LINEAR_MIDDLE - 64 * (note - MIDDLE_C) - finetune / 2
        } else {
            let semitones = f64::from(note - MIDDLE_C) + f64::from(finetune) / 128.0;
            (AMIGA_MIDDLE / (semitones / 12.0).exp2()).round() as i32
        }
    }

    /// FastTracker 2 tests a signed word against the limit, so a big step down gets past it.
    pub fn slid(self, period: i32, rise: i32) -> i32 {
        match (period - rise) as i16 {
            word @ ..0 if self.fast_tracker && rise < 0 => word.cast_unsigned().into(),
            word if self.fast_tracker => i32::from(word).clamp(1, MAX_PERIOD),
            _ => (period - rise).clamp(1, MAX_PERIOD),
        }
    }

    pub fn rate_hz(self, period: i32) -> f64 {
        if period < 1 {
            return 0.0;
        }
        if !self.linear {
            return MIDDLE_HZ * AMIGA_MIDDLE / f64::from(period);
        }
        let mut rise = LINEAR_MIDDLE - period;
        if self.fast_tracker {
            // It counts up from the lowest pitch in 16 bits, and shifts by the octave modulo 32.
            let height = i32::from((rise + LINEAR_MIDDLE) as u16);
            let octave = 8 - (14 - height / LINEAR_OCTAVE).rem_euclid(32);
            rise = octave * LINEAR_OCTAVE + height % LINEAR_OCTAVE;
        }
        MIDDLE_HZ * (f64::from(rise) / f64::from(LINEAR_OCTAVE)).exp2()
    }

    /// The period `semitones` above the note of `period`. It stops after eight octaves.
    ///
    /// FastTracker 2 takes the nearest note, and ModPlug Tracker the lowest that is not flat.
    pub fn above(self, period: i32, finetune: i32, semitones: u8) -> i32 {
        const TOP: i32 = 96;
        let reach = |note| self.period(note, finetune + if self.fast_tracker { 64 } else { 0 });
        let note = (0..TOP - 1).take_while(|&note| period < reach(note)).count() as i32;
        self.period(note + i32::from(semitones), finetune).max(self.period(TOP, 0))
    }
}
