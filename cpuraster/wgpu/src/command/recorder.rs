//! From an encoder's calls, which set one thing at a time, to whole commands.

use std::mem::take;
use std::sync::Arc;

use super::arguments::Binder;
use super::list::{Command, Dispatch, Workgroups};
use super::render::{Draw, DrawInputs, DynamicState, IndexBuffer, RenderPass, Targets, Vertices};
use crate::resource::{BindGroup, ComputePipeline, RenderPipeline, Span};

/// It relies on wgpu to have checked the order of the calls.
#[derive(Default)]
pub struct Recorder {
    commands: Vec<Command>,
    pass: Pass,
}

/// All that is forgotten when a pass ends.
#[derive(Default)]
struct Pass {
    binder: Binder,
    compute_pipeline: Option<Arc<ComputePipeline>>,
    render_pipeline: Option<Arc<RenderPipeline>>,
    vertex_buffers: Vec<Option<Span>>,
    index_buffer: Option<IndexBuffer>,
    state: DynamicState,
    /// Those of the last draw, until one of them is set again.
    inputs: Option<Arc<DrawInputs>>,
    targets: Option<Targets>,
    draws: Vec<Draw>,
    final_timestamp: Option<Span>,
}

impl Recorder {
    /// A command that is pushed during a render pass runs before it.
    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn extend(&mut self, commands: impl Iterator<Item = Command>) {
        self.commands.extend(commands);
    }

    pub fn finish(&mut self) -> Arc<[Command]> {
        take(self).commands.into()
    }

    /// A compute pass has no `targets`. `timestamps` are the queries for its start and its end.
    pub fn begin_pass(&mut self, targets: Option<Targets>, timestamps: [Option<Span>; 2]) {
        let [first_timestamp, final_timestamp] = timestamps;
        self.commands.extend(first_timestamp.map(Command::WriteTimestamp));
        self.pass = Pass { targets, final_timestamp, ..Pass::default() };
    }

    pub fn end_pass(&mut self) {
        let Pass { targets, draws, final_timestamp, .. } = take(&mut self.pass);
        if let Some(targets) = targets {
            self.push(Command::Render(RenderPass { targets, draws }.into()));
        }
        self.commands.extend(final_timestamp.map(Command::WriteTimestamp));
    }

    pub fn set_bind_group(&mut self, index: usize, group: Arc<BindGroup>, dynamic_offsets: &[u32]) {
        self.pass.binder.groups[index] = Some((group, dynamic_offsets.to_vec()));
        self.pass.inputs = None;
    }

    pub fn set_immediates(&mut self, first_word: usize, words: &[u32]) {
        self.pass.binder.immediates[first_word..][..words.len()].copy_from_slice(words);
        self.pass.inputs = None;
    }

    pub fn set_compute_pipeline(&mut self, pipeline: Arc<ComputePipeline>) {
        self.pass.compute_pipeline = Some(pipeline);
    }

    pub fn set_render_pipeline(&mut self, pipeline: Arc<RenderPipeline>) {
        self.pass.render_pipeline = Some(pipeline);
        self.pass.inputs = None;
    }

    pub fn set_vertex_buffer(&mut self, index: usize, span: Span) {
        let buffers = &mut self.pass.vertex_buffers;
        buffers.resize(buffers.len().max(index + 1), None);
        buffers[index] = Some(span);
        self.pass.inputs = None;
    }

    pub fn set_index_buffer(&mut self, buffer: IndexBuffer) {
        self.pass.index_buffer = Some(buffer);
    }

    pub fn state(&mut self) -> &mut DynamicState {
        &mut self.pass.state
    }

    pub fn dispatch(&mut self, workgroups: Workgroups) {
        let pipeline = self.pass.compute_pipeline.clone().expect("a dispatch has a pipeline");
        let arguments = self.pass.binder.arguments(pipeline.program().ok().map(|it| &it.slots));
        self.push(Command::Dispatch(Dispatch { pipeline, arguments, workgroups }.into()));
    }

    pub fn draw(&mut self, vertices: Vertices) {
        self.pass.draw(None, vertices);
    }

    pub fn draw_indexed(&mut self, vertices: Vertices) {
        let indices = self.pass.index_buffer.clone().expect("an indexed draw has indices");
        self.pass.draw(Some(indices), vertices);
    }
}

impl Pass {
    fn draw(&mut self, indices: Option<IndexBuffer>, vertices: Vertices) {
        let inputs = self.inputs.get_or_insert_with(|| {
            let pipeline = self.render_pipeline.clone().expect("a draw has a pipeline");
            let arguments = self.binder.arguments(pipeline.program().ok().map(|it| &it.slots));
            Arc::new(DrawInputs {
                pipeline,
                arguments,
                vertex_buffers: self.vertex_buffers.clone(),
            })
        });
        self.draws.push(Draw {
            inputs: inputs.clone(),
            state: self.state.clone(),
            indices,
            vertices,
        });
    }
}
