//! The ways to call for the same primitives: indexed or not, direct or indirect, at any offsets.

use std::ops::Range;

use wgpu::*;

use super::geometry::{MAX_SHIFT, Vertex, Viewport};
use crate::gpu::Gpu;
use crate::random::dice::Dice;

pub const BUFFERS: [Option<VertexBufferLayout>; 2] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Uint32],
    }),
    Some(VertexBufferLayout {
        array_stride: 8,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![3 => Float32x2],
    }),
];

pub fn draw(
    gpu: &Gpu,
    dice: &mut Dice,
    pass: &mut RenderPass,
    runs: &[Vec<Vertex>],
    instance_count: u32,
    primitive: &PrimitiveState,
    viewport: &Viewport,
) {
    let first_instance = dice.pick(&[0, 0, 1, 5]);
    let instances = first_instance..first_instance + instance_count;
    let shift = |_| viewport.to_ndc([(); 2].map(|()| dice.whole(0..=MAX_SHIFT) as f32));
    pass.set_vertex_buffer(1, gpu.buffer(&Vec::from_iter((0..instances.end).map(shift))).slice(..));

    let index_format = if primitive.topology.is_strip() {
        primitive.strip_index_format
    } else {
        dice.maybe(0.5, |dice| dice.pick(&[IndexFormat::Uint16, IndexFormat::Uint32]))
    };
    let is_indirect = dice.chance(0.25);
    dice.note("instances, indices and whether indirect", (&instances, index_format, is_indirect));
    match index_format {
        Some(format) => indexed(gpu, dice, pass, runs, instances, format, is_indirect),
        None => in_order(gpu, dice, pass, &runs[0], instances, is_indirect),
    }
}

fn in_order(
    gpu: &Gpu,
    dice: &mut Dice,
    pass: &mut RenderPass,
    run: &[Vertex],
    instances: Range<u32>,
    is_indirect: bool,
) {
    let (first, count) = (dice.pick(&[0, 0, 1, 7]), run.len() as u32);
    let vertices = [&vec![Vertex::default(); first as usize], run].concat();
    pass.set_vertex_buffer(0, gpu.buffer(&vertices).slice(..));
    if is_indirect {
        pass.draw_indirect(
            &gpu.buffer(&[dice.word(), count, instances.len() as u32, first, instances.start]),
            4,
        );
    } else {
        pass.draw(first..first + count, instances);
    }
}

fn indexed(
    gpu: &Gpu,
    dice: &mut Dice,
    pass: &mut RenderPass,
    runs: &[Vec<Vertex>],
    instances: Range<u32>,
    format: IndexFormat,
    is_indirect: bool,
) {
    // The first slots stay empty, so that no index is negative once the base vertex is taken off.
    const EMPTY: u32 = 3;
    let base_vertex = dice.pick(&[0, 0, EMPTY as i32, -1000]);
    let mut slots: Vec<u32> = (EMPTY..).take(runs.iter().map(Vec::len).sum()).collect();
    dice.shuffle(&mut slots);
    let mut vertices = vec![Vertex::default(); EMPTY as usize + slots.len()];
    let mut store = |vertex: &Vertex| {
        let slot = slots.pop().unwrap();
        vertices[slot as usize] = *vertex;
        slot.strict_sub_signed(base_vertex)
    };
    let runs: Vec<Vec<u32>> = runs.iter().map(|run| run.iter().map(&mut store).collect()).collect();
    let drawn = runs.join(&u32::MAX);

    let (unbound, first, count) = (dice.below(3), dice.below(3), drawn.len() as u32);
    let unbound = if dice.spares_old_lavapipe { 0 } else { unbound };
    let indices = [vec![0; (unbound + first) as usize], drawn].concat();
    let buffer = match format {
        IndexFormat::Uint16 => {
            gpu.buffer(&Vec::from_iter(indices.iter().map(|&index| index as u16)))
        }
        IndexFormat::Uint32 => gpu.buffer(&indices),
    };
    pass.set_index_buffer(buffer.slice(u64::from(unbound) * format.byte_size() as u64..), format);
    pass.set_vertex_buffer(0, gpu.buffer(&vertices).slice(..));
    if is_indirect {
        let arguments = [
            dice.word(),
            count,
            instances.len() as u32,
            first,
            base_vertex as u32,
            instances.start,
        ];
        pass.draw_indexed_indirect(&gpu.buffer(&arguments), 4);
    } else {
        pass.draw_indexed(first..first + count, base_vertex, instances);
    }
}
