//! The choices of a program, and notes on them for the report of a failure.

use std::fmt::{Debug, Write};
use std::ops::{Range, RangeInclusive};

/// The seeds that `PROGRAM_SEEDS` names, or else a few.
pub fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("PROGRAM_SEEDS") else { return 0..12 };
    let (first, end) = text.split_once("..").expect("PROGRAM_SEEDS is a range, such as 0..500");
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Dice {
    rng: fastrand::Rng,
    notes: String,
    /// Whether to keep clear of what lavapipe 22 gets wrong, and both lavapipe 26 and SwiftShader right.
    pub spares_old_lavapipe: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed),
            notes: String::new(),
            spares_old_lavapipe: false,
        }
    }

    pub fn chance(&mut self, odds: f32) -> bool {
        self.rng.f32() < odds
    }

    pub fn word(&mut self) -> u32 {
        self.rng.u32(..)
    }

    pub fn whole(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.rng.u32(range)
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.rng.u32(..end)
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    /// A part of `0..end` that is not empty, and is often all of it.
    pub fn span(&mut self, end: u32) -> Range<u32> {
        if self.chance(0.3) {
            return 0..end;
        }
        let start = self.below(end);
        start..self.whole(start + 1..=end)
    }

    pub fn bytes(&mut self, count: u32) -> Vec<u8> {
        (0..count).map(|_| self.rng.u8(..)).collect()
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.rng.shuffle(items);
    }

    /// Makes a value with these odds.
    pub fn maybe<T>(&mut self, odds: f32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(odds).then(|| make(self))
    }

    pub fn list<T>(
        &mut self,
        count: RangeInclusive<u32>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.whole(count)).map(|_| make(self)).collect()
    }

    /// Writes `value` down, and hands it back.
    pub fn note<T: Debug>(&mut self, what: &str, value: T) -> T {
        writeln!(self.notes, "  {what}: {value:?}").unwrap();
        value
    }

    pub fn notes(&self) -> &str {
        &self.notes
    }
}
