//! Realistic bugs to plant on the GPU side, which show what the verdict catches.
//!
//! A fault changes what the GPU is given: the scene's data, the draw list or the shader's text.
//! The renderers hold no code for any.
//!
//! ```
//! use harness::{Check, explain::Stage, faults::Fault};
//!
//! let finding = Check::new("checker").size(320, 180).inject(Fault::named("mips-off")?).run()?;
//! assert_eq!(finding.explanation.unwrap().first_stage(), Some(&Stage::Level));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
mod changes;
mod survey;

use std::borrow::Cow;

use assets::{DrawList, Scene};
use cpuraster::Frame;
use gpurender::{Gpu, GpuError, Renderer};
use texmath::glam::UVec2;

pub(crate) use self::changes::shift;
pub use self::survey::{Scores, Survey, Trial};
use crate::Shot;
use crate::explain::Stage;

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
    pub stage: Stage,
    change: Change,
}

#[derive(Debug)]
enum Change {
    /// Each text of the shader, and what takes its place.
    Shader(&'static [(&'static str, &'static str)]),
    /// One text of the shader, and what takes its place in a frame of some size.
    ShaderAt(&'static str, fn(UVec2) -> String),
    Data(fn(&mut GpuInputs)),
}

/// Why a fault could not be planted.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FaultError {
    /// There is none of this name.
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
    /// Every fault, in the order of the pipeline.
    pub fn all() -> &'static [Self] {
        catalogue::FAULTS
    }

    /// The fault of this name.
    pub fn named(name: &str) -> Result<&'static Self, FaultError> {
        let found = Self::all().iter().find(|fault| fault.name == name);
        found.ok_or_else(|| FaultError::Unknown(name.to_owned()))
    }

    /// Why it changes no pixel of a `scene`.
    pub(crate) fn without_effect(&'static self, scene: &Scene) -> FaultError {
        let has_file = scene.materials().iter().any(|material| material.module().is_some());
        match self.change {
            Change::Shader(_) | Change::ShaderAt(..) if has_file => {
                FaultError::NotInFile(self.name)
            }
            _ => FaultError::NoEffect { fault: self, scene: scene.name().to_owned() },
        }
    }

    /// Makes `inputs` wrong.
    pub fn plant(&self, inputs: &mut GpuInputs) -> Result<(), FaultError> {
        match self.change {
            Change::Shader(edits) => edits.iter().try_for_each(|(old, new)| inputs.edit(old, new)),
            Change::ShaderAt(old, new) => inputs.edit(old, &new(inputs.list.size)),
            Change::Data(change) => {
                change(inputs);
                Ok(())
            }
        }
    }
}

/// All that the GPU side is given for one frame.
pub struct GpuInputs<'a> {
    /// The meshes, textures, samplers and materials.
    pub scene: Cow<'a, Scene>,
    /// The draws, matrices and lights.
    pub list: DrawList,
    /// The materials' WGSL.
    pub wgsl: String,
}

impl<'a> GpuInputs<'a> {
    /// Those of `shot`, with nothing wrong.
    pub fn new(shot: &Shot<'a>) -> Self {
        let (scene, list) = (Cow::Borrowed(shot.scene()), shot.draw_list());
        Self { scene, list, wgsl: gpurender::shader_text() }
    }

    /// The frame that `gpu` draws of them, and the renderer that drew it.
    pub fn draw(&self, gpu: &Gpu) -> Result<(Frame, Renderer<'_>), GpuError> {
        let size = self.list.size;
        let mut renderer = Renderer::with_shader(gpu, &self.scene, size, &self.wgsl)?;
        renderer.render(&self.list)?;
        let mut frame = Frame::with_format(size.x, size.y, Shot::format_of(&self.scene))
            .expect("a shot has a frame's size");
        frame.bytes_mut().copy_from_slice(&renderer.read()?);
        Ok((frame, renderer))
    }

    fn edit(&mut self, old: &'static str, new: &str) -> Result<(), FaultError> {
        if !self.wgsl.contains(old) {
            return Err(FaultError::NoText(old));
        }
        self.wgsl = self.wgsl.replace(old, new);
        Ok(())
    }
}
