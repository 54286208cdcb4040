//! When to update, when to draw, and how long to sleep. The time is always an argument.

use std::time::Duration;

use texmath::motion::FixedStep;

use super::rate::{Meter, Rate};
use super::simulation::{Input, Simulation, Snapshot};

/// The most of a stall that is made up for. The rest is skipped.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Schedule {
    pub simulation: Simulation,
    updates: Ticker,
    frames: Ticker,
    last_update: Duration,
}

#[derive(Debug)]
struct Ticker {
    rate: Rate,
    /// None if it is uncapped.
    clock: Option<FixedStep>,
    meter: Meter,
}

impl Ticker {
    fn new(rate: Rate, now: Duration) -> Self {
        let clock = rate.period().map(|period| {
            let max_steps = MAX_CATCH_UP.div_duration_f64(period) as u32;
            let mut clock = FixedStep::new(period).with_max_catch_up(max_steps);
            clock.advance(now);
            clock
        });
        Self { rate, clock, meter: Meter::default() }
    }
}

impl Schedule {
    /// `now` is the time since some start, here and below, and never goes back.
    pub fn new(simulation: Simulation, [updates, frames]: [Rate; 2], now: Duration) -> Self {
        let [updates, frames] = [updates, frames].map(|rate| Ticker::new(rate, now));
        Self { simulation, updates, frames, last_update: now }
    }

    /// Of updates and of frames.
    pub fn rates(&self) -> [Rate; 2] {
        [self.updates.rate, self.frames.rate]
    }

    pub fn set_rates(&mut self, rates: [Rate; 2], now: Duration) {
        for (ticker, rate) in [&mut self.updates, &mut self.frames].into_iter().zip(rates) {
            if ticker.rate != rate {
                *ticker = Ticker::new(rate, now);
            }
        }
    }

    /// Of updates and of frames, each second.
    pub fn measured(&self) -> [f64; 2] {
        [self.updates.meter.per_second(), self.frames.meter.per_second()]
    }

    /// Runs the updates that are due.
    pub fn catch_up(&mut self, now: Duration) {
        let Some(clock) = &mut self.updates.clock else { return };
        let (count, step) = (clock.advance(now), clock.period());
        self.update(count, step, now);
    }

    /// An input goes to the first update after it, however late the earlier ones run.
    pub fn input(&mut self, input: Input, now: Duration) {
        self.catch_up(now);
        self.simulation.apply(input);
    }

    /// What to draw, if a frame is due. Ask only when one can be drawn: missed frames are not made up.
    pub fn frame(&mut self, now: Duration) -> Option<Snapshot> {
        if self.frames.clock.as_mut().is_some_and(|clock| clock.advance(now) == 0) {
            return None;
        }
        self.frames.meter.record(now, 1);
        self.catch_up(now);
        // Uncapped, each frame has one update, as long as the time since the last.
        if self.updates.clock.is_none() {
            self.update(1, (now - self.last_update).min(MAX_CATCH_UP), now);
        }
        Some(self.simulation.snapshot(self.updates.clock.map_or(1.0, |clock| clock.weight(now))))
    }

    /// How long there is nothing to do, or `None` for as long as no frame can be drawn.
    pub fn sleep(&self, can_draw: bool, now: Duration) -> Option<Duration> {
        let [update, frame] =
            [self.updates.clock, self.frames.clock].map(|clock| Some(clock?.until_due(now)));
        update.into_iter().chain(can_draw.then(|| frame.unwrap_or_default())).min()
    }

    fn update(&mut self, count: u32, step: Duration, now: Duration) {
        if count > 0 {
            (0..count).for_each(|_| self.simulation.update(step));
            self.updates.meter.record(now, count);
            self.last_update = now;
        }
    }
}

#[cfg(test)]
mod tests;
