//! The one parallel loop. Work is cut by the data alone, so the thread count never shows in a result.

use std::ops::Range;

use crate::simd::InstructionSet;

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

impl<A: Split> Split for Option<A> {
    fn split(self, at: usize) -> (Self, Self) {
        self.map(|data| data.split(at)).unzip()
    }
}

/// A task that owns a run of rows.
pub(crate) trait Share: Send {
    fn rows(&self) -> Range<usize>;
}

/// Who does the work: how many threads, with which instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crew {
    pub parallel: bool,
    pub instructions: InstructionSet,
}

impl Crew {
    /// Calls `work` with each task and its index.
    pub fn each<T: Send>(self, tasks: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.halve(0, tasks, (), &|_, _| 0, &|index, task, ()| {
            work(index, task)
        });
    }

    /// Also gives each task its own rows of `data`. The tasks' rows are consecutive, and `data` starts with the first's.
    pub fn share<T: Share, D: Split>(
        self,
        tasks: &mut [T],
        data: D,
        work: impl Fn(usize, &mut T, D) + Sync,
    ) {
        self.halve(0, tasks, data, &|_, task| task.rows().start, &work);
    }

    /// Gives each task the next `size` items of `data`.
    pub fn deal<T: Send, D: Split>(
        self,
        tasks: &mut [T],
        data: D,
        size: usize,
        work: impl Fn(&mut T, D) + Sync,
    ) {
        self.halve(
            0,
            tasks,
            data,
            &|index, _| index * size,
            &|_, task, data| work(task, data),
        );
    }

    fn halve<T: Send, D: Split>(
        self,
        first: usize,
        tasks: &mut [T],
        data: D,
        start_of: &(impl Fn(usize, &T) -> usize + Sync),
        work: &(impl Fn(usize, &mut T, D) + Sync),
    ) {
        match tasks {
            [] => {}
            [task] => work(first, task, data),
            _ => {
                let half = tasks.len() / 2;
                let (front, back) = tasks.split_at_mut(half);
                let (front_data, back_data) =
                    data.split(start_of(first + half, &back[0]) - start_of(first, &front[0]));
                let do_front = || self.halve(first, front, front_data, start_of, work);
                let do_back = || self.halve(first + half, back, back_data, start_of, work);
                if self.parallel {
                    rayon::join(do_front, do_back);
                } else {
                    do_front();
                    do_back();
                }
            }
        }
    }
}

/// Cuts `len` rows into runs of `size`.
pub(crate) fn runs(len: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..len)
        .step_by(size)
        .map(move |start| start..len.min(start + size))
}
