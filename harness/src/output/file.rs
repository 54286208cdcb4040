//! Writing files whole, or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
        if path.is_dir() {
            return Err(OutputError::at(path)(io::ErrorKind::IsADirectory.into()));
        }
        let output = Self { path: path.to_owned() };
        output.draft().map_err(OutputError::at(path))?;
        Ok(output)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in place in one step. Until then, and on failure, an older one is untouched.
    pub fn write(&self, contents: &[u8]) -> Result<(), OutputError> {
        let write = || {
            let mut draft = self.draft()?;
            draft.as_file_mut().write_all(contents)?;
            draft.persist(&self.path)?;
            Ok(())
        };
        write().map_err(OutputError::at(&self.path))
    }

    /// An empty file beside the output, with a new file's usual permissions.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
    }
}
