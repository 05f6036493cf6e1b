#![no_std]
#![no_main]

use tinpan::queue::Full;
use tinpan_cortex_m::rt::{entry, halt};

fn play() -> Result<(), Full> {
    // From docs/cortex-m.md:
    use tinpan_cortex_m::{output, prelude::*};

    static SONG: Song = include_song!("assets/title.mod");

    let mut audio: Audio<8, Stereo, Linear> = audio(Hertz::new(32_000));
    audio.play_song(&SONG);
    // End of the quotation.

    static ENGINE: Sound = include_sound!("assets/jump.wav");
    let (mut queue, half) = (Queue::<'static, 8, 16>::new(), &mut [0_i16; 480]);
    // From docs/cortex-m.md:
    let (mut remote, mut receiver) = queue.split(); // Queue<'static, 8, 16>: 8 voices, 15 calls

    // The game:
    let engine = remote.play_with(&ENGINE, Effect::new().looping())?;
    remote.set_pitch(engine, Ratio::semitones(3))?;
    remote.stop(engine);

    // The interrupt:
    receiver.apply(&mut audio);
    output::fill_signed(&mut audio, half);
    // End of the quotation.
    assert!(half.iter().any(|&level| level != 0));
    Ok(())
}

#[entry]
fn main() -> ! {
    assert!(play().is_ok());
    defmt::println!("@done");
    halt()
}
