//! A card for each machine.

use tinpan_hil::results::{CaseResult, Results, Showcase};

use super::{badge, escape, grid, number};

/// The inner loops that say most about a machine, and what to call their figure.
const LOOPS: [(&str, &str); 5] = [
    ("mix/mono/8v/step1.0", "cycles a voice and sample, in mono"),
    ("mix/stereo-linear/16v/step1.0", "cycles a voice and sample, in stereo"),
    ("c2p/byte", "cycles to convert a screen"),
    ("vertex/project", "cycles a vertex"),
    ("vertex/project/streamed", "cycles a vertex"),
];

pub(super) fn all(results: &Results) -> String {
    grid(results.by_place().into_iter().map(|(place, results)| card(place, &results)))
}

fn card(place: &str, results: &[&CaseResult]) -> String {
    let headline = |(case, what): &(&str, &str)| {
        let figures = &results.iter().find(|result| result.case == *case)?.figures;
        Some(format!("<li><b>{}</b> {what}</li>", number(figures.cycles_per_item?)))
    };
    let headlines: String = LOOPS.iter().filter_map(headline).collect();
    let demo = results.iter().find_map(|result| Some(demo(result, result.showcase.as_ref()?)));
    let clock = results.first().map(|result| badge(result.clock)).unwrap_or_default();
    let (place, demo) = (escape(place), demo.unwrap_or_default());
    format!(
        "<section class=\"card\"><h3>{place} {clock}</h3>{demo}<ul class=\"headlines\">{headlines}</ul></section>\n"
    )
}

fn demo(result: &CaseResult, showcase: &Showcase) -> String {
    let media = |content: &Option<String>, tag: fn(&str) -> String| {
        content.as_deref().map(|base64| tag(&escape(base64))).unwrap_or_default()
    };
    let screenshot = media(&showcase.screenshot_png, |png| {
        format!("<img alt=\"The demo's screen\" src=\"data:image/png;base64,{png}\">")
    });
    let sound = media(&showcase.sound_wav, |wav| {
        format!("<audio controls preload=\"none\" src=\"data:audio/wav;base64,{wav}\"></audio>")
    });
    let idle = 100.0 - showcase.split_pct.iter().map(|(_, share)| share).sum::<f64>();
    let parts = showcase.split_pct.iter().map(|(part, share)| (escape(part), *share));
    let (mut bar, mut legend) = (String::new(), String::new());
    for (part, share) in parts.chain([("idle".into(), idle)]).filter(|(_, share)| *share > 0.0) {
        bar += &format!("<i class=\"{part}\" style=\"width:{share:.2}%\"></i>");
        legend += &format!("<span><i class=\"{part}\"></i>{part} {}%</span> ", number(share));
    }
    let fps = result.figures.fps.map(|fps| format!("{} fps, ", number(fps))).unwrap_or_default();
    let [rom, ram] = [showcase.rom_bytes, showcase.ram_bytes].map(|bytes| bytes.div_ceil(1024));
    format!(
        "{screenshot}{sound}<div class=\"split\">{bar}</div><p class=\"legend\">{legend}</p>\
         <p class=\"faint\">{fps}{rom} KB stored, {ram} KB of RAM</p>"
    )
}
