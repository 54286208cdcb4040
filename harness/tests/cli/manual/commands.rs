//! Running the manual's commands, in a folder that has the files which it speaks of.

use std::process::Command;

use super::{ROOT, files};
use crate::support::{Folder, HARNESS, run};
use crate::view::desk::Desk;

const VERBS: [&str; 9] =
    ["diff", "explain", "faults", "probe", "render", "view", "bench", "list", "export"];

/// `my-renderer` stands for the reader's, and draws what it is given correctly.
const FUNCTIONS: &str = r#"harness() { "$HARNESS" "$@"; }
my-renderer() { test -s "$1" && harness render checker --time 2 --size 640x360 -o "$2"; }"#;

/// A test cannot build the workspace that it is part of. These scripts run such commands.
const BUILDS: [(&str, &str); 3] = [
    ("cargo test --workspace", ".ci/run"),
    ("cargo bench --workspace --profile dev", ".ci/run"),
    ("cargo install", "scripts/install-check.sh"),
];

pub struct Shell {
    pub folder: Folder,
}

/// Whether some code in a sentence is a command to type, and not its name or a pattern.
pub fn is_whole(code: &str) -> bool {
    let words = Vec::from_iter(code.split(' '));
    let is_pattern =
        |word: &&str| word.contains(['[', '…']) || word.chars().all(|it| it.is_ascii_uppercase());
    words[0] == "harness" && words.len() > 2 && !words.iter().any(is_pattern)
}

impl Shell {
    pub fn new() -> Self {
        let folder = Folder::new();
        files::provide(&folder);
        Self { folder }
    }

    /// Runs a command that is shown without its output. It must succeed, unless it plants a fault.
    pub fn run(&self, line: &str) {
        let line = line.split(" # ").next().unwrap().trim();
        // `drivers.rs` tests that the script runs what follows it.
        let line = line.trim_start_matches("scripts/drivers.sh ");
        let line = line
            .replace("cargo run -p harness --", "harness")
            .replace("cargo run -p harness", "harness");
        if let Some((build, script)) = BUILDS.iter().find(|it| line.contains(it.0)) {
            let script = std::fs::read_to_string(format!("{ROOT}/{script}")).unwrap();
            assert!(script.contains(build), "{line}");
            for name in line.split("--bench ").skip(1).map(str::trim) {
                let path = format!("{ROOT}/benches/benches/{name}");
                assert!(
                    [".rs", "/main.rs"]
                        .iter()
                        .any(|end| std::fs::exists(path.clone() + end).unwrap()),
                    "{line}"
                );
            }
        } else if let Some(arguments) = line.strip_prefix("harness view ") {
            let arguments = shlex::split(arguments).unwrap();
            Desk::start(&self.folder, 1, &Vec::from_iter(arguments.iter().map(String::as_str)))
                .close();
        } else {
            run(&mut self.command(&quicker(&line)), line.contains("--inject").into());
        }
    }

    /// Runs each `$ command` as it is. What follows it must be among what it prints, in that order,
    /// where `…` stands for any text. Numbers may differ, since they depend on the adapter.
    pub fn compare(&self, session: &str) {
        for step in format!("\n{session}").split("\n$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let output = self.command(&format!("{line} 2>&1")).output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(!shown.is_empty() || output.status.success(), "{line}\n{printed}");
            let mut rest = &without_numbers(&printed)[..];
            for part in shown.split('…').map(without_numbers) {
                let found = rest.split_once(&part);
                rest = found.unwrap_or_else(|| panic!("{line}: {part:?} is not in:\n{printed}")).1;
            }
        }
    }

    fn command(&self, line: &str) -> Command {
        let mut shell = Command::new("bash");
        // The machine may have another adapter than the one that the manual names.
        let line = line.replace("--adapter lavapipe", r#"--adapter "$ADAPTER""#);
        shell.args(["-c", &format!("{FUNCTIONS}\n{line}")]).current_dir(self.folder.path(""));
        shell.env("HARNESS", HARNESS).env("GITHUB_STEP_SUMMARY", "step-summary.md");
        shell.env("ADAPTER", &harness::Adapter::shared().unwrap().gpu().info.name);
        shell
    }
}

/// A command that judges or times, at a small size, and on one scene or fault where it would take all.
fn quicker(line: &str) -> String {
    let Some(rest) = line.strip_prefix("harness").filter(|_| !line.contains("--image")) else {
        return line.into();
    };
    let mut words = rest.split_whitespace().peekable();
    let verb = words.next_if(|word| VERBS.contains(word)).unwrap_or("diff");
    let takes_all =
        words.peek().is_none_or(|it| it.starts_with(['-', '>'])) && !line.contains("--inject");
    let (one, options) = match verb {
        "diff" => ("checker", "--size 160x90"),
        "bench" => ("checker", "--size 16x9 --frames 1"),
        "faults" if !line.contains("--list") => ("mips-off", "--size 160x90"),
        _ => return line.into(),
    };
    let mut kept = Vec::from_iter(takes_all.then_some(one));
    while let Some(word) = words.next() {
        match word {
            "--size" | "--frames" => _ = words.next(),
            _ => kept.push(word),
        }
    }
    format!("harness {verb} {options} {}", kept.join(" "))
}

/// With single spaces, and a `#` for each number.
fn without_numbers(text: &str) -> String {
    let mut result = String::new();
    for letter in Vec::from_iter(text.split_whitespace()).join(" ").chars() {
        if letter.is_ascii_digit() {
            result.truncate(result.trim_end_matches(['#', '.', '-', '<', '>']).len());
        }
        result.push(if letter.is_ascii_digit() { '#' } else { letter });
    }
    result
}
