//! Running an [`Op::Sample`].

use texmath::glam::IVec3;
use texmath::lanes::{Lanes, Vector3, Vector4, outlined};
use texmath::{AnyTexture, Filter, Sampler};

use super::Stage;
use crate::Resource;
use crate::ir::{Instruction, Op, Register, Registers, SampleKind};

/// What sets a sample's level of detail.
#[derive(Clone, Copy)]
pub enum LevelOfDetail<F> {
    Level(F),
    /// The steps to the next pixel in x and in y, and a bias.
    Gradients([Vector3<F>; 2], F),
}

/// An [`Op::Sample`] with its resources looked up.
#[derive(Clone, Copy)]
pub struct SampledTexture<'a> {
    pub texture: &'a AnyTexture,
    pub sampler: Sampler,
    pub offset: Option<IVec3>,
    kind: SampleKind,
    arguments: &'a [Register],
    /// Unless it is plain, a cube's layer and a reference depth.
    extras: &'a [Register],
    /// Where its four channels go.
    pub results: &'a [Register],
}

impl<'a> SampledTexture<'a> {
    /// Panics unless the `instruction` is a sample.
    pub fn new(Stage { code, resources, .. }: &'a Stage, instruction: &Instruction) -> Self {
        let Op::Sample(index) = instruction.op else { panic!("the instruction is not a sample") };
        let (sampling, operands) = (&code.samplings[index as usize], code.operands(instruction));
        let Resource::Texture(texture) = &resources[sampling.texture as usize] else {
            unreachable!("binding checks each resource's kind")
        };
        let sampler = match sampling.sampler.map(|index| &resources[index as usize]) {
            Some(&Resource::Sampler(Sampler {
                address_u,
                address_v,
                compare,
                border_color,
                rounds_weights,
                ..
            })) if sampling.is_unfiltered => Sampler {
                address_v,
                compare,
                border_color,
                rounds_weights,
                ..Sampler::new(Filter::Nearest, address_u)
            },
            Some(&Resource::Sampler(sampler)) => sampler,
            _ => Sampler::NEAREST_CLAMP,
        };
        let (arguments, results) = operands.split_at(operands.len() - 4);
        let (kind, offset) = (sampling.kind, sampling.offset.map(IVec3::from));
        let extra_count = if kind == SampleKind::Plain { 0 } else { 2 };
        let (arguments, extras) = arguments.split_at(arguments.len() - extra_count);
        Self { texture, sampler, offset, kind, arguments, extras, results }
    }

    /// The point and the level of detail in the vector from `lane` on.
    #[inline(always)]
    pub fn arguments<F: Lanes>(
        &self,
        registers: &Registers,
        lane: usize,
    ) -> (Vector3<F>, LevelOfDetail<F>) {
        // Each vector has another argument after it.
        let (all, point) = (self.arguments, registers.get4::<F>(self.arguments, lane));
        if all.len() == 4 {
            return (point.xyz(), LevelOfDetail::Level(point.w));
        }
        let (dx, dy) = (registers.get4(&all[3..], lane), registers.get4(&all[6..], lane));
        (point.xyz(), LevelOfDetail::Gradients([dx.xyz(), dy.xyz()], dy.w))
    }

    /// The colour that some `sampler` reads at `point`.
    #[inline(always)]
    pub fn at<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: LevelOfDetail<F>,
    ) -> Vector4<F> {
        self.color(sampler, point.into(), lod)
    }

    /// Whether it is neither a comparison nor a read of integers.
    #[inline(always)]
    pub(super) fn is_color(&self) -> bool {
        matches!(self.kind, SampleKind::Plain | SampleKind::CubeArray)
    }

    /// Writes the colour of the vector from `lane` on.
    #[inline(always)]
    pub(super) fn write_color<F: Lanes>(&self, registers: &mut Registers, lane: usize) {
        let (point, lod) = self.arguments::<F>(registers, lane);
        let layer = match self.extras.first() {
            Some(&layer) => registers.get(layer, lane),
            None => F::splat(0.0),
        };
        registers.set4(self.results, lane, self.color(&self.sampler, point.extend(layer), lod));
    }

    /// The same for a result that is no [colour](Self::is_color).
    #[inline(always)]
    pub(super) fn write_other<F: Lanes>(&self, registers: &mut Registers, lane: usize) {
        outlined!({
            let Self { texture, sampler, offset, .. } = self;
            let (point, lod) = self.arguments::<F>(registers, lane);
            let level = match lod {
                LevelOfDetail::Level(level) => level,
                LevelOfDetail::Gradients(steps, _) => texture.lod_lanes(point, steps),
            };
            let whole = point.extend(registers.get(self.extras[0], lane));
            let result = match self.kind {
                SampleKind::IntegerLoad => texture.load_lanes(point, level),
                SampleKind::IntegerGather(channel) => {
                    let texels = texture.gather_lanes(sampler, whole, offset.unwrap_or_default());
                    Vector4::from_array(texels.map(|texel| texel.to_array()[usize::from(channel)]))
                }
                _ => {
                    let reference = registers.get(self.extras[1], lane);
                    let x = texture.sample_compare_lanes(sampler, whole, level, reference, *offset);
                    Vector4 { x, ..Vector4::zero() }
                }
            };
            registers.set4(self.results, lane, result);
        })
    }

    #[inline(always)]
    fn color<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        lod: LevelOfDetail<F>,
    ) -> Vector4<F> {
        outlined!(match lod {
            LevelOfDetail::Level(level) => {
                self.texture.sample_lanes(sampler, point, level, self.offset)
            }
            LevelOfDetail::Gradients(steps, bias) => {
                self.texture.sample_bias_lanes(sampler, point, steps, bias, self.offset)
            }
        })
    }
}
