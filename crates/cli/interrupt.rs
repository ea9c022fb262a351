//! Requests to stop: Ctrl-C, `kill`, and a terminal that closes. The first finishes the frame, and a second does not wait.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console;

/// What shells expect of a program that Ctrl-C stopped.
pub const EXIT_STATUS: u8 = 130;
/// `timeout` delivers its signal twice, so those this close together are one request.
const MOMENT: Duration = Duration::from_millis(500);

static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn was_interrupted() -> bool {
    IS_ASKED.load(SeqCst)
}

/// A hang-up, unless that is being ignored, as under `nohup`. A child inherits this, and so outlives its own.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    let child = std::process::Command::new("/bin/sh")
        .args(["-c", "kill -HUP $$"])
        .output();
    let is_ignored = child.is_ok_and(|child| child.status.success());
    (!is_ignored).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

fn listen() -> io::Result<()> {
    let exits_at_once = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), exits_at_once.clone())?;
        flag::register(signal, IS_ASKED.clone())?;
    }
    let wait_for_first = move || {
        while !was_interrupted() {
            thread::sleep(MOMENT / 5);
        }
        thread::sleep(MOMENT);
        exits_at_once.store(true, SeqCst);
    };
    thread::Builder::new().spawn(wait_for_first).map(drop)
}

pub fn catch_interrupts() {
    if let Err(cause) = listen() {
        console::warn(format_args!("Ctrl-C may not write the outputs: {cause}"));
    }
}
