//! Data that can be handed out in disjoint parts.

/// It has an item for each row, or for each task.
pub(crate) trait Split: Send + Sized {
    /// Returns the first `count` items, and keeps the rest.
    fn take_front(&mut self, count: usize) -> Self;
}

impl<T: Send> Split for &mut [T] {
    #[inline]
    fn take_front(&mut self, count: usize) -> Self {
        self.split_off_mut(..count)
            .expect("the split is inside the slice")
    }
}

impl<T: Send, const COUNT: usize> Split for [&mut [T]; COUNT] {
    fn take_front(&mut self, count: usize) -> Self {
        self.each_mut().map(|slice| slice.take_front(count))
    }
}

impl Split for () {
    fn take_front(&mut self, _: usize) {}
}

impl<A: Split, B: Split> Split for (A, B) {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take_front(&mut self, count: usize) -> Self {
        (self.0.take_front(count), self.1.take_front(count))
    }
}

impl<A: Split, B: Split, C: Split> Split for (A, B, C) {
    #[inline]
    fn take_front(&mut self, count: usize) -> Self {
        (
            self.0.take_front(count),
            self.1.take_front(count),
            self.2.take_front(count),
        )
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
