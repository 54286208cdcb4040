//! What traced fragments write, and what that says.

use std::collections::BTreeMap;

use texmath::glam::{Vec3, Vec4};

/// Values of [`Request::shown`] that are no name.
pub const LOG: u32 = u32::MAX;
pub const DEPTH: u32 = u32::MAX - 1;

/// The kinds of [`Entry`].
const BEGIN: u32 = 0;
const PLACE: u32 = 1;
const NAMED: u32 = 2;
const SAMPLE: u32 = 3;
const DX: u32 = 4;
const DY: u32 = 5;
const TEXEL: u32 = 6;
const COLOR: u32 = 7;

/// The WGSL that writes a log, with those constants.
pub fn wgsl() -> String {
    macro_rules! declare {
        ($($NAME:ident),*) => {
            [$(format!("const TM_TRACE_{} = {}u;\n", stringify!($NAME), $NAME)),*].concat()
        };
    }
    declare!(LOG, DEPTH, BEGIN, PLACE, NAMED, SAMPLE, DX, DY, TEXEL, COLOR)
        + include_str!("trace.wgsl")
}

/// WGSL's `TmTraceQuestion`, padded to the alignment that any device has for dynamic offsets.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Request {
    pub corners: [u32; 3],
    pub part: u32,
    pub pixel: [u32; 2],
    pub shown: u32,
    pub padding: [u32; 57],
}

/// The bytes of WGSL's `TmTraceLog` before its entries.
pub const HEADER_BYTES: usize = 16;

/// WGSL's `TmTraceEntry`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Entry {
    value: [u32; 4],
    fragment_id: u32,
    kind: u32,
    name: u32,
    padding: u32,
}

/// One run of the fragment stage on a GPU.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TracedFragment {
    /// An index into the list's draws.
    pub draw: usize,
    /// An index into the list's instances.
    pub instance: u32,
    /// Its index among the mesh's triangles, lines or points.
    pub primitive: usize,
    /// How many of the pixel's samples it covers, if the driver tells.
    pub samples: Option<u32>,
    /// Whether any of them was kept, and passed the depth test.
    pub is_drawn: bool,
    /// The perspective-correct weights of its corners.
    pub barycentrics: Vec3,
    /// Its interpolated depth.
    pub depth: f32,
    /// The values that it named, in order. Components that they lack are 0.
    pub named: Vec<(String, Vec4)>,
    /// The samples that it took, in order.
    pub sampled: Vec<TracedSample>,
    /// The linear colour that it returned, unless it was discarded.
    pub color: Option<Vec4>,
}

/// One sample of a texture on a GPU.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TracedSample {
    /// The coordinates, or a cube's direction.
    pub point: Vec4,
    /// Their change to the next pixel in x and in y.
    pub derivatives: [Vec4; 2],
    /// The mean of the levels that the sampler read, if that could be measured.
    pub level: Option<f32>,
    /// The result.
    pub color: Vec4,
}

/// A logged fragment whose primitive is not known yet.
pub struct Logged {
    pub part: usize,
    /// One of the primitive's vertices.
    pub vertex: u32,
    /// A bit for each sample that it covers.
    pub mask: u32,
    pub fragment: TracedFragment,
}

/// The fragments in a log, whose entries may be interleaved. Each part has its own `names`.
pub fn read<'a>(entries: &[Entry], names: impl Fn(usize) -> &'a [String]) -> Vec<Logged> {
    let mut fragments = BTreeMap::new();
    for entry in entries {
        if entry.kind == BEGIN {
            let [part, instance, vertex, mask] = entry.value;
            let fragment = TracedFragment { instance, ..Default::default() };
            fragments
                .insert(entry.fragment_id, Logged { part: part as usize, vertex, mask, fragment });
        } else if let Some(logged) = fragments.get_mut(&entry.fragment_id) {
            logged.fragment.take(entry, names(logged.part));
        }
    }
    fragments.into_values().collect()
}

impl TracedFragment {
    fn take(&mut self, entry: &Entry, names: &[String]) {
        let value = Vec4::from(entry.value.map(f32::from_bits));
        match (entry.kind, self.sampled.last_mut()) {
            (PLACE, _) => (self.barycentrics, self.depth) = (value.truncate(), value.w),
            (NAMED, _) => {
                self.named.extend(names.get(entry.name as usize).map(|name| (name.clone(), value)))
            }
            (SAMPLE, _) => self.sampled.push(TracedSample { point: value, ..Default::default() }),
            (DX, Some(sample)) => sample.derivatives[0] = value,
            (DY, Some(sample)) => sample.derivatives[1] = value,
            (TEXEL, Some(sample)) => sample.color = value,
            (COLOR, _) => self.color = Some(value),
            _ => {}
        }
    }
}
