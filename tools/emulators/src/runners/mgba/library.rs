//! A safe face on libmgba 0.10, which is loaded at run time.
//!
//! The layouts are those of `mgba/core/core.h`, `interface.h`, `log.h` and `internal/arm/arm.h`
//! on 64-bit Linux. They are the same throughout 0.10, which the library's file name pins.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::ptr::NonNull;

use anyhow::{Context, Result, ensure};
use libloading::Library;

use super::CLOCK_HZ;
use super::block_load;
use super::late_timer::{self, Timing};
use super::stack::{self, Store, Stores};
use crate::runners::Picture;
use crate::runners::stack::Stack;
use crate::transcript::Ending;

const FILE_NAME: &str = "libmgba.so.0.10";
const WIDTH: usize = 240;
const HEIGHT: usize = 160;

const LOG_FATAL: c_int = 0x01;
const LOG_ERROR: c_int = 0x02;
const LOG_STUB: c_int = 0x20;
const LOG_GAME_ERROR: c_int = 0x40;

type Unused<const POINTERS: usize> = [usize; POINTERS];

/// The start of `struct mCore`.
#[repr(C)]
struct Core {
    cpu: *mut Cpu,
    _board: Unused<1>,
    timing: *mut Timing,
    _settings: Unused<603>,
    init: unsafe extern "C" fn(*mut Core) -> bool,
    _after_init: Unused<7>,
    set_video_buffer: unsafe extern "C" fn(*mut Core, *mut u32, usize),
    _after_set_video_buffer: Unused<8>,
    set_av_stream: unsafe extern "C" fn(*mut Core, *const AvStream),
    _after_set_av_stream: Unused<10>,
    reset: unsafe extern "C" fn(*mut Core),
    run_frame: unsafe extern "C" fn(*mut Core),
    run_loop: unsafe extern "C" fn(*mut Core),
    step: unsafe extern "C" fn(*mut Core),
    _after_step: Unused<3>,
    set_keys: unsafe extern "C" fn(*mut Core, u32),
    _after_set_keys: Unused<3>,
    frame_counter: unsafe extern "C" fn(*mut Core) -> u32,
    _after_frame_counter: Unused<1>,
    frequency: unsafe extern "C" fn(*mut Core) -> u32,
    _after_frequency: Unused<4>,
    bus_read16: unsafe extern "C" fn(*mut Core, u32) -> u32,
}

/// The start of `struct ARMCore`.
#[repr(C)]
pub(super) struct Cpu {
    pub registers: [u32; 16],
    pub cpsr: u32,
    _spsr: u32,
    cycles: i32,
    next_event: i32,
    halted: c_int,
    _banked_registers_and_pipeline: [u32; 54],
    _loads: Unused<3>,
    stores: Stores,
}

/// Bits of the CPSR.
pub(super) const THUMB: u32 = 1 << 5;
const INTERRUPTS_MASKED: u32 = 3 << 6;

impl Cpu {
    fn instruction_bytes(&self) -> u32 {
        if self.cpsr & THUMB == 0 { 4 } else { 2 }
    }

    /// Between steps the program counter is one instruction ahead.
    fn next_address(&self) -> u32 {
        self.registers[15].wrapping_sub(self.instruction_bytes())
    }

    /// During a step it is two ahead.
    pub(super) fn running_address(&self) -> u32 {
        self.next_address().wrapping_sub(self.instruction_bytes())
    }
}

pub(super) type Store16 = Store<i16>;

/// `struct mAVStream`.
#[repr(C)]
struct AvStream {
    _video_dimensions_changed: Unused<1>,
    audio_rate_changed: extern "C" fn(*const AvStream, c_uint),
    _post_video_frame: Unused<1>,
    post_audio_frame: extern "C" fn(*const AvStream, i16, i16),
    _post_audio_buffer: Unused<1>,
}

/// `struct mLogger`. On x86-64 and AArch64 alike, a `va_list` argument is passed as a pointer.
#[repr(C)]
struct Logger {
    log: unsafe extern "C" fn(*const Logger, c_int, c_int, *const c_char, *mut c_void),
    _filter: Unused<1>,
}

static LOGGER: Logger = Logger { log: on_log, _filter: [0] };
static STREAM: AvStream = AvStream {
    _video_dimensions_changed: [0],
    audio_rate_changed: on_audio_rate,
    _post_video_frame: [0],
    post_audio_frame: on_audio,
    _post_audio_buffer: [0],
};

/// A message from the emulator.
pub(super) enum Message {
    /// The image wrote this to the debug port.
    DebugPort(String),
    /// The image did something that no correct program does.
    Fault(Ending),
}

/// A cycle, and the level of the left and right outputs at it.
pub(super) type Level = (u64, [i16; 2]);

/// What the emulator's callbacks have collected.
#[derive(Default)]
struct Collected {
    cpu: Option<NonNull<Cpu>>,
    debug_category: c_int,
    memory_category: c_int,
    messages: Vec<Message>,
    levels: Vec<Level>,
    level_cycle: u64,
    level_interval: u64,
}

thread_local! {
    static COLLECTED: RefCell<Collected> = RefCell::default();
}

unsafe extern "C" {
    fn vsnprintf(to: *mut c_char, size: usize, format: *const c_char, list: *mut c_void) -> c_int;
}

unsafe extern "C" fn on_log(
    _: *const Logger,
    category: c_int,
    level: c_int,
    format: *const c_char,
    list: *mut c_void,
) {
    let mut buffer = [0_u8; 512];
    // SAFETY: mGBA passes a format with its arguments, and the size is the buffer's.
    unsafe { vsnprintf(buffer.as_mut_ptr().cast(), buffer.len(), format, list) };
    let text = CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy();
    COLLECTED.with_borrow_mut(|collected| {
        if category == collected.debug_category {
            collected.messages.push(Message::DebugPort(text.into_owned()));
        } else if level & (LOG_FATAL | LOG_ERROR | LOG_GAME_ERROR) != 0
            // A store to ROM is logged as unimplemented, and an illegal opcode as a warning.
            || (level == LOG_STUB && category == collected.memory_category)
            || text.starts_with("Illegal opcode")
        {
            // SAFETY: the CPU is never freed, and stands still while mGBA logs.
            let place = collected.cpu.map(|cpu| unsafe { cpu.as_ref() }).map(|cpu| {
                format!(
                    " at {:#010x}, called from {:#010x}",
                    cpu.running_address(),
                    cpu.registers[14]
                )
            });
            let cause = text.into_owned() + &place.unwrap_or_default();
            collected.messages.push(Message::Fault(Ending::Crash(cause)));
        }
    });
}

/// For a hook that has found a fault.
pub(super) fn end_run(ending: Ending) {
    COLLECTED.with_borrow_mut(|collected| collected.messages.push(Message::Fault(ending)));
}

extern "C" fn on_audio_rate(_: *const AvStream, hertz: c_uint) {
    COLLECTED.with_borrow_mut(|collected| collected.level_interval = (CLOCK_HZ / hertz).into());
}

extern "C" fn on_audio(_: *const AvStream, left: i16, right: i16) {
    /// Levels come in batches, for the 1024 cycles that have just passed. The first is at reset.
    const BATCH_CYCLES: u64 = 1024;
    COLLECTED.with_borrow_mut(|collected| {
        // Each is what the FIFOs held at the end of its interval.
        collected.level_cycle += collected.level_interval;
        collected.levels.push((collected.level_cycle.saturating_sub(BATCH_CYCLES), [left, right]));
    });
}

fn load() -> Result<Library> {
    ensure!(
        cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
        "running mGBA without a window needs Linux on x86-64 or AArch64"
    );
    // SAFETY: the library's initialisers only register log categories.
    unsafe { Library::new(FILE_NAME) }.with_context(|| format!("cannot load {FILE_NAME}"))
}

/// The installed version, such as `0.10.1`.
pub(super) fn version() -> Result<String> {
    // Never unloaded, since some of the libraries that it brings in do not allow it.
    let library = Box::leak(Box::new(load()?));
    // SAFETY: `projectVersion` is a `const char *const` to a string constant.
    let version =
        unsafe { CStr::from_ptr(**library.get::<*const *const c_char>(b"projectVersion")?) };
    Ok(version.to_string_lossy().into_owned())
}

/// What the CPU spent a step on.
pub(super) enum Step {
    /// The instruction at this address.
    Instruction(u32),
    /// Waiting for an interrupt.
    Halted,
    /// Being held by DMA, or entering an interrupt.
    Stalled,
}

/// A console. It lasts as long as the process, which must boot no other.
pub(super) struct Console {
    core: *mut Core,
    pixels: *mut [u32; WIDTH * HEIGHT],
    cycle: u64,
}

impl Console {
    /// Boots a cartridge, with none of the user's mGBA settings and with mGBA's own BIOS.
    pub(super) fn boot(rom: &Path) -> Result<Self> {
        let library = Box::leak(Box::new(load()?));
        let path = CString::new(rom.as_os_str().as_encoded_bytes())?;
        let pixels = Box::into_raw(Box::new([0; WIDTH * HEIGHT]));
        macro_rules! function {
            ($name:literal: fn $arguments:tt $(-> $result:ty)?) => {
                *library.get::<unsafe extern "C" fn $arguments $(-> $result)?>($name)?
            };
        }
        // SAFETY: the signatures are those of mGBA's headers, the calls come in the order of its
        // own front ends, and the library, logger, stream and pixels are never freed.
        unsafe {
            let category = function!(b"mLogCategoryById": fn(*const c_char) -> c_int);
            COLLECTED.set(Collected {
                debug_category: category(c"gba.debug".as_ptr()),
                memory_category: category(c"gba.memory".as_ptr()),
                ..Collected::default()
            });
            function!(b"mLogSetDefaultLogger": fn(*const Logger))(&LOGGER);
            let core = function!(b"GBACoreCreate": fn() -> *mut Core)();
            ensure!(
                !core.is_null() && ((*core).init)(core) && ((*core).frequency)(core) == CLOCK_HZ,
                "{FILE_NAME} cannot make a Game Boy Advance"
            );
            function!(b"mCoreInitConfig": fn(*mut Core, *const c_char))(core, std::ptr::null());
            ((*core).set_video_buffer)(core, pixels.cast(), WIDTH);
            let load_file = function!(b"mCoreLoadFile": fn(*mut Core, *const c_char) -> bool);
            ensure!(load_file(core, path.as_ptr()), "mGBA cannot load {}", rom.display());
            ((*core).reset)(core);
            COLLECTED.with_borrow_mut(|collected| collected.cpu = NonNull::new((*core).cpu));
            block_load::install(&mut (*(*core).cpu).stores.load_multiple);
            // This reports the audio rate, and divides by zero if there has been no reset.
            ((*core).set_av_stream)(core, &STREAM);
            Ok(Self { core, pixels, cycle: 0 })
        }
    }

    /// Cycles since boot.
    pub(super) fn cycle(&mut self) -> u64 {
        // SAFETY: the core is initialised.
        let now = unsafe { late_timer::now((*self.core).timing) };
        // mGBA's count wraps, but not between two calls.
        self.cycle += u64::from(now.wrapping_sub(self.cycle as u32));
        self.cycle
    }

    /// Vertical blanks since boot.
    pub(super) fn frame(&self) -> u32 {
        // SAFETY: the core is initialised.
        unsafe { ((*self.core).frame_counter)(self.core) }
    }

    /// Runs to the start of the next vertical blank.
    pub(super) fn run_frame(&mut self) {
        // SAFETY: the core is initialised and reset.
        unsafe { ((*self.core).run_frame)(self.core) }
    }

    /// Holds down the buttons whose bits are set, and lets the others go.
    pub(super) fn set_keys(&mut self, held: u32) {
        // SAFETY: the core is initialised.
        unsafe { ((*self.core).set_keys)(self.core, held) }
    }

    /// Runs one instruction, or else the hardware events that are due.
    pub(super) fn step(&mut self) -> Step {
        // SAFETY: the core is initialised and reset, and the CPU is read only between calls.
        unsafe {
            let Cpu { cycles, next_event, halted, .. } = *(*self.core).cpu;
            let address = self.address();
            if cycles >= next_event {
                ((*self.core).run_loop)(self.core);
                return if halted == 0 { Step::Stalled } else { Step::Halted };
            }
            ((*self.core).step)(self.core);
            Step::Instruction(address)
        }
    }

    /// Where the next instruction is.
    pub(super) fn address(&self) -> u32 {
        // SAFETY: the core is initialised, and is not running.
        unsafe { (*(*self.core).cpu).next_address() }
    }

    /// Masks interrupts in the CPU, as they are at power-on where nothing stands in for the BIOS.
    pub(super) fn mask_interrupts(&mut self) {
        // SAFETY: the core is initialised, and is not running.
        unsafe { (*(*self.core).cpu).cpsr |= INTERRUPTS_MASKED }
    }

    /// Measures the stack from now on. Its overflow is a fault.
    pub(super) fn watch_stack(&mut self, stack: Stack) {
        // SAFETY: the core is initialised, and is not running.
        stack::install(unsafe { &mut (*(*self.core).cpu).stores }, stack);
    }

    /// Makes sure that every sample that timer 0 plays from now on is in the sound.
    pub(super) fn keep_every_sample(&mut self) {
        // SAFETY: this is the one core, and it runs only within calls that borrow `self`.
        unsafe { late_timer::install((*self.core).timing) }
    }

    /// Sends the CPU's halfword stores to `hook`, and returns where they went before.
    pub(super) fn hook_store16(&mut self, hook: Store16) -> Store16 {
        // SAFETY: the core is initialised, and is not running.
        unsafe { std::mem::replace(&mut (*(*self.core).cpu).stores.halfword, hook) }
    }

    /// Reads a hardware register.
    pub(super) fn read(&mut self, address: u32) -> u16 {
        // SAFETY: the core is initialised, and checks the address.
        unsafe { ((*self.core).bus_read16)(self.core, address) as u16 }
    }

    /// The messages since the last call.
    pub(super) fn take_messages(&mut self) -> Vec<Message> {
        COLLECTED.with_borrow_mut(|collected| std::mem::take(&mut collected.messages))
    }

    /// The sound since the last call.
    pub(super) fn take_levels(&mut self) -> Vec<Level> {
        COLLECTED.with_borrow_mut(|collected| std::mem::take(&mut collected.levels))
    }

    /// The last frame.
    pub(super) fn screen(&self) -> Picture {
        // SAFETY: the pixels are never freed, and mGBA writes them only while it runs.
        let pixels = unsafe { &*self.pixels };
        let rgb = pixels.iter().flat_map(|pixel| pixel.to_le_bytes().into_iter().take(3)).collect();
        Picture { width: WIDTH as u32, height: HEIGHT as u32, rgb }
    }
}
