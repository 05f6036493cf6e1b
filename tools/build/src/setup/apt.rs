//! Tools that come as Debian and Ubuntu packages.

use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, process, progress};

/// Something from outside Rust that a target needs.
#[derive(Debug)]
pub struct Tool {
    /// The package that provides it.
    pub apt: &'static str,
    /// How to tell that it is there, however it was installed.
    pub evidence: Evidence,
}

/// What an installed tool leaves on the system.
#[derive(Debug)]
pub enum Evidence {
    /// A program of this name.
    Program(&'static str),
    /// A shared library of this name.
    Library(&'static str),
    /// A library to link against. Its package leaves the loader's list as it was.
    Linkable(&'static str),
    /// A program's plug-in, at this path in a folder of libraries. Only Linux packages them apart.
    Module(&'static str),
}

impl Tool {
    fn is_present(&self) -> bool {
        match self.evidence {
            Evidence::Program(name) => process::find(name).is_some(),
            Evidence::Library(name) => {
                let ldconfig = process::find("ldconfig").map(Command::new);
                let known = ldconfig.and_then(|mut list| process::output(list.arg("-p")).ok());
                known.is_some_and(|known| known.split_whitespace().any(|word| word == name))
            }
            Evidence::Linkable(name) => {
                let found =
                    process::output(Command::new("cc").arg(format!("-print-file-name={name}")));
                found.is_ok_and(|path| Path::new(path.trim_end()).is_absolute())
            }
            Evidence::Module(path) => {
                let own = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
                let is_in = |folder| Path::new(folder).join(path).exists();
                !cfg!(target_os = "linux")
                    || [&own, "/usr/lib64", "/usr/lib"].into_iter().any(is_in)
            }
        }
    }
}

fn missing(tools: &[Tool]) -> Vec<&Tool> {
    tools.iter().filter(|tool| !tool.is_present()).collect()
}

fn describe(tools: &[&Tool]) -> String {
    let describe = |tool: &&Tool| {
        let (Evidence::Program(name)
        | Evidence::Library(name)
        | Evidence::Linkable(name)
        | Evidence::Module(name)) = tool.evidence;
        format!("{name} (Debian package {})", tool.apt)
    };
    tools.iter().map(describe).collect::<Vec<_>>().join(", ")
}

pub(super) fn provide(tools: &[Tool]) -> Result<()> {
    if missing(tools).is_empty() {
        return Ok(());
    }
    let _lock = files::lock("set-up")?;
    let wanted = missing(tools);
    if wanted.is_empty() {
        return Ok(());
    }
    let names = describe(&wanted);
    ensure!(process::find("apt-get").is_some(), "please install {names}");
    let packages: Vec<_> = wanted.iter().map(|tool| tool.apt).collect();
    progress::step(&format!("Installing {names}"), || install(&packages))
        .with_context(|| format!("cannot install {names}"))?;
    let absent = missing(tools);
    ensure!(absent.is_empty(), "still missing after installation: {}", describe(&absent));
    Ok(())
}

fn install(packages: &[&str]) -> Result<()> {
    with_current_lists(|| {
        process::run(
            apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages),
        )
    })
}

/// Puts a package's file into `folder` without installing it.
pub(super) fn download(package: &str, folder: &Path) -> Result<()> {
    with_current_lists(|| {
        process::run(Command::new("apt-get").args(["download", "-q", package]).current_dir(folder))
    })
}

/// Package lists are absent on a fresh machine, and stale on an old one.
fn with_current_lists(attempt: impl Fn() -> Result<()>) -> Result<()> {
    attempt().or_else(|_| {
        eprintln!("Updating the package lists and trying again");
        process::run(apt_get()?.arg("update"))?;
        attempt()
    })
}

fn apt_get() -> Result<Command> {
    let is_root = process::output(Command::new("id").arg("-u"))?.trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    if !is_root {
        if !std::io::stdin().is_terminal() {
            command.arg("--non-interactive");
        }
        command.arg("env");
    }
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]);
    command.args(["-o", "DPkg::Lock::Timeout=300"]);
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absent_tools_are_named() {
        let tools = [
            Tool { apt: "cargo", evidence: Evidence::Program("cargo") },
            Tool { apt: "phantom", evidence: Evidence::Program("tinpan-phantom") },
            Tool { apt: "libphantom1", evidence: Evidence::Library("libphantom.so.1") },
        ];
        assert_eq!(
            describe(&missing(&tools)),
            "tinpan-phantom (Debian package phantom), libphantom.so.1 (Debian package libphantom1)"
        );
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_library_to_link_against_is_found_though_the_loader_does_not_list_it() {
        let is_present = |evidence| Tool { apt: "libc6-dev", evidence }.is_present();
        assert!(!is_present(Evidence::Library("libc.so")));
        assert!(is_present(Evidence::Linkable("libc.so")));
        assert!(!is_present(Evidence::Linkable("libphantom.so")));
    }
}
