//! The ways to rasterize that the simulated GPUs have. Each leaves no doubt about coverage.

use cpuraster::inspect::block::{self, SUBPIXELS, TILE};
use texmath::glam::DVec2;

use super::coverage::{Candidate, Hit, is_in_first_row};
use super::primitive::{Ends, Geometry};
use crate::margins::MULTISAMPLED_HALF_WIDTH;

/// One way to rasterize. It moves each primitive as a whole, so what one row loses, another gains.
#[derive(Clone, Copy)]
pub struct Scheme {
    /// In units of how far the vertices may move.
    shift: DVec2,
    /// How far a line's pixels lie along it. Bresenham's are half a pixel from a parallelogram's.
    lag: f64,
    /// Whether a line is a rectangle, and not a parallelogram.
    is_wide: bool,
}

impl Scheme {
    pub const COUNT: usize = 8;

    pub fn new(number: usize) -> Self {
        // No edge along an axis or a diagonal moves along itself.
        let (shift, lag) =
            [([1.0, 0.6], 0.0), ([-1.0, -0.6], 0.0), ([0.6, -1.0], 0.5), ([-0.6, 1.0], -0.5)]
                [number % 4];
        Self { shift: shift.into(), lag, is_wide: number % Self::COUNT >= 4 }
    }

    /// `candidate`, with the samples that it covers.
    pub fn rasterize<'a>(&self, mut candidate: Candidate<'a>) -> Candidate<'a> {
        let Candidate { primitive, pixel, edges, moves, .. } = candidate;
        let offsets = block::samples(primitive.multisample);
        for (sample, offset) in candidate.samples.iter_mut().zip(offsets) {
            let Some(hit) = *sample else { continue };
            let offset = offset.as_dvec2() / f64::from(SUBPIXELS) + self.shift * moves;
            let on_screen = pixel.as_dvec2() + 0.5 + offset;
            let (is_covered, is_doubtful) = match primitive.kind {
                Geometry::Triangle(..) => {
                    let in_tile = ((pixel % TILE).as_dvec2() + offset).extend(1.0);
                    let mut edges = edges.into_iter().zip(hit.near_edges);
                    (
                        edges.all(|(edge, is_near)| !is_near || edge.dot(in_tile) > 0.0),
                        hit.is_doubtful,
                    )
                }
                Geometry::Line(ends) => {
                    (self.is_on_line(ends, on_screen, moves, primitive.multisample), false)
                }
                Geometry::Point(ends) => {
                    let holds =
                        |[point, _]: [DVec2; 2]| (on_screen - point).abs().max_element() < 0.5;
                    (self.ends(ends).is_some_and(holds), false)
                }
            };
            *sample = is_covered.then_some(Hit { near_edges: [false; 3], is_doubtful, ..hit });
        }
        candidate
    }

    /// The wide schemes also widen before they clip.
    fn ends(&self, ends: Ends) -> Option<[DVec2; 2]> {
        if self.is_wide { Some(ends.near) } else { ends.inside }
    }

    fn is_on_line(&self, ends: Ends, at: DVec2, moves: DVec2, multisample: bool) -> bool {
        let Some(ends @ [start, end]) = self.ends(ends) else { return false };
        let (direction, length) = (end - start).normalize_and_length();
        let half_width = match (self.is_wide, multisample) {
            (true, true) => MULTISAMPLED_HALF_WIDTH,
            (true, false) => 0.5,
            (false, true) if is_in_first_row(ends, at, -moves) => return false,
            (false, _) => 0.5 * direction.abs().max_element(),
        };
        // Its sides snap, each by itself. No driver loses a line on a pixel border that way.
        let half_width = half_width + if self.is_wide { moves.length() } else { 0.0 };
        // Without multisampling, a wide line may also take in the pixels that its ends are in.
        let cap = if self.is_wide && !multisample { self.lag.abs() } else { 0.0 };
        (-cap..length + cap).contains(&(direction.dot(at - start) + self.lag))
            && direction.perp_dot(at - start).abs() < half_width
    }
}
