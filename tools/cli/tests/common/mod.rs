//! Runs `tinpan` in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder that starts with a copy of each bundled asset.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for name in ["4ch.mod", "8ch.xm", "chip.mod", "jump.wav"] {
            let asset = tinpan_build::files::sdk_root().join("assets").join(name);
            std::fs::copy(asset, sandbox.path(name)).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Words are parted by spaces, and `~` stands for a space within one.
    fn run(&self, words: &str) -> Output {
        let words = words.split(' ').map(|word| word.replace('~', " "));
        Command::new(env!("CARGO_BIN_EXE_tinpan"))
            .current_dir(&self.0)
            .args(words)
            .output()
            .unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn succeeds(&self, words: &str) -> String {
        let output = self.run(words);
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The standard error of a command that must fail, without a panic and with no result.
    pub fn fails(&self, words: &str) -> String {
        let output = self.run(words);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {output:?}");
        assert!(output.stdout.is_empty(), "{words}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(words)).unwrap()
    }

    /// The rate, channels and samples of a WAV file.
    pub fn wav(&self, name: &str) -> (u32, u16, Vec<i16>) {
        let reader = hound::WavReader::open(self.path(name)).unwrap();
        let spec = reader.spec();
        (spec.sample_rate, spec.channels, reader.into_samples().map(Result::unwrap).collect())
    }
}
