//! The periods of a MOD's notes. They are ProTracker's, which no formula gives exactly.

use core::ops::Range;

use crate::tracker::format::{Le16, Tuning};

/// Notes count from 0 here, over seven octaves.
const NOTES: u8 = 7 * 12;
/// The three octaves that ProTracker has.
pub const AMIGA_NOTES: Range<u8> = 24..60;

/// In quarters: where other trackers' slides stop.
const WIDE_LIMITS: (u16, u16) = (4 * 14, 4 * 3424);

/// Each octave with no finetune.
const PLAIN: [[u16; 12]; 7] = [
    [3424, 3232, 3048, 2880, 2712, 2560, 2416, 2280, 2152, 2032, 1920, 1812],
    [1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960, 907],
    [856, 808, 762, 720, 678, 640, 604, 570, 538, 508, 480, 453],
    [428, 404, 381, 360, 339, 320, 302, 285, 269, 254, 240, 226],
    [214, 202, 190, 180, 170, 160, 151, 143, 135, 127, 120, 113],
    [107, 101, 95, 90, 85, 80, 75, 71, 67, 63, 60, 56],
    [53, 50, 47, 45, 42, 40, 37, 35, 33, 31, 30, 28],
];

/// The second octave at finetunes 1 to 7, then -8 to -1.
const FINETUNED: [[u16; 12]; 15] = [
    [1700, 1604, 1514, 1430, 1348, 1274, 1202, 1134, 1070, 1010, 954, 900],
    [1688, 1592, 1504, 1418, 1340, 1264, 1194, 1126, 1064, 1004, 948, 894],
    [1676, 1582, 1492, 1408, 1330, 1256, 1184, 1118, 1056, 996, 940, 888],
    [1664, 1570, 1482, 1398, 1320, 1246, 1176, 1110, 1048, 990, 934, 882],
    [1652, 1558, 1472, 1388, 1310, 1238, 1168, 1102, 1040, 982, 926, 874],
    [1640, 1548, 1460, 1378, 1302, 1228, 1160, 1094, 1032, 974, 920, 868],
    [1628, 1536, 1450, 1368, 1292, 1220, 1150, 1086, 1026, 968, 914, 862],
    [1814, 1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960],
    [1800, 1700, 1604, 1514, 1430, 1350, 1272, 1202, 1134, 1070, 1010, 954],
    [1788, 1688, 1592, 1504, 1418, 1340, 1264, 1194, 1126, 1064, 1004, 948],
    [1774, 1676, 1582, 1492, 1408, 1330, 1256, 1184, 1118, 1056, 996, 940],
    [1762, 1664, 1570, 1482, 1398, 1320, 1246, 1176, 1110, 1048, 988, 934],
    [1750, 1652, 1558, 1472, 1388, 1310, 1238, 1168, 1102, 1040, 982, 926],
    [1736, 1640, 1548, 1460, 1378, 1302, 1228, 1160, 1094, 1032, 974, 920],
    [1724, 1628, 1536, 1450, 1368, 1292, 1220, 1150, 1086, 1026, 968, 914],
];

/// The note that a cell's period stands for, if any.
pub fn nearest_note(period: u16) -> Option<u8> {
    if period == 0 || period == 0xFFF {
        return None;
    }
    let periods = PLAIN.as_flattened();
    let sharp = periods.partition_point(|&other| other > period).clamp(1, periods.len() - 1);
    let flat_is_nearer = periods[sharp - 1].abs_diff(period) < periods[sharp].abs_diff(period);
    Some(sharp as u8 - u8::from(flat_is_nearer))
}

/// The notes that a song's tunings hold.
pub fn notes(protracker: bool) -> Range<u8> {
    if protracker { AMIGA_NOTES } else { 0..NOTES }
}

pub fn tuning(finetune: u8, protracker: bool) -> Tuning {
    let notes = notes(protracker);
    let count = notes.end - notes.start;
    let period = |step: u8| quarter_period(notes.start + step, finetune);
    let (min, max) = if protracker { (period(count - 1), period(0)) } else { WIDE_LIMITS };
    let periods = core::array::from_fn(|step| match (step as u8).checked_sub(count) {
        None => period(step as u8),
        Some(_) if !protracker => period(count - 1),
        // ProTracker reads on: a zero, which all but halts the sample, then the lowest notes.
        Some(0) => u16::MAX,
        Some(past_top) => period((past_top - 1) % count),
    });
    Tuning {
        min_period: Le16::new(min),
        max_period: Le16::new(max),
        notes: Le16::new(count.into()),
        periods: periods.map(Le16::new),
    }
}

fn quarter_period(note: u8, finetune: u8) -> u16 {
    let (octave, semitone) = (usize::from(note / 12), usize::from(note % 12));
    match finetune.checked_sub(1) {
        None => 4 * PLAIN[octave][semitone],
        Some(row) => (8 * FINETUNED[usize::from(row)][semitone]) >> octave,
    }
}
