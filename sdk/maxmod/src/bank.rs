//! The soundbank, which a game gives by its address alone.

use tinpan::{Song, Sound};
use tinpan_capi::pack::{self, Bank};

/// A bank whose content is as `tinpan mmutil` wrote it.
#[derive(Clone, Copy)]
pub struct Soundbank(Bank<'static>);

impl Soundbank {
    /// The bank at `address`, if it is one of ours.
    ///
    /// # Safety
    /// `address` is null or can be read. If a bank starts there, it is whole and stays so.
    #[inline(never)]
    pub unsafe fn at(address: *const u8) -> Option<Self> {
        // SAFETY: the caller's promise.
        let header = unsafe { address.cast::<[u8; pack::HEADER_BYTES]>().as_ref() }?;
        header.starts_with(&pack::MAGIC).then_some(())?;
        // SAFETY: the caller's promise, and it starts as a bank does.
        let bytes = unsafe { core::slice::from_raw_parts(address, pack::length(header)) };
        Bank::open(bytes).ok().map(Self)
    }

    /// How many songs it has, and how many sounds.
    pub fn counts(&self) -> (usize, usize) {
        (self.0.songs(), self.0.sounds())
    }

    pub fn song(&self, number: usize) -> Option<Song<'static>> {
        // SAFETY: the promise of `at`.
        unsafe { self.0.module(number) }.ok()
    }

    pub fn sound(&self, number: usize) -> Option<Sound<'static>> {
        self.0.sound(number).ok()
    }

    /// The most voices that any of its songs takes.
    pub fn most_voices(&self) -> usize {
        (0..self.0.songs()).filter_map(|it| Some(self.song(it)?.channels())).max().unwrap_or(0)
    }
}
