//! The page, the exports, merging, the history and the gate.

mod browser;

use std::fs;

use serde_json::{Value, json};
use tinpan_hil::results::Results;
use tinpan_report::{export, gate, history, manual, page};

const HOSTILE: &str = "<b>\"x\" & | *y*\u{1}";

fn passed(case: &str, figures: Value) -> Value {
    let mut result = json!({"target": "gba", "case": case, "status": "pass", "runner": "mgba", "clock": "emulated"});
    result.as_object_mut().unwrap().extend(figures.as_object().unwrap().clone());
    result
}

fn results(commit: &str, results: Value) -> Results {
    serde_json::from_value(json!({"schema": 1, "commit": commit, "results": results})).unwrap()
}

fn mix(commit: &str, cycles: f64) -> Results {
    results(commit, json!([passed("mix/mono/8v/step1.0", json!({"cycles_per_item": cycles}))]))
}

fn hostile() -> Results {
    let showcase = json!({"screenshot_png": HOSTILE, "sound_wav": HOSTILE, "split_pct": [[HOSTILE, 5.0]],
        "sound_load_pct": [1.0, 2.0], "rom_bytes": 1, "ram_bytes": 1});
    let result = |status| {
        json!({"target": HOSTILE, "board": HOSTILE, "case": HOSTILE, "status": status,
        "reason": HOSTILE, "runner": HOSTILE, "clock": "hardware", "log": [HOSTILE], "showcase": showcase})
    };
    results(HOSTILE, json!([result("fail"), result("skipped"), result("pass")]))
}

#[test]
fn names_reasons_and_logs_stay_text() {
    let page = page::html(&hostile(), &[]);
    assert!(!page.contains("<b>\"") && !page.contains("\"x\""));
    assert!(
        page.contains("<details class=\"fail\">") && page.contains("<details class=\"skipped\">")
    );

    let junit = export::junit(&hostile());
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("message"), HOSTILE.strip_suffix('\u{1}'));
    assert_eq!(junit.descendants().filter(|node| node.has_tag_name("skipped")).count(), 1);

    assert!(export::summary(&hostile()).contains(r#"\<b\>\"x\" \& \| \*y\* "#));
}

#[test]
fn the_page_plots_families_and_peers_and_loads_nothing() {
    let sweep = [2, 4, 8].map(|voices| {
        passed(
            &format!("mix/mono/{voices}v/step1.0"),
            json!({"cycles_per_item": 8.63, "load_mean_pct": voices}),
        )
    });
    let page = page::html(&results("abc", json!(sweep)), &[]);
    for text in
        ["3 of 3 cases pass", "gba mix/mono/step1.0, by voices", "Maxmod", ">8.63<", ">emulated<"]
    {
        assert!(page.contains(text), "{text}");
    }
    assert_eq!(page.matches("<circle").count(), 3);
    assert!(!page.contains("<script") && !page.contains("http"));
}

fn song(target: &str, case: &str, mean: f64) -> Value {
    passed(case, json!({"target": target, "load_mean_pct": mean, "load_peak_pct": mean + 1.0}))
}

#[test]
fn a_plot_by_rate_keeps_to_one_mixer() {
    let cases = [("12khz", 31.0), ("25khz", 21.0), ("25khz/exact", 56.0), ("50khz", 26.0)]
        .map(|(case, mean)| song("atari-ste", &format!("song/4ch/{case}"), mean));
    let page = page::html(&results("abc", json!(cases)), &[]);
    let points = |title: &str| {
        let plot = page.split_once(title).unwrap().1.split_once("</figure>").unwrap().0;
        Vec::from_iter(plot.split("<title>").skip(1).map(|rest| rest.split_once('<').unwrap().0))
    };
    assert_eq!(points("song/4ch, by rate"), ["25 kHz: 21.0", "50 kHz: 26.0"]);
    assert_eq!(points("song/4ch/exact, by rate"), ["12 kHz: 31.0", "25 kHz: 56.0"]);
}

#[test]
fn the_readme_and_the_page_lead_with_defaults_and_name_other_modes() {
    let game = passed("game", json!({"fps": 59.73, "load_mean_pct": 6.0, "load_peak_pct": 9.0}));
    let (default, fast) = (song("gba", "song/4ch", 4.8), song("gba", "song/4ch/fast", 3.9));
    let not_default = song("dreamcast", "song/4ch", 2.5);
    let results = results("abc", json!([fast, default, game, not_default]));

    let old = include_str!("../../../../README.md");
    let new = manual::readme(old, &results).unwrap();
    assert!(new.contains("| gba | 59.7 | 6.0% | 9.0% | emulated |\n"), "{new}");
    assert!(new.contains("stereo | 4.8%, 5.8% | fast-mixer: 3.9%, 4.9% | emulated |\n"), "{new}");
    assert!(!new.contains("| dreamcast |") && new.ends_with(&old[old.len() - 200..]));
    assert_eq!(manual::readme(&new, &results).unwrap(), new);
    assert!(manual::readme("# No marks\n", &results).is_err());

    let page = page::html(&results, &[]);
    assert!(page.find("<td>59.7</td>").unwrap() < page.find("class=\"card\"").unwrap());
}

#[test]
fn a_live_peer_has_the_figure_of_its_own_case_in_the_same_run() {
    let load = |case, percent: f64| passed(case, json!({"load_mean_pct": percent}));
    let (ours, theirs) = (load("agb/song/4ch", 7.0), load("peer/agb/song/4ch", 21.46));
    let bar = ">live</span></span><b>21.5";
    assert!(page::html(&results("abc", json!([ours, theirs])), &[]).contains(bar));
    assert!(!page::html(&results("abc", json!([ours])), &[]).contains(">live</span>"));
}

#[test]
fn the_benchmark_exports_have_their_tools_shapes() {
    let results =
        results("abc", json!([passed("demo", json!({"fps": 50.0})), passed("check", json!({}))]));
    assert_eq!(export::bencher(&results), json!({"gba demo": {"fps": {"value": 50.0}}}));
    let entry = json!({"name": "gba demo frame_time", "unit": "ms", "value": 20.0, "extra": "emulated, mgba"});
    assert_eq!(export::benchmark_action(&results), json!([entry]));
}

#[test]
fn hosts_merge_unless_they_differ_in_commit_or_overlap() {
    let folder = tempfile::tempdir().unwrap();
    let on_board = results("abc", json!([passed("mix/mono/8v/step1.0", json!({"board": "desk"}))]));
    let [first, board, later] = [("a", mix("abc", 8.0)), ("b", on_board), ("c", mix("def", 8.0))]
        .map(|(name, results)| {
            tinpan_report::publish(&results, &[], &folder.path().join(name)).unwrap();
            folder.path().join(name).join("results.json")
        });
    assert_eq!(tinpan_report::merge(&[first.clone(), board]).unwrap().results.len(), 2);
    let error = |other| tinpan_report::merge(&[first.clone(), other]).unwrap_err().to_string();
    assert!(error(later).contains("is of commit def"));
    assert!(error(first.clone()).contains("has gba mix/mono/8v/step1.0 too"));
}

#[test]
fn runs_at_once_all_reach_the_history() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/history.jsonl");
    std::thread::scope(|scope| {
        for run in 0..16 {
            scope.spawn(move || history::append(path, &mix(&format!("c{run}"), 8.0)).unwrap());
        }
    });
    let runs = history::append(path, &mix("last", 9.0)).unwrap();
    assert_eq!(runs.len(), 17);
    assert!(page::html(&mix("last", 9.0), &runs).contains("<title>last: 9.0</title>"));
}

#[test]
fn a_history_of_the_first_format_opens_and_an_unknown_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.jsonl");
    let first = r#"{"schema":1,"commit":"abc","unix_time":5,"figures":{"gba demo":{"fps":30.0}}}"#;
    fs::write(&path, format!("{first}\r\n\r\n{first}")).unwrap();
    assert_eq!(
        history::append(&path, &mix("def", 8.0)).unwrap()[1].figures["gba demo"]["fps"],
        30.0
    );

    let unknown = format!("{first}\n{{\"schema\":2}}\n");
    fs::write(&path, &unknown).unwrap();
    let error = format!("{:#}", history::append(&path, &mix("def", 8.0)).unwrap_err());
    assert!(error.contains("line 2: its schema is 2"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), unknown);
}

#[test]
fn the_gate_names_what_is_over_one_percent_worse() {
    let run = |cycles: f64, code: u32, fps: f64| {
        results(
            "",
            json!([passed(
                "x",
                json!({"cycles_per_item": cycles, "code_bytes": code, "fps": fps})
            )]),
        )
    };
    let baseline = run(10.0, 1000, 50.0);
    assert_eq!(gate::regressions(&baseline, &run(10.09, 500, 60.0)), [""; 0]);
    let expected = [
        "gba x: fps is 49.00, 2.0% worse than 50.00",
        "gba x: cycles_per_item is 10.11, 1.1% worse than 10.00",
        "gba x: code_bytes is 1011.00, 1.1% worse than 1000.00",
    ];
    assert_eq!(gate::regressions(&baseline, &run(10.11, 1011, 49.0)), expected);
    assert_eq!(
        gate::regressions(&baseline, &mix("", 1.0)),
        ["gba mix/mono/8v/step1.0: not in the baseline"]
    );

    let accepted = gate::accept(Some(baseline), run(20.0, 1000, 50.0), |_, _| true).unwrap();
    assert_eq!(gate::regressions(&accepted, &run(20.0, 1000, 50.0)), [""; 0]);
    assert!(gate::accept(Some(accepted), hostile(), |_, _| true).is_err());
}
