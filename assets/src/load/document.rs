//! Reading the values of a scene file without building the scene.

use serde_json::Value;

use super::text::SceneText;
use crate::file::{self, SceneFile};
use crate::{SceneError, Setting};

/// A scene file with its settings applied. Any of its values can be changed by a further [`Setting`].
#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    settings: Vec<Setting>,
    written: Value,
    file: SceneFile,
}

impl Document {
    pub(crate) fn new(
        name: &str,
        SceneText { text, settings, .. }: &SceneText,
    ) -> Result<Self, SceneError> {
        let read = || {
            let written =
                serde_json::to_value(file::document(text, settings)?).expect("keys are text");
            let file = file::parse(text, settings)?;
            Ok(Self { text: text.to_string(), settings: settings.clone(), written, file })
        };
        read().map_err(|error| SceneError {
            scene: name.to_owned(),
            problem: file::describe(&error, text, settings),
        })
    }

    /// The values as they are written, with no defaults, and with each `"$name"` as it is.
    pub fn written(&self) -> &Value {
        &self.written
    }

    /// The values as they are used, with defaults filled in and each `"$name"` replaced.
    pub fn resolved(&self) -> Value {
        let mut values = serde_json::to_value(&self.file).expect("keys are text");
        for table in file::TYPED {
            for entry in values[table].as_object_mut().into_iter().flat_map(|all| all.values_mut())
            {
                // Serde writes `{ a = { … } }` for the file's `{ type = "a", … }`.
                if let Value::Object(tagged) = entry.take()
                    && let Some((kind, contents)) = tagged.into_iter().next()
                {
                    *entry = contents;
                    entry["type"] = kind.into();
                }
            }
        }
        values
    }

    /// The name of the entry of `[settings]` that a [written](Self::written) value refers to, if any.
    pub fn reference(written: &Value) -> Option<&str> {
        file::reference_in(written.as_str()?)
    }

    /// The words that the format takes at `key`. There are none if it takes any text, or no text.
    pub fn choices(&self, key: &str) -> Vec<String> {
        // Serde lists them only in its error for a wrong one.
        let settings = [&self.settings[..], &[Setting::new(key, "?")]].concat();
        let message = file::parse(&self.text, &settings).err().map(|error| error.message);
        let list = message.as_deref().and_then(|it| it.strip_prefix("unknown value `?`"));
        list.unwrap_or_default().split('`').skip(1).step_by(2).map(String::from).collect()
    }
}
