//! Render passes with every kind of state, drawn over one another.
//!
//! [`geometry`] keeps coverage and depth tests free of doubt. Colours come from a hash of all that a
//! shader is given. In a program that blends, they are 0 or 1, so that any number of layers is exact.

mod attachments;
mod call;
mod geometry;
mod shader;
mod state;

use wgpu::*;

use crate::gpu::{self, Gpu, OFFSET_ALIGNMENT};
use crate::output::Output;
use crate::random::blending;
use crate::random::dice::Dice;
use crate::read;
use attachments::Attachments;
use geometry::{Shape, Viewport};
use state::State;

const MAX_PASSES: u32 = 3;
const MAX_DRAWS: u32 = 4;
/// The uniform buffer has this many windows, which dynamic offsets choose from.
const WINDOWS: u32 = 4;

struct Drawing<'a> {
    gpu: &'a Gpu,
    attachments: Attachments,
    layout: PipelineLayout,
    group: BindGroup,
    /// Only one triangle of a program has a slope in depth, since two could tie anywhere.
    has_ramp: bool,
}

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let attachments = Attachments::new(gpu, dice);
    let [width, height] = attachments.size;
    let (uniforms, marks) =
        (gpu.buffer(&dice.bytes(WINDOWS * OFFSET_ALIGNMENT)), gpu.zeroed(2 * width * height));
    let (group, layout) = gpu.layouts(&[
        (ShaderStages::VERTEX_FRAGMENT, gpu::buffer_binding(BufferBindingType::Uniform, true)),
        (
            ShaderStages::FRAGMENT,
            gpu::buffer_binding(BufferBindingType::Storage { read_only: false }, false),
        ),
    ]);
    let group = gpu.bind_group(&group, &[gpu::window(&uniforms, 16), marks.as_entire_binding()]);
    let mut drawing = Drawing { gpu, attachments, layout, group, has_ramp: false };

    let count = MAX_PASSES * MAX_DRAWS;
    let queries = gpu.device.create_query_set(&QuerySetDescriptor {
        label: None,
        ty: QueryType::Occlusion,
        count,
    });
    let passed = gpu.zeroed(2 * count);
    gpu.submit(|encoder| {
        let mut queried = 0;
        for _ in 0..dice.whole(1..=MAX_PASSES) {
            let mut pass = drawing.attachments.begin(dice, encoder, &queries);
            for _ in 0..dice.whole(0..=MAX_DRAWS) {
                if dice.chance(0.3) {
                    pass.begin_occlusion_query(dice.note("query", queried));
                    drawing.draw(dice, &mut pass);
                    pass.end_occlusion_query();
                    queried += 1;
                } else {
                    drawing.draw(dice, &mut pass);
                }
            }
        }
        encoder.resolve_query_set(&queries, 0..queried, &passed, 0);
    });

    // WebGPU fixes only whether any sample passed.
    let passed =
        read::words(gpu, &passed).chunks(2).map(|count| u32::from(count != [0, 0])).collect();
    let axes = vec![("word", 2), ("x", width), ("y", height)];
    let mut outputs = drawing.attachments.outputs(gpu);
    outputs.push(Output {
        axes,
        ..Output::list("the fragment shaders' marks", read::words(gpu, &marks))
    });
    outputs.push(Output::list("the occlusion queries", passed));
    outputs
}

impl Drawing<'_> {
    fn draw(&mut self, dice: &mut Dice, pass: &mut RenderPass) {
        let shape = Shape::new(dice, !self.has_ramp);
        self.has_ramp |= shape == Shape::Ramp;
        let state = State::new(dice, &self.attachments, shape);
        let is_multisampled = self.attachments.samples > 1;
        let has_wide_lines = is_multisampled && matches!(shape, Shape::Lines | Shape::Outlines);
        // Lavapipe drops the samples of such a line if its own pixels are outside the target.
        let viewport =
            Viewport::new(dice, self.attachments.size, if has_wide_lines { 1.0 } else { 0.6 });
        dice.note("draw", (shape, &viewport));
        dice.note("state", &state);

        let source = shader::source(dice, &self.attachments, shape, &state, &viewport);
        let module = self.gpu.shader(&source);
        let mut descriptor = RenderPipelineDescriptor {
            layout: Some(&self.layout),
            primitive: state.primitive,
            depth_stencil: state.depth_stencil.clone(),
            multisample: state.multisample,
            ..gpu::pipeline(&module, &state.targets)
        };
        descriptor.vertex.buffers = &call::BUFFERS;
        if !source.contains("@fragment") {
            descriptor.fragment = None;
        }
        pass.set_pipeline(&self.gpu.device.create_render_pipeline(&descriptor));

        viewport.set(pass);
        // Lavapipe lets samples out of the scissor: those of lines, and in old versions any.
        let leaks = has_wide_lines || is_multisampled && dice.spares_old_lavapipe;
        let odds = if leaks { 0.0 } else { 0.2 };
        let scissor = self
            .attachments
            .size
            .map(|side| dice.maybe(odds, |dice| dice.span(side)).unwrap_or(0..side));
        let [x, y] = dice.note("scissor", scissor);
        pass.set_scissor_rect(x.start, y.start, x.len() as u32, y.len() as u32);
        // Otherwise the values of the last draw, or the defaults, still hold.
        if let Some(reference) = dice.maybe(0.7, state::stencil_value) {
            pass.set_stencil_reference(dice.note("stencil reference", reference));
        }
        pass.set_blend_constant(blending::color(dice, 1));
        pass.set_bind_group(0, &self.group, &[dice.below(WINDOWS) * OFFSET_ALIGNMENT]);
        pass.set_immediates(0, &dice.bytes(16));
        pass.set_immediates(dice.below(4) * 4, &dice.bytes(4));

        let runs = geometry::runs(dice, shape, &state, &viewport);
        let instances = if shape == Shape::Ramp { 1 } else { dice.pick(&[1, 1, 1, 2, 3]) };
        call::draw(self.gpu, dice, pass, &runs, instances, &state.primitive, &viewport);
    }
}
