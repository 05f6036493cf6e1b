//! defmt's logs, as text on standard error.
//!
//! defmt sends a format string as the low half of an address, and keeps its text in the name of the
//! symbol there. On a machine the `tinpan` command looks those up. Here the program reads its own
//! symbols, so that `cargo run` and `cargo test` print logs with no other tool. `defmt-decoder`
//! would do the rest, but would add some fifty crates to every project's first build.

mod format;
mod strings;

use std::cell::RefCell;
use std::sync::LazyLock;

use strings::Strings;

static STRINGS: LazyLock<Strings> = LazyLock::new(Strings::of_this_program);

thread_local! {
    /// The messages under way. A value's `format` may log in its turn.
    static MESSAGES: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

#[defmt::global_logger]
struct Logger;

// SAFETY: each thread has messages of its own, which may nest.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        MESSAGES.with_borrow_mut(|messages| messages.push(Vec::new()));
    }

    unsafe fn write(bytes: &[u8]) {
        MESSAGES.with_borrow_mut(|messages| messages.last_mut().map(|last| last.extend(bytes)));
    }

    unsafe fn flush() {}

    unsafe fn release() {
        let message = MESSAGES.with_borrow_mut(Vec::pop).unwrap_or_default();
        let text = format::message(&STRINGS, &message);
        eprintln!("{}", text.as_deref().unwrap_or("(a log whose text the program's symbols lack)"));
    }
}

// On a machine, defmt's linker script provides these two.
defmt::timestamp!("");

#[defmt::panic_handler]
fn on_defmt_panic() -> ! {
    panic!("a defmt macro panicked, for the cause that it logged")
}
