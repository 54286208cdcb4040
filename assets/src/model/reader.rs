//! The files beside a model, and what is noted while it is read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::folder::Folder;

pub struct Reader<'a> {
    folder: Folder<'a>,
    /// The model's own folder, within that.
    base: &'a Path,
    dependencies: BTreeSet<PathBuf>,
    warnings: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: Folder<'a>, model: &'a Path) -> Self {
        let base = model.parent().unwrap_or(Path::new(""));
        Self { folder, base, dependencies: BTreeSet::new(), warnings: BTreeSet::new() }
    }

    /// The file at `path`, from the model's folder. An error names it.
    pub fn read(&mut self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let bytes = self.folder.read(&self.base.join(path)).map_err(named)?;
        self.dependencies.insert(path.to_owned());
        Ok(bytes)
    }

    /// Counts the file at `path` as the model's own without reading it, so that no output replaces it.
    pub fn note(&self, path: &Path) {
        self.folder.watch(&self.base.join(path));
    }

    /// As [`read`](Self::read), for a file that the model is drawn without.
    pub fn peek(&self, path: &Path) -> Option<Cow<'static, [u8]>> {
        self.folder.read(&self.base.join(path)).ok()
    }

    /// The file that an exporter meant by `written`, from the folder `within`. That may be a path on
    /// its author's machine, so ever shorter ends of it are tried too, in any case.
    pub fn locate(&self, within: &Path, written: &str) -> Option<PathBuf> {
        let written = written.replace('\\', "/");
        let starts = [0].into_iter().chain(written.match_indices('/').map(|(at, _)| at + 1));
        starts.take(32).find_map(|start| {
            let path = within.join(&written[start..]);
            path.iter().try_fold(PathBuf::new(), |found, part| {
                let name = self.folder.entry(&self.base.join(&found), part)?;
                Some(found.join(name))
            })
        })
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.warnings.insert(printable(warning));
    }

    /// Each warning and each file that was read, once.
    pub fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        (self.warnings.into_iter().collect(), self.dependencies.into_iter().collect())
    }
}

/// Escapes control characters, so that text from a file cannot steer a terminal or start a line.
pub fn printable(text: impl std::fmt::Display) -> String {
    let escaped = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.to_string().chars().map(escaped).collect()
}
