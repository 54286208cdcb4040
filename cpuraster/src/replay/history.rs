//! The ways in which a sample's candidates can come through coverage and the depth test.
//!
//! A history assumes a side for each edge near the sample, and holds to it. So of two triangles that
//! share an edge exactly one is drawn, and a crack or a double hit is never excused.

use std::ops::Range;

use texmath::glam::{DVec3, UVec2};

use super::coverage::{Candidate, Hit};
use super::nearby::Shape;
use super::{Freedom, Outcome};
use crate::pipeline::block::{self, TILE};
use crate::{Blend, Pass, State};

/// Past this many histories of one sample, they are merged into one that allows all that they do.
/// That bounds the work, and loses only tightness.
const MOST_HISTORIES: usize = 32;

/// The histories of a tile's wanted pixels.
pub struct Histories {
    /// Each refers only to earlier ones. The first is the clear colour.
    layers: Vec<Layer>,
    /// The top layer of each history, sample after sample.
    tops: Vec<usize>,
    /// Each sample's part of those, and what they differ by.
    samples: Vec<(Range<usize>, Freedom)>,
    sample_count: usize,
}

/// What a sample holds.
#[derive(Clone, Copy)]
enum Layer {
    Clear,
    Drawn { candidate: usize, below: usize },
    Either([usize; 2], Freedom),
}

const CLEAR: usize = 0;

#[derive(Clone, Copy, PartialEq)]
struct History {
    top: usize,
    depth: [f32; 2],
    /// The [original](Turn::original) of the candidate whose interpolated depth that is.
    writer: Option<usize>,
    /// A bit for each edge whose side is settled, and the sides.
    settled: u32,
    sides: u32,
}

/// One candidate's coming to one sample.
struct Turn<'a> {
    candidates: &'a [Candidate<'a>],
    index: usize,
    /// The first candidate here with the same corners. A GPU rasterizes the two alike.
    original: usize,
    hit: Hit,
    state: State,
}

/// Working memory for one sample.
#[derive(Default)]
struct Branches {
    current: Vec<History>,
    next: Vec<History>,
    /// The edges that have a bit, with their draw and instance.
    edges: Vec<(DVec3, usize, u32)>,
    /// What coverage forked on, if it did.
    fork: Option<Freedom>,
}

impl Histories {
    /// `candidates` are in draw order, and `pixels` row by row.
    pub fn new(pass: &Pass, candidates: &[Candidate], pixels: &[UVec2]) -> Self {
        let order = by_pixel(candidates);
        let (mut rest, sample_count) = (&order[..], block::samples(pass.multisample).len());

        let mut histories = Self {
            layers: vec![Layer::Clear],
            tops: Vec::new(),
            samples: Vec::new(),
            sample_count,
        };
        let mut branches = Branches::default();
        for &pixel in pixels {
            let here;
            (here, rest) = rest.split_at(
                rest.iter().take_while(|&&index| candidates[index].pixel == pixel).count(),
            );
            for sample in 0..sample_count {
                branches.restart(pass.clear_depth);
                for &index in here {
                    let Candidate { primitive, samples, .. } = &candidates[index];
                    let Some(hit) = samples[sample] else { continue };
                    let is_same =
                        |&&other: &&usize| candidates[other].primitive.corners == primitive.corners;
                    let original =
                        *here.iter().take(MOST_HISTORIES).find(is_same).unwrap_or(&index);
                    let state = pass.draws[primitive.draw].state;
                    branches.advance(
                        &Turn { candidates, index, original, hit, state },
                        &mut histories.layers,
                    );
                }
                histories.push(&branches);
            }
        }
        histories
    }

    fn push(&mut self, branches: &Branches) {
        let start = self.tops.len();
        for history in &branches.current {
            if !self.tops[start..].contains(&history.top) {
                self.tops.push(history.top);
            }
        }
        self.samples.push((start..self.tops.len(), branches.fork.unwrap_or(Freedom::Depth)));
    }

    /// Each layer, if it shows in some history.
    fn shown(&self) -> Vec<Option<Layer>> {
        let mut shown = vec![None; self.layers.len()];
        let mut open = self.tops.clone();
        while let Some(index) = open.pop() {
            match (shown[index].replace(self.layers[index]), self.layers[index]) {
                (None, Layer::Drawn { below, .. }) => open.push(below),
                (None, Layer::Either(both, _)) => open.extend(both),
                _ => {}
            }
        }
        shown
    }

    /// The candidates that show in some history, in order.
    pub fn visible(&self) -> Vec<usize> {
        let drawn = |layer| {
            if let Some(Layer::Drawn { candidate, .. }) = layer { Some(candidate) } else { None }
        };
        let mut visible: Vec<_> = self.shown().into_iter().filter_map(drawn).collect();
        visible.sort_unstable();
        visible.dedup();
        visible
    }

    /// For each sample, the candidate on top in the last history that draws any.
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

impl Turn<'_> {
    /// Whether the depth test may pass in `history`, and whether it may fail.
    fn depth_test(&self, history: &History) -> [bool; 2] {
        let ([near, far], [stored_near, stored_far]) = (self.hit.depth, history.depth);
        let may_be = match self.writer().is_some() && self.writer() == history.writer {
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

impl Branches {
    fn restart(&mut self, depth: f32) {
        self.current.clear();
        self.current.push(History {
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
        let fork = self.fork.unwrap_or(Freedom::Depth);
        let merged = self.current.drain(..).reduce(|a, b| {
            layers.push(Layer::Either([a.top, b.top], fork));
            History {
                top: layers.len() - 1,
                depth: [a.depth[0].min(b.depth[0]), a.depth[1].max(b.depth[1])],
                ..a
            }
        });
        self.current.extend(merged.map(|merged| History {
            writer: None,
            settled: 0,
            sides: 0,
            ..merged
        }));
        self.edges.clear();
    }

    /// Takes every history past one candidate.
    fn advance(&mut self, turn: &Turn, layers: &mut Vec<Layer>) {
        if self.current.len() > MOST_HISTORIES || self.edges.len() + 3 > u32::BITS as usize {
            self.merge(layers);
        }
        let (needed, inside) = self.edge_bits(turn);
        let mut opaque_layer = None;
        for mut history in self.current.drain(..) {
            let mut keep = |history: History| {
                if !self.next.contains(&history) {
                    self.next.push(history);
                }
            };
            let [may_pass, may_fail] = turn.depth_test(&history);
            if !may_pass || (history.sides ^ inside) & history.settled & needed != 0 {
                keep(history);
                continue;
            }

            let open = needed & !history.settled;
            if open != 0 || turn.hit.is_doubtful {
                let is_line = matches!(turn.candidates[turn.index].primitive.shape, Shape::Line(_));
                self.fork = Some(if is_line { Freedom::Line } else { Freedom::Edge });
            }
            for bit in (0..self.edges.len()).map(|edge| 1 << edge).filter(|bit| open & bit != 0) {
                history.settled |= bit;
                keep(History { sides: history.sides | bit & !inside, ..history });
                history.sides |= bit & inside;
            }
            if may_fail || turn.hit.is_doubtful {
                keep(history);
            }

            let mut push = |below| {
                layers.push(Layer::Drawn { candidate: turn.index, below });
                layers.len() - 1
            };
            history.top = match turn.state.blend {
                Blend::Replace => *opaque_layer.get_or_insert_with(|| push(CLEAR)),
                Blend::Alpha => push(history.top),
            };
            if turn.state.depth_write {
                (history.depth, history.writer) = (turn.hit.depth, turn.writer());
            }
            keep(history);
        }
        std::mem::swap(&mut self.current, &mut self.next);
    }

    /// The bits of the candidate's near edges, and the value of each on the triangle's side.
    fn edge_bits(&mut self, turn: &Turn) -> (u32, u32) {
        // Corners that are equal here by chance, in two instances, need not be equal on a GPU.
        let Candidate { primitive, edges, .. } = &turn.candidates[turn.original];
        let (mut needed, mut inside) = (0, 0);
        for (&edge, _) in edges.iter().zip(turn.hit.near_edges).filter(|(_, is_near)| *is_near) {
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
