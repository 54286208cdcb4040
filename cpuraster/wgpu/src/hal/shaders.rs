//! From wgpu's shader modules to WGSL text, which is the same for every version.

use super::naga::back::PipelineConstants;
use super::naga::back::pipeline_constants::process_overrides;
use super::types::{Module, Object, ShaderModule, not_offered};
use super::wgpu::{hal, wgt};
use super::{naga, version, writer};
use crate::resource::{Shaders, Stage};

pub fn module(shaders: &Shaders, label: hal::Label, input: hal::ShaderInput) -> ShaderModule {
    let hal::ShaderInput::Naga(mut naga) = input else { not_offered("passthrough shaders") };
    let name = label.filter(|label| !label.is_empty()).unwrap_or("unlabelled shader");
    // The text may be GLSL, or WGSL that only another version of naga takes.
    let original = naga.debug_source.take().map(|source| shaders.get(name, &source.source_code));
    let original = original.filter(|shader| shader.parsed().is_ok());
    Object(Module { name: name.into(), naga, original })
}

pub fn stage(
    shaders: &Shaders,
    stage: &hal::ProgrammableStage<ShaderModule>,
    kind: naga::ShaderStage,
) -> Result<Stage, hal::PipelineError> {
    let stages = hal::auxil::map_naga_stage(kind);
    let Module { name, naga: hal::NagaShader { module, info, .. }, original } = &stage.module.0;
    // An error from this is the program's, and wgpu reports it as one of validation.
    let specialize = || {
        process_overrides(module, info, Some((kind, stage.entry_point)), stage.constants)
            .map_err(|error| hal::PipelineError::PipelineConstants(stages, error.to_string()))
    };
    if let Some(shader) = original.clone() {
        if !version::CHECKS_OVERRIDES {
            specialize()?;
        }
        // One version of wgpu passes the constants on, and the other fills them into the module.
        let mut overrides = override_values(module);
        overrides.extend(stage.constants.clone());
        let (entry_point, overrides) = (Some(stage.entry_point.into()), Vec::from_iter(overrides));
        return Ok(Stage { shader, entry_point, overrides });
    }
    let (specialized, info) = specialize()?;
    let text = writer::wgsl(&specialized, &info)
        .map_err(|error| failure(stages, format_args!("{name}: {error}")))?;
    // The writer changes some names, but it has been given only one entry point.
    let shader = shaders.get(&format!("{name}, as naga writes it"), &text);
    Ok(Stage { shader, entry_point: None, overrides: Vec::new() })
}

/// The error for a valid pipeline that cannot be run here.
pub fn failure(stages: wgt::ShaderStages, why: impl ToString) -> hal::PipelineError {
    hal::PipelineError::Linkage(stages, why.to_string())
}

/// Those that a `module` has, by their keys. One that is not a literal follows from the others.
fn override_values(module: &naga::Module) -> PipelineConstants {
    let values = module.overrides.iter().filter_map(|(_, each)| {
        let naga::Expression::Literal(literal) = module.global_expressions[each.init?] else {
            return None;
        };
        let value = match literal {
            naga::Literal::Bool(value) => value.into(),
            naga::Literal::I32(value) => value.into(),
            naga::Literal::U32(value) => value.into(),
            naga::Literal::F16(value) => value.into(),
            naga::Literal::F32(value) => value.into(),
            _ => return None,
        };
        Some((each.id.map(|id| id.to_string()).or_else(|| each.name.clone())?, value))
    });
    values.collect()
}
