//! The files that a scene names.

use std::borrow::Cow;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::builtin;
use crate::error::LoadError;
use crate::path_name::named_path;
use crate::watcher::FileWatcher;

const MAX_FILE_BYTES: u64 = 1 << 32;

/// What a scene's paths are relative to.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    /// None for a built-in scene, whose paths name embedded files, or else ones in the working directory.
    pub disk: Option<&'a Path>,
    /// Notes the files that are read.
    pub watcher: &'a FileWatcher,
}

impl Folder<'_> {
    /// The bytes of the file at `path`.
    pub fn read(self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        match builtin::FILES.iter().find(|(name, _)| path == Path::new(name)) {
            Some((_, bytes)) if self.disk.is_none() => Ok(Cow::Borrowed(bytes)),
            _ => {
                self.watch(path);
                let tried = self.on_disk(path);
                read_file(&tried).map(Cow::Owned).map_err(|error| match tried == path {
                    true => error,
                    false => {
                        io::Error::new(error.kind(), format!("{error}, at {}", tried.display()))
                    }
                })
            }
        }
    }

    /// Where `path` leads.
    pub fn on_disk(self, path: &Path) -> PathBuf {
        named_path(self.disk.unwrap_or(Path::new("")), path)
    }

    /// Counts the file at `path` among those that the scene is made from.
    pub fn watch(self, path: &Path) {
        self.watcher.watch(&self.on_disk(path));
    }

    /// What `name` is really called in the folder at `path`, where its case may differ.
    pub fn entry(self, path: &Path, name: &OsStr) -> Option<OsString> {
        let folder = Path::new(".").join(self.on_disk(path));
        if folder.join(name).exists() {
            return Some(name.to_owned());
        }
        self.watch(&path.join(name));
        let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
        // Bytes that are not UTF-8 became U+FFFD in the text that gave the name, so it may fit several files.
        let is_meant = |found: &OsString| name.eq_ignore_ascii_case(&*found.to_string_lossy());
        let found: Vec<_> = names.filter(is_meant).collect();
        let is_certain = |name: &&OsString| name.to_str().is_some() || found.len() == 1;
        found.iter().filter(is_certain).min().cloned()
    }

    /// What `decode` makes of the file at `path`, or an error at `key` that names the file.
    pub fn load<T>(
        self,
        path: &Path,
        key: &str,
        decode: impl FnOnce(&[u8]) -> Result<T, Box<dyn Error>>,
    ) -> Result<T, LoadError> {
        let decoded = self.read(path).map_err(Box::from).and_then(|bytes| decode(&bytes));
        decoded.map_err(|error| LoadError::new(key, format!("{}: {error}", path.display())))
    }
}

/// The text in `bytes`: UTF-8, or UTF-16 after a byte-order mark. Stray bytes become U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a regular file, as long as it says it is. A device or a pipe might never end.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let length = metadata.len();
    if length > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "it has {length} bytes, but a file is at most 4 GiB"
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(io::Error::other("it is only a Git LFS pointer: run `git lfs pull`"));
    }
    Ok(bytes)
}

/// Whether `path` ends in one of these `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}
