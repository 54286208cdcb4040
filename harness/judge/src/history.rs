//! All that happens at one pixel, for people to read.

use cpuraster::inspect::Barycentrics;
use cpuraster::inspect::block::{self, TILE};
use cpuraster::wgsl::StageError;
use cpuraster::{Blend, Cull, DrawStatistics, Frame, Pass, Rasterizer, State};
use texmath::glam::{DVec3, UVec2, Vec2, Vec4};

use crate::fragment::Ask;
use crate::interval::Interval;
use crate::outcome::Shaded;
use crate::raster::coverage::Candidate;
use crate::raster::primitive::Primitive;
use crate::raster::wanted::Wanted;
use crate::trace::Trace;
use crate::trials::Effort;
use crate::{Bounded, Outcome, Replay, Step, Want};

/// What happens at one pixel.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PixelHistory {
    /// The primitives that cover a sample of it or come within snapping distance, in draw order.
    pub events: Vec<Event>,
    /// The values that it may take.
    pub outcomes: Vec<Outcome>,
}

/// One primitive at one pixel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// Its draw's index in the pass.
    pub draw: usize,
    /// Its instance.
    pub instance: u32,
    /// Its index among the draw's triangles, lines or points.
    pub primitive: usize,
    /// What the CPU did with it.
    pub fate: Fate,
    /// How many samples the CPU tested it at.
    pub samples: u32,
    /// Whether a GPU may decide otherwise if it covers some sample here.
    pub is_borderline: bool,
    /// The perspective-correct weights of its corners, at the pixel's centre.
    pub barycentrics: Bounded,
    /// Its interpolated depth at the pixel's centre, in x.
    pub depth: Bounded,
    /// The values that its fragment stage names and samples, in order.
    pub steps: Vec<Step>,
    /// The linear colour that its fragment stage returns.
    pub color: Bounded,
}

/// What became of a primitive at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The wrong side shows.
    Culled,
    /// It passes close by, and covers no sample.
    Missed,
    /// The shader discarded it.
    Discarded,
    /// It failed the depth test.
    Hidden,
    /// It was drawn, and a later opaque one covers the whole pixel.
    Overdrawn,
    /// It was drawn on this many samples.
    Drawn(u32),
}

impl Replay<'_> {
    /// The history of a `pixel` of `frame`. Only the frame's size and format matter.
    pub fn pixel_history(&self, frame: &Frame, pixel: UVec2) -> Result<PixelHistory, StageError> {
        let want = |each| if each == pixel { Want::Outcomes } else { Want::Nothing };
        let outcomes =
            self.pixels(frame, &want, &|_, found| found.to_vec())?.flat_map(|it| it.1).collect();
        let mut two_sided = self.pass.clone();
        for draw in &mut two_sided.draws {
            *draw = draw.with_state(State { cull: Cull::None, ..draw.state() });
        }
        self.in_pool(|| {
            let wanted = Wanted::of(frame.size(), &[pixel]);
            let near = Replay::new(&two_sided, self.precision, self.simd).near(&wanted)?;
            let at_pixel =
                near.iter().flatten().flat_map(|it| it.candidates(pixel / TILE * TILE, &wanted));
            let candidates: Vec<_> = at_pixel.collect();
            let fates = self.fates(&candidates, frame, pixel)?;
            let events = candidates.iter().zip(fates).map(|(at, fate)| self.event(at, fate));
            Ok(PixelHistory { events: events.collect::<Result<_, _>>()?, outcomes })
        })
    }

    /// Asks the rasterizer itself, with a draw for each candidate. Each fate comes with its samples.
    fn fates(
        &self,
        candidates: &[Candidate],
        frame: &Frame,
        pixel: UVec2,
    ) -> Result<Vec<(Fate, u32)>, StageError> {
        let alone = |&Candidate { primitive: found, .. }: &Candidate| {
            self.pass.draws[found.draw]
                .only(found.instance, found.index)
                .with_scissor(pixel, pixel + 1)
        };
        let pass = Pass { draws: candidates.iter().map(alone).collect(), ..*self.pass };
        let mut rasterizer = Rasterizer::new(self.simd).with_statistics();
        rasterizer.try_render(&pass, &mut frame.clone()).map_err(StageError::Runaway)?;

        let samples = block::samples(pass.multisample).len() as u64;
        let mut counts = rasterizer.statistics().iter().zip(&pass.draws);
        let last_cover = counts.rposition(|(counts, draw)| {
            counts.samples_passed == samples && draw.state().blend == Blend::Replace
        });
        let fate = |(index, counts): (usize, &DrawStatistics)| match *counts {
            DrawStatistics { culled: 1.., .. } => Fate::Culled,
            DrawStatistics { fragments_discarded: 1.., .. } => Fate::Discarded,
            DrawStatistics { samples_tested: 0, .. } => Fate::Missed,
            DrawStatistics { samples_passed: 0, .. } => Fate::Hidden,
            _ if Some(index) < last_cover => Fate::Overdrawn,
            DrawStatistics { samples_passed, .. } => Fate::Drawn(samples_passed as u32),
        };
        let counts = rasterizer.statistics().iter().enumerate();
        Ok(counts.map(|each| (fate(each), each.1.samples_tested as u32)).collect())
    }

    fn event(
        &self,
        candidate: &Candidate,
        (fate, samples): (Fate, u32),
    ) -> Result<Event, StageError> {
        let &Primitive { draw, instance, index, ref corners, .. } = candidate.primitive;
        let at_centre = Barycentrics::new(corners, candidate.pixel);
        let depth = Vec4::X * at_centre.over_w(corners.map(|corner| corner.z)).z as f32;
        let shaded =
            self.shade(std::slice::from_ref(candidate), &[0], Ask::Color, Effort::Exhaustive)?;
        let Shaded { nominal, range: Interval { low, high }, .. } = shaded[0];
        let change = Interval { low: low - nominal.into(), high: high - nominal.into() };
        let mut hits = candidate.samples.iter().flatten();
        Ok(Event {
            draw,
            instance,
            primitive: index,
            fate,
            samples,
            is_borderline: hits
                .any(|hit| hit.is_doubtful || hit.may_discard || hit.near_edges.contains(&true)),
            barycentrics: barycentrics(&at_centre, candidate),
            depth: Bounded::exact(depth).widen(Vec4::X * candidate.depth_error),
            steps: self.simd.run(Trace(self, candidate))?,
            color: Bounded::moved(nominal, change).with_slack(),
        })
    }
}

/// The corners' weights, wherever the candidate may move under its pixel.
fn barycentrics(functions: &Barycentrics, candidate: &Candidate) -> Bounded {
    let at = |shift: Vec2| {
        let over_w =
            DVec3::from(functions.edges.map(|edge| edge.dot(shift.as_dvec2().extend(1.0))));
        (over_w / over_w.element_sum()).as_vec3().extend(0.0)
    };
    let (value, Vec2 { x, y }) = (at(Vec2::ZERO), candidate.shift);
    let changes = [[x, y], [x, -y], [-x, y], [-x, -y]].map(|shift| at(shift.into()) - value);
    let [low, high] = [Vec4::min, Vec4::max].map(|end| changes.into_iter().fold(Vec4::ZERO, end));
    Bounded::moved(value, Interval { low: low.into(), high: high.into() })
        .widen(value.abs() * candidate.gain)
}
