//! Follows docs/tutorial.md as its reader does.

use std::fs;

use tinpan_build::files;

use crate::user::User;

/// Each of the program's parts ends where the next of these starts.
const PART_ENDS: [(&str, &str); 4] = [
    ("// Files", "#[entry]"),
    ("// Start", "loop {"),
    ("// Move", "// Draw"),
    ("// Draw", "machine.frames.present"),
];

/// The language and the text of each block of code.
fn blocks(section: &str) -> impl Iterator<Item = (&str, &str)> {
    section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn each_step_compiles_and_the_game_can_be_played() {
    let user = User::of_the_checkout().with_project("rings");
    let tutorial = fs::read_to_string(files::sdk_root().join("docs/tutorial.md")).unwrap();
    let steps = tutorial.split("\n## ").filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    for step in steps {
        for (language, text) in blocks(step) {
            match (language, PART_ENDS.iter().find(|(part, _)| text.starts_with(part))) {
                ("obj", _) => fs::write(user.path("assets/ship.obj"), text).unwrap(),
                (_, Some((part, end))) => user.edit(end, &format!("{}{end}", &text[part.len()..])),
                (_, None) => fs::write(user.path("src/main.rs"), text).unwrap(),
            }
        }
        let (success, output) = user.cargo("check");
        assert!(success, "{step}: {output}");
    }

    let command = tutorial.lines().find(|line| line.starts_with("tinpan run --headless")).unwrap();
    let log = user.succeeds(command.trim_start_matches("tinpan ")).1;
    let scores: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("INFO score ")).collect();
    assert_eq!(scores, ["1, lives 3", "2, lives 3", "2, lives 2", "2, lives 1", "2, lives 0"]);
    let rgb = user.picture("last.png");
    let middle = &rgb[3 * 240 * 70..3 * 240 * 90];
    assert!(middle.chunks(3).filter(|pixel| pixel == &[255; 3]).count() > 300, "no GAME OVER");
}
