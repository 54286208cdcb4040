//! Bringing each lane the numbers of its own primitive.

use std::num::NonZeroU16;

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, Lanes, WIDTH, outlined, prefetch};

use super::Interpolant;
use super::chunk::INDEX;

/// Up to this many primitives, broadcasting each under its mask is quicker than loading lane by lane.
const MAX_MERGED: u32 = 7;

/// What fragments are interpolated from.
#[derive(Clone, Copy)]
pub struct Primitives<'a> {
    pub interpolants: &'a [Interpolant],
    pub varyings: &'a [[f32; 4]],
}

impl Primitives<'_> {
    /// Whether the varyings are unlikely to be in a core's own cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        size_of_val(self.varyings) > 1 << 20
    }
}

/// The primitives that a vector's lanes belong to.
pub trait PrimitiveIds<F: Lanes> {
    /// Whether all lanes have the same one, so that a quad's gradients need be found only once.
    const GRADIENTS_BY_QUAD: bool = false;

    /// The words of each lane's [`Interpolant`].
    fn interpolant(&self) -> [[F; 4]; 4];
    /// The first components of a varying at each lane's first `N` corners.
    fn corners<const LENGTH: usize, const N: usize>(&self, location: usize) -> [[F; LENGTH]; N];

    /// Whether a varying of this `length` is surely the same at all corners.
    #[inline(always)]
    fn is_constant(&self, _location: usize, _length: u8) -> bool {
        false
    }
}

/// One for all lanes.
#[derive(Clone, Copy)]
pub struct One<'a> {
    interpolant: &'a Interpolant,
    varyings: &'a [[f32; 4]],
}

impl<'a> One<'a> {
    #[inline(always)]
    pub fn new(primitives: Primitives<'a>, id: i32) -> Self {
        Self {
            interpolant: &primitives.interpolants[(id & INDEX) as usize],
            varyings: primitives.varyings,
        }
    }

    #[inline(always)]
    fn corner(&self, index: usize, location: usize) -> &'a [f32; 4] {
        &self.varyings[self.interpolant.corner_rows()[index] + location * WIDTH]
    }
}

impl<F: Lanes> PrimitiveIds<F> for One<'_> {
    const GRADIENTS_BY_QUAD: bool = true;

    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        let [a, b, c, d]: &[[f32; 4]; 4] = bytemuck::cast_ref(self.interpolant);
        [splat(a), splat(b), splat(c), splat(d)]
    }

    #[inline(always)]
    fn corners<const LENGTH: usize, const N: usize>(&self, location: usize) -> [[F; LENGTH]; N] {
        let mut corners = [[F::splat(0.0); LENGTH]; N];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = splat(self.corner(index, location));
        }
        corners
    }

    #[inline(always)]
    fn is_constant(&self, location: usize, length: u8) -> bool {
        let read = |index| Vec4::from(*self.corner(index, location));
        let differing = ((read(1) - read(0)).cmpne(Vec4::ZERO)
            | (read(2) - read(0)).cmpne(Vec4::ZERO))
        .bitmask();
        differing.trailing_zeros() >= length.into()
    }
}

#[inline(always)]
fn splat<F: Lanes, const LENGTH: usize>(values: &[f32; 4]) -> [F; LENGTH] {
    let mut lanes = [F::splat(0.0); LENGTH];
    for index in 0..LENGTH {
        lanes[index] = F::splat(values[index]);
    }
    lanes
}

/// A few, which are merged under their masks.
#[derive(Clone, Copy)]
pub struct Few<'a> {
    primitives: Primitives<'a>,
    ids: &'a [i32; WIDTH],
    /// A bit for the first lane of each, but for the very first.
    others: u64,
}

impl<'a> Few<'a> {
    /// `firsts` has a bit for each later lane whose id no earlier lane has. `None` if they are too many.
    #[inline(always)]
    pub fn new(
        primitives: Primitives<'a>,
        ids: &'a [i32; WIDTH],
        firsts: NonZeroU16,
    ) -> Option<Self> {
        (firsts.get().count_ones() < MAX_MERGED).then_some(Self {
            primitives,
            ids,
            others: firsts.get().into(),
        })
    }

    /// Starts to bring their `varyings` into the cache.
    #[inline(always)]
    pub fn prefetch(&self, varyings: usize) {
        let mut left = self.others | 1;
        while left != 0 {
            let one = One::new(self.primitives, self.ids[left.trailing_zeros() as usize % WIDTH]);
            for location in 0..varyings {
                (0..3).for_each(|index| prefetch(one.corner(index, location)));
            }
            left &= left - 1;
        }
    }

    /// What `read` gives for each lane's primitive.
    #[inline(always)]
    fn merge<F: Lanes, const LENGTH: usize, const N: usize>(
        &self,
        read: impl Fn(One) -> [[F; LENGTH]; N],
    ) -> [[F; LENGTH]; N] {
        let (mut rows, mut left) = (read(One::new(self.primitives, self.ids[0])), self.others);
        while left != 0 {
            let id = self.ids[left.trailing_zeros() as usize % WIDTH];
            let (own, mask) = (
                read(One::new(self.primitives, id)),
                F::Int::load(self.ids).equals(F::Int::splat(id)),
            );
            for row in 0..N {
                for column in 0..LENGTH {
                    rows[row][column] = F::select(mask, own[row][column], rows[row][column]);
                }
            }
            left &= left - 1;
        }
        rows
    }
}

impl<F: Lanes> PrimitiveIds<F> for Few<'_> {
    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        self.merge(
            #[inline(always)]
            |one| one.interpolant(),
        )
    }

    #[inline(always)]
    fn corners<const LENGTH: usize, const N: usize>(&self, location: usize) -> [[F; LENGTH]; N] {
        self.merge(
            #[inline(always)]
            |one| one.corners(location),
        )
    }
}

/// One for each lane.
pub struct Many<'a, F: Lanes> {
    varyings: &'a [[f32; 4]],
    interpolant: [[F; 4]; 4],
}

impl<'a, F: Lanes> Many<'a, F> {
    #[inline(always)]
    pub fn new(primitives: Primitives<'a>, ids: F::Int) -> Self {
        let indices = ids & F::Int::splat(INDEX);
        let mut interpolant = [[F::splat(0.0); 4]; 4];
        for (row, words) in (0..).zip(&mut interpolant) {
            *words = gather(
                bytemuck::cast_slice(primitives.interpolants),
                (indices << 2) + F::Int::splat(row),
            );
        }
        Self { varyings: primitives.varyings, interpolant }
    }
}

impl<F: Lanes> PrimitiveIds<F> for Many<'_, F> {
    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        self.interpolant
    }

    #[inline(always)]
    fn corners<const LENGTH: usize, const N: usize>(&self, location: usize) -> [[F; LENGTH]; N] {
        let mut corners = [[F::splat(0.0); LENGTH]; N];
        for (corner, words) in corners.iter_mut().zip(&self.interpolant) {
            let rows = words[3].bits() + F::Int::splat((location * WIDTH) as i32);
            corner.copy_from_slice(&gather::<F>(self.varyings, rows)[..LENGTH]);
        }
        corners
    }
}

#[inline(always)]
fn gather<F: Lanes>(rows: &[[f32; 4]], indices: F::Int) -> [F; 4] {
    outlined!({
        let [x, y, z, w] = F::Int::gather(bytemuck::cast_slice(rows), &(indices << 4));
        [F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w)]
    })
}
