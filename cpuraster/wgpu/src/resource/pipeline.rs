//! Pipelines. Each is compiled once, when that is first needed.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use cpuraster::wgsl::{Compiled, ComputeShader, Error, ProgrammableStage};
use texmath::Format;
use texmath::raster::PipelineState;

use super::bind_group::Slot;
use super::shader::Stage;

/// A pipeline's code, and the variables that its stages use.
pub struct Program<Code> {
    pub code: Code,
    pub slots: BTreeSet<Slot>,
}

pub struct ComputePipeline {
    pub stage: Stage,
    pub program: OnceLock<Result<Program<ComputeShader>, Error>>,
}

pub struct RenderPipeline {
    pub vertex: Stage,
    pub fragment: Option<Stage>,
    pub attributes: Vec<Attribute>,
    pub topology: Topology,
    pub state: PipelineState,
    pub is_multisampled: bool,
    pub program: OnceLock<Result<Program<Compiled>, Error>>,
}

/// Where a vertex input is read from.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub location: u32,
    /// Which of the vertex buffers.
    pub buffer: usize,
    pub offset: usize,
    pub stride: u32,
    pub per_instance: bool,
    pub format: Format,
    /// How many of the format's channels it has.
    pub components: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    PointList,
    LineList,
    LineStrip,
    TriangleList,
    TriangleStrip,
}

impl Topology {
    pub fn is_strip(self) -> bool {
        matches!(self, Self::LineStrip | Self::TriangleStrip)
    }

    /// Of one primitive.
    pub fn corners(self) -> u32 {
        match self {
            Self::PointList => 1,
            Self::LineList | Self::LineStrip => 2,
            Self::TriangleList | Self::TriangleStrip => 3,
        }
    }
}

impl ComputePipeline {
    pub fn program(&self) -> Result<&Program<ComputeShader>, Error> {
        let compile = || {
            let ProgrammableStage { file, entry_point, overrides } = self.stage.programmable()?;
            let code = ComputeShader::from_parsed(file, entry_point, overrides)?;
            Ok(Program { code, slots: self.stage.slots()?.collect() })
        };
        self.program.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}

impl RenderPipeline {
    pub fn program(&self) -> Result<&Program<Compiled>, Error> {
        let compile = || {
            let vertex = self.vertex.programmable()?;
            let fragment = self.fragment.as_ref().map(Stage::programmable).transpose()?;
            let code = Compiled::for_pipeline(vertex, fragment, self.is_multisampled)?;
            let mut slots: BTreeSet<_> = self.vertex.slots()?.collect();
            if let Some(fragment) = &self.fragment {
                slots.extend(fragment.slots()?);
            }
            Ok(Program { code, slots })
        };
        self.program.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}
