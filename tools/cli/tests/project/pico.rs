//! The Pico, wired as its owner chooses.

use tinpan_build::Target;

use crate::user::User;

const WIRING: &str = "
use tinpan_game::native::{Rotation, Wiring, wiring};

wiring!(Wiring { clock: 6, data: 7, sound: 26, rotation: Rotation::Deg270, ..Wiring::DEFAULT }
    .with_keys(&[(Key::A, 15), (Key::L, 4)]));

#[entry]";

#[test]
#[ignore = "needs rp2040js; `cargo xtask test` runs it"]
fn a_pico_with_other_pins_plays_draws_and_reacts() {
    let user = User::of_the_checkout().with_project("wired");
    user.edit("#[entry]", WIRING);
    user.edit(
        "let angle",
        "if machine.keys.just_pressed(Key::L) { graphics.scene().background = Color::rgb(0, 255, 0) }
        let angle",
    );
    let pico = Target::named("pico").unwrap();
    user.plays_for(pico, 0.4, " --press L@0.2 --screenshot a.png");
    let rgb = user.picture("a.png");
    assert_eq!(rgb.len(), 240 * 240 * 3);
    assert_eq!([&rgb[..3], &rgb[rgb.len() - 3..]], [[0, 255, 0]; 2]);
    let errors = user.fails("run --target pico --press B@0.1");
    assert!(errors.contains("no pin for the key B"), "{errors}");

    user.edit("sound: 26", "sound: 4");
    let errors = user.fails("build --target pico");
    assert!(errors.contains("one pin has two uses"), "{errors}");
}
