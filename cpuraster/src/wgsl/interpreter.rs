//! A compiled file as a [`Shader`].

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use texmath::lanes::{IntLanes, Lanes, Mask, Vector4};

use super::machine::{Machine, Session};
use super::op::{Input, Purpose};
use super::portability::Experiment;
use super::registers::{LANES, Register, Registers, from_mask, is_set};
use super::resource::{Resource, VertexBuffer};
use super::schedule::Code;
use super::{Compiled, Error};
use crate::{Context, Fragment, FragmentBatch, Needs, Pass, Shader, Vertex};

pub(crate) const VERTEX: usize = 0;
pub(crate) const FRAGMENT: usize = 1;

/// A [`Compiled`] file with its resources.
///
/// Once it has been stopped at the [step limit](super::STEP_LIMIT) it draws nothing of use, and
/// [`finished`] says so.
pub struct Interpreter<'a> {
    compiled: &'a Compiled,
    resources: Arc<[Resource<'a>]>,
    attributes: Arc<[VertexBuffer<'a>]>,
    id: u64,
    /// The line of the loop that was stopped, with its file.
    pub(crate) stop: Arc<OnceLock<Error>>,
    experiment: Option<&'a Experiment>,
}

/// Fails if a WGSL shader of `pass` was stopped at the [step limit](super::STEP_LIMIT) when it was rendered or replayed.
pub fn finished(pass: &Pass) -> Result<(), Error> {
    let mut shaders = pass.draws.iter().filter_map(|draw| draw.program.interpreter());
    shaders.find_map(|shader| shader.stop.get().cloned()).map_or(Ok(()), Err)
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(
        compiled: &'a Compiled,
        resources: Arc<[Resource<'a>]>,
        attributes: Arc<[VertexBuffer<'a>]>,
    ) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        Self { compiled, resources, attributes, id, stop: Arc::default(), experiment: None }
    }

    /// Another with the same bindings, for an `experiment`.
    pub(super) fn in_experiment(
        &self,
        experiment: &'a Experiment,
        stop: &Arc<OnceLock<Error>>,
    ) -> Self {
        let fresh = Self::new(self.compiled, self.resources.clone(), self.attributes.clone());
        Self { experiment: Some(experiment), stop: stop.clone(), ..fresh }
    }

    pub(crate) fn machine(&self, stage: usize, purpose: Purpose) -> Machine<'_> {
        let code = self.compiled.code(stage, purpose).expect("it has been lowered for rendering");
        Machine {
            code,
            resources: &self.resources,
            id: (self.id * 2 + stage as u64) * 4 + purpose as u64,
        }
    }

    fn rendering(&self, stage: usize) -> Machine<'_> {
        self.machine(
            stage,
            if self.experiment.is_some() { Purpose::Check } else { Purpose::Render },
        )
    }

    /// `F` is interleaved.
    #[inline(never)]
    fn run<F: Lanes>(&self, session: &mut Session, code: &Code, lanes: usize) {
        if self.stop.get().is_some() {
            return;
        }
        let result = match self.experiment {
            None => session.run::<F>(lanes, None),
            Some(experiment) => session.run::<F>(
                lanes,
                Some(&mut |instruction, registers| {
                    experiment.watch::<F>(&self.compiled.file, code, instruction, registers)
                }),
            ),
        };
        if let Err(line) = result {
            self.stop_at(line);
        }
    }

    pub(crate) fn stop_at(&self, line: u32) {
        self.stop.get_or_init(|| self.compiled.file.stopped(line));
    }

    /// Writes the inputs of a vector of vertices, from `lane` on.
    #[inline(always)]
    pub(crate) fn load_vertex<F: Lanes>(
        &self,
        code: &Code,
        registers: &mut Registers,
        lane: usize,
        vertex: Vertex<F>,
    ) {
        for &(input, register) in &code.inputs {
            let value = match input {
                Input::VertexIndex => F::with_bits(vertex.index),
                Input::InstanceIndex => F::with_bits(F::Int::splat(vertex.instance as i32)),
                Input::Attribute(index, component) => {
                    self.attributes[index].fetch(vertex.index, vertex.instance, component)
                }
                _ => from_mask(F::Mask::splat(true)),
            };
            registers.set(register, lane, value);
        }
    }

    /// Writes the inputs of a vector of fragments, from `lane` on.
    #[inline(always)]
    pub(crate) fn load_fragment<F: Lanes>(
        &self,
        code: &Code,
        registers: &mut Registers,
        lane: usize,
        fragment: &Fragment<F>,
        live: F::Mask,
    ) {
        let (mut loaded, mut components) = (usize::MAX, [F::splat(0.0); 4]);
        for &(input, register) in &code.inputs {
            let value = match input {
                Input::Varying(index, component) => {
                    if std::mem::replace(&mut loaded, index) != index {
                        components = fragment.varying(index).to_array();
                    }
                    components[component]
                }
                Input::Corner { varying, component, corner } => {
                    fragment.corners(varying)[corner].to_array()[component]
                }
                Input::Position(0) => fragment.position.x,
                Input::Position(1) => fragment.position.y,
                Input::Position(2) => fragment.depth(),
                Input::Position(_) => fragment.inverse_w(),
                Input::FrontFacing => from_mask(fragment.is_front()),
                _ => from_mask(live),
            };
            registers.set(register, lane, value);
        }
    }

    /// Gives a vector of fragments its outputs, and returns its colour.
    #[inline(always)]
    fn finish<F: Lanes>(
        &self,
        code: &Code,
        registers: &Registers,
        lane: usize,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        if self.compiled.needs.depth {
            fragment.set_depth(registers.get(code.outputs[4], lane));
        }
        if self.compiled.needs.discard {
            fragment.discard(is_set::<F>(registers.get(code.outputs[5], lane)));
        }
        vector(registers, &code.outputs, lane)
    }
}

/// The first four of some `outputs`.
#[inline(always)]
pub(crate) fn vector<F: Lanes>(
    registers: &Registers,
    outputs: &[Register],
    lane: usize,
) -> Vector4<F> {
    let (x, y) = (registers.get(outputs[0], lane), registers.get(outputs[1], lane));
    Vector4::new(x, y, registers.get(outputs[2], lane), registers.get(outputs[3], lane))
}

/// It has no use for a [`Context`]: replay has trials of its own for it.
impl Shader for Interpreter<'_> {
    fn needs(&self) -> Needs {
        self.compiled.needs
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let machine @ Machine { code, .. } = self.rendering(VERTEX);
        let (mut session, lanes) = (Session::new(machine), F::Interleaved::COUNT);
        for lane in (0..lanes).step_by(F::COUNT) {
            self.load_vertex(code, &mut session.registers(lanes), lane, vertex);
        }
        self.run::<F::Interleaved>(&mut session, code, lanes);
        let registers = session.registers(lanes);
        for (varying, outputs) in varyings.iter_mut().zip(code.outputs[4..].chunks(4)) {
            *varying = vector(&registers, outputs, 0);
        }
        // A position of 0 draws nothing.
        if self.stop.get().is_some() {
            Vector4::zero()
        } else {
            vector(&registers, &code.outputs, 0)
        }
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let machine @ Machine { code, .. } = self.rendering(FRAGMENT);
        let (mut session, lanes) = (Session::new(machine), F::Interleaved::COUNT);
        for lane in (0..lanes).step_by(F::COUNT) {
            self.load_fragment(
                code,
                &mut session.registers(lanes),
                lane,
                fragment,
                F::Mask::splat(true),
            );
        }
        self.run::<F::Interleaved>(&mut session, code, lanes);
        self.finish(code, &session.registers(lanes), 0, fragment)
    }

    #[inline(always)]
    fn fragments<F: Lanes>(&self, _: &mut impl Context<F>, batch: &mut FragmentBatch) {
        let machine @ Machine { code, .. } = self.rendering(FRAGMENT);
        let (mut session, count) = (Session::new(machine), batch.vector_count::<F>());
        for first in (0..count).step_by(LANES / F::COUNT) {
            let vectors = first..count.min(first + LANES / F::COUNT);
            let lanes = vectors.len() * F::COUNT;
            for index in vectors.clone() {
                let (fragment, live) = (batch.fragment::<F>(index), batch.live::<F>(index));
                self.load_fragment(
                    code,
                    &mut session.registers(lanes),
                    (index - first) * F::COUNT,
                    &fragment,
                    live,
                );
            }
            self.run::<F::Interleaved>(&mut session, code, lanes);
            for index in vectors {
                let mut fragment = batch.fragment::<F>(index);
                let color = self.finish(
                    code,
                    &session.registers(lanes),
                    (index - first) * F::COUNT,
                    &mut fragment,
                );
                batch.finish(index, &fragment, color);
            }
        }
    }

    fn interpreter(&self) -> Option<&Interpreter<'_>> {
        Some(self)
    }
}
