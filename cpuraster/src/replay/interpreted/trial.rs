//! Which way each source of error goes in one trial. That depends on the trial's number, the
//! operation and its result alone, so a pixel's range is the same whatever it is replayed beside.

use std::ops::Range;

use texmath::lanes::{IntLanes, Lanes, Vector2, WIDTH};

use crate::nudge::Nudge;
use crate::replay::Freedom;
use crate::replay::shading::Nudges;
use crate::wgsl::registers::LANES;

pub const SIDE_BY_SIDE: usize = LANES / WIDTH;
/// These trials make every error larger than it can be, by their gain. They count toward no range, but
/// often take a branch that only one ordinary trial in hundreds would.
pub const SCOUTS: Range<u32> = 64..96;
pub const SCOUT_GAIN: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Trial {
    pub number: u32,
    /// The first few move one kind of source, to tell which matters most. `Texel` stands for samples.
    pub only: Option<Freedom>,
    /// What errors of arithmetic are multiplied by.
    pub math_gain: f32,
    seed: u32,
}

impl Trial {
    pub fn new(number: usize) -> Self {
        use Freedom::{Edge, Lod, Math, Rounding, Texel};
        let only = [Rounding, Edge, Edge, Math, Math, Texel, Texel, Lod].get(number).copied();
        let trial = Self { number: number as u32, only, math_gain: 0.0, seed: 0 };
        Self {
            math_gain: trial.gain() * f32::from(trial.moves(Math)),
            seed: trial.bits(2),
            ..trial
        }
    }

    #[inline(always)]
    pub fn moves(&self, freedom: Freedom) -> bool {
        self.only.is_none_or(|only| only == freedom)
    }

    #[inline(always)]
    pub fn is_scout(&self) -> bool {
        SCOUTS.contains(&self.number)
    }

    /// What its errors are multiplied by.
    #[inline(always)]
    pub fn gain(&self) -> f32 {
        if self.is_scout() { SCOUT_GAIN } else { 1.0 }
    }

    /// Some bits that are this trial's own for each `site`.
    #[inline(always)]
    pub fn bits(&self, site: u32) -> u32 {
        let mixed = (self.number.wrapping_mul(0x9e37_79b9) ^ site).wrapping_mul(0x85eb_ca6b);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35);
        mixed ^ mixed >> 16
    }

    /// From −1 to 1. In every other trial it is the same at each pass of a `site`, as a bias is, and in
    /// the rest it changes with the `value`, as rounding does.
    #[inline(always)]
    pub fn direction<F: Lanes>(&self, site: u32, value: F) -> F {
        let own = value.bits() & F::Int::splat(-((self.number & 1) as i32));
        let mixed = (own ^ F::Int::splat((self.seed ^ site.wrapping_mul(0x9e37_79b9)) as i32))
            * F::Int::splat(0x2c1b_3c6d);
        F::from_int((mixed ^ mixed >> 15) * F::Int::splat(0x297a_2d39)) * (1.0 / 2_147_483_648.0)
    }

    /// The [direction](Self::direction) of one `channel` of a sample. The first trials put all samples
    /// at one corner of their ranges, and most others put each at an end.
    #[inline(always)]
    pub fn sample_direction<F: Lanes>(&self, site: u32, channel: u32, value: F) -> F {
        let is_up = match self.number {
            ..8 => self.number & 1 != 0,
            8..16 => self.number >> (channel % 3) & 1 != 0,
            _ => {
                return (self.direction(site + channel, value) * 3.0)
                    .clamp(F::splat(-1.0), F::splat(1.0));
            }
        };
        F::splat(if is_up { 1.0 } else { -1.0 })
    }

    /// Whether derivatives follow each pixel's own row and column.
    #[inline(always)]
    pub fn is_fine(&self) -> bool {
        self.only.map_or(self.bits(0) & 1 != 0, |only| only == Freedom::Lod)
    }

    /// How the fragment stage's inputs move.
    #[inline(always)]
    pub fn nudge<F: Lanes>(&self, nudges: &Nudges<F>) -> Option<Nudge<F>> {
        let (number, bits) = (self.number as usize, self.bits(1) as usize);
        match self.only {
            Some(Freedom::Edge) => Some(nudges.moved[number % 2]),
            Some(Freedom::Math) => Some(nudges.rounded[number % 2]),
            Some(Freedom::Lod) => Some(nudges.fine),
            Some(_) => None,
            None => {
                // The first trials are at the corners of the range, and half of the later ones' axes inside.
                let share = |byte: usize| {
                    if number < 16 {
                        1.0
                    } else {
                        ((bits >> (8 * byte) & 255) as f32 / 128.0).min(1.0)
                    }
                };
                let mut nudge = nudges.moved[if number < 16 { number } else { bits >> 1 } % 4]
                    .times(self.gain());
                nudge.shift = Vector2::new(nudge.shift.x * share(1), nudge.shift.y * share(2));
                nudge = nudge.and(nudges.rounded[bits % 2].times(share(3)));
                Some(if self.is_fine() { nudge.and(nudges.fine) } else { nudge })
            }
        }
    }
}
