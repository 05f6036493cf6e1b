//! Looks at the stack pointer whenever the CPU stores to memory.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_uint, c_void};

use super::block_load::LoadMultiple;
use super::library::{Cpu, THUMB, end_run};
use crate::runners::stack::Stack;
use crate::transcript::Ending;

/// How the CPU stores one value: its address, the value, and a count of cycles to add to.
pub(super) type Store<T> = unsafe extern "C" fn(*mut c_void, u32, T, *mut c_int);

/// The functions of `struct ARMMemory` from `store32` to `storeMultiple`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Stores {
    word: Store<i32>,
    pub halfword: Store<i16>,
    byte: Store<i8>,
    pub load_multiple: LoadMultiple,
    multiple: LoadMultiple,
}

thread_local! {
    static WRAPPED: Cell<Option<Stores>> = const { Cell::new(None) };
    static STACK: RefCell<Option<Stack>> = const { RefCell::new(None) };
}

/// Wraps the one CPU's stores.
pub(super) fn install(stores: &mut Stores, stack: Stack) {
    STACK.set(Some(stack));
    WRAPPED.set(Some(*stores));
    *stores = Stores {
        word: on_word,
        halfword: on_halfword,
        byte: on_byte,
        multiple: on_multiple,
        ..*stores
    };
}

/// The most that has been in use, if the stack is watched.
pub(super) fn bytes() -> Option<u32> {
    STACK.with_borrow(|stack| stack.as_ref().map(Stack::bytes))
}

fn look(cpu: &Cpu, pointer: u32) {
    const MODE: u32 = 0x1F;
    const SYSTEM: u32 = 0x1F;
    const IRQ: u32 = 0x12;
    // Compiled code is Thumb. The asm is ARM, and may keep anything in that register.
    let (mode, is_compiled) = (cpu.cpsr & MODE, cpu.cpsr & THUMB != 0);
    STACK.with_borrow_mut(|stack| {
        let Some(stack) = stack else { return };
        if mode == SYSTEM && (is_compiled || pointer >= stack.limit) && stack.reaches(pointer) {
            end_run(stack.overflow(cpu.running_address(), Some(cpu.registers[14])));
        } else if mode == IRQ
            && is_compiled
            && pointer < stack.limit
            && !stack.others.is_empty()
            && !stack.others.iter().any(|other| other.contains(&pointer))
        {
            let address = cpu.running_address();
            end_run(Ending::Crash(format!(
                "stack overflow in the interrupt handler at {address:#010x}"
            )));
        }
    });
}

macro_rules! hook {
    ($name:ident, $field:ident, $type:ty) => {
        unsafe extern "C" fn $name(cpu: *mut c_void, to: u32, value: $type, cycles: *mut c_int) {
            // SAFETY: these are mGBA's arguments for its own function, and the first is the CPU.
            unsafe {
                let state = &*cpu.cast::<Cpu>();
                look(state, state.registers[13]);
                WRAPPED.get().inspect(|stores| (stores.$field)(cpu, to, value, cycles));
            }
        }
    };
}

hook!(on_word, word, i32);
hook!(on_halfword, halfword, i16);
hook!(on_byte, byte, i8);

unsafe extern "C" fn on_multiple(
    cpu: *mut c_void,
    address: u32,
    registers: c_int,
    direction: c_uint,
    cycles: *mut c_int,
) -> u32 {
    let Some(stores) = WRAPPED.get() else { return address };
    // SAFETY: these are mGBA's arguments for its own function, and the first is the CPU.
    unsafe {
        let after = (stores.multiple)(cpu, address, registers, direction, cycles);
        let state = &*cpu.cast::<Cpu>();
        let pointer = state.registers[13];
        look(state, if address == pointer { after.min(pointer) } else { pointer });
        after
    }
}
