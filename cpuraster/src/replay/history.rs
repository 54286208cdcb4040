//! The ways in which a sample's candidates can come through coverage and the depth test.
//!
//! A history assumes a side for each edge near the sample, and holds to it. So of two
//! triangles that share an edge exactly one is drawn, and a crack or a double hit is never excused.

use texmath::glam::{DVec3, UVec2};

use super::coverage::{Candidate, Hit};
use super::nearby::Shape;
use super::{Freedom, Outcome};
use crate::pipeline::block;
use crate::{Blend, Pass, State};

/// Past this many histories of one sample, sides are forgotten and blended layers become optional.
/// That keeps the work bounded, and loses only tightness.
const MOST_HISTORIES: usize = 32;

/// The histories of a tile's wanted pixels.
pub struct Histories {
    layers: Vec<Layer>,
    /// The top layer of each history, sample after sample. `None` is the clear colour.
    tops: Vec<Option<usize>>,
    /// Each sample's part of those, and what they differ by.
    samples: Vec<(std::ops::Range<usize>, Freedom)>,
    sample_count: usize,
}

/// A candidate that was drawn, over what it was blended with.
#[derive(Clone, Copy)]
struct Layer {
    candidate: usize,
    below: Option<usize>,
    is_optional: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct History {
    top: Option<usize>,
    depth: [f32; 2],
    /// A bit for each edge whose side is settled, and the sides.
    settled: u32,
    sides: u32,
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
        let mut order: Vec<_> = (0..candidates.len()).collect();
        order.sort_by_cached_key(|&index| (candidates[index].pixel.y, candidates[index].pixel.x));
        let (mut rest, sample_count) = (&order[..], block::samples(pass.multisample).len());

        let mut histories =
            Self { layers: Vec::new(), tops: Vec::new(), samples: Vec::new(), sample_count };
        let mut branches = Branches::default();
        for &pixel in pixels {
            let here;
            (here, rest) = rest.split_at(
                rest.iter().take_while(|&&index| candidates[index].pixel == pixel).count(),
            );
            for sample in 0..sample_count {
                branches.restart(pass.clear_depth);
                for &index in here {
                    let candidate = &candidates[index];
                    if let Some(hit) = candidate.samples[sample] {
                        let state = pass.draws[candidate.primitive.draw].state;
                        branches.advance(state, candidate, hit, index, &mut histories.layers);
                    }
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

    /// The candidates that show in some history, in order.
    pub fn visible(&self) -> Vec<usize> {
        let layers = self.tops.iter().flat_map(|&top| self.stack(top));
        let mut visible: Vec<_> = layers.map(|layer| layer.candidate).collect();
        visible.sort_unstable();
        visible.dedup();
        visible
    }

    /// The outcome of each history of one `sample` of the pixel at `index`. `draw` puts a candidate over a backdrop.
    pub fn outcomes(
        &self,
        index: usize,
        sample: usize,
        clear: Outcome,
        draw: impl Fn(Outcome, usize) -> Outcome,
    ) -> impl Iterator<Item = Outcome> {
        let (tops, fork) = self.samples[index * self.sample_count + sample].clone();
        let mut stack = Vec::new();
        self.tops[tops].iter().map(move |&top| {
            stack.extend(self.stack(top));
            let outcome =
                stack.drain(..).rev().fold(clear, |backdrop, layer| match layer.is_optional {
                    true => backdrop.or(draw(backdrop, layer.candidate)),
                    false => draw(backdrop, layer.candidate),
                });
            Outcome { fork, ..outcome }
        })
    }

    /// The layers from `top` down.
    fn stack(&self, top: Option<usize>) -> impl Iterator<Item = Layer> {
        let layer = |index: Option<usize>| Some(self.layers[index?]);
        std::iter::successors(layer(top), move |above| layer(above.below))
    }
}

impl Branches {
    fn restart(&mut self, depth: f32) {
        self.current.clear();
        self.current.push(History { top: None, depth: [depth; 2], settled: 0, sides: 0 });
        self.edges.clear();
        self.fork = None;
    }

    /// Takes every history past one candidate.
    fn advance(
        &mut self,
        state: State,
        candidate: &Candidate,
        hit: Hit,
        index: usize,
        layers: &mut Vec<Layer>,
    ) {
        let is_crowded =
            self.current.len() > MOST_HISTORIES || self.edges.len() + 3 > u32::BITS as usize;
        let has_near_edges = hit.near_edges.contains(&true);
        let is_doubtful = hit.is_doubtful || is_crowded && has_near_edges;
        let (needed, inside) = if is_crowded { (0, 0) } else { self.edge_bits(candidate, hit) };

        let mut opaque_layer = None;
        for mut history in self.current.drain(..) {
            let mut keep = |history: History| {
                if !self.next.contains(&history) {
                    self.next.push(history);
                }
            };
            if is_crowded {
                (history.settled, history.sides) = (0, 0);
            }
            let ([near, far], [stored_near, stored_far]) = (hit.depth, history.depth);
            let may_be =
                [near < stored_far, near <= stored_far && far >= stored_near, far > stored_near];
            let mut results = may_be.into_iter().zip(state.depth_compare.outcomes());
            let may_pass = results.clone().any(|(may_be, passes)| may_be && passes);
            let may_fail = results.any(|(may_be, passes)| may_be && !passes);
            if !may_pass || (history.sides ^ inside) & history.settled & needed != 0 {
                keep(history);
                continue;
            }

            let open = needed & !history.settled;
            if open != 0 || is_doubtful {
                let is_line = matches!(candidate.primitive.shape, Shape::Line(_));
                self.fork = Some(if is_line { Freedom::Line } else { Freedom::Edge });
            }
            for bit in (0..self.edges.len()).map(|edge| 1 << edge).filter(|bit| open & bit != 0) {
                history.settled |= bit;
                keep(History { sides: history.sides | bit & !inside, ..history });
                history.sides |= bit & inside;
            }

            let may_miss = may_fail || is_doubtful;
            let is_optional = may_miss && is_crowded && state.blend != Blend::Replace;
            if may_miss && !is_optional {
                keep(history);
            }
            let mut push = |below| {
                layers.push(Layer { candidate: index, below, is_optional });
                layers.len() - 1
            };
            history.top = Some(match state.blend {
                Blend::Replace => *opaque_layer.get_or_insert_with(|| push(None)),
                Blend::Alpha => push(history.top),
            });
            if state.depth_write {
                history.depth = if is_optional {
                    [near.min(stored_near), far.max(stored_far)]
                } else {
                    [near, far]
                };
            }
            keep(history);
        }
        std::mem::swap(&mut self.current, &mut self.next);
    }

    /// The bits of the candidate's near edges, and the value of each on the triangle's side.
    fn edge_bits(&mut self, candidate: &Candidate, hit: Hit) -> (u32, u32) {
        // Only within one instance is a GPU bound to compute equal positions equally.
        let (draw, instance) = (candidate.primitive.draw, candidate.primitive.instance);
        let (mut needed, mut inside) = (0, 0);
        for (edge, _) in
            candidate.edges.into_iter().zip(hit.near_edges).filter(|(_, is_near)| *is_near)
        {
            let is_positive = edge.x > 0.0 || edge.x == 0.0 && edge.y > 0.0;
            let key = (if is_positive { edge } else { -edge }, draw, instance);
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
