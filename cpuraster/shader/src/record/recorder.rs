//! From a recording to a stage.

use std::sync::{Arc, Mutex, PoisonError};

use naga::FastHashMap;

use super::Symbol;
use super::recording::{Entry, MAX_UNROLLED, RECORDING, Recording, Structure, error_at};
use crate::Resource;
use crate::ir::graph::{Graph, Lowered, Term};
use crate::ir::{Code, Input, Op, Purpose};
use crate::run::{Stage, StageError};

/// Records shaders, and keeps their code. Scheduling takes far longer than recording, and many draws
/// and instances differ only in their constants.
#[derive(Default)]
pub struct Recorder {
    codes: Mutex<FastHashMap<Structure, Arc<Code>>>,
}

impl Recorder {
    /// The stage that does what `shader` does to return its [outputs](Code::outputs).
    ///
    /// A vertex stage is recorded for the vertices at some `indices`, and comes with each
    /// [attribute](Input::Attribute)'s word at each of those.
    pub fn record(
        &self,
        indices: &[u32],
        shader: &mut dyn FnMut() -> Vec<Symbol>,
    ) -> Result<(Stage<'static>, Vec<Vec<f32>>), StageError> {
        let outer = RECORDING.replace(Recording::new(indices));
        let outputs = shader();
        let Recording { mut structure, uniforms, resources, attributes, loops, error, .. } =
            RECORDING.replace(outer);
        if let Some(error) = error {
            return Err(StageError::Unrecordable(error));
        }
        structure.outputs = outputs.iter().map(|output| output.0).collect();

        let mut codes = self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let code = codes.entry(structure).or_insert_with_key(|key| key.schedule().into()).clone();
        let resources = [Resource::Buffer(uniforms.into())].into_iter().chain(resources);
        let stage = Stage::new(code, resources.collect(), move |index| {
            let problem = format_args!("this loop makes over {MAX_UNROLLED} iterations");
            StageError::Unrecordable(error_at(loops[index as usize], problem))
        });
        Ok((stage, attributes))
    }
}

impl Structure {
    fn schedule(&self) -> Code {
        let graph = &Graph::new(Purpose::Replay);
        let (live, mut terms) = (graph.fresh(), Vec::<Term>::new());
        let (mut inputs, mut operands) = (vec![(Input::Live, live.value)], self.operands.iter());
        let mut channels = [live; 4];
        for &step in &self.steps {
            let count = if let Entry::Apply(_, count) = step { count.into() } else { 0 };
            let reads: Vec<_> = (&mut operands).take(count).map(|&id| terms[id as usize]).collect();
            terms.push(match step {
                Entry::Input(input) => {
                    let term = graph.fresh();
                    inputs.push((input, term.value));
                    term
                }
                Entry::Uniform(offset) => graph.word(offset).apply(Op::Load(0)),
                Entry::Channel(channel) => channels[usize::from(channel)],
                Entry::Apply(op @ Op::Sample(_), _) => {
                    channels = graph.run(op, &reads);
                    live
                }
                Entry::Apply(op @ Op::Name(_), _) => {
                    graph.push(op, &reads, &[]);
                    live
                }
                // An empty loop, which never ends if a lane is set.
                Entry::Apply(op @ Op::Repeat(_), _) => {
                    let is_unfinished = reads[0] & live;
                    graph.push(Op::Loop, &[], &[]);
                    graph.push(op, &[is_unfinished], &[]);
                    live
                }
                Entry::Apply(op, _) => graph.apply(op, &reads),
            });
        }
        let outputs = self.outputs.iter().map(|&id| terms[id as usize].value).collect();
        let ((nodes, value_count), samplings) = (graph.take(), self.samplings.clone());
        let labels = self.labels.clone();
        let lowered = Lowered {
            nodes,
            value_count,
            inputs,
            outputs,
            may_discard: true,
            samplings,
            labels,
            ..Lowered::default()
        };
        Code::new(lowered, Purpose::Replay)
    }
}
