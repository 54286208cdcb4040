//! Keyframes, as in appendix C of the glTF specification.

use std::sync::Arc;

use texmath::Quaternion;
use texmath::glam::FloatExt;

/// An animation. It loops.
#[derive(Clone, Debug)]
pub struct Clip {
    pub tracks: Vec<Track>,
    /// The time of its last key.
    pub duration: f32,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
    /// At least one, in order.
    pub times: Arc<[f32]>,
    /// As many for each key. A cubic key has an in-tangent, a value and an out-tangent.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Step,
    Linear,
    Cubic,
}

impl Clip {
    /// The time within it. The end of each round shows the last key, and not the first.
    pub fn time(&self, seconds: f64) -> f32 {
        let duration = f64::from(self.duration);
        let within = if duration > 0.0 { seconds.rem_euclid(duration) } else { 0.0 };
        // A length such as 0.1 is a little off in f32.
        let is_end = seconds > 0.0 && within <= seconds.min(duration) * f64::from(f32::EPSILON);
        if is_end { self.duration } else { within as f32 }
    }
}

impl Track {
    /// Fills `value`, which is as long as one key's. Outside its keys it holds the nearest.
    pub fn sample(&self, time: f32, value: &mut [f64]) {
        let width = value.len();
        let key = |index: usize, part: usize| {
            let row = if self.curve == Curve::Cubic { 3 * index + part } else { index };
            &self.values[row * width..][..width]
        };
        let mut fill = |at: &dyn Fn(usize) -> f64| {
            value.iter_mut().enumerate().for_each(|(index, value)| *value = at(index));
        };
        let next = self.times.partition_point(|&at| at <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.curve == Curve::Step {
            return fill(&|index| key(last, 1)[index].into());
        }
        let (from, to, span) = (key(last, 1), key(next, 1), self.times[next] - self.times[last]);
        let t = (time - self.times[last]) / span;
        let mix = |index: usize, t: f32| f64::from(from[index]).lerp(to[index].into(), t.into());
        if self.curve == Curve::Cubic {
            let (rest, leaving, arriving) = (1.0 - t, key(last, 2), key(next, 0));
            fill(&|index| {
                let bend = span * t * rest * (rest * leaving[index] - t * arriving[index]);
                mix(index, t * t * (3.0 - 2.0 * t)) + f64::from(bend)
            });
        } else if self.property == Property::Rotation {
            let turned = rotation(from).slerp(rotation(to), t).to_array();
            fill(&|index| turned[index].into());
        } else {
            fill(&|index| mix(index, t));
        }
    }
}

/// The unit quaternion nearest to x, y, z and w.
fn rotation(xyzw: &[f32]) -> Quaternion {
    Quaternion::from_xyzw(xyzw[0], xyzw[1], xyzw[2], xyzw[3]).normalize()
}
