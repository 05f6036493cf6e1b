//! The module and the jingle, which are the player's first and second songs.

use tinpan::tracker::Repeat;
use tinpan::{Ratio, Song, Volume};
use tinpan_platform::cell::SharedWord;

use crate::bank::Soundbank;
use crate::engine::{Engine, UNITY};
use crate::events::Message;
use crate::queue::call;

/// `mm_layer_type`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Main = 0,
    Jingle = 1,
}

impl Layer {
    fn of(number: u32) -> Self {
        if number == 0 { Self::Main } else { Self::Jingle }
    }

    /// The parameter of this layer's `MMCB_SONGMESSAGE`.
    pub fn marker(self, value: u8) -> u8 {
        (self as u8) << 4 | value & 15
    }
}

/// `MM_PLAY_ONCE`.
const ONCE: u32 = 1;

/// What a query answers with, so that it needs no engine and may interrupt any call. From the lowest
/// bit: whether each layer plays, 8 bits of tick, 8 of order, and the row.
static STATUS: SharedWord = SharedWord::new(0);
const TICK: u32 = 2;
const ORDER: u32 = 10;
const ROW: u32 = 18;

pub fn publish_silence() {
    STATUS.set(0);
}

impl Engine {
    /// Brings the answers to queries up to date.
    #[inline(always)]
    pub fn publish(&self) {
        let (audio, position) = (&self.audio, self.audio.song_position());
        let layers =
            usize::from(audio.is_song_playing()) | usize::from(audio.is_second_song_playing()) << 1;
        STATUS.set(layers | position.tick << TICK | position.order << ORDER | position.row << ROW);
    }

    #[inline(never)]
    fn start(&mut self, song: Option<Song<'static>>, mode: u32, layer: Layer) {
        let Some(song) = song else { return };
        let repeat = if mode == ONCE { Repeat::Once } else { Repeat::Loop };
        let has_started = match layer {
            Layer::Main => {
                self.audio.set_song_repeat(repeat);
                self.audio.try_play_song(&song).is_ok()
            }
            Layer::Jingle => {
                self.audio.play_second_song_from(&song, repeat, self.jingle_voice.into()).is_ok()
            }
        };
        if !has_started {
            return self.events.push(Message::Error, layer as u8);
        }
        self.song_voices[layer as usize] = song.channels() as u8;
        if self.volumes[layer as usize] != Volume::FULL {
            self.apply_volume(layer);
        }
    }

    /// Each song starts at full volume, and a fade that takes no time sets its own.
    #[inline(never)]
    fn apply_volume(&mut self, layer: Layer) {
        let volume = self.volumes[layer as usize];
        match layer {
            Layer::Main => self.audio.fade_song(volume, 0),
            Layer::Jingle => self.audio.fade_second_song(volume, 0),
        }
    }
}

#[inline(never)]
fn start(number: u32, mode: u32, layer: Layer) {
    call(number, mode, layer as u32, |engine, number, mode, layer| {
        engine.start(engine.bank.song(number as usize), mode, Layer::of(layer));
    });
}

#[inline(never)]
fn set_volume(volume: u32, layer: Layer) {
    call(volume, layer as u32, 0, |engine, volume, layer, _| {
        let (volume, layer) = (Volume::new((volume.min(UNITY) as u16 + 2) / 4), Layer::of(layer));
        // Some games set it in every frame.
        if core::mem::replace(&mut engine.volumes[layer as usize], volume) != volume {
            engine.apply_volume(layer);
        }
    });
}

/// A tempo or a pitch, which Maxmod holds to an octave either way.
fn ratio(factor: u32) -> Ratio {
    Ratio::from_bits(factor.clamp(UNITY / 2, 2 * UNITY) * (Ratio::ONE.to_bits() / UNITY))
}

#[unsafe(no_mangle)]
extern "C" fn mmStart(number: u32, mode: u32) {
    start(number, mode, Layer::Main);
}

/// # Safety
/// As for [`Soundbank::at`].
#[unsafe(no_mangle)]
unsafe extern "C" fn mmPlayMAS(address: u32, mode: u32, layer: u32) {
    call(address, mode, layer, |engine, address, mode, layer| {
        // SAFETY: the promise of the caller of `mmPlayMAS`.
        let bank = unsafe { Soundbank::at(core::ptr::with_exposed_provenance(address as usize)) };
        engine.start(bank.and_then(|bank| bank.song(0)), mode, Layer::of(layer));
    });
}

/// # Safety
/// As for [`mmPlayMAS`], of the file that starts 8 bytes before `address`.
#[unsafe(no_mangle)]
unsafe extern "C" fn mmPlayModule(address: u32, mode: u32, layer: u32) {
    // SAFETY: the caller's promise.
    unsafe { mmPlayMAS(address.wrapping_sub(8), mode, layer) };
}

#[unsafe(no_mangle)]
extern "C" fn mmPause() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.pause_song());
}

#[unsafe(no_mangle)]
extern "C" fn mmResume() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.resume_song());
}

#[unsafe(no_mangle)]
extern "C" fn mmStop() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.stop_song());
}

#[unsafe(no_mangle)]
extern "C" fn mmActive() -> usize {
    STATUS.get() & 1
}

#[unsafe(no_mangle)]
extern "C" fn mmGetPosition() -> usize {
    STATUS.get() >> ORDER & 0xFF
}

#[unsafe(no_mangle)]
extern "C" fn mmGetPositionRow() -> usize {
    STATUS.get() >> ROW
}

#[unsafe(no_mangle)]
extern "C" fn mmGetPositionTick() -> usize {
    STATUS.get() >> TICK & 0xFF
}

#[unsafe(no_mangle)]
extern "C" fn mmSetPosition(order: u32) {
    call(order, 0, 0, |engine, order, _, _| _ = engine.audio.seek_song(order as usize));
}

#[unsafe(no_mangle)]
extern "C" fn mmPosition(order: u32) {
    mmSetPosition(order);
}

#[unsafe(no_mangle)]
extern "C" fn mmSetPositionEx(order: u32, row: u32) {
    call(order, row, 0, |Engine { audio, .. }, order, row, _| {
        let is_paused = !audio.is_song_playing();
        if audio.seek_song(order as usize) {
            audio.resume_song();
            audio.skip_to_row(row as usize);
            if is_paused {
                audio.pause_song();
            }
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmSetModuleVolume(volume: u32) {
    set_volume(volume, Layer::Main);
}

#[unsafe(no_mangle)]
extern "C" fn mmSetModuleTempo(tempo: u32) {
    call(tempo, 0, 0, |engine, tempo, _, _| engine.audio.set_song_tempo(ratio(tempo)));
}

#[unsafe(no_mangle)]
extern "C" fn mmSetModulePitch(pitch: u32) {
    call(pitch, 0, 0, |engine, pitch, _, _| engine.audio.set_song_pitch(ratio(pitch)));
}

#[unsafe(no_mangle)]
extern "C" fn mmJingleStart(number: u32, mode: u32) {
    start(number, mode, Layer::Jingle);
}

#[unsafe(no_mangle)]
extern "C" fn mmJingle(number: u32) {
    start(number, ONCE, Layer::Jingle);
}

#[unsafe(no_mangle)]
extern "C" fn mmJinglePause() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.set_second_song_paused(true));
}

#[unsafe(no_mangle)]
extern "C" fn mmJingleResume() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.set_second_song_paused(false));
}

#[unsafe(no_mangle)]
extern "C" fn mmJingleStop() {
    call(0, 0, 0, |engine, _, _, _| engine.audio.stop_second_song());
}

#[unsafe(no_mangle)]
extern "C" fn mmJingleActive() -> usize {
    STATUS.get() >> 1 & 1
}

#[unsafe(no_mangle)]
extern "C" fn mmActiveSub() -> usize {
    mmJingleActive()
}

#[unsafe(no_mangle)]
extern "C" fn mmSetJingleVolume(volume: u32) {
    set_volume(volume, Layer::Jingle);
}
