//! A client for QEMU's gdb stub on a Unix socket.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

const REPLY_LIMIT: Duration = Duration::from_secs(10);
/// In hexadecimal, well within QEMU's 4096-byte packets.
const BLOCK_BYTES: usize = 1024;

#[derive(Debug)]
pub struct Gdb(BufReader<UnixStream>);

impl Gdb {
    /// Connects, which stops the guest.
    pub fn connect(path: &Path) -> Result<Self> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(REPLY_LIMIT))?;
        socket.set_write_timeout(Some(REPLY_LIMIT))?;
        let mut gdb = Self(BufReader::new(socket));
        // QEMU gives no access to single registers until the target's description was asked for.
        gdb.send("qXfer:features:read:target.xml:0,400")?;
        // A guest that was running reports its stop first.
        while gdb.reply()?.starts_with('T') {}
        Ok(gdb)
    }

    /// The bytes at an address, or `None` if the bus refuses.
    pub fn read(&mut self, address: u32, length: usize) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let (at, size) = (address as usize + bytes.len(), length - bytes.len());
            // An error, as `E14`, has an odd length.
            match hex::decode(self.call(&format!("m{at:x},{:x}", size.min(BLOCK_BYTES)))?) {
                Ok(block) if !block.is_empty() => bytes.extend(block),
                _ => return Ok(None),
            }
        }
        Ok(Some(bytes))
    }

    /// False if the bus refuses.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<bool> {
        for (at, block) in (address..).step_by(BLOCK_BYTES).zip(bytes.chunks(BLOCK_BYTES)) {
            if self.call(&format!("M{at:x},{:x}:{}", block.len(), hex::encode(block)))? != "OK" {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn register(&mut self, number: u32) -> Result<u32> {
        let reply = self.call(&format!("p{number:x}"))?;
        Ok(u32::from_le_bytes(hex::FromHex::from_hex(reply).context("QEMU lacks a register")?))
    }

    pub fn set_register(&mut self, number: u32, value: u32) -> Result<()> {
        self.order(&format!("P{number:x}={}", hex::encode(value.to_le_bytes())))
    }

    pub fn reset(&mut self) -> Result<()> {
        self.order(&format!("qRcmd,{}", hex::encode("system_reset")))
    }

    pub fn step(&mut self) -> Result<()> {
        self.call("s").map(drop)
    }

    /// Runs the guest, and waits until it reaches an address.
    pub fn run_to(&mut self, address: u32) -> Result<()> {
        self.order(&format!("Z0,{address:x},2"))?;
        self.call("c")?;
        self.order(&format!("z0,{address:x},2"))
    }

    /// Runs the guest. Until [`Gdb::stop`], the stub answers nothing.
    pub fn resume(&mut self) -> Result<()> {
        self.send("c")
    }

    pub fn stop(&mut self) -> Result<()> {
        self.0.get_mut().write_all(&[3])?;
        self.reply().map(drop)
    }

    fn order(&mut self, packet: &str) -> Result<()> {
        let reply = self.call(packet)?;
        ensure!(reply == "OK", "QEMU answered {packet} with {reply:?}");
        Ok(())
    }

    fn call(&mut self, packet: &str) -> Result<String> {
        self.send(packet)?;
        self.reply()
    }

    fn send(&mut self, packet: &str) -> Result<()> {
        let sum = packet.bytes().fold(0, u8::wrapping_add);
        Ok(self.0.get_mut().write_all(format!("${packet}#{sum:02x}").as_bytes())?)
    }

    fn reply(&mut self) -> Result<String> {
        let mut receive = || {
            let mut body = Vec::new();
            self.0.skip_until(b'$')?;
            self.0.read_until(b'#', &mut body)?;
            body.pop();
            self.0.read_exact(&mut [0; 2])?;
            self.0.get_mut().write_all(b"+")?;
            anyhow::Ok(String::from_utf8(body)?)
        };
        // After a missed reply no later one can be trusted, nor is it worth waiting for.
        let reply = receive().inspect_err(|_| _ = self.0.get_ref().shutdown(Shutdown::Both));
        reply.context("QEMU gave no reply")
    }
}
