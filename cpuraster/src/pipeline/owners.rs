//! Bringing each lane the numbers of its own primitive.

use texmath::lanes::{IntLanes, Lanes, Mask, WIDTH};

use super::Interpolant;

/// Up to this many primitives, broadcasting each under its mask is quicker than loading lane by lane.
const MOST_MERGED: usize = 7;

/// What fragments are interpolated from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub interpolants: &'a [Interpolant],
    pub varyings: &'a [[f32; 4]],
}

/// The primitives that a vector's lanes belong to.
pub trait Owners<F: Lanes> {
    /// The words of each lane's [`Interpolant`].
    fn interpolant(&self) -> [[F; 4]; 4];
    /// A varying at each lane's three corners.
    fn corners(&self, location: usize) -> [[F; 4]; 3];
}

/// One for all lanes.
#[derive(Clone, Copy)]
pub struct One<'a> {
    interpolant: &'a Interpolant,
    varyings: &'a [[f32; 4]],
}

impl<'a> One<'a> {
    #[inline(always)]
    pub fn new(source: Source<'a>, index: i32) -> Self {
        Self { interpolant: &source.interpolants[index as usize], varyings: source.varyings }
    }
}

impl<F: Lanes> Owners<F> for One<'_> {
    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        let [a, b, c, d]: &[[f32; 4]; 4] = bytemuck::cast_ref(self.interpolant);
        [splat(a), splat(b), splat(c), splat(d)]
    }

    #[inline(always)]
    fn corners(&self, location: usize) -> [[F; 4]; 3] {
        let ([a, b, c], skip) = (self.interpolant.corner_rows(), location * WIDTH);
        [
            splat(&self.varyings[a + skip]),
            splat(&self.varyings[b + skip]),
            splat(&self.varyings[c + skip]),
        ]
    }
}

#[inline(always)]
fn splat<F: Lanes>(&[x, y, z, w]: &[f32; 4]) -> [F; 4] {
    [F::splat(x), F::splat(y), F::splat(z), F::splat(w)]
}

/// A few, each with its lanes.
pub struct Few<'a> {
    source: Source<'a>,
    first: i32,
    others: [(i32, u32); MOST_MERGED - 1],
    count: usize,
}

impl<'a> Few<'a> {
    /// `None` if the lanes' `indices` are too many.
    #[inline(always)]
    pub fn new<F: Lanes>(source: Source<'a>, indices: &[i32; WIDTH], mask: i32) -> Option<Self> {
        let mut few =
            Self { source, first: indices[0] & mask, others: Default::default(), count: 0 };
        let mut left = (!F::Int::load(indices).equals(F::Int::splat(indices[0]))).to_bitmask();
        while left != 0 {
            let index = indices[left.trailing_zeros() as usize % WIDTH];
            let lanes = F::Int::load(indices).equals(F::Int::splat(index)).to_bitmask();
            *few.others.get_mut(few.count)? = (index & mask, lanes);
            (few.count, left) = (few.count + 1, left & !lanes);
        }
        Some(few)
    }
}

impl<F: Lanes> Owners<F> for Few<'_> {
    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        let mut words = One::new(self.source, self.first).interpolant();
        for &(index, lanes) in &self.others[..self.count] {
            merge(&mut words, One::new(self.source, index).interpolant(), lanes);
        }
        words
    }

    #[inline(always)]
    fn corners(&self, location: usize) -> [[F; 4]; 3] {
        let mut corners = One::new(self.source, self.first).corners(location);
        for &(index, lanes) in &self.others[..self.count] {
            merge(&mut corners, One::new(self.source, index).corners(location), lanes);
        }
        corners
    }
}

#[inline(always)]
fn merge<F: Lanes, const N: usize>(rows: &mut [[F; 4]; N], others: [[F; 4]; N], lanes: u32) {
    let mask = F::Mask::from_bitmask(lanes);
    for row in 0..N {
        for column in 0..4 {
            rows[row][column] = F::select(mask, others[row][column], rows[row][column]);
        }
    }
}

/// One for each lane.
pub struct Many<'a, F: Lanes> {
    varyings: &'a [[f32; 4]],
    interpolant: [[F; 4]; 4],
}

impl<'a, F: Lanes> Many<'a, F> {
    #[inline(always)]
    pub fn new(source: Source<'a>, indices: F::Int) -> Self {
        let mut interpolant = [[F::splat(0.0); 4]; 4];
        for (row, words) in (0..).zip(&mut interpolant) {
            *words = gather(
                bytemuck::cast_slice(source.interpolants),
                (indices << 2) + F::Int::splat(row),
            );
        }
        Self { varyings: source.varyings, interpolant }
    }
}

impl<F: Lanes> Owners<F> for Many<'_, F> {
    #[inline(always)]
    fn interpolant(&self) -> [[F; 4]; 4] {
        self.interpolant
    }

    #[inline(always)]
    fn corners(&self, location: usize) -> [[F; 4]; 3] {
        let mut corners = [[F::splat(0.0); 4]; 3];
        for (corner, words) in corners.iter_mut().zip(&self.interpolant) {
            *corner =
                gather(self.varyings, words[3].bits() + F::Int::splat((location * WIDTH) as i32));
        }
        corners
    }
}

#[inline(always)]
fn gather<F: Lanes>(rows: &[[f32; 4]], indices: F::Int) -> [F; 4] {
    F::vectorize(
        #[inline(always)]
        || {
            let [x, y, z, w] = F::Int::gather(bytemuck::cast_slice(rows), indices << 4);
            [F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w)]
        },
    )
}
