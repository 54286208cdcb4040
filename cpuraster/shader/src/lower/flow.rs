//! Statements. Lanes that part ways are told apart by masks: both sides of a branch are computed,
//! unless no lane takes one, and each variable then takes its own side's value.

use naga::valid::FunctionInfo;
use naga::{
    Barrier, Block, Expression, FastHashMap, Function, Handle, Statement, SwitchCase, SwitchValue,
};

use super::state::{
    Call, Construct, Item, JumpTarget, Lowering, MAX_DEPTH, Result, Scalars, variant_name,
};
use super::variables::written_by_index;
use crate::ir::graph::{FALSE, Term};
use crate::ir::op::{Op, Purpose};

impl<'g> JumpTarget<'g> {
    fn pass_sines(&self, slots: &[Term<'g>], mask: Term<'g>) {
        for (&(slot, variable), &error) in self.slots.iter().zip(&self.errors) {
            slots[slot].pass_sine(variable, error, mask);
        }
    }
}

impl<'g> Lowering<'g> {
    pub(super) fn set_mask(&self, mask: Term) {
        self.graph.mask.set(mask.value);
    }

    pub(super) fn inline(
        &mut self,
        function: &'g Function,
        info: &'g FunctionInfo,
        arguments: Vec<Item<'g>>,
    ) -> Result<Scalars<'g>> {
        let (result, line) = (self.slots.len(), self.graph.line.get());
        let private_words = self.private_words;
        if let Some(returned) = &function.result {
            self.slots.extend(self.zeros(returned.ty)?);
        }
        let end = self.slots.len();
        let mut written: Vec<_> =
            self.privates_of(info).into_iter().flatten().chain(result..end).collect();
        written.extend(arguments.iter().flat_map(Item::slots));
        let (locals, items) = (Vec::new(), FastHashMap::default());
        self.calls.push(Call { function, info, arguments, locals, items, result });
        self.name_parameters()?;
        let indexed = written_by_index(function);
        for (handle, local) in function.local_variables.iter() {
            self.at(function.local_variables.get_span(handle));
            let first = match local.init {
                Some(init) => self.scalars(init)?,
                None => self.zeros(local.ty)?,
            };
            let is_indexed = indexed.contains(&&Expression::LocalVariable(handle));
            let place = self.declare(first, local.ty, local.name.as_deref(), is_indexed)?;
            if local.init.is_some() {
                self.name_variable(&place)?;
            }
            self.calls.last_mut().expect("it was pushed").locals.push(place);
        }
        self.construct(Construct::Function, written, |this| this.block(&function.body))?;
        self.calls.pop();
        self.private_words = private_words;
        if !self.calls.is_empty() {
            self.graph.line.set(line);
        }
        Ok(self.slots.drain(result..).take(end - result).collect())
    }

    pub(super) fn block(&mut self, block: &'g Block) -> Result<()> {
        self.statements(block, 0)
    }

    fn statements(&mut self, block: &'g Block, first: usize) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self
                .refuse(format_args!("nesting blocks and calls more than {MAX_DEPTH} deep"));
        }
        let mut regions = Vec::new();
        for (statement, &span) in block.span_iter().skip(first) {
            let before = self.mask();
            if before.value == FALSE {
                break;
            }
            self.at(span);
            self.charge(1)?;
            self.statement(statement)?;
            // Once some lanes have jumped, perhaps all have.
            if self.mask() != before {
                regions.push(self.open_region(self.mask()));
            }
        }
        regions.into_iter().rev().for_each(|mask| self.close_region(mask));
        self.depth -= 1;
        Ok(())
    }

    fn open_region(&self, mask: Term<'g>) -> Term<'g> {
        self.set_mask(mask);
        self.graph.push(Op::Skip, &[mask], &[]);
        mask
    }

    fn close_region(&self, mask: Term<'g>) {
        self.graph.push(Op::End, &[], &[]);
        // A mask that was to be computed in a skipped region holds anything.
        if self.mask() != mask {
            self.set_mask(self.mask() & mask);
        }
    }

    fn statement(&mut self, statement: &'g Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.emit(handle))?,
            Statement::Block(ref block) => self.block(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                self.branch(condition, accept, reject)?;
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => {
                if break_if.is_some() || !self.unroll(body, continuing)? {
                    self.repeat(body, continuing, break_if)?;
                }
            }
            Statement::Break => {
                self.jump(|kind| matches!(kind, Construct::Switch | Construct::Loop(_)))
            }
            Statement::Continue => self.jump(|kind| kind == Construct::Turn),
            Statement::Return { value } => {
                if let Some(value) = value {
                    let (scalars, first) = (self.scalars(value)?, self.call().result);
                    let scalars = self.returned(scalars);
                    self.slots[first..first + scalars.len()].copy_from_slice(&scalars);
                }
                self.jump(|kind| kind == Construct::Function);
            }
            // A discarded lane goes on as a helper.
            Statement::Kill => {
                self.graph.push(Op::Or, &[self.discarded, self.mask()], &[self.discarded]);
                self.may_discard = true;
            }
            Statement::Store { pointer, value } => self.store(pointer, value)?,
            Statement::Call { function, ref arguments, result } => {
                let arguments =
                    arguments.iter().map(|&each| self.item(each)).collect::<Result<_>>()?;
                let (callee, info) = (&self.module.functions[function], &self.stage.info[function]);
                let returned = self.inline(callee, info, arguments)?;
                if let Some(result) = result {
                    self.define(result, Item::Scalars(returned))?;
                }
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, coordinate, array_index, value)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let old = self.atomic(pointer, fun, value)?;
                result.map_or(Ok(()), |result| self.define(result, Item::Scalars(old)))?;
            }
            Statement::ControlBarrier(scope) | Statement::MemoryBarrier(scope) => {
                if scope.contains(Barrier::SUB_GROUP) {
                    return self.refuse("`subgroupBarrier`");
                }
                self.graph.push(Op::Barrier, &[], &[]);
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.graph.push(Op::Barrier, &[], &[]);
                let value = self.load(pointer)?;
                self.graph.push(Op::Barrier, &[], &[]);
                self.define(result, Item::Scalars(value))?;
            }
            ref other => {
                return self.refuse(format_args!("the statement `{}`", variant_name(other)));
            }
        }
        Ok(())
    }

    fn branch(
        &mut self,
        condition: Handle<Expression>,
        accept: &'g Block,
        reject: &'g Block,
    ) -> Result<()> {
        let (condition, entered, before) =
            (self.scalars(condition)?[0], self.mask(), self.slots.clone());
        self.charge(before.len())?;
        let mut side = |block, mask| {
            self.open_region(mask);
            self.block(block)?;
            self.close_region(mask);
            Ok((
                self.mask(),
                self.mask() == mask,
                std::mem::replace(&mut self.slots, before.clone()),
            ))
        };
        let (accepted, all_accepted, a) = side(accept, entered & condition)?;
        let (rejected, all_rejected, b) = side(reject, entered.and_not(condition))?;
        self.slots = match (accepted.value, rejected.value) {
            (FALSE, _) => b,
            (_, FALSE) => a,
            _ => a
                .into_iter()
                .zip(b)
                .map(|(a, b)| if a == b { a } else { condition.select(a, b) })
                .collect(),
        };
        self.set_mask(if all_accepted && all_rejected { entered } else { accepted | rejected });
        Ok(())
    }

    fn switch(&mut self, selector: Handle<Expression>, cases: &'g [SwitchCase]) -> Result<()> {
        let (selector, entered, before) =
            (self.scalars(selector)?[0], self.mask(), self.slots.clone());
        let is = |case: &SwitchCase| match case.value {
            SwitchValue::I32(value) => Some(selector.same_bits(value as u32)),
            SwitchValue::U32(value) => Some(selector.same_bits(value)),
            SwitchValue::Default => None,
        };
        let others = cases.iter().filter_map(is).fold(entered, Term::and_not);
        let written = self.written(cases.iter().map(|case| &case.body));
        self.construct(Construct::Switch, written, |this| {
            // WGSL falls through only from the empty cases that stand for a list of values.
            for group in cases.split_inclusive(|case| !case.fall_through) {
                let masks = group.iter().map(|case| is(case).map_or(others, |is| is & entered));
                let mask = this.open_region(masks.fold(this.graph.word(0), |a, b| a | b));
                this.charge(before.len())?;
                this.slots.clone_from(&before);
                group.iter().try_for_each(|case| this.block(&case.body))?;
                this.jump(|kind| kind == Construct::Switch);
                this.close_region(mask);
            }
            Ok(())
        })
    }

    fn repeat(
        &mut self,
        body: &'g Block,
        continuing: &'g Block,
        break_if: Option<Handle<Expression>>,
    ) -> Result<()> {
        let (graph, written) = (self.graph, self.written([body, continuing]));
        let (line, running) = (graph.line.get(), graph.variable(Some(self.mask() & self.live)));
        self.construct(Construct::Loop(running), written.clone(), |this| {
            let carry = |&slot: &usize| {
                this.slots[slot] = graph.variable(Some(this.slots[slot]));
                this.slots[slot]
            };
            let carried: Vec<_> = written.iter().map(carry).collect();
            graph.push(Op::Loop, &[], &[]);
            this.set_mask(graph.variable(Some(running)));
            this.turn(body, 0)?;
            this.block(continuing)?;
            if let Some(condition) = break_if.filter(|_| this.mask().value != FALSE) {
                let condition = this.scalars(condition)?[0];
                this.set_mask(this.mask() & condition);
                this.jump(|kind| kind == Construct::Loop(running));
            }
            this.targets.last().expect("it was pushed").pass_sines(&this.slots, running);
            // All are read before any is written, since two may swap.
            let changed =
                written.iter().zip(&carried).filter(|&(&slot, &old)| this.slots[slot] != old);
            let copy = |new| if carried.contains(&new) { graph.variable(Some(new)) } else { new };
            let next: Vec<_> = changed.map(|(&slot, &old)| (old, copy(this.slots[slot]))).collect();
            next.into_iter().for_each(|(old, new)| graph.push(Op::Copy, &[new], &[old]));
            graph.push(Op::Repeat(line), &[running], &[]);
            graph.mask.set(FALSE);
            Ok(())
        })
    }

    /// One turn of a loop's `body`, from the statement at `first` on.
    pub(super) fn turn(&mut self, body: &'g Block, first: usize) -> Result<()> {
        self.construct(Construct::Turn, self.written([body]), |this| this.statements(body, first))
    }

    /// Lowers a construct that can be jumped out of, and that may write these slots.
    fn construct(
        &mut self,
        kind: Construct<'g>,
        written: Vec<usize>,
        contents: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (graph, entered) = (self.graph, self.mask());
        let checked = written.iter().filter(|_| graph.purpose == Purpose::Check);
        let errors = checked.map(|_| graph.variable(Some(graph.word(0)))).collect();
        self.targets.push(JumpTarget {
            errors,
            kind,
            entered,
            arrived: graph.variable(Some(graph.word(0))),
            slots: written.into_iter().map(|slot| (slot, graph.variable(None))).collect(),
            is_reached: false,
            is_bypassed: false,
        });
        contents(self)?;
        let target = self.targets.last().expect("it was pushed");
        if target.is_reached {
            self.jump(|_| true);
        }
        let target = self.targets.pop().expect("it was pushed");
        // With no jump, the variables and the mask stay as its last statement left them.
        if target.is_reached {
            target.slots.into_iter().for_each(|(slot, value)| self.slots[slot] = value);
            self.set_mask(if target.is_bypassed { target.arrived } else { entered });
        }
        Ok(())
    }

    /// Sends the lanes that are here to the innermost target of a kind that `is_wanted`.
    fn jump(&mut self, is_wanted: impl Fn(Construct<'g>) -> bool) {
        let (graph, mask) = (self.graph, self.mask());
        graph.mask.set(FALSE);
        let index = self.targets.iter().rposition(|target| is_wanted(target.kind));
        let (Some(index), false) = (index, mask.value == FALSE) else { return };
        let (target, passed) = self.targets[index..].split_first_mut().expect("it was found");
        passed.iter_mut().for_each(|passed| passed.is_bypassed = true);
        let is_only_jump = !target.is_reached && mask == target.entered;
        for (slot, variable) in &mut target.slots {
            match is_only_jump {
                true => *variable = self.slots[*slot],
                false => {
                    graph.push(Op::Select, &[mask, self.slots[*slot], *variable], &[*variable])
                }
            }
        }
        if !is_only_jump {
            target.pass_sines(&self.slots, mask);
        }
        graph.push(Op::Or, &[target.arrived, mask], &[target.arrived]);
        target.is_reached = true;

        let loops = self.targets[index..].iter().filter_map(|target| match target.kind {
            Construct::Loop(running) => Some(running),
            _ => None,
        });
        loops.clone().for_each(|running| graph.push(Op::AndNot, &[running, mask], &[running]));
        if let Some(innermost) = { loops }.next_back() {
            graph.push(Op::Leave, &[innermost], &[]);
        }
    }
}
