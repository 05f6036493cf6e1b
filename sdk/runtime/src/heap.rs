//! A first-fit heap, which starts at its first allocation.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::RefCell;
use core::ops::Range;
use core::ptr::{self, NonNull};

use critical_section::Mutex;
use linked_list_allocator::Heap as FreeList;

/// The least that the list of free blocks can manage, wherever it starts.
const SMALLEST_BYTES: usize = 4 * size_of::<usize>();

/// An allocator over the RAM that a program leaves free. Interrupts may use it too.
pub struct Heap {
    room: fn() -> Range<usize>,
    blocks: Mutex<RefCell<FreeList>>,
}

impl Heap {
    /// # Safety
    /// `room` gives the addresses of memory that nothing else uses.
    pub const unsafe fn new(room: fn() -> Range<usize>) -> Self {
        Self { room, blocks: Mutex::new(RefCell::new(FreeList::empty())) }
    }

    fn with_blocks<R>(&self, work: impl FnOnce(&mut FreeList) -> R) -> R {
        critical_section::with(|section| work(&mut self.blocks.borrow_ref_mut(section)))
    }

    #[cold]
    fn start(&self, blocks: &mut FreeList) {
        let room = (self.room)();
        if room.len() >= SMALLEST_BYTES {
            // SAFETY: the promise to `new`, and the list is still empty.
            unsafe { blocks.init(ptr::with_exposed_provenance_mut(room.start), room.len()) };
        }
    }

    /// The caller may be able to go on, so this only explains. `alloc` panics if it cannot.
    #[cold]
    fn refuse(&self, bytes: usize) -> *mut u8 {
        let (free, size) = self.with_blocks(|blocks| (blocks.free(), blocks.size()));
        defmt::error!(
            "out of memory: the heap has no free block of {=usize} bytes; \
             {=usize} of its {=usize} bytes are free",
            bytes,
            free,
            size
        );
        ptr::null_mut()
    }
}

// SAFETY: the list hands out each block once, with the layout's size and alignment.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = self.with_blocks(|blocks| {
            if blocks.bottom().is_null() {
                self.start(blocks);
            }
            blocks.allocate_first_fit(layout)
        });
        block.map_or_else(|()| self.refuse(layout.size()), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller had this block from `alloc`, with this layout.
        self.with_blocks(|blocks| unsafe {
            blocks.deallocate(NonNull::new_unchecked(block), layout)
        });
    }
}
