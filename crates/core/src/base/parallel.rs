//! The one parallel loop. Work is cut by the data alone, so the thread count never shows in a result.
//!
//! Each thread has a *share* of the tasks, the same from loop to loop, so that their data stays in its cache. One that has
//! done its own helps with the others', from the far end.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::crew;
use super::instructions::InstructionSet;
use super::split::{PerTask, Split};

/// Where this is false, the code for threads is left out.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));
/// A thread takes one part in this many of what is left of a share, so that all end at about the same time.
const PORTIONS: usize = 4;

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
        self.each_chosen(tasks, |_| true, start_of, data, work);
    }

    /// The same for only the tasks that are `chosen`.
    pub fn each_chosen<T: PerTask, D: Split>(
        self,
        tasks: T,
        chosen: impl Fn(usize) -> bool + Sync,
        start_of: impl Fn(usize) -> usize + Sync,
        data: D,
        work: impl Fn(usize, T::Item, D) + Sync,
    ) {
        let count = (0..tasks.count()).filter(|&task| chosen(task)).count();
        let job = Job {
            chosen,
            start_of,
            work,
        };
        let all = Portion {
            first: 0,
            tasks,
            data,
        };
        if HAS_THREADS && self.parallel && count > 1 {
            job.run_on_threads(all, count);
        } else if count > 0 {
            job.run(all);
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

/// Consecutive tasks, with their data.
struct Portion<T, D> {
    first: usize,
    tasks: T,
    data: D,
}

impl<T: PerTask, D: Split> Portion<T, D> {
    /// It must have more tasks than `count`.
    #[inline]
    fn take_front(&mut self, count: usize, start_of: impl Fn(usize) -> usize) -> Self {
        let first = self.first;
        self.first += count;
        Self {
            first,
            tasks: self.tasks.take_front(count),
            data: self.data.take_front(start_of(self.first) - start_of(first)),
        }
    }
}

/// What is left of one thread's tasks. It has cache lines of its own.
#[repr(align(128))]
struct Share<T, D> {
    /// Spares helpers the lock.
    is_spent: AtomicBool,
    left: Mutex<Option<Portion<T, D>>>,
}

impl<T: PerTask, D: Split> Share<T, D> {
    fn new(portion: Portion<T, D>) -> Self {
        Self {
            is_spent: AtomicBool::new(false),
            left: Mutex::new(Some(portion)),
        }
    }

    fn take(&self, is_own: bool, start_of: impl Fn(usize) -> usize) -> Option<Portion<T, D>> {
        if self.is_spent.load(Ordering::Relaxed) {
            return None;
        }
        let mut left = self.left.lock().ok()?;
        let rest = left.as_mut()?;
        let count = rest.tasks.count();
        if count == 1 {
            self.is_spent.store(true, Ordering::Relaxed);
            return left.take();
        }
        let wanted = count.div_ceil(PORTIONS);
        let mut taken = rest.take_front(if is_own { wanted } else { count - wanted }, start_of);
        if !is_own {
            std::mem::swap(rest, &mut taken);
        }
        Some(taken)
    }
}

struct Job<Chosen, Start, Work> {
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
    /// `count` of the tasks are chosen.
    fn run_on_threads<T: PerTask, D: Split>(&self, mut all: Portion<T, D>, count: usize)
    where
        Work: Fn(usize, T::Item, D),
    {
        let threads = rayon::current_num_threads().min(count);
        let mut shares = Vec::with_capacity(threads);
        let chosen = (0..all.tasks.count()).filter(|&task| (self.chosen)(task));
        for (rank, task) in chosen.enumerate() {
            if rank == (shares.len() + 1) * count / threads {
                shares.push(Share::new(all.take_front(task - all.first, &self.start_of)));
            }
        }
        shares.push(Share::new(all));
        crew::call(threads, &|thread| {
            let (before, after) = shares.split_at(thread % threads);
            for (turn, share) in after.iter().chain(before).enumerate() {
                while let Some(portion) = share.take(turn == 0, &self.start_of) {
                    self.run(portion);
                }
            }
        });
    }

    /// Does the chosen tasks in turn.
    #[inline(never)]
    fn run<T: PerTask, D: Split>(&self, mut left: Portion<T, D>)
    where
        Work: Fn(usize, T::Item, D),
    {
        let end = left.first + left.tasks.count();
        for index in (left.first..end).filter(|&index| (self.chosen)(index)) {
            if index > left.first {
                left.take_front(index - left.first, &self.start_of);
            }
            if index + 1 == end {
                return (self.work)(index, left.tasks.into_first(), left.data);
            }
            // Not by way of a portion, since the data is large and would be copied.
            left.first += 1;
            let rows = (self.start_of)(index + 1) - (self.start_of)(index);
            (self.work)(
                index,
                left.tasks.take_front(1).into_first(),
                left.data.take_front(rows),
            );
        }
    }
}

/// Cuts `len` rows into runs of `size`.
pub(crate) fn runs(len: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..len)
        .step_by(size)
        .map(move |start| start..len.min(start + size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_chosen_task_is_done_once_with_its_own_rows() {
        let workers = Workers {
            parallel: true,
            instructions: InstructionSet::default(),
        };
        let start_of = |task: usize| task * (task + 1) / 2;
        for threads in [1, 2, 5, 16] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let pool = pool.build().unwrap();
            for (count, every) in [
                (0, 1),
                (1, 1),
                (2, 1),
                (3, 2),
                (17, 1),
                (65, 1),
                (65, 7),
                (65, 64),
            ] {
                let chosen = |task: usize| task % every == every - 1;
                let mut calls = vec![0; count];
                let mut rows = vec![usize::MAX; start_of(count)];
                pool.install(|| {
                    workers.each_chosen(
                        &mut calls[..],
                        chosen,
                        start_of,
                        &mut rows[..],
                        |task, calls, rows| {
                            *calls += 1;
                            rows.fill(task);
                        },
                    );
                });
                for task in 0..count {
                    let mark = if chosen(task) { task } else { usize::MAX };
                    assert_eq!(calls[task], usize::from(chosen(task)));
                    assert_eq!(
                        rows[start_of(task)..start_of(task + 1)],
                        vec![mark; task + 1]
                    );
                }
            }
        }
    }
}
