//! `scripts/drivers.sh`, on a `PATH` where `fake_tool.sh` stands in for the system.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, Printed, assert_holds, run};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/drivers.sh");
const FAKE_TOOL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fake_tool.sh");
const COMMAND: &[&str] = &["sh", "-c", "printf '[%s]' \"$@\"; exit 7", "sh", "two words", "*"];

/// Debian with no driver, as root.
struct System {
    folder: Folder,
    settings: Vec<(&'static str, &'static str)>,
}

impl System {
    fn new(settings: &[(&'static str, &'static str)]) -> Self {
        let folder = Folder::new();
        folder.write("log", "");
        for name in ["id", "ldconfig", "sudo", "apt-cache", "apt-get"] {
            symlink(FAKE_TOOL, folder.path(name)).unwrap();
        }
        for name in ["sh", "env", "awk", "cat", "grep"] {
            symlink(Path::new("/usr/bin").join(name), folder.path(name)).unwrap();
        }
        let defaults = [("FAKE_USER_ID", "0"), ("FAKE_SYSTEM", "debian")];
        Self { folder, settings: [&defaults, settings].concat() }
    }

    fn without(self, tool: &str) -> Self {
        std::fs::remove_file(self.folder.path(tool)).unwrap();
        self
    }

    #[track_caller]
    fn run(&self, arguments: &[&str], status: i32) -> Printed {
        let (mut script, root) = (Command::new(SCRIPT), self.folder.path(""));
        script.env_clear().env("PATH", &root).env("FAKE_ROOT", &root).envs(self.settings.clone());
        run(script.args(arguments), status)
    }

    /// A line for each call of apt-get.
    fn log(&self) -> String {
        self.folder.text("log")
    }
}

#[test]
fn alone_it_installs_every_driver_and_says_how_to_select_each() {
    let debian = System::new(&[("FAKE_LIBRARIES", "libvulkan.so.1 libvulkan_lvp.so")]);
    let printed = debian.run(&[], 0);
    assert_holds(&printed.stdout, &["=lavapipe", "WGPU_BACKEND=gl", "vk_swiftshader_icd.json"]);
    let log = debian.log();
    assert_holds(&log, &["update\n", " -y ", "mesa-vulkan-drivers", "libegl1", "chromium-common"]);
    assert!(log.lines().all(|line| line.starts_with("noninteractive apt-get ")), "{log}");

    let ubuntu = System::new(&[("FAKE_SYSTEM", "ubuntu")]);
    assert!(!ubuntu.run(&[], 0).stdout.contains("SwiftShader"));
    assert!(!ubuntu.log().contains("chromium"));
}

#[test]
fn with_no_adapter_it_installs_one_and_then_runs_the_command() {
    let halves = ["libvulkan.so.1 libEGL.so.1", "libvulkan_lvp.so", "libEGL.so.1 libEGL_mesa.so.0"];
    for libraries in [""].into_iter().chain(halves) {
        let system = System::new(&[("FAKE_LIBRARIES", libraries)]);
        assert_eq!(system.run(COMMAND, 7).stdout, "[two words][*]");
        assert!(system.log().ends_with("libvulkan1 mesa-vulkan-drivers\n"), "{libraries}");
    }
}

#[test]
fn with_an_adapter_it_only_runs_the_command() {
    for libraries in ["libvulkan.so.1 libvulkan_lvp.so", "libEGL.so.1 libEGL_mesa.so.0"] {
        let system = System::new(&[("FAKE_LIBRARIES", libraries)]);
        system.folder.write("dri/swrast_dri.so", "");
        let printed = system.run(COMMAND, 7);
        assert_eq!([printed.stdout, printed.stderr, system.log()], ["[two words][*]", "", ""]);
    }
}

#[test]
fn a_user_installs_through_sudo_and_the_command_does_not_get_it() {
    let system = System::new(&[("FAKE_USER_ID", "1000")]);
    system.run(COMMAND, 7);
    let log = system.log();
    assert_eq!(
        [log.matches("sudo noninteractive apt-get").count(), log.matches("sudo").count()],
        [2; 2]
    );
}

#[test]
fn a_failed_update_does_not_stop_it() {
    let system = System::new(&[("FAKE_FAILURE", "update")]);
    assert_holds(&system.run(COMMAND, 7).stderr, &["update failed"]);
    assert_holds(&system.log(), &["install"]);
}

#[test]
fn if_it_cannot_install_it_exits_2_and_does_not_run_the_command() {
    for (system, reason) in [
        (System::new(&[("FAKE_FAILURE", "install")]), "could not install"),
        (System::new(&[("FAKE_USER_ID", "1000")]).without("sudo"), "no sudo"),
        (System::new(&[]).without("apt-get"), "no apt-get"),
    ] {
        let printed = system.run(COMMAND, 2);
        assert_holds(&printed.stderr, &[reason]);
        assert_eq!(printed.stdout, "");
    }
}

#[test]
fn its_help_installs_nothing() {
    let system = System::new(&[]);
    assert_holds(&system.run(&["--help"], 0).stdout, &["Usage"]);
    assert_holds(&system.run(&["--helm"], 2).stderr, &["Usage"]);
    assert_eq!(system.log(), "");
}
