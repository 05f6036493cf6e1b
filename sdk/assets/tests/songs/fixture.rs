//! Makes small modules, and records what the player does with them.

use tinpan::mixer::{Linear, Portable, Wide};
use tinpan::sample::Sample;
use tinpan::tracker::{Command, Player, Position, Repeat, Voices};
use tinpan::{Audio, Hertz, Song};
use tinpan_assets::SongFile;
use tinpan_songs::xm::{Cell, Instrument, MIDDLE_C, Xm};

pub const REST: Cell = Cell::note(0, 0);
pub const NOTE: Cell = Cell::note(MIDDLE_C, 1);

/// One channel, with a looped instrument at volume 32.
pub fn xm(patterns: u8, cells: &[Cell]) -> Xm {
    let mut song = Xm::new("Test", 1, patterns);
    let frames = (0..1024).map(|frame| frame * 32).collect();
    song.add(Instrument { frames, repeat: 0..1024, volume: 32, ..Instrument::default() });
    cells.iter().enumerate().for_each(|(row, &cell)| *song.cell(row, 0) = cell);
    song
}

pub const FAST_TRACKER: &str = "FastTracker v2.00";

/// The file, with a tracker's name and a title that is padded with spaces.
pub fn saved_by(tracker: &str, song: &Xm) -> Vec<u8> {
    patched(song.to_bytes(), 17, format!("{:20}\x1a{tracker:20}", song.title).as_bytes())
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Voice {
    /// The offset, on a tick that starts a sample.
    pub start: Option<u32>,
    pub swaps: bool,
    pub sounding: bool,
    pub hertz: f64,
    pub volume: u16,
    pub pan: i16,
}

#[derive(Default)]
pub struct Listener<'a> {
    pub voices: [Voice; 32],
    pub samples: Vec<Sample<'a>>,
    pub markers: Vec<u8>,
}

impl<'a> Voices<'a> for Listener<'a> {
    fn command(&mut self, channel: usize, command: Command<'a>) {
        let voice = &mut self.voices[channel];
        match command {
            Command::Start { sample, offset } => {
                (voice.start, voice.sounding) = (Some(offset), true);
                self.samples.push(sample);
            }
            Command::Swap(sample) => {
                voice.swaps = true;
                self.samples.extend(sample);
            }
            Command::Stop => voice.sounding = false,
            Command::Pitch(rate) => voice.hertz = f64::from(rate.to_bits()) / 256.0,
            Command::Volume(volume) => voice.volume = volume.level(),
            Command::Pan(pan) => voice.pan = pan.place(),
        }
    }

    fn marker(&mut self, value: u8) {
        self.markers.push(value);
    }
}

/// Each tick's position, tempo and voices.
pub struct Trace(pub Vec<(Position, u16, [Voice; 32])>);

impl Trace {
    pub fn of(file: &[u8], ticks: usize) -> Self {
        let file = SongFile::from_bytes(file).unwrap();
        Self::from(&mut started(&file.song(), Repeat::Loop), &mut Listener::default(), ticks)
    }

    pub fn from<'a>(
        player: &mut Player<'a, 32>,
        listener: &mut Listener<'a>,
        ticks: usize,
    ) -> Self {
        let tick = || {
            listener.voices.iter_mut().for_each(|voice| (voice.start, voice.swaps) = (None, false));
            player.tick(listener).map(|tempo| (player.position(), tempo, listener.voices))
        };
        Self(std::iter::from_fn(tick).take(ticks).collect())
    }

    /// Of the first channel.
    pub fn each<T>(&self, part: impl Fn(Voice) -> T) -> Vec<T> {
        self.0.iter().map(|(.., voices)| part(voices[0])).collect()
    }

    /// From 0 to 64.
    pub fn volumes(&self) -> Vec<u16> {
        self.each(|voice| (voice.volume + 2) / 4)
    }

    /// In 64ths of a semitone above middle C.
    pub fn pitches(&self) -> Vec<i32> {
        self.each(|voice| (768.0 * (voice.hertz / 8363.0).log2()).round() as i32)
    }

    /// In quarters of the Amiga's unit.
    pub fn periods(&self) -> Vec<f64> {
        self.each(|voice| 8363.0 * 1712.0 / voice.hertz)
    }

    /// The tick and offset of each.
    pub fn starts(&self) -> Vec<(usize, u32)> {
        let starts = self.each(|voice| voice.start).into_iter().enumerate();
        starts.filter_map(|(tick, offset)| Some((tick, offset?))).collect()
    }

    /// The order and row of each row played.
    pub fn rows(&self) -> Vec<(usize, usize)> {
        let firsts = self.0.iter().map(|tick| tick.0).filter(|position| position.tick == 0);
        firsts.map(|position| (position.order, position.row)).collect()
    }
}

pub fn started<'a>(song: &Song<'a>, repeat: Repeat) -> Player<'a, 32> {
    let mut player = Player::new();
    player.set_repeat(repeat);
    player.start(song).unwrap();
    player
}

/// A song's first half second in stereo at 44,100 Hz, from -1 to 1.
pub fn rendered(song: &Song) -> Vec<[f64; 2]> {
    let mut audio =
        Audio::<_, 32>::new(Portable::<Wide, [i16; 2], Linear>::new(), Hertz::new(44_100));
    audio.play_song(song);
    let mut frames = vec![[0; 2]; 22_050];
    audio.render(&mut frames);
    frames.iter().map(|frame| frame.map(|side| f64::from(side) / 32768.0)).collect()
}

pub fn peak(frames: &[[f64; 2]]) -> f64 {
    frames.as_flattened().iter().fold(0.0, |peak, side| side.abs().max(peak))
}

/// Stored pitches are within a cent.
#[track_caller]
pub fn assert_periods(heard: &[f64], wanted: &[u16]) {
    let near = |(heard, &wanted): (&f64, &u16)| (heard / f64::from(wanted) - 1.0).abs() < 0.00058;
    assert!(heard.len() == wanted.len() && heard.iter().zip(wanted).all(near), "{heard:.1?}");
}

pub fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..][..bytes.len()].copy_from_slice(bytes);
    file
}
