//! Starting a process for each adapter, and asking it for frames.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use gpurender::wgpu::{Backend, Backends, Instance};
use serde::de::DeserializeOwned;

use super::report::{BenchAdapter, PeerResult};
use super::server::{PeerRequest, SERVE};

/// The Vulkan loader takes its list of drivers from the first of these that is set.
const DRIVER_LISTS: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
const ENDED: &str = "the adapter's process has ended";

/// An adapter, and the process that draws with it.
pub struct Peer {
    pub adapter: BenchAdapter,
    server: Server,
}

impl Peer {
    /// The adapter that any other command would use.
    pub fn best() -> Result<Self> {
        Self::open(Server::start(&mut command()?)?.0, 0)
    }

    /// Every adapter of every backend. A Vulkan driver that was named must have one.
    pub fn all() -> Result<Vec<Self>> {
        let backends = Instance::enabled_backend_features() & Backends::all().with_env();
        let drivers = DRIVER_LISTS.into_iter().find_map(env::var_os).filter(|it| !it.is_empty());
        let mut peers = Vec::new();
        for backend in Backend::ALL.into_iter().filter(|&it| backends.contains(it.into())) {
            let mut command = command()?;
            command.env("WGPU_BACKEND", backend.to_str()).env_remove("WGPU_ADAPTER_NAME");
            let Some(drivers) = drivers.as_ref().filter(|_| backend == Backend::Vulkan) else {
                peers.extend(Self::each(&mut command)?);
                continue;
            };
            for driver in env::split_paths(drivers).filter(|path| !path.as_os_str().is_empty()) {
                let found = Self::each(command.envs(DRIVER_LISTS.map(|name| (name, &driver))))?;
                ensure!(
                    !found.is_empty(),
                    "the Vulkan driver {} gives no adapter",
                    driver.display()
                );
                peers.extend(found);
            }
        }
        // With none, this gives the error that says how to install one.
        if peers.is_empty() { Ok(vec![Self::best()?]) } else { Ok(peers) }
    }

    /// Draws the first frame of a scene, and judges it.
    pub fn judge(&mut self, scene: &str) -> PeerResult {
        let result = self.server.ask(&PeerRequest::Judge(scene.to_owned()));
        result.unwrap_or_else(|error| PeerResult::Error { why: format!("{error:#}") })
    }

    /// The milliseconds of these frames of the scene that was last judged.
    pub fn turn(&mut self, frames: Range<u32>) -> Result<Vec<f64>> {
        self.server.ask(&PeerRequest::Turn(frames)).with_context(|| self.adapter.label.clone())
    }

    /// All the adapters that `command` sees.
    fn each(command: &mut Command) -> Result<Vec<Self>> {
        let (first, count) = Server::start(command)?;
        let servers = std::iter::once(Ok(first));
        let servers = servers.chain(std::iter::repeat_with(|| Ok(Server::start(command)?.0)));
        (0..count)
            .zip(servers)
            .map(|(index, server): (_, Result<_>)| Self::open(server?, index))
            .collect()
    }

    fn open(mut server: Server, index: usize) -> Result<Self> {
        Ok(Self { adapter: server.ask(&PeerRequest::Open(index))?, server })
    }
}

/// This program with the same options, as a server.
fn command() -> Result<Command> {
    let mut command = Command::new(env::current_exe().context("cannot find this program")?);
    command.args(env::args_os().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.env(SERVE, "1").env("LP_NUM_THREADS", rayon::current_num_threads().to_string());
    Ok(command)
}

struct Server {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Server {
    /// Also gives the number of adapters that it sees.
    fn start(command: &mut Command) -> Result<(Self, usize)> {
        let mut process = command.spawn().context("cannot start a process for the adapter")?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut server = Self { process, answers };
        server.answer().map(|count| (server, count))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &PeerRequest) -> Result<T> {
        let requests = self.process.stdin.as_mut().context(ENDED)?;
        writeln!(requests, "{}", serde_json::to_string(request)?).context(ENDED)?;
        self.answer()
    }

    fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            bail!("{ENDED}, with {}", self.process.wait()?);
        }
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(anyhow::Error::msg)
    }
}

impl Drop for Server {
    /// `wait` closes the server's input first, which makes it exit.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
