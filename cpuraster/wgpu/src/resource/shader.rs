//! WGSL, and the entry points that pipelines choose from it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use cpuraster::wgsl::{Error, Parsed, ProgrammableStage};

use super::bind_group::Slot;

/// A module's text. It is parsed once, when that is first needed.
#[derive(Debug)]
pub struct Shader {
    /// What messages call it.
    name: String,
    text: String,
    parsed: OnceLock<Result<Arc<Parsed>, Error>>,
}

/// Those that a device has in use. wgpu may hand over a module again for each stage of each pipeline.
#[derive(Debug, Default)]
pub struct Shaders(Mutex<Vec<Weak<Shader>>>);

/// One stage of a pipeline.
#[derive(Debug)]
pub struct Stage {
    pub shader: Arc<Shader>,
    /// With none, it is the only one in the text.
    pub entry_point: Option<String>,
    pub overrides: Vec<(String, f64)>,
}

impl Shaders {
    pub fn get(&self, name: &str, text: &str) -> Arc<Shader> {
        let mut shaders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shaders.retain(|shader| shader.strong_count() > 0);
        let known =
            shaders.iter().filter_map(Weak::upgrade).find(|it| it.name == name && it.text == text);
        known.unwrap_or_else(|| {
            let shader =
                Arc::new(Shader { name: name.into(), text: text.into(), parsed: OnceLock::new() });
            shaders.push(Arc::downgrade(&shader));
            shader
        })
    }
}

impl Shader {
    pub fn parsed(&self) -> Result<&Arc<Parsed>, Error> {
        let parse = || Parsed::without_limits(&self.name, &self.text, "").map(Arc::new);
        self.parsed.get_or_init(parse).as_ref().map_err(Clone::clone)
    }
}

impl Stage {
    pub(super) fn programmable(&self) -> Result<ProgrammableStage<'_>, Error> {
        let file = self.shader.parsed()?;
        let entry_point = &file.module.entry_points[self.position_in(file)?].name;
        Ok(ProgrammableStage { file: file.clone(), entry_point, overrides: &self.overrides })
    }

    /// Those of the variables that it uses.
    pub(super) fn slots(&self) -> Result<impl Iterator<Item = Slot>, Error> {
        let file = self.shader.parsed()?;
        let uses = file.info.get_entry_point(self.position_in(file)?);
        let used = file.module.global_variables.iter().filter(|&(it, _)| !uses[it].is_empty());
        Ok(used.filter_map(|(_, global)| global.binding).map(|it| [it.group, it.binding]))
    }

    fn position_in(&self, file: &Parsed) -> Result<usize, Error> {
        let is_chosen =
            |name: &String| self.entry_point.as_ref().is_none_or(|chosen| chosen == name);
        let position = file.module.entry_points.iter().position(|it| is_chosen(&it.name));
        position.ok_or_else(|| file.error(1, "the pipeline's entry point is not in this text"))
    }
}
