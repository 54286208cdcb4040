//! A picture whose linear light is the CPU's times one factor.

use std::f32::consts::PI;
use std::ops::Range;

use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};

use super::search::{Mistake, Search};
use super::storage::curve;
use crate::output::table::figure;

/// Beyond these, so little is left of a picture that any blank one would fit.
const GAINS: Range<f32> = 1.0 / 64.0..64.0;
/// A gain within this share of π or 1/π is said to be near it.
const NEAR: f32 = 0.03;

pub fn try_gain(search: &mut Search) {
    let gain = search.gain();
    if !GAINS.contains(&gain) {
        return;
    }
    let table = curve(|srgb| linear_to_srgb((gain * srgb_to_linear(srgb)).min(1.0)));
    let mut frame = search.reference.clone();
    for pixel in frame.bytes_mut().as_chunks_mut::<4>().0 {
        pixel[..3].iter_mut().for_each(|it| *it = table[usize::from(*it)]);
    }
    let (words, pi, name) = match gain < 1.0 {
        true => ("is too dark", PI.recip(), "1/π"),
        false => ("is too bright", PI, "π"),
    };
    let near =
        if (gain / pi - 1.0).abs() < NEAR { format!(", or about {name}") } else { String::new() };
    let advice = Some(format!("Its linear light is the CPU's times {}{near}.", figure(gain)));
    search.consider(Mistake { words: Some(words), advice, is_fitted: true }, Some(frame));
}
