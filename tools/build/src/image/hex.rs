//! Intel HEX, which a micro:bit's drive and every flashing tool take.

use anyhow::Result;
use ihex::Record;

use crate::elf::Elf;

const RECORD_BYTES: u32 = 16;

pub(crate) fn file(elf: &[u8], _name: &str) -> Result<Vec<u8>> {
    let (mut records, mut page) = (Vec::new(), None);
    for segment in Elf::parse(elf)?.segments()? {
        let (mut address, mut data) = (segment.address, segment.data);
        while !data.is_empty() {
            // Aligned, a record never crosses from one 64 KB page to the next.
            let room = (RECORD_BYTES - address % RECORD_BYTES) as usize;
            let (value, rest) = data.split_at(room.min(data.len()));
            let upper = (address >> 16) as u16;
            if page.replace(upper) != Some(upper) {
                records.push(Record::ExtendedLinearAddress(upper));
            }
            records.push(Record::Data { offset: address as u16, value: value.to_vec() });
            (address, data) = (address + value.len() as u32, rest);
        }
    }
    records.push(Record::EndOfFile);
    Ok(ihex::create_object_file_representation(&records)?.into_bytes())
}
