//! The part of a case that runs in an image: finding out which it is, and reporting.

use crate::graphics::Timed;
use crate::{BROKEN, CASES, Case, Hash, Machine, Measurement, Workload};

/// The runner writes the case's name over this, padded with zeros.
#[unsafe(no_mangle)]
static TINPAN_CASE: [u8; 48] =
    *b"no case was chosen\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

/// The case that the runner chose for `target`, which is reported.
///
/// # Panics
/// If it chose none.
pub fn chosen_case(target: &str) -> &'static Case {
    let mut cases = CASES.iter().chain(BROKEN).filter(|case| case.targets.contains(&target));
    let case = cases.find(|case| is_chosen(case.name)).expect("the runner chose no known case");
    report_case(case.name);
    case
}

/// As [`chosen_case`], for an image that has one case and no room for the table of all.
///
/// # Panics
/// If the runner chose another.
pub fn only_case(name: &str) {
    assert!(is_chosen(name), "the runner chose no known case");
    report_case(name);
}

fn is_chosen(name: &str) -> bool {
    // SAFETY: each is a byte of a static. Volatile, because the compiler does not know of the runner.
    let padded = TINPAN_CASE.iter().map(|byte| unsafe { core::ptr::read_volatile(byte) });
    padded.take_while(|&byte| byte != 0).eq(name.bytes())
}

/// A board may still hold, and boot, the image of another case.
fn report_case(name: &str) {
    defmt::println!("@case {=str}", name);
}

/// Reports the checksum that the host will compare with its own.
pub fn report_hash(hash: Hash) {
    defmt::println!("@result hash={=u32}", hash.0);
}

/// Reports a workload's output, cycles and load. `background` is the cycles in each period that
/// the sound hardware's interrupts and DMA take.
pub fn report(machine: &Machine, workload: Workload, measurement: &Measurement, background: u32) {
    let Measurement { hash, cycles, peak, periods } = *measurement;
    report_hash(hash);
    defmt::println!(
        "@result cycles={=u32} busy={=u32} peak={=u32} periods={=u32} period_cycles={=u32}",
        cycles,
        cycles + background * periods,
        peak + background,
        periods,
        machine.period_cycles,
    );
    if let Some(voices) = workload.steady_voices() {
        let items = periods * (voices * machine.period_frames) as u32;
        defmt::println!("@result items={=u32}", items);
    }
}

/// Reports what the portable kernel took for the same workload.
///
/// # Panics
/// If it put out something else.
pub fn report_portable(portable: &Measurement, own: &Measurement) {
    assert!(portable.hash == own.hash, "the output differs from the portable kernel's");
    defmt::println!("@result portable_cycles={=u32}", portable.cycles);
}

/// Reports a graphics benchmark or a check that has no items, and what the portable version took.
///
/// # Panics
/// If that put out something else.
pub fn report_timed(own: &Timed, portable: Option<&Timed>) {
    report_hash(own.hash);
    if own.items != 0 {
        defmt::println!("@result cycles={=u32} items={=u32}", own.cycles, own.items);
    }
    if let Some(portable) = portable {
        assert!(portable.hash == own.hash, "the output differs from the portable version's");
        defmt::println!("@result portable_cycles={=u32}", portable.cycles);
    }
}

/// Tells a runner that records sound that the first buffer is mixed.
pub fn report_first_buffer(machine: &Machine) {
    defmt::println!("@start rate_hz={=u32}", machine.rate.round());
    defmt::println!("@frame busy=0 period_cycles={=u32} underruns=0", machine.period_cycles);
}

/// Reports periods that were played as silence.
pub fn report_underruns(underruns: u32) {
    defmt::println!("@result underruns={=u32}", underruns);
}

/// Reports RAM use, where the code's size is not known.
pub fn report_ram(ram_bytes: usize) {
    defmt::println!("@result ram_bytes={=usize}", ram_bytes);
}

/// Reports the longest time from a call until it was heard.
pub fn report_delay(micros: u32) {
    defmt::println!("@result delay_us={=u32}", micros);
}

/// Reports memory use.
pub fn report_sizes(code_bytes: usize, ram_bytes: usize) {
    defmt::println!("@result code_bytes={=usize} ram_bytes={=usize}", code_bytes, ram_bytes);
}

/// Brackets `wait`, which the image believes to take a second.
pub fn report_second(wait: impl FnOnce()) {
    defmt::println!("@second start");
    wait();
    defmt::println!("@second end");
}

/// An image's last line.
pub fn report_done() {
    defmt::println!("@done");
}
