//! A scene's values, each with what the format says of its type.

use std::collections::{BTreeMap, HashMap};

use assets::{Document, Setting};
use serde_json::Value;

use super::slider::SliderRange;

/// A longer array is data, such as a mesh's vertices.
const MAX_ITEMS: usize = 8;

/// One value of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// As in a [`Setting`].
    pub key: String,
    /// Its value.
    pub value: ParameterValue,
}

/// A value, and what else it could be.
#[derive(Clone, Debug, PartialEq)]
pub enum ParameterValue {
    /// On or off.
    Switch(bool),
    /// A word, and all that the format takes in its place.
    Choice(String, Vec<String>),
    /// One number.
    Number(f64, SliderRange),
    /// Up to four numbers, such as a position or a colour.
    Vector(Vec<f32>),
}

impl Parameter {
    /// The setting that gives a scene this value.
    pub fn setting(&self) -> Setting {
        let key = &self.key;
        match &self.value {
            ParameterValue::Switch(is_on) => Setting::new(key, *is_on),
            ParameterValue::Choice(word, _) => Setting::new(key, word.as_str()),
            ParameterValue::Number(number, range) if range.is_whole => {
                Setting::new(key, number.round() as i64)
            }
            ParameterValue::Number(number, _) => Setting::new(key, *number),
            ParameterValue::Vector(values) => {
                Setting::new(key, Vec::from_iter(values.iter().copied().map(shortest)))
            }
        }
    }
}

/// A scene's values: its `[settings]` first, and then the rest by key.
pub fn all(document: &Document) -> Vec<Parameter> {
    let mut resolved = document.resolved();
    for key in ["version", "settings"] {
        resolved[key] = Value::Null;
    }
    let mut finder = Finder { document, words: HashMap::new(), found: BTreeMap::new() };
    finder.visit(&resolved, Some(document.written()), &[], &[]);
    finder
        .found
        .into_iter()
        .map(|((_, key), value)| Parameter { key: key.join("."), value })
        .collect()
}

struct Finder<'a> {
    document: &'a Document,
    /// By the first and the last part of a place.
    words: HashMap<[String; 2], Vec<String>>,
    /// By whether it is outside `[settings]`, and by key.
    found: BTreeMap<(bool, Vec<String>), ParameterValue>,
}

impl Finder<'_> {
    /// `value` is used at `place`, and set at `key`, which differs if it comes from `[settings]`.
    fn visit(&mut self, value: &Value, written: Option<&Value>, place: &[String], key: &[String]) {
        if let Some(name) = written.and_then(Document::reference) {
            return self.visit(value, None, place, &["settings".into(), name.into()]);
        }
        if let Some(kind) = self.classify(value, written, place) {
            // A setting that has several uses must be whole if any of them must.
            let entry = (key[0] != "settings", key.to_vec());
            let is_whole = matches!(&kind, ParameterValue::Number(_, range) if range.is_whole);
            if is_whole || !self.found.contains_key(&entry) {
                self.found.insert(entry, kind);
            }
            return;
        }
        // Another `type` would need other keys too.
        let is_editable = |part: &str| is_nameable(part) && (place.len(), part) != (2, "type");
        for (part, inner) in parts(value).into_iter().filter(|(part, _)| is_editable(part)) {
            let inner_written = written.and_then(|outer| {
                outer.get(&part).or_else(|| outer.get(part.parse::<usize>().ok()?))
            });
            // A view's other keys follow the camera's, and a default array has no items to set.
            let needs_writing =
                key.len() == 2 && key[0] == "views" || value.is_array() && key[0] != "settings";
            if inner_written.is_some() || !needs_writing {
                let [place, key] =
                    [place, key].map(|outer| [outer, std::slice::from_ref(&part)].concat());
                self.visit(inner, inner_written, &place, &key);
            }
        }
    }

    fn classify(
        &mut self,
        value: &Value,
        written: Option<&Value>,
        place: &[String],
    ) -> Option<ParameterValue> {
        match value {
            Value::Bool(is_on) => Some(ParameterValue::Switch(*is_on)),
            Value::Number(number) => {
                let (exact, is_whole) = (number.as_f64()?, !number.is_f64());
                let value = if is_whole { exact } else { shortest(exact as f32) };
                Some(ParameterValue::Number(value, SliderRange::new(place, value, is_whole)))
            }
            Value::String(word) => {
                let words = self.words(place);
                words.contains(word).then(|| ParameterValue::Choice(word.clone(), words))
            }
            Value::Array(items)
                if (2..=4).contains(&items.len()) && items.iter().all(Value::is_f64) =>
            {
                let mut written = written.and_then(Value::as_array).into_iter().flatten();
                let values = items.iter().filter_map(|item| Some(item.as_f64()? as f32));
                written
                    .all(|item| !item.is_string())
                    .then(|| ParameterValue::Vector(values.collect()))
            }
            _ => None,
        }
    }

    /// The words that the format takes at `place`.
    fn words(&mut self, place: &[String]) -> Vec<String> {
        let ends = [place[0].clone(), place[place.len() - 1].clone()];
        self.words.entry(ends).or_insert_with(|| self.document.choices(&place.join("."))).clone()
    }
}

/// The entries of a table, or the items of a short array.
fn parts(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(table) => table.iter().map(|(key, inner)| (key.clone(), inner)).collect(),
        Value::Array(items) if items.len() <= MAX_ITEMS => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    }
}

/// The shortest decimal that reads back as `number`: 0.1, and not 0.10000000149.
pub fn shortest(number: f32) -> f64 {
    let decimal: f64 = number.to_string().parse().expect("a float prints as a float");
    if decimal as f32 == number { decimal } else { number.into() }
}

/// Whether `--set` can name this part of a key.
pub fn is_nameable(part: &str) -> bool {
    !part.contains(['.', '=']) && part.trim() == part
}
