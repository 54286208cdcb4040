//! Stored CPU frames, which catch a change that breaks both renderers alike.

use std::fs;
use std::path::Path;

use assets::BUILT_IN;
use cpuraster::Frame;

use super::error::Error;
use super::options::Check;
use crate::output::{FileFormat, OutputError, OutputFile, picture};
use crate::report::Baseline;

impl Check {
    /// Compares the CPU's `frame` with its baseline or stores it, if either was asked for.
    pub(super) fn against_baseline(&self, frame: &Frame) -> Result<Option<Baseline>, Error> {
        let Some(folder) = &self.baselines else {
            return if self.bless { Err(Error::NowhereToBless) } else { Ok(None) };
        };
        if self.bless {
            fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
        }
        let scene = self.scene_key(folder);
        let path = folder.join(format!("{scene}.{}", self.frame_key(frame)?));
        let stored = picture::read(&path, frame.format())
            .and_then(|stored| picture::of_size(stored, Some(frame.size())));
        match stored.map(|stored| Baseline::compare(path.clone(), stored, frame)) {
            Ok(same @ Baseline::Same(_)) => Ok(Some(same)),
            _ if self.bless => {
                picture::write_exact(&OutputFile::check(&path)?, frame)?;
                Ok(Some(Baseline::Stored(path)))
            }
            Ok(changed) => Ok(Some(changed)),
            Err(error) if path.exists() => Err(Error::Picture(path, error)),
            Err(_) => Err(Error::NoBaseline {
                others: names_starting(folder, &format!("{scene}.")),
                bless: self.bless_command(frame.size()),
                path,
            }),
        }
    }

    /// A built-in name, or a file's stem and a hash of its path relative to `folder`. That is the same
    /// however the path is spelt, and wherever the project is checked out.
    fn scene_key(&self, folder: &Path) -> String {
        if BUILT_IN.iter().any(|scene| scene.name == self.scene) {
            return self.scene.clone();
        }
        let scene = Path::new(&self.scene);
        let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric());
        let hash = hash(&relative_path(folder, scene));
        let words =
            words.filter(|word| !word.is_empty()).take(8).map(|word| format!("{word:.16}-"));
        words.chain([hash]).collect()
    }

    /// The size, any time, a hash of any settings, and the extension.
    fn frame_key(&self, frame: &Frame) -> Result<String, Error> {
        let settings: Vec<_> = self.parsed_settings()?.iter().map(ToString::to_string).collect();
        let parts = [
            Some(format!("{}x{}", frame.size().x, frame.size().y)),
            (self.seconds != 0.0).then(|| format!("{:?}s", self.seconds)),
            (!settings.is_empty()).then(|| format!("set-{}", hash(&settings))),
            Some(FileFormat::exact(frame).extension().into()),
        ];
        Ok(parts.into_iter().flatten().collect::<Vec<_>>().join("."))
    }
}

/// The components of the path from a folder to a file, with links followed.
fn relative_path(from: &Path, to: &Path) -> Vec<String> {
    let [from, to] = [from, to].map(|path| -> Vec<String> {
        let real = path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
        real.iter().map(|part| part.display().to_string()).collect()
    });
    let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
    [&vec!["..".into(); from.len() - shared], &to[shared..]].concat()
}

fn hash(parts: &[String]) -> String {
    format!("{:08x}", crc32fast::hash(parts.join("\0").as_bytes()))
}

/// A few of the names in `folder`.
fn names_starting(folder: &Path, start: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().display().to_string());
    let mut names: Vec<_> = names.filter(|name| name.starts_with(start)).collect();
    names.sort();
    names.truncate(5);
    names
}
