//! Lends a driver the ticks of a plain four-channel song, to run in its own asm.
//!
//! On the 68000 the compiled way through a tick costs as much as mixing a voice. While nothing but
//! one scripted song plays, all that a tick changes fits in a [`Steady`]. The driver reads the
//! [script](crate::tracker::script), sets the lanes' gains and steps, mixes, and comes back here
//! for anything else. The output must be that of [`Audio::render`].

use super::deck::Transport;
use super::{Audio, Event};
use crate::Hertz;
use crate::mixer::{Arithmetic, Kernel, Lane};
use crate::tracker::{Position, script::Reader};

/// What a driver keeps up to date between [`Audio::lend`] and [`Audio::take_back`].
#[repr(C)]
pub struct Steady {
    /// Where the script has got to.
    pub reader: Reader,
    /// The frames of a tick that has been run but not mixed; 0 when a tick is due.
    pub frames: u16,
    /// A lane is steep or about to swap, so a tick may take more than one kernel call.
    pub needs_care: bool,
    /// The frames that the driver has mixed since it was lent.
    pub mixed: usize,
    /// The length of a tick, in 16.16 frames. It is under the arithmetic's longest run.
    pub length: u32,
    /// What earlier ticks left over of the grid, likewise.
    pub carry: u32,
    /// The step for one hertz, in 2^-32.
    pub per_hertz: u32,
    /// A pitch from here up has to be left to the player.
    pub pitch_limit: Hertz,
    /// And so has a step from here up.
    pub step_limit: u32,
    /// They are of seven bits, and panned left, right, right, left.
    pub channels: [SteadyChannel; 4],
}

/// One of the song's channels.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SteadyChannel {
    /// Its lane's gain at full volume.
    pub gain: u16,
    /// The last that the script gave, from 0 to 64; more if it gave none.
    pub volume: u16,
    /// The last that the script gave; the highest there is if it gave none.
    pub pitch: Hertz,
}

impl<K: Kernel, const VOICES: usize> Audio<'_, K, VOICES> {
    /// Fills in `steady`, if a tick is due and all is plain. Until it is taken back, only this
    /// module's calls may be made.
    #[doc(hidden)]
    pub fn lend(&mut self, steady: &mut Steady) -> bool {
        let (deck, run) = (&mut self.first, K::Arithmetic::RUN as u32);
        let is_plain = deck.wait(self.mixer.clock()) == 0
            && deck.transport == Transport::Playing
            && deck.voices() == (0..4)
            && !(deck.fade.is_moving() || deck.duck.is_moving())
            && self.second.as_ref().is_none_or(|second| second.transport == Transport::Stopped)
            && deck.player.lend_script(&mut steady.reader);
        if !is_plain {
            return false;
        }
        let (whole, part, carry) = deck.clock.lend(steady.reader.tempo);
        (steady.length, steady.carry) = (whole << 16 | u32::from(part), carry);
        (steady.frames, steady.mixed) = (0, 0);
        // Shorter ticks come too often for a driver to mix one at a time.
        (run - run / 8..run).contains(&whole) && self.mixer.lend_channels(steady)
    }

    /// Goes on from where `steady` has got to, which may be within a tick's entries.
    #[doc(hidden)]
    pub fn take_back(&mut self, steady: &Steady) {
        self.mixer.take_back_channels(steady);
        self.first.player.take_back_script(&steady.reader, steady.channels.map(|it| it.volume));
        self.first.clock.take_back(steady.carry);
        self.next_tick = self.mixer.clock().wrapping_add(steady.frames.into());
        self.first.due = self.next_tick;
    }

    /// Starts the note that the reader has found.
    #[doc(hidden)]
    #[inline]
    pub fn start_lent_note(&mut self, steady: &Steady) {
        self.first.player.start_lent_note(&steady.reader, &mut self.mixer);
    }

    /// Has the sample that the reader has found follow the one that is playing.
    #[doc(hidden)]
    #[inline]
    pub fn swap_lent_sample(&mut self, steady: &mut Steady) {
        self.first.player.swap_lent_sample(&steady.reader, &mut self.mixer);
        steady.needs_care = true;
    }

    /// Mixes the tick that has been run, which `out` is as long as.
    #[doc(hidden)]
    #[inline]
    pub fn render_lent_tick(&mut self, steady: &mut Steady, out: &mut K::Output) {
        self.mixer.render(out);
        self.mixer.settle();
        (steady.frames, steady.needs_care) = (0, self.mixer.needs_care());
    }

    /// Takes the reader on to the next run. False if the song is over, and has to be taken back.
    #[doc(hidden)]
    #[inline]
    pub fn enter_lent_run(&mut self, steady: &mut Steady) -> bool {
        self.first.player.enter_lent_run(&mut steady.reader, &mut self.mixer)
    }

    /// The event of the reader's row.
    #[doc(hidden)]
    #[inline]
    pub fn lent_row(&self, steady: &Steady) -> Event {
        Event::Row(Position { row: steady.reader.row.into(), tick: 0, ..self.song_position() })
    }

    /// The kernel, and the song's lanes.
    ///
    /// # Safety
    /// The lanes are changed only as the script and a kernel would change them.
    #[doc(hidden)]
    #[inline]
    pub unsafe fn lent_lanes(&mut self) -> (&mut K, &mut [Lane]) {
        self.mixer.kernel_and_channels()
    }

    /// To be called after a tick was mixed in which a lane ended.
    #[doc(hidden)]
    #[inline]
    pub fn follow_lent_ends(&mut self) {
        self.mixer.follow_ends();
        self.mixer.settle();
    }
}
