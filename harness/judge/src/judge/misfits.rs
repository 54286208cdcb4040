//! The pixels that fit no trial, and are not the GPU's fault.

use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::{Indeterminate, StageError};

use super::state::Judge;
use crate::blame::{Blame, Tag};
use crate::margins::{BLAMED_MISFITS, RARE_OUTCOMES};
use crate::{Cause, ErrorSource, Miss};

impl Judge<'_> {
    /// Looks for what no trial has: a rare outcome of chaos, or an argument that has left its domain.
    pub fn blame_misfits(&mut self) -> Result<(), StageError> {
        let (replay, size) = (self.replay, self.verdict.judged.size());
        let Some(Miss { pixel, .. }) = self.verdict.worst else { return Ok(()) };
        let worst = replay.blame(size, &[pixel])?.remove(0);
        let is_chaotic = |blame: &Blame| {
            self.near_misses.contains(&blame.pixel)
                || blame.fragments.iter().any(|(_, tag)| tag.is_chaotic)
        };
        let near_domain = |tag: Tag| {
            tag.near_domain.map(|line| Site { line, kind: Indeterminate::NearDomain, origin: line })
        };
        let site = self.site(&worst, near_domain);
        if !is_chaotic(&worst) && site.is_none() {
            return Ok(());
        }
        let misfits = self.with_cause(Cause::Unexplained);
        let rare =
            (RARE_OUTCOMES * size.element_product() as f32).min(replay.retried_pixels() as f32);
        if misfits.len() as f32 <= rare.ceil()
            && replay.blame(size, &misfits)?.iter().all(is_chaotic)
        {
            self.verdict.worst = None;
            self.set_causes(&misfits, Cause::Allowed(ErrorSource::Math));
        } else if let Some(site) = site {
            let stride = misfits.len().div_ceil(replay.retried_pixels().min(BLAMED_MISFITS));
            let tried =
                replay.blame(size, &Vec::from_iter(misfits.iter().copied().step_by(stride)))?;
            if tried.iter().all(|blame| self.site(blame, near_domain).is_some()) {
                self.verdict.worst = None;
                self.add_line(site, misfits);
            }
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
