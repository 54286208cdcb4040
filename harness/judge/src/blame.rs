//! Finding what leaves a pixel free: which draws, and which lines of their shaders.
//!
//! Each value of one fragment is tagged with where its error comes from, and tags follow the data to the output.

use std::collections::HashMap;

use cpuraster::wgsl::StageError;
use cpuraster::wgsl::ir::{
    Banks, Code, Instruction, LANES, Op, Purpose, Register, Registers, Watch, is_set,
};
use cpuraster::wgsl::run::Watcher;
use texmath::glam::UVec2;
use texmath::lanes::{Kernel, Lanes, WIDTH};

use crate::Replay;
use crate::inputs::TrialInputs;
use crate::margins::{
    BLAME_ROUNDS, CHAOTIC_OPERATIONS, HASHED_FLOOR, MAGNIFIED_ERROR, THRESHOLD_REACH,
};
use crate::raster::branches::Branches;
use crate::raster::coverage::Candidate;
use crate::raster::wanted::Wanted;
use crate::tile::ReplayTile;
use crate::trials::{Effort, Engine, Plan};

/// What may show at a pixel.
pub struct Blame {
    pub pixel: UVec2,
    /// Whether its tile is [not replayed](ReplayTile::is_capped).
    pub is_capped: bool,
    /// The draw of each fragment, and the tag of its output.
    pub fragments: Vec<(usize, Tag)>,
}

/// Where the error of a value comes from.
#[derive(Clone, Copy, Default)]
pub struct Tag {
    /// How far the trials have moved it.
    pub spread: f32,
    /// The line that makes most of that error.
    pub origin: Option<u32>,
    /// The line after which it is large enough to show.
    pub magnifier: Option<u32>,
    /// How many operations have carried the error.
    age: u32,
    /// Whether it has been through a hash.
    is_hashed: bool,
    /// Whether some value on the way may have outcomes that few trials meet, even if the error has shrunk since.
    pub is_chaotic: bool,
    /// A line on the way at which some trial leaves the domain of a root or a logarithm.
    pub near_domain: Option<u32>,
}

impl Tag {
    /// The one with the greater error.
    fn or(self, other: Self) -> Self {
        let size = |tag: Self| (tag.magnifier.is_some(), tag.spread);
        let greater = if size(other) > size(self) { other } else { self };
        Self {
            is_hashed: self.is_hashed || other.is_hashed,
            is_chaotic: self.is_chaotic || other.is_chaotic,
            near_domain: self.near_domain.or(other.near_domain),
            ..greater
        }
    }
}

impl Replay<'_> {
    /// For each of some `pixels` of a frame of `size`, tile by tile.
    pub(crate) fn blame(&self, size: UVec2, pixels: &[UVec2]) -> Result<Vec<Blame>, StageError> {
        self.each_tile(&Wanted::of(size, pixels), &|tile| {
            tile.pixels.iter().map(|&pixel| blame(tile, pixel)).collect()
        })
    }
}

fn blame(tile: &ReplayTile, pixel: UVec2) -> Result<Blame, StageError> {
    if tile.is_capped() {
        let loose = tile.primitives.iter().find(|primitive| primitive.loose_area(tile.origin) > 0);
        let fragments = Vec::from_iter(loose.map(|primitive| (primitive.draw, Tag::default())));
        return Ok(Blame { pixel, is_capped: true, fragments });
    }
    let (replay, candidates) = (tile.replay, tile.candidates(&[pixel], Effort::Thorough)?);
    let fragments =
        Branches::new(replay.pass, &candidates, &[pixel]).visible().into_iter().map(|index| {
            let candidate = &candidates[index];
            Ok((candidate.primitive.draw, replay.simd.run(TagOutput(replay, candidate))?))
        });
    Ok(Blame { pixel, is_capped: false, fragments: fragments.collect::<Result<_, _>>()? })
}

struct TagOutput<'a>(&'a Replay<'a>, &'a Candidate<'a>);

impl Kernel for TagOutput<'_> {
    type Output = Result<Tag, StageError>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let Self(replay, candidate) = self;
        let draw = candidate.primitive.draw;
        let stage = &replay.fragment_stage(draw, Purpose::Replay)?;
        let (mut inputs, mut tag) =
            (TrialInputs::new(*replay.pass.draws[draw].needs()), Tag::default());
        inputs.set::<F>(std::slice::from_ref(candidate), &[0]);
        for round in 0..BLAME_ROUNDS {
            let mut engine =
                Engine::<F>::new(stage, replay.precision, Plan::for_blame(stage, round));
            let (mut machine, lane) = (inputs.load(&mut engine), inputs.fragments.lanes[0]);
            let (tags, memory, may_branch) = Default::default();
            let mut tagger =
                Tagger { engine: &mut engine, code: &stage.code, lane, tags, memory, may_branch };
            machine.run(replay.simd, LANES, Some(&mut tagger))?;
            tag = tag.or(tagger.greatest(&stage.code.outputs));
            tag.is_chaotic |= tagger.may_branch;
        }
        Ok(tag)
    }
}

/// Follows one lane of a single bank.
struct Tagger<'a> {
    engine: &'a mut dyn Watcher,
    code: &'a Code,
    lane: usize,
    /// By the start of each register.
    tags: HashMap<u32, Tag>,
    /// Of all that has been stored in arrays that are too large for registers.
    memory: Tag,
    /// Whether a hash may yet decide a comparison. No tag shows that, if no trial takes the other side.
    may_branch: bool,
}

impl Tagger<'_> {
    fn greatest(&self, registers: &[Register]) -> Tag {
        let tags = registers.iter().filter_map(|register| self.tags.get(&register.start));
        tags.copied().fold(Tag::default(), Tag::or)
    }

    /// What each trial has in a `register`, the nominal one first.
    fn values(&self, registers: &Registers, register: Register) -> [f32; Banks::VECTORS] {
        std::array::from_fn(|trial| registers.get(register, trial * WIDTH + self.lane))
    }

    fn spread(&self, registers: &Registers, register: Register) -> f32 {
        let values @ [nominal, ..] = self.values(registers, register);
        let moved = values.into_iter().filter(|value| value.to_bits() != nominal.to_bits());
        // A `bool` that is set is a NaN.
        moved.map(|value| (value - nominal).abs().min(f32::MAX)).fold(0.0, f32::max)
    }

    /// Whether other trials might cross a threshold of this operation, or reach the peak of an exponential.
    fn is_near_threshold(&self, registers: &Registers, instruction: &Instruction) -> bool {
        use Op::{AtMost, Clamp, Equal, Exp2, IntEqual, IntLess, Less, Max, Min};
        let of = |place: usize| {
            let register = instruction.sources[place];
            (self.values(registers, register)[0], self.spread(registers, register))
        };
        let is_near = |(a, spread): (f32, f32), (b, other): (f32, f32)| {
            (a - b).abs() <= THRESHOLD_REACH * (spread + other)
        };
        match instruction.op {
            Less | AtMost | Equal | IntLess | IntEqual | Min | Max => is_near(of(0), of(1)),
            Clamp => is_near(of(0), of(1)) || is_near(of(0), of(2)),
            Exp2 => is_near(of(0), (0.0, 0.0)),
            _ => false,
        }
    }
}

impl Watcher for Tagger<'_> {
    fn watches(&self, _: usize) -> Watch {
        Watch::Nothing
    }

    fn after(&mut self, bank: usize, instruction: &Instruction, registers: &mut Registers) {
        let &Instruction { op, target, sources, line, watch, .. } = instruction;
        let (operands, inherited) =
            (self.code.operands(instruction), self.spread(registers, target));
        if watch >= self.engine.watches(bank) {
            self.engine.after(bank, instruction, registers);
        }
        if matches!(op, Op::Write(..) | Op::Clear) {
            self.memory = self.memory.or(self.greatest(operands));
            return;
        }
        let arguments @ [argument, ..] = self.values(registers, sources[0]);
        // Where all trials select the same side, the other has no effect.
        let is_settled = op == Op::Select && self.spread(registers, sources[0]) == 0.0;
        let selected = &sources[if is_set(argument) { 1..2 } else { 2..3 }];
        let mut tag =
            self.greatest(if is_settled { selected } else { &operands[..operands.len() - 1] });
        if let Op::Read(_) = op {
            tag = tag.or(self.memory);
        }
        if matches!(op, Op::Reassociated | Op::Inexact) {
            // Their other operands only bound an error.
            tag.is_chaotic = self.greatest(&sources[..1]).is_chaotic;
        } else if tag.is_hashed && self.is_near_threshold(registers, instruction) {
            tag.is_chaotic = true;
            self.may_branch |= !matches!(op, Op::Min | Op::Max | Op::Clamp | Op::Exp2);
        }
        tag.is_hashed |= op == Op::Fract && self.spread(registers, sources[0]) > MAGNIFIED_ERROR
            || op == Op::Floor && self.spread(registers, sources[0]) > HASHED_FLOOR;
        if matches!(op, Op::Sqrt | Op::Log2)
            && argument >= 0.0
            && arguments.iter().any(|&it| it < 0.0)
        {
            tag.near_domain = Some(line);
        }
        tag.spread = self.spread(registers, target);
        if tag.spread == 0.0 {
            (tag.origin, tag.magnifier, tag.age, tag.is_hashed) = (None, None, 0, false);
        } else if tag.magnifier.is_none() {
            let size = self.values(registers, target)[0].abs().max(1.0);
            tag.origin = tag.origin.filter(|_| tag.spread < 2.0 * inherited).or(Some(line));
            tag.magnifier = (tag.spread > MAGNIFIED_ERROR * size).then_some(line);
            tag.age += 1;
            let is_gradual = op != Op::Fract && tag.age > CHAOTIC_OPERATIONS;
            tag.is_chaotic |=
                tag.magnifier.is_some() && (is_gradual || matches!(op, Op::Sin | Op::Cos));
        }
        // A hash of a float's bits makes any error into another number.
        tag.is_chaotic |= op == Op::IntMul && tag.spread > 0.0;
        self.tags.insert(target.start, tag);
    }

    fn run(&mut self, instruction: &Instruction, banks: &mut Banks) {
        self.engine.run(instruction, banks);
        if let Op::Sample(_) = instruction.op {
            let operands = self.code.operands(instruction);
            let (arguments, results) = operands.split_at(operands.len() - 4);
            let tag = self.greatest(arguments);
            self.tags.extend(results.iter().map(|register| (register.start, tag)));
        }
    }
}
