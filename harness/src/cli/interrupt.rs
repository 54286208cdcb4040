//! Stopping on Ctrl-C, with no half-written file left behind.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::output::hold_writes;

/// From now on, an interrupt ends the process as usual, but only once the file that is being written is whole.
pub fn wait_for_writes() {
    // If this fails, signals still stop the process.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _writes = hold_writes();
            _ = emulate_default_handler(signal);
        }
    });
}
