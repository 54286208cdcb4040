//! The pixels that fit no trial, and are not the GPU's fault.

use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::substitution::FileSite;
use cpuraster::wgsl::{Indeterminate, StageError};
use texmath::glam::UVec2;

use super::state::Judge;
use crate::blame::{Blame, Tag};
use crate::margins::{BLAMED_MISFITS, RARE_CLUSTER, RARE_CLUSTER_REACH, RARE_OUTCOMES};
use crate::{Cause, ErrorSource, Miss};

impl Judge<'_> {
    /// Looks for what no trial has: a rare outcome of chaos, or an argument that has left its domain.
    pub fn blame_misfits(&mut self) -> Result<(), StageError> {
        let Some(Miss { pixel, .. }) = self.verdict.worst else { return Ok(()) };
        let worst = self.replay.blame(self.verdict.judged.size(), &[pixel])?.remove(0);
        if self.is_chaotic(&worst) {
            self.excuse_rare_outcomes()?;
        }
        match self.site(&worst, near_domain).filter(|_| self.verdict.worst.is_some()) {
            Some(site) => self.blame_domain(site),
            None => Ok(()),
        }
    }

    fn is_chaotic(&self, blame: &Blame) -> bool {
        self.near_misses.contains(&blame.pixel)
            || blame.fragments.iter().any(|(_, tag)| tag.is_chaotic)
    }

    /// Leaves the misfits to their regions, if they are few and scattered, and all are chaotic.
    fn excuse_rare_outcomes(&mut self) -> Result<(), StageError> {
        let (size, batch) = (self.verdict.judged.size(), self.replay.retried_pixels());
        let most = batch.min((RARE_OUTCOMES * size.element_product() as f32).ceil() as usize);
        let mut misfits = self.with_cause(Cause::Unexplained);
        if misfits.len() > batch {
            // The first misfit has kept the others from their last trials.
            self.verdict.worst = None;
            for pixels in std::mem::take(&mut misfits).chunks(batch) {
                self.retry(pixels)?;
                misfits.extend(pixels.iter().filter(|&&at| self.cause(at) == Cause::Unexplained));
                if misfits.len() > most {
                    break;
                }
            }
        }
        if misfits.len() <= most
            && are_scattered(&misfits)
            && self.replay.blame(size, &misfits)?.iter().all(|it| self.is_chaotic(it))
        {
            self.verdict.worst = None;
            self.set_causes(&misfits, Cause::Allowed(ErrorSource::Math));
        }
        Ok(())
    }

    /// Lays the misfits on a `site` that is near the end of its domain, if each that is tried has one.
    fn blame_domain(&mut self, site: FileSite) -> Result<(), StageError> {
        let misfits = self.with_cause(Cause::Unexplained);
        let stride = misfits.len().div_ceil(self.replay.retried_pixels().min(BLAMED_MISFITS));
        let tried = Vec::from_iter(misfits.iter().copied().step_by(stride));
        let tried = self.replay.blame(self.verdict.judged.size(), &tried)?;
        if tried.iter().all(|blame| self.site(blame, near_domain).is_some()) {
            self.verdict.worst = None;
            self.add_line(site, misfits);
        }
        Ok(())
    }

    /// Lays all that has not been explained on a loop that other rounding has kept from ending.
    pub fn blame_loop(&mut self, path: String, line: u32) {
        let mut pixels = self.with_cause(Cause::Unexplained);
        if pixels.is_empty() {
            pixels.extend(self.verdict.judged.coordinates());
        }
        self.verdict.worst = None;
        self.add_line(
            (path, Site { line, kind: Indeterminate::EndlessLoop, origin: line }),
            pixels,
        );
    }
}

fn are_scattered(pixels: &[UVec2]) -> bool {
    let is_near = |a: UVec2, b: UVec2| a.chebyshev_distance(b) <= RARE_CLUSTER_REACH;
    pixels.iter().all(|&a| pixels.iter().filter(|&&b| is_near(a, b)).count() <= RARE_CLUSTER)
}

fn near_domain(tag: Tag) -> Option<Site> {
    tag.near_domain.map(|line| Site { line, kind: Indeterminate::NearDomain, origin: line })
}
