//! Drawing some cells of a frame as several correct GPUs might.

use cpuraster::Frame;
use cpuraster::inspect::block::TILE;
use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::{LANES, Purpose};
use texmath::glam::{UVec2, Vec4};
use texmath::lanes::{Kernel, Lanes, outlined};

use super::area::{Area, CELL};
use super::sums::Sums;
use crate::fragment::{by_draw, rows, tests};
use crate::inputs::TrialInputs;
use crate::interval::{Attribution, Interval};
use crate::margins::SIMULATED_GPUS;
use crate::outcome::{ColorTarget, Shaded};
use crate::raster::branches::Branches;
use crate::raster::coverage::Candidate;
use crate::raster::scheme::Scheme;
use crate::raster::wanted::Wanted;
use crate::tile::{ReplayTile, STRIP};
use crate::trials::{Engine, Plan};
use crate::{Outcome, Replay};

/// For each GPU, the sums with all that it leaves open, such as a tie in depth, at its darkest and its brightest.
pub type Simulated = [[Sums; 2]; SIMULATED_GPUS];

/// One fragment on each GPU: its colour, and what [`Candidate::apply`] takes.
type Outputs = [[Vec4; 2]; SIMULATED_GPUS];

impl Replay<'_> {
    /// How each GPU would differ from the CPU's frame in each of some `cells`.
    pub(crate) fn simulate(
        &self,
        reference: &Frame,
        cells: &[Area],
    ) -> Result<Vec<(Area, Simulated)>, StageError> {
        let pixels: Vec<_> = cells.iter().flat_map(|cell| cell.pixels()).collect();
        self.each_tile(&Wanted::of(reference.size(), &pixels), &|tile| {
            let place = |pixel: UVec2| (pixel.y % TILE * TILE + pixel.x % TILE) as usize;
            let mut frames = vec![[[[0; 4]; 2]; SIMULATED_GPUS]; (TILE * TILE) as usize];
            for strip in tile.pixels.chunks(STRIP) {
                let output = ColorTarget { format: reference.format(), precision: self.precision };
                draw(tile, strip, output, &mut |gpu, pixel, Outcome { low, high, .. }| {
                    frames[place(pixel)][gpu] = [low, high];
                })?;
            }
            let corners = tile.pixels.iter().filter(|&&pixel| pixel % CELL == UVec2::ZERO);
            let simulated = corners.map(|&corner| {
                let cell = Area::square(corner, CELL, tile.size);
                let sums = |gpu: usize, end: usize| {
                    Sums::over(reference, cell, |at| frames[place(at)][gpu][end])
                };
                (cell, std::array::from_fn(|gpu| [sums(gpu, 0), sums(gpu, 1)]))
            });
            Ok(simulated.collect())
        })
    }
}

/// Gives `visit` what each GPU draws at each of some `pixels`.
fn draw(
    tile: &ReplayTile,
    pixels: &[UVec2],
    output: ColorTarget,
    visit: &mut dyn FnMut(usize, UVec2, Outcome),
) -> Result<(), StageError> {
    let (replay @ &Replay { pass, .. }, gpus) = (tile.replay, 0..SIMULATED_GPUS);
    if tile.is_capped() {
        gpus.for_each(|gpu| pixels.iter().for_each(|&at| visit(gpu, at, output.anything())));
        return Ok(());
    }
    let candidates = unhidden(tile, pixels);
    let mut outputs = Vec::with_capacity(candidates.len());
    for (draw, members) in by_draw(&candidates, &Vec::from_iter(0..candidates.len())) {
        let (candidates, outputs) = (&candidates, &mut outputs);
        replay.simd.run(Shade { replay, draw, candidates, members, outputs })?;
    }
    for gpu in gpus {
        let (scheme, mut fragments, mut colors) = (Scheme::new(gpu), Vec::new(), Vec::new());
        for (&candidate, outputs) in candidates.iter().zip(&outputs) {
            let (mut fragment, [color, tests]) = (scheme.rasterize(candidate), outputs[gpu]);
            fragment.apply(Interval::point(tests.into()));
            if fragment.samples.iter().any(Option::is_some) {
                fragments.push(fragment);
                colors.push(color);
            }
        }
        let draw = |backdrop, index: usize| {
            let nominal = colors[index];
            let color = Shaded {
                nominal,
                range: Interval::point(nominal.into()),
                attribution: Attribution::none(),
            };
            output.draw(backdrop, &color, pass.draws[fragments[index].primitive.draw].state().blend)
        };
        let branches = Branches::new(pass, &fragments, pixels);
        branches.outcomes(output.clear(pass.clear_color), draw, |index, samples| {
            let all = match samples {
                [only] => only.iter().copied().reduce(Outcome::or),
                several => output.resolve(several).into_iter().reduce(Outcome::or),
            };
            visit(gpu, pixels[index], all.expect("a pixel has an outcome"));
        });
    }
    Ok(())
}

/// The fragments that may show, whatever their shaders discard or do to depth.
fn unhidden<'a>(tile: &ReplayTile<'a>, pixels: &[UVec2]) -> Vec<Candidate<'a>> {
    let (pass, candidates) = (tile.replay.pass, tile.rasterized(pixels));
    let mut doubted = candidates.clone();
    for candidate in &mut doubted {
        let needs = pass.draws[candidate.primitive.draw].needs();
        let most = Vec4::new(needs.tests_late().into(), needs.depth.into(), 1.0, 0.0);
        candidate.apply(Interval { low: Vec4::ZERO.into(), high: most.into() });
    }
    let visible = Branches::new(pass, &doubted, pixels).visible();
    visible.into_iter().map(|index| candidates[index]).collect()
}

struct Shade<'a> {
    replay: &'a Replay<'a>,
    draw: usize,
    candidates: &'a [Candidate<'a>],
    members: &'a [usize],
    outputs: &'a mut Vec<Outputs>,
}

impl Kernel for Shade<'_> {
    type Output = Result<(), StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { replay, draw, candidates, members, outputs } = self;
        let (stage, needs) =
            (&replay.fragment_stage(draw, Purpose::Replay)?, replay.pass.draws[draw].needs());
        let mut engine = Engine::<F>::new(stage, replay.precision, Plan::for_simulation(stage));
        let mut inputs = TrialInputs::new(*needs);
        for members in members.chunks(inputs.fragments.capacity()) {
            inputs.set::<F>(candidates, members);
            let mut machine = inputs.load(&mut engine);
            machine.run(replay.simd, LANES, Some(&mut engine))?;
            let (first, mut banks) = (outputs.len(), machine.banks());
            outputs.resize(first + members.len(), Default::default());
            for (gpu, trial) in engine.plan.joint.clone().enumerate() {
                let (registers, lane) = banks.vector(trial);
                let [colors, tests] = outlined!([
                    rows::<F>(registers.get4(&stage.code.outputs, lane)),
                    rows::<F>(tests(&stage.code, needs.depth, &registers, lane)),
                ]);
                for (output, &lane) in outputs[first..].iter_mut().zip(&inputs.fragments.lanes) {
                    output[gpu] = [colors[lane], tests[lane]];
                }
            }
        }
        Ok(())
    }
}
