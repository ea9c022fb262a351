//! Names for the files that the viewer writes.

use std::path::{Path, PathBuf};

/// The first of `stem-1.extension`, `stem-2.extension`, … that is not taken, where `stem` is that of the name.
pub fn unused_path(folder: &Path, name: &str, extension: &str) -> PathBuf {
    let stem = Path::new(name).file_stem().unwrap_or_default().display();
    let mut paths = (1u64..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}
