//! QEMU's side: its plugin interface, and the callbacks.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::without_provenance_mut as as_data;
use std::sync::Mutex;

use crate::counter::Counter;
use crate::models::{self, Access, Instruction};
use crate::pause;
use crate::watch::{self, Watch};

type Opaque = *mut c_void;
type OnRun = extern "C" fn(cpu: c_uint, data: Opaque);
type OnAccess = extern "C" fn(cpu: c_uint, info: u32, address: u64, data: Opaque);

const NO_REGISTERS: c_int = 0;
const WRITES: c_int = 2;
const READS_AND_WRITES: c_int = 3;

unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, callback: extern "C" fn(u64, Opaque));
    fn qemu_plugin_register_atexit_cb(id: u64, callback: extern "C" fn(u64, Opaque), data: Opaque);
    fn qemu_plugin_register_vcpu_tb_exec_cb(block: Opaque, on: OnRun, flags: c_int, data: Opaque);
    fn qemu_plugin_register_vcpu_insn_exec_cb(insn: Opaque, on: OnRun, flags: c_int, data: Opaque);
    fn qemu_plugin_register_vcpu_mem_cb(
        insn: Opaque,
        on: OnAccess,
        flags: c_int,
        kinds: c_int,
        data: Opaque,
    );
    fn qemu_plugin_tb_n_insns(block: Opaque) -> usize;
    fn qemu_plugin_tb_get_insn(block: Opaque, index: usize) -> Opaque;
    fn qemu_plugin_insn_vaddr(insn: Opaque) -> u64;
    fn qemu_plugin_insn_haddr(insn: Opaque) -> *const u8;
    fn qemu_plugin_insn_size(insn: Opaque) -> usize;
    safe fn qemu_plugin_mem_size_shift(info: u32) -> c_uint;
    safe fn _exit(status: c_int) -> !;
}

#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = if cfg!(feature = "qemu-9") { 2 } else { 1 };

static COUNTER: Mutex<Option<Counter>> = Mutex::new(None);

fn with_counter<T>(work: impl FnOnce(&mut Counter) -> T) -> T {
    work(COUNTER.lock().expect("a panic aborts QEMU").as_mut().expect("the plugin is installed"))
}

/// # Safety
/// `arguments` holds `count` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn qemu_plugin_install(
    id: u64,
    _: Opaque,
    count: c_int,
    arguments: *const *const c_char,
) -> c_int {
    // SAFETY: the caller's promise.
    let argument = |index| unsafe { CStr::from_ptr(*arguments.add(index)) }.to_str().ok();
    let value = |key| (0..count as usize).find_map(|index| argument(index)?.strip_prefix(key));
    let model = value("model=").and_then(models::named);
    let Some((model, limit)) = model.zip(value("limit=").and_then(|it| it.parse().ok())) else {
        eprintln!("the cycle plugin needs model=NAME, of a model that it has, and limit=CYCLES");
        return 1;
    };
    if value("pause=").is_some() {
        pause::enable();
    }
    let is_thumb = value("model=").is_some_and(|name| name.starts_with("cortex-m"));
    let watch = value("watch=").and_then(|settings| Watch::new(settings, is_thumb));
    let counter = Counter::new(model, limit, watch).expect("QEMU's working folder is writable");
    *COUNTER.lock().expect("nothing has run yet") = Some(counter);
    // SAFETY: the id is QEMU's, and the callbacks have the types that it asks for.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
        qemu_plugin_register_atexit_cb(id, on_exit, as_data(0));
    }
    0
}

/// # Safety
/// `raw` belongs to the block that is being translated.
unsafe fn instruction(raw: Opaque) -> Instruction {
    // SAFETY: the caller's promise.
    let (address, size, stored) = unsafe {
        (qemu_plugin_insn_vaddr(raw), qemu_plugin_insn_size(raw), qemu_plugin_insn_haddr(raw))
    };
    let mut bytes = [0; 4];
    let size = size.min(bytes.len());
    // A wild jump leads where there is no memory.
    if !stored.is_null() {
        // SAFETY: the guest's memory holds the instruction there.
        bytes[..size].copy_from_slice(unsafe { std::slice::from_raw_parts(stored, size) });
    }
    Instruction { address: address as u32, bytes: size as u32, bits: u32::from_le_bytes(bytes) }
}

extern "C" fn on_translation(_: u64, block: Opaque) {
    // SAFETY: the block and its instructions are valid during this call.
    unsafe {
        let raw: Vec<_> = (0..qemu_plugin_tb_n_insns(block))
            .map(|index| qemu_plugin_tb_get_insn(block, index))
            .collect();
        let instructions: Vec<_> = raw.iter().map(|&raw| instruction(raw)).collect();
        let translated = with_counter(|counter| counter.translate(&instructions));
        let data = as_data(translated.block);
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, data);
        if pause::is_enabled() && instructions[0].address == pause::IRQ_VECTOR {
            qemu_plugin_register_vcpu_tb_exec_cb(block, on_interrupt, NO_REGISTERS, as_data(0));
        }
        for (&raw, instruction) in raw.iter().zip(&instructions) {
            let kind = |watch: &Watch| (watch.is_push(instruction), watch.is_call(instruction));
            let address = as_data(instruction.address as usize);
            match with_counter(|counter| counter.watch.as_ref().map(kind)) {
                None => {}
                Some((_, true)) => {
                    qemu_plugin_register_vcpu_insn_exec_cb(raw, on_call, NO_REGISTERS, address)
                }
                Some((is_push, _)) => {
                    let on = if is_push { on_push } else { on_store };
                    qemu_plugin_register_vcpu_mem_cb(raw, on, NO_REGISTERS, WRITES, address);
                }
            }
        }
        for (raw, (entry, timing)) in raw.into_iter().zip(translated.instructions) {
            if timing.is_watched {
                let (kinds, data) = (READS_AND_WRITES, as_data(entry));
                qemu_plugin_register_vcpu_mem_cb(raw, on_access, NO_REGISTERS, kinds, data);
            }
            if timing.calls_host {
                qemu_plugin_register_vcpu_insn_exec_cb(raw, on_host_call, NO_REGISTERS, as_data(0));
            }
        }
    }
}

extern "C" fn on_block(_: c_uint, block: Opaque) {
    if !with_counter(|counter| counter.enter(block.addr())) {
        println!("limit");
        end_run();
    }
}

extern "C" fn on_interrupt(_: c_uint, _: Opaque) {
    pause::on_interrupt();
}

extern "C" fn on_access(_: c_uint, info: u32, address: u64, entry: Opaque) {
    let access = Access { address: address as u32, bytes: 1 << qemu_plugin_mem_size_shift(info) };
    with_counter(|counter| counter.access(entry.addr(), access));
}

extern "C" fn on_push(_: c_uint, _: u32, pointer: u64, address: Opaque) {
    let store = |watch: &Watch| watch.on_store(address.addr() as u32, pointer as u32);
    with_counter(|counter| counter.watch.iter().for_each(store));
}

extern "C" fn on_store(cpu: c_uint, info: u32, pointer: u64, address: Opaque) {
    if watch::is_deeper(pointer as u32) {
        on_push(cpu, info, pointer, address);
    }
}

extern "C" fn on_call(_: c_uint, address: Opaque) {
    with_counter(|counter| {
        counter.watch.iter_mut().for_each(|it| it.on_call(address.addr() as u32))
    });
}

extern "C" fn on_host_call(_: c_uint, _: Opaque) {
    if !with_counter(|counter| counter.publish()).expect("the count can be written") {
        end_run();
    }
}

extern "C" fn on_exit(_: u64, _: Opaque) {
    with_counter(|counter| counter.write_profile()).expect("the profile can be written");
}

/// QEMU's own exit handlers cannot run from inside the guest's code.
fn end_run() -> ! {
    on_exit(0, as_data(0));
    _exit(0)
}
