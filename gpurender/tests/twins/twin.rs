//! Runs one WGSL function in a compute shader, and judges each result.

use gpurender::wgpu::{self, BufferUsages};
use gpurender::{Gpu, GpuError};

use crate::domain::{Cases, Domain};
use crate::interval::Interval;
use crate::value::Call;

/// An interval is too wide to test anything where a formula is ill-conditioned, or a comparison could
/// go either way. So that this cannot empty a check, nearly all must be within this share of 1 + |x|.
const TIGHT_WIDTH: f64 = 0.01;
const LEAST_TIGHT_RANDOM: f64 = 0.99;
/// Hard cases aim at those places.
const LEAST_TIGHT_HARD: f64 = 0.75;

pub struct Twin {
    /// The name after `tm_`.
    pub name: &'static str,
    pub domains: &'static [Domain],
    /// The documented error of an approximation that only the Rust side makes.
    pub approximation: f64,
    pub rust: fn(&mut Call) -> Vec<f32>,
    pub allowed: fn(&mut Call) -> Vec<Interval>,
}

impl Twin {
    /// Checks this function of `library`, and describes the first fault.
    pub fn check(&self, gpu: &Gpu, library: &str) -> Result<(), String> {
        let Cases { random, hard } = Cases::new(self.domains);
        let cases = [&random[..], &hard[..]].concat();
        let results = self.run(gpu, library, &cases).map_err(|error| error.to_string())?;
        let mut results = results.chunks(results.len() / cases.len());
        for (kind, cases, least) in
            [("random", random, LEAST_TIGHT_RANDOM), ("hard", hard, LEAST_TIGHT_HARD)]
        {
            let mut tight = 0.0;
            for (inputs, on_gpu) in cases.iter().zip(&mut results) {
                tight += f64::from(u8::from(self.judge(inputs, on_gpu)?));
            }
            if tight < least * cases.len() as f64 {
                return Err(format!(
                    "only {tight} of {} {kind} cases have a tight bound",
                    cases.len()
                ));
            }
        }
        Ok(())
    }

    /// Both sides must be finite and allowed. Returns whether that bound is tight.
    fn judge(&self, inputs: &[f32], on_gpu: &[f32]) -> Result<bool, String> {
        let (in_rust, allowed) =
            ((self.rust)(&mut Call::new(inputs)), (self.allowed)(&mut Call::new(inputs)));
        let mut is_tight = true;
        for (index, range) in
            allowed.iter().map(|range| range.widen(self.approximation)).enumerate()
        {
            if ![in_rust[index], on_gpu[index]].iter().all(|&x| x.is_finite() && range.contains(x))
            {
                return Err(format!(
                    "{inputs:?} gives {on_gpu:?} in WGSL and {in_rust:?} in Rust; float {index} must be in {range:?}"
                ));
            }
            is_tight &=
                range.high - range.low <= TIGHT_WIDTH * f64::from(1.0 + in_rust[index].abs());
        }
        Ok(is_tight)
    }

    fn run(&self, gpu: &Gpu, library: &str, cases: &[Vec<f32>]) -> Result<Vec<f32>, GpuError> {
        let mut call = Call::new(&cases[0]);
        let (input_count, result_count) = (cases[0].len(), (self.rust)(&mut call).len());
        let stores: Vec<_> = (call.wgsl_results.iter().enumerate())
            .map(|(index, float)| {
                format!("results[id.x * {result_count} + {index}] = result{float};")
            })
            .collect();
        let source = format!(
            "{library}
            @group(0) @binding(0) var<storage> inputs: array<f32>;
            @group(0) @binding(1) var<storage, read_write> results: array<f32>;
            var<private> cursor: u32;

            fn next() -> f32 {{
                cursor++;
                return inputs[cursor - 1];
            }}

            @compute @workgroup_size(1)
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                cursor = id.x * {input_count};
                let result = tm_{}({});
                {}
            }}",
            self.name,
            call.wgsl_arguments.join(", "),
            stores.concat(),
        );
        gpu.checked(|| dispatch(gpu, &source, cases, result_count))
    }
}

fn dispatch(
    gpu: &Gpu,
    source: &str,
    cases: &[Vec<f32>],
    result_count: usize,
) -> Result<Vec<f32>, GpuError> {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let unwritten = vec![f32::NAN; cases.len() * result_count];
    let inputs = gpu.buffer(&cases.concat(), BufferUsages::STORAGE)?;
    let results = gpu.buffer(&unwritten, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
    let readback = gpu.buffer(&unwritten, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
    let bindings = [inputs.as_entire_binding(), results.as_entire_binding()];

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &gpu.bind_group(&pipeline.get_bind_group_layout(0), bindings), &[]);
    pass.dispatch_workgroups(cases.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&results, 0, &readback, 0, None);
    gpu.queue.submit([encoder.finish()]);
    readback.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait()?;
    let bytes = readback.get_mapped_range(..).expect("the results are mapped");
    Ok(bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
}
