//! The named values and the samples of one lane, through all trials.
//!
//! Trials take different branches, so a step is matched by its place in the code and by how many times
//! the lane has been there.

use naga::{FastHashMap, FastIndexMap, ScalarKind};
use texmath::lanes::{Lanes, WIDTH};

use super::errors::{Errors, with_lookup};
use super::trial::SIDE_BY_SIDE;
use crate::replay::Step;
use crate::replay::notebook::Notebook;
use crate::wgsl::interpreter::vector;
use crate::wgsl::op::{Label, Op};
use crate::wgsl::registers::Registers;
use crate::wgsl::schedule::{Code, Instruction};

/// Of more passes of one place than this, only the first and the last are told.
const MOST_PASSES: usize = 4;

pub struct Journal<'a> {
    lane: usize,
    /// Gets the steps in the end, or if it is watching for a name, that name's values.
    notebook: &'a mut Notebook,
    /// By place and pass. Each has one step, with any whole numbers that a float cannot hold.
    pages: FastIndexMap<(Op, usize), (Notebook, Option<String>)>,
    /// For each running trial: its passes of each place, and whether the lane takes the next sample.
    running: [(FastHashMap<Op, usize>, bool); SIDE_BY_SIDE],
    rounds: usize,
}

impl<'a> Journal<'a> {
    pub fn new(lane: usize, notebook: &'a mut Notebook) -> Self {
        Self { lane, notebook, pages: Default::default(), running: Default::default(), rounds: 0 }
    }

    /// Starts the next trials. The very first moves nothing.
    pub fn begin(&mut self) {
        (self.running, self.rounds) = (Default::default(), self.rounds + 1);
    }

    /// Notes an `instruction` that has just run. This is for one pixel, and need not be fast.
    #[inline(never)]
    pub fn after<F: Lanes>(
        &mut self,
        errors: &Errors<F>,
        instruction: &Instruction,
        registers: &Registers,
    ) {
        let (op, code) = (instruction.op, errors.machine.code);
        let operands = code.operands(instruction);
        if self.notebook.is_watching() {
            if let Op::Name(index) = op {
                let (label, values) = (&code.labels[index as usize], operands[1..].iter());
                self.notebook.name::<F>(
                    &label.name,
                    &values.map(|&each| registers.get(each, 0)).collect::<Vec<_>>(),
                );
            }
            return;
        }
        for slot in
            (0..SIDE_BY_SIDE).filter(|_| matches!(op, Op::Name(_) | Op::Reach | Op::Sample(_)))
        {
            let word =
                |register| registers.get::<f32>(register, slot * WIDTH + self.lane).to_bits();
            let (passes, is_here) = &mut self.running[slot];
            if !matches!(op, Op::Sample(_)) {
                *is_here = word(operands[0]) != 0;
            }
            if !*is_here || op == Op::Reach {
                continue;
            }
            let key = (op, *passes.entry(op).and_modify(|pass| *pass += 1).or_insert(1));
            let (page, exact) = match self.pages.entry(key) {
                first if (self.rounds, slot) == (1, 0) => {
                    first.or_insert((Notebook::new(self.lane), None))
                }
                _ => {
                    let Some(later) = self.pages.get_mut(&key) else { continue };
                    later.0.rewind();
                    later
                }
            };
            if let Op::Name(index) = op {
                let Label { name, kind, .. } = &code.labels[index as usize];
                let numbers: Vec<_> =
                    operands[1..].iter().map(|&each| number(*kind, word(each))).collect();
                page.name(name, &numbers.iter().map(|&each| each as f32).collect::<Vec<_>>());
                if (self.rounds, slot) == (1, 0)
                    && numbers.iter().any(|&each| each.abs() > 16_777_216.0)
                    && *kind != ScalarKind::Float
                {
                    *exact =
                        Some(numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "));
                }
            } else {
                let color = vector::<F>(registers, &operands[operands.len() - 4..], slot * WIDTH);
                with_lookup(errors.machine, instruction, registers, slot * WIDTH, |lookup| {
                    page.sample(lookup, color, errors.precision)
                });
            }
        }
    }

    pub fn finish(self, code: &Code) {
        let mut totals = FastHashMap::default();
        totals.extend(self.pages.keys().copied());
        let mut steps = Vec::new();
        for ((op, pass), (page, exact)) in self.pages {
            let total = totals[&op];
            for mut step in page
                .finish()
                .into_iter()
                .filter(|_| total <= MOST_PASSES || [1, total].contains(&pass))
            {
                if let (Step::Named(named), Op::Name(index)) = (&mut step, op) {
                    let Label { name, line, .. } = &code.labels[index as usize];
                    (named.name, named.earlier) = (format!("{name} (line {line})"), Some(pass - 1));
                    let pass =
                        if total > 1 { format!(", {pass} of {total}") } else { String::new() };
                    let exact = exact.as_ref().map_or(String::new(), |exact| format!(" = {exact}"));
                    named.label = format!("{name}{exact} (line {line}{pass})");
                }
                steps.push(step);
            }
        }
        self.notebook.tell(steps);
    }
}

fn number(kind: ScalarKind, word: u32) -> f64 {
    match kind {
        ScalarKind::Sint => (word as i32).into(),
        ScalarKind::Uint => word.into(),
        ScalarKind::Bool => (word & 1).into(),
        _ => f32::from_bits(word).into(),
    }
}
