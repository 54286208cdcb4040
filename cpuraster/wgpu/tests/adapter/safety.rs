//! Valid programs that ask for too much.

use std::sync::mpsc;

use cpuraster_wgpu::v31::loss_message;
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::{large, read};

const ENDLESS: &str = "@group(0) @binding(0) var<storage> start: u32;
    fn spin() -> f32 { var x = start;
        while x != 1 { x += 2; } return f32(x);
    }
    @compute @workgroup_size(1) fn kernel() { total = u32(spin()); }
    @group(0) @binding(1) var<storage, read_write> total: u32;";

/// The message of a device that `work` loses.
fn loss(work: impl FnOnce(&Gpu)) -> String {
    let (gpu, (sender, lost)) = (Gpu::cpuraster(), mpsc::channel());
    gpu.device.set_device_lost_callback(move |reason, _| sender.send(reason).unwrap());
    assert_eq!(loss_message(&gpu.device), None);
    work(&gpu);
    _ = gpu.device.poll(PollType::Poll);
    assert_eq!(lost.try_recv(), Ok(DeviceLostReason::Unknown));
    loss_message(&gpu.device).unwrap()
}

#[test]
fn an_endless_loop_loses_its_own_device_and_is_named() {
    let bystander = Gpu::cpuraster();
    let message = loss(|gpu| {
        gpu.dispatch(
            ENDLESS,
            &[gpu.zeroed(1).as_entire_binding(), gpu.zeroed(1).as_entire_binding()],
        )
    });
    assert!(message.starts_with("test.wgsl:3: this loop was stopped"), "{message}");

    let [start, total] = [bystander.buffer(&[1_u32]), bystander.buffer(&[7_u32])];
    bystander.dispatch(ENDLESS, &[start.as_entire_binding(), total.as_entire_binding()]);
    assert_eq!((read::words(&bystander, &total), loss_message(&bystander.device)), (vec![1], None));
}

#[test]
fn an_endless_loop_in_either_stage_of_a_draw_is_named() {
    for (in_vertex, in_fragment) in [("spin(index)", "0"), ("0", "spin(u32(position.z))")] {
        let source = format!(
            "fn spin(start: u32) -> f32 {{ var x = start * 2;
                while x != 1 {{ x += 2; }} return f32(x); }}
            @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, {in_vertex}, 1);
            }}
            @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {{
                return vec4f({in_fragment});
            }}"
        );
        let message = loss(|gpu| draw(gpu, &source, 3));
        assert!(message.starts_with("test.wgsl:2: this loop was stopped"), "{message}");
    }
}

#[test]
fn a_draw_that_would_take_hours_loses_the_device_at_once() {
    let source = "@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(); }";
    assert!(loss(|gpu| draw(gpu, source, u32::MAX)).contains("too large to finish"));
}

#[test]
fn a_view_that_is_too_large_to_decode_loses_the_device_and_says_so() {
    let source = "@group(0) @binding(0) var layers: texture_2d_array<f32>;
        @compute @workgroup_size(1) fn kernel() { _ = textureLoad(layers, vec2(0), 0, 0); }";
    let message = loss(|gpu| {
        let view = gpu.device.create_texture(&large::huge_array()).create_view(&Default::default());
        gpu.dispatch(source, &[BindingResource::TextureView(&view)]);
    });
    assert!(message.starts_with("a texture cannot be sampled"), "{message}");
}

fn draw(gpu: &Gpu, source: &str, vertices: u32) {
    let (module, targets) = (gpu.shader(source), [Some(TextureFormat::R8Unorm.into())]);
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Unorm, [300, 200], 1));
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&gpu.device.create_render_pipeline(&gpu::pipeline(&module, &targets)));
        pass.draw(0..vertices, 0..1);
    });
}

/// What `create` makes, unless there is no memory for it.
fn unless_out_of_memory<T>(gpu: &Gpu, create: impl FnOnce() -> T) -> Option<T> {
    let scope = gpu.device.push_error_scope(ErrorFilter::OutOfMemory);
    let made = create();
    pollster::block_on(scope.pop()).is_none().then_some(made)
}

#[test]
fn too_large_a_texture_is_out_of_memory_and_the_device_lives() {
    let gpu = Gpu::cpuraster();
    let mut descriptor = gpu::target(TextureFormat::Rgba32Float, [8192; 2], 1);
    descriptor.size.depth_or_array_layers = 256;
    assert!(unless_out_of_memory(&gpu, || gpu.device.create_texture(&descriptor)).is_none());
    assert_eq!(read::words(&gpu, &gpu.buffer(&[5_u32])), [5]);
}

#[test]
fn buffers_run_out_with_the_machines_memory_and_come_back() {
    let (gpu, size) = (Gpu::cpuraster(), Limits::default().max_buffer_size);
    let descriptor = BufferDescriptor {
        label: None,
        size,
        usage: BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    let create = || unless_out_of_memory(&gpu, || gpu.device.create_buffer(&descriptor));
    let mut buffers = Vec::from_iter(std::iter::from_fn(create).take(1 << 16));
    let memory = sysinfo::System::new_all().unwrap().total_memory();
    assert!(buffers.len() as u64 * size <= memory, "{} buffers were granted", buffers.len());
    buffers.pop().unwrap();
    assert!(create().is_some());
}

#[test]
fn no_access_leaves_its_binding() {
    let gpu = Gpu::cpuraster();
    let buffer = gpu.buffer(&Vec::from_iter(0..192_u32));
    let source = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
        @compute @workgroup_size(64) fn kernel(@builtin(local_invocation_index) lane: u32) {
            let outside = select(2 + lane, 0 - lane, lane % 2 == 1);
            if lane == 5 { words[0] = words[outside]; }
            words[outside] = 999;
        }";
    let binding = BufferBinding { buffer: &buffer, offset: 256, size: Some(8.try_into().unwrap()) };
    gpu.dispatch(source, &[BindingResource::Buffer(binding)]);
    let expected = (0..192).map(|index| if index == 64 { 65 } else { index });
    assert_eq!(read::words(&gpu, &buffer), Vec::from_iter(expected));
}
