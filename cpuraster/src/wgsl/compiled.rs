//! From text to code.

use std::sync::OnceLock;

use naga::ShaderStage;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::lower::{Attribute, Interface, Stage, lower};
use super::op::{Input, Op, Purpose};
use super::resource::{Resource, VertexBuffer};
use super::schedule::Code;
use super::{Error, File, Interpreter};
use crate::{Interpolation, Needs, Varying};

/// A WGSL file, and what a pipeline would choose of it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What messages call it.
    pub path: &'a str,
    /// The user's WGSL.
    pub text: &'a str,
    /// More WGSL, such as [`texmath::wgsl::ALL`]. What happens in it is laid on the line that calls it.
    pub library: &'a str,
    /// The names of the vertex and the fragment entry point.
    pub entry_points: [&'a str; 2],
    /// The values of overrides, by name, or by `@id` for one that has it.
    pub overrides: &'a [(String, f64)],
    /// Whether it is for a [multisampled](crate::Pass::multisample) pass.
    pub is_multisampled: bool,
}

impl<'a> Source<'a> {
    /// With no library, no overrides and no multisampling.
    pub fn new(path: &'a str, text: &'a str, entry_points: [&'a str; 2]) -> Self {
        Self { path, text, library: "", entry_points, overrides: &[], is_multisampled: false }
    }
}

/// A vertex and a fragment stage, ready to be bound.
pub struct Compiled {
    pub(super) file: File,
    pub(super) interface: Interface,
    pub(super) needs: Needs,
    stages: [Stage; 2],
    /// By stage, and then by purpose. All but the first of those are lowered when they are needed.
    codes: [[OnceLock<Result<Code, Error>>; 4]; 2],
}

impl Compiled {
    /// Parses, validates and lowers `source`.
    pub fn new(source: &Source) -> Result<Self, Error> {
        let file = File::new(source.path, source.text);
        let stages = stages(source, &file)?;
        let interface = Interface::new(&file, &stages, source.is_multisampled)?;
        let (needs, codes) = (Needs::default(), Default::default());
        let mut compiled = Self { file, interface, needs, stages, codes };
        compiled.code(0, Purpose::Render)?;

        let (interface, fragment) = (&compiled.interface, compiled.code(1, Purpose::Render)?);
        let reads = |input| fragment.declared.contains(&input);
        let varyings = interface.varyings.iter().enumerate().map(|(location, each)| {
            let last = (0..4).rfind(|&component| {
                reads(Input::Varying(location, component))
                    || reads(Input::Corner { varying: location, component, corner: 0 })
            });
            let interpolation = match each.interpolation {
                naga::Interpolation::Linear => Interpolation::Affine,
                naga::Interpolation::Flat => Interpolation::Flat,
                _ => Interpolation::Perspective,
            };
            let has_corners = (0..4)
                .any(|component| reads(Input::Corner { varying: location, component, corner: 0 }));
            Varying {
                interpolation,
                has_corners,
                ..Varying::of(last.map_or(0, |last| last as u8 + 1))
            }
        });
        compiled.needs = Needs {
            position: reads(Input::Position(2)),
            inverse_w: reads(Input::Position(3)),
            facing: reads(Input::FrontFacing),
            whole_quads: fragment.has(|op| matches!(op, Op::Derivative { .. })),
            discard: fragment.may_discard,
            depth: interface.sets_depth,
            ..Needs::varyings(varyings)
        };
        Ok(compiled)
    }

    /// A shader whose variables hold the `resource` of their name, and whose vertex inputs read the
    /// `attribute` of their name and location. Only those that it uses are asked for.
    pub fn bind<'a>(
        &'a self,
        resource: impl Fn(&str) -> Option<Resource<'a>>,
        attribute: impl Fn(&str, u32) -> Option<VertexBuffer<'a>>,
    ) -> Result<Interpreter<'a>, Error> {
        let unbound = |name: &str, line| {
            self.file.invalid(line, format_args!("nothing that fits is bound to `{name}`"))
        };
        let resources = self.interface.resources.iter().map(|(name, kind, line)| {
            resource(name).filter(|found| found.is(*kind)).ok_or_else(|| unbound(name, *line))
        });
        let attributes =
            self.interface.attributes.iter().map(|Attribute { name, location, line }| {
                attribute(name, *location).ok_or_else(|| unbound(name, *line))
            });
        Ok(Interpreter::new(
            self,
            resources.collect::<Result<_, _>>()?,
            attributes.collect::<Result<_, _>>()?,
        ))
    }

    /// Whether either stage has a loop, and so could pass the [step limit](super::STEP_LIMIT).
    pub fn has_loops(&self) -> bool {
        let has_loop = |code: &Code| code.has(|op| matches!(op, Op::Repeat(_)));
        (0..2).any(|stage| self.code(stage, Purpose::Render).is_ok_and(has_loop))
    }

    pub(super) fn code(&self, stage: usize, purpose: Purpose) -> Result<&Code, Error> {
        let lowered = || lower(&self.file, &self.stages[stage], &self.interface, purpose);
        let code =
            self.codes[stage][purpose as usize].get_or_init(|| Ok(Code::new(lowered()?, purpose)));
        code.as_ref().map_err(Clone::clone)
    }
}

fn stages(source: &Source, file: &File) -> Result<[Stage; 2], Error> {
    let module = naga::front::wgsl::parse_str(&format!("{}\n{}", source.text, source.library))
        .map_err(|error| file.explain(&error, error.labels().map(|(span, _)| span).take(1)))?;
    // With every capability, what is not supported is refused later, by name.
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| file.explain(error.as_inner(), error.spans().map(|&(span, _)| span)))?;
    let overrides = source.overrides.iter().cloned().collect();
    let stage = |kind: ShaderStage, name: &str| {
        let (module, info) = process_overrides(&module, &info, Some((kind, name)), &overrides)
            .map_err(|error| match error {
                PipelineConstantError::MissingValue(key) => without_value(&module, file, &key),
                PipelineConstantError::ValidationError(error) => {
                    file.explain(error.as_inner(), error.spans().map(|&(span, _)| span))
                }
                other => file.explain(&other, std::iter::empty()),
            })?;
        let found =
            module.entry_points.iter().position(|each| each.stage == kind && each.name == name);
        let missing = || {
            file.invalid(
                1,
                format_args!(
                    "there is no {} entry point called `{name}`",
                    format!("{kind:?}").to_lowercase()
                ),
            )
        };
        Ok(Stage {
            entry_point: found.ok_or_else(missing)?,
            module: module.into_owned(),
            info: info.into_owned(),
        })
    };
    let [vertex, fragment] = source.entry_points;
    Ok([stage(ShaderStage::Vertex, vertex)?, stage(ShaderStage::Fragment, fragment)?])
}

/// `key` is an override's name or its `@id`.
fn without_value(module: &naga::Module, file: &File, key: &str) -> Error {
    let is_it = |each: &naga::Override| {
        each.name.as_deref() == Some(key) || each.id.is_some_and(|id| id.to_string() == key)
    };
    let found = module.overrides.fetch_if(is_it);
    let name = found.and_then(|handle| module.overrides[handle].name.as_deref()).unwrap_or(key);
    let line = found.and_then(|handle| file.line(module.overrides.get_span(handle))).unwrap_or(1);
    file.invalid(line, format_args!("the override `{name}` needs a value"))
}
