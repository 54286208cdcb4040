//! Paths as text. Scenes, settings and reports name files in UTF-8, and a file's name need not be that.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// The text by which [`Scene::load`](crate::Scene::load) finds the file at `path`. A path that is not
/// UTF-8 is percent-encoded, as in `caf%E9.obj`.
pub fn path_name(path: &Path) -> String {
    let encoded = || percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string();
    path.to_str().map_or_else(encoded, String::from)
}

/// The path that `name` stands for within `folder`. It undoes [`path_name`], unless a file has that very name.
pub fn named_path(folder: &Path, name: &Path) -> PathBuf {
    let path = folder.join(name);
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStringExt;
        let bytes = percent_encoding::percent_decode(name.as_os_str().as_encoded_bytes());
        let decoded = std::ffi::OsString::from_vec(bytes.collect());
        if decoded.to_str().is_none() && !path.exists() {
            return folder.join(decoded);
        }
    }
    path
}
