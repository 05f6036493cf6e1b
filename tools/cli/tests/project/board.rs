//! A Cortex-M board with parts of its own, which are stand-ins that log what they are given.

use std::fs;

use crate::user::User;

const MORE_CRATES: &str = "[features]
dma = []

[dependencies]
cortex-m = '0.7'
cortex-m-rt = '0.7'
embedded-graphics-core = '0.4'
embedded-hal = '1'";

/// As the program's `Checksum`, of the samples that follow the first silence.
fn checksum(samples: &[i16]) -> u32 {
    let sound = samples.iter().skip_while(|&&sample| sample == 0).take(8000);
    sound.fold(0, |sum, &sample| sum.wrapping_mul(31).wrapping_add(sample.cast_unsigned().into()))
}

#[test]
#[ignore = "needs QEMU; `cargo xtask test` runs it"]
fn the_same_game_uses_a_boards_own_display_speaker_and_keys() {
    let user = User::of_the_checkout().with_project("parts");
    fs::write(user.path("src/board.rs"), include_str!("programs/board.rs")).unwrap();
    let manifest = user.text("Cargo.toml").replace("[dependencies]", MORE_CRATES);
    fs::write(user.path("Cargo.toml"), manifest).unwrap();
    user.edit("#[entry]", "mod board;\n\n#[entry]");
    user.edit("audio.play(&JUMP);", "audio.play(&JUMP); defmt::info!(\"jump\");");

    for (target, more) in [("cortex-m4", ""), ("cortex-m0", ",dma")] {
        user.succeeds(&format!("render assets/song.mod --target {target} --seconds 1 -o a.wav"));
        let expected = format!("sound: {}", checksum(&user.samples("a.wav")));
        // The runner counts seconds at its own clock, and these boards claim up to three times that.
        let log = user
            .succeeds(&format!("run --target {target} --seconds 3 -F tinpan-game/board{more}"))
            .1;
        assert!(log.contains(&expected), "{target}: no `{expected}` in {log}");
        assert!(log.contains("picture at (40, 56): true"), "{target}: {log}");
        assert_eq!(log.matches("INFO jump").count(), 1, "{target}: {log}");
        assert!(!log.contains("the game has no"), "{target}: {log}");
    }
}
