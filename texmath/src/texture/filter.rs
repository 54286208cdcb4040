//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any shape is a blend of one to four bilinear [patches](super::patch). Finding them
//! does not depend on the format, and blending them does not depend on the shape or the sampler.

use glam::Vec3;

use super::Sampler;
use super::format::Stored;
use super::patch::Patches;
use super::storage::Storage;
use crate::lanes::{IntLanes, Lanes, Vector3, Vector4};

impl Storage {
    /// The colour at `point` and `lod`, moved by `offset` texels.
    #[inline(always)]
    pub fn sample<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        out_of_line::<F, _>(
            #[inline(always)]
            || {
                let mut patches = [None, None, None, None];
                self.find_patches(sampler, point, lod, offset, &mut patches);
                self.filter(&patches)
            },
        )
    }

    /// The colour of some patches.
    #[inline(always)]
    pub fn filter<F: Lanes>(&self, patches: &Patches<F>) -> Vector4<F> {
        let color = match self.stored {
            Stored::Unorm8 => self.blend::<F, 8, 1>(patches),
            Stored::Unorm8x4 => self.blend::<F, 8, 4>(patches),
            Stored::Unorm16x4 => self.blend::<F, 16, 4>(patches),
            Stored::Float32 => self.blend::<F, 32, 1>(patches),
            Stored::Float32x4 => self.blend::<F, 32, 4>(patches),
        };
        let channels = self.format.parts().0;
        Vector4::from_array(channels.to_rgba(color, F::splat(0.0), F::splat(1.0)))
    }

    /// The linear value of each stored channel.
    #[inline(always)]
    fn blend<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        patches: &Patches<F>,
    ) -> [F; 4] {
        let mut color = [F::splat(0.0); 4];
        for patch in patches {
            let Some(patch) = patch else { break };
            let top = self.pair::<F, BITS, CHANNELS>(patch.top);
            let bottom = self.pair::<F, BITS, CHANNELS>(patch.bottom);
            for (channel, color) in color[..CHANNELS].iter_mut().enumerate() {
                if channel == 3 && self.is_opaque {
                    break;
                }
                let top = across::<F, BITS, CHANNELS>(&top, channel, patch.right_weight);
                let bottom = across::<F, BITS, CHANNELS>(&bottom, channel, patch.right_weight);
                let value = mix::<F, BITS>(top, bottom, patch.bottom_weight);
                *color = mix::<F, BITS>(*color, value, patch.weight);
            }
        }
        for value in &mut color[..CHANNELS] {
            *value = *value * self.stored.unit();
        }
        if self.is_opaque {
            color[3] = F::splat(1.0);
        }
        color
    }

    /// The words of the texel at `offset` and of its right neighbour. One load fetches up to 16 bytes.
    #[inline(always)]
    fn pair<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        offset: F::Int,
    ) -> [F::Int; 8] {
        let (texels, mut words) = (&self.texels[..], [offset; 8]);
        if const { BITS as usize * CHANNELS <= 16 } {
            words[..1].copy_from_slice(&F::Int::gather::<1>(texels, offset));
        } else if const { BITS as usize * CHANNELS == 32 } {
            words[..2].copy_from_slice(&F::Int::gather::<2>(texels, offset));
        } else {
            words[..4].copy_from_slice(&F::Int::gather::<4>(texels, offset));
        }
        if const { BITS as usize * CHANNELS == 128 } {
            words[4..].copy_from_slice(&F::Int::gather::<4>(&texels[16..], offset));
        }
        words
    }
}

/// One channel of a `pair` of texels, blended.
#[inline(always)]
fn across<F: Lanes, const BITS: u32, const CHANNELS: usize>(
    pair: &[F::Int; 8],
    channel: usize,
    right_weight: F,
) -> F {
    let (left, right) =
        (field::<F, BITS>(pair, channel), field::<F, BITS>(pair, CHANNELS + channel));
    mix::<F, BITS>(left, right, right_weight)
}

/// Runs `body` in a function of its own: one copy for each lane type, however many shaders call it.
/// The slice forms compile the SIMD copies in this crate, and other crates link to those.
#[inline(always)]
pub(super) fn out_of_line<F: Lanes, R>(body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    // Without `const`, the branch that is not taken is compiled too.
    if const { F::COUNT == 1 } { call(body) } else { F::vectorize(body) }
}

/// [`Lanes::mix`], except that an infinite or NaN float of weight 0 does not count.
#[inline(always)]
pub(super) fn mix<F: Lanes, const BITS: u32>(a: F, b: F, weight: F) -> F {
    let mixed = a.mix(b, weight);
    if BITS == 32 { F::select(weight.is_above_zero(), mixed, a) } else { mixed }
}

/// The field at `index` in little-endian `words`: an unsigned code, or a float if it has 32 bits.
#[inline(always)]
fn field<F: Lanes, const BITS: u32>(words: &[F::Int; 8], index: usize) -> F {
    let bit = index as u32 * BITS;
    let word = words[bit as usize / 32];
    match BITS {
        32 => F::with_bits(word),
        _ => F::from_int(word >> (bit % 32) & F::Int::splat(((1_u64 << BITS) - 1) as i32)),
    }
}
