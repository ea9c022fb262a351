//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::console;

/// What shells expect of a program that Ctrl-C stopped.
pub const EXIT_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// The first Ctrl-C finishes the frame. A second does not wait.
pub fn catch_interrupts() {
    let handler = || {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    if let Err(cause) = ctrlc::set_handler(handler) {
        console::warn(format_args!("Ctrl-C will not write the outputs: {cause}"));
    }
}
