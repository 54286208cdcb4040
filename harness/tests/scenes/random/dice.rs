//! Random values of a scene file.

use std::ops::{Range, RangeInclusive};

use serde_json::{Value, json};
use texmath::glam::Vec3;

/// The seeds that an environment `variable` names, such as `0..500`, or else the `default` ones.
pub fn seeds(variable: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var(variable) else { return default };
    let (first, end) = text.split_once("..").expect("it is a range, such as 0..500");
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn chance(&mut self, odds: f32) -> bool {
        self.0.f32() < odds
    }

    pub fn whole(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.0.u32(range)
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// As likely in each octave.
    pub fn scale(&mut self, low: f32, high: f32) -> f32 {
        self.number(low.log2(), high.log2()).exp2()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn numbers<const N: usize>(&mut self, low: f32, high: f32) -> [f32; N] {
        [(); N].map(|()| self.number(low, high))
    }

    pub fn color(&mut self) -> [f32; 3] {
        self.numbers(0.05, 1.0)
    }

    pub fn direction(&mut self) -> Vec3 {
        Vec3::from(self.numbers(-1.0, 1.0)).normalize()
    }

    pub fn list<T>(&mut self, count: u32, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| item(self)).collect()
    }

    /// Adds `key` to `table` with these odds.
    pub fn maybe<T: serde::Serialize>(
        &mut self,
        odds: f32,
        table: &mut Value,
        key: &str,
        value: impl FnOnce(&mut Self) -> T,
    ) {
        if self.chance(odds) {
            table[key] = json!(value(self));
        }
    }
}
