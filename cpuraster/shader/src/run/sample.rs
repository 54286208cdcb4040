//! Running an [`Op::Sample`].

use texmath::glam::IVec3;
use texmath::lanes::{Lanes, Vector3, Vector4, outlined};
use texmath::{AnyTexture, Filter, Sampler};

use super::Stage;
use crate::Resource;
use crate::ir::{Instruction, Op, Register, Registers};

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
    arguments: &'a [Register],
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
            Some(&Resource::Sampler(Sampler { address_u, address_v, .. }))
                if sampling.is_unfiltered =>
            {
                Sampler { address_v, ..Sampler::new(Filter::Nearest, address_u) }
            }
            Some(&Resource::Sampler(sampler)) => sampler,
            _ => Sampler::NEAREST_CLAMP,
        };
        let (arguments, results) = operands.split_at(operands.len() - 4);
        Self { texture, sampler, offset: sampling.offset.map(IVec3::from), arguments, results }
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
