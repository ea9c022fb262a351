//! The one parallel loop. Work is cut by the data alone, so the thread count never shows in a result.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::instructions::InstructionSet;

/// Where this is false, the code for threads is left out.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));
/// About a millisecond.
const IDLE_ROUNDS: usize = 1000;

/// Per-row data that can be handed out in disjoint parts.
pub(crate) trait Split: Send + Sized {
    fn split(self, at: usize) -> (Self, Self);
}

impl<T: Send> Split for &mut [T] {
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl Split for () {
    fn split(self, _: usize) -> (Self, Self) {
        ((), ())
    }
}

impl<A: Split, B: Split> Split for (A, B) {
    fn split(self, at: usize) -> (Self, Self) {
        let (a_front, a_back) = self.0.split(at);
        let (b_front, b_back) = self.1.split(at);
        ((a_front, b_front), (a_back, b_back))
    }
}

/// A task that owns a run of rows. The runs of consecutive tasks follow each other.
pub(crate) trait OwnsRows: Send {
    fn rows(&self) -> Range<usize>;
}

/// Who does the work: how many threads, with which instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers {
    pub parallel: bool,
    pub instructions: InstructionSet,
}

impl Workers {
    /// For work that may be too little to share.
    pub fn parallel_if(self, is_enough: bool) -> Self {
        Self {
            parallel: self.parallel && is_enough,
            ..self
        }
    }

    /// Calls `work` with each task and its index.
    pub fn each<T: Send>(self, tasks: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let job = Job {
            workers: self,
            start_of: |_, _: &T| 0,
            work: |index, task: &mut T, _: &mut (), ()| work(index, task),
        };
        job.run(0, tasks, &mut vec![(); tasks.len()], ());
    }

    /// Gives each task its own rows of `data`, which starts with the first task's.
    pub fn each_with_rows<T: OwnsRows, D: Split>(
        self,
        tasks: &mut [T],
        data: D,
        work: impl Fn(&mut T, D) + Sync,
    ) {
        self.each_with_output(tasks, &mut vec![(); tasks.len()], data, |task, (), data| {
            work(task, data)
        });
    }

    /// The same, with an output of its own for each task.
    pub fn each_with_output<T: OwnsRows, O: Send, D: Split>(
        self,
        tasks: &mut [T],
        outputs: &mut [O],
        data: D,
        work: impl Fn(&mut T, &mut O, D) + Sync,
    ) {
        let job = Job {
            workers: self,
            start_of: |_, task: &T| task.rows().start,
            work: |_, task: &mut T, output: &mut O, data| work(task, output, data),
        };
        job.run(0, tasks, outputs, data);
    }

    /// Gives each task the next `size` items of `data`.
    pub fn each_with_chunk<T: Send, D: Split>(
        self,
        tasks: &mut [T],
        data: D,
        size: usize,
        work: impl Fn(&mut T, D) + Sync,
    ) {
        let job = Job {
            workers: self,
            start_of: |index, _: &T| index * size,
            work: |_, task: &mut T, _: &mut (), data| work(task, data),
        };
        job.run(0, tasks, &mut vec![(); tasks.len()], data);
    }

    /// Cuts `len` items of `data` into runs of `size`, and calls `work` with each and the index of its first item.
    pub fn each_run<D: Split>(
        self,
        len: usize,
        size: usize,
        data: D,
        work: impl Fn(usize, D) + Sync,
    ) {
        let job = Job {
            workers: self,
            start_of: |index, (): &()| index * size,
            work: |index, (): &mut (), (): &mut (), data| work(index * size, data),
        };
        let count = len.div_ceil(size);
        job.run(0, &mut vec![(); count], &mut vec![(); count], data);
    }
}

struct Job<Start, Work> {
    workers: Workers,
    /// Where the data of the task with this index starts.
    start_of: Start,
    work: Work,
}

impl<Start: Sync, Work: Sync> Job<Start, Work> {
    /// Halves the tasks, and the data with them, until one is left.
    fn run<T: Send, O: Send, D: Split>(
        &self,
        first: usize,
        tasks: &mut [T],
        outputs: &mut [O],
        data: D,
    ) where
        Start: Fn(usize, &T) -> usize,
        Work: Fn(usize, &mut T, &mut O, D),
    {
        match tasks {
            [] => {}
            [task] => in_own_frame(|| (self.work)(first, task, &mut outputs[0], data)),
            _ => {
                let half = tasks.len() / 2;
                let (front, back) = tasks.split_at_mut(half);
                let (front_outputs, back_outputs) = outputs.split_at_mut(half);
                let front_len =
                    (self.start_of)(first + half, &back[0]) - (self.start_of)(first, &front[0]);
                let (front_data, back_data) = data.split(front_len);
                let do_front = || self.run(first, front, front_outputs, front_data);
                let do_back = || self.run(first + half, back, back_outputs, back_data);
                if HAS_THREADS && self.workers.parallel {
                    join(do_front, do_back);
                } else {
                    do_front();
                    do_back();
                }
            }
        }
    }
}

/// Keeps the work's large stack frame out of the recursion that leads to it.
#[inline(never)]
fn in_own_frame(work: impl FnOnce()) {
    work();
}

/// Runs the pool's tasks until the flag is set, or there have been none for a good while.
///
/// Left to itself rayon puts an idle thread to sleep within microseconds, and waking it takes as long as a batch.
fn stay_awake_until(is_done: &AtomicBool) {
    let mut idle_rounds = 0;
    while !is_done.load(Ordering::Relaxed) && idle_rounds < IDLE_ROUNDS {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            idle_rounds = 0;
        } else {
            idle_rounds += 1;
            std::thread::yield_now();
        }
    }
}

fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    let is_done = AtomicBool::new(false);
    rayon::join(
        || {
            first();
            stay_awake_until(&is_done);
        },
        || {
            second();
            is_done.store(true, Ordering::Relaxed);
        },
    );
}

/// Does the work inside the pool, with a second thread standing by through its serial parts.
pub(crate) fn with_helper<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let is_done = AtomicBool::new(false);
    let work = || {
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    };
    rayon::join(work, || stay_awake_until(&is_done)).0
}

/// Cuts `len` rows into runs of `size`.
pub(crate) fn runs(len: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..len)
        .step_by(size)
        .map(move |start| start..len.min(start + size))
}
