//! The files that a scene names.

use std::borrow::Cow;
use std::error::Error;
use std::io;
use std::path::Path;

use crate::error::Problem;
use crate::{BUILT_IN, SceneError, builtin};

/// What a scene's paths are relative to.
#[derive(Clone, Copy)]
pub enum Folder<'a> {
    /// The embedded files, and then the working directory, for paths that come from a setting.
    BuiltIn,
    Disk(&'a Path),
}

impl Folder<'_> {
    /// The bytes of the file at `path`.
    pub fn read(self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        let folder = match self {
            Self::Disk(folder) => folder,
            Self::BuiltIn => {
                match builtin::FILES.iter().find(|(name, _)| path == Path::new(name)) {
                    Some((_, bytes)) => return Ok(Cow::Borrowed(bytes)),
                    None => Path::new(""),
                }
            }
        };
        read_file(&folder.join(path), std::fs::read).map(Cow::Owned)
    }

    /// What `decode` makes of the file at `path`, or a problem at `key` that names the file.
    pub fn load<T>(
        self,
        path: &Path,
        key: &str,
        decode: impl FnOnce(&[u8]) -> Result<T, Box<dyn Error>>,
    ) -> Result<T, Problem> {
        let decoded = self.read(path).map_err(Box::from).and_then(|bytes| decode(&bytes));
        decoded.map_err(|error| Problem::new(key, format!("{}: {error}", path.display())))
    }
}

/// The text of the built-in scene of this name, or else of the file at this path, and its folder.
pub fn source(name: &str) -> Result<(Cow<'static, str>, Folder<'_>), SceneError> {
    if let Some(built_in) = BUILT_IN.iter().find(|scene| scene.name == name) {
        return Ok((built_in.text.into(), Folder::BuiltIn));
    }
    let text = read_file(Path::new(name), std::fs::read_to_string).map_err(|error| {
        let names: Vec<_> = BUILT_IN.iter().map(|scene| scene.name).collect();
        let problem = format!("{error}; the built-in scenes are {}", names.join(", "));
        SceneError { scene: name.to_owned(), problem }
    })?;
    Ok((text.into(), Folder::Disk(Path::new(name).parent().unwrap_or(Path::new("")))))
}

/// Reads a regular file. A device or a pipe might never end.
fn read_file<'a, T>(path: &'a Path, read: fn(&'a Path) -> io::Result<T>) -> io::Result<T> {
    if path.metadata()?.is_file() {
        read(path)
    } else {
        Err(io::Error::other("not a regular file"))
    }
}
