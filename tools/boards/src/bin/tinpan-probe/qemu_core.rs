//! A Cortex-M core's bus and debug registers, which QEMU lacks, on top of its gdb stub.

use anyhow::Result;

use crate::gdb::Gdb;

const AIRCR: u32 = 0xE000_ED0C;
const DFSR: u32 = 0xE000_ED30;
const DHCSR: u32 = 0xE000_EDF0;
const DCRSR: u32 = 0xE000_EDF4;
const DCRDR: u32 = 0xE000_EDF8;
const DEMCR: u32 = 0xE000_EDFC;

const DFSR_BKPT: u32 = 1 << 1;
const DHCSR_C_HALT: u32 = 1 << 1;
const DHCSR_C_STEP: u32 = 1 << 2;
const DHCSR_S_REGRDY: u32 = 1 << 16;
const DHCSR_S_HALT: u32 = 1 << 17;
const DCRSR_REGWNR: u32 = 1 << 16;
const DEMCR_VC_CORERESET: u32 = 1;

/// From here up, words are single registers.
pub const PERIPHERALS: u32 = 0x4000_0000;

#[derive(Debug)]
pub struct QemuCore {
    gdb: Gdb,
    is_running: bool,
    dfsr: u32,
    dhcsr: u32,
    dcrdr: u32,
    demcr: u32,
}

impl QemuCore {
    pub fn new(mut gdb: Gdb) -> Result<Self> {
        /// A stack pointer, a reset vector, and there a branch to itself.
        const IDLE: [u8; 10] = [0, 0x10, 0, 0x20, 9, 0, 0, 0, 0xFE, 0xE7];
        // A blank chip locks up, and QEMU would abort.
        if gdb.read(4, 4)?.is_some_and(|vector| vector == [0; 4] || vector == [0xFF; 4]) {
            gdb.write(0, &IDLE)?;
            gdb.reset()?;
        }
        Ok(Self { gdb, is_running: false, dfsr: 0, dhcsr: 0, dcrdr: 0, demcr: 0 })
    }

    /// Whole words, or `None` if the bus refuses.
    pub fn load(&mut self, address: u32, length: usize) -> Result<Option<Vec<u8>>> {
        let halted = if self.is_running { 0 } else { DHCSR_S_HALT };
        let value = match address {
            DFSR => self.dfsr,
            DHCSR => self.dhcsr | DHCSR_S_REGRDY | halted,
            DCRDR => self.dcrdr,
            DEMCR => self.demcr,
            _ => return self.paused(|core| core.gdb.read(address, length)),
        };
        Ok(Some(value.to_le_bytes().into()))
    }

    /// False if the bus refuses.
    pub fn store(&mut self, address: u32, bytes: &[u8]) -> Result<bool> {
        self.paused(|core| {
            match (address, bytes.try_into().map(u32::from_le_bytes)) {
                (AIRCR, Ok(_)) => {
                    core.gdb.reset()?;
                    core.is_running = core.demcr & DEMCR_VC_CORERESET == 0;
                }
                (DFSR, Ok(value)) => core.dfsr &= !value,
                (DHCSR, Ok(value)) => core.control(value)?,
                (DCRSR, Ok(value)) => core.transfer_register(value)?,
                (DCRDR, Ok(value)) => core.dcrdr = value,
                (DEMCR, Ok(value)) => core.demcr = value,
                _ => return core.gdb.write(address, bytes),
            }
            Ok(true)
        })
    }

    /// The stub answers only while the guest stands still.
    fn paused<T>(&mut self, access: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_running {
            self.gdb.stop()?;
        }
        let result = access(self)?;
        if self.is_running {
            self.gdb.resume()?;
        }
        Ok(result)
    }

    fn control(&mut self, dhcsr: u32) -> Result<()> {
        self.dhcsr = dhcsr & 0xF;
        let was_running = std::mem::replace(&mut self.is_running, false);
        match dhcsr & (DHCSR_C_HALT | DHCSR_C_STEP) {
            0 => self.is_running = was_running || !self.finish_flash_call()?,
            DHCSR_C_STEP => self.gdb.step()?,
            _ => {}
        }
        Ok(())
    }

    /// A flash routine returns to a BKPT, which QEMU would turn into a HardFault. Running it to
    /// its end here also keeps a busy host from running into probe-rs's time-outs.
    fn finish_flash_call(&mut self) -> Result<bool> {
        const LR: u32 = 14;
        const BKPT: u8 = 0xBE;
        let back = self.gdb.register(LR)? & !1;
        let is_call = back < PERIPHERALS && self.gdb.read(back + 1, 1)? == Some(vec![BKPT]);
        if is_call {
            self.gdb.run_to(back)?;
            self.dfsr |= DFSR_BKPT;
        }
        Ok(is_call)
    }

    fn transfer_register(&mut self, dcrsr: u32) -> Result<()> {
        const XPSR: u32 = 16;
        const MSP: u32 = 17;
        let number = match dcrsr & 0x7F {
            number @ 0..=15 => number,
            XPSR => 25,
            MSP => 13,
            _ => {
                self.dcrdr = 0;
                return Ok(());
            }
        };
        match dcrsr & DCRSR_REGWNR {
            0 => self.dcrdr = self.gdb.register(number)?,
            _ => self.gdb.set_register(number, self.dcrdr)?,
        }
        Ok(())
    }
}
