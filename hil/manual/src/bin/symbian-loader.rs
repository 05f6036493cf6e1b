#![no_std]
#![no_main]

use tinpan::sample::Aligned;
use tinpan_symbian::prelude::*;

fn prepare(file: &[u8]) -> Result<usize, tinpan::ModError> {
    // From docs/assets.md:
    let mut buffer = Aligned([0; 64 * 1024]); // At least Song::prepared_size(file)?.
    let song = Song::from_mod(file, &mut buffer)?;
    // End of the quotation.
    Ok(song.channels())
}

#[entry]
fn main(_phone: Phone) -> ! {
    assert!(matches!(prepare(include_bytes!("../../assets/boss.s3m")), Ok(4)));
    defmt::println!("@done");
    tinpan_symbian::phone::halt()
}
