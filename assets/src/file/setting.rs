//! Changing one value of a scene file from outside it.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use toml::{Table, Value};

use super::{TYPED, swap};
use crate::builtin;
use crate::error::LoadError;
use crate::path_name::{named_path, path_name};

/// No table of a file lies deeper, since the TOML parser has a like limit.
const MAX_PARTS: usize = 80;

/// `key.path=value`. The value is TOML, or else plain text. A number in the path indexes an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    key: Vec<String>,
    value: Value,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("a setting is written key.path=value")?;
        let (key, value): (Vec<_>, _) =
            (key.trim().split('.').map(String::from).collect(), value.trim());
        if key.len() > MAX_PARTS {
            return Err(format!("a key has at most {MAX_PARTS} parts"));
        }
        Ok(Self { key, value: value.parse().unwrap_or_else(|_| value.into()) })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key.join("."), self.value)
    }
}

impl Setting {
    /// Sets `key`, which has dots between its parts, to a boolean, a number, text or a `Vec` of those.
    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        Self { key: key.split('.').map(String::from).collect(), value: value.into() }
    }

    pub(crate) fn apply(&self, document: &mut Table) -> Result<(), LoadError> {
        let here = |message: String| LoadError::at(&self.key, message);
        let named = document.get("settings").and_then(Value::as_table).cloned().unwrap_or_default();
        if let [table, name, ..] = &self.key[..]
            && table == "settings"
        {
            look_up(&named, name).map_err(|problem| here(problem.message))?;
        }
        if let [name] = &self.key[..]
            && named.contains_key(name)
            && !document.contains_key(name)
        {
            return Err(here(format!("unknown key, but there is `settings.{name}`")));
        }

        if let Some(texture) = self.texture_to_swap(document) {
            *texture = swap::with_file(texture, &self.value);
            return Ok(());
        }

        let mut place = document.entry(&self.key[0]).or_insert(Table::new().into());
        for part in &self.key[1..] {
            // To change a part of a shared value in one place, that place gets its own copy.
            if let Some(shared) = reference(place).and_then(|name| named.get(name)) {
                *place = shared.clone();
            }
            place = match place {
                Value::Table(table) => Some(table.entry(part).or_insert(Table::new().into())),
                Value::Array(items) => {
                    part.parse().ok().and_then(|index: usize| items.get_mut(index))
                }
                _ => None,
            }
            .ok_or_else(|| here(format!("the value before {part:?} has no such part: only a table has keys, and an array's indices run from 0")))?;
        }
        *place = self.value.clone();
        Ok(())
    }

    /// Fails if it names an entry that is not `written`, and that no setting has given the keys that a new one needs.
    pub(crate) fn check_entry(&self, written: &Table, changed: &Table) -> Result<(), LoadError> {
        let [table, name, ..] = &self.key[..] else { return Ok(()) };
        let defining_keys: &[_] = match table.as_str() {
            "nodes" => &["mesh", "material", "model", "children"],
            "models" => &["file"],
            table if TYPED.contains(&table) => &["type"],
            _ => return Ok(()),
        };
        let known = written.get(table).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let (known, entry): (Vec<_>, _) =
            (known.collect(), changed.get(table).and_then(|all| all.get(name)));
        if known.contains(&name)
            || entry.is_none_or(|it| defining_keys.iter().any(|key| it.get(key).is_some()))
        {
            return Ok(());
        }
        let found = match known.is_empty() {
            true => format!("the scene has no [{table}]"),
            false => format!("there is no such entry, only {known:?}"),
        };
        let message = format!("{found}. A new one needs a `{}`", defining_keys[0]);
        Err(LoadError::at(&self.key[..2], message))
    }

    /// The name and the path, if it is `textures.NAME=PATH` or `textures.NAME.file=PATH`.
    pub(crate) fn texture_file(&self) -> Option<(&str, &str)> {
        let [table, name, rest @ ..] = &self.key[..] else { return None };
        let is_file = table == "textures" && (rest.is_empty() || rest == ["file"]);
        Some((name, self.value.as_str().filter(|_| is_file)?))
    }

    /// Whether `name` is its value, or that of a key in its table.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        fn holds(value: &Value, name: &str) -> bool {
            match value {
                Value::Table(table) => table.values().any(|item| holds(item, name)),
                _ => value.as_str() == Some(name),
            }
        }
        holds(&self.value, name)
    }

    /// Whether its key ends at an entry, as that of `textures.NAME=PATH` does.
    pub(crate) fn is_of_entry(&self) -> bool {
        self.key.len() == 2
    }

    fn texture_to_swap<'a>(&self, document: &'a mut Table) -> Option<&'a mut Table> {
        document.get_mut("textures")?.get_mut(self.texture_file()?.0)?.as_table_mut()
    }

    /// For a scene in `folder`: this setting, with a texture's path taken from the working directory.
    /// Where paths `may_be_beside` the scene, that is only if the file is there and not in `folder`.
    pub(crate) fn resolved(&self, folder: &Path, may_be_beside: bool) -> Self {
        let path = self.texture_file().filter(|_| folder != "" && reference(&self.value).is_none());
        let path = path.map(|(_, path)| named_path(Path::new(""), Path::new(path)));
        let path =
            path.filter(|path| !may_be_beside || path.exists() && !folder.join(path).exists());
        match path.and_then(|path| std::path::absolute(path).ok()) {
            Some(path) => Self { key: self.key.clone(), value: path_name(&path).into() },
            None => self.clone(),
        }
    }

    /// For a built-in scene: this setting, made to name a file on disk if that has the path of an embedded one.
    pub(crate) fn preferring_disk(&self) -> Self {
        let is_embedded = |path: &&str| builtin::FILES.iter().any(|(name, _)| name == path);
        match self.value.as_str().filter(is_embedded).filter(|path| Path::new(path).exists()) {
            Some(path) => Self { key: self.key.clone(), value: format!("./{path}").into() },
            None => self.clone(),
        }
    }

    /// Whether it changes the value at `key`, or a part of that.
    pub(crate) fn touches(&self, key: &[String]) -> bool {
        self.key.iter().zip(key).all(|(ours, theirs)| ours == theirs)
    }
}

/// The name in a value of the form `"$name"`. Other text, such as `"$5 off"`, is just text.
pub fn reference(value: &Value) -> Option<&str> {
    reference_in(value.as_str()?)
}

pub fn reference_in(text: &str) -> Option<&str> {
    let name = text.strip_prefix('$')?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    is_name.then_some(name)
}

pub(crate) fn look_up<'a>(settings: &'a Table, name: &str) -> Result<&'a Value, LoadError> {
    settings.get(name).ok_or_else(|| {
        let names: Vec<_> = settings.keys().collect();
        let advice = match names.is_empty() {
            true => "and the scene has no [settings]: set the value by its own key".to_owned(),
            false => format!("expected one of {names:?}"),
        };
        LoadError::new("", format!("unknown setting `{name}`, {advice}"))
    })
}
