//! One value of the fragment stage, at every pixel.

use texmath::glam::{UVec2, Vec4};

use super::history::Histories;
use super::shading::{self, Ask};
use super::tape::Effort;
use super::wanted::Wanted;
use super::{Precision, Replay};
use crate::Pass;

impl Replay<'_> {
    /// The value of this [`name`](crate::Context::name), or with none the depth in x, at each pixel's
    /// centre, row by row. It is that of the last fragment drawn there, and nothing is blended.
    /// It is 0 where the shader has no such value, and NaN where nothing is drawn.
    pub fn picture(&self, size: UVec2, name: Option<&str>) -> Vec<Vec4> {
        let pass = Pass { multisample: false, ..self.pass.clone() };
        let exact = Replay { pass: &pass, precision: &Precision::default(), ..*self };
        let wanted = Wanted::new(size, |_| true);
        let drawn = exact.tiles(&wanted, |tile, pixels| {
            let candidates = tile.candidates(pixels, Effort::Quick);
            let histories = Histories::new(&pass, &candidates, pixels);
            let mut shown: Vec<_> = histories.on_top().flatten().collect();
            shown.sort_unstable();

            let named = name.map(|_| {
                shading::shade_or_watch(
                    &exact,
                    &candidates,
                    &shown,
                    Ask::Color,
                    Effort::Quick,
                    name,
                )
            });
            let value = |(index, &candidate): (usize, &usize)| {
                let candidate = &candidates[candidate];
                let depth =
                    candidate.samples[0].map_or(0.0, |hit| hit.depth[0].midpoint(hit.depth[1]));
                (
                    candidate.pixel,
                    named.as_ref().map_or(Vec4::X * depth, |named| named[index].nominal),
                )
            };
            shown.iter().enumerate().map(value).collect()
        });
        let mut picture = vec![Vec4::NAN; size.element_product() as usize];
        for (pixel, value) in drawn {
            picture[(pixel.y * size.x + pixel.x) as usize] = value;
        }
        picture
    }
}
