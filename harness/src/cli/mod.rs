//! The commands. Each prints results to standard output, and progress and errors to standard error.

mod bench;
mod diff;
mod options;
mod render;

use std::io::Write;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use harness::report::Status;
use serde_json::{Value, json};

const EXAMPLES: &str = "\
Examples:
  harness                                   Judge every built-in scene
  harness earth --size 1920x1080 --time 12  Judge one, at another size and time
  harness diff koch --image mine.png        Judge a frame from another renderer
  harness render earth --on cpu -o earth.png
  harness bench --set camera.fov_degrees=30

Exit status: 0 if all passed, 1 if a scene failed, 2 if it could not be judged.";

/// Draws scenes on the CPU and on a GPU, judges every pixel, and times both.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    diff: diff::Diff,
}

#[derive(Subcommand)]
enum Command {
    /// Render on both, judge each pixel, and write a report (the default)
    Diff(diff::Diff),
    /// Write one frame as PNG or EXR
    Render(render::Render),
    /// Time both renderers
    Bench(bench::Bench),
    /// Name the built-in scenes
    List(List),
}

#[derive(Args)]
struct List {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// Returns the exit status.
    pub fn run(self) -> Result<u8> {
        let command = self.command.unwrap_or(Command::Diff(self.diff));
        let machine = match &command {
            Command::Diff(diff) => Some(&diff.machine),
            Command::Render(render) => Some(&render.machine),
            Command::Bench(bench) => Some(&bench.machine),
            Command::List(_) => None,
        };
        if let Some(status) = machine.map(options::Machine::limit_threads).transpose()?.flatten() {
            return Ok(status);
        }
        let status = match command {
            Command::Diff(diff) => diff.run()?,
            Command::Render(render) => render.run().map(|()| Status::Pass)?,
            Command::Bench(bench) => bench.run().map(|()| Status::Pass)?,
            Command::List(list) => list.run().map(|()| Status::Pass)?,
        };
        Ok(status as u8)
    }
}

impl List {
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

/// Writes a result. A reader that has stopped listening, such as `head`, is no error.
fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
