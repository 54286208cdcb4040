//! A verdict while it is being reached.

use std::collections::HashSet;

use cpuraster::wgsl::ir::Site;
use cpuraster::wgsl::substitution::FileSite;
use rayon::prelude::*;
use texmath::glam::UVec2;

use crate::blame::{Blame, Tag};
use crate::{Cause, Replay, Unportable, Verdict};

pub struct Judge<'a> {
    pub replay: &'a Replay<'a>,
    pub verdict: Verdict,
    /// For each pixel, whether its cause is a [fork](crate::region::Difference::Fork).
    pub is_fork: Vec<bool>,
    /// The misfits that are only a little outside a wide interval.
    pub near_misses: HashSet<UVec2>,
}

impl Judge<'_> {
    pub fn index(&self, pixel: UVec2) -> usize {
        (pixel.y * self.verdict.judged.size().x + pixel.x) as usize
    }

    pub fn cause(&self, pixel: UVec2) -> Cause {
        self.verdict.causes[self.index(pixel)]
    }

    pub fn set_causes(&mut self, pixels: &[UVec2], cause: Cause) {
        for &pixel in pixels {
            let index = self.index(pixel);
            self.verdict.causes[index] = cause;
        }
    }

    pub fn with_cause(&self, cause: Cause) -> Vec<UVec2> {
        self.verdict.judged.coordinates().filter(|&pixel| self.cause(pixel) == cause).collect()
    }

    /// The first site that `find` makes of the tag of a WGSL shader's output.
    pub fn site(&self, blame: &Blame, find: impl Fn(Tag) -> Option<Site>) -> Option<FileSite> {
        blame.fragments.iter().find_map(|&(draw, tag)| {
            let shader = self.replay.pass.draws[draw].program().wgsl()?;
            Some((shader.compiled().file().path.clone(), find(tag)?))
        })
    }

    /// Makes some `pixels` unportable on account of a `site`, unless a comment accepts that.
    pub fn add_line(&mut self, site: FileSite, mut pixels: Vec<UVec2>) {
        pixels.sort_unstable_by_key(|pixel| (pixel.y, pixel.x));
        pixels.dedup();
        let line = Unportable::new(site, pixels);
        if !line.is_accepted(self.replay.pass) {
            self.set_causes(&line.pixels, Cause::Unportable);
            self.verdict.unportable.push(line);
        } else if !self
            .verdict
            .accepted
            .iter()
            .any(|it| (it.line, it.kind) == (line.line, line.kind) && it.path == line.path)
        {
            self.verdict.accepted.push(line);
        }
    }
}

/// Row by row.
pub fn pixels(size: UVec2) -> impl IndexedParallelIterator<Item = UVec2> {
    (0..size.element_product()).into_par_iter().map(move |at| UVec2::new(at % size.x, at / size.x))
}
