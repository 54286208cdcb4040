//! Judging pixels together, and naming what leaves an area free.

use std::collections::BTreeMap;

use cpuraster::Frame;
use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::{Indeterminate, StageError};
use texmath::glam::UVec2;

use super::state::Judge;
use crate::blame::Tag;
use crate::region::{Difference, Regions};
use crate::{Cause, ErrorSource, Unchecked, Unportable, Verdict};

impl Judge<'_> {
    /// Holds the pixels that may be far from the CPU's to their regions' sums.
    pub fn judge_regions(&mut self, alternatives: &[Frame]) -> Result<(), StageError> {
        let (replay, Verdict { reference, judged, .. }) = (self.replay, &self.verdict);
        let why = &|pixel| self.why(pixel);
        let found = Regions { replay, reference, judged, why, alternatives }.check()?;
        if let Some(miss) = found.miss {
            let differing: Vec<_> = miss.area.pixels().filter(|&at| why(at).is_some()).collect();
            self.set_causes(&differing, Cause::Unexplained);
            self.verdict.region = Some(miss);
            return Ok(());
        }

        let examples: Vec<_> = found.free.iter().map(|&(_, example)| example).collect();
        let mut magnified = BTreeMap::<_, Vec<_>>::new();
        for blame in replay.blame(reference.size(), &examples)? {
            let why = self.why(blame.pixel).expect("an example differs");
            let (area, _) =
                *found.free.iter().find(|it| it.1 == blame.pixel).expect("it was asked for");
            let magnifier = |tag: Tag| {
                let (line, kind) = (tag.magnifier?, Indeterminate::MagnifiedRounding);
                Some(Site { line, kind, origin: tag.origin? })
            };
            match self.site(&blame, magnifier).filter(|_| why.is_shading()) {
                Some(site) => magnified
                    .entry(site)
                    .or_default()
                    .extend(area.pixels().filter(|&at| self.why(at).is_some())),
                None => {
                    _ = self
                        .verdict
                        .unchecked
                        .get_or_insert_with(|| Unchecked::new(area, why, &blame))
                }
            }
        }
        magnified.into_iter().for_each(|(site, pixels)| self.add_line(site, pixels));
        Ok(())
    }

    fn why(&self, pixel: UVec2) -> Option<Difference> {
        match self.cause(pixel) {
            Cause::Identical | Cause::Allowed(ErrorSource::Rounding) => None,
            Cause::Allowed(source) if self.is_fork[self.index(pixel)] => {
                Some(Difference::Fork(source))
            }
            Cause::Allowed(source) => Some(Difference::Color(source)),
            _ => Some(Difference::Accepted {
                is_noise: self.verdict.accepted.iter().all(Unportable::is_noise),
            }),
        }
    }
}
