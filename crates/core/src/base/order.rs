//! Sorting that is not worth its own code in WebAssembly, where each use of the standard sort adds 3 kB to the download.

use std::cmp::Ordering;

const IS_COMPACT: bool = cfg!(target_family = "wasm");

/// As the slice's own sorts. Only `order_stably_by` promises an order among equals.
pub trait Order<T> {
    /// As `sort_by`.
    fn order_stably_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_unstable_by`.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn order_stably_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_stably_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As `sort_unstable_by_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As `sort_unstable`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_stably_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_COMPACT {
            by_index(self, compare);
        } else {
            self.sort_by(compare);
        }
    }

    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_COMPACT {
            by_index(self, compare);
        } else {
            self.sort_unstable_by(compare);
        }
    }
}

fn by_index<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        for (place, other) in swaps(items.len(), &|a, b| compare(&items[a], &items[b]))
            .into_iter()
            .enumerate()
        {
            items.swap(place, other);
        }
    }
}

/// For each place in turn, the one to swap it with. All types share this one sort.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    // Where each item is by now, and which is at each place.
    let (mut places, mut items): (Vec<usize>, Vec<usize>) =
        (0..len).map(|index| (index, index)).unzip();
    for (place, source) in sources.iter_mut().enumerate() {
        *source = places[*source];
        items[*source] = items[place];
        places[items[place]] = *source;
    }
    sources
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn sorting_by_index_is_the_stable_sort(mut items: Vec<(bool, bool, u8)>) {
        let mut sorted = items.clone();
        sorted.sort_by_key(|item| (item.0, item.1));
        by_index(&mut items, |a, b| (a.0, a.1).cmp(&(b.0, b.1)));
        assert_eq!(items, sorted);
    }
}
