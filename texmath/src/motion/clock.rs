//! Time that advances in equal steps.

use core::time::Duration;

/// Says when updates at a fixed rate are due. A second one can pace the drawing.
///
/// Times are durations since the start. They are whole nanoseconds, so the rate never drifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedStep {
    period_nanos: u128,
    due_nanos: u128,
    max_catch_up: u32,
}

impl FixedStep {
    /// A clock whose first update is due after one `period`. A period of 0 counts as a nanosecond.
    pub fn new(period: Duration) -> Self {
        let period_nanos = period.as_nanos().max(1);
        Self { period_nanos, due_nanos: period_nanos, max_catch_up: 8 }
    }

    /// Sets the most updates that one [`advance`](Self::advance) asks for: 8 unless set, and at
    /// least 1. Any more are skipped, or a machine that falls behind would only fall further.
    #[must_use]
    pub fn with_max_catch_up(self, updates: u32) -> Self {
        Self { max_catch_up: updates.max(1), ..self }
    }

    /// The time between updates.
    pub fn period(&self) -> Duration {
        saturating_duration(self.period_nanos)
    }

    /// How many updates to run at `now`. They then count as done.
    pub fn advance(&mut self, now: Duration) -> u32 {
        let Some(late) = now.as_nanos().checked_sub(self.due_nanos) else { return 0 };
        let updates = late / self.period_nanos + 1;
        self.due_nanos += updates * self.period_nanos;
        updates.min(self.max_catch_up.into()) as u32
    }

    /// Where to draw at `now`, from 0 at the update before last to 1 at the last. So the picture
    /// lags by one period, and never runs ahead of what has been computed.
    pub fn weight(&self, now: Duration) -> f32 {
        let left = self.until_due(now).as_nanos() as f64 / self.period_nanos as f64;
        (1.0 - left).max(0.0) as f32
    }

    /// How long to sleep from `now` until the next update is due.
    pub fn until_due(&self, now: Duration) -> Duration {
        saturating_duration(self.due_nanos.saturating_sub(now.as_nanos()))
    }
}

fn saturating_duration(nanos: u128) -> Duration {
    Duration::from_nanos_u128(nanos.min(Duration::MAX.as_nanos()))
}

/// A texture coordinate that moves at `rate` units a second, for ever and with no loss of digits.
///
/// It wraps from 2 to 0, which is the period of a mirrored texture and twice that of a repeating one,
/// so neither shows a jump. A rate that is not finite gives 0.
pub fn animation_coordinate(now: Duration, rate: f64) -> f32 {
    let travelled = now.as_secs_f64() * rate;
    let wrapped = travelled - 2.0 * libm::floor(0.5 * travelled);
    if wrapped.is_finite() { wrapped as f32 } else { 0.0 }
}
