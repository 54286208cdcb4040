//! The settings that Mesa's drivers take only from the environment.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

/// Returns once the environment has the settings. A process cannot safely change its own, so it may
/// be replaced by itself with the same arguments, keeping its id, its streams and its signals.
pub fn configure(threads: Option<u16>) -> Result<()> {
    const THREADS: &str = "LP_NUM_THREADS";
    const RUNTIME_FOLDER: &str = "XDG_RUNTIME_DIR";

    let mut again = Command::new(env::current_exe().context("cannot find this program")?);
    if let Some(count) = threads.map(|count| count.to_string())
        && env::var(THREADS).as_ref() != Ok(&count)
    {
        again.env(THREADS, count);
    }
    // Mesa looks for a Wayland display, and prints "error: …" if there is no folder to look in.
    // It finds none below /dev/null either, but says nothing.
    if env::var_os(RUNTIME_FOLDER).is_none_or(|folder| Path::new(&folder).is_relative()) {
        again.env(RUNTIME_FOLDER, "/dev/null");
    }
    if again.get_envs().len() == 0 {
        return Ok(());
    }
    Err(again.args(env::args_os().skip(1)).exec()).context("cannot apply the driver's settings")
}
