//! `build --watch`. It polls, as notifications are unreliable on network and synchronised file systems.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use dropbag_compiler::fingerprint_seed;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Calls `action` now, and after each change to the seed in `directory`.
pub fn run_on_each_change(directory: &Path, mut action: impl FnMut()) -> ! {
    let mut built_fingerprint = None;
    let mut previous_fingerprint = fingerprint_seed(directory);
    loop {
        // Two equal polls in a row show that an editor or a copy has finished writing.
        let fingerprint = fingerprint_seed(directory);
        if fingerprint == previous_fingerprint && built_fingerprint != Some(fingerprint) {
            action();
            built_fingerprint = Some(fingerprint);
        }
        previous_fingerprint = fingerprint;
        sleep(POLL_INTERVAL);
    }
}
