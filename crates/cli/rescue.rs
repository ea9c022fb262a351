//! Work that has not been saved. It is written out at each change, so that no way of ending the program loses it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{cmp, fs};

use jostle_player::{Saved, WorkId};

use crate::naming::unused_path;

/// Only the newest are offered. The others stay in the folder.
const OFFERED: usize = 10;
/// How they are named on the menu.
const PREFIX: &str = "unsaved/";

pub struct Rescue {
    folder: PathBuf,
    /// What earlier runs have left, the newest first.
    left: Vec<PathBuf>,
    /// This run's.
    files: BTreeMap<WorkId, PathBuf>,
}

fn name_of(path: &Path) -> String {
    format!("{PREFIX}{}", path.file_stem().unwrap_or_default().display())
}

impl Rescue {
    pub fn new() -> Self {
        let state = dirs::state_dir().or_else(dirs::data_local_dir);
        let folder = state
            .unwrap_or_else(std::env::temp_dir)
            .join("jostle")
            .join("unsaved");
        let files = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_work = |path: &PathBuf| {
            path.extension()
                .is_some_and(|end| end == "toml" || end == "jostle")
        };
        let mut left: Vec<PathBuf> = files.filter(is_work).collect();
        left.sort_by_cached_key(|path| {
            cmp::Reverse(path.metadata().and_then(|found| found.modified()).ok())
        });
        left.truncate(OFFERED);
        Self {
            folder,
            left,
            files: BTreeMap::new(),
        }
    }

    /// The names of what earlier runs have left.
    pub fn offered(&self) -> impl Iterator<Item = String> {
        self.left.iter().map(|path| name_of(path))
    }

    pub fn path_of(&self, name: &str) -> Option<&Path> {
        self.left
            .iter()
            .find(|path| name_of(path) == name)
            .map(PathBuf::as_path)
    }

    /// What this run leaves.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.values()
    }

    /// Removes what an earlier run has left under this name, now that all of it has been saved.
    pub fn retire(&mut self, name: &str, saved: Saved<'_>) {
        let is_saved = |path: &mut PathBuf| {
            name_of(path) == name && path.extension() == Some(saved.extension().as_ref())
        };
        for path in self.left.extract_if(.., is_saved) {
            // Another window may have done so.
            fs::remove_file(path).ok();
        }
    }

    pub fn forget(&mut self, work: WorkId) {
        self.files.remove(&work).map(fs::remove_file);
    }

    pub fn keep(&mut self, work: WorkId, name: &str, unsaved: Saved<'_>) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        match unsaved {
            Saved::Scene(text) => file.write_all(text.as_bytes()),
            Saved::Snapshot(simulation) => file.write_all(&simulation.to_snapshot()),
            Saved::Picture(..) => Ok(()),
        }?;
        match self.files.get(&work) {
            Some(path) => drop(file.persist(path)?),
            None => {
                let path = unused_path(&self.folder, name, unsaved.extension());
                file.persist_noclobber(&path)?;
                self.files.insert(work, path);
            }
        }
        Ok(())
    }
}
