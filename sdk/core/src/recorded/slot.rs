//! A deck's place for a recording, which costs no code in a program that has none.

use super::Playback;

/// Whether any recording has started. Only a [`Driver`](super::Driver) sets it. If none is linked,
/// link-time optimisation finds it constant and drops every branch that tests a [`Slot`].
#[cfg(target_os = "none")]
static mut IS_USED: bool = false;

#[inline(always)]
fn is_used() -> bool {
    #[cfg(target_os = "none")]
    // SAFETY: the byte only ever changes to true, and does so before any slot is filled.
    return unsafe { IS_USED };
    #[cfg(not(target_os = "none"))]
    true
}

/// An optional [`Playback`].
pub(crate) struct Slot<'a>(Option<Playback<'a>>);

impl<'a> Slot<'a> {
    pub const EMPTY: Self = Self(None);

    pub(super) fn set(&mut self, playback: Option<Playback<'a>>) {
        #[cfg(target_os = "none")]
        // SAFETY: as for the read.
        unsafe {
            IS_USED = true;
        }
        self.0 = playback;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        if is_used() {
            self.0 = None;
        }
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&Playback<'a>> {
        self.0.as_ref().filter(|_| is_used())
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut Playback<'a>> {
        self.0.as_mut().filter(|_| is_used())
    }

    #[inline(always)]
    pub fn is_some(&self) -> bool {
        self.get().is_some()
    }
}
