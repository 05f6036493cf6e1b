//! The player, and the settings that Maxmod keeps beside it.

use core::mem::MaybeUninit;

use tinpan::{Audio, Deck, Event, Hertz, Volume};

use crate::bank::Soundbank;
use crate::effects::Effects;
use crate::events::{Events, Message};
use crate::kernel::{Borrowed, Stage};
use crate::ring;
use crate::songs::Layer;

/// Maxmod's most channels. Voices that are not in use take no time, and only EWRAM.
pub const VOICES: usize = 32;

/// Full volume, and an unchanged rate, tempo or pitch.
pub const UNITY: u32 = 1024;

// In this order the most used fields are within reach of Thumb's short offsets.
#[repr(C)]
pub struct Engine {
    pub events: Events,
    /// As many as the game asked for. Only effects are held to it.
    pub channels: usize,
    /// Of each [`Layer`].
    pub volumes: [Volume; 2],
    /// Of each layer's last song, and so the most that it can have sounding.
    pub song_voices: [u8; 2],
    /// Where a jingle's voices start: just past those of any module that may start meanwhile.
    pub jingle_voice: u8,
    pub bank: Soundbank,
    pub effects: Effects,
    pub audio: Audio<'static, Borrowed, VOICES>,
}

/// devkitARM's linker script keeps plain statics in IWRAM.
static mut STAGE: MaybeUninit<Stage> = MaybeUninit::uninit();

#[cfg_attr(target_os = "none", unsafe(link_section = ".sbss"))]
static mut JINGLE_DECK: MaybeUninit<Deck<VOICES>> = MaybeUninit::uninit();

impl Engine {
    /// Writes a silent engine to `place`, a field at a time, as the whole is too large for a stack.
    ///
    /// # Safety
    /// No engine that was built before is used again.
    #[inline(always)]
    pub unsafe fn build(
        place: &mut MaybeUninit<Self>,
        bank: Soundbank,
        channels: usize,
        rate: Hertz,
    ) {
        let (engine, stage, deck) = (place.as_mut_ptr(), &raw mut STAGE, &raw mut JINGLE_DECK);
        // SAFETY: the statics belong to the one engine, each of whose fields is written before use.
        unsafe {
            (&raw mut (*engine).events).write(Events::NONE);
            (&raw mut (*engine).channels).write(channels.min(VOICES));
            (&raw mut (*engine).volumes).write([Volume::FULL; 2]);
            (&raw mut (*engine).song_voices).write([0; 2]);
            (&raw mut (*engine).jingle_voice).write(bank.most_voices() as u8);
            (&raw mut (*engine).bank).write(bank);
            (&raw mut (*engine).effects).write(Effects::new());
            let kernel = Borrowed((*stage).write(Stage::default()));
            let audio = &mut *(&raw mut (*engine).audio).cast::<MaybeUninit<Audio<_, VOICES>>>();
            Audio::new_in(audio, kernel, rate).add_deck(Deck::new_in(&mut *deck));
            (*engine).publish();
        }
    }

    /// Mixes the sound for the next video frame, unless that has been done.
    #[inline(never)]
    pub fn mix_frame(&mut self) {
        // SAFETY: the queue is busy, so nothing else mixes or stops the ring.
        let Some(mut out) = (unsafe { ring::next_half() }) else { return };
        let Self { audio, events, effects, .. } = self;
        let had_jingle = audio.is_second_song_playing();
        audio.render_with(&mut out, |event, _| match event {
            Event::Row(_) => {}
            Event::Marker(value) => events.push(Message::Marker, Layer::Main.marker(value)),
            Event::End => events.push(Message::Finished, Layer::Main as u8),
        });
        if had_jingle {
            if let Some(value) = audio.take_second_song_marker() {
                events.push(Message::Marker, Layer::Jingle.marker(value));
            }
            if !audio.is_second_song_playing() {
                events.push(Message::Finished, Layer::Jingle as u8);
            }
        }
        effects.forget_ended(audio);
    }
}
