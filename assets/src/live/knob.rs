//! A scene's values, each with what the format says of its type.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;
use toml::Value;

use super::{Document, Span, is_nameable, numbers, shortest};
use crate::{Setting, file};

/// A longer array is data, such as a mesh's vertices.
const MAX_ITEMS: usize = 8;

/// One value of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    /// As in a [`Setting`].
    pub key: String,
    /// Its value.
    pub kind: Kind,
}

/// A value, and what else it could be.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// On or off.
    Switch(bool),
    /// A word, and all that the format takes in its place.
    Choice(String, Vec<String>),
    /// One number.
    Number(f64, Span),
    /// Up to four numbers, such as a position or a colour.
    Vector(Vec<f32>),
}

impl Knob {
    /// What gives a scene this value.
    pub fn setting(&self) -> Setting {
        let value = match &self.kind {
            Kind::Switch(is_on) => Value::from(*is_on),
            Kind::Choice(word, _) => word.as_str().into(),
            Kind::Number(number, span) if span.is_whole => (number.round() as i64).into(),
            Kind::Number(number, _) => (*number).into(),
            Kind::Vector(values) => numbers(values),
        };
        Setting::new(self.key.split('.'), value)
    }
}

pub fn all(document: &Document, text: &str, settings: &[Setting]) -> Vec<Knob> {
    let mut understood =
        serde_json::to_value(&document.file).expect("a scene file has text for keys");
    for key in ["version", "settings"] {
        understood[key] = Json::Null;
    }
    for table in file::TYPED {
        for entry in understood[table].as_object_mut().into_iter().flat_map(|all| all.values_mut())
        {
            let contents = entry.as_object_mut().and_then(|typed| typed.values_mut().next());
            *entry = contents.map(Json::take).unwrap_or_default();
        }
    }
    let mut finder = Finder { text, settings, words: HashMap::new(), found: BTreeMap::new() };
    finder.visit(&understood, Some(&document.written), &[], &[]);
    finder.found.into_iter().map(|((_, key), kind)| Knob { key: key.join("."), kind }).collect()
}

struct Finder<'a> {
    text: &'a str,
    settings: &'a [Setting],
    /// By the first and the last part of a place.
    words: HashMap<[String; 2], Vec<String>>,
    /// By whether it is outside `[settings]`, and by key.
    found: BTreeMap<(bool, Vec<String>), Kind>,
}

impl Finder<'_> {
    /// `value` is used at `place`, and set at `key`, which differs if it comes from `[settings]`.
    fn visit(&mut self, value: &Json, written: Option<&Value>, place: &[String], key: &[String]) {
        if let Some(name) = written.and_then(file::reference) {
            return self.visit(value, None, place, &["settings".into(), name.into()]);
        }
        if let Some(kind) = self.kind(value, written, place) {
            // A setting that has several uses must be whole if any of them must.
            let entry = (key[0] != "settings", key.to_vec());
            let is_whole = matches!(&kind, Kind::Number(_, span) if span.is_whole);
            if is_whole || !self.found.contains_key(&entry) {
                self.found.insert(entry, kind);
            }
            return;
        }
        for (part, inner) in parts(value).into_iter().filter(|(part, _)| is_nameable(part)) {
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

    fn kind(&mut self, value: &Json, written: Option<&Value>, place: &[String]) -> Option<Kind> {
        match value {
            Json::Bool(is_on) => Some(Kind::Switch(*is_on)),
            Json::Number(number) => {
                let (exact, is_whole) = (number.as_f64()?, !number.is_f64());
                let value = if is_whole { exact } else { shortest(exact as f32) };
                Some(Kind::Number(value, Span::new(place, value, is_whole)))
            }
            Json::String(word) => {
                let words = self.words(place);
                words.contains(word).then(|| Kind::Choice(word.clone(), words))
            }
            Json::Array(items)
                if (2..=4).contains(&items.len()) && items.iter().all(Json::is_f64) =>
            {
                let mut written = written.and_then(Value::as_array).into_iter().flatten();
                let values = items.iter().filter_map(|item| Some(item.as_f64()? as f32));
                written.all(|item| !item.is_str()).then(|| Kind::Vector(values.collect()))
            }
            _ => None,
        }
    }

    /// The words that the format takes at `place`, which it lists when it is given a wrong one.
    fn words(&mut self, place: &[String]) -> Vec<String> {
        let ask = || {
            let wrong = Setting::new(place, "?".into());
            let problem = file::parse(self.text, &[self.settings, &[wrong]].concat()).err()?;
            let list = problem.message.strip_prefix("unknown value `?`")?;
            Some(list.split('`').skip(1).step_by(2).map(String::from).collect())
        };
        let ends = [place[0].clone(), place[place.len() - 1].clone()];
        self.words.entry(ends).or_insert_with(|| ask().unwrap_or_default()).clone()
    }
}

/// The entries of a table, or the items of a short array.
fn parts(value: &Json) -> Vec<(String, &Json)> {
    match value {
        Json::Object(table) => table.iter().map(|(key, inner)| (key.clone(), inner)).collect(),
        Json::Array(items) if items.len() <= MAX_ITEMS => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    }
}
