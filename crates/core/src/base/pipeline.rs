//! A software pipeline, for rules whose chain of steps is too long for the processor to look past.

/// Calls `start` for each item, and `finish` with what that returns. If it `overlaps`, it starts each item before it finishes
/// the one before, so that the processor has two chains to work on. That pays while their values fit in the registers.
#[inline(always)]
pub(crate) fn pipeline<State, Item, Started>(
    overlaps: bool,
    mut items: impl Iterator<Item = Item>,
    state: &mut State,
    start: impl Fn(&State, Item) -> Started,
    mut finish: impl FnMut(&mut State, Started),
) {
    // WebAssembly measures slower with it.
    if !overlaps || cfg!(target_family = "wasm") {
        for item in items {
            let started = start(state, item);
            finish(state, started);
        }
    } else if let Some(first) = items.next() {
        let mut started = start(state, first);
        for item in items {
            let before = std::mem::replace(&mut started, start(state, item));
            finish(state, before);
        }
        finish(state, started);
    }
}
