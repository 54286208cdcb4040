//! What reaches the adapter only from wgpu 30.

use pollster::block_on;
use wgpu::*;

fn device() -> (Device, Queue) {
    let adapter =
        block_on(cpuraster_wgpu::v30::instance().request_adapter(&Default::default())).unwrap();
    let descriptor = DeviceDescriptor {
        required_features: adapter.features(),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    block_on(adapter.request_device(&descriptor)).unwrap()
}

fn kernel(device: &Device, source: &str, constants: &[(&str, f64)]) -> ComputePipeline {
    let source = ShaderSource::Wgsl(source.into());
    device.create_compute_pipeline(&ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

#[test]
fn a_bad_constant_is_an_error_of_validation() {
    let (device, _) = device();
    let scope = device.push_error_scope(ErrorFilter::Validation);
    kernel(&device, "override n = 3; @compute @workgroup_size(n - 2) fn main() {}", &[("n", 1.0)]);
    assert!(block_on(scope.pop()).is_some());
}

#[test]
fn immediates_may_hold_an_array() {
    let (device, queue) = device();
    let source = "var<immediate> given: array<u32, 3>;
        override gain: u32;
        @group(0) @binding(0) var<storage, read_write> result: u32;
        @compute @workgroup_size(1) fn main() { result = given[result + 2] * gain; }";
    let kernel = kernel(&device, source, &[("gain", 2.0)]);
    let usage = BufferUsages::STORAGE | BufferUsages::MAP_READ;
    let result = device.create_buffer(&BufferDescriptor {
        label: None,
        size: 4,
        usage,
        mapped_at_creation: false,
    });
    let group = device.create_bind_group(&BindGroupDescriptor {
        label: None,
        layout: &kernel.get_bind_group_layout(0),
        entries: &[BindGroupEntry { binding: 0, resource: result.as_entire_binding() }],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&kernel);
    pass.set_bind_group(0, &group, &[]);
    pass.set_immediates(0, [10_u32, 20, 30].map(u32::to_le_bytes).as_flattened());
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    result.map_async(MapMode::Read, .., Result::unwrap);
    device.poll(PollType::wait_indefinitely()).unwrap();
    assert_eq!(result.get_mapped_range(..).unwrap()[..], 60_u32.to_le_bytes());
}
