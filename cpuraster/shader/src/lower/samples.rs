//! What a fragment stage does about its pixel's samples: centroids, clip distances, and who may store.

use texmath::raster::SAMPLE_OFFSETS;

use super::state::Lowering;
use crate::ir::graph::Term;
use crate::ir::{Input, Op};

/// The coverage of a whole multisampled pixel.
const ALL: u32 = (1 << SAMPLE_OFFSETS.len()) - 1;

/// A varying at some `offset` from where it was taken, by its slopes.
fn moved<'g>(value: Term<'g>, [x, y]: [Term<'g>; 2]) -> Term<'g> {
    let slope = |is_down| value.apply(Op::Derivative { is_down, is_fine: true });
    value + slope(false) * x + slope(true) * y
}

impl<'g> Lowering<'g> {
    /// Whether one invocation stands for several samples.
    fn shares_samples(&self) -> bool {
        self.interface.is_multisampled && !self.interface.is_per_sample
    }

    /// A varying at the first covered sample, unless all are covered.
    pub(super) fn at_centroid(&mut self, value: Term<'g>) -> Term<'g> {
        if !self.shares_samples() {
            return value;
        }
        let coverage = self.receive(Input::Coverage);
        let mut offset = [self.graph.float(0.0); 2];
        for (sample, own) in SAMPLE_OFFSETS.iter().enumerate().rev() {
            let is_bare = (coverage & 1u32 << sample).same_bits(0u32);
            offset = [is_bare.select(offset[0], own.x), is_bare.select(offset[1], own.y)];
        }
        coverage.same_bits(ALL).select(value, moved(value, offset))
    }

    /// A bit for each sample at which no clip distance is negative. A fragment with none is discarded.
    pub(super) fn clip(&mut self) -> Term<'g> {
        let (graph, distances) = (self.graph, self.interface.clip_distances.clone());
        let mut kept = graph.word(u32::MAX);
        if distances.is_empty() {
            return kept;
        }
        for scalar in distances {
            let distance = self.receive(Input::Varying(scalar / 4, scalar % 4));
            if !self.shares_samples() {
                kept = kept.and_not(distance.less_than(0.0));
                continue;
            }
            for (sample, offset) in SAMPLE_OFFSETS.iter().enumerate() {
                let there = moved(distance, offset.to_array().map(|it| graph.float(it)));
                kept = kept.and_not(there.less_than(0.0) & 1u32 << sample);
            }
        }
        graph.push(Op::Or, &[self.discarded, (kept & ALL).same_bits(0u32)], &[self.discarded]);
        self.may_discard = true;
        kept
    }

    /// The lanes whose stores to storage count here: not those of helpers, nor of discarded fragments.
    pub(super) fn may_store(&self) -> Term<'g> {
        match self.coverage {
            Some(coverage) => {
                (!coverage.same_bits(0u32)).and_not(self.graph.variable(Some(self.discarded)))
            }
            None => self.graph.word(u32::MAX),
        }
    }
}
