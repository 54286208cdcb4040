//! Running a shader with other results in place of indeterminate values.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use texmath::lanes::{Kernel, Lanes, Mask, SimdLevel};

use crate::ir::{Code, Indeterminate, Instruction, Op, Registers, Site, Watch, is_set};
use crate::run::Watcher;

/// A site, with the path of its file.
pub type FileSite = (String, Site);

/// Which indeterminate values are replaced, and by what.
pub struct Substitution {
    at: Vec<FileSite>,
    alternative: usize,
    reached: Mutex<BTreeSet<FileSite>>,
    max_steps: AtomicUsize,
}

/// What a frame's shaders were seen to do.
#[derive(Default)]
pub struct Survey {
    /// Where they had indeterminate values.
    pub reached: BTreeSet<FileSite>,
    /// The most steps that a vertex or a pixel took.
    pub max_steps: usize,
}

impl Substitution {
    /// Gives the values `at` some locations one of their three other results. With no locations, it only
    /// notes those that are reached.
    pub fn new(at: &[FileSite], alternative: usize) -> Self {
        Self { at: at.to_vec(), alternative, reached: Mutex::default(), max_steps: 0.into() }
    }

    pub fn into_survey(self) -> Survey {
        let reached = self.reached.into_inner().unwrap_or_else(PoisonError::into_inner);
        Survey { reached, max_steps: self.max_steps.into_inner() }
    }

    pub(crate) fn note_steps(&self, steps: usize) {
        self.max_steps.fetch_max(steps, Ordering::Relaxed);
    }
}

/// A substitution at work in one stage.
#[derive(Clone, Copy)]
pub(crate) struct Substituting<'a> {
    pub substitution: &'a Substitution,
    pub path: &'a str,
    pub code: &'a Code,
    pub simd: SimdLevel,
}

impl Watcher for Substituting<'_> {
    fn watches(&self, _: usize) -> Watch {
        let is_out_of_range = |(_, site): &FileSite| OUT_OF_RANGE.contains(&site.kind);
        let at = &self.substitution.at;
        if at.is_empty() || at.iter().any(is_out_of_range) {
            Watch::Rounded
        } else {
            Watch::Approximate
        }
    }

    fn after(&mut self, _: usize, instruction: &Instruction, registers: &mut Registers) {
        let (Substitution { at, alternative, reached, .. }, line) =
            (self.substitution, instruction.line);
        let is_wanted = |site| at.iter().any(|(path, wanted)| *wanted == site && path == self.path);
        let note = |site| {
            let mut reached = reached.lock().unwrap_or_else(PoisonError::into_inner);
            reached.insert((self.path.to_owned(), site));
        };
        if let Op::Indeterminate(kind, origin) = instruction.op {
            let site = Site { line, kind, origin };
            if is_wanted(site) {
                self.simd.run(Replace(self.code, instruction, 2 + alternative, registers));
            } else if at.is_empty() && self.simd.run(Applies(instruction, registers)) {
                note(site);
            }
        } else {
            let sites = OUT_OF_RANGE.map(|kind| Site { line, kind, origin: line });
            let found = self.simd.run(IntoRange(instruction, sites.map(is_wanted), registers));
            sites
                .into_iter()
                .zip(found)
                .filter(|it| it.1 && at.is_empty())
                .for_each(|it| note(it.0));
        }
    }
}

/// What any sum or product may come to. Marking them all in the code would take several times as long.
pub const OUT_OF_RANGE: [Indeterminate; 2] = [Indeterminate::Subnormal, Indeterminate::Overflow];

/// Finds whether an instruction goes [out of range](OUT_OF_RANGE) in each way. Where that is wanted,
/// it makes a subnormal number zero, and an infinity the largest number.
struct IntoRange<'a, 'b>(&'a Instruction, [bool; 2], &'a mut Registers<'b>);

impl Kernel for IntoRange<'_, '_> {
    type Output = [bool; 2];

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        self.run_on::<F::Interleaved>()
    }
}

impl IntoRange<'_, '_> {
    #[inline(always)]
    fn run_on<F: Lanes>(self) -> [bool; 2] {
        let Self(&Instruction { op, target, sources, .. }, [flushes, clamps], registers) = self;
        let (mut found, most) = ([false; 2], F::splat(f32::MAX));
        registers.each::<F>(
            target,
            #[inline(always)]
            |registers, lane| {
                let value = registers.get::<F>(target, lane);
                let is_tiny = value.abs().is_above_zero()
                    & value.abs().less_than(F::splat(f32::MIN_POSITIVE));
                let mut is_infinite = value.abs().greater_than(most);
                if !(is_tiny | is_infinite).any() {
                    return;
                }
                // An infinity that comes from another, or from a division by zero, has been marked before.
                for &source in &sources[..if op == Op::MulAdd { 3 } else { 2 }] {
                    let size = registers.get::<F>(source, lane).abs();
                    is_infinite = is_infinite
                        & size.at_most(most)
                        & (size.is_above_zero() | F::Mask::splat(op != Op::Div));
                }
                found = [found[0] | is_tiny.any(), found[1] | is_infinite.any()];
                let value = value.or_zero(!(is_tiny & F::Mask::splat(flushes)));
                let is_clamped = is_infinite & F::Mask::splat(clamps);
                registers.set(target, lane, F::select(is_clamped, value.clamp(-most, most), value));
            },
        );
        found
    }
}

/// Whether an [`Op::Indeterminate`] applies in any lane.
struct Applies<'a, 'b>(&'a Instruction, &'a mut Registers<'b>);

impl Kernel for Applies<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<F: Lanes>(self) -> bool {
        self.1.any::<F::Interleaved>(self.0.sources[1])
    }
}

/// Gives the indeterminate lanes of an instruction the operand at some index.
struct Replace<'a, 'b>(&'a Code, &'a Instruction, usize, &'a mut Registers<'b>);

impl Kernel for Replace<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self(code, instruction @ &Instruction { target, sources, .. }, index, registers) = self;
        let ([value, applies, _], other) = (sources, code.operands(instruction)[index]);
        registers.each::<F::Interleaved>(
            target,
            #[inline(always)]
            |registers, lane| {
                let applies = is_set::<F::Interleaved>(registers.get(applies, lane));
                let (other, value) = (registers.get(other, lane), registers.get(value, lane));
                registers.set(target, lane, F::Interleaved::select(applies, other, value));
            },
        );
    }
}
