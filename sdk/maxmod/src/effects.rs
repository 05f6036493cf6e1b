//! Sound effects, and the 16-bit handles by which a game knows them.
//!
//! Each effect that plays has one of 16 *slots*. A handle is a serial number, so it can be given out
//! before a call that waits in the queue has found its slot.

use core::mem::MaybeUninit;

use tinpan::mixer::Mixer;
use tinpan::{Effect, Handle, Pan, Ratio, Sound, Volume};
use tinpan_platform::cell::SharedWord;

use crate::engine::{Engine, UNITY, VOICES};
use crate::kernel::Borrowed;
use crate::queue::{self, call};

const SLOTS: usize = 16;

/// In `HANDLES`, for an effect that has lost its handle and may be cut short.
const RELEASED: usize = 1 << 16;

/// A bit for each slot that has an effect, and its handle. They are outside the engine, so that a
/// query may interrupt any call.
static IN_USE: SharedWord = SharedWord::new(0);
static HANDLES: [SharedWord; SLOTS] = [const { SharedWord::new(0) }; _];
static LAST_HANDLE: SharedWord = SharedWord::new(0);

/// Each slot's sound, which the mixer borrows while it plays.
#[cfg_attr(target_os = "none", unsafe(link_section = ".sbss"))]
static mut SOUNDS: [MaybeUninit<Sound>; SLOTS] = [const { MaybeUninit::uninit() }; _];

/// `mm_sound_effect`.
#[repr(C)]
struct Request {
    number: u32,
    rate: u16,
    handle: u16,
    volume: u8,
    panning: u8,
}

#[derive(Clone, Copy)]
struct Slot {
    voice: Handle,
    pitch: Ratio,
    /// From 0 to 255, with the master volume of its time.
    volume: u8,
    panning: u8,
}

impl Slot {
    /// Maxmod shares an effect's volume between the speakers, where the mixer gives the nearer all.
    #[inline(never)]
    fn level(&self) -> (Volume, Pan) {
        let (left, right) = (256 - u32::from(self.panning), u32::from(self.panning));
        let (near, far) = (left.max(right), left.min(right));
        let away = (128 - 128 * far / near) as i16;
        let volume = Volume::new(((u32::from(self.volume) * near + 128) >> 8) as u16);
        (volume, Pan::new(if left > right { -away } else { away }))
    }
}

#[repr(C)]
pub struct Effects {
    master_volume: u32,
    slots: [Slot; SLOTS],
}

type Voices = Mixer<'static, Borrowed, VOICES>;

impl Effects {
    #[inline(always)]
    pub fn new() -> Self {
        let pitch = Ratio::from_bits(0);
        let slot = Slot { voice: Handle::from_bits(0), pitch, volume: 0, panning: 0 };
        Self { master_volume: UNITY, slots: [slot; _] }
    }

    /// Frees the slots of effects that are over.
    #[inline(always)]
    pub fn forget_ended(&self, voices: &Voices) {
        slots_in_use().filter(|&index| !voices.is_playing(self.slots[index].voice)).for_each(free);
    }

    fn scaled(&self, volume: u32) -> u8 {
        (volume.min(u8::MAX.into()) * self.master_volume / UNITY) as u8
    }

    fn slot(&mut self, handle: u32) -> Option<&mut Slot> {
        self.slots.get_mut(slot_of(handle as u16)?)
    }
}

/// The lowest slots are taken first, so this is soon done.
#[inline(always)]
fn slots_in_use() -> impl Iterator<Item = usize> {
    let in_use = IN_USE.get();
    (0..SLOTS)
        .take_while(move |index| in_use >> index != 0)
        .filter(move |index| in_use >> index & 1 != 0)
}

fn free(index: usize) {
    IN_USE.set(IN_USE.get() & !(1 << index));
}

pub fn free_all() {
    IN_USE.set(0);
}

#[inline(never)]
fn find(wanted: usize) -> Option<usize> {
    slots_in_use().find(|&index| HANDLES[index].get() == wanted)
}

fn slot_of(handle: u16) -> Option<usize> {
    find(handle.into())
}

fn pitch(rate: u32) -> Ratio {
    Ratio::from_bits(rate.min(u16::MAX.into()) * (Ratio::ONE.to_bits() / UNITY))
}

impl Engine {
    /// A free slot if the game's channels leave room for an effect, or else that of a released one.
    fn spare_slot(&self) -> Option<usize> {
        let room = self.channels.saturating_sub(slots_in_use().count());
        // The first test spares most calls the second.
        let has_room = usize::from(self.song_voices[0] + self.song_voices[1]) < room
            || self.audio.sounding_channels() < room;
        let free = (0..SLOTS).find(|index| IN_USE.get() >> index & 1 == 0);
        free.filter(|_| has_room).or_else(|| find(RELEASED))
    }

    fn play(&mut self, request: Request) {
        let Request { number, rate, handle, volume, panning } = request;
        let Some(sound) = self.bank.sound(number as usize) else { return };
        let Some(index) = slot_of(handle).or_else(|| self.spare_slot()) else { return };
        let Self { audio, effects, .. } = self;
        if IN_USE.get() >> index & 1 != 0 {
            audio.stop(effects.slots[index % SLOTS].voice);
        }
        let sounds = &raw mut SOUNDS;
        // SAFETY: only this slot's effect borrowed the place, and it is over.
        let sound = &*unsafe { &mut (*sounds)[index % SLOTS] }.write(sound);

        let volume = effects.scaled(volume.into());
        let slot = &mut effects.slots[index % SLOTS];
        (slot.pitch, slot.volume, slot.panning) = (pitch(rate.into()), volume, panning);
        let (volume, pan) = slot.level();
        let effect = Effect::new().volume(volume).pan(pan).pitch(slot.pitch);
        slot.voice =
            audio.play_with(sound, if sound.has_loop() { effect.looping() } else { effect });
        HANDLES[index % SLOTS].set(handle.into());
        IN_USE.set(IN_USE.get() | 1 << index);
    }

    #[inline(never)]
    fn apply_level(&mut self, handle: u32) {
        if let Some(slot) = self.effects.slot(handle) {
            let (volume, pan) = slot.level();
            self.audio.set_volume(slot.voice, volume);
            self.audio.set_pan(slot.voice, pan);
        }
    }

    fn change_pitch(&mut self, handle: u32, change: impl FnOnce(Ratio) -> Ratio) {
        if let Some(slot) = self.effects.slot(handle) {
            slot.pitch = change(slot.pitch);
            self.audio.set_pitch(slot.voice, slot.pitch);
        }
    }
}

fn new_handle() -> u16 {
    loop {
        let handle = queue::masked(|| {
            LAST_HANDLE.set(LAST_HANDLE.get().wrapping_add(1));
            LAST_HANDLE.get() as u16
        });
        // The numbers wrap, and an effect that loops may outlast them.
        if handle != 0 && find(handle.into()).is_none() {
            return handle;
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn mmEffect(number: u32) -> u16 {
    let rate = UNITY as u16;
    mmEffectEx(Some(&Request { number, rate, handle: 0, volume: u8::MAX, panning: 128 }))
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mmEffectEx(request: Option<&Request>) -> u16 {
    let Some(&Request { number, rate, handle, volume, panning }) = request else { return 0 };
    let handle = if mmEffectActive(handle) { handle } else { new_handle() };
    let halves = u32::from(rate) << 16 | u32::from(handle);
    let bytes = u32::from(volume) << 8 | u32::from(panning);
    call(number, halves, bytes, |engine, number, halves, bytes| {
        let (rate, handle) = ((halves >> 16) as u16, halves as u16);
        let (volume, panning) = ((bytes >> 8) as u8, bytes as u8);
        engine.play(Request { number, rate, handle, volume, panning });
    });
    if mmEffectActive(handle) { handle } else { 0 }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mmEffectActive(handle: u16) -> bool {
    // The newest handles may belong to calls that are still in the queue.
    let age = (LAST_HANDLE.get() as u16).wrapping_sub(handle);
    handle != 0 && (usize::from(age) < queue::waiting() || find(handle.into()).is_some())
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectVolume(handle: u16, volume: u32) {
    call(handle.into(), volume, 0, |engine, handle, volume, _| {
        let volume = engine.effects.scaled(volume);
        if let Some(slot) = engine.effects.slot(handle) {
            slot.volume = volume;
            engine.apply_level(handle);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectPanning(handle: u16, panning: u8) {
    call(handle.into(), panning.into(), 0, |engine, handle, panning, _| {
        if let Some(slot) = engine.effects.slot(handle) {
            slot.panning = panning as u8;
            engine.apply_level(handle);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectRate(handle: u16, rate: u32) {
    call(handle.into(), rate, 0, |engine, handle, rate, _| {
        engine.change_pitch(handle, |_| pitch(rate));
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectScaleRate(handle: u16, factor: u32) {
    call(handle.into(), factor, 0, |engine, handle, factor, _| {
        engine.change_pitch(handle, |before| {
            let scaled = u64::from(before.to_bits()) * u64::from(factor) / u64::from(UNITY);
            Ratio::from_bits(scaled.try_into().unwrap_or(u32::MAX))
        });
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectCancel(handle: u16) -> bool {
    let was_active = mmEffectActive(handle);
    call(handle.into(), 0, 0, |engine, handle, _, _| {
        if let Some(index) = slot_of(handle as u16) {
            engine.audio.stop(engine.effects.slots[index % SLOTS].voice);
            free(index);
        }
    });
    was_active
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectRelease(handle: u16) {
    call(handle.into(), 0, 0, |_, handle, _, _| {
        if let Some(index) = slot_of(handle as u16) {
            HANDLES[index % SLOTS].set(RELEASED);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmEffectCancelAll() {
    call(0, 0, 0, |engine, _, _, _| {
        engine.audio.stop_effects();
        free_all();
    });
}

#[unsafe(no_mangle)]
extern "C" fn mmSetEffectsVolume(volume: u32) {
    call(volume, 0, 0, |engine, volume, _, _| engine.effects.master_volume = volume.min(UNITY));
}
