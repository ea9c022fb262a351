//! The scene on show, and the files that it came from.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jostle_core::Result;
use jostle_scene::internal::Loaded;

/// What the viewer needs from the program around it.
pub trait Host {
    /// The name of the nth scene. Numbers past the last go round again.
    fn scene_name(&self, index: usize) -> String;
    /// Loads the nth scene afresh.
    fn load(&mut self, index: usize) -> Result<Loaded>;
    /// Writes a picture.
    fn save_png(&self, path: &Path, pixels: &[u32], size: [usize; 2]) -> Result<()>;
    /// Where screenshots and snapshots go.
    fn folder(&self) -> PathBuf;
}

/// Notices that files have been saved. Polling survives editors that replace a file rather than write to it.
#[derive(Default)]
pub(crate) struct Watch {
    files: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Watch {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let stamps = stamps(&files);
        Self {
            files,
            loaded: stamps.clone(),
            seen: stamps,
        }
    }

    /// Waits for two polls to agree, so that a file is not read while it is half written.
    pub fn poll(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(&self.files));
        before == self.seen && std::mem::replace(&mut self.loaded, before) != self.seen
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| {
        path.metadata()
            .and_then(|found| Ok((found.modified()?, found.len())))
            .ok()
    };
    files.iter().map(stamp).collect()
}

/// The first of `stem-1.extension`, `stem-2.extension`, … that is not taken.
pub(crate) fn unused_path(folder: &Path, scene: &str, extension: &str) -> PathBuf {
    let stem = Path::new(scene)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}
