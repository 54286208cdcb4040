//! One fragment's values on the CPU and on the GPU, paired in the order of the pipeline.

use std::collections::HashMap;

use assets::Scene;
use gpurender::{TracedFragment, TracedSample};
use harness_judge::{Bounded, Event, Named, Precision, Sampled, Step};
use texmath::glam::Vec4;
use texmath::{AnyTexture, Filter, Tap, ViewDimension};

use super::stage::PipelineStage;

const AXES: &[&str] = &["x", "y", "z", "w"];
const CHANNELS: &[&str] = &["red", "green", "blue", "alpha"];

/// A line of a fragment's table.
#[derive(Clone, Debug)]
pub enum HistoryLine {
    Value(ValueRow),
    /// What a sample reads, and how. Its own lines follow.
    Sample(String),
    /// One of the CPU's texels, in a texture of this dimension and this many channels.
    Tap(Tap, ViewDimension, usize),
}

/// One value on both sides.
#[derive(Clone, Debug)]
pub struct ValueRow {
    pub stage: PipelineStage,
    pub label: String,
    /// The texture, if this is part of a sample.
    pub texture: Option<String>,
    /// The name of each of its components.
    pub components: &'static [&'static str],
    pub cpu: Bounded,
    pub gpu: Option<Vec4>,
}

impl ValueRow {
    fn new(
        stage: PipelineStage,
        components: &'static [&'static str],
        cpu: Bounded,
        gpu: Option<Vec4>,
    ) -> Self {
        Self { label: stage.to_string(), stage, texture: None, components, cpu, gpu }
    }

    fn labelled(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    /// The furthest that any component may move.
    pub fn largest_move(&self) -> f32 {
        let Bounded { value, low, high } = self.cpu;
        let moves = (high - value).max(value - low).to_array();
        moves.into_iter().take(self.components.len()).fold(0.0, f32::max)
    }

    /// Enough to show two digits of what is permitted, and no more than an f32 has.
    pub fn decimals(&self) -> usize {
        let most = if self.components.len() > 2 { 6.0 } else { 7.0 };
        let whole_digits = self.cpu.value.abs().max_element().max(1.0).log10().floor();
        (1.0 - self.largest_move().log10().floor()).max(4.0).min(most - whole_digits).max(0.0)
            as usize
    }

    /// The component that the GPU has furthest outside its range, if any is outside.
    pub fn outlier(&self) -> Option<usize> {
        let (gpu, Bounded { value, low, high }) = (self.gpu?, self.cpu);
        let excess = |index: &usize| match (value[*index].is_nan(), gpu[*index].is_nan()) {
            (true, _) => 0.0,
            (false, true) => f32::INFINITY,
            // An end that is NaN is no bound, and `max` passes it over.
            _ => 0_f32.max(low[*index] - gpu[*index]).max(gpu[*index] - high[*index]),
        };
        let outside = (0..self.components.len()).filter(|index| excess(index) > 0.0);
        outside.max_by(|a, b| excess(a).total_cmp(&excess(b)))
    }
}

/// Named values pair by name and then by order, and samples by order.
pub fn lines(
    scene: &Scene,
    precision: &Precision,
    event: &Event,
    gpu: Option<&TracedFragment>,
    is_triangle: bool,
) -> Vec<HistoryLine> {
    let mut turns = HashMap::new();
    let mut sampled = gpu.into_iter().flat_map(|gpu| &gpu.sampled);
    let mut lines = Vec::new();
    if is_triangle {
        let weights = gpu.map(|gpu| gpu.barycentrics.extend(0.0));
        let corners = &["first", "second", "third"];
        let row = ValueRow::new(PipelineStage::Geometry, corners, event.barycentrics, weights);
        lines.push(HistoryLine::Value(row.labelled("barycentrics")));
    }
    let depth = gpu.map(|gpu| Vec4::ZERO.with_x(gpu.depth));
    lines.push(HistoryLine::Value(ValueRow::new(
        PipelineStage::Depth,
        &AXES[..1],
        event.depth,
        depth,
    )));
    for step in &event.steps {
        match step {
            Step::Named(Named { name, label, earlier, value, components, .. }) => {
                let turn = *turns.entry(name).and_modify(|turn| *turn += 1).or_insert(0);
                let twins = gpu.into_iter().flat_map(|gpu| &gpu.named);
                let twin = twins.filter(|twin| twin.0 == *name).nth(earlier.unwrap_or(turn));
                let (stage, axes) =
                    (PipelineStage::Named(name.clone().into()), &AXES[..*components]);
                let row = ValueRow::new(stage, axes, *value, twin.map(|twin| twin.1));
                lines.push(HistoryLine::Value(row.labelled(label)));
            }
            Step::Sampled(cpu) => lines.extend(sample(scene, precision, cpu, sampled.next())),
        }
    }
    let color =
        ValueRow::new(PipelineStage::Color, CHANNELS, event.color, gpu.and_then(|gpu| gpu.color));
    lines.push(HistoryLine::Value(color));
    lines
}

fn sample(
    scene: &Scene,
    precision: &Precision,
    cpu: &Sampled,
    gpu: Option<&TracedSample>,
) -> Vec<HistoryLine> {
    let found = scene.textures().find(|(_, texture)| AnyTexture::from(*texture) == cpu.texture);
    let texture = found.map_or("a texture".to_owned(), |(name, _)| format!("{name:?}"));
    let line = |row| HistoryLine::Value(ValueRow { texture: Some(texture.clone()), ..row });
    let axes: &[_] = match cpu.texture.dimension() {
        ViewDimension::D1 => &["u"],
        ViewDimension::D2 => &["u", "v"],
        ViewDimension::D3 | ViewDimension::D2Array => &["u", "v", "w"],
        ViewDimension::Cube | ViewDimension::CubeArray => &AXES[..3],
    };

    let mut lines = vec![HistoryLine::Sample(format!("sample of {texture}: {}", describe(cpu)))];
    lines.push(line(ValueRow::new(
        PipelineStage::Coordinates,
        axes,
        cpu.point,
        gpu.map(|gpu| gpu.point),
    )));
    for (axis, change) in cpu.derivatives.into_iter().flatten().enumerate() {
        let row = ValueRow::new(
            PipelineStage::Derivatives,
            axes,
            change,
            gpu.map(|gpu| gpu.derivatives[axis]),
        );
        lines.push(line(row.labelled(["d/dx", "d/dy"][axis])));
    }
    let level = gpu.and_then(|gpu| gpu.level).map(|level| Vec4::ZERO.with_x(level));
    lines.push(line(ValueRow::new(
        PipelineStage::Level,
        &AXES[..1],
        level_read(cpu, precision),
        level,
    )));
    let channels = &CHANNELS[..cpu.texture.format().for_gpu().channels()];
    lines.extend(
        cpu.taps.iter().map(|&tap| HistoryLine::Tap(tap, cpu.texture.dimension(), channels.len())),
    );
    let result =
        ValueRow::new(PipelineStage::Texels, channels, cpu.color, gpu.map(|gpu| gpu.color));
    lines.push(line(result.labelled("result")));
    lines
}

/// The mean of the levels that are read, which is what a GPU can be asked.
fn level_read(sample: &Sampled, precision: &Precision) -> Bounded {
    let (Sampled { sampler, level, .. }, level_count) = (sample, sample.texture.level_count());
    let read = |lod: f32| {
        let lod = lod.max(sampler.lod_min).min(sampler.lod_max);
        let level = lod.clamp(0.0, (level_count - 1) as f32);
        Vec4::ZERO.with_x(if sampler.mip_filter == Filter::Nearest { level.round() } else { level })
    };
    // The GPU's is measured by filtering, and so has the filter's error.
    let slack = precision.filter_relative.max(1e-5) * level_count as f32;
    let (mut low, mut high) =
        (level.low.x - precision.mip_weight, level.high.x + precision.mip_weight);
    if sampler.anisotropy() > 1 && sample.derivatives.is_some() {
        // No specification fixes the level of an anisotropic sample.
        (low, high) = (0.0, f32::INFINITY);
    }
    Bounded {
        value: read(level.value.x),
        low: (read(low) - slack).max(Vec4::ZERO),
        high: read(high) + slack,
    }
}

fn describe(Sampled { texture, sampler, .. }: &Sampled) -> String {
    let (dimension, format, extent) =
        (texture.dimension(), texture.format().for_gpu(), texture.extent());
    let (size, modes) = match dimension {
        ViewDimension::D1 => (extent.x.to_string(), 1),
        ViewDimension::D2 => (format!("{}x{}", extent.x, extent.y), 2),
        ViewDimension::D3 | ViewDimension::D2Array => {
            (format!("{}x{}x{}", extent.x, extent.y, extent.z), 3)
        }
        ViewDimension::Cube | ViewDimension::CubeArray => (format!("cube of {}", extent.x), 0),
    };
    let filters = [sampler.mag_filter, sampler.min_filter, sampler.mip_filter];
    let modes = &[sampler.address_u, sampler.address_v, sampler.address_w][..modes];
    let parts = [
        format!("{size} {format:?}"),
        words(&filters),
        words(modes),
        if sampler.anisotropy() > 1 {
            format!("anisotropy {}", sampler.anisotropy())
        } else {
            String::new()
        },
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// One word if all settings are alike, and otherwise each.
fn words<T: std::fmt::Debug + PartialEq>(settings: &[T]) -> String {
    let are_alike = settings.windows(2).all(|pair| pair[0] == pair[1]);
    let shown = settings.iter().take(if are_alike { 1 } else { settings.len() });
    shown.map(|setting| format!("{setting:?}").to_lowercase()).collect::<Vec<_>>().join("/")
}
