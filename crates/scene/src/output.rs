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

impl Output {
    /// The file that writing to a path would replace, through any symbolic links.
    pub fn destination(path: &Path) -> PathBuf {
        const MOST_LINKS: usize = 40;
        let folder = |path: &Path| {
            path.parent()
                .filter(|folder| *folder != Path::new(""))
                .unwrap_or(Path::new("."))
                .to_owned()
        };
        let followed = std::iter::successors(Some(path.to_owned()), |path| {
            Some(folder(path).join(path.read_link().ok()?))
        });
        let path = followed.take(MOST_LINKS).last().unwrap_or_default();
        let in_folder = || Some(folder(&path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
    }

    /// Whether the path is a device or a pipe.
    pub fn is_stream(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Starts the file. The error is [`ErrorKind::Invalid`], because the path is at fault.
    pub fn create(path: &Path) -> Result<Self> {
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
                file: buffered(File::options().write(true).open(path)?),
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
            .prefix(".jostle-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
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
