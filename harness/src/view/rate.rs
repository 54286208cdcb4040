//! How often something is meant to happen, and how often it does.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// How often something is meant to happen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    /// This many times a second.
    PerSecond(f64),
    /// As often as it can.
    Uncapped,
}

impl Rate {
    pub(crate) const RANGE: RangeInclusive<f64> = 1.0..=1000.0;

    pub(crate) fn period(self) -> Option<Duration> {
        let Self::PerSecond(count) = self else { return None };
        Some(Duration::try_from_secs_f64(count.recip()).unwrap_or(Duration::MAX))
    }
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (low, high) = Self::RANGE.into_inner();
        match text.parse() {
            Ok(count) if Self::RANGE.contains(&count) => Ok(Self::PerSecond(count)),
            _ if text.eq_ignore_ascii_case("uncapped") => Ok(Self::Uncapped),
            _ => Err(format!("a rate is a number from {low} to {high}, or `uncapped`")),
        }
    }
}

/// Counts events, from one event to another about a second later.
#[derive(Debug, Default)]
pub struct Meter {
    since: Option<Duration>,
    count: u32,
    per_second: f64,
}

impl Meter {
    pub fn record(&mut self, now: Duration, events: u32) {
        let elapsed = (now - *self.since.get_or_insert(now)).as_secs_f64();
        self.count += if elapsed > 0.0 { events } else { 0 };
        // Just short of a second, which an event may miss by a hair.
        if elapsed >= 0.95 {
            *self =
                Self { since: Some(now), count: 0, per_second: f64::from(self.count) / elapsed };
        }
    }

    /// It is 0 until the first second has passed.
    pub fn per_second(&self) -> f64 {
        self.per_second
    }
}
