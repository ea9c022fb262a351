use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result, limits};

use crate::output::Output;
use crate::simulation::Simulation;
use crate::text::{Source, decode};
use crate::{file, snapshot};

/// A simulation, and what came to light while it was loaded.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// What was loaded.
    pub simulation: Simulation,
    /// The scene and its imports, or the snapshot.
    pub files: Vec<PathBuf>,
    /// Whether it was a snapshot.
    pub resumed: bool,
    /// What was odd, but no reason to stop.
    pub warnings: Vec<String>,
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

/// Loads a scene or a snapshot. Each override is `KEY=VALUE`.
pub fn load_file(path: &Path, overrides: &[String]) -> Result<Loaded> {
    let named_snapshot = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("jostle"));
    let bytes = read(
        path,
        if named_snapshot {
            limits::DATA_BYTES
        } else {
            limits::SCENE_BYTES
        },
    )?;
    let name = path.display().to_string();
    let mut loaded = if named_snapshot || bytes.starts_with(snapshot::MAGIC) {
        let mut simulation = snapshot::read(&bytes, &name)?;
        file::adjust(&mut simulation, overrides)?;
        Loaded {
            simulation,
            resumed: true,
            ..Loaded::default()
        }
    } else {
        file::load(
            Source {
                name: &name,
                text: &decode(bytes),
            },
            path.parent().unwrap_or(Path::new("")),
            overrides,
        )?
    };
    loaded.files.insert(0, path.into());
    Ok(loaded)
}

/// Loads a scene from its text. Imports are looked for in the current folder.
pub fn load_text(name: &str, text: &str, overrides: &[String]) -> Result<Loaded> {
    file::load(Source { name, text }, Path::new(""), overrides)
}

impl Simulation {
    /// Loads a scene from its TOML. Files that it imports are looked for in the current folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        load_text("scene", text, &[]).map(|loaded| loaded.simulation)
    }

    /// Loads a `.toml` scene or a `.jostle` snapshot.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        load_file(path.as_ref(), &[]).map(|loaded| loaded.simulation)
    }

    /// Writes a snapshot, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Output::write_all_with(path.as_ref(), |output| snapshot::write(self, output))
    }

    /// A snapshot in memory: the bytes of a `.jostle` file.
    pub fn to_snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        snapshot::write(self, &mut bytes).expect("memory accepts every write");
        bytes
    }

    /// Resumes a snapshot. Within the release that made it, it goes on bit for bit as the original would have.
    /// The thread count and the broadphase are not part of it.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        snapshot::read(bytes, "the snapshot")
    }
}
