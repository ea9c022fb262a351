//! Requests to stop: Ctrl-C, `kill`, and a terminal that closes.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::console;

/// What shells expect of a program that Ctrl-C stopped.
pub const EXIT_STATUS: u8 = 130;
/// `timeout` delivers its signal twice, so those this close together are one request.
const MOMENT: Duration = Duration::from_millis(500);

static FIRST_REQUEST: OnceLock<Instant> = OnceLock::new();

pub fn was_interrupted() -> bool {
    FIRST_REQUEST.get().is_some()
}

/// The first request finishes the frame. A second does not wait.
fn take_request() {
    if FIRST_REQUEST.get_or_init(Instant::now).elapsed() > MOMENT {
        std::process::exit(EXIT_STATUS.into());
    }
}

pub fn catch_interrupts() {
    // This declines if a signal is being ignored, as a hang-up is under `nohup`.
    if let Err(cause) = ctrlc::try_set_handler(take_request).or_else(catch_all_but_hang_ups) {
        console::warn(format_args!("Ctrl-C will not write the outputs: {cause}"));
    }
}

#[cfg(unix)]
fn catch_all_but_hang_ups(_: ctrlc::Error) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let listen = move || signals.forever().for_each(|_| take_request());
    std::thread::Builder::new().spawn(listen).map(drop)
}

#[cfg(not(unix))]
fn catch_all_but_hang_ups(cause: ctrlc::Error) -> Result<(), ctrlc::Error> {
    Err(cause)
}
