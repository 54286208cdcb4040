//! Every vertex format, at any offset, stride and step mode.
//!
//! Each vertex of each instance is a point in a pixel of its own, which stores its attributes.

use std::fmt::Write;

use wgpu::VertexFormat::{self, *};
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::Output;
use crate::random::dice::Dice;
use crate::read;

/// The most vertices, and the most instances.
const SIDE: u32 = 40;

/// Formats that a shader reads alike.
#[derive(Clone, Copy)]
enum Kind {
    Uint,
    Sint,
    Float,
    /// With the code that stands for 1.
    Normalized(u32),
}

const FORMATS: [(Kind, &[VertexFormat]); 10] = [
    (
        Kind::Uint,
        &[
            Uint8, Uint8x2, Uint8x4, Uint16, Uint16x2, Uint16x4, Uint32, Uint32x2, Uint32x3,
            Uint32x4,
        ],
    ),
    (
        Kind::Sint,
        &[
            Sint8, Sint8x2, Sint8x4, Sint16, Sint16x2, Sint16x4, Sint32, Sint32x2, Sint32x3,
            Sint32x4,
        ],
    ),
    (Kind::Float, &[Float16, Float16x2, Float16x4]),
    (Kind::Float, &[Float32, Float32x2, Float32x3, Float32x4]),
    (Kind::Normalized(255), &[Unorm8, Unorm8x2, Unorm8x4, Unorm8x4Bgra]),
    (Kind::Normalized(127), &[Snorm8, Snorm8x2, Snorm8x4]),
    (Kind::Normalized(65535), &[Unorm16, Unorm16x2, Unorm16x4]),
    (Kind::Normalized(32767), &[Snorm16, Snorm16x2, Snorm16x4]),
    (Kind::Normalized(1023), &[Unorm10_10_10_2]),
    (Kind::Normalized(511), &[Snorm10_10_10_2]),
];

struct Stream {
    stride: u64,
    step_mode: VertexStepMode,
    kinds: Vec<Kind>,
    attributes: Vec<VertexAttribute>,
}

impl Stream {
    /// Attributes may overlap, and may have gaps between them.
    fn new(dice: &mut Dice, locations: &mut Vec<u32>) -> Self {
        let attribute = |dice: &mut Dice| {
            let (kind, formats) = dice.pick(&FORMATS);
            let format = dice.pick(formats);
            let offset = u64::from(dice.below(12)) * format.size().min(4);
            (kind, VertexAttribute { format, offset, shader_location: locations.pop().unwrap() })
        };
        let (kinds, attributes): (_, Vec<_>) = dice.list(1..=3, attribute).into_iter().unzip();
        let end = attributes
            .iter()
            .map(|attribute| attribute.offset + attribute.format.size())
            .max()
            .unwrap();
        let stride = if dice.chance(0.1) {
            0
        } else {
            end.next_multiple_of(4) + u64::from(dice.below(3)) * 4
        };
        let step_mode = dice.pick(&[VertexStepMode::Vertex, VertexStepMode::Instance]);
        dice.note("stream", (stride, step_mode, &attributes));
        Self { stride, step_mode, kinds, attributes }
    }

    fn layout(&self) -> Option<VertexBufferLayout<'_>> {
        Some(VertexBufferLayout {
            array_stride: self.stride,
            step_mode: self.step_mode,
            attributes: &self.attributes,
        })
    }

    fn contents(&self, dice: &mut Dice) -> Vec<u8> {
        let mut bytes = dice.bytes(self.stride as u32 * SIDE + 128);
        if self.kinds.iter().any(|kind| matches!(kind, Kind::Float)) {
            // Exponents start with 01. A device may change infinities, NaNs and subnormals.
            bytes.iter_mut().for_each(|byte| *byte = *byte & !0x40 | 0x20);
        }
        // No signed field has its lowest code, which lavapipe does not always clamp to −1.
        if self.kinds.iter().any(|kind| matches!(kind, Kind::Normalized(127 | 32767))) {
            bytes.iter_mut().filter(|byte| **byte == 0x80).for_each(|byte| *byte += 1);
        }
        if self.attributes.iter().any(|it| it.format == Snorm10_10_10_2) {
            bytes.iter_mut().for_each(|byte| *byte = *byte & !(!*byte << 1 & 0x80) | 0x15);
        }
        bytes
    }
}

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let mut locations: Vec<u32> = (0..14).collect();
    dice.shuffle(&mut locations);
    let streams = dice.list(1..=4, |dice| Stream::new(dice, &mut locations));
    let count = streams.iter().map(|stream| stream.attributes.len() as u32).sum();

    let module = gpu.shader(&shader(dice, &streams));
    let targets = [Some(TextureFormat::R8Unorm.into())];
    let buffers: Vec<_> = streams.iter().map(Stream::layout).collect();
    let mut descriptor = gpu::pipeline(&module, &targets);
    descriptor.vertex.buffers = &buffers;
    descriptor.primitive.topology = PrimitiveTopology::PointList;
    let pipeline = gpu.device.create_render_pipeline(&descriptor);

    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Unorm, [SIDE; 2], 1));
    let stored = gpu.zeroed(4 * SIDE * SIDE * count);
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &gpu.bind_group(&pipeline.get_bind_group_layout(0), &[stored.as_entire_binding()]),
            &[],
        );
        for (slot, stream) in (0..).zip(&streams) {
            pass.set_vertex_buffer(
                slot,
                gpu.buffer(&stream.contents(dice)).slice(u64::from(dice.below(8)) * 4..),
            );
        }
        let ranges = (dice.span(SIDE), dice.span(SIDE));
        let (vertices, instances) = dice.note("vertices and instances", ranges);
        pass.draw(vertices, instances);
    });
    let axes = vec![("component", 4), ("vertex", SIDE), ("instance", SIDE), ("attribute", count)];
    vec![Output { axes, ..Output::list("the attributes", read::words(gpu, &stored)) }]
}

fn shader(dice: &mut Dice, streams: &[Stream]) -> String {
    let [mut inputs, mut varyings, mut values, mut stores] = [const { String::new() }; 4];
    let attributes = streams.iter().flat_map(|stream| stream.kinds.iter().zip(&stream.attributes));
    for (index, (kind, attribute)) in attributes.enumerate() {
        // A shader may take fewer components than the format has, or more.
        let (width, swizzle) = dice.pick(&[(4, "xyzw"), (4, "xyzw"), (3, "xyzz"), (2, "xyxy")]);
        let input = format!("a{index}.{swizzle}");
        let (scalar, value) = match kind {
            Kind::Uint => ("u32", input),
            Kind::Sint => ("i32", format!("bitcast<vec4u>({input})")),
            Kind::Float => ("f32", format!("bitcast<vec4u>({input})")),
            // In quarters of a step, which hides only the last bits of the division.
            Kind::Normalized(one) => {
                ("f32", format!("bitcast<vec4u>(vec4i(round({input} * {one} * 4)))"))
            }
        };
        write!(inputs, "@location({}) a{index}: vec{width}<{scalar}>, ", attribute.shader_location)
            .unwrap();
        write!(varyings, "@location({index}) @interpolate(flat) a{index}: vec4u, ").unwrap();
        write!(values, "{value}, ").unwrap();
        write!(stores, "stored[{index}][pixel.y][pixel.x] = in.a{index}; ").unwrap();
    }
    format!(
        "@group(0) @binding(0) var<storage, read_write> stored: array<array<array<vec4u, {SIDE}>, {SIDE}>>;

        struct Varyings {{ @builtin(position) position: vec4f, {varyings} }}

        @vertex fn vertex(@builtin(vertex_index) x: u32, @builtin(instance_index) y: u32, {inputs}) -> Varyings {{
            let position = (vec2f(vec2u(x, y)) + 0.5) / {SIDE} * 2 - 1;
            return Varyings(vec4f(position.x, -position.y, 0, 1), {values});
        }}

        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{
            let pixel = vec2u(in.position.xy);
            {stores}
            return vec4f(1);
        }}"
    )
}
