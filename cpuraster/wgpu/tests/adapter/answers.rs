//! What lavapipe cannot be asked, or gets wrong, against answers that are known.

use wgpu::util::DeviceExt;
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::Tolerance;
use crate::read;

/// The first channel of each texel, or of each sample, with the samples of one index together.
fn first_channels(gpu: &Gpu, texture: &Texture, aspect: TextureAspect) -> Vec<u32> {
    let words = read::texels(gpu, "", texture, aspect, Tolerance::Exact).remove(0).words;
    words.into_iter().step_by(4).collect()
}

/// A vertex stage for these `corners`, in pixels of a target of 8x8.
fn vertex_stage(corners: &str) -> String {
    format!(
        "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(array({corners})[index] / vec2f(4, -4) + vec2f(-1, 1), 0, 1);
        }}"
    )
}

#[test]
fn a_sample_near_a_texels_centre_has_nothing_of_its_neighbours() {
    let gpu = Gpu::cpuraster();
    let descriptor = gpu::target(TextureFormat::R32Float, [3, 1], 1);
    let texels = bytemuck::cast_slice(&[256.0_f32, 0.0, 256.0]);
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), texels);
    let sampler = SamplerDescriptor { mag_filter: FilterMode::Linear, ..Default::default() };
    let results = gpu.zeroed(4);
    let source = "@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var bilinear: sampler;
        @group(0) @binding(2) var<storage, read_write> results: array<f32>;
        @compute @workgroup_size(4) fn kernel(@builtin(local_invocation_index) lane: u32) {
            let x = array(1.499, 1.501, 1.504, 1.751)[lane];
            results[lane] = textureSampleLevel(image, bilinear, vec2f(x / 3, 0.5), 0).r;
        }";
    let (view, sampler) =
        (texture.create_view(&Default::default()), gpu.device.create_sampler(&sampler));
    gpu.dispatch(
        source,
        &[
            BindingResource::TextureView(&view),
            BindingResource::Sampler(&sampler),
            results.as_entire_binding(),
        ],
    );
    assert_eq!(read::words(&gpu, &results), [0.0, 0.0, 1.0, 64.0].map(f32::to_bits));
}

#[test]
fn a_line_has_all_of_its_coverage_where_it_meets_another() {
    let gpu = Gpu::cpuraster();
    let fragment = "@fragment fn fragment(@builtin(sample_mask) mask: u32) -> @location(0) u32 { return mask; }";
    // The second line covers the top row, and the first only the lower samples of that.
    let corners = "vec2f(0, 1), vec2f(8, 1), vec2f(0, 0.5), vec2f(8, 0.5)";
    let (module, targets) =
        (gpu.shader(&(vertex_stage(corners) + fragment)), [Some(TextureFormat::R8Uint.into())]);
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Uint, [8, 8], 4));
    let mut descriptor = gpu::pipeline(&module, &targets);
    (descriptor.primitive.topology, descriptor.multisample.count) =
        (PrimitiveTopology::LineList, 4);
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
        pass.draw(0..4, 0..1);
    });
    for plane in first_channels(&gpu, &texture, TextureAspect::All).chunks(64) {
        assert_eq!(plane[..8], [0b1111; 8]);
    }
}

#[test]
fn a_sliver_keeps_its_face_where_one_over_w_is_negative_at_a_pixels_centre() {
    let gpu = Gpu::cpuraster();
    // It holds the first sample of each pixel in the top row, and its far corner is on the side of their centres.
    let source = "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            let corner = array(vec3f(-20, 0.0625, 1), vec3f(4, 0.1875, 4), vec3f(28, 0.0625, 1))[index];
            return vec4f(corner.xy / vec2f(4, -4) + vec2f(-1, 1), 0, 1) * corner.z;
        }
        @fragment fn fragment(@builtin(front_facing) is_front: bool) -> @location(0) u32 { return 1 + u32(is_front); }";
    let (module, targets) = (gpu.shader(source), [Some(TextureFormat::R8Uint.into())]);
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Uint, [8, 8], 4));
    let mut descriptor = gpu::pipeline(&module, &targets);
    descriptor.multisample.count = 4;
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
        pass.draw(0..3, 0..1);
    });
    assert_eq!(first_channels(&gpu, &texture, TextureAspect::All)[..8], [2; 8]);
}

#[test]
fn a_triangles_corners_take_the_stencil_test_of_its_face() {
    let gpu = Gpu::cpuraster();
    let counter_clockwise = "vec2f(0.5, 0.5), vec2f(0.5, 3.5), vec2f(3.5, 0.5)";
    let module = gpu.shader(&vertex_stage(&format!(
        "{counter_clockwise}, vec2f(4.5, 0.5), vec2f(7.5, 0.5), vec2f(4.5, 3.5)"
    )));
    let face = |pass_op| StencilFaceState { pass_op, ..StencilFaceState::IGNORE };
    let (front, back) = (face(StencilOperation::IncrementWrap), face(StencilOperation::Invert));
    let stencil = StencilState { front, back, read_mask: !0, write_mask: !0 };
    let mut descriptor = gpu::pipeline(&module, &[]);
    (descriptor.fragment, descriptor.primitive.polygon_mode) = (None, PolygonMode::Point);
    descriptor.depth_stencil = Some(DepthStencilState::stencil(TextureFormat::Stencil8, stencil));
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::Stencil8, [8, 8], 1));
    gpu.submit(|encoder| {
        let view = &texture.create_view(&Default::default());
        let attachment = RenderPassDepthStencilAttachment {
            view,
            depth_ops: None,
            stencil_ops: Some(Default::default()),
        };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            depth_stencil_attachment: Some(attachment),
            ..Default::default()
        });
        pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
        pass.draw(0..6, 0..1);
    });
    assert_eq!(
        first_channels(&gpu, &texture, TextureAspect::StencilOnly)[..8],
        [1, 0, 0, 1, 255, 0, 0, 255]
    );
}

#[test]
fn timestamps_enclose_their_passes_in_order() {
    let gpu = Gpu::cpuraster();
    let query_set = &gpu.device.create_query_set(&QuerySetDescriptor {
        label: None,
        ty: QueryType::Timestamp,
        count: 4,
    });
    let (kernel, results) =
        (gpu.kernel("@compute @workgroup_size(64) fn kernel() {}"), gpu.zeroed(8));
    gpu.submit(|encoder| {
        for first in [0, 2] {
            let writes = ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            };
            let mut pass = encoder.begin_compute_pass(&ComputePassDescriptor {
                label: None,
                timestamp_writes: Some(writes),
            });
            pass.set_pipeline(&kernel);
            pass.dispatch_workgroups(1000, 1, 1);
        }
        encoder.resolve_query_set(query_set, 0..4, &results, 0);
    });
    let times: Vec<u64> = bytemuck::pod_collect_to_vec(&read::words(&gpu, &results));
    assert!(times.is_sorted() && times[0] > 0 && times[0] < times[1], "{times:?}");
}

#[test]
fn each_compressed_format_is_decoded_as_texmaths_of_that_name() {
    let (gpu, mut random) = (Gpu::cpuraster(), fastrand::Rng::with_seed(1));
    for &format in texmath::Format::ALL.iter().filter(|it| it.is_compressed()) {
        let Ok(theirs) = TextureFormat::try_from(format) else { continue };
        let (width, height) = theirs.block_dimensions();
        let [width, height] = [16 * width, 16 * height];
        let bytes =
            Vec::from_iter((0..256 * theirs.block_copy_size(None).unwrap()).map(|_| random.u8(..)));
        let usage = TextureUsages::TEXTURE_BINDING;
        let descriptor = TextureDescriptor { usage, ..gpu::target(theirs, [width, height], 1) };
        let texture = gpu.device.create_texture_with_data(
            &gpu.queue,
            &descriptor,
            Default::default(),
            &bytes,
        );
        let expected = texmath::Texture2d::new(width, height, format, &bytes).unwrap();
        let reds = (0..width * height)
            .map(|at| expected.load([at % width, at / width].map(|it| it as i32), 0).x.to_bits());
        assert!(reds.eq(first_channels(&gpu, &texture, TextureAspect::All)), "{format:?}");
    }
}

#[test]
fn a_bundle_draws_and_an_empty_buffer_is_no_obstacle() {
    let gpu = Gpu::cpuraster();
    let fragment = "@fragment fn fragment() -> @location(0) u32 { return 7; }";
    let module = gpu.shader(&(vertex_stage("vec2f(0, 0), vec2f(4, 0), vec2f(0, 99)") + fragment));
    let targets = [Some(TextureFormat::R8Uint.into())];
    let attributes = &vertex_attr_array![0 => Float32];
    let buffers = [Some(VertexBufferLayout {
        array_stride: 4,
        step_mode: VertexStepMode::Vertex,
        attributes,
    })];
    let mut descriptor = gpu::pipeline(&module, &targets);
    let plain = gpu.device.create_render_pipeline(&descriptor);
    descriptor.vertex.buffers = &buffers;
    let buffered = gpu.device.create_render_pipeline(&descriptor);
    let usage = BufferUsages::VERTEX | BufferUsages::INDEX;
    let empty = gpu.device.create_buffer(&BufferDescriptor {
        label: None,
        size: 0,
        usage,
        mapped_at_creation: false,
    });

    let mut bundle = gpu.device.create_render_bundle_encoder(&RenderBundleEncoderDescriptor {
        color_formats: &[Some(TextureFormat::R8Uint)],
        sample_count: 1,
        ..Default::default()
    });
    bundle.set_pipeline(&plain);
    bundle.draw(0..3, 0..1);
    let bundle = bundle.finish(&Default::default());
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Uint, [8, 8], 1));
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&buffered);
        pass.set_vertex_buffer(0, empty.slice(..));
        pass.set_index_buffer(empty.slice(..), IndexFormat::Uint16);
        pass.draw_indexed_indirect(&gpu.buffer(&[3_u32, 1, 0, 0, 0]), 0);
        pass.execute_bundles([&bundle]);
    });
    assert_eq!(first_channels(&gpu, &texture, TextureAspect::All)[..8], [7, 7, 7, 7, 0, 0, 0, 0]);
}
