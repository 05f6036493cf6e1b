//! Whether a command can write its files.

use std::path::Path;

use anyhow::{Result, ensure};
use tinpan_build::SoundFormat;

/// Refuses, before any work is done, a path that cannot be written or that is the input.
pub fn check_path(output: &Path, input: &Path) -> Result<()> {
    let name = output.display();
    let has_folder = std::path::absolute(output)?.parent().is_some_and(Path::is_dir);
    ensure!(has_folder, "cannot write {name}: its folder does not exist");
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    let is_input =
        output.canonicalize().is_ok_and(|output| input.canonicalize().ok() == Some(output));
    ensure!(!is_input, "cannot write {name}: it is the input");
    Ok(())
}

/// Refuses more sound than a WAV file's 32-bit sizes can describe.
pub fn check_wav_length(output: &Path, format: &SoundFormat, seconds: f64) -> Result<()> {
    let bytes_per_second = format.frames_in(1.0) * format.channels * size_of::<i16>();
    let most = (f64::from(u32::MAX) / bytes_per_second as f64).floor() - 1.0;
    ensure!(
        seconds <= most,
        "cannot write {}: a WAV file at this rate holds {most} s, not {seconds:.0}; use --seconds",
        output.display()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use tinpan::Hertz;
    use tinpan::mixer::{Linear, Wide};

    use super::*;

    #[test]
    fn a_wav_file_ends_short_of_four_gigabytes() {
        let format = SoundFormat::new::<Wide, [i16; 2], Linear>(Hertz::new(192_000));
        let check = |seconds| check_wav_length(Path::new("long.wav"), &format, seconds);
        assert!(check(5591.0).is_ok());
        assert!(check(5593.0).unwrap_err().to_string().contains("long.wav"));
    }
}
