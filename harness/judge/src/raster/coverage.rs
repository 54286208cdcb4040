//! Which samples a primitive may cover, on a GPU that moves each vertex a little.
//!
//! A point inside the moved triangle is a point of the true one, shifted by no more than the
//! vertices were. So a square about the sample stands for every way of moving them: coverage is
//! possible if the square touches the true triangle, and certain if it lies inside.

use cpuraster::inspect::Barycentrics;
use cpuraster::inspect::block::{self, MAX_SAMPLES, SUBPIXELS, TILE};
use texmath::glam::{DVec2, DVec3, UVec2, Vec2};

use super::pieces::{Piece, pieces, setup_error};
use super::primitive::{Ends, Geometry, Primitive, sample_reach, visible_outline};
use super::wanted::Wanted;
use crate::interval::Interval;
use crate::margins::{
    FAR_OUTSIDE, LINE_REACH, LINE_SHIFT, MAX_EXTRAPOLATION, MULTISAMPLED_HALF_WIDTH,
    TURNING_STRETCH,
};

/// A fragment that a GPU may have made.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub primitive: &'a Primitive,
    pub pixel: UVec2,
    pub samples: [Option<Hit>; MAX_SAMPLES],
    /// The functions of a triangle's edges. The triangle across one has the same function, negated.
    pub edges: [DVec3; 3],
    /// How far its vertices may move.
    pub moves: DVec2,
    /// How far its varyings may move under the pixel.
    pub shift: Vec2,
    /// How far derivatives may change, relative to the largest.
    pub stretch: f32,
    /// What another scheme multiplies the derivatives in x and in y by.
    pub slant: Vec2,
    /// How far set-up may put varyings off, relative to their value.
    pub gain: f32,
    /// Whether the shader may replace its depth.
    pub sets_depth: bool,
    pub depth_error: f32,
}

/// A sample that a fragment may cover.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The least and the greatest depth.
    pub depth: [f32; 2],
    /// Which edges may pass on either side of the sample.
    pub near_edges: [bool; 3],
    /// Whether it may be missing even inside all edges: culled, or clipped in depth.
    pub is_doubtful: bool,
    pub may_discard: bool,
}

impl Candidate<'_> {
    /// Takes in what the shader may do: x is 1 if it discards, y is 1 if it sets the depth, and z is that.
    pub fn apply(&mut self, Interval { low, high }: Interval<f32>) {
        self.sets_depth = high.y > 0.0;
        for sample in &mut self.samples {
            *sample = sample.filter(|_| low.x < 1.0).map(|mut hit| {
                hit.may_discard = high.x > 0.0;
                if high.y > 0.0 {
                    let (near, far) = (low.z.max(0.0), high.z.min(1.0));
                    hit.depth = if low.y < 1.0 {
                        [near.min(hit.depth[0]), far.max(hit.depth[1])]
                    } else {
                        [near, far]
                    };
                }
                hit
            });
        }
    }
}

/// A primitive's functions of the pixel, relative to one tile.
struct Functions {
    origin: UVec2,
    /// Positive inside.
    edges: [DVec3; 3],
    inverse_w: DVec3,
    depth: DVec3,
    /// The corners' screen-space weights.
    weights: [DVec3; 3],
    is_front: bool,
    pieces: Vec<Piece>,
}

impl Primitive {
    /// Its possible fragments at the wanted pixels of the tile at `origin`.
    pub fn candidates<'a>(
        &'a self,
        origin: UVec2,
        wanted: &Wanted,
    ) -> impl Iterator<Item = Candidate<'a>> {
        let mut pixels = wanted
            .within(self.bounds[0].max(origin), self.bounds[1].min(origin + (TILE - 1)))
            .peekable();
        let functions = pixels.peek().map(|_| self.functions(origin, wanted.size));
        pixels.filter_map(move |pixel| self.candidate(functions.as_ref()?, pixel))
    }

    /// The depths that a triangle with almost no area may have, when its corners' are off by `error`.
    fn depth_range(&self, error: f64) -> [f64; 2] {
        if self.corners.iter().any(|corner| corner.w <= 0.0) {
            return [0.0, 1.0];
        }
        let depths = DVec3::from(self.corners.map(|corner| corner.z / corner.w));
        let beyond = (depths.max_element() - depths.min_element()) * MAX_EXTRAPOLATION + error;
        [depths.min_element() - beyond, depths.max_element() + beyond]
            .map(|depth| depth.clamp(0.0, 1.0))
    }

    fn functions(&self, origin: UVec2, size: UVec2) -> Functions {
        let mut barycentrics = Barycentrics::new(&self.corners, origin);
        if barycentrics.determinant == 0.0 {
            // Snapping can give area to a triangle that has none.
            barycentrics.determinant = f64::EPSILON;
        }
        let Barycentrics { edges, determinant } = barycentrics;
        Functions {
            origin,
            edges: edges.map(|edge| edge * determinant.signum()),
            inverse_w: barycentrics.over_w([1.0; 3]),
            depth: barycentrics.over_w(self.corners.map(|corner| corner.z)),
            weights: [0, 1, 2].map(|corner| edges[corner] * (self.corners[corner].w / determinant)),
            is_front: determinant < 0.0,
            pieces: match self.kind {
                Geometry::Triangle(_, clip) => pieces(&visible_outline(clip, size)),
                _ => Vec::new(),
            },
        }
    }

    #[inline(always)]
    fn candidate(&self, functions: &Functions, pixel: UVec2) -> Option<Candidate<'_>> {
        let &Functions { origin, edges, inverse_w, depth, weights, is_front, ref pieces } =
            functions;
        let centre = (pixel - origin).as_dvec2().extend(1.0);
        let error = self.error.at(inverse_w.dot(centre));
        let near = error.truncate() + sample_reach(self.multisample);
        let is_outside = |edge: &DVec3| edge.dot(centre) < -reach(*edge, near);
        if matches!(self.kind, Geometry::Triangle(..)) && edges.iter().any(is_outside) {
            return None;
        }
        let (moves, mut shift, mut stretch, mut gain) =
            (error.truncate(), error.truncate(), 0.0, 0.0);
        let (mut may_turn_over, mut may_collapse, mut slant) = (false, false, Vec2::ONE);
        let astray = if self.multisample { self.error.sample_depth } else { 0.0 };
        match self.kind {
            Geometry::Triangle(cull, _) => {
                // The slopes of the weights say how much moving the corners changes the shape.
                stretch = weights
                    .iter()
                    .map(|weight| weight.truncate().abs())
                    .sum::<DVec2>()
                    .max_element()
                    * moves.element_sum();
                may_turn_over = stretch >= TURNING_STRETCH;
                if cull.drops(is_front) && !may_turn_over {
                    return None;
                }
                // Outside the triangle, and beside a corner behind the eye, the corners' moves are magnified.
                let leverage =
                    weights.iter().map(|weight| weight.dot(centre).abs()).sum::<f64>() - 1.0;
                let is_extrapolated =
                    self.multisample && self.corners.iter().all(|corner| corner.w > 0.0);
                shift += leverage.max(0.0)
                    * if is_extrapolated { moves } else { DVec2::splat(self.error.snap_unclipped) };

                let setup = setup_error(
                    pieces,
                    pixel.as_dvec2() + 0.5,
                    near.max_element(),
                    inverse_w.dot(centre),
                );
                (shift, gain) = (shift + setup.shift, setup.gain);
                stretch = stretch.max(setup.stretch * moves.max_element());
                // Set up from corners that snap to a line, it may still cover samples by its clipped ones.
                let is_resnapped = self.error.snap_unclipped > 0.0 && self.error.is_clipped;
                // Weights outside it are inverse to its area, which snapping may multiply or remove.
                let is_unbounded = is_resnapped || is_extrapolated && leverage > FAR_OUTSIDE;
                gain += if may_turn_over && is_unbounded { MAX_EXTRAPOLATION } else { 0.0 };
                may_collapse = may_turn_over && (is_resnapped || astray > 0.0);
            }
            // Schemes differ in which point of the line a pixel takes its values from.
            Geometry::Line(Ends { near: [start, end], .. }) => {
                let (direction, length) = (end - start).normalize_and_length();
                // Snapping can shrink a short line to a point, and its slopes grow as it does.
                let shrinking = 2.0 * moves.length() / length;
                may_collapse = shrinking >= 1.0;
                let growth = (1.0 - shrinking).max(MAX_EXTRAPOLATION.recip()).recip();
                shift += LINE_SHIFT + (growth - 1.0) * (LINE_REACH + 0.5);
                // Bresenham's values change along the major axis alone, and so more steeply.
                let major = DVec2::AXES[direction.abs().max_position()];
                (stretch, slant) = (shrinking, (major / direction.dot(major).powi(2)).as_vec2());
            }
            Geometry::Point(_) => {}
        }
        let depth_error = if may_collapse { 1.0 } else { reach(depth, shift + astray) + error.z };
        let margins = [reach(edges[0], moves), reach(edges[1], moves), reach(edges[2], moves)];

        let [least, most] =
            if may_turn_over && !may_collapse { self.depth_range(error.z) } else { [0.0, 1.0] };
        let mut samples = [None; MAX_SAMPLES];
        for (sample, offset) in samples.iter_mut().zip(block::samples(self.multisample)) {
            let at = centre + (offset.as_dvec2() / f64::from(SUBPIXELS)).extend(0.0);
            let on_screen = at.truncate() + origin.as_dvec2() + 0.5;
            let covered = match self.kind {
                Geometry::Triangle(..) => in_triangle(edges, at, margins, may_turn_over),
                Geometry::Line(ends) => {
                    ends.cover(|ends| on_line(ends, on_screen, moves, self.multisample))
                }
                Geometry::Point(ends) => {
                    ends.cover(|[point, _]| in_square(on_screen - point, moves))
                }
            };
            let (nearest, farthest, [near, far]) =
                (depth.dot(at) - depth_error, depth.dot(at) + depth_error, self.error.may_cross);
            *sample = covered.filter(|_| !(near && farthest < 0.0 || far && nearest > 1.0)).map(
                |(near_edges, doubt)| Hit {
                    depth: [nearest, farthest].map(|depth| depth.max(least).min(most) as f32),
                    near_edges,
                    is_doubtful: doubt || near && nearest < 0.0 || far && farthest > 1.0,
                    may_discard: false,
                },
            );
        }
        let (shift, stretch, depth_error) = (shift.as_vec2(), stretch as f32, depth_error as f32);

        samples.iter().any(Option::is_some).then_some(Candidate {
            primitive: self,
            pixel,
            samples,
            edges,
            moves,
            shift,
            stretch,
            slant,
            gain: gain as f32,
            sets_depth: false,
            depth_error,
        })
    }
}

/// How much a function of the pixel changes within `moves`.
fn reach(function: DVec3, moves: DVec2) -> f64 {
    function.truncate().abs().dot(moves)
}

/// `None` if the sample is surely outside. Otherwise its near edges, and whether there is other doubt.
#[inline(always)]
fn in_triangle(
    [a, b, c]: [DVec3; 3],
    at: DVec3,
    margins: [f64; 3],
    may_turn_over: bool,
) -> Option<([bool; 3], bool)> {
    let (inside, margins) = (DVec3::new(a.dot(at), b.dot(at), c.dot(at)), DVec3::from(margins));
    let near_edges = if may_turn_over { [false; 3] } else { inside.cmple(margins).into() };
    inside.cmpge(-margins).all().then_some((near_edges, may_turn_over))
}

impl Ends {
    /// As [`in_triangle`], from a `rule` that says if there is doubt about a sample that may be covered.
    fn cover(self, rule: impl Fn([DVec2; 2]) -> Option<bool>) -> Option<([bool; 3], bool)> {
        rule(self.near).map(|_| ([false; 3], self.inside.and_then(&rule).unwrap_or(true)))
    }
}

/// `None` if no scheme covers the sample, and otherwise whether some do not.
///
/// Bresenham's line and the parallelogram cover what is within half a pixel along the minor axis.
/// The rectangle covers that too, and is 1 pixel wide, or 1.4 in Direct3D with several samples.
fn on_line([start, end]: [DVec2; 2], at: DVec2, moves: DVec2, multisample: bool) -> Option<bool> {
    let (direction, length) = (end - start).normalize_and_length();
    let (along, aside, slack) =
        (direction.dot(at - start), direction.perp_dot(at - start).abs(), moves.length());
    let (past_ends, half_width) =
        ((-along).max(along - length), if multisample { MULTISAMPLED_HALF_WIDTH } else { 0.5 });
    let may_be_left_out = multisample && is_in_first_row([start, end], at, moves);
    let is_certain = past_ends < -LINE_REACH - slack
        && aside < 0.5 * direction.abs().max_element() - slack
        && !may_be_left_out;
    // The reach is along the major axis. Mesa snaps the ends, and then the offset to each side.
    let reach = LINE_REACH / direction.abs().max_element();
    (past_ends <= reach + slack && aside <= half_width + 2.0 * slack).then_some(!is_certain)
}

/// With several samples, Mesa 22.3 leaves out the first row and column of a line's bounds.
pub fn is_in_first_row([start, end]: [DVec2; 2], at: DVec2, moves: DVec2) -> bool {
    let bounds_start = start.min(end) - 0.5 * (end - start).normalize_or_zero().perp().abs();
    at.floor().cmplt(bounds_start + moves).any()
}

/// `None` if a sample at this `offset` from a point is surely not covered, and otherwise whether it may not be.
fn in_square(offset: DVec2, moves: DVec2) -> Option<bool> {
    offset.abs().cmple(0.5 + moves).all().then(|| offset.abs().cmpge(0.5 - moves).any())
}
