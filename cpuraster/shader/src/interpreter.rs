//! A compiled file with its resources.

use std::sync::Arc;

use texmath::lanes::{IntLanes, Lanes, Mask, SimdLevel};
use texmath_wgsl::Error;

use crate::bindings::constants;
use crate::ir::{Input, Purpose, from_mask};
use crate::lower::Attribute;
use crate::resource::Global;
use crate::run::{DEVICE_STEP_LIMIT, Machine, STEP_LIMIT, Stage, StageError};
use crate::substitution::{Substituting, Substitution};
use crate::{Bindings, Compiled, PassStorage, Resource, StageKind, VertexAttribute, VertexBuffer};

/// A [`Compiled`] file with its resources, which a draw takes as it does a shader in Rust.
#[derive(Clone)]
pub struct Interpreter<'a> {
    compiled: Compiled,
    attributes: Vec<VertexAttribute<'a>>,
    storage: Vec<PassStorage>,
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
        self.bind_globals(
            |global| resource(&global.name),
            |_| None,
            |name, location| attribute(name, location).map(Into::into),
        )
    }

    /// A shader whose variables hold what `bindings` has at their group and binding, and whose vertex
    /// inputs read the `attribute` of their location.
    pub fn bind_groups<'a>(
        &self,
        bindings: &'a Bindings,
        attribute: impl Fn(u32) -> Option<VertexAttribute<'a>>,
    ) -> Result<Interpreter<'a>, Error> {
        self.bind_globals(
            |global| bindings.read(global),
            |global| bindings.in_pass(global),
            |_, location| attribute(location),
        )
    }

    fn bind_globals<'a>(
        &self,
        resource: impl Fn(&Global) -> Option<Resource<'a>>,
        storage: impl Fn(&Global) -> Option<(PassStorage, [u32; 4])>,
        attribute: impl Fn(&str, u32) -> Option<VertexAttribute<'a>>,
    ) -> Result<Interpreter<'a>, Error> {
        let (file, interface) = (self.file(), &self.0.interface);
        let resources = interface.resources.iter().map(|global| {
            resource(global).filter(|found| found.is(global.ty)).ok_or_else(|| global.unbound(file))
        });
        let mut resources = resources.collect::<Result<Vec<_>, _>>()?;
        let storage =
            interface.storage.iter().map(|it| storage(it).ok_or_else(|| it.unbound(file)));
        let (storage, sizes): (Vec<_>, _) = storage.collect::<Result<_, _>>()?;
        if !storage.is_empty() {
            resources.push(constants([0; 3], sizes));
        }
        let attributes = interface.attributes.iter().map(|Attribute { name, location, line }| {
            let unbound =
                || file.error(*line, format_args!("nothing that fits is bound to `{name}`"));
            attribute(name, *location).ok_or_else(unbound)
        });
        Ok(Interpreter {
            compiled: self.clone(),
            attributes: attributes.collect::<Result<_, _>>()?,
            storage,
            stages: self.stages(&resources.into(), Purpose::Render),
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
        let limit = if self.0.interface.is_for_frame { STEP_LIMIT } else { DEVICE_STEP_LIMIT };
        Stage::of_file(self.0.files[kind as usize].clone(), code.clone(), resources.clone(), limit)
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
    pub fn stage_for(&self, kind: StageKind, purpose: Purpose) -> Result<Stage<'a>, StageError> {
        self.compiled.check_replayable().map_err(StageError::Unrecordable)?;
        Ok(self.compiled.stage(kind, &self.stages[0].resources, purpose))
    }

    /// [`Machine::run`], for a machine of the stage that renders. `memory` is the pass's storage.
    pub fn run(
        &self,
        machine: &mut Machine,
        simd: SimdLevel,
        lanes: usize,
        memory: &mut [&mut [u8]],
    ) -> Result<(), StageError> {
        if !memory.is_empty() {
            return machine.run_in_pass(simd, lanes, memory, &self.storage);
        }
        let Some(substitution) = self.substitution else { return machine.run(simd, lanes, None) };
        let (path, code) = (&self.compiled.file().path, &machine.stage.code);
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
