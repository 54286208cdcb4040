//! Sixteen structs, word by word, so that the compiler turns a plain loop over them into vector code.
//!
//! Set-up and edge functions need 64-bit numbers, which [`Lanes`] lack.

use std::marker::PhantomData;

use bytemuck::Pod;
use texmath::lanes::{IntLanes, Lanes, WIDTH};

/// A `T` for each lane. It is `FOURS` times four words long.
#[repr(align(64))]
pub struct Columns<T, const FOURS: usize>([[[f32; WIDTH]; 4]; FOURS], PhantomData<T>);

/// The same in rows of four words, from which one `T` is quick to copy.
#[repr(align(64))]
pub struct Rows<T, const FOURS: usize>([[[f32; 4]; WIDTH]; FOURS], PhantomData<T>);

impl<T: Pod, const FOURS: usize> Columns<T, FOURS> {
    /// `make` should be inlined, and call nothing that is not.
    #[inline(always)]
    pub fn from_fn(make: impl Fn(usize) -> T) -> Self {
        let mut columns = [[[0.0; WIDTH]; 4]; FOURS];
        for lane in 0..WIDTH {
            let words: [[f32; 4]; FOURS] = bytemuck::cast(make(lane));
            for (column, word) in columns.as_flattened_mut().iter_mut().zip(words.as_flattened()) {
                column[lane] = *word;
            }
        }
        Self(columns, PhantomData)
    }

    /// The item at each lane's index.
    #[inline(always)]
    pub fn gather<F: Lanes>(items: &[T], indices: F::Int) -> Self {
        let mut columns = [[[0.0; WIDTH]; 4]; FOURS];
        let offsets = indices * F::Int::splat(size_of::<T>() as i32);
        let fours = F::Int::gather_rows::<4, FOURS>(bytemuck::cast_slice(items), &offsets, 16);
        for (column, word) in columns.as_flattened_mut().iter_mut().zip(fours.as_flattened()) {
            F::with_bits(*word).store(column);
        }
        Self(columns, PhantomData)
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        let mut words = [[0.0; 4]; FOURS];
        for (word, column) in words.as_flattened_mut().iter_mut().zip(self.0.as_flattened()) {
            *word = column[lane];
        }
        bytemuck::cast(words)
    }

    /// One word of each.
    #[inline(always)]
    pub fn word<F: Lanes>(&self, index: usize) -> F::Int {
        F::load(&self.0[index / 4][index % 4]).bits()
    }

    #[inline(always)]
    pub fn to_rows<F: Lanes>(&self) -> Rows<T, FOURS> {
        let mut fours = [[[0.0; 4]; WIDTH]; FOURS];
        for (rows, [a, b, c, d]) in fours.iter_mut().zip(&self.0) {
            F::store_rows([F::load(a), F::load(b), F::load(c), F::load(d)], rows);
        }
        Rows(fours, PhantomData)
    }
}

impl<T: Pod> Columns<T, 1> {
    #[inline(always)]
    pub fn from_words<F: Lanes>(words: [F::Int; 4]) -> Self {
        let mut columns = [[0.0; WIDTH]; 4];
        for (column, word) in columns.iter_mut().zip(words) {
            F::with_bits(word).store(column);
        }
        Self([columns], PhantomData)
    }
}

impl<T: Pod, const FOURS: usize> Rows<T, FOURS> {
    /// Straight to its place: a copy on the way would be read whole, and wait for its parts.
    #[inline(always)]
    pub fn copy(&self, lane: usize, place: &mut T) {
        for (four, rows) in
            bytemuck::cast_mut::<T, [[f32; 4]; FOURS]>(place).iter_mut().zip(&self.0)
        {
            *four = rows[lane % WIDTH];
        }
    }
}
