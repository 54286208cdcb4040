//! The process that holds one adapter. It reads a request on each line, and answers with a line of
//! JSON. Unasked, it first says how many adapters it sees.

use std::iter::Peekable;
use std::ops::Range;
use std::{env, fs, io};

use anyhow::{Context, Result};
use assets::Scene;
use gpurender::{Gpu, Renderer, wgpu};
use serde::{Deserialize, Serialize};

use super::report::{BenchAdapter, PeerResult};
use crate::cli::options::{FrameOptions, MachineOptions};
use crate::cli::profile::ProfileOption;
use crate::cli::terminal::print;
use crate::probe::Adapter;
use crate::render::{Cpu, Shot, Timing};

/// The variable that makes `bench` a server.
pub const SERVE: &str = "HARNESS_BENCH_SERVER";

#[derive(Serialize, Deserialize)]
pub enum PeerRequest {
    /// Comes first, with an adapter's index. The answer is a [`BenchAdapter`].
    Open(usize),
    /// Loads a scene. The answer is a [`PeerResult`].
    Judge(String),
    /// The answer is the milliseconds of these frames of that scene.
    Turn(Range<u32>),
}

pub fn serve(view: &FrameOptions, judging: &ProfileOption, machine: &MachineOptions) -> Result<()> {
    #[cfg(unix)]
    crate::cli::mesa::configure(None)?;
    let mut cpu = machine.cpu()?;
    let candidates = machine.candidates();
    answer(Ok(candidates.as_ref().map_or(0, Vec::len)))?;

    let lines = io::stdin().lines().map_while(Result::ok);
    let mut requests = lines.map_while(|line| serde_json::from_str(&line).ok()).peekable();
    let Some(PeerRequest::Open(index)) = requests.next() else { return Ok(()) };
    let opened = candidates.and_then(|all| open(all.get(index)));
    let adapter = match opened {
        Ok(gpu) => Adapter::from(gpu),
        Err(error) => return answer::<()>(Err(error)),
    };
    answer(Ok(BenchAdapter::from(adapter.gpu())))?;

    while let Some(PeerRequest::Judge(name)) = requests.next() {
        if let Err(error) = serve_scene(view, judging, &name, &adapter, &mut cpu, &mut requests) {
            answer::<()>(Err(error))?;
        }
    }
    Ok(())
}

/// Opens it with as many threads as the CPU has. SwiftShader takes that number only from a file in the
/// working directory.
fn open(adapter: Option<&wgpu::Adapter>) -> Result<Gpu> {
    let adapter = adapter.context("an adapter has gone")?;
    if !adapter.get_info().name.starts_with("SwiftShader") {
        return Ok(Gpu::on(adapter)?);
    }
    let (home, folder) = (env::current_dir()?, tempfile::tempdir()?);
    let settings = format!("[Processor]\nThreadCount={}\n", rayon::current_num_threads());
    fs::write(folder.path().join("SwiftShader.ini"), settings)?;
    env::set_current_dir(&folder)?;
    let gpu = Gpu::on(adapter);
    env::set_current_dir(home)?;
    Ok(gpu?)
}

/// Answers for one scene until another is asked for. An error is the answer to the last request.
fn serve_scene(
    view: &FrameOptions,
    judging: &ProfileOption,
    name: &str,
    adapter: &Adapter,
    cpu: &mut Cpu,
    requests: &mut Peekable<impl Iterator<Item = PeerRequest>>,
) -> Result<()> {
    let scene = Scene::load(name, &view.settings)?;
    let shot = view.shot(&scene)?;
    let (renderer, setup_ms) = Timing::of(|| first_frame(&shot, adapter.gpu()));
    let mut renderer = renderer?;
    let readback_ms = Timing::of(|| renderer.read()).1;
    let profile = judging.profile(Some(adapter))?;
    let verdict = cpu.judge(&shot, shot.on_renderer(&mut renderer)?, &profile);
    if !verdict.passes() {
        return answer(Ok(PeerResult::Fail { why: verdict.to_string() }));
    }
    answer(Ok(PeerResult::Pass { time: None, setup_ms, readback_ms }))?;
    while let Some(PeerRequest::Turn(frames)) =
        requests.next_if(|it| matches!(it, PeerRequest::Turn(_)))
    {
        answer(Ok(shot.turn(frames, |list| renderer.render(list))?))?;
    }
    Ok(())
}

fn first_frame<'a>(shot: &Shot<'a>, gpu: &Gpu) -> Result<Renderer<'a>> {
    let mut renderer = Renderer::new(gpu, shot.scene(), shot.size())?;
    renderer.render(&shot.draw_list())?;
    Ok(renderer)
}

fn answer<T: Serialize>(result: Result<T>) -> Result<()> {
    let line = serde_json::to_string(&result.map_err(|error| format!("{error:#}")))?;
    print(format_args!("{line}\n"))
}
