//! Someone with a `tinpan` command and a folder outside the checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tinpan_build::elf::Elf;
use tinpan_build::{Target, files, process};

pub struct User {
    program: PathBuf,
    home: TempDir,
    /// The working folder.
    folder: PathBuf,
}

impl User {
    /// `home` is above every project, so cargo reads a `.cargo/config.toml` in it.
    pub fn new(program: PathBuf, home: TempDir) -> Self {
        let folder = home.path().join("mes jeux d'été");
        fs::create_dir(&folder).unwrap();
        Self { program, home, folder }
    }

    pub fn of_the_checkout() -> Self {
        Self::new(env!("CARGO_BIN_EXE_tinpan").into(), tempfile::tempdir().unwrap())
    }

    /// Makes a project and goes into it. Each test's has another name, as they share a `target`.
    pub fn with_project(mut self, name: &str) -> Self {
        let errors = self.succeeds(&format!("new {name} --target gba")).1;
        assert!(!errors.contains("warning"), "{errors}");
        self.folder.push(name);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, old: &str, new: &str) {
        let source = self.text("src/main.rs");
        assert!(source.contains(old), "{old}");
        fs::write(self.path("src/main.rs"), source.replace(old, new)).unwrap();
    }

    pub fn replace_asset(&self, own: &str, bundled: &str) {
        let content = fs::read(files::sdk_root().join("assets").join(bundled)).unwrap();
        fs::write(self.path("assets").join(own), content).unwrap();
    }

    /// Whether it succeeded, and its standard output and error.
    pub fn run(&self, words: &str) -> (bool, String, String) {
        let mut tinpan = Command::new(&self.program);
        tinpan.current_dir(&self.folder).args(words.split(' '));
        // `core` and the other crates for each machine are compiled there already.
        tinpan.env("CARGO_TARGET_DIR", files::sdk_root().join("target"));
        let output = tinpan.env("TMPDIR", self.home.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.success(), text(output.stdout), text(output.stderr))
    }

    /// Runs cargo itself, with no display. Gives whether it succeeded, and all that it printed.
    pub fn cargo(&self, words: &str) -> (bool, String) {
        let mut cargo = process::rust_tool("cargo");
        cargo.current_dir(&self.folder).args(words.split(' '));
        cargo.env_remove("DISPLAY").env_remove("DEFMT_LOG");
        // With the checkout's own setting, most of other people's crates are compiled there already.
        cargo.env("CARGO_TARGET_DIR", files::sdk_root().join("target"));
        let output = cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    pub fn succeeds(&self, words: &str) -> (String, String) {
        let (success, output, errors) = self.run(words);
        assert!(success, "{words}: {errors}");
        (output, errors)
    }

    pub fn fails(&self, words: &str) -> String {
        let (success, output, errors) = self.run(words);
        assert!(!success && output.is_empty(), "{words}: {output}");
        errors
    }

    /// The lock file up to its unused patches, which cargo lists in any order.
    fn locked_packages(&self) -> String {
        self.text("Cargo.lock").split("[[patch.unused]]").next().unwrap().to_owned()
    }

    pub fn samples(&self, name: &str) -> Vec<i16> {
        let wav = hound::WavReader::open(self.path(name)).unwrap();
        wav.into_samples().map(Result::unwrap).collect()
    }

    /// The red, green and blue bytes of a screenshot.
    pub fn picture(&self, name: &str) -> Vec<u8> {
        let mut png = png::Decoder::new(File::open(self.path(name)).unwrap()).read_info().unwrap();
        let mut rgb = vec![0; png.output_buffer_size()];
        png.next_frame(&mut rgb).unwrap();
        rgb
    }

    /// Runs the project, compares its sound with the song, and gives the figures.
    pub fn plays(&self, target: &Target, more: &str) -> serde_json::Value {
        let (figures, log) = self.plays_for(target, 2.0, more);
        assert!(log.contains("Press A for a sound"), "{}: {log}", target.name);
        figures
    }

    /// The same for any program and time. It also gives the log.
    pub fn plays_for(
        &self,
        target: &Target,
        seconds: f64,
        more: &str,
    ) -> (serde_json::Value, String) {
        let (name, lock_file) = (target.name, self.locked_packages());
        let shared = format!("--target {name} --seconds {seconds}");
        let (figures, log) =
            self.succeeds(&format!("run {shared} --headless --json --wav a.wav{more}"));
        assert!(!log.contains(") generated "), "{name}: {log}");
        assert_eq!(self.locked_packages(), lock_file);
        let figures: serde_json::Value = serde_json::from_str(&figures).unwrap();
        assert_eq!(figures["underruns"], 0, "{figures}");
        assert!(figures["load_mean_pct"].as_f64() > Some(0.0), "{figures}");
        if !target.is_desktop() {
            let folder = Path::new(figures["image"].as_str().unwrap()).parent().unwrap();
            let elf = folder.join(self.folder.file_name().unwrap()).with_extension("elf");
            let elf = fs::read(elf).unwrap();
            let symbols = Elf::parse(&elf).unwrap().code_symbols();
            let heap = symbols.iter().find(|(_, symbol)| symbol.contains("tinpan_runtime"));
            assert_eq!(heap, None, "{name}: a program that allocates nothing has a heap");
        }

        self.succeeds(&format!("render assets/song.mod {shared} -o b.wav"));
        let (played, rendered) = (self.samples("a.wav"), self.samples("b.wav"));
        assert_eq!(played.len(), rendered.len(), "{name}");
        if name.starts_with("atari") {
            // Hatari filters the sound, so only its level can be the same.
            let level = |sound: &[i16]| sound.iter().map(|&it| f64::from(it).abs()).sum::<f64>();
            let ratio = level(&played) / level(&rendered);
            assert!((0.7..1.4).contains(&ratio), "{name}: {ratio}");
        } else if name == "dreamcast" {
            tinpan_emulators::media::check_notes(&played, &rendered).unwrap();
        } else {
            assert_eq!(played.iter().zip(&rendered).position(|(a, b)| a != b), None, "{name}");
        }
        (figures, log)
    }

    pub fn plays_and_draws(&self, target: &Target) {
        if target.mesh_limit.is_none() {
            self.plays(target, "");
            return;
        }
        let figures = self.plays(target, " --screenshot a.png");
        assert!(figures["fps"].as_f64() > Some(3.0), "{figures}");
        let rgb = self.picture("a.png");
        // The ring is orange, on blue.
        let orange = rgb.chunks(3).filter(|pixel| pixel[0] > pixel[2]).count();
        let percent = 100 * orange / (rgb.len() / 3);
        assert!((3..60).contains(&percent), "{}: the ring covers {percent}%", target.name);
    }
}
