//! Unrolling a `for` or a `while` whose count is a constant. Its counter, the indices that come from it
//! and its masks then fold away.

use naga::{Block, Expression, Handle, Statement};

use super::state::{Lowering, Result};

/// Past this many operations, the rest of a loop's turns stay a loop.
const MAX_GROWTH: usize = 2_000;
const MAX_ITERATIONS: usize = 32;
/// Past this many in the whole stage, no loop is unrolled.
const MAX_SIZE: usize = 20_000;

impl<'g> Lowering<'g> {
    /// Lowers the first turns of a loop as plain statements, and returns whether those were all.
    pub(super) fn unroll(&mut self, body: &'g Block, continuing: &'g Block) -> Result<bool> {
        let Some((test, condition)) = only_exit(body) else { return Ok(false) };
        let (line, limit) = (self.graph.line.get(), MAX_SIZE.min(self.bulk() + MAX_GROWTH));
        for _ in 0..MAX_ITERATIONS {
            for statement in &body[..test] {
                if let Statement::Emit(range) = statement {
                    range.clone().try_for_each(|handle| self.emit(handle))?;
                }
            }
            match self.scalars(condition)?[0].constant() {
                Some(0) => return Ok(true),
                Some(_) if self.bulk() < limit => {}
                _ => break,
            }
            self.turn(body, test + 1)?;
            self.block(continuing)?;
        }
        self.graph.line.set(line);
        Ok(false)
    }
}

/// The place and the condition of the test that starts a loop's `body`, if nothing else leaves it.
fn only_exit(body: &Block) -> Option<(usize, Handle<Expression>)> {
    let test = body.iter().position(|statement| !matches!(statement, Statement::Emit(_)))?;
    let Statement::If { condition, accept, reject } = &body[test] else { return None };
    let is_test = accept.is_empty() && matches!(reject[..], [Statement::Break]);
    (is_test && !may_leave(&body[test + 1..], true)).then_some((test, *condition))
}

fn may_leave(statements: &[Statement], by_break: bool) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Break => by_break,
        Statement::Return { .. } => true,
        Statement::Block(block) => may_leave(block, by_break),
        Statement::If { accept, reject, .. } => {
            may_leave(accept, by_break) || may_leave(reject, by_break)
        }
        Statement::Switch { cases, .. } => cases.iter().any(|case| may_leave(&case.body, false)),
        Statement::Loop { body, .. } => may_leave(body, false),
        _ => false,
    })
}
