//! The settings that Mesa's drivers take only from the environment.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

/// Returns once the environment has the settings. A process cannot safely change its own, so it may
/// be replaced by itself with the same arguments, keeping its id, its streams and its signals.
pub fn configure(threads: Option<u16>) -> Result<()> {
    const THREADS: &str = "LP_NUM_THREADS";
    const NO_ORDERING: &str = "NODEVICE_SELECT";

    let mut again = Command::new(env::current_exe().context("cannot find this program")?);
    if let Some(count) = threads.map(|count| count.to_string())
        && env::var(THREADS).as_ref() != Ok(&count)
    {
        again.env(THREADS, count);
    }
    // Mesa's layer that orders adapters looks for a Wayland display, and prints "error: …" if there
    // is no folder to look in. It is not needed unless the user has given it an order.
    let reasons_to_leave = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME", NO_ORDERING];
    if reasons_to_leave.iter().all(|name| env::var_os(name).is_none()) {
        again.env(NO_ORDERING, "1");
    }
    if again.get_envs().len() == 0 {
        return Ok(());
    }
    Err(again.args(env::args_os().skip(1)).exec()).context("cannot apply the driver's settings")
}
