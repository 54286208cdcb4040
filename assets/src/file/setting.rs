//! Changing one value of a scene file from outside it.

use std::str::FromStr;

use toml::{Table, Value};

use crate::error::Problem;

/// `key.path=value`. The value is TOML, or else plain text. A number in the path indexes an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    key: String,
    value: Value,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("a setting is written key.path=value")?;
        let (key, value) = (key.trim().to_owned(), value.trim());
        Ok(Self { key, value: value.parse().unwrap_or_else(|_| value.into()) })
    }
}

impl Setting {
    pub(super) fn apply(&self, document: &mut Value) -> Result<(), Problem> {
        let mut place = document;
        for part in self.key.split('.') {
            place = match place {
                Value::Table(table) => Some(table.entry(part).or_insert(Table::new().into())),
                Value::Array(items) => {
                    part.parse().ok().and_then(|index: usize| items.get_mut(index))
                }
                _ => None,
            }
            .ok_or_else(|| format!("{}: the value before {part:?} has no such part", self.key))?;
        }
        *place = self.value.clone();
        Ok(())
    }
}
