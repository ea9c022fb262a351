//! The one parallel loop. Work is cut by the data alone, so the thread count never shows in a result.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::instructions::InstructionSet;

/// Where this is false, the code for threads is left out.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));
/// With this many, the threads end a loop at about the same time.
const SHARES_PER_THREAD: usize = 16;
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

impl<T: Send, const COUNT: usize> Split for [&mut [T]; COUNT] {
    fn split(self, at: usize) -> (Self, Self) {
        let mut back = self;
        let front = back.each_mut().map(|slice| {
            slice
                .split_off_mut(..at)
                .expect("the split is inside the slices")
        });
        (front, back)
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

impl<A: Split, B: Split, C: Split> Split for (A, B, C) {
    fn split(self, at: usize) -> (Self, Self) {
        let ((a_front, b_front), (a_back, b_back)) = (self.0, self.1).split(at);
        let (c_front, c_back) = self.2.split(at);
        ((a_front, b_front, c_front), (a_back, b_back, c_back))
    }
}

/// Slices that have one item for each task.
pub(crate) trait PerTask: Split {
    type Item;

    fn count(&self) -> usize;
    fn into_first(self) -> Self::Item;
}

impl<'a, T: Send> PerTask for &'a mut [T] {
    type Item = &'a mut T;

    fn count(&self) -> usize {
        self.len()
    }

    fn into_first(self) -> &'a mut T {
        &mut self[0]
    }
}

impl<A: PerTask, B: PerTask> PerTask for (A, B) {
    type Item = (A::Item, B::Item);

    fn count(&self) -> usize {
        self.0.count()
    }

    fn into_first(self) -> Self::Item {
        (self.0.into_first(), self.1.into_first())
    }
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
    pub fn each<T: PerTask>(self, tasks: T, work: impl Fn(usize, T::Item) + Sync) {
        self.each_with_rows(tasks, |_| 0, (), |index, task, ()| work(index, task));
    }

    /// Also gives each task its own part of `data`: from `start_of` its index to where the next one starts.
    /// `data` begins with the first task's part, and the last task gets all that is left.
    pub fn each_with_rows<T: PerTask, D: Split>(
        self,
        tasks: T,
        start_of: impl Fn(usize) -> usize + Sync,
        data: D,
        work: impl Fn(usize, T::Item, D) + Sync,
    ) {
        let job = Job {
            smallest_share: self.smallest_share(tasks.count()),
            chosen: |_| true,
            start_of,
            work,
        };
        job.run(0, tasks, data);
    }

    /// The same for only the tasks that are `chosen`. Parting the data for one that has nothing to do is not free.
    pub fn each_chosen<T: PerTask, D: Split>(
        self,
        tasks: T,
        chosen: impl Fn(usize) -> bool + Sync,
        start_of: impl Fn(usize) -> usize + Sync,
        data: D,
        work: impl Fn(usize, T::Item, D) + Sync,
    ) {
        let Some(first) = (0..tasks.count()).find(|&task| chosen(task)) else {
            return;
        };
        let end = (first..tasks.count())
            .rfind(|&task| chosen(task))
            .map_or(first, |last| last + 1);
        let count = (first..end).filter(|&task| chosen(task)).count();
        let data = if end < tasks.count() {
            data.split(start_of(end)).0
        } else {
            data
        };
        let smallest_share = self.smallest_share(count);
        let job = Job {
            smallest_share,
            chosen,
            start_of,
            work,
        };
        let data = data.split((job.start_of)(first)).1;
        job.run(first, tasks.split(end).0.split(first).1, data);
    }

    fn smallest_share(self, tasks: usize) -> usize {
        if HAS_THREADS && self.parallel && tasks > 1 {
            (tasks / (SHARES_PER_THREAD * rayon::current_num_threads())).max(1)
        } else {
            usize::MAX
        }
    }

    /// Cuts `len` items of `data` into runs of `size`, and calls `work` with each and the index of its first item.
    pub fn each_run<D: Split>(
        self,
        len: usize,
        size: usize,
        data: D,
        work: impl Fn(usize, D) + Sync,
    ) {
        self.each_with_rows(
            &mut vec![(); len.div_ceil(size)][..],
            |index| index * size,
            data,
            |index, (), data| work(index * size, data),
        );
    }
}

struct Job<Chosen, Start, Work> {
    /// This many tasks are not parted between threads. It decides only who does a task, never what a task is.
    smallest_share: usize,
    chosen: Chosen,
    start_of: Start,
    work: Work,
}

impl<Chosen, Start, Work> Job<Chosen, Start, Work>
where
    Chosen: Fn(usize) -> bool + Sync,
    Start: Fn(usize) -> usize + Sync,
    Work: Sync,
{
    /// Halves the tasks, and the data with them, until they are one thread's share.
    fn run<T: PerTask, D: Split>(&self, first: usize, tasks: T, data: D)
    where
        Work: Fn(usize, T::Item, D),
    {
        if !(first..first + tasks.count()).any(&self.chosen) {
            return;
        }
        if !HAS_THREADS || tasks.count() <= self.smallest_share {
            return in_own_frame(|| self.run_in_turn(first, tasks, data));
        }
        let half = tasks.count() / 2;
        let (front, back) = tasks.split(half);
        let (front_data, back_data) =
            data.split((self.start_of)(first + half) - (self.start_of)(first));
        join(
            || self.run(first, front, front_data),
            || self.run(first + half, back, back_data),
        );
    }

    fn run_in_turn<T: PerTask, D: Split>(&self, first: usize, mut tasks: T, mut data: D)
    where
        Work: Fn(usize, T::Item, D),
    {
        let end = first + tasks.count();
        let mut next = first;
        for index in (first..end).filter(|&index| (self.chosen)(index)) {
            if index > next {
                tasks = tasks.split(index - next).1;
                data = data.split((self.start_of)(index) - (self.start_of)(next)).1;
            }
            next = index + 1;
            if index + 1 == end {
                return (self.work)(index, tasks.into_first(), data);
            }
            let (task, part);
            (task, tasks) = tasks.split(1);
            (part, data) = data.split((self.start_of)(index + 1) - (self.start_of)(index));
            (self.work)(index, task.into_first(), part);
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
