//! A project on this computer, by plain cargo commands and by `--target desktop`.

use std::fs;

use tinpan_build::Target;

use crate::user::User;

const TEST: &str = r#"
#[cfg(test)]
mod tests {
    #[test]
    fn the_song_has_four_channels() {
        defmt::info!("{} channels", super::SONG.channels());
        assert_eq!(vec![super::SONG.channels()], [4]);
    }
}
"#;

#[test]
#[ignore = "builds the SDK again; `cargo xtask pre-release` runs it"]
fn cargo_checks_tests_and_runs_a_project_with_no_flags() {
    let user = User::of_the_checkout().with_project("plain");
    let cargo = |words, is_to_succeed| {
        let (success, printed) = user.cargo(words);
        assert!(success == is_to_succeed && !printed.contains("warning"), "{words}: {printed}");
        printed
    };
    let template = user.text("src/main.rs");
    let released =
        template.replace("#![cfg_attr(not(test), no_std, no_main)]", "#![no_std]\n#![no_main]");
    assert_ne!(released, template);
    let write =
        |source: &str, more| fs::write(user.path("src/main.rs"), [source, more].concat()).unwrap();

    write(&template, TEST);
    cargo("check", true);
    let printed = cargo("test -- --nocapture", true);
    assert!(printed.contains("1 passed") && printed.contains("INFO 4 channels"), "{printed}");

    write(&released, "");
    cargo("test", true);
    if cfg!(target_os = "linux") {
        assert!(cargo("run", false).contains("there is no display"));
    }
    write(&released, TEST);
    assert!(cargo("test", false).contains("keeps this crate's tests from running"));
}

#[test]
#[ignore = "builds the SDK again; `cargo xtask pre-release` runs it"]
fn the_desktop_plays_and_draws_as_itself_and_as_a_machine() {
    let user = User::of_the_checkout().with_project("desk");
    for (name, size) in [("desktop", (320, 240)), ("desktop-atari-ste", (160, 100))] {
        user.plays_and_draws(Target::named(name).unwrap());
        let png = png::Decoder::new(fs::File::open(user.path("a.png")).unwrap());
        assert_eq!(png.read_info().unwrap().info().size(), size);
    }

    let faults = r#"
        assert!(!machine.keys.is_held(Key::B), "too keen");
        if machine.keys.is_held(Key::Start) {
            extern crate std;
            std::process::abort();
        }
        let angle"#;
    user.edit("let angle", faults);
    let errors = user.fails("run --target desktop --press B@0.1");
    assert!(errors.contains("panic: src/main.rs:") && errors.contains("too keen"), "{errors}");
    let errors = user.fails("run --target desktop --press Start@0.1");
    assert!(errors.contains("crash: the program died"), "{errors}");
}
