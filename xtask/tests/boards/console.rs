//! Boards with a load command, whose serial port is a pseudo-terminal.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serialport::{SerialPort, TTYPort};
use tinpan_emulators::runners::gba_link_port;

use crate::{Lab, SPAWNING};

const CASE: &str = "mix/mono/8v/step1.0";

/// The console's end, and the host's, which is kept open as a real port's driver would be.
fn cable() -> (TTYPort, TTYPort) {
    let _no_spawns = SPAWNING.lock().unwrap();
    let (console, mut host) = TTYPort::pair().unwrap();
    host.set_exclusive(false).unwrap();
    // Unlike the original, a clone is not inherited, so dropping it cuts the cable.
    (console.try_clone_native().unwrap(), host)
}

fn entry(name: &str, load: &str, port: &TTYPort, extra: &str) -> String {
    let serial = port.name().unwrap();
    format!("[boards.{name}]\ntarget = 'gba'\nload = {load}\nserial = '{serial}'\n{extra}\n")
}

/// Waits until a load command has made the file; false if the run ends first.
fn is_loaded(file: &Path, is_over: &AtomicBool) -> bool {
    while !file.exists() && !is_over.load(Relaxed) {
        std::thread::sleep(Duration::from_millis(10));
    }
    file.exists()
}

#[test]
#[ignore = "needs mGBA; `cargo xtask test` runs it"]
fn a_gba_reports_through_its_link_port_and_a_bad_cable_is_told() {
    let [(mut live, a), (mut shared, b), (mut garbled, c), (mut pulled, d)] =
        [(); 4].map(|_| cable());
    let link = |name| format!("['ln', '-s', '{{image}}', '{name}.gba']");
    let shares = "['sh', '-c', 'test -c \"$1\" && ln -s \"$0\" shared.gba', '{image}', '{serial}']";
    let lab = Lab::new(
        &[
            entry("live", &link("live"), &a, "emulated = true"),
            entry("shared", shares, &b, "emulated = true"),
            entry("garbled", &link("garbled"), &c, "emulated = true"),
            entry("pulled", &link("pulled"), &d, "emulated = true"),
        ]
        .concat(),
    );
    let is_over = &AtomicBool::new(false);
    let cartridge = |name| Some(lab.path(name)).filter(|file| is_loaded(file, is_over));
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            live.write_all(b"Loader 1.0\r\n\xff\xff\0").unwrap();
            let mut log = Vec::new();
            gba_link_port(&cartridge("live.gba")?, |bytes| {
                log.extend_from_slice(bytes);
                live.write_all(bytes).unwrap();
                !lab.path("shared.gba").exists() && !is_over.load(Relaxed)
            })
            .unwrap();
            // The others replay it. The end of an earlier image's log must not be taken for this.
            shared.write_all(&[b"ok\r\n", &log[log.len() / 2..], &log].concat()).unwrap();
            cartridge("garbled.gba")?;
            garbled.write_all(&[&log[..log.len() / 2], b"\0\xff\xff\x7c\0"].concat()).unwrap();
            cartridge("pulled.gba")?;
            pulled.write_all(&log[..log.len() / 2]).unwrap();
            drop(pulled);
            Some(())
        });
        let boards = "--board live --board shared --board garbled --board pulled";
        let outcome = lab.hil(&format!("--target gba {boards} --case {CASE}"));
        is_over.store(true, Relaxed);
        outcome
    });
    let emulator = &outcome.results[0];
    assert!(emulator["board"].is_null() && emulator["cycles_per_item"].is_f64(), "{emulator}");
    for board in ["live", "shared"] {
        for field in ["cycles_per_item", "load_mean_pct", "speedup", "clock"] {
            assert_eq!(outcome.passed(board, CASE)[field], emulator[field]);
        }
    }
    outcome.failed("garbled", CASE, "crash", "log is corrupt");
    outcome.failed("pulled", CASE, "port lost", &d.name().unwrap());
}

#[test]
#[ignore = "builds an image; `cargo xtask test` runs it"]
fn each_way_of_not_starting_has_its_own_message() {
    let (_console, port) = cable();
    let quick = "load_seconds = 1";
    let lab = Lab::new(
        &[
            entry("refused", "['false', '{image}']", &port, ""),
            entry("misspelt", "['./no such; loader', '{image}']", &port, ""),
            entry("silent", "['tail', '-c0', '-f', '{image}']", &port, quick),
            entry("stuck", "['tail', '-qc0', '-f', '{image}', '{serial}']", &port, quick),
            "[boards.absent]\ntarget = 'gba'\nload = ['true', '{image}']\nserial = './no-port'"
                .into(),
        ]
        .concat(),
    );
    let boards = "--board refused --board misspelt --board silent --board stuck --board absent";
    let outcome = lab.hil(&format!("{boards} --case {CASE} --case mix/mono/8v/loud"));
    outcome.failed("refused", CASE, "load", "`false` failed");
    outcome.failed("refused", "mix/mono/8v/loud", "not run", "`false` failed");
    outcome.failed("misspelt", CASE, "load", "cannot start `./no such; loader`");
    outcome.failed("silent", CASE, "no start", "`tail` is still running");
    outcome.failed("stuck", CASE, "load", "did not end within 1 s");
    outcome.failed("absent", CASE, "no port", "./no-port");
}
