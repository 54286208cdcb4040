//! A scene that changes while it is shown: its values as knobs, its cameras as rigs to steer, and
//! reloading.
//!
//! Every change is a [`Setting`], so [`Scene::load`] can make the same scene afresh.
//!
//! ```
//! use texmath_assets::live::{Kind, Loader};
//!
//! let mut loader = Loader::new("koch");
//! let mut level = loader.knobs(&[])?.into_iter().find(|knob| knob.key == "settings.level").unwrap();
//! let Kind::Number(value, _) = &mut level.kind else { unreachable!() };
//! *value = 1.0;
//! let (scene, _) = loader.load(&[level.setting()])?;
//! assert_eq!(scene.at(0.0, [320, 180].into()).instances.len(), 12);
//! # Ok::<(), texmath_assets::SceneError>(())
//! ```

mod knob;
mod memory;
mod plan;
mod rig;
mod span;

use toml::Value;

pub use self::knob::{Kind, Knob};
pub(crate) use self::memory::Memory;
pub use self::plan::Plan;
pub use self::rig::{Rig, Viewpoint};
pub use self::span::Span;
use crate::file::{self, SceneFile, Source};
use crate::{Scene, SceneError, Setting};

/// Loads one scene again and again. It watches the files, and decodes a texture or a model only
/// if it has changed.
pub struct Loader {
    name: String,
    memory: Memory,
}

/// The ways to move about in a scene.
#[derive(Clone, Debug)]
pub struct Navigation {
    /// The cameras that can be steered, the likeliest first.
    pub rigs: Vec<Rig>,
    /// The view, if any, in which a click places another's camera.
    pub plan: Option<Plan>,
}

impl Loader {
    /// For a name or a path, as [`Scene::load`] takes.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), memory: Memory::default() }
    }

    /// The scene that [`Scene::load`] would give.
    pub fn load(&mut self, settings: &[Setting]) -> Result<(Scene, Navigation), SceneError> {
        let source = file::source(&self.name, settings, Some(&self.memory))?;
        let document = self.document(&source);
        let (scene, document) = (Scene::build(&self.name, source)?, document?);
        let navigation =
            Navigation { rigs: Rig::all(&scene, &document), plan: Plan::find(&scene, &document) };
        self.memory.sweep();
        Ok((scene, navigation))
    }

    /// Whether a file has changed since it was read, or since the last call. A file that a failed
    /// load looked for counts too.
    pub fn files_changed(&mut self) -> bool {
        self.memory.files_changed()
    }

    /// The scene's values: its `[settings]` first, and then the rest by key.
    pub fn knobs(&self, settings: &[Setting]) -> Result<Vec<Knob>, SceneError> {
        let source = file::source(&self.name, settings, Some(&self.memory))?;
        Ok(knob::all(&self.document(&source)?, &source.text, &source.settings))
    }

    fn document(&self, Source { text, settings, .. }: &Source) -> Result<Document, SceneError> {
        let read = || {
            let written = file::document(text, settings)?.into();
            Ok(Document { written, file: file::parse(text, settings)? })
        };
        read().map_err(|problem| SceneError {
            scene: self.name.clone(),
            problem: file::describe(&problem, text, settings),
        })
    }
}

/// A scene file as it is written, and as it is understood.
struct Document {
    written: Value,
    file: SceneFile,
}

impl Document {
    /// The name of a view by its index in a draw list, where 0 is the camera's.
    fn view_name(&self, view: usize) -> Option<&String> {
        self.file.views.keys().nth(view.checked_sub(1)?)
    }

    /// The index of the view of this name, or else of the camera's.
    fn view_index(&self, name: Option<&String>) -> usize {
        self.file.views.keys().position(|each| Some(each) == name).map_or(0, |index| index + 1)
    }

    /// What is written at `key` for a view.
    fn camera_value(&self, view: usize, key: &str) -> Option<&Value> {
        let table = match self.view_name(view) {
            Some(name) => self.written.get("views")?.get(name)?,
            None => self.written.get("camera")?,
        };
        table.get(key)
    }
}

/// The shortest decimal that reads back as `number`: 0.1, and not 0.10000000149.
fn shortest(number: f32) -> f64 {
    let decimal: f64 = number.to_string().parse().expect("a float prints as a float");
    if decimal as f32 == number { decimal } else { number.into() }
}

fn numbers(values: &[f32]) -> Value {
    values.iter().map(|&value| shortest(value)).collect::<Vec<_>>().into()
}

/// Whether `--set` can name this part of a key.
fn is_nameable(part: &str) -> bool {
    !part.contains(['.', '=']) && part.trim() == part
}
