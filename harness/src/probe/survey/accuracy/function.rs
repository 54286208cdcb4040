//! Running one WGSL function in a compute shader, beside what the specification allows it.

use gpurender::wgpu::{self, BufferUsages};
use gpurender::{Gpu, GpuError};

use super::domain::Domain;
use super::interval::Interval;
use super::value::FormulaCall;

/// An interval is too wide to tell anything where a formula is ill-conditioned, or a comparison could
/// go either way. A tight one is within this share of 1 + |x|.
const TIGHT_WIDTH: f64 = 0.01;

pub struct Function {
    /// Its name, or else an expression of the arguments `a`, `b`, `c`…
    pub wgsl: &'static str,
    pub domains: &'static [Domain],
    /// The documented error of an approximation that only the Rust side makes.
    pub approximation: f64,
    pub allowed: fn(&mut FormulaCall) -> Vec<Interval>,
    /// Whether the specification gives its bound in ULP.
    pub is_in_ulps: bool,
}

/// One float of one call's result.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    pub result: f32,
    pub allowed: Interval,
}

impl Evaluation {
    pub fn is_allowed(self) -> bool {
        self.result.is_finite() && self.allowed.contains(self.result)
    }

    pub fn is_tight(self) -> bool {
        self.allowed.high - self.allowed.low <= TIGHT_WIDTH * (1.0 + self.allowed.exact.abs())
    }
}

impl Function {
    /// The evaluations of each of the `cases`. `library` is the WGSL that it needs.
    pub fn evaluations(
        &self,
        gpu: &Gpu,
        library: &str,
        cases: &[Vec<f32>],
    ) -> Result<Vec<Vec<Evaluation>>, GpuError> {
        let mut call = FormulaCall::new(&cases[0]);
        let result_count = (self.allowed)(&mut call).len();
        let source = format!("{library}\n{}", self.shader(&call, cases[0].len()));
        let results = gpu.checked(|| dispatch(gpu, &source, cases, result_count))?;
        let evaluations =
            cases.iter().zip(results.chunks(result_count)).map(|(inputs, results)| {
                let bounds = (self.allowed)(&mut FormulaCall::new(inputs));
                let evaluation = |(&result, bound): (_, Interval)| Evaluation {
                    result,
                    allowed: bound.widen(self.approximation),
                };
                results.iter().zip(bounds).map(evaluation).collect()
            });
        Ok(evaluations.collect())
    }

    fn shader(&self, call: &FormulaCall, input_count: usize) -> String {
        let arguments = ('a'..).map(String::from).zip(&call.wgsl_arguments);
        let (reads, names): (String, Vec<_>) =
            arguments.map(|(name, read)| (format!("let {name} = {read};"), name)).unzip();
        let is_name = !self.wgsl.contains([' ', '(']);
        let arguments = if is_name { format!("({})", names.join(", ")) } else { String::new() };
        let result_count = call.wgsl_results.len();
        let stores: String = (call.wgsl_results.iter().enumerate())
            .map(|(index, float)| {
                format!("results[id.x * {result_count} + {index}] = result{float};")
            })
            .collect();
        format!(
            "@group(0) @binding(0) var<storage> inputs: array<f32>;
            @group(0) @binding(1) var<storage, read_write> results: array<f32>;
            var<private> cursor: u32;

            fn next() -> f32 {{
                cursor++;
                return inputs[cursor - 1];
            }}

            @compute @workgroup_size(1)
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                cursor = id.x * {input_count};
                {reads}
                let result = {}{arguments};
                {stores}
            }}",
            self.wgsl
        )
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
    let bytes =
        readback.get_mapped_range(..).map_err(|error| GpuError::Device(error.to_string()))?;
    Ok(bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
}
