//! Choosing one entry point of a file, and filling in its overrides.

use naga::ShaderStage;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use texmath_wgsl::{Error, Parsed};

use crate::lower::EntryPoint;

pub fn entry_point(
    file: &Parsed,
    kind: ShaderStage,
    name: &str,
    overrides: &[(String, f64)],
) -> Result<EntryPoint, Error> {
    let position = |module: &naga::Module| {
        let found = module.entry_points.iter().position(|it| it.stage == kind && it.name == name);
        found.ok_or_else(|| {
            let kind = format!("{kind:?}").to_lowercase();
            file.error(1, format_args!("there is no {kind} entry point called `{name}`"))
        })
    };
    position(&file.module)?;
    let overrides = overrides.iter().cloned().collect();
    let (module, info) =
        process_overrides(&file.module, &file.info, Some((kind, name)), &overrides).map_err(
            |error| match error {
                PipelineConstantError::MissingValue(key) => without_value(file, &key),
                PipelineConstantError::ValidationError(error) => {
                    file.naga_error(error.as_inner(), error.spans().map(|&(span, _)| span))
                }
                other => file.naga_error(&other, std::iter::empty()),
            },
        )?;
    Ok(EntryPoint {
        entry_point: position(&module)?,
        module: module.into_owned(),
        info: info.into_owned(),
    })
}

/// `key` is an override's name or its `@id`.
fn without_value(file: &Parsed, key: &str) -> Error {
    let is_it = |each: &naga::Override| {
        each.name.as_deref() == Some(key) || each.id.is_some_and(|id| id.to_string() == key)
    };
    let overrides = &file.module.overrides;
    let found = overrides.fetch_if(is_it);
    let name = found.and_then(|handle| overrides[handle].name.as_deref()).unwrap_or(key);
    let line = found.and_then(|handle| file.line(overrides.get_span(handle))).unwrap_or(1);
    file.error(line, format_args!("the override `{name}` needs a value: give it a default, or set it among the `overrides`"))
}
