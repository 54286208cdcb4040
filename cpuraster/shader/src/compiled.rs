//! From text to the code of a vertex and a fragment stage.

use std::sync::{Arc, OnceLock};

use naga::ShaderStage;
use texmath::raster::Interpolation;
use texmath_wgsl::{Error, Parsed};

use crate::entry_point::entry_point;
use crate::ir::{Code, Op, Purpose};
use crate::lower::{EntryPoint, Interface, lower};

/// A WGSL file, and what a pipeline would choose of it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What messages call it.
    pub path: &'a str,
    /// The user's WGSL.
    pub text: &'a str,
    /// More WGSL, such as [`texmath::wgsl::ALL`]. What happens in it is reported at the line that calls it.
    pub library: &'a str,
    /// The names of the vertex and the fragment entry point.
    pub entry_points: [&'a str; 2],
    /// The values of overrides, by name, or by `@id` for one that has it.
    pub overrides: &'a [(String, f64)],
    /// Whether it is for a multisampled pass.
    pub is_multisampled: bool,
}

impl<'a> Source<'a> {
    /// With no library, no overrides and no multisampling.
    pub fn new(path: &'a str, text: &'a str, entry_points: [&'a str; 2]) -> Self {
        Self { path, text, library: "", entry_points, overrides: &[], is_multisampled: false }
    }
}

/// One entry point of a file, as WebGPU's `GPUProgrammableStage` names it.
#[derive(Clone, Debug)]
pub struct ProgrammableStage<'a> {
    /// The file.
    pub file: Arc<Parsed>,
    /// The entry point's name.
    pub entry_point: &'a str,
    /// The values of overrides, by name, or by `@id` for one that has it.
    pub overrides: &'a [(String, f64)],
}

/// Which of a pipeline's two stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum StageKind {
    Vertex,
    Fragment,
}

/// A vertex and a fragment stage, ready to be bound. Clones share their code.
#[derive(Clone)]
pub struct Compiled(pub(crate) Arc<Contents>);

/// A stage's code, and why replay cannot bound it, if it cannot.
type Lowering = Result<(Arc<Code>, Option<Error>), Error>;

pub(crate) struct Contents {
    /// By stage.
    pub files: [Arc<Parsed>; 2],
    pub interface: Interface,
    stages: [EntryPoint; 2],
    /// By stage, and then by purpose. All but the first of those are lowered when they are needed.
    codes: [[OnceLock<Lowering>; 4]; 2],
}

impl Compiled {
    /// Parses, validates and lowers `source`.
    pub fn new(source: &Source) -> Result<Self, Error> {
        let file = Parsed::new(source.path, source.text, source.library)?;
        Self::from_parsed(
            file.into(),
            source.entry_points,
            source.overrides,
            source.is_multisampled,
        )
    }

    /// Lowers a file that is parsed already. The other arguments are those of a [`Source`].
    pub fn from_parsed(
        file: Arc<Parsed>,
        [vertex, fragment]: [&str; 2],
        overrides: &[(String, f64)],
        is_multisampled: bool,
    ) -> Result<Self, Error> {
        let stage = |entry_point| ProgrammableStage { file: file.clone(), entry_point, overrides };
        let interface = Interface { is_for_frame: true, is_multisampled, ..Interface::default() };
        Self::from_stages([stage(vertex), stage(fragment)], interface)
    }

    /// Lowers the stages of a WebGPU render pipeline. Unlike a shader for a frame, they may use all
    /// of WebGPU's inputs and outputs, and the fragment stage may write storage.
    pub fn for_pipeline(
        vertex: ProgrammableStage,
        fragment: Option<ProgrammableStage>,
        is_multisampled: bool,
    ) -> Result<Self, Error> {
        let fragment = match fragment {
            Some(fragment) => fragment,
            None => ProgrammableStage {
                file: Parsed::new("no fragment stage", "@fragment fn main() {}", "")?.into(),
                entry_point: "main",
                overrides: &[],
            },
        };
        Self::from_stages([vertex, fragment], Interface { is_multisampled, ..Interface::default() })
    }

    fn from_stages(
        [vertex, fragment]: [ProgrammableStage; 2],
        mut interface: Interface,
    ) -> Result<Self, Error> {
        let choose = |it: &ProgrammableStage, kind| {
            entry_point(&it.file, kind, it.entry_point, it.overrides)
        };
        let stages =
            [choose(&vertex, ShaderStage::Vertex)?, choose(&fragment, ShaderStage::Fragment)?];
        let files = [vertex.file, fragment.file];
        interface.add_stages(&files, &stages)?;
        let compiled =
            Self(Contents { files, interface, stages, codes: Default::default() }.into());
        compiled.code(StageKind::Vertex, Purpose::Render)?;
        compiled.code(StageKind::Fragment, Purpose::Render)?;
        Ok(compiled)
    }

    /// Whether either stage has a loop, and so could pass the [step limit](crate::STEP_LIMIT).
    pub fn has_loops(&self) -> bool {
        let has_loop = |code: &Arc<Code>| code.has(|op| matches!(op, Op::Repeat(_)));
        let stages = [StageKind::Vertex, StageKind::Fragment];
        stages.into_iter().any(|stage| self.code(stage, Purpose::Render).is_ok_and(has_loop))
    }

    /// How each varying that the fragment stage takes is interpolated.
    #[doc(hidden)]
    pub fn interpolations(&self) -> impl Iterator<Item = Interpolation> {
        self.0.interface.varyings.iter().map(|varying| match varying.interpolation {
            naga::Interpolation::Linear => Interpolation::Affine,
            naga::Interpolation::Flat => Interpolation::Flat,
            _ => Interpolation::Perspective,
        })
    }

    #[doc(hidden)]
    pub fn file(&self) -> &Parsed {
        &self.0.files[StageKind::Fragment as usize]
    }

    /// Whether the fragment stage returns a depth.
    #[doc(hidden)]
    pub fn sets_depth(&self) -> bool {
        self.0.interface.sets_depth
    }

    /// Whether it gives a mask of the samples to keep.
    #[doc(hidden)]
    pub fn sets_sample_mask(&self) -> bool {
        self.0.interface.sets_sample_mask
    }

    /// Whether it runs for each sample of a pixel.
    #[doc(hidden)]
    pub fn is_per_sample(&self) -> bool {
        self.0.interface.is_per_sample
    }

    /// Whether it can write storage.
    #[doc(hidden)]
    pub fn has_storage(&self) -> bool {
        !self.0.interface.storage.is_empty()
    }

    /// Refuses, by name, what can be drawn but not judged: replay has no bounds for it.
    #[doc(hidden)]
    pub fn check_replayable(&self) -> Result<(), Error> {
        [StageKind::Vertex, StageKind::Fragment].into_iter().try_for_each(|stage| {
            self.lowering(stage, Purpose::Render)?.1.clone().map_or(Ok(()), Err)
        })
    }

    pub(crate) fn code(&self, stage: StageKind, purpose: Purpose) -> Result<&Arc<Code>, Error> {
        Ok(&self.lowering(stage, purpose)?.0)
    }

    fn lowering(
        &self,
        stage: StageKind,
        purpose: Purpose,
    ) -> Result<&(Arc<Code>, Option<Error>), Error> {
        let Contents { files, interface, stages, codes } = &*self.0;
        let lowering = codes[stage as usize][purpose as usize].get_or_init(|| {
            let (lowered, beyond_replay) =
                lower(&files[stage as usize], &stages[stage as usize], interface, purpose)?;
            Ok((Code::new(lowered, purpose).into(), beyond_replay))
        });
        lowering.as_ref().map_err(Clone::clone)
    }
}
