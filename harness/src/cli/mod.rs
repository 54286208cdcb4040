//! The commands. Each prints results to standard output, and progress and errors to standard error.

mod bench;
mod diff;
mod explain;
mod export;
mod faults;
#[cfg(unix)]
mod interrupt;
mod mesa;
mod options;
mod pipeline_log;
mod probe;
mod profile;
mod progress;
mod render;
mod stage_file;
mod subject;
mod terminal;
#[cfg(feature = "view")]
mod view;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
use serde_json::{Value, json};

use self::terminal::{print, print_error};
use crate::report::Status;

const EXAMPLES: &str = "\
Examples:
  harness                                   Judge every built-in scene
  harness earth --size 1920x1080 --time 12  Judge one, at another size and time
  harness model.glb models/                 Judge a glTF or OBJ model, and all in a folder
  harness diff koch --image mine.png        Judge a frame from another renderer
  harness explain earth 640 360             Follow one pixel through both
  harness diff --inject half-texel          See what a bug looks like
  harness probe --json > device.json        Save the adapter's precision, for --profile
  harness render model.glb -o thumb.png     Make a thumbnail, with no GPU
  harness render earth --set textures.day=mars.jpg -o mars.png
  harness render koch --log-pipeline        Count what each stage does
  harness export earth -o mine              Get mine/earth.toml and its maps, to edit
  harness bench --all-adapters              Time the CPU against every driver
  harness bench koch --on cpu --threads 1 --baseline old.json

Exit status: 0 if all passed, 1 if a scene failed, 2 if it could not be judged.";

/// Draws scenes on the CPU and on a GPU, judges every pixel, and times both.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    diff: diff::Diff,
}

#[derive(Subcommand)]
enum Command {
    /// Render on both, judge each pixel, and write a report (the default)
    Diff(diff::Diff),
    /// Show one pixel's history, CPU beside GPU, and their first divergence
    Explain(explain::Explain),
    /// Plant bugs on the GPU side, and show which are caught
    Faults(faults::Faults),
    /// Measure the adapter, beside what the specifications allow
    Probe(probe::Probe),
    /// Write one frame as PNG or EXR
    Render(render::Render),
    /// Walk through a scene in a window, with both renderers and their difference live
    #[cfg(feature = "view")]
    View(view::Viewer),
    /// Time the CPU, against one adapter or all of them
    Bench(bench::Bench),
    /// Name the built-in scenes
    List(ListCommand),
    /// Write a scene as files that you can edit, or draw with a renderer of your own
    Export(export::ExportCommand),
}

#[derive(Args)]
struct ListCommand {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    hide_caught_panics();
    #[cfg(unix)]
    interrupt::wait_for_writes();
    let status = Arguments::from_process().run().unwrap_or_else(|error| {
        print_error(format_args!("{error:#}"));
        Status::Error
    });
    if crate::check::is_diagnosis_abandoned() {
        // The usual exit unloads the driver, under a thread that may still be in it.
        signal_hook::low_level::exit(status as i32);
    }
    ExitCode::from(status as u8)
}

/// wgpu panics when a device is lost during a wait. `Gpu::wait` makes that an error, with a message of its own.
fn hide_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.starts_with("Error in Device::poll")) {
            report(panic);
        }
    }));
}

impl Arguments {
    /// Parses the process's arguments, or else prints the help or the mistake and exits.
    fn from_process() -> Self {
        Self::parse_from(command_first(std::env::args_os().collect()))
    }

    fn run(self) -> Result<Status> {
        match self.command.unwrap_or(Command::Diff(self.diff)) {
            Command::Diff(diff) => return diff.run(),
            Command::Explain(explain) => return explain.run(),
            Command::Faults(faults) => return faults.run(),
            Command::Probe(probe) => probe.run()?,
            Command::Render(render) => render.run()?,
            #[cfg(feature = "view")]
            Command::View(viewer) => viewer.run()?,
            Command::Bench(bench) => return bench.run(),
            Command::List(list) => list.run()?,
            Command::Export(export) => export.run()?,
        }
        Ok(Status::Pass)
    }
}

/// Moves a command in front of its options. In `--threads 1 bench`, clap would take it for a scene.
fn command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let root = Arguments::command();
    let takes_value = |word: &str| {
        let options = root.get_subcommands().flat_map(clap::Command::get_arguments);
        options.filter(|option| option.get_action().takes_values()).any(|option| {
            option.get_long().is_some_and(|name| word == format!("--{name}"))
                || option.get_short().is_some_and(|name| word == format!("-{name}"))
        })
    };
    let mut index = 1;
    while let Some(word) = words.get(index).map(|word| word.to_string_lossy()) {
        if word == "--" || !word.starts_with('-') {
            if root.find_subcommand(&*word).is_some() {
                words[1..=index].rotate_right(1);
            } else if let Some(meant) = misspelt_command(&root, &word) {
                let message =
                    format!("{word:?} is no command, scene or file. Did you mean `{meant}`?\n");
                clap::Error::raw(clap::error::ErrorKind::InvalidSubcommand, message).exit();
            }
            break;
        }
        index += if takes_value(&word) { 2 } else { 1 };
    }
    words
}

/// The command that `word` is a typo away from, unless it is a scene.
fn misspelt_command<'a>(root: &'a clap::Command, word: &str) -> Option<&'a str> {
    let is_scene =
        assets::BUILT_IN.iter().any(|scene| scene.name == word) || Path::new(word).exists();
    let mut names = root.get_subcommands().map(clap::Command::get_name).filter(|_| !is_scene);
    names.find(|name| strsim::damerau_levenshtein(name, word) <= name.len() / 3)
}

impl ListCommand {
    fn run(self) -> Result<()> {
        let scenes = assets::BUILT_IN.iter();
        if self.json {
            let entries = scenes
                .map(|scene| json!({ "name": scene.name, "description": scene.description() }));
            return print(format_args!("{:#}\n", entries.collect::<Value>()));
        }
        let width = scenes.clone().map(|scene| scene.name.len()).max().unwrap_or(0);
        print(
            scenes
                .map(|scene| format!("{:width$}  {}\n", scene.name, scene.description()))
                .collect::<String>(),
        )
    }
}
