//! Making pipelines.

use std::sync::{Arc, OnceLock};

use super::naga::ShaderStage;
use super::shaders::{failure, stage};
use super::types::{ComputePipeline, Empty, Object, RenderPipeline, ShaderModule, not_offered};
use super::wgpu::{hal, wgt};
use super::{formats, state};
use crate::resource::{self, Attribute, Shaders};

pub type ComputeDescriptor<'a> = hal::ComputePipelineDescriptor<'a, Empty, ShaderModule, Empty>;
pub type RenderDescriptor<'a> = hal::RenderPipelineDescriptor<'a, Empty, ShaderModule, Empty>;

pub fn compute(
    shaders: &Shaders,
    desc: &ComputeDescriptor,
) -> Result<ComputePipeline, hal::PipelineError> {
    let stage = stage(shaders, &desc.stage, ShaderStage::Compute)?;
    let pipeline = resource::ComputePipeline { stage, program: OnceLock::new() };
    // Every device is given some that check indirect arguments, and few programs run them.
    if !desc.label.is_some_and(|label| label.starts_with("(wgpu internal)")) {
        pipeline.program().map_err(|error| failure(wgt::ShaderStages::COMPUTE, error))?;
    }
    Ok(Object(Arc::new(pipeline)))
}

pub fn render(
    shaders: &Shaders,
    desc: &RenderDescriptor,
) -> Result<RenderPipeline, hal::PipelineError> {
    let hal::VertexProcessor::Standard { vertex_buffers, vertex_stage } = &desc.vertex_processor
    else {
        not_offered("mesh shaders")
    };
    let (primitive, multisample) = (&desc.primitive, &desc.multisample);
    let fragment = desc.fragment_stage.as_ref().map(|it| stage(shaders, it, ShaderStage::Fragment));
    let pipeline = resource::RenderPipeline {
        vertex: stage(shaders, vertex_stage, ShaderStage::Vertex)?,
        fragment: fragment.transpose()?,
        attributes: attributes(vertex_buffers),
        topology: state::topology(primitive.topology),
        state: state::pipeline(
            primitive,
            desc.depth_stencil.as_ref(),
            multisample,
            desc.color_targets,
        ),
        is_multisampled: multisample.count > 1,
        program: OnceLock::new(),
    };
    pipeline.program().map_err(|error| failure(wgt::ShaderStages::VERTEX_FRAGMENT, error))?;
    Ok(Object(Arc::new(pipeline)))
}

fn attributes(layouts: &[Option<hal::VertexBufferLayout>]) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    for (buffer, layout) in layouts.iter().enumerate() {
        let Some(layout) = layout else { continue };
        for &wgt::VertexAttribute { format, offset, shader_location } in layout.attributes {
            let (format, components) = formats::vertex(format);
            attributes.push(Attribute {
                location: shader_location,
                buffer,
                offset: offset as usize,
                stride: layout.array_stride as u32,
                per_instance: layout.step_mode == wgt::VertexStepMode::Instance,
                format,
                components,
            });
        }
    }
    attributes
}
