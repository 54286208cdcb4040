//! Which triangles may cover a pixel, on a GPU that moves each vertex a little.
//!
//! A point inside the moved triangle is a point of the true one, shifted by no more than the
//! vertices were. So a square about the pixel's centre stands for every way of moving them: coverage
//! is possible if the square touches the true triangle, and certain if it lies inside.

use rayon::prelude::*;
use texmath::glam::{DVec2, DVec3, DVec4, UVec2, Vec2, Vec4, Vec4Swizzles};
use texmath::lanes::WIDTH;

use super::precision::F32_ERROR;
use super::{Replay, VertexTrials};
use crate::Cull;
use crate::pipeline::block::{self, TILE};
use crate::pipeline::chunk::Chunk;
use crate::pipeline::clip::Polygon;
use crate::pipeline::{Barycentrics, VertexRun, Vertices, setup};

const ERROR: f64 = F32_ERROR as f64;

/// The pixels to replay: a word for each row of each tile.
pub struct Wanted {
    size: UVec2,
    words: Vec<u64>,
}

impl Wanted {
    pub fn new(size: UVec2, is_wanted: impl Fn(UVec2) -> bool + Sync) -> Self {
        let across = block::grid(size).x;
        let words = (0..across * size.y).into_par_iter().map(|index| {
            let (left, y) = (index % across * TILE, index / across);
            let columns = left..size.x.min(left + TILE);
            columns.fold(0, |word, x| word | u64::from(is_wanted(UVec2::new(x, y))) << (x - left))
        });
        Self { size, words: words.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The wanted pixels from `first` to `last`, which share a tile, row by row.
    pub fn within(&self, first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
        let (across, column) = (block::grid(self.size).x, first.x / TILE);
        let span = u64::MAX << (first.x % TILE) & u64::MAX >> (TILE - 1 - last.x % TILE);
        (first.y..self.size.y.min(last.y + 1)).flat_map(move |y| {
            let mut word = self.words[(y * across + column) as usize] & span;
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(UVec2::new(column * TILE + bit, y))
            })
        })
    }
}

/// A triangle that may cover some wanted pixel, as the vertex stage left it.
pub struct Nearby {
    pub draw: usize,
    pub instance: u32,
    /// With x and y in pixels times w.
    pub corners: [DVec4; 3],
    /// Those of the first corner, then the second's and the third's.
    pub varyings: Vec<[f32; 4]>,
    cull: Cull,
    first_pixel: UVec2,
    last_pixel: UVec2,
    /// Snapping, and the rounding of pixel coordinates, in pixels.
    snap: DVec2,
    /// How far x, y and depth may be off before that, times w.
    error: DVec3,
    /// The bounds of that error after the divide.
    error_range: [DVec3; 2],
    /// Whether it may reach past the near plane, and past the far one.
    may_cross: [bool; 2],
}

/// A fragment that a GPU may have made.
pub struct Candidate<'a> {
    pub triangle: &'a Nearby,
    pub pixel: UVec2,
    /// The least and the greatest depth.
    pub depth: [f32; 2],
    /// The function of each edge that may pass on either side of the pixel's centre.
    /// The triangle across that edge has the same function, negated.
    pub near_edges: [Option<DVec3>; 3],
    /// Whether it may be missing even inside all edges: culled, or clipped in depth.
    pub is_doubtful: bool,
    /// How far the triangle may move under the pixel.
    pub shift: Vec2,
    /// How far derivatives may change, relative to the largest.
    pub stretch: f32,
}

impl Nearby {
    /// The triangles of a chunk that may cover a wanted pixel, in order.
    pub fn in_chunk(replay: &Replay, chunk: &Chunk, wanted: &Wanted) -> Vec<Self> {
        let (draw, precision) = (&replay.pass.draws[chunk.draw], replay.precision);
        let vertices = Vertices::of(chunk, draw);
        let mut positions = vec![Default::default(); vertices.slot_count() / WIDTH];
        let mut varyings = vec![[0.0; 4]; vertices.slot_count() * vertices.varying_count];
        let mut errors = vec![Vec4::ZERO; vertices.slot_count()];
        let mut run = VertexRun { vertices, positions: &mut positions, varyings: &mut varyings };
        draw.program.shade_vertices(replay.simd, &mut run);
        draw.program.replay_vertices(
            replay.simd,
            &mut VertexTrials { precision, vertices, errors: &mut errors },
        );

        let (mut kept, mut count) = (Vec::new(), 0);
        vertices.assemble(|slots| {
            let instance = chunk.instances.start + (count / chunk.triangles.len()) as u32;
            count += 1;
            let clip = slots.map(|slot| setup::position(&positions, slot).as_dvec4());
            let errors = slots.map(|slot| errors[slot].as_dvec4());
            let Some(found) = Self::new(clip, errors, wanted.size, precision.snap.into()) else {
                return;
            };
            let mut found = Self { draw: chunk.draw, instance, cull: draw.state.cull, ..found };
            if found.tiles().any(|tile| found.candidates(tile * TILE, wanted).next().is_some()) {
                let rows = |slot| varyings.iter().skip(vertices.varying_row(slot)).step_by(WIDTH);
                found.varyings = slots
                    .iter()
                    .flat_map(|&slot| rows(slot).take(vertices.varying_count))
                    .copied()
                    .collect();
                kept.push(found);
            }
        });
        kept
    }

    fn new(clip: [DVec4; 3], errors: [DVec4; 3], size: UVec2, snap: f64) -> Option<Self> {
        let [a, b, c] = clip;
        if !(a + b + c).is_finite() || a == b || b == c || c == a {
            return None;
        }
        let in_pixels =
            |error: DVec4| (error.xyz() + error.w) * (size.as_dvec2() * 0.5).extend(1.0);
        let each = || clip.iter().zip(errors);
        let may_cross =
            [each().any(|(v, e)| v.z < e.z), each().any(|(v, e)| v.z + e.z > v.w - e.w)];
        let is_inside =
            clip.iter().all(|v| v.xyz().abs().max_element() <= v.w && v.z >= 0.0 && v.w > 0.0);

        // Clipping rounds at the size of the largest coordinate, however near the new corner is.
        let clipping =
            if is_inside { DVec4::ZERO } else { a.abs().max(b.abs()).max(c.abs()) * ERROR };
        let error = in_pixels(errors[0].max(errors[1]).max(errors[2]) + clipping);
        let is_in_front = clip.iter().all(|v| v.w > 0.0);
        let polygon = (!is_in_front).then(|| Polygon::clipped(clip, DVec2::splat(4.0)));
        let outline = polygon.as_ref().map_or(&clip[..], Polygon::corners);
        let w_range =
            outline.iter().map(|v| [v.w; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let most = match is_inside {
            true => each().map(|(v, e)| in_pixels(e) / v.w).fold(DVec3::ZERO, DVec3::max),
            false => error / w_range[0],
        };

        // The divide, the scale and the offset of the viewport each round at the size of the frame.
        let snap = snap + size.as_dvec2() * ERROR;
        let reach = snap + most.truncate() + if is_in_front { 0.0 } else { 1.0 };
        let pixels =
            || outline.iter().map(|&v| Barycentrics::to_viewport(v, size).xy() / v.w - 0.5);
        let first = (pixels().fold(DVec2::INFINITY, DVec2::min) - reach).ceil().max(DVec2::ZERO);
        let last = (pixels().fold(DVec2::NEG_INFINITY, DVec2::max) + reach)
            .floor()
            .min(size.as_dvec2() - 1.0);
        first.cmple(last).all().then(|| Self {
            draw: 0,
            instance: 0,
            corners: clip.map(|corner| Barycentrics::to_viewport(corner, size)),
            varyings: Vec::new(),
            cull: Cull::None,
            first_pixel: first.as_uvec2(),
            last_pixel: last.as_uvec2(),
            snap,
            error,
            error_range: [(error / w_range[1]).min(most), most],
            may_cross,
        })
    }

    /// The tiles that its bounds touch.
    pub fn tiles(&self) -> impl Iterator<Item = UVec2> + use<> {
        let (first, last) = (self.first_pixel / TILE, self.last_pixel / TILE);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
    }

    /// Its possible fragments at the wanted pixels of the tile at `origin`.
    pub fn candidates<'a>(
        &'a self,
        origin: UVec2,
        wanted: &'a Wanted,
    ) -> impl Iterator<Item = Candidate<'a>> {
        let mut barycentrics = Barycentrics::new(&self.corners, origin);
        if barycentrics.determinant == 0.0 {
            // Snapping can give area to a triangle that has none.
            barycentrics.determinant = f64::EPSILON;
        }
        let (first, last) =
            (self.first_pixel.max(origin), self.last_pixel.min(origin + (TILE - 1)));
        wanted
            .within(first, last)
            .filter_map(move |pixel| self.candidate(&barycentrics, pixel, pixel - origin))
    }

    fn candidate(
        &self,
        barycentrics: &Barycentrics,
        pixel: UVec2,
        offset: UVec2,
    ) -> Option<Candidate<'_>> {
        let (at, determinant) = (offset.as_dvec2().extend(1.0), barycentrics.determinant);
        let inverse_w = barycentrics.over_w([1.0; 3]).dot(at);
        let error = (self.error * inverse_w).max(self.error_range[0]).min(self.error_range[1]);
        let shift = self.snap + error.truncate();
        let reach = |function: DVec3| function.truncate().abs().dot(shift);

        let edges = barycentrics.edges.map(|edge| edge * determinant.signum());
        if edges.iter().any(|&edge| edge.dot(at) < -reach(edge)) {
            return None;
        }
        // The slopes of the screen-space weights say how much moving the corners changes the shape.
        let slopes: DVec2 =
            edges.iter().zip(self.corners).map(|(edge, v)| (edge.truncate() * v.w).abs()).sum();
        let stretch = slopes.max_element() * shift.element_sum() / determinant.abs();
        let may_turn_over = stretch >= 0.5;
        if self.cull.drops(determinant < 0.0) && !may_turn_over {
            return None;
        }

        let depth = barycentrics.over_w(self.corners.map(|corner| corner.z));
        let depth_error = reach(depth) + error.z + ERROR;
        let (nearest, farthest) = (depth.dot(at) - depth_error, depth.dot(at) + depth_error);
        let [near, far] = self.may_cross;
        if near && farthest < 0.0 || far && nearest > 1.0 {
            return None;
        }
        Some(Candidate {
            triangle: self,
            pixel,
            depth: [nearest, farthest].map(|depth| depth.clamp(0.0, 1.0) as f32),
            near_edges: edges
                .map(|edge| (!may_turn_over && edge.dot(at) <= reach(edge)).then_some(edge)),
            is_doubtful: may_turn_over || near && nearest < 0.0 || far && farthest > 1.0,
            shift: shift.as_vec2(),
            stretch: stretch as f32,
        })
    }
}
