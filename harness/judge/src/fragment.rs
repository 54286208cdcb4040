//! Replaying the fragment stage of candidates.

use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::{Code, LANES, Purpose, Registers, is_set};
use texmath::glam::Vec4;
use texmath::lanes::{Kernel, Lanes, Mask, Vector4, WIDTH, outlined};

use crate::inputs::TrialInputs;
use crate::interval::{Attribution, Interval};
use crate::outcome::Shaded;
use crate::raster::coverage::Candidate;
use crate::trials::{Effort, Engine, Plan, Tally};
use crate::{ErrorSource, Replay};

/// Which output is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    Color,
    /// What [`Candidate::apply`] takes.
    Tests,
}

impl Replay<'_> {
    /// The output of each of the `members` of `candidates`, which are in draw order.
    pub(crate) fn shade(
        &self,
        candidates: &[Candidate],
        members: &[usize],
        ask: Ask,
        effort: Effort,
    ) -> Result<Vec<Shaded>, StageError> {
        let mut results = Vec::with_capacity(members.len());
        for (draw, members) in by_draw(candidates, members) {
            let results = &mut results;
            self.simd.run(FragmentTrials {
                replay: self,
                draw,
                candidates,
                members,
                ask,
                effort,
                results,
            })?;
        }
        Ok(results)
    }
}

/// Each draw, and its run of `members`.
pub fn by_draw<'a>(
    candidates: &[Candidate],
    members: &'a [usize],
) -> impl Iterator<Item = (usize, &'a [usize])> {
    let draw = |member: &usize| candidates[*member].primitive.draw;
    members.chunk_by(move |a, b| draw(a) == draw(b)).map(move |run| (draw(&run[0]), run))
}

struct FragmentTrials<'a> {
    replay: &'a Replay<'a>,
    draw: usize,
    candidates: &'a [Candidate<'a>],
    members: &'a [usize],
    ask: Ask,
    effort: Effort,
    results: &'a mut Vec<Shaded>,
}

impl Kernel for FragmentTrials<'_> {
    type Output = Result<(), StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self { replay, draw, candidates, members, ask, effort, results } = self;
        let (stage, needs) =
            (&replay.fragment_stage(draw, Purpose::Replay)?, replay.pass.draws[draw].needs());
        let engine = |round| {
            Engine::<F>::new(stage, replay.precision, Plan::for_fragments(stage, effort, round))
        };
        let (mut engines, mut inputs) =
            (Vec::from_iter((0..effort.rounds()).map(engine)), TrialInputs::new(*needs));
        let output = |registers: &Registers, lane| {
            outlined!(match ask {
                Ask::Color => registers.get4(&stage.code.outputs, lane),
                Ask::Tests => tests(&stage.code, needs.depth, registers, lane),
            })
        };
        for members in members.chunks(inputs.fragments.capacity()) {
            inputs.set::<F>(candidates, members);
            let mut result = None::<(Vector4<F>, Tally<F>)>;
            for engine in &mut engines {
                let mut machine = inputs.load(engine);
                machine.run(replay.simd, LANES, Some(engine))?;
                let round = engine.tally_value(&mut machine.banks(), &output);
                result.get_or_insert(round).1.add_round(&round.1);
            }
            let (nominal, tally) = result.expect("there is a round");
            let change = tally.change();
            let [nominal, low, high] =
                [rows(nominal), rows(nominal + change.low), rows(nominal + change.high)];
            let mut amounts = [[0.0; WIDTH]; ErrorSource::ALL.len()];
            for (amount, lanes) in tally.attribution.0.iter().zip(&mut amounts) {
                amount.store(lanes);
            }
            results.extend(inputs.fragments.lanes.iter().map(|&lane| Shaded {
                nominal: nominal[lane],
                range: Interval { low: low[lane].into(), high: high[lane].into() },
                attribution: Attribution(amounts.map(|lanes| lanes[lane])),
            }));
        }
        Ok(())
    }
}

#[inline(always)]
pub fn rows<F: Lanes>(value: Vector4<F>) -> [Vec4; WIDTH] {
    let mut rows = [[0.0; 4]; WIDTH];
    F::store_rows(value.to_array(), &mut rows);
    rows.map(Vec4::from)
}

/// [`Ask::Tests`], for a shader that may or may not set depth.
#[inline(always)]
pub fn tests<F: Lanes>(
    code: &Code,
    may_set: bool,
    registers: &Registers,
    lane: usize,
) -> Vector4<F> {
    let (depth, one) = (registers.get::<F>(code.outputs[4], lane), F::splat(1.0));
    let is_discarded = is_set::<F>(registers.get(code.outputs[5], lane));
    let sets_depth = F::Mask::splat(may_set) & depth.equals(depth);
    Vector4::new(
        one.or_zero(is_discarded),
        one.or_zero(sets_depth),
        depth.saturate(),
        F::splat(0.0),
    )
}
