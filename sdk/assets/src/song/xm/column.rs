//! FastTracker 2's volume column.

use super::channel::Channel;
use crate::song::module::Cell;

// Its high nibble.
const DOWN: u8 = 0x6;
const UP: u8 = 0x7;
const FINE_DOWN: u8 = 0x8;
const FINE_UP: u8 = 0x9;
const VIBRATO_SPEED: u8 = 0xA;
pub const VIBRATO: u8 = 0xB;
pub const PAN: u8 = 0xC;
const LEFT: u8 = 0xD;
const RIGHT: u8 = 0xE;
pub const PORTAMENTO: u8 = 0xF;

impl Channel<'_> {
    pub fn start_column(&mut self, cell: Cell) {
        self.set_from_column(cell);
        let amount = cell.volume & 15;
        match cell.volume >> 4 {
            FINE_DOWN => self.slide_volume(-i32::from(amount)),
            FINE_UP => self.slide_volume(amount.into()),
            VIBRATO_SPEED => self.vibrato.set(amount << 4),
            VIBRATO => self.apply_vibrato(amount),
            _ => {}
        }
    }

    pub fn set_from_column(&mut self, cell: Cell) {
        if (0x10..0x60).contains(&cell.volume) {
            self.set_volume(i32::from(cell.volume) - 0x10);
        } else if cell.volume >> 4 == PAN {
            self.pan = (cell.volume << 4).into();
        }
    }

    pub fn continue_column(&mut self, column: u8) {
        let amount = i32::from(column & 15);
        match column >> 4 {
            DOWN => self.slide_volume(-amount),
            UP => self.slide_volume(amount),
            VIBRATO => self.vibrate(column & 15),
            // A step of zero goes all the way.
            LEFT if amount == 0 => self.pan = 0,
            LEFT => self.slide_pan(-amount),
            RIGHT => self.slide_pan(amount),
            PORTAMENTO => self.tone_portamento(),
            _ => {}
        }
    }
}
