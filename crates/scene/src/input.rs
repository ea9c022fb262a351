//! Reading a file, and what comes of it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use jostle_core::Error;
use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result, limits};

use crate::simulation::Simulation;

/// A simulation, and what came to light while it was loaded.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// What was loaded.
    pub simulation: Simulation,
    /// The scene and its imports, or the snapshot.
    pub files: Vec<PathBuf>,
    /// `None` for a snapshot.
    pub origin: Option<Origin>,
    /// What each `[[table]]` made.
    pub parts: Vec<Part>,
    /// What may end its run, though it opens.
    pub hazard: Option<Error>,
}

/// What it takes to load a scene again.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Its TOML.
    pub text: String,
    /// Where its imports are.
    pub folder: PathBuf,
    /// Each is `KEY=VALUE`.
    pub overrides: Vec<String>,
}

/// The ids of what one table made.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Part {
    pub kind: &'static str,
    /// Among the tables of its kind.
    pub index: usize,
    pub balls: Range<u64>,
    pub links: Range<u64>,
    pub joints: Range<u64>,
    pub obstacles: Range<u64>,
}

/// Reads a file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let unreadable = |cause: io::Error| {
        error(
            ErrorKind::Invalid,
            format!("cannot read {name}: {cause}; check the path"),
        )
    };
    let too_large = || {
        error(
            ErrorKind::Limit,
            format!("{name} is larger than the limit of {limit} bytes; split it up"),
        )
    };
    let file = File::open(path).map_err(unreadable)?;
    let found = file.metadata().map_err(unreadable)?;
    let mut bytes = Vec::new();
    if found.len() > limit {
        return Err(too_large());
    }
    bytes.try_reserve_exact(found.len() as usize).map_err(|_| {
        error(
            ErrorKind::Limit,
            format!(
                "{name} has {} bytes, which is over this process's memory limit",
                found.len()
            ),
        )
    })?;
    // A device can go on for ever, and does not say so in advance.
    let limit = if found.is_file() {
        limit
    } else {
        limit.min(limits::SCENE_BYTES)
    };
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}
