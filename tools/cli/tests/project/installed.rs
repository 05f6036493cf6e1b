//! The command as `cargo install` gives it, from git and from the packaged crates.

use std::fs;
use std::path::Path;
use std::process::Command;

use tinpan_build::{Target, files, process};

use crate::user::User;

/// One machine that LLVM compiles for, and one over the bridge.
const MACHINES: [&str; 2] = ["gba", "atari-st"];

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A debug build into `home`, which reuses the checkout's builds of other people's crates.
fn cargo_install(home: &Path) -> Command {
    let mut cargo = process::rust_tool("cargo");
    cargo.current_dir(home).args(["install", "--debug", "--root"]).arg(home);
    cargo.arg("--target-dir").arg(home.join("target"));
    cargo.env("CARGO_BUILD_BUILD_DIR", files::sdk_root().join("target"));
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    for package in ["tinpan", "tinpan-build", "tinpan-emulators"] {
        cargo.arg(format!("--config=profile.dev.package.{package}.opt-level=0"));
    }
    cargo
}

/// The crates with `publish = false`, which `cargo package` does not leave out by itself.
fn unpublished() -> Vec<String> {
    let mut cargo = process::rust_tool("cargo");
    cargo.current_dir(files::sdk_root()).args(["metadata", "--no-deps", "--format-version=1"]);
    let metadata: serde_json::Value = serde_json::from_str(&output(&mut cargo)).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let unpublished = packages.filter(|package| package["publish"] == serde_json::json!([]));
    unpublished.map(|package| package["name"].as_str().unwrap().to_owned()).collect()
}

fn try_a_project(user: User, name: &str, dependency: &str) {
    let user = user.with_project(name);
    assert!(user.text("Cargo.toml").contains(dependency), "{}", user.text("Cargo.toml"));
    for machine in MACHINES {
        user.plays_and_draws(Target::named(machine).unwrap());
    }
}

#[test]
#[ignore = "installs the command; `cargo xtask pre-release` runs it"]
fn it_works_when_installed_from_git() {
    // Always the same place and, for the same files, the same commit: cargo keeps a copy of each.
    let repository = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tinpan.git");
    _ = fs::remove_dir_all(&repository);
    output(Command::new("git").args(["init", "--bare"]).arg(&repository));
    for words in ["add --all", "commit --no-verify --no-gpg-sign --message=Snapshot"] {
        let mut git = Command::new("git");
        git.current_dir(files::sdk_root()).arg("--git-dir").arg(&repository).arg("--work-tree=.");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@invalid"]);
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|key| (key, "2020-01-01T00:00Z")));
        output(git.args(words.split(' ')));
    }
    let (home, url) = (tempfile::tempdir().unwrap(), format!("file://{}", repository.display()));
    let mut install = cargo_install(home.path());
    // Cargo never sees a file in its home change, so it would reuse its builds of an earlier commit.
    // A setting of this commit's own keeps them apart. It goes to the crates under all the others,
    // and to the one whose build script notes the commit.
    let commit = output(Command::new("git").current_dir(&repository).args(["rev-parse", "HEAD"]));
    let units = 256 + u32::from_str_radix(&commit[..6], 16).unwrap();
    for package in ["tinpan", "tinpan-bridge", "tinpan-sh4-model", "tinpan-build"] {
        install.arg(format!("--config=profile.dev.package.{package}.codegen-units={units}"));
    }
    output(install.args(["--locked", "--git", &url, "tinpan-cli"]));
    try_a_project(
        User::new(home.path().join("bin/tinpan"), home),
        "from-git",
        &format!("tinpan.git\", rev = \"{}", &commit[..7]),
    );
}

#[test]
#[ignore = "installs the command; `cargo xtask pre-release` runs it"]
fn it_works_when_installed_from_the_packaged_crates() {
    let home = tempfile::tempdir().unwrap();
    let mut package = process::rust_tool("cargo");
    package.current_dir(files::sdk_root()).args(["package", "--workspace", "--allow-dirty"]);
    package.args(unpublished().iter().flat_map(|name| ["--exclude", name]));
    output(package.args(["--no-verify", "--target-dir"]).arg(home.path()));

    // The unpacked crates stand in for the registry's.
    let mut patches = String::from("[patch.crates-io]\n");
    let suffix = concat!("-", env!("CARGO_PKG_VERSION"));
    for entry in fs::read_dir(home.path().join("package")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.file_name().unwrap().to_str().unwrap();
        if let Some(name) = file.strip_suffix(&format!("{suffix}.crate")) {
            output(Command::new("tar").current_dir(&home).arg("-xzf").arg(&path));
            patches += &format!("{name}.path = '{name}{suffix}'\n");
        }
    }
    fs::create_dir(home.path().join(".cargo")).unwrap();
    let configure = |text| fs::write(home.path().join(".cargo/config.toml"), text).unwrap();
    configure(patches.clone());
    output(cargo_install(home.path()).args(["--path", &format!("tinpan-cli{suffix}")]));

    for tool in ["tinpan-cli", "tinpan-build", "tinpan-emulators", "tinpan-boards", "tinpan-bridge"]
    {
        fs::remove_dir_all(home.path().join(format!("{tool}{suffix}"))).unwrap();
        patches = patches.replace(&format!("{tool}.path = '{tool}{suffix}'\n"), "");
    }
    configure(patches);
    let dependency = concat!("version = \"=", env!("CARGO_PKG_VERSION"));
    try_a_project(User::new(home.path().join("bin/tinpan"), home), "from-crates", dependency);
}
