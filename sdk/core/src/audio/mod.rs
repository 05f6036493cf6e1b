//! A mixer with a song player in front: what a program talks to.

mod deck;
mod locked;
mod meter;
mod overload;
mod ramp;
mod recorded;
mod second;
mod tick_clock;

use core::hint::cold_path;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

pub use deck::Deck;
pub use locked::LockedAudio;
pub use second::SecondSongError;

use crate::mixer::{Arithmetic, Kernel, Mixer, Output};
use crate::tracker::format::TRACKER_CHANNELS;
use crate::tracker::{Position, Repeat, TooManyChannels};
use crate::{Hertz, Ratio, Song, Volume};
use deck::{NO_TICK, Transport};
use ramp::VolumeRamp;

/// Something that the song has come to, for a program that keeps time with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Event {
    /// A row starts, or starts again under a row delay.
    Row(Position),
    /// The row has a marker with this value. Of several, the rightmost counts.
    Marker(u8),
    /// The song has played out or faded out.
    End,
}

/// Plays songs and sound effects. A machine's `audio!` gives one that is connected to the speakers.
///
/// A *voice* plays one sample at a time, and there are `VOICES` of them. A song reserves the voices
/// that it needs, and effects share the rest. The calls for songs are here. Those for effects, such
/// as [`play`](Mixer::play), are the [`Mixer`]'s, which this dereferences to.
///
/// Without a machine's crate, call [`render`](Self::render) to fill a buffer of your own:
///
/// ```
/// use tinpan::mixer::{Linear, Portable, Wide};
/// use tinpan::{Audio, Hertz, Song};
///
/// fn first_second(song: &Song) -> Vec<[i16; 2]> {
///     let kernel = Portable::<Wide, [i16; 2], Linear>::new();
///     let mut audio = Audio::<_, 32>::new(kernel, Hertz::new(44_100));
///     audio.play_song(song);
///     let mut out = vec![[0; 2]; 44_100];
///     audio.render(&mut out);
///     out
/// }
/// ```
// In this order the most used fields are within reach of Thumb's short offsets.
#[repr(C)]
pub struct Audio<'a, K, const VOICES: usize> {
    /// The mixer's clock when either deck is next due.
    next_tick: usize,
    second: Option<&'a mut Deck<'a, VOICES>>,
    first: Deck<'a, VOICES>,
    mixer: Mixer<'a, K, VOICES>,
}

impl<'a, K: Kernel, const VOICES: usize> Audio<'a, K, VOICES> {
    /// Silence, at `rate` frames a second.
    pub const fn new(kernel: K, rate: Hertz) -> Self {
        let mixer = Mixer::new(kernel, rate);
        Self { next_tick: NO_TICK, second: None, first: Deck::at_rate(mixer.rate()), mixer }
    }

    /// As [`Audio::new`], built in `place`. That needs only a few hundred bytes of the stack, where
    /// `new` may need twice the size of the result unless it makes a `static`.
    #[inline]
    pub fn new_in(place: &mut MaybeUninit<Self>, kernel: K, rate: Hertz) -> &mut Self {
        let audio = place.as_mut_ptr();
        // SAFETY: it is borrowed, and these are all the fields.
        unsafe {
            (&raw mut (*audio).next_tick).write(NO_TICK);
            (&raw mut (*audio).second).write(None);
            Mixer::init(&raw mut (*audio).mixer, kernel, rate);
            Deck::init(&raw mut (*audio).first, (*audio).mixer.rate());
            place.assume_init_mut()
        }
    }

    /// Plays `song` from its start, in place of any other. It reserves a voice for each channel
    /// until it stops. A song with more channels than there are voices does not play, and with the
    /// `defmt` feature that fails `tinpan run`; [`Audio::try_play_song`] returns the error.
    pub fn play_song(&mut self, song: &Song<'a>) {
        if let Err(_error) = self.try_play_song(song) {
            #[cfg(feature = "defmt")]
            defmt::println!(
                "@unplayable channels={=usize} voices={=usize}",
                _error.needed,
                _error.available
            );
        }
    }

    /// As [`Audio::play_song`]. A second song that is in the way stops.
    ///
    /// # Errors
    /// If the song has more channels than the voices that streams leave. What was playing goes on.
    pub fn try_play_song(&mut self, song: &Song<'a>) -> Result<(), TooManyChannels> {
        let (needed, available) = (song.channels(), VOICES - self.mixer.streams());
        if needed > available {
            return Err(TooManyChannels { needed, available });
        }
        if let Some(second) = &mut self.second
            && (needed + second.voices().len() > available || needed > second.voices().start)
        {
            second.stop(&mut self.mixer);
        }
        if !self.is_second_song_playing() {
            self.first.duck = VolumeRamp::FULL;
        }
        self.reschedule();
        self.first.start(song, 0, &mut self.mixer)
    }

    /// Ends the song without a click, and frees its voices.
    pub fn stop_song(&mut self) {
        self.first.stop(&mut self.mixer);
    }

    /// Holds the song where it is. Effects play on.
    pub fn pause_song(&mut self) {
        self.first.set_paused(true, &mut self.mixer);
    }

    /// Goes on from a pause.
    pub fn resume_song(&mut self) {
        self.first.set_paused(false, &mut self.mixer);
        self.reschedule();
    }

    /// Whether a song is under way and not paused.
    pub fn is_song_playing(&self) -> bool {
        self.first.transport == Transport::Playing
    }

    /// Chooses what songs do at their end. They loop by default.
    pub fn set_song_repeat(&mut self, repeat: Repeat) {
        self.first.player.set_repeat(repeat);
    }

    /// Jumps to the start of an entry in the song's order list. A paused song stays paused.
    /// False, with nothing changed, if there is no song or it has no such entry. The entries of
    /// recorded music are its seconds.
    pub fn seek_song(&mut self, order: usize) -> bool {
        let found = match self.first.recording.get_mut() {
            Some(playback) => (playback.driver.seek)(playback, order),
            None => self.first.player.seek(order),
        };
        if found {
            self.first.cue(&mut self.mixer);
            self.reschedule();
        }
        found
    }

    /// Runs a playing module on to `row` of its present order, without mixing. Notes that began on
    /// the way and still sound are heard from their starts. It stops short if the pattern ends.
    pub fn skip_to_row(&mut self, row: usize) {
        let order = self.first.player.position().order;
        while self.is_song_playing() && self.first.player.is_playing() {
            let before = self.first.player.position();
            if before.row >= row || before.order != order {
                break;
            }
            self.first.due = self.mixer.clock();
            self.first.tick(&mut self.mixer);
            // A pattern that jumps to itself may never reach the row.
            if self.first.player.position().row < before.row {
                break;
            }
        }
        self.mixer.take_marker();
        self.reschedule();
    }

    /// As [`Audio::seek_song`], but in time: when the pattern now playing ends, with its notes
    /// ringing on.
    pub fn queue_song_jump(&mut self, order: usize) -> bool {
        self.first.player.queue_jump(order)
    }

    /// How far the song has been mixed. For recorded music the order is the second, and the row
    /// the hundredth of it.
    pub fn song_position(&self) -> Position {
        match self.first.recording.get() {
            Some(playback) => (playback.driver.position)(playback),
            None => self.first.player.position(),
        }
    }

    /// Scales the song's tempo, from an eighth to eight times, and leaves its pitch.
    pub fn set_song_tempo(&mut self, tempo: Ratio) {
        self.first.clock.set_tempo(self.mixer.rate(), tempo);
    }

    /// Scales all songs, apart from the effects.
    pub fn set_music_volume(&mut self, volume: Volume) {
        self.mixer.music_volume = volume;
        self.first.apply_level(&mut self.mixer, true);
        if let Some(second) = &self.second {
            second.apply_level(&mut self.mixer, true);
        }
    }

    /// Takes this song to `volume` over so many milliseconds of its playing. Each song starts at
    /// full volume; to fade one in, first fade it to silence in no time.
    pub fn fade_song(&mut self, volume: Volume, milliseconds: u16) {
        self.first.start_fade(Some(volume), milliseconds, &mut self.mixer);
    }

    /// Fades the song to silence, then stops it.
    pub fn fade_out_song(&mut self, milliseconds: u16) {
        // It ends on a tick, where its end can be reported.
        self.first.start_fade(None, milliseconds.max(1), &mut self.mixer);
    }

    /// Silences one of this song's [tracker channels](Song::tracker_channels), or lets it sound
    /// again. It keeps time meanwhile.
    pub fn mute_channel(&mut self, channel: usize, muted: bool) {
        self.first.mute(channel, muted);
        self.first.apply_level(&mut self.mixer, true);
    }

    /// How loud one of the song's tracker channels is now, for meters.
    pub fn channel_volume(&self, channel: usize) -> Volume {
        let player = &self.first.player;
        let is_heard = |&voice: &usize| {
            player.tracker_channel(voice) == channel && self.mixer.is_voice_sounding(voice)
        };
        let volume = |voice| match self.first.recording.get() {
            Some(playback) => playback.channel_volume(voice),
            None => player.channel_volume(voice),
        };
        let volumes = self.first.voices().filter(is_heard).map(volume);
        volumes.max().unwrap_or(Volume::SILENT)
    }

    /// How many of the songs' tracker channels can be heard now. A channel whose notes ring on behind
    /// each other counts once.
    pub fn sounding_channels(&self) -> usize {
        let mut count = 0;
        for deck in [Some(&self.first), self.second.as_deref()].into_iter().flatten() {
            let mut seen = [0_u32; TRACKER_CHANNELS / 32];
            for (index, voice) in deck.voices().enumerate() {
                let channel = deck.player.tracker_channel(index) % TRACKER_CHANNELS;
                let (word, bit) = (&mut seen[channel / 32], 1 << (channel % 32));
                if self.mixer.is_voice_sounding(voice) && *word & bit == 0 {
                    *word |= bit;
                    count += 1;
                }
            }
        }
        count
    }

    /// Fills `out` with what comes next, and gives the frames of it in which the song played. How
    /// the output is cut into buffers makes no difference.
    #[inline]
    pub fn render(&mut self, out: &mut K::Output) -> usize {
        self.render_with(out, |_, _| {})
    }

    /// As [`Audio::render`], and tells `on_event` of each of the song's events, with the frame of
    /// `out` at which it falls.
    #[inline]
    pub fn render_with(
        &mut self,
        out: &mut K::Output,
        mut on_event: impl FnMut(Event, usize),
    ) -> usize {
        let (total, mut done) = (out.frames(), 0);
        let mut song_frames = if self.is_song_playing() { total } else { 0 };
        while done < total {
            let wait = self.next_tick.wrapping_sub(self.mixer.clock());
            let is_idle = K::Arithmetic::SKIPS_IDLE_TICKS && self.first.player.is_next_tick_idle();
            if is_idle && wait < total - done && self.skip_idle_tick() {
                continue;
            }
            if wait != 0 {
                let end = if wait <= total - done { done + wait } else { total };
                done = self.mix(out, done..end);
            } else if self.tick_and_report(done, &mut on_event) {
                song_frames = done;
            }
        }
        song_frames
    }

    /// As [`Audio::render_with`], but it stops at a song's next tick, and so makes the fewest kernel
    /// calls. It is for a driver that can take any number of frames. Gives those that it wrote,
    /// which are on the arithmetic's grid, and now and then none.
    #[inline(always)]
    pub fn render_tick(
        &mut self,
        out: &mut K::Output,
        mut on_event: impl FnMut(Event, usize),
    ) -> usize {
        if self.next_tick == self.mixer.clock() {
            self.tick_and_report(0, &mut on_event);
        }
        match self.next_tick.wrapping_sub(self.mixer.clock()).min(out.frames()) {
            0 => 0,
            frames => self.mix(out, 0..frames),
        }
    }

    /// Runs the ticks that are due at `frame`. True if the first song has ended there.
    #[inline(always)]
    fn tick_and_report(&mut self, frame: usize, on_event: &mut impl FnMut(Event, usize)) -> bool {
        if !meter::sequencing(|| self.tick()) {
            return false;
        }
        let (position, marker) = (self.first.player.position(), self.mixer.take_marker());
        if !self.is_song_playing() {
            on_event(Event::End, frame);
            return true;
        }
        if position.tick == 0 && !self.first.recording.is_some() {
            on_event(Event::Row(position), frame);
            marker.inspect(|&value| on_event(Event::Marker(value), frame));
        }
        false
    }

    /// Runs the next tick, which is idle for the player, ahead of its time. That saves a kernel call.
    #[inline(never)]
    fn skip_idle_tick(&mut self) -> bool {
        let is_skipped = self.first.due == self.next_tick
            && !self.is_second_song_playing()
            && self.first.skip_idle_tick(K::Arithmetic::GRID);
        if is_skipped {
            self.next_tick = self.first.due;
        }
        is_skipped
    }

    /// Runs the ticks that are due. True if the first song's was.
    #[inline(always)]
    fn tick(&mut self) -> bool {
        self.mixer.settle();
        let mut second_wait = NO_TICK;
        if self.second.is_some() {
            cold_path();
            second_wait = self.tick_second();
        }
        let now = self.mixer.clock();
        let mut wait = self.first.wait(now);
        let is_due = wait == 0;
        if is_due {
            wait = self.first.tick(&mut self.mixer);
        } else {
            cold_path();
        }
        if wait > second_wait {
            cold_path();
            wait = second_wait;
        }
        self.next_tick = now.wrapping_add(wait);
        is_due
    }

    /// Has the next render look afresh at when the decks are due.
    fn reschedule(&mut self) {
        self.next_tick = self.mixer.clock();
    }
}

impl<'a, K, const VOICES: usize> Deref for Audio<'a, K, VOICES> {
    type Target = Mixer<'a, K, VOICES>;

    fn deref(&self) -> &Self::Target {
        &self.mixer
    }
}

impl<K, const VOICES: usize> DerefMut for Audio<'_, K, VOICES> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.mixer
    }
}
