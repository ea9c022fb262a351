//! Calls rayon's threads to a loop, and keeps them awake for the next.
//!
//! Left to itself rayon puts an idle thread to sleep within microseconds, and waking it takes as long as several batches.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

/// A thread waits awake for this many looks at the pool, which take about a microsecond each.
const IDLE_ROUNDS: usize = 300;
/// It lingers for no more tasks than this at a time, in case it has left some other work of the pool's to do so.
const LINGERING_TASKS: usize = 256;

thread_local! {
    /// Whether the thread is in a loop, or already lingers.
    static IS_ON_DUTY: Cell<bool> = const { Cell::new(false) };
}

/// Marks the thread as on duty while it lives.
struct Duty {
    was_on_duty: bool,
}

impl Duty {
    fn begin() -> Self {
        Self {
            was_on_duty: IS_ON_DUTY.replace(true),
        }
    }
}

impl Drop for Duty {
    fn drop(&mut self) {
        IS_ON_DUTY.set(self.was_on_duty);
    }
}

/// Calls `work` this many times, on as many threads as are free, each time with the thread's number.
pub(super) fn call(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let _duty = Duty::begin();
    if count == 1 {
        return work(rayon::current_thread_index().unwrap_or(0));
    }
    let is_done = AtomicBool::new(false);
    rayon::join(
        || {
            call(count / 2, work);
            while run_next_task(&is_done) {}
        },
        || {
            call(count - count / 2, work);
            is_done.store(true, Ordering::Relaxed);
            if !IS_ON_DUTY.get() {
                rayon::spawn(linger);
            }
        },
    );
}

/// Stands by for more loops. A thread on duty must not, since its loop would wait for it.
fn linger() {
    let duty = Duty::begin();
    let never = AtomicBool::new(false);
    if !duty.was_on_duty {
        (0..LINGERING_TASKS).all(|_| run_next_task(&never));
    }
}

/// Waits awake for a task of the pool's, and runs it. Returns false if the flag is set first, or none comes for a good while.
fn run_next_task(is_done: &AtomicBool) -> bool {
    for _ in 0..IDLE_ROUNDS {
        if is_done.load(Ordering::Relaxed) {
            break;
        }
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            return true;
        }
        std::thread::yield_now();
    }
    false
}
