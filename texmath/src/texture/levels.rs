//! Where each mip level lies, in tables that lanes can look up.

use crate::lanes::{IntLanes, Lanes, MAX_LANES, Mask, TABLE, Vector3};

/// Where one level lies, or one in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Level<F: Lanes> {
    /// In texels and slices, without the border.
    pub size: Vector3<F>,
    /// The byte offset of the border's first corner. These two are unsigned.
    pub start: F::Int,
    pub slice_bytes: F::Int,
}

/// A table for each word of a [`Level`]. The last level fills the rest of each.
#[derive(Clone, Default, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Levels {
    tables: [[i32; TABLE]; 5],
    count: u32,
    last: f32,
}

impl Levels {
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn push(&mut self, Level { size, start, slice_bytes }: Level<f32>) {
        let words = [size.x.bits(), size.y.bits(), size.z.bits(), start, slice_bytes];
        for (table, word) in self.tables.iter_mut().zip(words) {
            table[self.count as usize..].fill(word.0);
        }
        (self.last, self.count) = (self.count as f32, self.count + 1);
    }

    /// The same level in every lane.
    #[inline(always)]
    pub fn get<F: Lanes>(&self, level: u32) -> Level<F> {
        self.read(
            #[inline(always)]
            |table| F::Int::splat(table[level as usize]),
        )
    }

    /// Each lane's `level`. One past the last gives the last.
    #[inline(always)]
    pub fn look_up<F: Lanes>(&self, level: F::Int) -> Level<F> {
        // Neighbouring pixels mostly share a level, and only AVX-512 looks up a vector in one step.
        if const { F::COUNT > 1 && F::COUNT < MAX_LANES } {
            let first = level.lane(0);
            if level.equals(F::Int::splat(first)).all() {
                return self.get(first as u32 % TABLE as u32);
            }
        }
        self.read(
            #[inline(always)]
            |table| F::Int::lookup(table, level),
        )
    }

    /// The size of each lane's `level`, a whole number that is clamped to those there are.
    #[inline(always)]
    pub fn size<F: Lanes>(&self, level: F) -> Vector3<F> {
        self.look_up(self.clamp(level).to_int_in_range()).size
    }

    /// The nearest number from 0 to the last level; NaN gives 0.
    #[inline(always)]
    pub fn clamp<F: Lanes>(&self, lod: F) -> F {
        lod.clamp(F::splat(0.0), F::splat(self.last))
    }

    #[inline(always)]
    fn read<F: Lanes>(&self, word: impl Fn(&[i32; TABLE]) -> F::Int) -> Level<F> {
        let [x, y, z, start, slice_bytes] = &self.tables;
        Level {
            size: Vector3::new(F::with_bits(word(x)), F::with_bits(word(y)), F::with_bits(word(z))),
            start: word(start),
            slice_bytes: word(slice_bytes),
        }
    }
}
