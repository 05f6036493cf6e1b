//! Rebuilds a crate when a file that it includes has changed, whatever the file's date.
//!
//! Cargo rebuilds only for a file that is newer than the last build, and one that was unpacked,
//! moved or restored from a backup is often older. rustc lists what each crate read in a `.d` file.
//! Beside that goes a hash of all those that are not Rust source. When it no longer matches, the
//! crate's outputs are deleted, and cargo makes them again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;

/// Runs `build`, which leaves its crates in the folder `deps`.
pub(crate) fn guard<T>(deps: &Path, build: impl FnOnce() -> T) -> Result<T> {
    for unit in units(deps) {
        if fs::read_to_string(unit.stamp()).is_ok_and(|old| old != unit.hash()) {
            // An output that is missing already has the same effect.
            unit.outputs.iter().for_each(|output| _ = fs::remove_file(output));
        }
    }
    let outcome = build();
    // Even after a failure, since some crates may have been built.
    units(deps).try_for_each(|unit| files::update(&unit.stamp(), unit.hash()))?;
    Ok(outcome)
}

/// One compilation of a crate that includes files.
struct Unit {
    list: PathBuf,
    outputs: Vec<PathBuf>,
    assets: Vec<PathBuf>,
}

fn units(deps: &Path) -> impl Iterator<Item = Unit> {
    let paths = fs::read_dir(deps).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "d")).filter_map(Unit::read)
}

impl Unit {
    /// The list has a line `OUTPUT: INPUTS` for each output, and `INPUT:` for each input.
    fn read(list: PathBuf) -> Option<Self> {
        let (mut outputs, mut assets) = (Vec::new(), Vec::new());
        for line in fs::read_to_string(&list).ok()?.lines().filter(|line| !line.starts_with('#')) {
            if let Some(input) = line.strip_suffix(':') {
                assets.push(PathBuf::from(input.replace("\\ ", " ")));
            } else if let Some((output, _)) = line.split_once(": ") {
                // By its name alone, so that nothing outside this folder is ever deleted.
                outputs.push(list.with_file_name(Path::new(output).file_name()?));
            }
        }
        outputs.retain(|output| *output != list);
        // The macros give whole paths. Others start at a folder that only cargo knows.
        assets.retain(|it| it.is_absolute() && it.extension().is_none_or(|it| it != "rs"));
        (!assets.is_empty()).then_some(Self { list, outputs, assets })
    }

    fn stamp(&self) -> PathBuf {
        self.list.with_extension("assets")
    }

    fn hash(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.assets.iter().for_each(|asset| fs::read(asset).ok().hash(&mut hasher));
        format!("{:016x}", hasher.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_goes_only_when_the_content_of_its_asset_changes() {
        let folder = tempfile::tempdir().unwrap();
        let [list, output, asset] = ["a.d", "a", "my song.mod"].map(|it| folder.path().join(it));
        let escaped = asset.display().to_string().replace(' ', "\\ ");
        let rules = format!(
            "{}: src/a.rs {escaped}\n\n{}: src/a.rs {escaped}\n\nsrc/a.rs:\n{escaped}:\n",
            list.display(),
            output.display()
        );
        let is_fresh_with = |content| {
            fs::write(&asset, content).unwrap();
            let build = || {
                let is_fresh = output.exists();
                fs::write(&list, &rules).and(fs::write(&output, "")).unwrap();
                is_fresh
            };
            guard(folder.path(), build).unwrap()
        };
        assert_eq!(["one", "one", "two", "two"].map(is_fresh_with), [false, true, false, true]);
    }
}
