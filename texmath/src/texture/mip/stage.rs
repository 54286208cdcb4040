//! The box filter from one level to the next, a row at a time.

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use super::averaging::{Averaging, Step};
use crate::lanes::{Kernel, Lanes, SimdLevel, WIDTH};
use crate::texture::convert::Planes;
use crate::texture::format::Layout;

/// Makes one level from the rows of the level before.
pub struct Stage {
    from: UVec3,
    to: UVec3,
    /// For each column, the weight of each of three texels.
    columns: [Vec<f32>; 3],
    /// The rows that are begun, as weighted sums of whole rows from before. They are used in turn.
    sums: Vec<Planes>,
    /// The latest row, for the next stage, and as it is stored.
    means: Planes,
    colors: Planes,
    pub bytes: Vec<u8>,
    /// Unrounded, if coverage is to be kept.
    pub alphas: Vec<f32>,
    keeps_alphas: bool,
}

impl Stage {
    pub fn new(from: UVec3, to: UVec3, layout: Layout, keeps_alphas: bool) -> Self {
        let (width, begun) = (to.x as usize, if from.z == to.z { 2 } else { 2 * to.y as usize });
        let weight = |tap: usize, x: usize| weights((x as u32).min(to.x - 1), from.x, to.x)[tap];
        // Halving needs no table.
        let columns = if from.x == 2 * to.x { 0 } else { width.next_multiple_of(WIDTH) };
        Self {
            from,
            to,
            columns: [0, 1, 2].map(|tap| (0..columns).map(|x| weight(tap, x)).collect()),
            sums: (0..begun).map(|_| Planes::new(from.x as usize)).collect(),
            means: Planes::new(width),
            colors: Planes::new(width),
            bytes: vec![0; to.element_product() as usize * layout.bytes()],
            alphas: Vec::new(),
            keeps_alphas,
        }
    }
}

/// Gives the first of `stages` a `row`, by its `index` through all slices.
pub fn add_row(stages: &mut [Stage], averaging: Averaging, index: u32, row: &Planes) {
    let Some((stage, later)) = stages.split_first_mut() else { return };
    let (from, to, layout) = (stage.from, stage.to, averaging.layout);
    for z in shares(index / from.y, from.z, to.z) {
        for y in shares(index % from.y, from.y, to.y) {
            let (target, begun, planes) =
                (z.target * to.y + y.target, stage.sums.len(), averaging.planes());
            let sum = &mut stage.sums[target as usize % begun];
            let (weight, is_first) = (z.weight * y.weight, z.is_first && y.is_first);
            SimdLevel::best().run(Accumulate { row, weight, is_first, planes, width: from.x, sum });
            if !(z.is_last && y.is_last) {
                continue;
            }
            let (columns, means) = (&stage.columns, &mut stage.means);
            SimdLevel::best().run(Shrink { sum, columns, planes, from: from.x, means });
            let mut colors = &stage.means;
            if !averaging.is_plain() {
                stage.colors.copy_from(&stage.means);
                averaging.run(Step::Leave, &mut stage.colors, to.x);
                colors = &stage.colors;
            }
            let row_bytes = to.x as usize * layout.bytes();
            colors.pack(layout, &mut stage.bytes[target as usize * row_bytes..][..row_bytes]);
            if let Some(alpha) = layout.alpha().filter(|_| stage.keeps_alphas) {
                stage.alphas.extend(&colors.get()[alpha][..to.x as usize]);
            }
            add_row(later, averaging, target, &stage.means);
        }
    }
}

/// A texel's part in one of the next level, on one axis.
struct Share {
    target: u32,
    weight: f32,
    is_first: bool,
    is_last: bool,
}

/// The one or two texels that texel `i` of an axis of size `from` goes into, in one of size `to`.
fn shares(i: u32, from: u32, to: u32) -> impl Iterator<Item = Share> {
    let targets = if from == to { i..i + 1 } else { i.saturating_sub(1) / 2..(i / 2 + 1).min(to) };
    targets.filter_map(move |target| {
        let (weights, tap) =
            (weights(target, from, to), if from == to { 0 } else { (i - 2 * target) as usize });
        let is_last = weights.get(tap + 1).is_none_or(|&next| next == 0.0);
        (weights[tap] > 0.0).then_some(Share {
            target,
            weight: weights[tap],
            is_first: tap == 0,
            is_last,
        })
    })
}

/// How much of each of three neighbouring texels goes into texel `i`.
fn weights(i: u32, from: u32, to: u32) -> [f32; 3] {
    if from == to {
        [1.0, 0.0, 0.0]
    } else if from == 2 * to {
        [0.5, 0.5, 0.0]
    } else {
        [to - i, to, i + 1].map(|share| share as f32 / from as f32)
    }
}

/// Adds a `row` times its `weight` to a `sum`, or starts that.
struct Accumulate<'a> {
    row: &'a Planes,
    weight: f32,
    is_first: bool,
    planes: usize,
    width: u32,
    sum: &'a mut Planes,
}

impl Kernel for Accumulate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let length = (self.width as usize).next_multiple_of(WIDTH);
        for (sum, row) in self.sum.get_mut().into_iter().zip(self.row.get()).take(self.planes) {
            for (sum, row) in sum[..length].chunks_exact_mut(WIDTH).zip(row.chunks_exact(WIDTH)) {
                let before = if self.is_first { F::splat(0.0) } else { F::load(sum) };
                (before + F::load(row) * self.weight).store(sum);
            }
        }
    }
}

/// Takes the `means` along a `sum` of rows.
struct Shrink<'a> {
    sum: &'a Planes,
    columns: &'a [Vec<f32>; 3],
    planes: usize,
    /// The width of the sum.
    from: u32,
    means: &'a mut Planes,
}

impl Kernel for Shrink<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let [a, b, c] = self.columns;
        for (means, sum) in self.means.get_mut().into_iter().zip(self.sum.get()).take(self.planes) {
            let pairs = sum.as_chunks().0;
            for x in (0..(self.from as usize / 2).max(1)).step_by(WIDTH) {
                let [first, second] = F::load_rows(&pairs[x..]);
                let mean = if self.from == 1 {
                    first
                } else if self.from.is_multiple_of(2) {
                    first * 0.5 + second * 0.5
                } else {
                    let [third, _] = F::load_rows(&pairs[x + 1..]);
                    first * F::load(&a[x..]) + second * F::load(&b[x..]) + third * F::load(&c[x..])
                };
                mean.store(&mut means[x..]);
            }
        }
    }
}
