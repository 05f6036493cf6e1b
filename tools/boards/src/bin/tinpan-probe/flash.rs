//! Gets an image into flash, and proves that it is there.

use anyhow::Result;
use probe_rs::flashing::{DownloadOptions, FlashProgress};
use probe_rs::{MemoryInterface, Session};
use tinpan_build::elf::Elf;

use crate::report_alive;

const BLOCK_BYTES: usize = 4096;

/// Every byte is either read and found right, or written and verified. The cases of one image
/// differ in a few bytes, so most take one sector's time and wear.
pub fn write(session: &mut Session, elf: &Elf) -> Result<()> {
    let mut loader = session.target().flash_loader();
    // A Pico's flash is a chip of its own, which can be read only once a program has set it up.
    let is_readable = !session.target().name.starts_with("RP2");
    let mut core = session.core(0)?;
    let mut is_stale = false;
    for segment in elf.segments()? {
        let addresses = (u64::from(segment.address)..).step_by(BLOCK_BYTES);
        for (address, block) in addresses.zip(segment.data.chunks(BLOCK_BYTES)) {
            let mut present = vec![0; block.len()];
            // On some chips, reading erased flash is an error.
            if !is_readable || core.read(address, &mut present).is_err() || present != block {
                loader.add_data(address, block)?;
                is_stale = true;
            }
            report_alive();
        }
    }
    drop(core);
    if is_stale {
        let mut options = DownloadOptions::default();
        options.keep_unwritten_bytes = is_readable;
        options.verify = true;
        options.progress = FlashProgress::new(|_| report_alive());
        loader.commit(session, options)?;
    }
    Ok(())
}
