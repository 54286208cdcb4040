//! The values that one lane of a shader passes through, and how far the trials move each.

use texmath::glam::{UVec3, Vec4};
use texmath::lanes::{Lanes, Vector4};
use texmath::{Format, Sampler, Shape, Tap};

use super::Precision;
use super::lookup::{Detail, Lookup};
use super::precision::F32_ERROR;
use super::sample::Sample;
use super::spread::{Blame, Interval, Spread};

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

    pub(super) fn exact(value: Vec4) -> Self {
        Self { value, low: value, high: value }
    }

    /// `value` as the trials moved it. They leave out the rounding of plain arithmetic, which is
    /// far below a code of a frame, so this allows a few operations on its largest component.
    pub(super) fn moved(value: Vec4, Interval { low, high }: Interval<f32>) -> Self {
        Self { value, low: value + Vec4::from(low), high: value + Vec4::from(high) }
            .widen(rounding(value))
    }

    /// With a range that is larger `by` so much on each side.
    #[must_use]
    pub fn widen(self, by: Vec4) -> Self {
        Self { low: self.low - by, high: self.high + by, ..self }
    }
}

fn rounding(value: Vec4) -> Vec4 {
    Vec4::splat(4.0 * F32_ERROR * value.abs().max_element())
}

/// Something that a fragment stage did.
#[derive(Clone, Debug)]
pub enum Step {
    /// It [named](crate::Context::name) a value.
    Named(Named),
    /// It sampled a texture.
    Sampled(Box<Sampled>),
}

/// A value with a name.
#[derive(Clone, Debug)]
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
pub struct Sampled {
    /// Where the texture is in memory, which tells it from others.
    pub address: usize,
    /// Its shape.
    pub shape: Shape,
    /// Its format, as a GPU holds it.
    pub format: Format,
    /// The width, height and slices of its level 0.
    pub extent: UVec3,
    /// How many mip levels it has.
    pub level_count: u32,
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

/// Follows one lane through all trials.
pub struct Notebook {
    lane: usize,
    /// As the first run left them, with no range but a sampler's own error in the level.
    steps: Vec<Step>,
    /// For each of their values, in the order of [`Step::values`].
    moves: Vec<Vec<Spread<f32>>>,
    /// The step that a later run comes to next.
    cursor: Option<usize>,
    /// In place of all that: one name, and its value in every lane of the first run.
    watched: Option<(String, Vec<Vec4>)>,
}

impl Step {
    fn values(&mut self) -> Vec<&mut Bounded> {
        match self {
            Self::Named(named) => vec![&mut named.value],
            Self::Sampled(sampled) => {
                let Sampled { point, derivatives, level, color, .. } = &mut **sampled;
                [point, level, color].into_iter().chain(derivatives.iter_mut().flatten()).collect()
            }
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(one), Self::Named(other)) => one.name == other.name,
            (Self::Sampled(one), Self::Sampled(other)) => one.extent == other.extent,
            _ => false,
        }
    }
}

impl Notebook {
    pub fn new(lane: usize) -> Self {
        Self { lane, steps: Vec::new(), moves: Vec::new(), cursor: None, watched: None }
    }

    /// One that wants no trials, but only the value of this `name`.
    pub fn watching(name: &str) -> Self {
        Self { watched: Some((name.to_owned(), Vec::new())), ..Self::new(0) }
    }

    pub fn is_watching(&self) -> bool {
        self.watched.is_some()
    }

    /// The watched value in each of `lanes`, or 0 if the last run never named it.
    pub fn take_watched(&mut self, lanes: &[usize]) -> Option<Vec<Vec4>> {
        let values = std::mem::take(&mut self.watched.as_mut()?.1);
        Some(lanes.iter().map(|&lane| values.get(lane).copied().unwrap_or_default()).collect())
    }

    /// Takes in `steps` that have their ranges already.
    #[cfg(feature = "wgsl")]
    pub fn tell(&mut self, steps: Vec<Step>) {
        self.steps = steps;
    }

    /// Starts a run after the first.
    pub fn rewind(&mut self) {
        self.cursor = Some(0);
    }

    /// Ends the trials of one source of error.
    pub fn commit(&mut self) {
        self.moves.iter_mut().flatten().for_each(|moves| moves.commit(&Blame::none()));
    }

    #[cold]
    #[inline(never)]
    pub fn name<F: Lanes>(&mut self, name: &str, value: &[F]) {
        let in_lane = |lane| {
            Vec4::from(
                [0, 1, 2, 3].map(|index| value.get(index).map_or(0.0, |part| part.lane(lane))),
            )
        };
        match &mut self.watched {
            Some((watched, values)) if watched == name && values.is_empty() => {
                values.extend((0..F::COUNT).map(in_lane));
            }
            Some(_) => {}
            None => {
                self.note(Step::Named(Named {
                    name: name.to_owned(),
                    label: name.to_owned(),
                    earlier: None,
                    value: Bounded::exact(in_lane(self.lane)),
                    components: value.len().min(4),
                }));
            }
        }
    }

    #[cold]
    #[inline(never)]
    pub fn sample<F: Lanes>(
        &mut self,
        lookup: &Lookup<F>,
        color: Vector4<F>,
        precision: &Precision,
    ) {
        if self.is_watching() {
            return;
        }
        let zero = F::splat(0.0);
        let errors = Sample::record(lookup).lod_error(lookup, precision);
        let [below, above] = errors.map(|error| Vec4::ZERO.with_x(error.lane(self.lane)));
        let (point, lod) = (self.read(lookup.point.extend(zero)), lookup.lod().lane(self.lane));
        let level = Vec4::ZERO.with_x(lod);
        self.note(Step::Sampled(Box::new(Sampled {
            address: lookup.image.address,
            shape: lookup.image.shape,
            format: lookup.image.format,
            extent: lookup.image.extent,
            level_count: lookup.image.level_count,
            sampler: *lookup.sampler,
            point,
            derivatives: match lookup.detail {
                Detail::Level(_) => None,
                Detail::Gradients(steps, _) => Some(steps.map(|step| self.read(step.extend(zero)))),
            },
            level: Bounded { value: level, low: level - below, high: level + above },
            taps: (lookup.taps)(point.value.truncate(), lod),
            color: self.read(color),
        })));
    }

    fn read<F: Lanes>(&self, value: Vector4<F>) -> Bounded {
        Bounded::exact(value.lane(self.lane))
    }

    fn note(&mut self, mut step: Step) {
        let Some(index) = self.cursor else {
            self.moves.push(vec![Spread::new(Vec4::ONE); step.values().len()]);
            return self.steps.push(step);
        };
        self.cursor = Some(index + 1);
        // A trial that takes another branch comes to other steps than were recorded.
        let Some(first) = self.steps.get_mut(index).filter(|first| first.is_like(&step)) else {
            return;
        };
        for ((first, now), moves) in
            first.values().into_iter().zip(step.values()).zip(&mut self.moves[index])
        {
            moves.observe((now.value - first.value).into());
        }
    }

    /// The steps, with their ranges.
    pub fn finish(mut self) -> Vec<Step> {
        for (step, moves) in self.steps.iter_mut().zip(&self.moves) {
            for (bounded, moves) in step.values().into_iter().zip(moves) {
                let Bounded { value, low, high } = *bounded;
                let own = Interval { low: (low - value).into(), high: (high - value).into() };
                let Interval { low, high } = moves.with_current();
                *bounded =
                    Bounded::moved(value, Interval { low: low + own.low, high: high + own.high });
            }
            if let Step::Sampled(sampled) = step
                && let Some(both) = &mut sampled.derivatives
            {
                // The trials only scale derivatives, but moving corners also turns one toward the other.
                let [x, y] = both.map(|each| (each.high - each.value).max(each.value - each.low));
                // A GPU subtracts rounded coordinates.
                let play = x.max(y) + rounding(sampled.point.value);
                *both = both.map(|each| Bounded::exact(each.value).widen(play));
            }
        }
        self.steps
    }
}
