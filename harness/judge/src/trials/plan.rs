//! Which trials are run.

use std::ops::Range;

use cpuraster::wgsl::Resource;
use cpuraster::wgsl::ir::{Banks, Watch};
use cpuraster::wgsl::run::Stage;

use super::trial::{Moves, Trial};
use crate::margins::{
    ARITHMETIC_TRIALS, CORNER_TRIALS, EXHAUSTIVE_ROUNDS, JOINT_TRIALS, MAX_SAMPLE_SOURCES,
    SIMULATED_GPUS, VERTEX_TRIALS,
};

/// How many trials a fragment gets. A pixel that fits the range of one effort needs no greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// None: only the CPU's own values are wanted.
    Nominal,
    /// One bank, which moves like sources together and leaves out rounding.
    Quick,
    /// Each source alone.
    Standard,
    /// Those, and joint trials.
    Thorough,
    /// Many rounds of joint trials.
    Exhaustive,
}

impl Effort {
    pub fn rounds(self) -> u32 {
        if self == Self::Exhaustive { EXHAUSTIVE_ROUNDS } else { 1 }
    }
}

/// The trials of one run. They fill whole banks, and the first is nominal.
pub struct Plan {
    pub trials: Vec<Trial>,
    /// The trials of each single source of error.
    pub sources: Vec<Range<usize>>,
    /// Those that move the primitive alone.
    pub positions: Range<usize>,
    /// For each of the stage's samplings, the source that moves each channel.
    pub sample_sources: Vec<[Option<usize>; 4]>,
    pub joint: Range<usize>,
    /// For each bank, the least kind of instruction that any of its trials changes.
    pub watches: Vec<Watch>,
}

impl Plan {
    pub fn for_vertices(stage: &Stage) -> Self {
        Self::new(stage, &[(Moves::Arithmetic, VERTEX_TRIALS)], MAX_SAMPLE_SOURCES, 0..0)
    }

    /// One of the [rounds](Effort::rounds) of some `effort`.
    pub fn for_fragments(stage: &Stage, effort: Effort, round: u32) -> Self {
        use Moves::*;
        let all =
            [(Position, 4), (Derivatives, 1), (Interpolation, 2), (Arithmetic, ARITHMETIC_TRIALS)];
        let joint = round * JOINT_TRIALS..(round + 1) * JOINT_TRIALS;
        match effort {
            Effort::Nominal => Self::new(stage, &[], 0, 0..0),
            Effort::Quick => {
                Self::new(stage, &[(Position, 2), (Derivatives, 1), (Builtins, 2)], 1, 0..0)
            }
            Effort::Standard => Self::new(stage, &all, MAX_SAMPLE_SOURCES, 0..0),
            _ => Self::new(stage, &all, MAX_SAMPLE_SOURCES, joint),
        }
    }

    /// A joint trial for each simulated GPU. The first half round each operation correctly, as GPUs do:
    /// that gives a poor hash its patterns, which random errors blur.
    pub fn for_simulation(stage: &Stage) -> Self {
        let mut plan = Self::new(stage, &[], 1, 0..SIMULATED_GPUS as u32);
        for trial in &mut plan.trials[plan.joint.clone()] {
            trial.seeks_ends = false;
            if trial.number < SIMULATED_GPUS as u32 / 2 {
                trial.perturbs = Watch::Approximate;
            }
        }
        plan
    }

    /// One bank of joint trials, whose samples have no error of their own.
    pub fn for_blame(stage: &Stage, round: u32) -> Self {
        let count = Banks::VECTORS as u32 - 1;
        let first = CORNER_TRIALS + round * count;
        Self::new(stage, &[], 0, first..first + count)
    }

    /// Each of `sources` has some trials. The channels of samples share up to `max_sample_sources`.
    fn new(
        Stage { code, resources, .. }: &Stage,
        sources: &[(Moves, u32)],
        max_sample_sources: usize,
        joint: Range<u32>,
    ) -> Self {
        let mut count = 0;
        let samplings = code.samplings.iter().zip(&code.used_channels);
        let sample_sources = samplings.map(|(sampling, used)| {
            let channels = match &resources[sampling.texture as usize] {
                Resource::Texture(texture) => texture.format().for_gpu().channels(),
                _ => 0,
            };
            [0, 1, 2, 3].map(|channel| {
                let is_tried = used[channel] && channel < channels && max_sample_sources > 0;
                count += usize::from(is_tried);
                is_tried.then(|| sources.len() + (count - 1) % max_sample_sources)
            })
        });
        let sample_sources = sample_sources.collect();

        let positions =
            if let Some(&(Moves::Position, count)) = sources.first() { count } else { 0 };
        let positions = 1..1 + positions as usize;
        let nominal = Trial::new(Moves::Nothing, 0);
        let mut trials = vec![nominal];
        let mut add = |moves, numbers: Range<u32>| {
            let start = trials.len();
            trials.extend(numbers.map(|number| Trial::new(moves, number)));
            start..trials.len()
        };
        let samples = std::iter::repeat_n(&(Moves::Samples, 2), count.min(max_sample_sources));
        let sources = sources.iter().chain(samples).map(|&(moves, count)| add(moves, 0..count));
        let (sources, joint) = (sources.collect(), add(Moves::All, joint));
        trials.resize(trials.len().next_multiple_of(Banks::VECTORS), nominal);

        // Roots and derivatives are seen to in every trial.
        let least =
            |bank: &[Trial]| bank.iter().map(|it| it.perturbs).fold(Watch::Approximate, Ord::min);
        let watches = trials.chunks(Banks::VECTORS).map(least).collect();
        Self { trials, sources, positions, sample_sources, joint, watches }
    }
}
