//! A fault, and planting it.

use assets::Scene;
use texmath::glam::UVec2;

use super::inputs::GpuInputs;
use crate::explain::PipelineStage;

/// A bug that can be planted.
#[derive(Debug)]
pub struct Fault {
    /// What `--inject` calls it.
    pub name: &'static str,
    /// What is wrong, in a few words.
    pub summary: &'static str,
    /// A built-in scene that shows it.
    pub scene: &'static str,
    /// The first stage that it makes wrong.
    pub stage: PipelineStage,
    pub(super) change: Mutation,
}

#[derive(Debug)]
pub(super) enum Mutation {
    /// Each text of the shader, and what takes its place.
    Shader(&'static [(&'static str, &'static str)]),
    /// One text of the shader, and what takes its place in a frame of some size.
    ShaderAt(&'static str, fn(UVec2) -> String),
    Data(fn(&mut GpuInputs)),
}

/// Why a fault could not be planted.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FaultError {
    /// No fault has this name.
    #[error("there is no fault {0:?}. `harness faults --list` names them")]
    Unknown(String),
    /// The shader lacks the text that it replaces.
    #[error("the fault does not apply: the shader has no `{0}`")]
    NoText(&'static str),
    /// The GPU draws the same frame with it as without.
    #[error("{name} does not apply to {scene}: it changes no pixel. It does to {}", .fault.scene, name = .fault.name)]
    NoEffect {
        /// The fault.
        fault: &'static Fault,
        /// The scene that it was planted in.
        scene: String,
    },
    /// It is in the built-in materials' text, and changes no pixel of a scene that has a user's.
    #[error(
        "{0} does not apply: it is planted in the built-in materials, and never in a WGSL file"
    )]
    NotInFile(&'static str),
    /// The frame is given, and no GPU draws it.
    #[error("a fault is planted on the GPU side, so it does not apply to a frame that is given")]
    NoGpu,
}

impl Fault {
    /// The error for when this fault changes no pixel of `scene`.
    pub(crate) fn without_effect(&'static self, scene: &Scene) -> FaultError {
        let has_file = scene.materials().iter().any(|material| material.module().is_some());
        match self.change {
            Mutation::Shader(_) | Mutation::ShaderAt(..) if has_file => {
                FaultError::NotInFile(self.name)
            }
            _ => FaultError::NoEffect { fault: self, scene: scene.name().to_owned() },
        }
    }

    /// Applies the fault to `inputs`.
    pub fn plant(&self, inputs: &mut GpuInputs) -> Result<(), FaultError> {
        match self.change {
            Mutation::Shader(edits) => {
                edits.iter().try_for_each(|(old, new)| replace(&mut inputs.wgsl, old, new))
            }
            Mutation::ShaderAt(old, new) => replace(&mut inputs.wgsl, old, &new(inputs.list.size)),
            Mutation::Data(change) => {
                change(inputs);
                Ok(())
            }
        }
    }
}

fn replace(wgsl: &mut String, old: &'static str, new: &str) -> Result<(), FaultError> {
    if !wgsl.contains(old) {
        return Err(FaultError::NoText(old));
    }
    *wgsl = wgsl.replace(old, new);
    Ok(())
}
