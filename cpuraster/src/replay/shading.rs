//! Running the trials of a [`tape`] on vectors of vertices and fragments.

use texmath::glam::{UVec2, Vec4};
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector4, WIDTH};

use super::coverage::Candidate;
use super::precision::F32_ERROR;
use super::spread::{Blame, Interval};
use super::tape::{self, Bounds, Source};
use super::{Freedom, Precision, Replay};
use crate::fragment::Nudge;
use crate::pipeline::block::QUADS;
use crate::pipeline::{Barycentrics, Interpolant, Vertices};
use crate::program::ShaderWork;
use crate::{Fragment, MAX_VARYINGS, Shader};

/// Finds how far each clip position of a chunk may be off.
pub struct VertexTrials<'a> {
    pub(super) precision: &'a Precision,
    pub(super) vertices: Vertices<'a>,
    pub(super) errors: &'a mut [Vec4],
}

impl ShaderWork for VertexTrials<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        let mut varyings = [Vector4::<F>::zero(); MAX_VARYINGS];
        let varyings = &mut varyings[..self.vertices.varying_count];
        for (vector, errors) in self.errors.chunks_exact_mut(WIDTH).enumerate() {
            let vertex = self.vertices.vertex(vector * WIDTH);
            let Bounds { change, .. } = tape::bound(self.precision, &[], &mut |tape, _| {
                F::vectorize(
                    #[inline(always)]
                    || shader.vertex(tape, vertex, varyings),
                )
            });
            F::store_rows(
                change.high.max(-change.low).to_array(),
                bytemuck::cast_slice_mut(errors),
            );
        }
    }
}

/// The colours that a fragment may have.
#[derive(Clone, Copy, Debug)]
pub struct Shaded {
    pub color: Interval<f32>,
    pub blame: Blame<f32>,
}

/// The colours of the `visible` candidates, at their indices. They are in draw order.
pub(super) fn shade(replay: &Replay, candidates: &[Candidate], visible: &[usize]) -> Vec<Shaded> {
    let mut colors =
        vec![Shaded { color: Interval::empty(), blame: Blame::none() }; candidates.len()];
    let draw_of = |index: &usize| candidates[*index].triangle.draw;
    for members in visible.chunk_by(|a, b| draw_of(a) == draw_of(b)) {
        let mut trials = FragmentTrials {
            precision: replay.precision,
            candidates,
            members,
            colors: &mut colors,
        };
        replay.pass.draws[draw_of(&members[0])].program.replay_fragments(replay.simd, &mut trials);
    }
    colors
}

/// Finds the colours of some candidates of one draw.
pub struct FragmentTrials<'a> {
    precision: &'a Precision,
    candidates: &'a [Candidate<'a>],
    members: &'a [usize],
    colors: &'a mut [Shaded],
}

/// The inputs of the fragment stage for up to a vector of candidates.
struct Packed {
    interpolants: Vec<Interpolant>,
    /// All first corners, as the vertex stage stores a vector of vertices; then the second and third.
    varyings: Vec<[f32; 4]>,
    triangle: [i32; WIDTH],
    /// For each lane: the pixel's x and y, the shift in x and y, and the stretch.
    columns: [[f32; WIDTH]; 5],
    /// Each candidate's own lane.
    lanes: Vec<usize>,
}

impl Packed {
    fn new<'a>(
        candidates: impl Iterator<Item = &'a Candidate<'a>>,
        varying_count: usize,
        whole_quads: bool,
    ) -> Self {
        let corner_rows = WIDTH * varying_count;
        let mut packed = Self {
            interpolants: Vec::with_capacity(WIDTH),
            varyings: vec![[0.0; 4]; (3 * corner_rows).max(1)],
            triangle: [0; WIDTH],
            columns: [[0.0; WIDTH]; 5],
            lanes: Vec::with_capacity(WIDTH),
        };
        for (index, candidate @ &Candidate { triangle, pixel, .. }) in candidates.enumerate() {
            let barycentrics = Barycentrics::new(&triangle.corners, pixel);
            let rows = [0, 1, 2].map(|corner| corner * corner_rows + index);
            packed.interpolants.push(Interpolant::new(&barycentrics, pixel, rows));
            for (row, varying) in triangle.varyings.iter().enumerate() {
                packed.varyings[row * WIDTH + index] = *varying;
            }
            if whole_quads {
                for (place, lane) in (0..).zip(QUADS[index]) {
                    packed.fill(
                        lane,
                        index,
                        candidate,
                        (pixel & !1) + UVec2::new(place & 1, place >> 1),
                    );
                }
                packed.lanes.push(QUADS[index][(pixel.y % 2 * 2 + pixel.x % 2) as usize]);
            } else {
                // Spare lanes repeat the last candidate, so that they cost no extra search.
                (index..WIDTH).for_each(|lane| packed.fill(lane, index, candidate, pixel));
                packed.lanes.push(index);
            }
        }
        packed
    }

    fn fill(&mut self, lane: usize, index: usize, candidate: &Candidate, pixel: UVec2) {
        self.triangle[lane] = index as i32;
        let values = [
            pixel.x as f32,
            pixel.y as f32,
            candidate.shift.x,
            candidate.shift.y,
            candidate.stretch,
        ];
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column[lane] = value);
    }

    /// The ways in which another rasterizer's inputs may differ.
    #[inline(always)]
    fn sources<F: Lanes>(&self) -> [Source<F>; 4] {
        let [_, _, shift_x, shift_y, stretch] = &self.columns;
        let (zero, stretch) = (F::splat(0.0), F::load(stretch));
        let (across, down) =
            (Vector2::new(F::load(shift_x), zero), Vector2::new(zero, F::load(shift_y)));
        let still =
            Nudge { shift: Vector2::zero(), stretch: F::splat(1.0), rounding: 0.0, fine: false };
        // A stretch of 1 can flatten the triangle, and its derivatives then have no bound.
        let (least, most) =
            ((stretch + 1.0).recip(), stretch.complement().max(F::splat(1e-6)).recip());
        [
            (
                Freedom::Edge,
                [
                    Nudge { shift: across, stretch: least, ..still },
                    Nudge { shift: -across, stretch: most, ..still },
                ],
            ),
            (Freedom::Edge, [Nudge { shift: down, ..still }, Nudge { shift: -down, ..still }]),
            (
                Freedom::Math,
                [Nudge { rounding: F32_ERROR, ..still }, Nudge { rounding: -F32_ERROR, ..still }],
            ),
            (Freedom::Lod, [still, Nudge { fine: true, ..still }]),
        ]
    }
}

impl ShaderWork for FragmentTrials<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        let whole_quads = shader.needs_whole_quads();
        for members in self.members.chunks(if whole_quads { QUADS.len() } else { WIDTH }) {
            let candidates = members.iter().map(|&index| &self.candidates[index]);
            let packed = Packed::new(candidates, shader.varying_count(), whole_quads);
            let bounds = tape::bound(self.precision, &packed.sources(), &mut |tape, nudge| {
                F::vectorize(
                    #[inline(always)]
                    || {
                        let pixel =
                            Vector2::new(F::load(&packed.columns[0]), F::load(&packed.columns[1]));
                        let source = (&packed.interpolants[..], &packed.varyings[..]);
                        let triangle = F::Int::load(&packed.triangle);
                        shader.fragment(
                            tape,
                            &Fragment::new(source, triangle, pixel, whole_quads, nudge),
                        )
                    },
                )
            });
            for (&index, &lane) in members.iter().zip(&packed.lanes) {
                let nominal = bounds.nominal.lane(lane);
                let low = (nominal + bounds.change.low.lane(lane)).into();
                let high = (nominal + bounds.change.high.lane(lane)).into();
                let blame = Blame(bounds.blame.0.map(|amount| amount.lane(lane)));
                self.colors[index] = Shaded { color: Interval { low, high }, blame };
            }
        }
    }
}
