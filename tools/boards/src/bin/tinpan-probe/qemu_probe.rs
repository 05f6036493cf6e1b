//! A debug probe whose board is QEMU: a serial-wire debug port with one memory access port, so
//! that all of probe-rs above the wire runs as it does on hardware.

use std::sync::Arc;

use probe_rs::architecture::arm::sequences::ArmDebugSequence;
use probe_rs::architecture::arm::{
    ArmCommunicationInterface, ArmDebugInterface, ArmError, DapError, DapProbe, RawDapAccess,
    RegisterAddress,
};
use probe_rs::probe::{DebugProbe, DebugProbeError, WireProtocol};

use crate::gdb::Gdb;
use crate::qemu_core::{PERIPHERALS, QemuCore};

// As `QemuProbe::decode` numbers them.
const DPIDR: u32 = 0x000;
const CTRL_STAT: u32 = 0x004;
const SELECT: u32 = 0x008;
const CSW: u32 = 0x100;
const TAR: u32 = 0x104;
const DRW: u32 = 0x10C;
const IDR: u32 = 0x1FC;

const SW_DP_ID: u32 = 0x2BA0_1477;
const AHB_AP_ID: u32 = 0x2477_0011;
/// Each is acknowledged in the bit above it.
const CTRL_POWER_UP_REQUESTS: u32 = 0x5000_0000;
const CSW_SIZE: u32 = 3;
const CSW_ADDR_INC: u32 = 0x30;
const CSW_DEVICE_EN: u32 = 0x40;

type Outcome<T = ()> = Result<T, DebugProbeError>;

#[derive(Debug)]
pub struct QemuProbe {
    core: QemuCore,
    ctrl: u32,
    select: u32,
    csw: u32,
    tar: u32,
}

fn lost(error: anyhow::Error) -> ArmError {
    DebugProbeError::Other(error.to_string()).into()
}

impl QemuProbe {
    pub fn new(gdb: Gdb) -> anyhow::Result<Self> {
        Ok(Self { core: QemuCore::new(gdb)?, ctrl: 0, select: 0, csw: 0, tar: 0 })
    }

    /// The debug port's registers are 0 to 0xC, and access port n's start at (n + 1) * 0x100.
    fn decode(&self, register: RegisterAddress) -> u32 {
        let bank = ((self.select >> 24) + 1) << 8 | self.select & 0xF0;
        u32::from(register.a2_and_3()) | if register.is_ap() { bank } else { 0 }
    }

    fn size(&self) -> usize {
        1 << (self.csw & CSW_SIZE).min(2)
    }

    /// The address of the next accesses through DRW.
    fn advance(&mut self, accesses: usize) -> u32 {
        let step = if self.csw & CSW_ADDR_INC == 0 { 0 } else { accesses * self.size() };
        let next = self.tar.wrapping_add(step as u32);
        std::mem::replace(&mut self.tar, next)
    }

    /// Whether repeated accesses are to consecutive words of memory, and can be made as one.
    fn is_burst(&self, register: RegisterAddress) -> bool {
        self.decode(register) == DRW
            && self.size() == 4
            && self.csw & CSW_ADDR_INC != 0
            && self.tar < PERIPHERALS
    }

    fn load(&mut self, words: &mut [u32]) -> Result<(), ArmError> {
        let address = self.advance(words.len()) & !3;
        let bytes = self.core.load(address, 4 * words.len()).map_err(lost)?;
        for (word, bytes) in
            words.iter_mut().zip(bytes.ok_or(DapError::FaultResponse)?.as_chunks().0)
        {
            *word = u32::from_le_bytes(*bytes);
        }
        Ok(())
    }

    fn store(&mut self, words: &[u32]) -> Result<(), ArmError> {
        let address = self.advance(words.len());
        // A narrow value is in the byte lanes of its address.
        let lanes = words.iter().flat_map(|word| word.to_le_bytes()).skip(address as usize & 3);
        let bytes: Vec<_> = lanes.take(words.len() * self.size()).collect();
        match self.core.store(address, &bytes).map_err(lost)? {
            true => Ok(()),
            false => Err(DapError::FaultResponse.into()),
        }
    }
}

impl RawDapAccess for QemuProbe {
    fn raw_read_register(&mut self, register: RegisterAddress) -> Result<u32, ArmError> {
        Ok(match self.decode(register) {
            DPIDR => SW_DP_ID,
            CTRL_STAT => self.ctrl | (self.ctrl & CTRL_POWER_UP_REQUESTS) << 1,
            CSW => self.csw | CSW_DEVICE_EN,
            TAR => self.tar,
            DRW => {
                let mut word = [0];
                self.load(&mut word)?;
                word[0]
            }
            IDR => AHB_AP_ID,
            _ => 0,
        })
    }

    fn raw_write_register(&mut self, register: RegisterAddress, word: u32) -> Result<(), ArmError> {
        match self.decode(register) {
            CTRL_STAT => self.ctrl = word,
            SELECT => self.select = word,
            CSW => self.csw = word,
            TAR => self.tar = word,
            DRW => self.store(&[word])?,
            _ => {}
        }
        Ok(())
    }

    fn raw_read_block(&mut self, from: RegisterAddress, words: &mut [u32]) -> Result<(), ArmError> {
        if self.is_burst(from) {
            return self.load(words);
        }
        words.iter_mut().try_for_each(|word| self.raw_read_register(from).map(|read| *word = read))
    }

    fn raw_write_block(&mut self, to: RegisterAddress, words: &[u32]) -> Result<(), ArmError> {
        if self.is_burst(to) {
            return self.store(words);
        }
        words.iter().try_for_each(|&word| self.raw_write_register(to, word))
    }

    fn jtag_sequence(&mut self, _: u8, _: bool, _: u64) -> Outcome {
        Ok(())
    }

    fn swj_sequence(&mut self, _: u8, _: u64) -> Outcome {
        Ok(())
    }

    fn swj_pins(&mut self, levels: u32, _: u32, _: u32) -> Outcome<u32> {
        Ok(levels)
    }

    fn into_probe(self: Box<Self>) -> Box<dyn DebugProbe> {
        self
    }

    fn core_status_notification(&mut self, _: probe_rs::CoreStatus) -> Outcome {
        Ok(())
    }
}

impl DapProbe for QemuProbe {}

impl DebugProbe for QemuProbe {
    fn get_name(&self) -> &str {
        "QEMU"
    }

    fn speed_khz(&self) -> u32 {
        1000
    }

    fn set_speed(&mut self, khz: u32) -> Outcome<u32> {
        Ok(khz)
    }

    fn attach(&mut self) -> Outcome {
        Ok(())
    }

    fn detach(&mut self) -> Result<(), probe_rs::Error> {
        Ok(())
    }

    fn target_reset(&mut self) -> Outcome {
        Err(DebugProbeError::CommandNotSupportedByProbe { command_name: "reset pin" })
    }

    fn target_reset_assert(&mut self) -> Outcome {
        self.target_reset()
    }

    fn target_reset_deassert(&mut self) -> Outcome {
        self.target_reset()
    }

    fn select_protocol(&mut self, _: WireProtocol) -> Outcome {
        Ok(())
    }

    fn active_protocol(&self) -> Option<WireProtocol> {
        Some(WireProtocol::Swd)
    }

    fn has_arm_interface(&self) -> bool {
        true
    }

    fn into_probe(self: Box<Self>) -> Box<dyn DebugProbe> {
        self
    }

    fn try_get_arm_debug_interface<'probe>(
        self: Box<Self>,
        sequence: Arc<dyn ArmDebugSequence>,
    ) -> Result<Box<dyn ArmDebugInterface + 'probe>, (Box<dyn DebugProbe>, ArmError)> {
        Ok(ArmCommunicationInterface::create(self, sequence, false))
    }
}
