//! Copying the files that a scene names, and pointing it at the copies.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

use crate::cache::Cache;
use crate::error::LoadError;
use crate::file;
use crate::folder::Folder;
use crate::model::{self, ModelEntry};
use crate::scene::SceneModel;

/// The contents of each file, by its relative path.
pub type Files = BTreeMap<PathBuf, Cow<'static, [u8]>>;

/// A file of this name is copied along with any file in its folder.
const CREDITS: &str = "CREDITS.md";

/// Returns the files that `document` names, and changes its paths to theirs.
pub fn gather(
    document: &mut Table,
    source: Folder,
    models: &[SceneModel],
) -> Result<Files, LoadError> {
    let mut copier = Copier {
        source,
        models,
        folders: BTreeMap::new(),
        files: Files::new(),
        shared: Vec::new(),
    };
    for (_, value) in document.iter_mut().filter(|(key, _)| *key != "settings") {
        copier.visit(value, false)?;
    }
    // A setting is visited after its uses, which tell whether it is a path.
    let mut settings = document.get_mut("settings").and_then(Value::as_table_mut);
    for (name, value) in settings.iter_mut().flat_map(|table| table.iter_mut()) {
        if let Some(&(_, is_path)) = copier.shared.iter().filter(|(used, _)| used == name).max() {
            copier.visit(value, is_path)?;
        }
    }
    Ok(copier.files)
}

/// Whether the value of a key is a path, or an array of them.
fn holds_paths(key: &str) -> bool {
    key.ends_with("file") || key.ends_with("files")
}

struct Copier<'a> {
    source: Folder<'a>,
    models: &'a [SceneModel],
    /// Where the files of each folder of the source go.
    folders: BTreeMap<PathBuf, String>,
    files: Files,
    /// Each setting that is used, and whether as a path.
    shared: Vec<(String, bool)>,
}

impl Copier<'_> {
    fn visit(&mut self, value: &mut Value, is_path: bool) -> Result<(), LoadError> {
        if let Some(name) = file::reference(value) {
            self.shared.push((name.to_owned(), is_path));
            return Ok(());
        }
        match value {
            Value::String(path) if is_path => self.copy(Path::new(path)).map(|copy| *path = copy),
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.visit(item, is_path)),
            Value::Table(table) => {
                table.iter_mut().try_for_each(|(key, item)| self.visit(item, holds_paths(key)))
            }
            _ => Ok(()),
        }
    }

    /// Returns the path of the copy.
    fn copy(&mut self, path: &Path) -> Result<String, LoadError> {
        let bytes = self.read(path)?;
        let folder = self.folder_for(path.parent().unwrap_or(Path::new("")));
        if let Ok(credits) = self.source.read(&path.with_file_name(CREDITS)) {
            self.files.insert(format!("{folder}{CREDITS}").into(), credits);
        }
        for dependency in self.dependencies(path)? {
            if !dependency
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            {
                let (model, dependency) = (path.display(), dependency.display());
                return Err(LoadError::new(
                    "",
                    format!("{model} names {dependency}, which is outside its folder"),
                ));
            }
            let bytes = self.read(&path.with_file_name("").join(&dependency))?;
            self.files.insert(Path::new(&folder).join(dependency), bytes);
        }
        let copy = format!("{folder}{}", path.file_name().unwrap_or_default().to_string_lossy());
        self.files.insert(copy.clone().into(), bytes);
        Ok(copy)
    }

    fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>, LoadError> {
        self.source
            .read(path)
            .map_err(|error| LoadError::new("", format!("{}: {error}", path.display())))
    }

    /// The other files that the file at `path` names, if it is a model.
    fn dependencies(&self, path: &Path) -> Result<Vec<PathBuf>, LoadError> {
        let placed = self.models.iter().filter(|model| model.files.0 == path);
        let mut dependencies: Vec<_> = placed.flat_map(|model| model.files.1.clone()).collect();
        if dependencies.is_empty() && model::is_model(path) {
            // It may be a mesh, which needs its buffers.
            let source =
                ModelEntry { file: path.to_owned(), materials: false, ..ModelEntry::default() };
            dependencies = source.load("", self.source, &Cache::new(false))?.dependencies;
        }
        Ok(dependencies)
    }

    /// The last name in `source` and a slash, so that no path is absolute or leads upward. It gets
    /// a number if another folder has that name.
    fn folder_for(&mut self, source: &Path) -> String {
        if source == "" {
            return String::new();
        }
        if !self.folders.contains_key(source) {
            let name = source.file_name().map_or("files".into(), |name| name.to_string_lossy());
            let (mut folder, mut number) = (format!("{name}/"), 1);
            while self.folders.values().any(|taken| taken.eq_ignore_ascii_case(&folder)) {
                number += 1;
                folder = format!("{name}-{number}/");
            }
            self.folders.insert(source.to_owned(), folder);
        }
        self.folders[source].clone()
    }
}
