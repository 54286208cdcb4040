//! The interpreter's memory.

use texmath::lanes::{IntLanes, Lanes, MAX_LANES, Mask, Vector4, WIDTH};

/// How many lanes an instruction works on. Fewer spend more on dispatch; more leave the first-level
/// cache, and wait longer for the slowest lane of a loop.
pub const LANES: usize = 128;
/// The lanes of the widest vector, which a value takes if it is the same in all.
pub const VECTOR: usize = MAX_LANES;

/// A word for each lane.
pub type Row = [u32; LANES];

/// Where a value is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Register {
    pub start: u32,
    /// All ones, or 0 if the value is the same in each lane, and so has a single vector.
    pub lane_mask: u32,
}

pub struct Registers<'a> {
    /// [`LANES`] of them follow each register's start.
    pub words: &'a mut [f32],
    /// How many lanes are in use: a whole number of vectors.
    pub lanes: usize,
}

impl Registers<'_> {
    /// The vector from `lane` on.
    #[inline(always)]
    pub fn get<F: Lanes>(&self, register: Register, lane: usize) -> F {
        let start = register.start as usize;
        // The last mask changes nothing, and shows the compiler that no check is needed.
        let lane = lane & register.lane_mask as usize & (LANES - F::COUNT);
        F::load(&self.words[start..start + LANES][lane..])
    }

    /// The same of the first four of some `registers`.
    #[inline(always)]
    pub fn get4<F: Lanes>(&self, registers: &[Register], lane: usize) -> Vector4<F> {
        let (x, y) = (self.get(registers[0], lane), self.get(registers[1], lane));
        Vector4::new(x, y, self.get(registers[2], lane), self.get(registers[3], lane))
    }

    /// Writes the vector from `lane` on.
    #[inline(always)]
    pub fn set<F: Lanes>(&mut self, register: Register, lane: usize, value: F) {
        let start = register.start as usize;
        value.store(&mut self.words[start..start + LANES][lane & (LANES - F::COUNT)..]);
    }

    /// The same for the first four of some `registers`.
    #[inline(always)]
    pub fn set4<F: Lanes>(&mut self, registers: &[Register], lane: usize, values: Vector4<F>) {
        for (&register, value) in registers.iter().zip(values.to_array()) {
            self.set(register, lane, value);
        }
    }

    /// Calls `visit` with the first lane of each vector that `register` has.
    #[inline(always)]
    pub fn each<F: Lanes>(&mut self, register: Register, mut visit: impl FnMut(&mut Self, usize)) {
        let end = self.lanes & register.lane_mask as usize;
        for vector in 0..LANES / F::COUNT {
            visit(self, vector * F::COUNT);
            if (vector + 1) * F::COUNT >= end {
                break;
            }
        }
    }

    /// A copy of all its lanes. Those that are not in use hold anything.
    #[inline(always)]
    pub fn row(&self, register: Register) -> Row {
        let words = &self.words[register.start as usize..][..LANES];
        match register.lane_mask {
            0 => [words[0].to_bits(); LANES],
            _ => *bytemuck::cast_slice(words).as_array().expect("it has that length"),
        }
    }

    /// The words of a register that differs from lane to lane.
    #[inline(always)]
    pub fn row_mut(&mut self, register: Register) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.words[register.start as usize..][..LANES])
    }

    /// A bit for each lane in which a `bool` is set.
    #[inline(always)]
    pub fn bitmask<F: Lanes>(&self, register: Register) -> u128 {
        let mut bits = 0;
        for lane in (0..self.lanes).step_by(F::COUNT) {
            bits |= u128::from(is_set(self.get::<F>(register, lane)).to_bitmask()) << lane;
        }
        bits
    }

    /// Whether a `bool` is set in any lane.
    #[inline(always)]
    pub fn any<F: Lanes>(&mut self, register: Register) -> bool {
        let mut bits = F::Int::splat(0);
        self.each::<F>(
            register,
            #[inline(always)]
            |registers, lane| bits = bits | registers.get::<F>(register, lane).bits(),
        );
        is_set(F::with_bits(bits)).any()
    }
}

/// Sets of [`Registers`] that run the same code in step, for more than [`LANES`] lanes.
pub struct Banks<'a> {
    pub(crate) words: &'a mut [f32],
    pub(crate) bank_words: usize,
}

impl Banks<'_> {
    /// How many vectors of [`WIDTH`] lanes a bank has.
    pub const VECTORS: usize = LANES / WIDTH;

    /// The bank that holds the vector at `index`, and that vector's first lane in it.
    #[inline(always)]
    pub fn vector(&mut self, index: usize) -> (Registers<'_>, usize) {
        let words = &mut self.words[index / Self::VECTORS * self.bank_words..];
        (Registers { words, lanes: LANES }, index % Self::VECTORS * WIDTH)
    }
}

/// A `bool` in a register, as a mask.
#[inline(always)]
pub fn is_set<F: Lanes>(value: F) -> F::Mask {
    value.bits().less_than(F::Int::splat(0))
}

/// A mask, as a `bool` in a register.
#[inline(always)]
pub fn from_mask<F: Lanes>(mask: F::Mask) -> F {
    F::with_bits(F::Int::select(mask, F::Int::splat(-1), F::Int::splat(0)))
}
