//! From text to code.

use std::sync::{Arc, OnceLock};

use naga::ShaderStage;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use texmath::raster::Interpolation;
use texmath_wgsl::{Error, Parsed};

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

type Lowering = Result<Arc<Code>, Error>;

pub(crate) struct Contents {
    pub file: Arc<Parsed>,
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
        entry_points: [&str; 2],
        overrides: &[(String, f64)],
        is_multisampled: bool,
    ) -> Result<Self, Error> {
        let stages = stages(&file, entry_points, overrides)?;
        let interface = Interface::new(&file, &stages, is_multisampled)?;
        let compiled = Self(Contents { file, interface, stages, codes: Default::default() }.into());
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
        &self.0.file
    }

    /// Whether the fragment stage returns a depth.
    #[doc(hidden)]
    pub fn sets_depth(&self) -> bool {
        self.0.interface.sets_depth
    }

    pub(crate) fn code(&self, stage: StageKind, purpose: Purpose) -> Result<&Arc<Code>, Error> {
        let Contents { file, interface, stages, codes } = &*self.0;
        let code = codes[stage as usize][purpose as usize].get_or_init(|| {
            let lowered = lower(file, &stages[stage as usize], interface, purpose)?;
            Ok(Code::new(lowered, purpose).into())
        });
        code.as_ref().map_err(Clone::clone)
    }
}

fn stages(
    file: &Parsed,
    [vertex, fragment]: [&str; 2],
    overrides: &[(String, f64)],
) -> Result<[EntryPoint; 2], Error> {
    let (Parsed { module, info, .. }, overrides) = (file, overrides.iter().cloned().collect());
    let stage = |kind: ShaderStage, name: &str| {
        let (module, info) = process_overrides(module, info, Some((kind, name)), &overrides)
            .map_err(|error| match error {
                PipelineConstantError::MissingValue(key) => without_value(module, file, &key),
                PipelineConstantError::ValidationError(error) => {
                    file.naga_error(error.as_inner(), error.spans().map(|&(span, _)| span))
                }
                other => file.naga_error(&other, std::iter::empty()),
            })?;
        let found =
            module.entry_points.iter().position(|each| each.stage == kind && each.name == name);
        let missing = || {
            file.error(
                1,
                format_args!(
                    "there is no {} entry point called `{name}`",
                    format!("{kind:?}").to_lowercase()
                ),
            )
        };
        Ok(EntryPoint {
            entry_point: found.ok_or_else(missing)?,
            module: module.into_owned(),
            info: info.into_owned(),
        })
    };
    Ok([stage(ShaderStage::Vertex, vertex)?, stage(ShaderStage::Fragment, fragment)?])
}

/// `key` is an override's name or its `@id`.
fn without_value(module: &naga::Module, file: &Parsed, key: &str) -> Error {
    let is_it = |each: &naga::Override| {
        each.name.as_deref() == Some(key) || each.id.is_some_and(|id| id.to_string() == key)
    };
    let found = module.overrides.fetch_if(is_it);
    let name = found.and_then(|handle| module.overrides[handle].name.as_deref()).unwrap_or(key);
    let line = found.and_then(|handle| file.line(module.overrides.get_span(handle))).unwrap_or(1);
    file.error(line, format_args!("the override `{name}` needs a value"))
}
