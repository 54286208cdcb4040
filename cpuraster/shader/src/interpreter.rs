//! A compiled file with its resources.

use std::sync::Arc;

use texmath::lanes::{IntLanes, Lanes, Mask, SimdLevel};
use texmath_wgsl::Error;

use crate::ir::{Input, Purpose, from_mask};
use crate::lower::Attribute;
use crate::run::{Machine, STEP_LIMIT, Stage, StageError};
use crate::substitution::{Substituting, Substitution};
use crate::{Compiled, Resource, StageKind, VertexBuffer};

/// A [`Compiled`] file with its resources, which a draw takes as it does a shader in Rust.
#[derive(Clone)]
pub struct Interpreter<'a> {
    compiled: Compiled,
    attributes: Vec<VertexBuffer<'a>>,
    /// The vertex and the fragment stage, for rendering.
    stages: [Stage<'a>; 2],
    substitution: Option<&'a Substitution>,
}

impl Compiled {
    /// A shader whose variables hold the `resource` of their name, and whose vertex inputs read the
    /// `attribute` of their name and location. Only those that it uses are asked for.
    pub fn bind<'a>(
        &self,
        resource: impl Fn(&str) -> Option<Resource<'a>>,
        attribute: impl Fn(&str, u32) -> Option<VertexBuffer<'a>>,
    ) -> Result<Interpreter<'a>, Error> {
        let (file, interface) = (&self.0.file, &self.0.interface);
        let unbound = |name: &str, line| {
            file.error(line, format_args!("nothing that fits is bound to `{name}`"))
        };
        let resources = interface.resources.iter().map(|(name, kind, line)| {
            resource(name).filter(|found| found.is(*kind)).ok_or_else(|| unbound(name, *line))
        });
        let resources = resources.collect::<Result<_, _>>()?;
        let attributes = interface.attributes.iter().map(|Attribute { name, location, line }| {
            attribute(name, *location).ok_or_else(|| unbound(name, *line))
        });
        Ok(Interpreter {
            compiled: self.clone(),
            attributes: attributes.collect::<Result<_, _>>()?,
            stages: self.stages(&resources, Purpose::Render),
            substitution: None,
        })
    }

    fn stages<'a>(&self, resources: &Arc<[Resource<'a>]>, purpose: Purpose) -> [Stage<'a>; 2] {
        [StageKind::Vertex, StageKind::Fragment].map(|kind| self.stage(kind, resources, purpose))
    }

    fn stage<'a>(
        &self,
        kind: StageKind,
        resources: &Arc<[Resource<'a>]>,
        purpose: Purpose,
    ) -> Stage<'a> {
        let code = self.code(kind, purpose).expect("it has been lowered for rendering");
        let file = self.0.file.clone();
        Stage::new(code.clone(), resources.clone(), move |line| {
            let problem = format_args!("this loop was stopped at the limit of {STEP_LIMIT} steps");
            StageError::Runaway(file.error(line, problem))
        })
    }
}

#[doc(hidden)]
impl<'a> Interpreter<'a> {
    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    /// The same shader, with other results in place of some indeterminate values.
    pub fn with_substitution(&self, substitution: &'a Substitution) -> Self {
        let stages = self.compiled.stages(&self.stages[0].resources, Purpose::Check);
        Self { stages, substitution: Some(substitution), ..self.clone() }
    }

    /// The stage that renders.
    pub fn stage(&self, kind: StageKind) -> &Stage<'a> {
        &self.stages[kind as usize]
    }

    /// That stage, lowered for another `purpose`.
    pub fn stage_for(&self, kind: StageKind, purpose: Purpose) -> Stage<'a> {
        self.compiled.stage(kind, &self.stages[0].resources, purpose)
    }

    /// [`Machine::run`], for a machine of the stage that renders.
    pub fn run(
        &self,
        machine: &mut Machine,
        simd: SimdLevel,
        lanes: usize,
    ) -> Result<(), StageError> {
        let Some(substitution) = self.substitution else { return machine.run(simd, lanes, None) };
        let (path, code) = (&self.compiled.0.file.path, &machine.stage.code);
        machine.run(simd, lanes, Some(&mut Substituting { substitution, path, code, simd }))?;
        substitution.note_steps(machine.steps);
        Ok(())
    }

    /// One `input` of the vertex stage, for each lane's vertex `index`.
    #[inline(always)]
    pub fn vertex_input<F: Lanes>(&self, input: Input, index: F::Int, instance: u32) -> F {
        match input {
            Input::VertexIndex => F::with_bits(index),
            Input::InstanceIndex => F::with_bits(F::Int::splat(instance as i32)),
            Input::Attribute(attribute, component) => {
                self.attributes[attribute].fetch(index, instance, component)
            }
            _ => from_mask(F::Mask::splat(true)),
        }
    }
}
