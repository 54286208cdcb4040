//! Replaying the wanted pixels of one tile, each with the least effort that settles it.

use std::cmp::Reverse;

use cpuraster::FrameFormat;
use cpuraster::inspect::block::TILE;
use cpuraster::wgsl::StageError;
use texmath::glam::UVec2;
use texmath::lanes::WIDTH;

use crate::fragment::Ask;
use crate::margins::{MAX_LOOSE_LAYERS, NARROW_STEPS, NEAR_MISS_STEPS};
use crate::outcome::ColorTarget;
use crate::raster::branches::Branches;
use crate::raster::coverage::Candidate;
use crate::raster::primitive::Primitive;
use crate::raster::wanted::Wanted;
use crate::trials::Effort;
use crate::{Outcome, Replay};

/// How many pixels are replayed together. Their fragments stay in the second-level cache.
pub const STRIP: usize = 1024;

/// What is wanted of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Want {
    /// It is not replayed.
    Nothing,
    /// Whether these [codes](cpuraster::Frame::codes) are permitted. That is many times quicker, since
    /// its outcomes may be narrower if they admit the codes, or if another pixel does not fit either.
    Fit([u16; 4]),
    /// How wide its outcomes are, and whether any codes that are given are permitted. A narrow outcome
    /// gets no joint trials unless the codes need them.
    Measure(Option<[u16; 4]>),
    /// Its whole outcomes.
    Outcomes,
}

pub struct ReplayTile<'a> {
    pub replay: &'a Replay<'a>,
    /// The frame's.
    pub size: UVec2,
    pub origin: UVec2,
    /// Those that touch it, in draw order.
    pub primitives: Vec<&'a Primitive>,
    /// Those that are wanted, row by row.
    pub pixels: Vec<UVec2>,
}

/// The index of a pixel that fits none of its outcomes, and by how many steps. The furthest sorts first.
pub type Misfit = (Reverse<u16>, usize);

/// Takes the outcomes of the pixel at some index. It may be given wider ones later.
pub type Visit<'a> = dyn FnMut(usize, &[Outcome]) + 'a;

/// One tile's pixels on their way through the efforts.
pub struct Sieve<'a> {
    pub tile: &'a ReplayTile<'a>,
    pub format: FrameFormat,
    pub want: &'a dyn Fn(UVec2) -> Want,
    pub visit: &'a mut Visit<'a>,
    /// The measured pixels that single trials have found to be wide.
    pub wide: Vec<usize>,
}

impl Sieve<'_> {
    /// Visits every pixel. Returns those that do not fit after a thorough try of the furthest.
    pub fn first_pass(&mut self) -> Result<Vec<Misfit>, StageError> {
        let wanted = |is_it: fn(Want) -> bool| -> Vec<_> {
            let all = self.tile.pixels.iter().enumerate();
            all.filter_map(|(index, &pixel)| is_it((self.want)(pixel)).then_some(index)).collect()
        };
        let fitted = wanted(|want| matches!(want, Want::Fit(_)));
        let measured = wanted(|want| matches!(want, Want::Measure(_)));
        self.run(wanted(|want| want == Want::Outcomes), Effort::Exhaustive)?;
        let mut misfits = self.run(measured, Effort::Standard)?;
        let wide = std::mem::take(&mut self.wide);
        misfits.retain(|(_, index)| !wide.contains(index));
        misfits.extend(self.run(wide, Effort::Thorough)?);
        misfits.extend(self.run(fitted, Effort::Quick)?);

        let (near, far): (Vec<_>, Vec<_>) =
            misfits.into_iter().partition(|(Reverse(steps), _)| *steps <= NEAR_MISS_STEPS);
        let near = self.run(indices(&near), Effort::Standard)?;
        self.retry([far, near].concat(), &[Effort::Standard, Effort::Thorough])
    }

    /// Takes `misfits` through some `efforts`, the furthest first, until one comes through them all.
    /// Returns that one, and those that are left.
    pub fn retry(
        &mut self,
        mut misfits: Vec<Misfit>,
        efforts: &[Effort],
    ) -> Result<Vec<Misfit>, StageError> {
        misfits.sort_unstable();
        // Batches grow, so that neither a wrong frame nor a right one needs many.
        let (mut rest, mut count) = (&misfits[..], WIDTH);
        while !rest.is_empty() {
            let mut batch = rest.split_off(..count.min(rest.len())).unwrap_or_default().to_vec();
            for &effort in efforts {
                batch = self.run(indices(&batch), effort)?;
            }
            if !batch.is_empty() {
                return Ok([&batch, rest].concat());
            }
            count *= 2;
        }
        Ok(Vec::new())
    }

    /// Gives all `misfits` every trial.
    pub fn settle(&mut self, misfits: &[Misfit]) -> Result<Vec<Misfit>, StageError> {
        let left = self.run(indices(misfits), Effort::Thorough)?;
        self.run(indices(&left), Effort::Exhaustive)
    }

    /// Visits the `chosen` pixels, and returns those that do not fit.
    fn run(&mut self, mut chosen: Vec<usize>, effort: Effort) -> Result<Vec<Misfit>, StageError> {
        chosen.sort_unstable();
        let mut misfits = Vec::new();
        for strip in chosen.chunks(STRIP) {
            let pixels = Vec::from_iter(strip.iter().map(|&index| self.tile.pixels[index]));
            self.tile.outcomes(&pixels, self.format, effort, &mut |place, outcomes| {
                let want = (self.want)(pixels[place]);
                let is_wide = |it: &Outcome| it.distance_across() > NARROW_STEPS;
                if matches!(want, Want::Measure(_)) && outcomes.iter().any(is_wide) {
                    self.wide.push(strip[place]);
                }
                if let Want::Fit(codes) | Want::Measure(Some(codes)) = want
                    && let Some(steps @ 1..) = outcomes.iter().map(|it| it.distance(codes)).min()
                {
                    misfits.push((Reverse(steps), strip[place]));
                }
                (self.visit)(strip[place], outcomes);
            })?;
        }
        Ok(misfits)
    }
}

fn indices(misfits: &[Misfit]) -> Vec<usize> {
    misfits.iter().map(|&(_, index)| index).collect()
}

impl<'a> ReplayTile<'a> {
    /// Whether so many primitives may move so far that following them all would take too long.
    pub fn is_capped(&self) -> bool {
        let loose = self.primitives.iter().map(|it| u64::from(it.loose_area(self.origin)));
        let pixels = (self.size - self.origin).min(UVec2::splat(TILE)).element_product();
        loose.sum::<u64>() > u64::from(MAX_LOOSE_LAYERS * pixels)
    }

    /// The fragments that may be rasterized at some pixels.
    pub fn rasterized(&self, pixels: &[UVec2]) -> Vec<Candidate<'a>> {
        let wanted = Wanted::in_one_tile(self.size, self.origin, pixels);
        let mut candidates = Vec::with_capacity(2 * pixels.len());
        for primitive in &self.primitives {
            primitive.candidates(self.origin, &wanted).for_each(|found| candidates.push(found));
        }
        candidates
    }

    /// The same, with what their shaders may discard or do to depth.
    pub fn candidates(
        &self,
        pixels: &[UVec2],
        effort: Effort,
    ) -> Result<Vec<Candidate<'a>>, StageError> {
        let (draws, mut candidates) = (&self.replay.pass.draws, self.rasterized(pixels));
        let tests_late =
            |index: &usize| draws[candidates[*index].primitive.draw].needs().tests_late();
        let late: Vec<_> = (0..candidates.len()).filter(tests_late).collect();
        for (index, tests) in
            late.iter().zip(self.replay.shade(&candidates, &late, Ask::Tests, effort)?)
        {
            candidates[*index].apply(tests.range);
        }
        Ok(candidates)
    }

    fn outcomes(
        &self,
        pixels: &[UVec2],
        format: FrameFormat,
        effort: Effort,
        visit: &mut Visit,
    ) -> Result<(), StageError> {
        let replay @ &Replay { pass, precision, .. } = self.replay;
        let output = ColorTarget { format, precision };
        if self.is_capped() {
            (0..pixels.len()).for_each(|index| visit(index, &[output.anything()]));
            return Ok(());
        }
        let candidates = self.candidates(pixels, effort)?;
        let branches = Branches::new(pass, &candidates, pixels);
        let visible = branches.visible();
        let colors = replay.shade(&candidates, &visible, Ask::Color, effort)?;
        let mut places = vec![0; candidates.len()];
        visible.iter().enumerate().for_each(|(place, &candidate)| places[candidate] = place);
        let draw = |backdrop, candidate: usize| {
            let blend = pass.draws[candidates[candidate].primitive.draw].state().blend;
            output.draw(backdrop, &colors[places[candidate]], blend)
        };
        branches.outcomes(output.clear(pass.clear_color), draw, |index, samples| match samples {
            [only] => visit(index, only),
            several => visit(index, &output.resolve(several)),
        });
        Ok(())
    }
}
