//! Sampling, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.

use glam::{Vec2, Vec4};

use super::format::Stored;
use super::{AddressMode, Filter, Level, Sampler, Texture2d};
use crate::lanes::{Builtins, Exact, IntLanes, Lanes, Mask, Vector2, Vector4};

impl Texture2d {
    /// The linear colour at `uv` and a level of detail, as WGSL's `textureSampleLevel`.
    pub fn sample_level(&self, sampler: &Sampler, uv: impl Into<Vec2>, lod: f32) -> Vec4 {
        self.sample_lanes(sampler, uv.into().into(), lod).into()
    }

    /// The level of detail, log₂ of the longer side of a pixel's footprint in texels of level 0.
    #[inline(always)]
    pub fn lod_lanes<F: Lanes>(&self, uv_dx: Vector2<F>, uv_dy: Vector2<F>) -> F {
        let size = Vector2::splat(Vec2::new(self.levels[0].width, self.levels[0].height));
        let (dx, dy) = (uv_dx * size, uv_dy * size);
        Exact.log2(dx.dot(dx).max(dy.dot(dy))) * 0.5
    }

    /// The width and height of each lane's `level`, a whole number that is clamped to those there are.
    #[inline(always)]
    pub fn level_size_lanes<F: Lanes>(&self, level: F) -> Vector2<F> {
        self.level_lanes(level.max(F::splat(0.0)).min(F::splat(32.0))).size
    }

    /// [`sample_level`](Self::sample_level) in each lane.
    #[inline(always)]
    pub fn sample_lanes<F: Lanes>(&self, sampler: &Sampler, uv: Vector2<F>, lod: F) -> Vector4<F> {
        // One copy of the sampler for each lane type, however many shaders call it.
        F::vectorize(
            #[inline(always)]
            || match (self.format.stored(), self.format.channels()) {
                (Stored::Unorm8, 1) => self.filter::<F, 8, 1>(sampler, uv, lod),
                (Stored::Unorm8, _) => self.filter::<F, 8, 4>(sampler, uv, lod),
                (Stored::Unorm16, _) => self.filter::<F, 16, 4>(sampler, uv, lod),
                (Stored::Float32, _) => self.filter::<F, 32, 1>(sampler, uv, lod),
            },
        )
    }

    #[inline(always)]
    fn filter<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        sampler: &Sampler,
        uv: Vector2<F>,
        lod: F,
    ) -> Vector4<F> {
        let lod = lod.clamp(F::splat(sampler.lod_min), F::splat(sampler.lod_max));
        let nearest = match (sampler.mag_filter, sampler.min_filter) {
            (Filter::Linear, Filter::Linear) => None,
            (Filter::Nearest, Filter::Nearest) => Some(F::Mask::splat(true)),
            (Filter::Linear, Filter::Nearest) => Some(lod.is_above_zero()),
            (Filter::Nearest, Filter::Linear) => Some(!lod.is_above_zero()),
        };
        let lod = lod.clamp(F::splat(0.0), F::splat((self.levels.len() - 1) as f32));
        let (mut level, blend) = match sampler.mip_filter {
            Filter::Nearest => ((lod + 0.5).floor(), F::splat(0.0)),
            Filter::Linear => (lod.floor(), lod - lod.floor()),
        };
        let uv = Vector2::new(wrap(uv.x, sampler.address_u), wrap(uv.y, sampler.address_v));

        // A loop, so that the fetch is compiled once. The coarser level is read only if it counts.
        let mut color = [F::splat(0.0); CHANNELS];
        let mut weight = F::splat(1.0);
        for _ in 0..1 + usize::from(blend.is_above_zero().any()) {
            let texel = self.bilinear::<F, BITS, CHANNELS>(sampler, nearest, uv, level);
            for channel in 0..CHANNELS {
                color[channel] = color[channel].mix(texel[channel], weight);
            }
            (level, weight) = (level + 1.0, blend);
        }

        let mut rgba = Vector4::splat(Vec4::W).to_array();
        for channel in 0..CHANNELS {
            let max_code = if BITS == 32 { 1 } else { (1_u64 << BITS) - 1 };
            rgba[channel] = color[channel] * (1.0 / max_code as f32);
        }
        Vector4::from_array(rgba)
    }

    /// One level's colour, in the units of its stored codes.
    #[inline(always)]
    fn bilinear<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        sampler: &Sampler,
        nearest: Option<F::Mask>,
        uv: Vector2<F>,
        level: F,
    ) -> [F; CHANNELS] {
        let level = self.level_lanes(level);
        let (x, right_weight) = locate(uv.x, level.size.x, sampler.address_u, nearest);
        let (y, bottom_weight) = locate(uv.y, level.size.y, sampler.address_v, nearest);
        let texel_bytes = BITS / 8 * CHANNELS as u32;
        let offset = level.start + y * level.row_bytes + (x << texel_bytes.ilog2());

        let mut color = self.pair::<F, BITS, CHANNELS>(offset, right_weight);
        let bottom = self.pair::<F, BITS, CHANNELS>(offset + level.row_bytes, right_weight);
        for channel in 0..CHANNELS {
            color[channel] = color[channel].mix(bottom[channel], bottom_weight);
        }
        color
    }

    /// Blends the texel at `offset` with its right neighbour. One load fetches both.
    #[inline(always)]
    fn pair<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        offset: F::Int,
        right_weight: F,
    ) -> [F; CHANNELS] {
        let mut words = [offset; 4];
        match BITS as usize * CHANNELS {
            ..=16 => words[..1].copy_from_slice(&F::Int::gather::<1>(&self.texels, offset)),
            17..=32 => words[..2].copy_from_slice(&F::Int::gather::<2>(&self.texels, offset)),
            _ => words = F::Int::gather(&self.texels, offset),
        }
        let mut color = [right_weight; CHANNELS];
        for (channel, color) in color.iter_mut().enumerate() {
            let left = field::<F, BITS>(&words, channel);
            *color = left.mix(field::<F, BITS>(&words, CHANNELS + channel), right_weight);
        }
        color
    }

    #[inline(always)]
    fn level_lanes<F: Lanes>(&self, level: F) -> LevelLanes<F> {
        let offset = whole_to_int(level) << size_of::<Level>().ilog2();
        let [width, height, start, row_bytes] =
            F::Int::gather_coherent(bytemuck::cast_slice(&self.levels), offset);
        LevelLanes {
            size: Vector2::new(F::with_bits(width), F::with_bits(height)),
            start,
            row_bytes,
        }
    }
}

struct LevelLanes<F: Lanes> {
    size: Vector2<F>,
    start: F::Int,
    row_bytes: F::Int,
}

/// Brings a coordinate into [0, 1], except that clamping is left to [`locate`].
#[inline(always)]
fn wrap<F: Lanes>(coordinate: F, mode: AddressMode) -> F {
    match mode {
        AddressMode::Clamp => coordinate,
        AddressMode::Repeat => coordinate - coordinate.floor(),
        AddressMode::Mirror => (coordinate - (coordinate * 0.5).round_even() * 2.0).abs(),
    }
}

/// The first of the two texels to blend, counted from the border, and the weight of the second.
#[inline(always)]
fn locate<F: Lanes>(
    wrapped: F,
    size: F,
    mode: AddressMode,
    nearest: Option<F::Mask>,
) -> (F::Int, F) {
    // Only repeating reaches into the border.
    let reach = if mode == AddressMode::Repeat { 0.5 } else { 0.0 };
    let texels = wrapped * size;
    let mut position = (texels + 0.5).clamp(F::splat(1.0 - reach), size + reach);
    if let Some(nearest) = nearest {
        position = F::select(nearest, (texels.floor() + 1.0).clamp(F::splat(1.0), size), position);
    }
    (whole_to_int(position.floor()), position - position.floor())
}

/// A whole number from 0 to 2²³, which adding 2²³ leaves in the low bits.
#[inline(always)]
fn whole_to_int<F: Lanes>(whole: F) -> F::Int {
    (whole + 8_388_608.0).bits() & F::Int::splat(0x7f_ffff)
}

/// The field at `index` in little-endian `words`: an unsigned code, or a float if it has 32 bits.
#[inline(always)]
fn field<F: Lanes, const BITS: u32>(words: &[F::Int; 4], index: usize) -> F {
    let bit = index as u32 * BITS;
    let word = words[bit as usize / 32];
    match BITS {
        32 => F::with_bits(word),
        _ => F::from_int(word >> (bit % 32) & F::Int::splat(((1_u64 << BITS) - 1) as i32)),
    }
}
