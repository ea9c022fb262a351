use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jostle_core::internal::error;
use jostle_core::{Error, ErrorKind, Result};
use tempfile::TempPath;

/// A file that appears whole or not at all: it is written beside its place, and renamed by [`Output::finish`].
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    /// The draft and where it goes. A device or a pipe is written directly, and has none.
    draft: Option<(TempPath, PathBuf)>,
}

const DRAFT_PREFIX: &str = ".jostle-";
const DRAFT_SUFFIX: &str = ".part";

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."))
}

/// The path, and each that its symbolic links lead to.
fn follow_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// Removes the drafts that killed runs have left. A living run holds a lock on each of its own.
fn clear_drafts(folder: &Path) {
    let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_str().is_some_and(is_draft)) {
        // A draft that has only just been made may have no lock yet.
        let is_old = |found: fs::Metadata| {
            found.is_file()
                && (found.len() > 0
                    || found
                        .modified()
                        .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_millis() > 200)))
        };
        if entry.metadata().is_ok_and(is_old)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            // If it cannot go, it does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

impl Output {
    /// The file that writing to a path would replace, through any symbolic links.
    pub fn destination(path: &Path) -> PathBuf {
        let path = follow_links(path).last().unwrap_or_default();
        let in_folder = || {
            Some(
                folder_of(&path)
                    .canonicalize()
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
    }

    /// The number of the open descriptor that a path such as `/dev/stdout` names.
    pub fn descriptor(path: &Path) -> Option<u32> {
        let is_table = |folder: PathBuf| {
            folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
        };
        let entry =
            follow_links(path).find(|path| folder_of(path).canonicalize().is_ok_and(is_table))?;
        entry.file_name()?.to_str()?.parse().ok()
    }

    /// Whether the path is a device, a pipe, or a descriptor that the shell has opened.
    pub fn is_stream(path: &Path) -> bool {
        Self::descriptor(path).is_some()
            || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Starts the file. The error is [`ErrorKind::Invalid`], because the path is at fault.
    pub fn create(path: &Path) -> Result<Self> {
        if !Self::is_stream(path) {
            clear_drafts(folder_of(&Self::destination(path)));
        }
        Self::open(path).map_err(|cause| {
            let remedy = match cause.kind() {
                io::ErrorKind::NotFound => "create its folder first",
                _ => "choose another path",
            };
            error(
                ErrorKind::Invalid,
                format!("cannot write {}: {cause}; {remedy}", path.display()),
            )
        })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let buffered = |file: File| BufWriter::with_capacity(1 << 16, file);
        if Self::is_stream(path) {
            return Ok(Self {
                path: path.into(),
                file: buffered(File::options().append(true).open(path)?),
                draft: None,
            });
        }
        let destination = Self::destination(path);
        if destination.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it names a folder"));
        }
        let permissions = match fs::metadata(&destination) {
            Ok(found) if found.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(found) => Some(found.permissions()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(cause),
        };
        let folder = destination
            .parent()
            .ok_or_else(|| io::Error::other("it has no name"))?;
        let mut builder = tempfile::Builder::new();
        let draft = builder
            .prefix(DRAFT_PREFIX)
            .suffix(DRAFT_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        // Where files cannot be locked, no other run can lock this one to clear it either.
        let _ = file.try_lock();
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        Ok(Self {
            path: path.into(),
            file: buffered(file),
            draft: Some((draft, destination)),
        })
    }

    /// The error for a failure to write to this path.
    pub fn failure(path: &Path, cause: impl std::fmt::Display) -> Error {
        error(
            ErrorKind::System,
            format!(
                "cannot write {}: {cause}; any earlier file there is intact",
                path.display()
            ),
        )
    }

    /// Writes a whole file.
    pub fn write_all_with(
        path: &Path,
        write: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<()> {
        let mut output = Self::open(path).map_err(|cause| Self::failure(path, cause))?;
        write(&mut output).map_err(|cause| Self::failure(path, cause))?;
        output.finish()
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        let failed = |cause: io::Error| Self::failure(&self.path, cause);
        self.file.flush().map_err(failed)?;
        let Some((draft, destination)) = self.draft else {
            return Ok(());
        };
        self.file.get_ref().sync_data().map_err(failed)?;
        draft
            .persist(destination)
            .map_err(|refusal| failed(refusal.error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
