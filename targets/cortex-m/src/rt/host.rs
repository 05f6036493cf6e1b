//! The way to the QEMU runner: files in QEMU's working folder, by semihosting.

use core::ffi::CStr;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m_semihosting::{nr, syscall};

/// The QEMU runner writes 1 over this. Anywhere else a semihosting call would be a fault.
#[unsafe(no_mangle)]
static TINPAN_HOSTED: u8 = 0;

/// The defmt stream.
pub(super) static LOG: File = File::new(c"log", nr::open::W_APPEND_BINARY);
/// QEMU's standard output, where a line tells the runner to read the log.
pub(super) static CONSOLE: File = File::new(c":tt", nr::open::W_TRUNC);
/// What the speakers would play.
pub(super) static SOUND: File = File::new(c"sound", nr::open::W_TRUNC_BINARY);
/// What a display would show.
pub(super) static SCREEN: File = File::new(c"screen", nr::open::W_TRUNC_BINARY);
/// The timing model keeps its count here.
static CYCLES: File = File::new(c"cycles", nr::open::R_BINARY);

pub(super) fn is_present() -> bool {
    // SAFETY: it is a static. Volatile, because the compiler does not know of the runner.
    unsafe { (&raw const TINPAN_HOSTED).read_volatile() != 0 }
}

/// The low word of the timing model's count.
pub(super) fn cycles() -> u32 {
    let (handle, mut count) = (CYCLES.handle(), 0_u32);
    // SAFETY: the host writes four bytes to `count`. Masked, since an interrupt may read it too.
    cortex_m::interrupt::free(|_| unsafe {
        syscall!(SEEK, handle, 0);
        syscall!(READ, handle, &raw mut count, size_of::<u32>());
    });
    count
}

/// A file that opens when first used.
pub(super) struct File {
    name: &'static CStr,
    mode: usize,
    /// Never 0 once open.
    handle: AtomicUsize,
}

impl File {
    const fn new(name: &'static CStr, mode: usize) -> Self {
        Self { name, mode, handle: AtomicUsize::new(0) }
    }

    fn handle(&self) -> usize {
        if self.handle.load(Relaxed) == 0 {
            // SAFETY: the host only reads the name.
            let handle =
                unsafe { syscall!(OPEN, self.name.as_ptr(), self.mode, self.name.count_bytes()) };
            self.handle.store(handle, Relaxed);
        }
        self.handle.load(Relaxed)
    }

    pub(super) fn rewind(&self) {
        // SAFETY: it touches no memory.
        unsafe { syscall!(SEEK, self.handle(), 0) };
    }

    pub(super) fn write<T>(&self, items: &[T]) {
        // SAFETY: the host only reads the slice.
        unsafe { syscall!(WRITE, self.handle(), items.as_ptr(), size_of_val(items)) };
    }
}
