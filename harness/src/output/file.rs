//! Writing files whole, or not at all.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use tempfile::NamedTempFile;

/// Held for reading while a draft is on disk.
static DRAFTS: RwLock<()> = RwLock::new(());

/// A file or a folder that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}", .path.display())]
#[non_exhaustive]
pub struct OutputError {
    /// The path of the file or folder.
    pub path: PathBuf,
    /// The operating system's error.
    pub source: io::Error,
}

impl OutputError {
    /// A function for `map_err` that adds `path` to an I/O error.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self { path: path.to_owned(), source }
    }
}

/// A file that is to be written.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Fails if no file can be made at `path`. Call it before the work, which is then not wasted.
    pub fn check(path: &Path) -> Result<Self, OutputError> {
        let output = Self { path: path.to_owned() };
        let _drafting = DRAFTS.read();
        output.draft().map_err(OutputError::at(path))?;
        Ok(output)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in place in one step. Until then, and on failure, an older one is untouched.
    /// It keeps the older one's owner and permissions, and any symbolic link that leads to it.
    pub fn write(&self, contents: &[u8]) -> Result<(), OutputError> {
        let _drafting = DRAFTS.read();
        let write = || {
            let (mut draft, target) = self.draft()?;
            draft.as_file_mut().write_all(contents)?;
            draft.persist(target)?;
            Ok(())
        };
        write().map_err(OutputError::at(&self.path))
    }

    /// An empty file that can take the output's place, and that place.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        let older = self.older()?;
        // This ends, since a loop of links is an error above. A link may lead to no file yet.
        let mut target = self.path.clone();
        while let Ok(next) = target.read_link() {
            target = target.with_file_name("").join(next);
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(older) = older {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and a user only to a group of their own.
                _ = fchown(&draft, Some(older.uid()), Some(older.gid()))
                    .or_else(|_| fchown(&draft, None, Some(older.gid())));
            }
            draft.as_file().set_permissions(older.permissions())?;
        }
        Ok((draft, target))
    }

    /// The file that is there now, if any. Fails if it is not to be replaced.
    fn older(&self) -> io::Result<Option<Metadata>> {
        match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
            Ok(older) if older.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(older) if !older.is_file() => Err(io::Error::other("it is not a regular file")),
            Ok(older) if older.permissions().readonly() => Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only. Make it writable, or choose another name",
            )),
            // Renaming would ask only for the right to write to the folder.
            Ok(older) => File::options().write(true).open(&self.path).map(|_| Some(older)),
        }
    }
}

/// Waits until no draft is on disk, and lets no other be made while the guard lives.
#[cfg(all(unix, feature = "cli"))]
pub fn hold_writes() -> impl Sized {
    DRAFTS.write()
}
