//! Finding the likely mistake in a failed picture from another renderer.
//!
//! A picture holds no stages to compare. So each mistake is made on the CPU, and one is named if that
//! frame then looks like the picture.

mod evidence;
mod gain;
mod geometry;
mod rewrite;
mod search;
mod storage;
mod texturing;
mod time;

use self::search::Search;
use crate::Verdict;
use crate::explain::LikelyMistake;
use crate::render::{Cpu, Shot};

impl Cpu {
    /// The mistake that fits the frame which `verdict` judged, if one does.
    pub(crate) fn likely_mistake(
        &mut self,
        shot: &Shot,
        verdict: &Verdict,
    ) -> Option<LikelyMistake> {
        let mut search = Search::new(self, shot, verdict);
        // The quickest come first.
        geometry::try_shifts(&mut search);
        texturing::try_other_data(&mut search);
        gain::try_gain(&mut search);
        texturing::try_gamma_filtering(&mut search);
        texturing::try_offsets_and_bias(&mut search);
        time::try_other_times(&mut search);
        search.conclusion()
    }
}
