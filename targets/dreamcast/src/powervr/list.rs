//! The tile accelerator's three lists, and the headers that open polygons in them.
//!
//! A list has to be sent whole before the next begins. So opaque polygons go straight to the tile
//! accelerator, and the others wait in RAM for the end of the frame.

use core::mem::MaybeUninit;

use tinpan::twiddled::Alpha;

use super::Texture;
use crate::cache::{self, CacheAligned};
use crate::registers::Event;
use crate::vertex::MOST_OVERRUN;
use crate::{Packet, StoreQueues};

/// The most packets that wait for each of the lists that are not opaque.
pub(super) const WAITING_PACKETS: usize = 32_768;

// The bits of a header's first word that vary.
pub(super) const GOURAUD: u32 = 1 << 1;
pub(super) const OFFSET_COLORS: u32 = 1 << 2;
pub(super) const FLOAT_COLORS: u32 = 1 << 4;
const TEXTURED: u32 = 1 << 3;

/// No blending and no fog.
pub(super) const TSP_OPAQUE: u32 = 1 << 29 | 2 << 22;
/// Blending by the source's alpha, which punch-through polygons have to ask for too, and no fog.
const TSP_BLENDED: u32 = 4 << 29 | 5 << 26 | 2 << 22 | 1 << 20;

/// Its number is the hardware's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    Opaque = 0,
    /// Blended, from far to near at each pixel.
    Translucent = 2,
    /// Opaque but for holes, where a texel's alpha is below a half.
    PunchThrough = 4,
}

impl List {
    /// In the order in which their object lists lie in video memory.
    pub const ALL: [Self; 3] = [Self::Opaque, Self::Translucent, Self::PunchThrough];

    #[inline(always)]
    pub fn of(alpha: Alpha) -> Self {
        match alpha {
            Alpha::Opaque => Self::Opaque,
            Alpha::Mask => Self::PunchThrough,
            Alpha::Blend => Self::Translucent,
        }
    }

    /// What the tile accelerator raises when it has stored all of the list.
    pub fn done(self) -> Event {
        match self {
            Self::Opaque => Event::OpaqueListDone,
            Self::Translucent => Event::TranslucentListDone,
            Self::PunchThrough => Event::PunchThroughListDone,
        }
    }

    /// The header of strips. `form` has any of the bits above.
    #[inline(always)]
    pub fn polygon(self, form: u32, is_mirrored: bool, texture: Option<&Texture>) -> Packet {
        const POLYGON_IN_STRIPS_OF_SIX: u32 = 4 << 29 | 1 << 23 | 3 << 18;
        const IF_NEARER: u32 = 4 << 29;
        const CULL_CLOCKWISE: u32 = 3 << 27;
        const CULL_ANTICLOCKWISE: u32 = 2 << 27;
        let isp = IF_NEARER | if is_mirrored { CULL_ANTICLOCKWISE } else { CULL_CLOCKWISE };
        self.header(POLYGON_IN_STRIPS_OF_SIX | form, isp, texture, [0; 2])
    }

    /// The header of rectangles, with their packed base and offset `colors`.
    #[inline(always)]
    pub fn sprite(self, texture: Option<&Texture>, colors: [u32; 2]) -> Packet {
        const SPRITE: u32 = 5 << 29;
        const SHORT_UVS: u32 = 1;
        const UNLESS_FARTHER: u32 = 6 << 29;
        let uvs = if texture.is_some() { SHORT_UVS } else { 0 };
        let offset = if colors[1] == 0 { 0 } else { OFFSET_COLORS };
        self.header(SPRITE | uvs | offset, UNLESS_FARTHER, texture, colors)
    }

    #[inline(always)]
    fn header(self, first: u32, isp: u32, texture: Option<&Texture>, [a, b]: [u32; 2]) -> Packet {
        let (textured, tsp, texels) =
            texture.map_or((0, 0, 0), |it| (TEXTURED, it.tsp, it.control));
        let blending = if self == Self::Opaque { TSP_OPAQUE } else { TSP_BLENDED };
        Packet([first | (self as u32) << 24 | textured, isp, blending | tsp, texels, a, b, 0, 0])
    }
}

type Waiting = [CacheAligned<Packet>; WAITING_PACKETS + MOST_OVERRUN];

/// The store queues write it, so no line of it stays in the cache.
static mut WAITING: MaybeUninit<CacheAligned<[Waiting; 2]>> = MaybeUninit::zeroed();

fn waiting(list: List) -> *mut CacheAligned<Packet> {
    (&raw mut WAITING).cast::<Waiting>().wrapping_add(list as usize / 4).cast()
}

pub(super) struct Lists {
    /// The packets that wait for each list. For the opaque one, whether it has had any.
    counts: [usize; 3],
}

impl Lists {
    /// # Safety
    /// There is no other.
    pub unsafe fn new() -> Self {
        // SAFETY: the caller's promise, and any bytes are packets.
        unsafe { cache::invalidate(&mut *(&raw mut WAITING).cast::<CacheAligned<[Waiting; 2]>>()) };
        Self { counts: [0; _] }
    }

    /// How many more packets `list` takes.
    #[inline(always)]
    pub fn room(&self, list: List) -> usize {
        match list {
            List::Opaque => usize::MAX / 2,
            _ => WAITING_PACKETS.saturating_sub(self.counts[list as usize / 2]),
        }
    }

    /// Sends `header` to `list`, and gives the queues for what follows it.
    ///
    /// # Safety
    /// The list has room for the header and all but [`MOST_OVERRUN`] of what follows. Unless the
    /// list is the opaque one, the queues are [closed](Self::close) before they are pointed
    /// elsewhere.
    #[inline(always)]
    pub unsafe fn open(&mut self, list: List, header: Packet) -> StoreQueues {
        let count = &mut self.counts[list as usize / 2];
        let mut queues = if list == List::Opaque {
            *count = 1;
            StoreQueues::to_tile_accelerator()
        } else {
            // SAFETY: the caller's promises.
            unsafe { StoreQueues::to_memory(waiting(list).add(*count).cast()) }
        };
        queues.send(header);
        queues
    }

    #[inline(always)]
    pub fn close(&mut self, list: List, queues: StoreQueues) {
        if list != List::Opaque {
            self.counts[list as usize / 2] = queues.packets_since(waiting(list).cast());
        }
    }

    /// Sends what has waited, and ends every list.
    pub fn end(&mut self) {
        const END_OF_LIST: Packet = Packet([0; 8]);
        let mut queues = StoreQueues::to_tile_accelerator();
        for (list, count) in List::ALL.into_iter().zip(core::mem::take(&mut self.counts)) {
            if count == 0 {
                // A list that was never opened never reports its end.
                queues.send(list.polygon(0, false, None));
            } else if list != List::Opaque {
                // SAFETY: this is the only `Lists`, and so many were written.
                let mut packets = unsafe { core::slice::from_raw_parts_mut(waiting(list), count) };
                while let [packet, rest @ ..] = packets {
                    cache::prefetch(rest.get(1..2).unwrap_or_default());
                    queues.send(packet.0);
                    // SAFETY: the CPU has not written it.
                    unsafe { cache::invalidate(packet) };
                    packets = rest;
                }
            }
            queues.send(END_OF_LIST);
        }
    }
}
