//! Shaders that reach the adapter with no WGSL text, as those from GLSL and SPIR-V do.

use std::borrow::Cow;

use wgpu::naga::{Binding, BuiltIn, Expression, RelationalFunction, TypeInner};
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::read;

#[test]
fn a_module_with_no_text_runs_with_its_overrides() {
    let gpu = Gpu::cpuraster();
    let source = "override count: u32; @id(3) override gain = 1u;
        @group(0) @binding(0) var<storage, read_write> results: array<u32>;
        var<workgroup> staged: array<u32, count>;
        @compute @workgroup_size(count) fn kernel2(@builtin(local_invocation_index) lane: u32) {
            staged[lane] = lane * gain;
            workgroupBarrier();
            results[lane] = staged[count - 1 - lane];
        }";
    let parsed = naga::front::wgsl::parse_str(source).unwrap();
    for source in [ShaderSource::Naga(Cow::Owned(parsed)), ShaderSource::Wgsl(source.into())] {
        let kernel = gpu.device.create_compute_pipeline(&ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &gpu
                .device
                .create_shader_module(ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: PipelineCompilationOptions {
                constants: &[("count", 3.0), ("3", 10.0)],
                ..Default::default()
            },
            cache: None,
        });
        let results = gpu.buffer(&[7_u32; 4]);
        gpu.run(&kernel, &[results.as_entire_binding()]);
        assert_eq!(read::words(&gpu, &results), [20, 10, 0, 7]);
    }
}

/// The GLSL front end would make every test wait for its build, so this edits the same into a module.
#[test]
fn a_point_may_have_a_size_and_a_shader_may_test_for_nan() {
    let gpu = Gpu::cpuraster();
    let source = "struct Point { @builtin(position) position: vec4f, @location(0) size: f32 }
        @vertex fn vertex() -> Point { return Point(vec4f(0, 0, 0, 1), 1); }
        @group(0) @binding(0) var<storage, read_write> numbers: vec2f;
        @fragment fn fragment() -> @location(0) vec4f {
            numbers = vec2f(numbers == numbers);
            return vec4f();
        }";
    let mut module = naga::front::wgsl::parse_str(source).unwrap();
    let (handle, point) =
        module.types.iter().find(|it| it.1.name.as_deref() == Some("Point")).unwrap();
    let mut point = point.clone();
    let TypeInner::Struct { members, .. } = &mut point.inner else { unreachable!() };
    members[1].binding = Some(Binding::BuiltIn(BuiltIn::PointSize));
    module.types.replace(handle, point);
    for (_, expression) in module.entry_points[1].function.expressions.iter_mut() {
        if let Expression::Binary { left, .. } = *expression {
            *expression = Expression::Relational { fun: RelationalFunction::IsNan, argument: left };
        }
    }

    let source = ShaderSource::Naga(Cow::Owned(module));
    let module = gpu.device.create_shader_module(ShaderModuleDescriptor { label: None, source });
    let targets = [Some(TextureFormat::R8Unorm.into())];
    let mut descriptor = gpu::pipeline(&module, &targets);
    descriptor.primitive.topology = PrimitiveTopology::PointList;
    let pipeline = gpu.device.create_render_pipeline(&descriptor);
    let texture = gpu.device.create_texture(&gpu::target(TextureFormat::R8Unorm, [1, 1], 1));
    let numbers = gpu.buffer(&[f32::NAN, 5.0]);
    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        pass.set_pipeline(&pipeline);
        let group =
            gpu.bind_group(&pipeline.get_bind_group_layout(0), &[numbers.as_entire_binding()]);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..1, 0..1);
    });
    assert_eq!(read::words(&gpu, &numbers), [1.0, 0.0].map(f32::to_bits));
}
