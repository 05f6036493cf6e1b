//! The dashboard as Chromium lays it out.

use std::path::Path;

use serde_json::{Value, json};
use tinpan_build::{files, process, setup};
use tinpan_report::page;

use crate::hostile;

/// One red pixel, and two samples of silence.
const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
const WAV: &str = "UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQQAAAAAAAAA";

/// Runs in a frame round the page, since a window cannot be as narrow as a phone.
const PROBE: &str = r#"<script>onload = () => {
  const page = frames[0].document, root = page.documentElement;
  const lightness = element => +frames[0].getComputedStyle(element).color.match(/\d+/)[0];
  document.title = JSON.stringify({
    overflow: root.scrollWidth - root.clientWidth,
    columns: new Set([...page.querySelectorAll('.card')].map(it => it.offsetLeft)).size,
    pictures: [...page.images].filter(it => it.naturalWidth == 1).length,
    players: [...page.querySelectorAll('audio')].filter(it => it.offsetHeight > 0).length,
    fetched: frames[0].performance.getEntriesByType('resource').length,
    text_lightness: lightness(page.body),
    scripts: page.scripts.length,
    shows_hostile_text: page.body.innerText.includes('<b>"x" & |'),
  });
}</script>"#;

/// The committed baseline, with a demo on its first machine and a board whose names are markup.
fn dashboard() -> String {
    let mut results = tinpan_report::read(&files::sdk_root().join("hil/baseline.json")).unwrap();
    let showcase = json!({"screenshot_png": PNG, "sound_wav": WAV, "split_pct": [["mixer", 5.0]],
        "sound_load_pct": [1.0, 2.0], "rom_bytes": 1, "ram_bytes": 1});
    results.results[0].showcase = serde_json::from_value(showcase).unwrap();
    results.results.extend(hostile().results);
    page::html(&results, &[])
}

fn lay_out(width: u32, is_dark: bool) -> Value {
    // A browser that is packaged as a snap cannot read the system's temporary folder.
    let folder = tempfile::tempdir_in(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let page = dashboard();
    let page = html_escape::encode_double_quoted_attribute(&page);
    let file = folder.path().join("frame.html");
    let frame = format!(
        r#"<meta charset="utf-8">{PROBE}<iframe width="{width}" srcdoc="{page}"></iframe>"#
    );
    files::write(&file, frame).unwrap();
    let mut browser = setup::browser().unwrap();
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--log-level=3",
    ]);
    browser.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)));
    browser.arg(format!("--user-data-dir={}", folder.path().display()));
    let dom = process::output(browser.arg("--dump-dom").arg(&file)).unwrap();
    let title = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    serde_json::from_str(title).unwrap()
}

#[test]
#[ignore = "needs Chromium; `cargo xtask test` runs it"]
fn the_page_fits_a_phone_and_a_desk_in_light_and_dark() {
    for (width, is_dark, columns) in [(360, true, 1), (1280, false, 4)] {
        let expected = json!({
            "overflow": 0, "columns": columns, "pictures": 1, "players": 2, "fetched": 0,
            "text_lightness": if is_dark { 255 } else { 0 }, "scripts": 0, "shows_hostile_text": true,
        });
        assert_eq!(lay_out(width, is_dark), expected, "{width} pixels wide");
    }
}
