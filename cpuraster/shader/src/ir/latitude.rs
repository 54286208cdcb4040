//! Marking where WGSL lets a GPU give another result than the CPU's. Rendering ignores these marks.

use super::Indeterminate;
use super::graph::{Sine, Term};
use super::op::{Op, Purpose};
use super::term::{Argument, SIGN};

/// From here up, floats are an eighth of a radian apart.
const HUGE_ANGLE: f32 = 1_048_576.0;
/// A sine is being used as a hash if its error is magnified to this many times what would show.
const HASH_GAIN: f32 = 8.0;

impl<'g> Term<'g> {
    /// This value, which a GPU may get wrong by `error`.
    pub fn within(self, error: impl Argument<'g>) -> Self {
        if self.graph.purpose < Purpose::Replay { self } else { self.with(Op::Inexact, error) }
    }

    /// This value, which where `applies` could be anything.
    pub fn indeterminate(self, kind: Indeterminate, applies: Self) -> Self {
        self.indeterminate_among(
            kind,
            applies,
            [f32::NAN, 1e30, -0.6].map(|number| self.lift(number)),
        )
    }

    /// This value, which where `applies` could be any of the `others`.
    pub fn indeterminate_among(
        self,
        kind: Indeterminate,
        applies: Self,
        others: [Self; 3],
    ) -> Self {
        self.marked(Op::Indeterminate(kind, self.graph.line.get()), applies, others)
    }

    fn marked(self, mark: Op, applies: Self, [a, b, c]: [Self; 3]) -> Self {
        let graph = self.graph;
        if graph.purpose != Purpose::Check {
            return self;
        }
        let applies = applies & graph.term(graph.mask.get());
        graph.apply(mark, &[self, applies, a, b, c]).with_sine(self.sine())
    }

    /// The quotient. Where the divisor is 0, only its being huge can be relied on.
    pub fn divide(self, divisor: Self) -> Self {
        let huge = (self * 1e30) ^ (divisor & SIGN);
        // A GPU may ignore the sign of a zero.
        let others = [huge, self.equals(0.0).select(1.0, huge), self * 1e30];
        (self / divisor).indeterminate_among(
            Indeterminate::DivisionByZero,
            divisor.equals(0.0),
            others,
        )
    }

    /// [`Op::Sin`] or [`Op::Cos`].
    pub fn wave(self, op: Op) -> Self {
        let others = [0.9, -0.8, 0.1].map(|number| self.lift(number));
        let value = self.apply(op).indeterminate_among(
            Indeterminate::HugeAngle,
            self.abs().greater_than(HUGE_ANGLE),
            others,
        );
        if self.graph.purpose == Purpose::Check {
            let error = (self.abs() * (2.0 * f32::EPSILON) + 1.0 / 2048.0).value;
            return value.with_sine(Some(Sine { line: self.graph.line.get(), error }));
        }
        value
    }

    /// This value, about to lose what is above or below the point. That shows the error of a sine
    /// which has been magnified to `limit` or more.
    pub fn cut(self, limit: impl Argument<'g>) -> Self {
        let Some(Sine { line, error }) = self.sine() else { return self };
        let error = self.graph.term(error);
        let others = [0.37, -0.61, 0.83].map(|share| self.with(Op::Add, error * share));
        let (shows, is_hash) =
            (error.greater_than(limit), error.greater_than(self.lift(limit) * HASH_GAIN));
        let mark = |kind| Op::Indeterminate(kind, line);
        self.marked(mark(Indeterminate::SineHash), is_hash, others).marked(
            mark(Indeterminate::MagnifiedSine),
            shows.and_not(is_hash),
            others,
        )
    }

    /// This float from a buffer, a texture or the bits of an integer, which may be no normal number.
    pub fn read_as_float(self) -> Self {
        if self.graph.purpose != Purpose::Check {
            return self;
        }
        let is_tiny = self.abs().less_than(f32::MIN_POSITIVE).and_not(self.abs().same_bits(0u32));
        // Of an infinity, only its being huge can be relied on.
        let huge = (self & SIGN) | f32::MAX;
        let others = [0.0, 1e30, -0.6].map(|number| self.equals(self).select(huge, number));
        self.indeterminate_among(Indeterminate::Subnormal, is_tiny, [self.lift(0.0); 3])
            .indeterminate_among(Indeterminate::NotFinite, !self.abs().at_most(f32::MAX), others)
    }

    /// This value, the sum or the difference of two `operands`. WGSL lets the terms of a longer sum be
    /// added in any order, so a small one may be rounded against a large one before that cancels.
    pub fn reassociated(self, operands @ [a, b]: [Self; 2]) -> Self {
        if self.graph.purpose < Purpose::Replay || operands.contains(&self) {
            return self;
        }
        let sum = [(a, b), (b, a)].into_iter().fold(self, |sum, (inner, other)| {
            let mark = |largest| self.graph.apply(Op::Reassociated, &[sum, largest, other]);
            inner.largest_term().map_or(sum, mark)
        });
        let terms = operands.map(|each| each.largest_term().unwrap_or(each).value);
        self.graph.sums.borrow_mut().insert(sum.value, terms);
        sum
    }

    /// The magnitude of its largest term, if it is a sum.
    fn largest_term(self) -> Option<Self> {
        let terms = *self.graph.sums.borrow().get(&self.value)?;
        let [a, b] = terms.map(|value| self.graph.term(value).abs());
        Some(a.max(b))
    }
}
