//! Running a shader with other results in place of indeterminate values.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use texmath::lanes::{Kernel, Lanes, SimdLevel};

use crate::ir::{Code, Instruction, Op, Registers, Site, Watch, is_set};
use crate::run::Watcher;

/// A site, with the path of its file.
pub type FileSite = (String, Site);

/// Which indeterminate values are replaced, and by what.
pub struct Substitution {
    at: Vec<FileSite>,
    alternative: usize,
    reached: Mutex<BTreeSet<FileSite>>,
}

impl Substitution {
    /// Gives the values `at` some locations one of their three other results. With no locations, it only
    /// notes those that are reached.
    pub fn new(at: &[FileSite], alternative: usize) -> Self {
        Self { at: at.to_vec(), alternative, reached: Mutex::default() }
    }

    pub fn into_reached(self) -> BTreeSet<FileSite> {
        self.reached.into_inner().unwrap_or_else(PoisonError::into_inner)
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
        Watch::Approximate
    }

    fn after(&mut self, _: usize, instruction: &Instruction, registers: &mut Registers) {
        let Substitution { at, alternative, reached } = self.substitution;
        let Op::Indeterminate(site) = instruction.op else { return };
        if at.is_empty() || at.iter().any(|(path, wanted)| *wanted == site && path == self.path) {
            let other = if at.is_empty() { 0 } else { 2 + alternative };
            let applies = self.simd.run(Replace(self.code, instruction, other, registers));
            if applies && at.is_empty() {
                let mut reached = reached.lock().unwrap_or_else(PoisonError::into_inner);
                reached.insert((self.path.to_owned(), site));
            }
        }
    }
}

/// Gives the indeterminate lanes of an instruction the operand at some index. Returns whether there are any.
struct Replace<'a, 'b>(&'a Code, &'a Instruction, usize, &'a mut Registers<'b>);

impl Kernel for Replace<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<F: Lanes>(self) -> bool {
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
        registers.any::<F::Interleaved>(applies)
    }
}
