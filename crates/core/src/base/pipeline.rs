//! A software pipeline, for rules whose chain of steps is too long for the processor to look past.

/// A fold that begins with what `open` returns. It calls `start` for each item, and `finish` with what that returns.
///
/// If it `overlaps`, it starts each item before it finishes the one before, and the first before it opens, so that the
/// processor has two chains to work on. That pays while their values fit in the registers.
#[inline(always)]
pub(crate) fn pipeline<State, Item, Started, Total>(
    overlaps: bool,
    mut items: impl Iterator<Item = Item>,
    state: &mut State,
    open: impl FnOnce(&mut State) -> Total,
    start: impl Fn(Item) -> Started,
    finish: impl Fn(&mut State, &mut Total, Started),
) -> Total {
    // WebAssembly measures slower with it.
    if !overlaps || cfg!(target_family = "wasm") {
        let mut total = open(state);
        for item in items {
            finish(state, &mut total, start(item));
        }
        total
    } else if let Some(first) = items.next() {
        let mut started = start(first);
        let mut total = open(state);
        for item in items {
            let before = std::mem::replace(&mut started, start(item));
            finish(state, &mut total, before);
        }
        finish(state, &mut total, started);
        total
    } else {
        open(state)
    }
}
