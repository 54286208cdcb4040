//! Holding the sums of each region to those of the simulated GPUs.

use std::collections::HashMap;
use std::fmt;

use cpuraster::Frame;
use cpuraster::wgsl::StageError;
use rayon::prelude::*;
use texmath::glam::{IVec2, IVec4, UVec2};

use super::area::{Area, CELL};
use super::bounds::Bounds;
use super::simulate::Simulated;
use super::sums::{CONTRAST, Difference, FEATURES, Features, Observed, Quad, SIGN, Sums};
use crate::Replay;
use crate::margins::EDGE_PARTS;
use crate::scale::steps;

/// How many cells are simulated first. Batches grow, so that neither a wrong frame nor a right one needs many.
const FIRST_BATCH: usize = 64;

/// A region whose pixels each fit their own interval, but whose mean no correct GPU would have.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RegionMiss {
    /// Where it is.
    pub area: Area,
    /// Its pixel that is furthest from the CPU's.
    pub example: UVec2,
    /// What the mean is of: a channel in linear light, the contrast within a 2×2 quad, or the sign of
    /// the change from the CPU's.
    pub feature: &'static str,
    /// The judged frame's mean.
    pub mean: f32,
    /// The least and the greatest that are permitted.
    pub range: [f32; 2],
}

impl fmt::Display for RegionMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { area, feature, mean, range: [low, high], .. } = self;
        write!(
            f,
            "each pixel of {area} may be as it is, but not all together: their mean {feature} is {mean:.4}, \
             and correct GPUs give {low:.4} to {high:.4}"
        )
    }
}

/// The regions of a frame whose pixels are all explained.
pub struct Regions<'a> {
    pub replay: &'a Replay<'a>,
    pub reference: &'a Frame,
    pub judged: &'a Frame,
    /// Why a pixel differs, if by more than rounding.
    pub why: &'a (dyn Fn(UVec2) -> Option<Difference> + Sync),
    /// The CPU's frames with other results in place of the indeterminate values that are accepted.
    pub alternatives: &'a [Frame],
}

/// What the regions' sums show.
#[derive(Default)]
pub struct Found {
    pub miss: Option<RegionMiss>,
    /// The regions that differ visibly, as a correct GPU's might too, with a pixel that shows why.
    pub free: Vec<(Area, UVec2)>,
}

/// A square region, and how it differs.
struct Window {
    area: Area,
    side: u32,
    observed: Observed,
}

impl Window {
    fn bias(&self) -> f32 {
        (0..FEATURES.len())
            .map(|feature| self.observed.bias(feature, self.side))
            .fold(0.0, f32::max)
    }
}

impl Regions<'_> {
    pub fn check(&self) -> Result<Found, StageError> {
        let (mut windows, mut found) = (self.windows(), Found::default());
        // That is no pass, whatever the sums are.
        if let Some(window) = windows.iter().find(|it| it.observed.has_free_area(it.side)) {
            let example = self.furthest(window.area, Difference::frees_areas);
            return Ok(Found { miss: None, free: vec![(window.area, example)] });
        }
        windows.sort_by(|a, b| a.side.cmp(&b.side).then(b.bias().total_cmp(&a.bias())));

        let (mut simulated, mut rest, mut count) = (HashMap::new(), &windows[..], FIRST_BATCH);
        while !rest.is_empty() {
            let (mut cells, mut taken) = (Vec::new(), 0);
            while taken < rest.len() && cells.len() < count {
                let new =
                    rest[taken].area.parts(CELL).filter(|it| !simulated.contains_key(&it.first));
                cells.extend(new);
                taken += 1;
            }
            let drawn = self.replay.simulate(self.reference, &cells)?;
            simulated.extend(drawn.into_iter().map(|(cell, sums)| (cell.first, sums)));
            for window in rest.split_off(..taken).unwrap_or_default() {
                self.judge(window, &simulated, &mut found);
                if found.miss.is_some() {
                    return Ok(found);
                }
            }
            count *= 8;
        }
        Ok(found)
    }

    /// The windows that chance does not account for. Their sides double, and they overlap by half.
    fn windows(&self) -> Vec<Window> {
        let (size, mut windows) = (self.reference.size(), Vec::new());
        let cells = self.cells();
        for side in (0..)
            .map(|level| CELL << level)
            .take_while(|side| side / 2 < size.max_element().max(CELL))
        {
            let stride = (side / 2).max(CELL);
            let grid = (size - 1) / stride + 1;
            let mut sums = vec![Observed::default(); grid.element_product() as usize];
            for &(corner, observed) in &cells {
                let last = corner / stride;
                let first = last.saturating_sub(UVec2::splat(side / stride - 1));
                Area { first, last }
                    .pixels()
                    .for_each(|at| sums[(at.y * grid.x + at.x) as usize] += observed);
            }
            let all = Area { first: UVec2::ZERO, last: grid - 1 }
                .pixels()
                .zip(sums)
                .filter(|it| it.1.count > 0);
            let all = all.map(|(at, observed)| Window {
                area: Area::square(at * stride, side, size),
                side,
                observed,
            });
            windows.extend(all.filter(|it| it.bias() > 1.0 || it.observed.has_free_area(side)));
        }
        windows
    }

    /// The top left pixel of each cell that differs, and how it does.
    fn cells(&self) -> Vec<(UVec2, Observed)> {
        let frame = Area { first: UVec2::ZERO, last: self.reference.size() - 1 };
        let observed = Vec::from_iter(frame.parts(CELL)).into_par_iter().filter_map(|cell| {
            let mut observed = Observed::default();
            for quad in cell
                .parts(2)
                .filter(|quad| quad.corners().into_iter().any(|at| (self.why)(at).is_some()))
            {
                observed.add_quad(
                    &Quad::new(self.reference, quad, |at| self.judged.codes(at)),
                    self.why,
                    |at| self.is_moved_edge(at),
                );
            }
            (observed.count > 0).then_some((cell.first, observed))
        });
        observed.collect()
    }

    /// Whether the two frames have the same edge on opposite sides of a `pixel`, as where it is on a
    /// border between texels or stripes.
    fn is_moved_edge(&self, pixel: UVec2) -> bool {
        let last = self.reference.size() - 1;
        let beside = |frame: &Frame, offset: IVec2| {
            steps(frame.format(), frame.codes(pixel.saturating_add_signed(offset).min(last)))
        };
        let [cpu, judged] = [self.reference, self.judged].map(|it| beside(it, IVec2::ZERO));
        let distance = |a: IVec4, b: IVec4| (a - b).abs().max_element();
        let is_like = |a, b| distance(a, b) * EDGE_PARTS <= distance(cpu, judged);
        [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().any(|way| {
            is_like(judged, beside(self.reference, -way)) && is_like(cpu, beside(self.judged, way))
        })
    }

    fn judge(&self, window: &Window, cells: &HashMap<UVec2, Simulated>, found: &mut Found) {
        let (&Window { area, side, observed }, mut gpus) = (window, Simulated::default());
        for cell in area.parts(CELL) {
            let each = gpus.as_flattened_mut().iter_mut().zip(cells[&cell.first].as_flattened());
            each.for_each(|(sum, &term)| *sum += term);
        }
        let over = |frame: &Frame| Sums::over(self.reference, area, |at| frame.codes(at));
        let bounds = Bounds { gpus, alternatives: self.alternatives.iter().map(over).collect() };
        let (is_accepted, mut is_free) = (2 * observed.accepted > observed.count, false);
        let is_biased = |feature| observed.bias(feature, side) > 1.0;
        for feature in (0..FEATURES.len()).filter(|&feature| is_biased(feature)) {
            let ([low, high], change) =
                (bounds.permitted(&observed, feature), observed.change(feature));
            let is_outside = !(low..=high).contains(&change);
            // Only a pixel that fits its own interval can be a rare event.
            let is_rare = !is_accepted && bounds.is_rare(&observed, feature);
            // A small error shifts a whole hash, which biases the sign of its changes but keeps its contrast.
            let is_unknown_pattern = matches!(feature, CONTRAST | SIGN)
                && (bounds.is_coherent() || !is_biased(CONTRAST));
            if is_outside && !is_rare && !is_unknown_pattern {
                found.miss = Some(self.miss(area, feature, [change, low, high]));
            }
            is_free |= observed.is_visible(feature, side)
                && (is_outside || observed.is_one_sided(feature));
        }
        let is_within = |&(smaller, _): &(Area, UVec2)| area.contains(smaller.first);
        if is_free && !is_accepted && !found.free.iter().any(is_within) {
            found.free.push((area, self.furthest(area, |why| !why.is_accepted())));
        }
    }

    /// `changes` are the observed one, and the least and the greatest that are permitted.
    fn miss(&self, area: Area, feature: usize, changes: [f32; 3]) -> RegionMiss {
        let (mut totals, quads) = (Features::default(), area.parts(2));
        quads
            .clone()
            .for_each(|quad| totals += Quad::new(self.reference, quad, |_| [0; 4]).totals());
        // A contrast counts once for each quad.
        let weight = if feature == CONTRAST { 4.0 } else { 1.0 };
        let pixels = 4.0 * quads.count() as f32;
        let [mean, low, high] = changes.map(|change| (totals[feature] + weight * change) / pixels);
        let example = self.furthest(area, |_| true);
        RegionMiss {
            area,
            example,
            feature: FEATURES[feature],
            mean,
            range: [if feature == CONTRAST { low.max(0.0) } else { low }, high],
        }
    }

    /// The pixel of `area` that is furthest from the CPU's, of those that `count`.
    fn furthest(&self, area: Area, counts: impl Fn(Difference) -> bool) -> UVec2 {
        let steps = |frame: &Frame, pixel| steps(frame.format(), frame.codes(pixel));
        let distance =
            |&at: &UVec2| (steps(self.judged, at) - steps(self.reference, at)).abs().max_element();
        let differing = area.pixels().filter(|&pixel| (self.why)(pixel).is_some_and(&counts));
        differing.max_by_key(distance).expect("the region differs")
    }
}
