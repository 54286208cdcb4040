//! Running the binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbaImage;
use serde_json::Value;
use tempfile::TempDir;

pub const HARNESS: &str = env!("CARGO_BIN_EXE_harness");

/// An empty working directory.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The binary, with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(HARNESS);
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Printed {
        run(&mut self.command(line), status)
    }

    /// Leaves wgpu only a backend that this build lacks.
    #[track_caller]
    pub fn run_without_adapter(&self, line: &str, status: i32) -> Printed {
        run(self.command(line).env("WGPU_BACKEND", "webgpu"), status)
    }

    /// Gives `line` to a shell in which `harness` is the binary.
    #[track_caller]
    pub fn paste(&self, line: &str, status: i32) -> Printed {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).current_dir(&self.0);
        run(shell.env("PATH", Path::new(HARNESS).parent().unwrap()), status)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn report(&self) -> Value {
        self.json("harness-report/report.json")
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The sorted names in one of its folders.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// What a run printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs `command`, which must exit with `status`.
#[track_caller]
pub fn run(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}{stderr}");
    Printed { stdout, stderr }
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The file of a built-in scene.
pub fn scene_text(name: &str) -> &'static str {
    assets::BUILT_IN.iter().find(|scene| scene.name == name).unwrap().text
}

/// A file name with something for HTML, XML, Markdown and the shell.
pub const HOSTILE: &str = "\"'><img src=x onerror=console.log(1)>&amp;]]>|```*@a*\\\u{1}.toml";
