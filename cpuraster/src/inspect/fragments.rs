//! Interpolating for fragments of any primitives, into a stage's registers.

use texmath::glam::{DVec4, UVec2};
use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, WIDTH, outlined};

use crate::frame::block::QUADS;
use crate::pipeline::Interpolant;
use crate::pipeline::interpolate::Interpolator;
use crate::pipeline::perturbation::Perturbation;
use crate::pipeline::primitive_ids::{Many, Primitives};
use crate::pipeline::span::Span;
use crate::program::wgsl::load_fragment;
use crate::shader::inputs::Inputs;
use crate::wgsl::ir::{Code, Registers};
use crate::{Fragment, Needs};

/// The vectors of [`Inputs`] that hold the fragments as they are, and as they were last perturbed.
const EXACT: usize = 0;
const PERTURBED: usize = 1;

/// One primitive at one pixel.
pub struct FragmentAt<'a> {
    pub pixel: UVec2,
    /// As for [`Barycentrics`](super::Barycentrics).
    pub corners: &'a [DVec4; 3],
    /// Those of the first corner, then the second's and the third's.
    pub varyings: &'a [[f32; 4]],
}

/// A vector of fragments.
pub struct Fragments {
    needs: Needs,
    inputs: Inputs,
    interpolants: Vec<Interpolant>,
    /// All first corners, as the vertex stage stores a vector of vertices; then the second and third.
    varyings: Vec<[f32; 4]>,
    pixels: [[f32; WIDTH]; 2],
    /// The fragment that each lane is, or is a helper of.
    pub ids: [i32; WIDTH],
    /// Each fragment's own lane.
    pub lanes: Vec<usize>,
}

impl Fragments {
    pub fn new(needs: Needs) -> Self {
        let mut inputs = Inputs::default();
        inputs.reserve(needs.varyings.len());
        let varyings = vec![[0.0; 4]; 3 * WIDTH * needs.varyings.len()];
        let (interpolants, pixels, ids, lanes) = Default::default();
        Self { needs, inputs, interpolants, varyings, pixels, ids, lanes }
    }

    /// How many fragments fit.
    pub fn capacity(&self) -> usize {
        if self.needs.whole_quads { QUADS.len() } else { WIDTH }
    }

    /// Takes other `fragments`, at least one. Spare lanes repeat the last.
    #[inline(always)]
    pub fn set<'a, F: Lanes>(&mut self, fragments: &mut dyn Iterator<Item = FragmentAt<'a>>) {
        self.pack(fragments);
        self.interpolate::<F>(EXACT, None);
    }

    fn pack<'a>(&mut self, fragments: &mut dyn Iterator<Item = FragmentAt<'a>>) {
        let (corner_rows, mut pixels) = (WIDTH * self.needs.varyings.len(), [UVec2::ZERO; WIDTH]);
        self.interpolants.clear();
        for (id, FragmentAt { pixel, corners, varyings }) in fragments.enumerate() {
            let rows = [0, 1, 2].map(|corner| corner * corner_rows + id);
            self.interpolants.push(Interpolant::new(corners, pixel, rows));
            for (row, varying) in varyings.iter().enumerate() {
                self.varyings[row * WIDTH + id] = *varying;
            }
            pixels[id] = pixel;
        }
        let count = self.interpolants.len();
        let mut fill = |lane: usize, id: usize, pixel: UVec2| {
            self.ids[lane] = id as i32;
            [self.pixels[0][lane], self.pixels[1][lane]] = pixel.as_vec2().to_array();
        };
        self.lanes.clear();
        if !self.needs.whole_quads {
            (0..WIDTH)
                .for_each(|lane| fill(lane, lane.min(count - 1), pixels[lane.min(count - 1)]));
            return self.lanes.extend(0..count);
        }
        for (quad, lanes) in QUADS.into_iter().enumerate() {
            let (id, pixel) = (quad.min(count - 1), pixels[quad.min(count - 1)]);
            for (place, lane) in (0..).zip(lanes) {
                fill(lane, id, (pixel & !1) + UVec2::new(place & 1, place >> 1));
            }
            self.lanes
                .extend((quad < count).then(|| lanes[(pixel.y % 2 * 2 + pixel.x % 2) as usize]));
        }
    }

    /// Writes the inputs of `code` from `lane` on, as they are or as another rasterizer might have them.
    #[inline(always)]
    pub fn load<F: Lanes>(
        &mut self,
        perturbation: Option<&Perturbation<F>>,
        code: &Code,
        registers: &mut Registers,
        lane: usize,
    ) {
        if perturbation.is_some() {
            self.interpolate(PERTURBED, perturbation);
        }
        let vector = if perturbation.is_some() { PERTURBED } else { EXACT };
        let fragment = Fragment::<F>::new(&self.inputs, vector, &self.needs);
        load_fragment(code, registers, lane, &fragment, F::Mask::splat(true));
    }

    #[inline(always)]
    fn interpolate<F: Lanes>(&mut self, vector: usize, perturbation: Option<&Perturbation<F>>) {
        outlined!({
            let Self { needs, inputs, interpolants, varyings, pixels: [x, y], ids, .. } = self;
            let (x, y) = (F::load(x), F::load(y));
            inputs.points.set_lane_pixel(Vector2::new(x, y));
            let in_quad = Vector2::new(x - (x * 0.5).floor() * 2.0, y - (y * 0.5).floor() * 2.0);
            let span = Span { vectors: vector..vector + 1, in_quad, perturbation };
            let ids = Many::new(Primitives { interpolants, varyings }, F::Int::load(ids));
            let interpolator = Interpolator::new(needs, true, false);
            interpolator.locate(inputs, &span, &ids);
            interpolator.blend(inputs, &span, &ids);
        });
    }
}
