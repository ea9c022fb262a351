//! A fork waits for the work that runs without the GIL. The child would otherwise find a simulation locked for ever, and
//! halfway through a frame.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use pyo3::prelude::*;

const MOMENT: Duration = Duration::from_millis(1);

/// How many threads are at work, and how many are about to fork. Each rises only under the GIL.
static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_FORKING: Cell<bool> = const { Cell::new(false) };
}

/// It counts as work until it is dropped, even by a panic.
struct Working;

impl Drop for Working {
    fn drop(&mut self) {
        WORKING.fetch_sub(1, SeqCst);
    }
}

/// Does some work without the GIL, at a time when no other thread is forking.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    while FORKING.load(SeqCst) > 0 && !IS_FORKING.get() {
        py.detach(|| sleep(MOMENT));
    }
    WORKING.fetch_add(1, SeqCst);
    py.detach(|| {
        let _working = Working;
        work()
    })
}

#[pyfunction]
pub fn before_fork() {
    FORKING.fetch_add(1, SeqCst);
    IS_FORKING.set(true);
    while WORKING.load(SeqCst) > 0 {
        sleep(MOMENT);
    }
}

#[pyfunction]
pub fn after_fork_in_parent() {
    if IS_FORKING.replace(false) {
        FORKING.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
pub fn after_fork_in_child() {
    IS_FORKING.set(false);
    FORKING.store(0, SeqCst);
}
