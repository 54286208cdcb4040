//! Reading the texels of a patch, and blending them. Neither depends on the dimension or the sampler.

use super::Sampler;
use super::format::{Channels, Stored};
use super::patch::Patch;
use super::storage::Storage;
use crate::lanes::{IntLanes, Lanes, MAX_LANES, outlined};

impl Storage {
    /// [`blend`](Self::blend), with no call for the commonest formats. Inlining all would gain little
    /// more, and take several times as long to compile.
    #[inline(always)]
    pub fn blend_inlined<F: Lanes>(&self, values: &mut [F; 4], patch: &Patch<F>) {
        if const { cfg!(unoptimized) } {
            return self.blend(values, patch);
        }
        match (self.stored, self.is_opaque) {
            (Stored::Unorm8x4, true) => self.blend_as::<F, 8, 4, 3>(values, patch),
            (Stored::Unorm16x4, true) => self.blend_as::<F, 16, 4, 3>(values, patch),
            _ => self.blend(values, patch),
        }
    }

    /// Blends a patch into the linear value of each stored channel, and leaves the others.
    #[inline(always)]
    pub fn blend<F: Lanes>(&self, values: &mut [F; 4], patch: &Patch<F>) {
        macro_rules! blend_as {
            ($($size:literal),*) => { outlined!(self.blend_as::<F, $($size),*>(values, patch)) };
        }
        match (self.stored, self.is_opaque) {
            (Stored::Unorm8, _) => blend_as!(8, 1, 1),
            (Stored::Unorm8x4, true) => blend_as!(8, 4, 3),
            (Stored::Unorm8x4, false) => blend_as!(8, 4, 4),
            (Stored::Unorm16x4, true) => blend_as!(16, 4, 3),
            (Stored::Unorm16x4, false) => blend_as!(16, 4, 4),
            (Stored::Float32, _) => blend_as!(32, 1, 1),
            (Stored::Float32x4, true) => blend_as!(32, 4, 3),
            (Stored::Float32x4, false) => blend_as!(32, 4, 4),
        }
    }

    /// Makes a colour of the values that patches were blended into, of which the last began as `one`.
    #[inline(always)]
    pub fn spread<F: Lanes>(&self, values: &mut [F; 4], one: F) {
        let channels = self.layout.channels;
        if !matches!(channels, Channels::Rgb | Channels::Rgba) {
            *values = channels.to_rgba(*values, F::splat(0.0), one);
        }
    }

    /// The sampler's border colour, in the channels that a GPU has for this format.
    pub fn border(&self, sampler: &Sampler) -> [f32; 4] {
        self.format.for_gpu().layout().channels.to_rgba(sampler.border_color.to_array(), 0.0, 1.0)
    }

    /// For the first `USED` of a texel's `CHANNELS`.
    #[inline(always)]
    fn blend_as<F: Lanes, const BITS: u32, const CHANNELS: usize, const USED: usize>(
        &self,
        values: &mut [F; 4],
        patch: &Patch<F>,
    ) {
        let tops = F::int_parts(&patch.top);
        if patch.is_texel {
            for (part, top) in tops.iter().enumerate() {
                let [texel] = self.words::<F::Part, BITS, CHANNELS, 1>(top);
                patch.add::<BITS, USED>(values, part, fields::<_, BITS, USED>(&texel, 0));
            }
            return;
        }
        // Where there are registers for it, a part is loaded a step before it is blended.
        let (lag, mut next) = (usize::from(F::COUNT == MAX_LANES), [[tops[0]; 8]; 2]);
        for step in 0..tops.len() + lag {
            let earlier = next;
            if let Some(top) = tops.get(step) {
                next = self.words::<F::Part, BITS, CHANNELS, 2>(top);
            }
            if let Some(part) = step.checked_sub(lag) {
                let [top, bottom] = if lag == 1 { earlier } else { next };
                let right_weight = patch.right_weight.parts()[part];
                let top = across::<_, BITS, CHANNELS, USED>(&top, right_weight);
                let bottom = across::<_, BITS, CHANNELS, USED>(&bottom, right_weight);
                let codes =
                    mix_each::<_, BITS, USED>(top, bottom, patch.bottom_weight.parts()[part]);
                patch.add::<BITS, USED>(values, part, codes);
            }
        }
    }

    /// The words of each row of a square of texels, whose corner is at `offset`.
    #[inline(always)]
    fn words<F: Lanes, const BITS: u32, const CHANNELS: usize, const SIDE: usize>(
        &self,
        offset: &F::Int,
    ) -> [[F::Int; 8]; SIDE] {
        let mut rows = [[*offset; 8]; SIDE];
        if const { BITS as usize * CHANNELS * SIDE <= 32 } {
            self.load::<F, 1, SIDE>(&mut rows, 0, offset);
        } else if const { BITS as usize * CHANNELS * SIDE == 64 } {
            self.load::<F, 2, SIDE>(&mut rows, 0, offset);
        } else {
            self.load::<F, 4, SIDE>(&mut rows, 0, offset);
        }
        if const { BITS as usize * CHANNELS * SIDE > 128 } {
            self.load::<F, 4, SIDE>(&mut rows, 4, offset);
        }
        rows
    }

    /// Fills `N` words of each row, from its `first`. Under strong magnification, all lanes read the same.
    #[inline(always)]
    fn load<F: Lanes, const N: usize, const ROWS: usize>(
        &self,
        rows: &mut [[F::Int; 8]; ROWS],
        first: usize,
        offset: &F::Int,
    ) {
        let loaded = F::Int::gather_coherent::<N, ROWS>(
            &self.texels[4 * first..],
            offset,
            self.row_bytes as usize,
        );
        for row in 0..ROWS {
            rows[row][first..first + N].copy_from_slice(&loaded[row]);
        }
    }
}

impl<F: Lanes> Patch<F> {
    /// Blends the `codes` of one `part` of its lanes into `values`.
    #[inline(always)]
    fn add<const BITS: u32, const USED: usize>(
        &self,
        values: &mut [F; 4],
        part: usize,
        codes: [F::Part; USED],
    ) {
        let unit = 1.0 / ((1_u64 << BITS) - 1) as f32;
        for channel in 0..USED {
            let own = if BITS == 32 { codes[channel] } else { codes[channel] * unit };
            let value = &mut values[channel].parts_mut()[part];
            *value = match &self.weight {
                Some(weight) => mix::<_, BITS>(*value, own, weight.parts()[part]),
                None => own,
            };
        }
    }
}

/// A `pair` of texels, blended.
#[inline(always)]
fn across<F: Lanes, const BITS: u32, const CHANNELS: usize, const USED: usize>(
    pair: &[F::Int; 8],
    right_weight: F,
) -> [F; USED] {
    let (left, right) = (fields::<F, BITS, USED>(pair, 0), fields::<F, BITS, USED>(pair, CHANNELS));
    mix_each::<F, BITS, USED>(left, right, right_weight)
}

/// [`Lanes::mix`], except that an infinite or NaN float of weight 0 does not count.
#[inline(always)]
fn mix<F: Lanes, const BITS: u32>(a: F, b: F, weight: F) -> F {
    let mixed = a.mix(b, weight);
    if BITS == 32 { F::select(weight.is_above_zero(), mixed, a) } else { mixed }
}

#[inline(always)]
pub(super) fn mix_each<F: Lanes, const BITS: u32, const N: usize>(
    mut a: [F; N],
    b: [F; N],
    weight: F,
) -> [F; N] {
    for channel in 0..N {
        a[channel] = mix::<F, BITS>(a[channel], b[channel], weight);
    }
    a
}

/// `N` fields of little-endian `words`, from the one at `first`: unsigned codes, or floats if they
/// have 32 bits.
#[inline(always)]
fn fields<F: Lanes, const BITS: u32, const N: usize>(words: &[F::Int; 8], first: usize) -> [F; N] {
    let mut fields = [F::splat(0.0); N];
    for (index, field) in fields.iter_mut().enumerate() {
        let bit = (first + index) as u32 * BITS;
        let word = words[bit as usize / 32];
        *field = match BITS {
            32 => F::with_bits(word),
            _ => F::from_int(word >> (bit % 32) & F::Int::splat(((1_u64 << BITS) - 1) as i32)),
        };
    }
    fields
}
