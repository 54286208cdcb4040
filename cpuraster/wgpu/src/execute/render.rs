//! Running a render pass.

use std::iter::zip;
use std::sync::Arc;

use cpuraster::Rasterizer;
use cpuraster::wgsl::{Bindings, Error, Interpreter, VertexAttribute};
use texmath::lanes::SimdLevel;

use super::assembly::{Call, Primitives, VERTICES_IN_CALL, calls};
use super::attachments::{Outputs, Part};
use super::bindings::HeldArguments;
use super::loss::Loss;
use crate::command::{DrawInputs, RenderPass};
use crate::resource::{Attribute, OutOfMemory, Reading, Span, Topology};

pub struct Renderer {
    rasterizer: Rasterizer,
    /// For occlusion queries. It is slower.
    counting_rasterizer: Rasterizer,
}

impl Renderer {
    pub fn new(simd: SimdLevel) -> Self {
        let counting_rasterizer = Rasterizer::new(simd).with_statistics();
        Self { rasterizer: Rasterizer::new(simd), counting_rasterizer }
    }

    /// A pass of very many vertices is drawn in parts, so that its lists of primitives take bounded memory.
    pub fn render(&mut self, pass: &RenderPass) -> Result<(), Loss> {
        let outputs = Outputs::new(pass);
        let (mut waiting, mut vertices, mut is_first) = (Vec::new(), 0, true);
        for draw in &pass.draws {
            for call in calls(draw)? {
                if vertices >= u64::from(VERTICES_IN_CALL) {
                    self.draw_part(&waiting, &outputs, Part { is_first, is_last: false })?;
                    (waiting, vertices, is_first) = (Vec::new(), 0, false);
                }
                waiting.push(call);
                vertices += u64::from(call.counts.count);
            }
        }
        self.draw_part(&waiting, &outputs, Part { is_first, is_last: true })?;
        outputs.mark_written();
        Ok(())
    }

    fn draw_part(&mut self, calls: &[Call], outputs: &Outputs, part: Part) -> Result<(), Loss> {
        // Each of these lists borrows from the one before.
        let runs = || calls.chunk_by(|a, b| Arc::ptr_eq(&a.draw.inputs, &b.draw.inputs));
        let held = runs().map(|run| HeldInputs::new(&run[0].draw.inputs));
        let held = held.collect::<Result<Vec<_>, _>>()?;
        let bindings: Vec<_> = held
            .iter()
            .map(|held| held.arguments.bindings(|it| outputs.locate(it).into()))
            .collect();
        let shaders = zip(&held, &bindings).map(|(held, bindings)| held.shader(bindings));
        let shaders = shaders.collect::<Result<Vec<_>, _>>()?;
        let lists: Vec<_> = calls.iter().map(|&call| Primitives::new(call)).collect();
        let shader_of_each =
            zip(runs(), &shaders).flat_map(|(run, it)| run.iter().map(move |_| it));
        let draws: Vec<_> = zip(calls, zip(shader_of_each, &lists))
            .map(|(&call, (shader, list))| rasterizer_draw(call, shader, list))
            .collect();

        let queries = || calls.iter().map(|call| call.draw.state.occlusion_query.as_ref());
        let is_counted = queries().any(|query| query.is_some());
        let rasterizer =
            if is_counted { &mut self.counting_rasterizer } else { &mut self.rasterizer };
        outputs.attach(part, |attachments| rasterizer.render_to(&draws, attachments))?;
        for (query, statistics) in zip(queries(), rasterizer.statistics()) {
            query.inspect(|query| add_to_query(query, statistics.samples_passed));
        }
        Ok(())
    }
}

/// A draw's inputs, with a hold on all that is only read.
struct HeldInputs<'a> {
    inputs: &'a DrawInputs,
    arguments: HeldArguments<'a>,
    vertex_buffers: Vec<Option<Reading<'a>>>,
}

impl<'a> HeldInputs<'a> {
    fn new(inputs: &'a DrawInputs) -> Result<Self, OutOfMemory> {
        let buffers = inputs.vertex_buffers.iter().map(|span| span.as_ref().map(Span::read));
        let arguments = HeldArguments::new(&inputs.arguments)?;
        Ok(Self { inputs, arguments, vertex_buffers: buffers.collect() })
    }

    fn shader<'b>(&'b self, bindings: &'b Bindings) -> Result<Interpreter<'b>, Error> {
        let pipeline = &self.inputs.pipeline;
        pipeline.program()?.code.bind_groups(bindings, |location| {
            let &Attribute { buffer, offset, stride, per_instance, format, components, .. } =
                pipeline.attributes.iter().find(|it| it.location == location)?;
            // A buffer may be empty, or end before this attribute.
            let bytes = self.vertex_buffers[buffer].as_ref()?.get(offset..).unwrap_or_default();
            Some(VertexAttribute { bytes, stride, format, components, per_instance })
        })
    }
}

fn rasterizer_draw<'a>(
    Call { draw, counts, first_primitive }: Call<'a>,
    shader: &'a Interpreter,
    list: &'a [u32],
) -> cpuraster::Draw<'a> {
    let (inputs, state) = (&draw.inputs, &draw.state);
    let draw = match inputs.pipeline.topology {
        Topology::PointList => cpuraster::Draw::points(shader, list),
        Topology::LineList | Topology::LineStrip => {
            cpuraster::Draw::lines(shader, list.as_chunks().0)
        }
        Topology::TriangleList | Topology::TriangleStrip => {
            cpuraster::Draw::new(shader, list.as_chunks().0)
        }
    };
    let first = counts.first_instance;
    let draw = draw
        .with_pipeline(&inputs.pipeline.state)
        .with_instance_range(first..first.saturating_add(counts.instances))
        .with_first_primitive(first_primitive)
        .with_blend_constant(state.blend_constant)
        .with_stencil_reference(state.stencil_reference);
    let draw = state.viewport.map_or(draw, |viewport| draw.with_viewport(viewport));
    state.scissor.map_or(draw, |[start, end]| draw.with_scissor(start, end))
}

fn add_to_query(query: &Span, samples: u64) {
    query.write(|bytes| {
        let total = bytemuck::pod_read_unaligned::<u64>(bytes) + samples;
        bytes.copy_from_slice(&total.to_le_bytes());
    });
}
