//! The values that a fragment stage passes through.

use texmath::glam::Vec4;
use texmath::{AnyTexture, Sampler, Tap};

use crate::interval::Interval;
use crate::margins::{TRACE_FLOOR, TRACE_SLACK};

/// A value, and the range that a correct GPU's lies in. Components that it lacks are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded {
    /// The CPU's.
    pub value: Vec4,
    /// The least of each component.
    pub low: Vec4,
    /// The greatest of each component.
    pub high: Vec4,
}

impl Bounded {
    /// Whether every component of `value` is in range.
    pub fn admits(&self, value: Vec4) -> bool {
        (value.cmpge(self.low) & value.cmple(self.high)).all()
    }

    pub(crate) fn exact(value: Vec4) -> Self {
        Self { value, low: value, high: value }
    }

    /// `value` as the trials moved it.
    pub(crate) fn moved(value: Vec4, Interval { low, high }: Interval<f32>) -> Self {
        Self { value, low: value + Vec4::from(low), high: value + Vec4::from(high) }
            .widen(rounding(value))
    }

    /// With the [slack](TRACE_SLACK) of a named value or a colour.
    pub(crate) fn with_slack(self) -> Self {
        self.widen(Vec4::splat(TRACE_SLACK))
    }

    /// With a range that is larger `by` so much on each side.
    #[must_use]
    pub fn widen(self, by: Vec4) -> Self {
        Self { low: self.low - by, high: self.high + by, ..self }
    }
}

/// What a reordered sum may add to `value`.
pub(crate) fn rounding(value: Vec4) -> Vec4 {
    Vec4::splat(TRACE_FLOOR * value.abs().max_element())
}

/// Something that a fragment stage did.
#[derive(Clone, Debug)]
pub enum Step {
    /// It [named](cpuraster::Context::name) a value.
    Named(Named),
    /// It sampled a texture.
    Sampled(Box<Sampled>),
}

/// A value with a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Named {
    /// What it is known by, on a GPU too.
    pub name: String,
    /// That name for people, with whatever else is known of the value.
    pub label: String,
    /// How many values of that name came before it, if not all of them are told.
    pub earlier: Option<usize>,
    /// The value.
    pub value: Bounded,
    /// How many components it has.
    pub components: usize,
}

/// One sample of a texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// What is read.
    pub texture: AnyTexture,
    /// How it is read.
    pub sampler: Sampler,
    /// The coordinates, or a cube's direction.
    pub point: Bounded,
    /// Their change to the next pixel in x and in y, unless the level is given.
    pub derivatives: Option<[Bounded; 2]>,
    /// The level of detail in x, before the sampler's limits and any anisotropy.
    pub level: Bounded,
    /// The texels at that point and level. An anisotropic sample blends finer ones.
    pub taps: Vec<Tap>,
    /// The result.
    pub color: Bounded,
}
