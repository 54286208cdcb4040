//! The ways in which a sample's candidates can come through coverage and the depth test.
//!
//! A branch assumes a side for each edge near the sample, and holds to it. So of two triangles that
//! share an edge exactly one is drawn, and a crack or a double hit is never excused.

use std::ops::Range;

use cpuraster::inspect::block::{self, TILE};
use cpuraster::{Blend, Pass, State};
use texmath::glam::{DVec3, UVec2};

use super::coverage::{Candidate, Hit};
use super::primitive::Geometry;
use crate::margins::MAX_BRANCHES;
use crate::{ErrorSource, Outcome};

/// The branches of a tile's wanted pixels.
pub struct Branches {
    /// Each refers only to earlier ones. The first is the clear colour.
    layers: Vec<Layer>,
    /// The top layer of each branch, sample after sample.
    tops: Vec<usize>,
    /// Each sample's part of those, and what they differ by.
    samples: Vec<(Range<usize>, ErrorSource)>,
    sample_count: usize,
}

/// What a sample holds.
#[derive(Clone, Copy)]
enum Layer {
    Clear,
    Drawn { candidate: usize, below: usize },
    Either([usize; 2], ErrorSource),
}

const CLEAR: usize = 0;

#[derive(Clone, Copy, PartialEq)]
struct Branch {
    top: usize,
    depth: [f32; 2],
    /// The [original](Arrival::original) of the candidate whose interpolated depth that is.
    writer: Option<usize>,
    /// A bit for each edge whose side is settled, and the sides.
    settled: u32,
    sides: u32,
}

/// One candidate, as it comes to one sample.
struct Arrival<'a> {
    candidates: &'a [Candidate<'a>],
    index: usize,
    /// The first candidate here with the same corners. A GPU rasterizes the two alike.
    original: usize,
    hit: Hit,
    state: State,
}

/// Working memory for one sample.
#[derive(Default)]
struct Search {
    current: Vec<Branch>,
    next: Vec<Branch>,
    /// The edges that have a bit, with their draw and instance.
    edges: Vec<(DVec3, usize, u32)>,
    /// What coverage or a discard forked on, if it did.
    fork: Option<ErrorSource>,
}

impl Branches {
    /// `candidates` are in draw order, and `pixels` row by row.
    pub fn new(pass: &Pass, candidates: &[Candidate], pixels: &[UVec2]) -> Self {
        let order = by_pixel(candidates);
        let (mut rest, sample_count) = (&order[..], block::samples(pass.multisample).len());

        let mut branches = Self {
            layers: vec![Layer::Clear],
            tops: Vec::new(),
            samples: Vec::new(),
            sample_count,
        };
        let mut search = Search::default();
        for &pixel in pixels {
            let here;
            (here, rest) = rest.split_at(
                rest.iter().take_while(|&&index| candidates[index].pixel == pixel).count(),
            );
            for sample in 0..sample_count {
                search.restart(pass.clear_depth);
                for &index in here {
                    let Candidate { primitive, samples, .. } = &candidates[index];
                    let Some(hit) = samples[sample] else { continue };
                    let is_same =
                        |&&other: &&usize| candidates[other].primitive.corners == primitive.corners;
                    let original = *here.iter().take(MAX_BRANCHES).find(is_same).unwrap_or(&index);
                    let state = pass.draws[primitive.draw].state();
                    search.advance(
                        &Arrival { candidates, index, original, hit, state },
                        &mut branches.layers,
                    );
                }
                branches.push(&search);
            }
        }
        branches
    }

    fn push(&mut self, search: &Search) {
        let start = self.tops.len();
        for branch in &search.current {
            if !self.tops[start..].contains(&branch.top) {
                self.tops.push(branch.top);
            }
        }
        self.samples.push((start..self.tops.len(), search.fork.unwrap_or(ErrorSource::Depth)));
    }

    /// Each layer, if it shows in some branch.
    fn shown(&self) -> Vec<Option<Layer>> {
        let mut shown = vec![None; self.layers.len()];
        let mut stack = self.tops.clone();
        while let Some(index) = stack.pop() {
            match (shown[index].replace(self.layers[index]), self.layers[index]) {
                (None, Layer::Drawn { below, .. }) => stack.push(below),
                (None, Layer::Either(both, _)) => stack.extend(both),
                _ => {}
            }
        }
        shown
    }

    /// The candidates that show in some branch, in order.
    pub fn visible(&self) -> Vec<usize> {
        let drawn = |layer| {
            if let Some(Layer::Drawn { candidate, .. }) = layer { Some(candidate) } else { None }
        };
        let mut visible: Vec<_> = self.shown().into_iter().filter_map(drawn).collect();
        visible.sort_unstable();
        visible.dedup();
        visible
    }

    /// For each sample, the candidate on top in the last branch that draws any.
    pub fn on_top(&self) -> impl Iterator<Item = Option<usize>> {
        self.samples.iter().map(|(tops, _)| {
            self.tops[tops.clone()].iter().rev().find_map(|&top| match self.layers[top] {
                Layer::Drawn { candidate, .. } => Some(candidate),
                _ => None,
            })
        })
    }

    /// Calls `visit` for each pixel with the outcomes of each of its samples.
    /// `draw` puts a visible candidate over a backdrop.
    pub fn outcomes(
        &self,
        clear: Outcome,
        draw: impl Fn(Outcome, usize) -> Outcome,
        mut visit: impl FnMut(usize, &[Vec<Outcome>]),
    ) {
        let mut layers: Vec<Outcome> = Vec::with_capacity(self.layers.len());
        for layer in self.shown() {
            layers.push(match layer {
                None | Some(Layer::Clear) => clear,
                Some(Layer::Drawn { candidate, below }) => draw(layers[below], candidate),
                Some(Layer::Either([a, b], fork)) => layers[a].or(Outcome { fork, ..layers[b] }),
            });
        }
        let mut outcomes = vec![Vec::new(); self.sample_count];
        for (pixel, samples) in self.samples.chunks(self.sample_count).enumerate() {
            for (outcomes, (tops, fork)) in outcomes.iter_mut().zip(samples) {
                outcomes.clear();
                outcomes.extend(
                    self.tops[tops.clone()]
                        .iter()
                        .map(|&top| Outcome { fork: *fork, ..layers[top] }),
                );
            }
            visit(pixel, &outcomes);
        }
    }
}

/// The indices of one tile's `candidates`, pixel by pixel and then in draw order, by a counting sort.
fn by_pixel(candidates: &[Candidate]) -> Vec<usize> {
    let place = |pixel: UVec2| (pixel.y % TILE * TILE + pixel.x % TILE) as usize;
    let (mut ends, mut total) = (vec![0; (TILE * TILE) as usize], 0);
    candidates.iter().for_each(|candidate| ends[place(candidate.pixel)] += 1);
    for end in &mut ends {
        (*end, total) = (total, total + *end);
    }
    let mut order = vec![0; total];
    for (index, candidate) in candidates.iter().enumerate() {
        let end = &mut ends[place(candidate.pixel)];
        (order[*end], *end) = (index, *end + 1);
    }
    order
}

impl Arrival<'_> {
    /// Whether the depth test may pass in `branch`, and whether it may fail.
    fn depth_test(&self, branch: &Branch) -> [bool; 2] {
        let ([near, far], [stored_near, stored_far]) = (self.hit.depth, branch.depth);
        let may_be = match self.writer().is_some() && self.writer() == branch.writer {
            true => [false, true, false],
            false => {
                [near < stored_far, near <= stored_far && far >= stored_near, far > stored_near]
            }
        };
        let results = may_be.into_iter().zip(self.state.depth_compare.outcomes());
        [true, false]
            .map(|wanted| results.clone().any(|(may_be, passes)| may_be && passes == wanted))
    }

    fn writer(&self) -> Option<usize> {
        (!self.candidates[self.index].sets_depth).then_some(self.original)
    }
}

impl Search {
    fn restart(&mut self, depth: f32) {
        self.current.clear();
        self.current.push(Branch {
            top: CLEAR,
            depth: [depth; 2],
            writer: None,
            settled: 0,
            sides: 0,
        });
        self.edges.clear();
        self.fork = None;
    }

    fn merge(&mut self, layers: &mut Vec<Layer>) {
        let fork = self.fork.unwrap_or(ErrorSource::Depth);
        let merged = self.current.drain(..).reduce(|a, b| {
            layers.push(Layer::Either([a.top, b.top], fork));
            Branch {
                top: layers.len() - 1,
                depth: [a.depth[0].min(b.depth[0]), a.depth[1].max(b.depth[1])],
                ..a
            }
        });
        self.current.extend(merged.map(|merged| Branch {
            writer: None,
            settled: 0,
            sides: 0,
            ..merged
        }));
        self.edges.clear();
    }

    /// Takes every branch past one candidate.
    fn advance(&mut self, arrival: &Arrival, layers: &mut Vec<Layer>) {
        if self.current.len() > MAX_BRANCHES || self.edges.len() + 3 > u32::BITS as usize {
            self.merge(layers);
        }
        let (needed, inside) = self.edge_bits(arrival);
        let mut opaque_layer = None;
        for mut branch in self.current.drain(..) {
            let mut keep = |branch: Branch| {
                if !self.next.contains(&branch) {
                    self.next.push(branch);
                }
            };
            let [may_pass, may_fail] = arrival.depth_test(&branch);
            if !may_pass || (branch.sides ^ inside) & branch.settled & needed != 0 {
                keep(branch);
                continue;
            }

            let unsettled = needed & !branch.settled;
            if unsettled != 0 || arrival.hit.is_doubtful {
                let is_line =
                    matches!(arrival.candidates[arrival.index].primitive.kind, Geometry::Line(_));
                self.fork = Some(if is_line { ErrorSource::Line } else { ErrorSource::Edge });
            }
            if arrival.hit.may_discard {
                self.fork = self.fork.or(Some(ErrorSource::Math));
            }
            for bit in
                (0..self.edges.len()).map(|edge| 1 << edge).filter(|bit| unsettled & bit != 0)
            {
                branch.settled |= bit;
                keep(Branch { sides: branch.sides | bit & !inside, ..branch });
                branch.sides |= bit & inside;
            }
            if may_fail || arrival.hit.is_doubtful || arrival.hit.may_discard {
                keep(branch);
            }

            let mut push = |below| {
                layers.push(Layer::Drawn { candidate: arrival.index, below });
                layers.len() - 1
            };
            branch.top = match arrival.state.blend {
                Blend::Replace => *opaque_layer.get_or_insert_with(|| push(CLEAR)),
                Blend::Alpha => push(branch.top),
            };
            if arrival.state.depth_write {
                (branch.depth, branch.writer) = (arrival.hit.depth, arrival.writer());
            }
            keep(branch);
        }
        std::mem::swap(&mut self.current, &mut self.next);
    }

    /// The bits of the candidate's near edges, and the value of each on the triangle's side.
    fn edge_bits(&mut self, arrival: &Arrival) -> (u32, u32) {
        // Corners that are equal here by chance, in two instances, need not be equal on a GPU.
        let Candidate { primitive, edges, .. } = &arrival.candidates[arrival.original];
        let (mut needed, mut inside) = (0, 0);
        for (&edge, _) in edges.iter().zip(arrival.hit.near_edges).filter(|(_, is_near)| *is_near) {
            let is_positive = edge.x > 0.0 || edge.x == 0.0 && edge.y > 0.0;
            let key = (if is_positive { edge } else { -edge }, primitive.draw, primitive.instance);
            let bit = self.edges.iter().position(|known| *known == key).unwrap_or_else(|| {
                self.edges.push(key);
                self.edges.len() - 1
            });
            needed |= 1 << bit;
            inside |= u32::from(is_positive) << bit;
        }
        (needed, inside)
    }
}
