//! The context that a shader is replayed in, and the trials that bound its result.
//!
//! The first run records each inexact call as a site. Each later run moves one source of error, an
//! input or one channel of a site, to one end of its range, and the changes in the result add up.
//! That misses what several do only together, so a thorough replay goes on to move them all at once.

use core::f32::consts::{LN_2, PI};

use texmath::glam::{Mat4, Vec3, Vec4};
use texmath::lanes::{Builtins, Exact, Lanes, Mask, Vector3, Vector4};
use texmath::{Dimension, Grid, Sampler, Texture};

use super::lookup::{Detail, Image, Lookup, reader};
use super::mixture::{self, Mixture};
use super::notebook::Notebook;
use super::precision::F32_ERROR;
use super::sample::Sample;
use super::spread::{Blame, Interval, Spread};
use super::{Freedom, Precision};
use crate::nudge::Nudge;
use crate::{Context, Gradient};

/// One run of a shader stage.
pub type Stage<'a, F> = dyn FnMut(&mut Tape<F>, Option<Nudge<F>>) -> Vector4<F> + 'a;

/// A source of error in a stage's inputs, and the extremes of its range.
pub type Source<'a, F> = (Freedom, &'a [Nudge<F>]);

pub struct Tape<F> {
    precision: Precision,
    sites: Vec<Site<F>>,
    /// The site that the run comes to next.
    cursor: usize,
    trial: Trial,
    has_anisotropy: bool,
    notebook: Option<Notebook>,
}

/// How many trials are run.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// One source of error at a time.
    Quick,
    /// Those, and then [mixtures](Mixture).
    Thorough,
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    Record,
    /// Leaves every site as recorded.
    Follow,
    Push {
        site: usize,
        channel: usize,
        up: bool,
    },
    /// As `Follow`, for [`Sample::survey`].
    Survey,
    Mix(Mixture),
}

struct Site<F> {
    /// The changes that its result allows, and what they are owed to. A sample's wait for its turn.
    range: Option<(Interval<F>, Blame<F>)>,
    channels: usize,
    sample: Option<Sample<F>>,
}

/// A stage's result, how far that may change, and what the change is owed to.
pub struct Bounds<F> {
    pub nominal: Vector4<F>,
    pub change: Interval<F>,
    pub blame: Blame<F>,
}

/// Runs every trial of `stage`, and notes its steps in the `notebook` if there is one.
#[inline(always)]
pub fn bound<F: Lanes>(
    precision: &Precision,
    sources: &[Source<F>],
    effort: Effort,
    notebook: &mut Option<Notebook>,
    stage: &mut Stage<F>,
) -> Bounds<F> {
    F::vectorize(
        #[inline(always)]
        || {
            let mut tape = Tape {
                precision: *precision,
                sites: Vec::with_capacity(8),
                cursor: 0,
                trial: Trial::Record,
                has_anisotropy: false,
                notebook: notebook.take(),
            };
            let nominal = stage(&mut tape, None);
            let mut result = Spread::new(Vec4::ONE);
            if tape.notebook.as_ref().is_some_and(Notebook::is_watching) {
                *notebook = tape.notebook;
                return Bounds { nominal, change: result.total, blame: result.blame };
            }

            for (freedom, ends) in sources {
                for nudge in *ends {
                    result.observe(stage(tape.rewind(Trial::Follow), Some(*nudge)) - nominal);
                }
                tape.commit(&mut result, &Blame::only(*freedom, F::splat(1.0)));
            }
            if effort == Effort::Thorough && tape.has_anisotropy {
                for mixture in Mixture::some() {
                    stage(tape.rewind(Trial::Survey), mixture.nudge(sources));
                }
            }
            for site in 0..tape.sites.len() {
                for channel in 0..tape.sites[site].channels {
                    if tape.sites[site].is_certain(channel, effort) {
                        continue;
                    }
                    let down = stage(tape.rewind(Trial::Push { site, channel, up: false }), None);
                    let up = stage(tape.rewind(Trial::Push { site, channel, up: true }), None);
                    // A push always reaches its site, since all before it is as recorded.
                    let Some((Interval { low, high }, shares)) = tape.sites[site].range else {
                        continue;
                    };
                    result.observe_ends(
                        [down - nominal, up - nominal],
                        [low.to_array()[channel], high.to_array()[channel]],
                    );
                    tape.commit(&mut result, &shares);
                }
            }
            if effort == Effort::Thorough {
                for mixture in Mixture::all() {
                    let nudge = mixture.nudge(sources);
                    result.observe(stage(tape.rewind(Trial::Mix(mixture)), nudge) - nominal);
                }
            }

            *notebook = tape.notebook;
            let change = match effort {
                Effort::Quick => result.total,
                Effort::Thorough => mixture::with_gaps(result.with_current()),
            };
            Bounds { nominal, change, blame: result.blame }
        },
    )
}

impl<F: Lanes> Site<F> {
    #[inline(always)]
    fn is_certain(&self, channel: usize, effort: Effort) -> bool {
        // A constant channel, such as an opaque texture's alpha, is only rounded.
        let is_hurried = effort == Effort::Quick && self.sample.is_some();
        let least = F::splat(if is_hurried { 4.0 * F32_ERROR } else { 0.0 });
        match &self.range {
            Some((range, _)) => !range.width().to_array()[channel].greater_than(least).any(),
            None => false,
        }
    }

    /// What `trial` adds to the result of this site, which is number `index`.
    #[inline(always)]
    fn change(&self, index: usize, trial: Trial) -> Vector4<F> {
        let mut change = [F::splat(0.0); 4];
        let Some((Interval { low, high }, _)) = &self.range else { return Vector4::zero() };
        match trial {
            Trial::Push { site, channel, up } if site == index => {
                change[channel] = if up { high } else { low }.to_array()[channel];
            }
            Trial::Mix(mixture) => {
                let picked = mixture.pick(index, Interval { low: *low, high: *high }).to_array();
                change[..self.channels].copy_from_slice(&picked[..self.channels]);
            }
            _ => {}
        }
        Vector4::from_array(change)
    }
}

impl<F: Lanes> Tape<F> {
    fn rewind(&mut self, trial: Trial) -> &mut Self {
        (self.cursor, self.trial) = (0, trial);
        self.notebook.iter_mut().for_each(Notebook::rewind);
        self
    }

    #[inline(always)]
    fn commit(&mut self, result: &mut Spread<F>, shares: &Blame<F>) {
        result.commit(shares);
        self.notebook.iter_mut().for_each(Notebook::commit);
        for site in &mut self.sites {
            if let (None, Some(sample)) = (&site.range, &mut site.sample) {
                sample.moves.commit(shares);
            }
        }
    }

    /// The site of some arithmetic, whose first `channels` may each be off by `error`.
    #[inline(always)]
    fn inexact(&mut self, value: Vector4<F>, error: Vector4<F>, channels: usize) -> Vector4<F> {
        let index = self.cursor;
        self.cursor += 1;
        if self.trial == Trial::Record {
            let range = (
                Interval::around(Vector4::zero(), error),
                Blame::only(Freedom::Math, F::splat(1.0)),
            );
            self.sites.push(Site { range: Some(range), channels, sample: None });
        }
        match self.sites.get(index) {
            Some(site @ Site { sample: None, .. }) => value + site.change(index, self.trial),
            _ => value,
        }
    }

    #[inline(always)]
    fn inexact_scalar(&mut self, value: F, error: F) -> F {
        F::vectorize(
            #[inline(always)]
            || self.inexact(Vector4::repeat(value), Vector4::repeat(error), 1).x,
        )
    }

    #[inline(always)]
    fn sample_site(&mut self, lookup: &Lookup<F>) -> Vector4<F> {
        F::vectorize(
            #[inline(always)]
            || {
                let index = self.cursor;
                self.cursor += 1;
                if self.trial == Trial::Record {
                    self.has_anisotropy |= lookup.anisotropic_steps().is_some();
                    let channels = lookup.image.format.channels();
                    self.sites.push(Site {
                        range: None,
                        channels,
                        sample: Some(Sample::record(lookup)),
                    });
                }
                // A trial that takes another branch comes to other sites than were recorded.
                let Some(site) = self.sites.get_mut(index) else { return lookup.value() };
                let Some(sample) =
                    site.sample.as_mut().filter(|sample| sample.image == lookup.image)
                else {
                    return lookup.value();
                };
                if site.range.is_none()
                    && matches!(self.trial, Trial::Push { site, .. } if site == index)
                {
                    site.range = Some(sample.range(lookup, &self.precision));
                } else if self.trial == Trial::Survey {
                    F::step(
                        #[inline(always)]
                        || sample.survey(lookup, &self.precision),
                    );
                } else if site.range.is_none() {
                    sample.observe(lookup);
                }
                match self.trial {
                    Trial::Mix(mixture) if mixture.samples_again(index) => F::step(
                        #[inline(always)]
                        || sample.again(lookup, &self.precision, mixture, index),
                    ),
                    _ => sample.value + site.change(index, self.trial),
                }
            },
        )
    }

    #[inline(always)]
    fn noted_sample(&mut self, lookup: &Lookup<F>) -> Vector4<F> {
        let color = self.sample_site(lookup);
        if let Some(notebook) = &mut self.notebook {
            notebook.sample(lookup, color, &self.precision);
        }
        color
    }

    #[inline(always)]
    fn look_up<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        detail: Detail<F>,
    ) -> Vector4<F> {
        let read = &reader(texture);
        self.noted_sample(&Lookup {
            image: Image::of(texture),
            read,
            taps: &|point, lod| texture.taps(sampler, point, lod, Vec3::ZERO),
            sampler,
            point: D::extend(point),
            detail,
        })
    }
}

impl<F: Lanes> Builtins<F> for Tape<F> {
    #[inline(always)]
    fn atan2(&mut self, y: F, x: F) -> F {
        self.inexact_scalar(Exact.atan2(y, x), F::splat(self.precision.atan2 + PI * F32_ERROR))
    }

    #[inline(always)]
    fn sin_cos(&mut self, angle: F) -> (F, F) {
        let ((sin, cos), error) =
            (Exact.sin_cos(angle), angle.abs() * F32_ERROR + self.precision.sin_cos);
        (self.inexact_scalar(sin, error), self.inexact_scalar(cos, error))
    }

    #[inline(always)]
    fn log2(&mut self, x: F) -> F {
        let value = Exact.log2(x);
        self.inexact_scalar(value, log2_error(value, &self.precision))
    }

    #[inline(always)]
    fn exp2(&mut self, x: F) -> F {
        let value = Exact.exp2(x);
        self.inexact_scalar(value, value * exp2_error(x.abs() * F32_ERROR, &self.precision))
    }

    #[inline(always)]
    fn pow(&mut self, base: F, exponent: F) -> F {
        let value = Exact.pow(base, exponent);
        let power_error = exponent.abs() * log2_error(Exact.log2(base), &self.precision);
        self.inexact_scalar(value, value * exp2_error(power_error, &self.precision))
    }
}

/// The absolute error of a logarithm, with the rounding of its argument and its result.
#[inline(always)]
pub fn log2_error<F: Lanes>(logarithm: F, precision: &Precision) -> F {
    (logarithm.abs() + 1.0 / LN_2) * F32_ERROR + precision.log2
}

/// The relative error of a power of two whose argument is off by `power_error`.
#[inline(always)]
pub fn exp2_error<F: Lanes>(power_error: F, precision: &Precision) -> F {
    power_error * LN_2 + (precision.exp2 + F32_ERROR)
}

impl<F: Lanes> Context<F> for Tape<F> {
    fn any(&self, _: F::Mask) -> bool {
        true
    }

    #[inline(always)]
    fn wants_names(&self) -> bool {
        self.notebook.is_some()
    }

    #[inline(always)]
    fn name(&mut self, name: &str, value: &[F]) {
        if let Some(notebook) = &mut self.notebook {
            notebook.name(name, value);
        }
    }

    #[inline(always)]
    fn sample<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: Gradient<D::Points<F>>,
    ) -> Vector4<F> {
        let detail = Detail::Gradients([D::extend(point.dx), D::extend(point.dy)], F::splat(0.0));
        self.look_up(texture, sampler, point.value, detail)
    }

    #[inline(always)]
    fn sample_level<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
    ) -> Vector4<F> {
        self.look_up(texture, sampler, point, Detail::Level(lod))
    }

    #[inline(always)]
    fn sample_level_offset<D: Grid>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
        offset: D::Texel,
    ) -> Vector4<F> {
        let read = &|sampler: &Sampler, point: Vector3<F>, detail| {
            let lod = if let Detail::Level(lod) = detail { lod } else { lod };
            texture.sample_level_offset_lanes(sampler, D::truncate(point), lod, offset)
        };
        self.noted_sample(&Lookup {
            image: Image::of(texture),
            read,
            taps: &|point, lod| {
                texture.taps(
                    sampler,
                    point,
                    lod,
                    D::extend::<f32>(D::splat(D::to_floats(offset))).into(),
                )
            },
            sampler,
            point: D::extend(point),
            detail: Detail::Level(lod),
        })
    }

    #[inline(always)]
    fn transform(&mut self, matrix: &Mat4, vector: Vector4<F>) -> Vector4<F> {
        F::vectorize(
            #[inline(always)]
            || {
                let terms = Exact.transform(&matrix.abs(), vector.abs());
                self.inexact(Exact.transform(matrix, vector), terms * F::splat(F32_ERROR), 4)
            },
        )
    }
}
