//! Scenes and snapshots, from files and to them.

use std::path::Path;

use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result, limits};

use crate::input::{Loaded, read};
use crate::output::Output;
use crate::simulation::Simulation;
use crate::text::{Source, decode};
use crate::{file, snapshot};

/// Loads a scene or a snapshot. Each override is `KEY=VALUE`.
pub fn load_file(path: &Path, overrides: &[String]) -> Result<Loaded> {
    let bytes = read(
        path,
        if is_named_snapshot(path) {
            limits::DATA_BYTES
        } else {
            limits::SCENE_BYTES
        },
    )?;
    load_bytes(path, &bytes, overrides)
}

fn is_named_snapshot(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("jostle"))
}

/// The same, for a file that has been read already.
pub fn load_bytes(path: &Path, bytes: &[u8], overrides: &[String]) -> Result<Loaded> {
    let name = path.display().to_string();
    let mut loaded = if is_named_snapshot(path) || bytes.starts_with(snapshot::MAGIC) {
        let mut simulation = snapshot::read(bytes, &name)?;
        file::adjust(&mut simulation, overrides)?;
        Loaded {
            simulation,
            ..Loaded::default()
        }
    } else {
        let text = &decode(bytes);
        if text.contains('\0') {
            let cause =
                "is neither a scene nor a snapshot, since it is not text in UTF-8 or marked UTF-16";
            return Err(error(
                ErrorKind::Invalid,
                format!("{name} {cause}; open a .toml or a .jostle file"),
            ));
        }
        let source = Source { name: &name, text };
        file::load(source, path.parent().unwrap_or(Path::new("")), overrides)?
    };
    loaded.files.insert(0, path.into());
    Ok(loaded)
}

/// Loads a scene from its text, with its imports in this folder.
pub fn load_text_in(folder: &Path, name: &str, text: &str) -> Result<Loaded> {
    file::load(Source { name, text }, folder, &[])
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
