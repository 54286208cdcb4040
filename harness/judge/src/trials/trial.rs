//! Which way each source of error goes in one trial. That depends on the trial's number, the
//! operation and its result alone, so a pixel's range is the same whatever it is replayed beside.

use cpuraster::inspect::Perturbation;
use cpuraster::wgsl::ir::Watch;
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector4};

use crate::margins::{CORNER_TRIALS, END_TRIALS, OVERDRIVE};

/// What a trial moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Nothing,
    /// The primitive under the pixel, to one of four corners.
    Position,
    /// Derivatives, to those of the pixel's own row and column.
    Derivatives,
    /// The rounding of interpolation, down or up.
    Interpolation,
    /// That and every built-in function, all down or all up.
    Builtins,
    /// Every operation and varying, each in a seeded direction.
    Arithmetic,
    /// Some channels of samples, down or up.
    Samples,
    /// Everything at once.
    All,
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub moves: Moves,
    /// Among those that move the same. An odd one moves up.
    pub number: u32,
    /// The least kind of operation whose result it moves.
    pub perturbs: Watch,
    /// Whether it takes a hash to its ends, where a GPU would be at a random place.
    pub seeks_ends: bool,
    seed: u32,
}

/// The ends of the ranges in which another rasterizer's inputs to the fragment stage lie.
pub struct InputErrors<F> {
    /// Two pairs of opposite corners.
    pub moved: [Perturbation<F>; 4],
    pub rounded: [Perturbation<F>; 2],
    pub fine: Perturbation<F>,
}

impl Trial {
    pub fn new(moves: Moves, number: u32) -> Self {
        let perturbs = match moves {
            Moves::Arithmetic | Moves::All => Watch::Rounded,
            Moves::Builtins => Watch::Approximate,
            _ => Watch::Delegated,
        };
        let seeks_ends = perturbs == Watch::Rounded;
        Self { moves, number, perturbs, seeks_ends, seed: hash(number, moves as u32) }
    }

    #[inline(always)]
    pub fn is_up(&self) -> bool {
        self.number & 1 != 0
    }

    /// From −1 to 1. In every other trial it is the same at each pass of a `site`, as a bias is, and in
    /// the rest it changes with the `value`, as rounding does.
    #[inline(always)]
    pub fn direction<F: Lanes>(&self, site: u32, value: F) -> F {
        let own = value.bits() & F::Int::splat(-i32::from(self.is_up()));
        let key = self.seed.wrapping_mul(hash(site, 0) | 1);
        F::from_int((own ^ F::Int::splat(key as i32)) * F::Int::splat(0x2c1b_3c6d))
            * (1.0 / 2_147_483_648.0)
    }

    /// What the bound on the error of an approximate operation is multiplied by.
    #[inline(always)]
    pub fn builtin_direction<F: Lanes>(&self, site: u32, value: F) -> F {
        match self.moves {
            Moves::Builtins => F::splat(if self.is_up() { 1.0 } else { -1.0 }),
            // One of these often outweighs all the rest, and its ends are then the ones that count.
            Moves::Arithmetic => self.direction(site, value).nonzero_sign(),
            _ => self.direction(site, value) * OVERDRIVE,
        }
    }

    /// Which end of its range the result of a hash is put at, as 0 or 1, if any. The first two trials
    /// have all hashes at one end.
    #[inline(always)]
    pub fn hash_end(&self, site: u32) -> Option<f32> {
        let choice = if self.number < 2 { self.number } else { hash(self.seed, site) >> 30 };
        (self.seeks_ends && choice < 2).then_some(choice as f32)
    }

    /// Where in its range a joint trial puts each channel of a sample, from 0 to 1.
    #[inline(always)]
    pub fn sample_shares<F: Lanes>(&self, site: u32, value: F) -> Vector4<F> {
        let mut shares = [value; 4];
        for (channel, share) in (0..).zip(&mut shares) {
            let direction = self.direction(site + channel, value);
            *share = match self.number {
                ..CORNER_TRIALS => F::splat((self.number >> (channel % 3) & 1) as f32),
                CORNER_TRIALS..END_TRIALS => F::splat(1.0).or_zero(direction.is_above_zero()),
                _ => direction * 0.5 + 0.5,
            };
        }
        Vector4::from_array(shares)
    }

    /// Whether derivatives follow each pixel's own row and column.
    #[inline(always)]
    pub fn is_fine(&self) -> bool {
        self.moves == Moves::Derivatives || self.moves == Moves::All && self.seed & 8 != 0
    }

    /// How the fragment stage's inputs move.
    #[inline(always)]
    pub fn perturbation<F: Lanes>(&self, errors: &InputErrors<F>) -> Option<Perturbation<F>> {
        let (number, bits) = (self.number as usize, self.seed as usize);
        match self.moves {
            Moves::Position => Some(errors.moved[number % 4]),
            Moves::Derivatives => Some(errors.fine),
            Moves::Interpolation | Moves::Builtins => Some(errors.rounded[number % 2]),
            Moves::All => {
                // The first trials are at the corners of the range, and half of the later ones' axes inside.
                let is_corner = self.number < CORNER_TRIALS;
                let share = |byte: usize| match is_corner {
                    true => 1.0,
                    false => ((bits >> (8 * byte) & 255) as f32 / 128.0).min(1.0),
                };
                let mut sum = errors.moved[if is_corner { number } else { bits >> 1 } % 4];
                sum.shift = Vector2::new(sum.shift.x * share(1), sum.shift.y * share(2));
                sum = sum.and(errors.rounded[bits % 2].times(share(3)));
                Some(if self.is_fine() { sum.and(errors.fine) } else { sum })
            }
            Moves::Nothing | Moves::Arithmetic | Moves::Samples => None,
        }
    }
}

/// MurmurHash3's finaliser, of two numbers.
#[inline(always)]
fn hash(a: u32, b: u32) -> u32 {
    let mixed = (a.wrapping_mul(0x9e37_79b9) ^ b).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35);
    mixed ^ mixed >> 16
}
