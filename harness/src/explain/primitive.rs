//! The primitives at a pixel, each as the CPU and the GPU saw it.

use assets::{DrawList, Scene};
use gpurender::TracedFragment;
use harness_judge::{Event, Fate, Precision};
use texmath::raster::Blend;

use super::rows::{self, HistoryLine};
use crate::render::Shot;

/// One primitive, which one side or both have at the pixel.
#[derive(Clone, Debug)]
pub struct PrimitiveHistory {
    /// Such as `triangle 7 of "floor"`.
    pub title: String,
    pub cpu: Option<FragmentState>,
    pub gpu: Option<FragmentState>,
    /// Whether a correct GPU may cover other samples with it than the CPU does.
    pub is_borderline: bool,
    /// Its values, if it shows on either side and the CPU has it.
    pub lines: Vec<HistoryLine>,
}

/// What one renderer did with a primitive.
#[derive(Clone, Copy, Debug)]
pub struct FragmentState {
    pub fate: Fate,
    /// How many samples it covers, if that is known.
    pub samples: Option<u32>,
    pub depth: f32,
}

impl PrimitiveHistory {
    /// Whether it has a part in the pixel's colour on either side.
    pub fn shows(&self) -> bool {
        self.cpu.iter().chain(&self.gpu).any(|side| matches!(side.fate, Fate::Drawn(_)))
    }
}

/// The CPU's primitives in draw order, each with the GPU's fragment of it, and then the GPU's others.
///
/// They are known by their place in the list's instances, which holds if a GPU draws in another order.
pub fn pair(
    shot: &Shot,
    precision: &Precision,
    events: Vec<Event>,
    traced: Vec<TracedFragment>,
) -> Vec<PrimitiveHistory> {
    let (scene, list) = (shot.scene(), shot.draw_list());
    let mut on_gpu: Vec<_> = gpu_sides(scene, &list, &traced).into_iter().zip(traced).collect();
    let mut primitives = Vec::new();
    for event in events {
        let draw = &list.draws[event.draw];
        let instance = draw.instances.start + event.instance;
        let corners = scene.meshes()[draw.mesh].primitives.corners();
        let is_same = |(_, fragment): &(_, TracedFragment)| {
            (fragment.instance, fragment.primitive) == (instance, event.primitive)
        };
        let (gpu, fragment) = on_gpu.iter().position(is_same).map(|at| on_gpu.remove(at)).unzip();
        let mut primitive = PrimitiveHistory {
            title: title(scene, &list, instance, event.primitive),
            cpu: Some(FragmentState {
                fate: event.fate,
                samples: Some(event.samples),
                depth: event.depth.value.x,
            }),
            gpu,
            // No specification fixes which pixels a line covers.
            is_borderline: event.is_borderline || corners == 2,
            lines: Vec::new(),
        };
        if primitive.shows() {
            primitive.lines =
                rows::lines(scene, precision, &event, fragment.as_ref(), corners == 3);
        }
        primitives.push(primitive);
    }
    primitives.extend(on_gpu.into_iter().map(|(side, fragment)| PrimitiveHistory {
        title: title(scene, &list, fragment.instance, fragment.primitive),
        cpu: None,
        gpu: Some(side),
        is_borderline: false,
        lines: Vec::new(),
    }));
    primitives
}

fn draw_of(list: &DrawList, instance: u32) -> Option<&assets::Draw> {
    list.draws.iter().find(|draw| draw.instances.contains(&instance))
}

fn gpu_sides(scene: &Scene, list: &DrawList, traced: &[TracedFragment]) -> Vec<FragmentState> {
    let all_samples = if scene.target().multisample { 4 } else { 1 };
    let last_cover = traced.iter().rposition(|fragment| {
        let blend = draw_of(list, fragment.instance).map(|draw| draw.state.blend);
        fragment.is_drawn && fragment.samples == Some(all_samples) && blend == Some(Blend::Replace)
    });
    let side = |(index, fragment): (usize, &TracedFragment)| {
        let fate = match *fragment {
            TracedFragment { color: None, .. } => Fate::Discarded,
            TracedFragment { is_drawn: false, .. } => Fate::Hidden,
            _ if Some(index) < last_cover => Fate::Overdrawn,
            _ => Fate::Drawn(fragment.samples.unwrap_or(1)),
        };
        FragmentState { fate, samples: fragment.samples, depth: fragment.depth }
    };
    traced.iter().enumerate().map(side).collect()
}

fn title(scene: &Scene, list: &DrawList, instance: u32, primitive: usize) -> String {
    let Some(draw) = draw_of(list, instance) else {
        return format!("primitive {primitive} of instance {instance}");
    };
    let kind = ["point", "line", "triangle"][scene.meshes()[draw.mesh].primitives.corners() - 1];
    let title = format!("{kind} {primitive} of {:?}", scene.material_name(draw.material));
    let alike = list.draws.iter().filter(|other| other.material == draw.material);
    match alike.map(|other| other.instances.len()).sum() {
        1_usize => title,
        _ => format!("{title}, instance {instance}"),
    }
}
