//! Running the trials of a [`tape`] on vectors of vertices and fragments.

use texmath::glam::{UVec2, Vec4};
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector4, WIDTH};

use super::coverage::Candidate;
use super::notebook::{Bounded, Notebook, Step};
use super::precision::F32_ERROR;
use super::spread::{Blame, Interval};
use super::tape::{self, Bounds, Effort};
use super::{Freedom, Precision, Replay};
use crate::nudge::Nudge;
use crate::pipeline::block::QUADS;
use crate::pipeline::inputs::Inputs;
use crate::pipeline::interpolate::Interpolator;
use crate::pipeline::owners::{Many, Source};
use crate::pipeline::span::Span;
use crate::pipeline::{Interpolant, Vertices};
use crate::program::ShaderWork;
use crate::{Fragment, MAX_VARYINGS, Needs, Shader};

/// The vectors of [`Inputs`] that hold the fragments as they are, and as the last trial moved them.
const STILL: usize = 0;
const MOVED: usize = 1;

/// Finds how far each clip position of a chunk may be off.
pub struct VertexTrials<'a> {
    pub(super) precision: &'a Precision,
    pub(super) vertices: Vertices<'a>,
    pub(super) errors: &'a mut [Vec4],
    /// Gets those of a WGSL shader's varyings, in the rows that the vertex stage gives them.
    #[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
    pub(super) varying_errors: &'a mut Vec<Vec4>,
}

impl ShaderWork for VertexTrials<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        let mut varyings = [Vector4::<F>::zero(); MAX_VARYINGS];
        let varyings = &mut varyings[..self.vertices.varyings.len()];
        for (vector, errors) in self.errors.chunks_exact_mut(WIDTH).enumerate() {
            let vertex = self.vertices.vertex(vector * WIDTH);
            #[cfg(feature = "wgsl")]
            if let Some(shader) = shader.interpreter() {
                let rows = super::interpreted::vertices(shader, self.precision, vertex);
                errors.copy_from_slice(&rows[..WIDTH]);
                self.varying_errors.extend(&rows[WIDTH..]);
                continue;
            }
            let Bounds { change, .. } =
                tape::bound(self.precision, &[], Effort::Quick, &mut None, &mut |tape, _| {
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

/// The values that one of a fragment's outputs may have.
#[derive(Clone, Copy, Debug)]
pub struct Shaded {
    pub nominal: Vec4,
    pub range: Interval<f32>,
    pub blame: Blame<f32>,
}

/// Which output is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    Color,
    /// What [`Candidate::apply`] takes.
    Tests,
    /// The colour of a single candidate, and the steps that lead to it.
    Steps,
}

/// The output of each of the `members` of `candidates`, which are in draw order.
pub(super) fn shade(
    replay: &Replay,
    candidates: &[Candidate],
    members: &[usize],
    ask: Ask,
    effort: Effort,
) -> Vec<Shaded> {
    shade_or_watch(replay, candidates, members, ask, effort, None)
}

/// With a `name`, each result's nominal value is the one of that name, and it has no range.
pub(super) fn shade_or_watch(
    replay: &Replay,
    candidates: &[Candidate],
    members: &[usize],
    ask: Ask,
    effort: Effort,
    name: Option<&str>,
) -> Vec<Shaded> {
    let mut results = Vec::with_capacity(members.len());
    let draw_of = |index: &usize| candidates[*index].primitive.draw;
    for members in members.chunk_by(|a, b| draw_of(a) == draw_of(b)) {
        let mut trials = FragmentTrials {
            precision: replay.precision,
            candidates,
            members,
            ask,
            effort,
            results: &mut results,
            notebook: name.map(Notebook::watching),
        };
        replay.pass.draws[draw_of(&members[0])].program.replay_fragments(replay.simd, &mut trials);
    }
    results
}

/// The steps of one candidate's fragment stage, and its colour.
pub(super) fn narrate(replay: &Replay, candidate: &Candidate) -> (Vec<Step>, Bounded) {
    let mut trials = FragmentTrials {
        precision: replay.precision,
        candidates: std::slice::from_ref(candidate),
        members: &[0],
        ask: Ask::Steps,
        effort: Effort::Thorough,
        results: &mut Vec::new(),
        notebook: None,
    };
    replay.pass.draws[candidate.primitive.draw].program.replay_fragments(replay.simd, &mut trials);
    let Shaded { nominal, range: Interval { low, high }, .. } = trials.results[0];
    let change = Interval { low: low - nominal.into(), high: high - nominal.into() };
    (trials.notebook.map(Notebook::finish).unwrap_or_default(), Bounded::moved(nominal, change))
}

/// Bounds an output of some candidates of one draw.
pub struct FragmentTrials<'a> {
    precision: &'a Precision,
    candidates: &'a [Candidate<'a>],
    members: &'a [usize],
    ask: Ask,
    effort: Effort,
    results: &'a mut Vec<Shaded>,
    notebook: Option<Notebook>,
}

/// The ends of the ranges in which another rasterizer's inputs to the fragment stage lie.
pub(super) struct Nudges<F> {
    pub moved: [Nudge<F>; 4],
    pub rounded: [Nudge<F>; 2],
    pub fine: Nudge<F>,
}

/// The inputs of the fragment stage for up to a vector of candidates.
pub(super) struct Packed {
    interpolants: Vec<Interpolant>,
    /// All first corners, as the vertex stage stores a vector of vertices; then the second and third.
    varyings: Vec<[f32; 4]>,
    /// For each varying and component, each lane's [error](super::nearby::Nearby::varying_errors).
    pub varying_errors: Vec<[[f32; WIDTH]; 4]>,
    primitive: [i32; WIDTH],
    /// For each lane: the pixel's x and y, the shift and the slant in each, the stretch, the gain and the depth's error.
    columns: [[f32; WIDTH]; 9],
    /// Each candidate's own lane.
    pub lanes: Vec<usize>,
    needs: Needs,
}

impl Packed {
    fn new(candidates: &[Candidate], members: &[usize], needs: Needs) -> Self {
        let corner_rows = WIDTH * needs.varyings.len();
        let mut packed = Self {
            interpolants: Vec::with_capacity(WIDTH),
            varyings: vec![[0.0; 4]; 3 * corner_rows],
            varying_errors: vec![
                [[0.0; WIDTH]; 4];
                candidates[members[0]].primitive.varying_errors.len()
            ],
            primitive: [0; WIDTH],
            columns: [[0.0; WIDTH]; 9],
            lanes: Vec::with_capacity(WIDTH),
            needs,
        };
        for (index, &member) in members.iter().enumerate() {
            let candidate @ &Candidate { primitive, pixel, .. } = &candidates[member];
            let rows = [0, 1, 2].map(|corner| corner * corner_rows + index);
            packed.interpolants.push(Interpolant::new(&primitive.corners, pixel, rows));
            for (row, varying) in primitive.varyings.iter().enumerate() {
                packed.varyings[row * WIDTH + index] = *varying;
            }
            if needs.whole_quads {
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
                let end = if index + 1 == members.len() { WIDTH } else { index + 1 };
                (index..end).for_each(|lane| packed.fill(lane, index, candidate, pixel));
                packed.lanes.push(index);
            }
        }
        packed
    }

    fn fill(&mut self, lane: usize, index: usize, candidate: &Candidate, pixel: UVec2) {
        let &Candidate { shift, slant, stretch, gain, depth_error, .. } = candidate;
        self.primitive[lane] = index as i32;
        for (columns, error) in
            self.varying_errors.iter_mut().zip(&candidate.primitive.varying_errors)
        {
            columns
                .iter_mut()
                .zip(error.to_array())
                .for_each(|(column, error)| column[lane] = error);
        }
        let values = [
            pixel.x as f32,
            pixel.y as f32,
            shift.x,
            shift.y,
            slant.x,
            slant.y,
            stretch,
            gain,
            depth_error,
        ];
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column[lane] = value);
    }

    #[inline(always)]
    pub fn fragment<'a, F: Lanes>(
        &'a self,
        inputs: &'a mut Inputs,
        nudge: Option<Nudge<F>>,
    ) -> Fragment<'a, F> {
        if nudge.is_some() {
            self.interpolate(inputs, MOVED, nudge.as_ref());
        }
        let mut fragment =
            Fragment::new(inputs, if nudge.is_some() { MOVED } else { STILL }, &self.needs);
        fragment.is_fine = nudge.is_some_and(|nudge| nudge.fine);
        fragment
    }

    #[inline(always)]
    fn interpolate<F: Lanes>(&self, inputs: &mut Inputs, vector: usize, nudge: Option<&Nudge<F>>) {
        F::vectorize(
            #[inline(always)]
            || {
                let (x, y) = (F::load(&self.columns[0]), F::load(&self.columns[1]));
                inputs.points.set_lane_pixel(Vector2::new(x, y));
                let in_quad =
                    Vector2::new(x - (x * 0.5).floor() * 2.0, y - (y * 0.5).floor() * 2.0);
                let span = Span { vectors: vector..vector + 1, in_quad, nudge };
                let source = Source { interpolants: &self.interpolants, varyings: &self.varyings };
                let owners = Many::new(source, F::Int::load(&self.primitive));
                let interpolator = Interpolator::new(&self.needs, true, false);
                interpolator.locate(inputs, &span, &owners);
                interpolator.blend(inputs, &span, &owners);
            },
        );
    }

    #[inline(always)]
    pub fn nudges<F: Lanes>(&self) -> Nudges<F> {
        let [_, _, x, y, slant_x, slant_y, stretch, gain, depth] = &self.columns;
        let (x, y, stretch, depth) = (F::load(x), F::load(y), F::load(stretch), F::load(depth));
        let (gain, zero, one) = (F::load(gain), F::splat(0.0), F::splat(1.0));
        let still = Nudge {
            shift: Vector2::zero(),
            stretch: one,
            slant: Vector2::repeat(one),
            rounding: 0.0,
            gain: zero,
            depth: zero,
            fine: false,
        };
        // A stretch of 1 can flatten the triangle, and its derivatives then have no bound.
        let (least, most) =
            ((stretch + 1.0).recip(), stretch.complement().max(F::splat(1e-6)).recip());
        let slant = Vector2::new(F::load(slant_x), F::load(slant_y));
        let moved = [
            Nudge { shift: Vector2::new(x, y), depth, ..still },
            Nudge { shift: Vector2::new(-x, -y), depth: -depth, ..still },
            Nudge { shift: Vector2::new(x, -y), ..still },
            Nudge { shift: Vector2::new(-x, y), ..still },
        ];
        let rounded = [
            Nudge { rounding: F32_ERROR, gain, stretch: least, ..still },
            Nudge { rounding: -F32_ERROR, gain: -gain, stretch: most, ..still },
        ];
        Nudges { moved, rounded, fine: Nudge { fine: true, slant, ..still } }
    }

    /// Runs `shader` under each of the ways in which another rasterizer's inputs may differ.
    #[inline(always)]
    fn bound<F: Lanes>(
        &self,
        shader: &impl Shader,
        inputs: &mut Inputs,
        precision: &Precision,
        ask: Ask,
        effort: Effort,
        notebook: &mut Option<Notebook>,
    ) -> Bounds<F> {
        #[cfg(feature = "wgsl")]
        if let Some(shader) = shader.interpreter() {
            return super::interpreted::fragments(
                shader,
                precision,
                self,
                inputs,
                ask,
                effort,
                notebook.as_mut(),
            );
        }
        let Nudges { moved, rounded, fine } = self.nudges();
        let sources =
            [(Freedom::Edge, &moved[..]), (Freedom::Math, &rounded), (Freedom::Lod, &[fine])];
        tape::bound(precision, &sources, effort, notebook, &mut |tape, nudge| {
            F::vectorize(
                #[inline(always)]
                || {
                    let mut fragment = self.fragment(inputs, nudge);
                    let (color, zero) = (shader.fragment(tape, &mut fragment), F::splat(0.0));
                    let tests = Vector4::new(
                        F::splat(1.0).or_zero(fragment.discarded),
                        F::splat(fragment.new_depth.is_some().into()),
                        fragment.new_depth.unwrap_or(zero),
                        zero,
                    );
                    if ask == Ask::Tests { tests } else { color }
                },
            )
        })
    }
}

impl ShaderWork for FragmentTrials<'_> {
    #[inline(always)]
    fn run<F: Lanes>(&mut self, shader: &impl Shader) {
        let (mut needs, ask) = (shader.needs(), self.ask);
        // A story may name derivatives that the colour has no use for.
        needs.whole_quads |= ask == Ask::Steps;
        let mut inputs = Inputs::default();
        inputs.reserve(needs.varyings.len());
        for members in self.members.chunks(if needs.whole_quads { QUADS.len() } else { WIDTH }) {
            let packed = Packed::new(self.candidates, members, needs);
            packed.interpolate::<F>(&mut inputs, STILL, None);
            if ask == Ask::Steps {
                self.notebook = Some(Notebook::new(packed.lanes[0]));
            }
            let Bounds { nominal, change, blame } = packed.bound::<F>(
                shader,
                &mut inputs,
                self.precision,
                ask,
                self.effort,
                &mut self.notebook,
            );
            let (low, high) = (nominal + change.low, nominal + change.high);
            let watched = self.notebook.as_mut().and_then(|book| book.take_watched(&packed.lanes));
            self.results.extend(packed.lanes.iter().enumerate().map(|(index, &lane)| Shaded {
                nominal: watched.as_ref().map_or(nominal.lane(lane), |values| values[index]),
                range: Interval { low: low.lane(lane).into(), high: high.lane(lane).into() },
                blame: Blame(blame.0.map(|amount| amount.lane(lane))),
            }));
        }
    }
}
