//! Threads that all simulations share. A forked child has none of its parent's, so each process makes its own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use jostle_core::internal::{share_pool, start_pool};
use jostle_core::{Result, World};
use rayon::ThreadPool;

/// By process and size. None is ever dropped, because a child could wait for ever on threads that it does not have.
static POOLS: Mutex<BTreeMap<(u32, usize), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());

/// `None` for one thread. Call it with the GIL, which a fork holds too, so that no child finds the lock taken.
pub fn of_size(threads: usize) -> Result<Option<Arc<ThreadPool>>> {
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if !pools.contains_key(&key) {
        pools.extend(start_pool(threads)?.map(|pool| (key, pool)));
    }
    Ok(pools.get(&key).cloned())
}

pub fn attach(world: &mut World, pool: Option<Arc<ThreadPool>>) -> Result<()> {
    let Some(pool) = pool else {
        return world.set_threads(1);
    };
    share_pool(world, pool);
    Ok(())
}
