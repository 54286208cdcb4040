//! Mip chains by an area-weighted box filter, in linear light.
//!
//! Each row falls through all levels as soon as it is complete, so the work stays in the cache.
//! A level comes from the unrounded one before it, so rounding does not add up.

mod coverage;

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use self::coverage::{coverage, keep_coverage};
use super::convert::Planes;
use super::format::{Layout, Numeric};
use super::storage::Storage;
use super::{Format, TextureError, ViewDimension};
use crate::formulas::tbn::{encode_normal, normal_from_xy};
use crate::lanes::{Kernel, Lanes, SimdLevel, Vector2, Vector3, WIDTH};

/// A clear texel's weight: too little to show beside any other, yet clear ones keep their colour.
const LEAST_WEIGHT: f32 = 1.0 / (1_u64 << 40) as f32;

/// How mip levels are made. By default each channel is a plain mean.
///
/// ```
/// use texmath::{ColorSpace, MipOptions, Texture2d};
///
/// let yellow_and_clear = [255, 255, 0, 255, 0, 0, 0, 0];
/// let texture = Texture2d::from_rgba8(2, 1, &yellow_and_clear, ColorSpace::Srgb)?;
/// let options = MipOptions { weight_by_alpha: true, ..MipOptions::default() };
/// assert_eq!(texture.with_mipmaps_by(options).level_bytes(1), [255, 255, 0, 128]);
/// # Ok::<(), texmath::TextureError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct MipOptions {
    /// Whether a colour counts in proportion to its alpha, so that clear texels do not tint the rest.
    pub weight_by_alpha: bool,
    /// A cut-out's alpha cutoff, above 0 and at most 1. Alpha is scaled in each level and layer, so
    /// that as large a share of its texels reaches the cutoff as in the level that they are made from.
    pub keep_coverage: Option<f32>,
    /// Whether texels are normals, which are brought back to unit length. Two channels hold x and y.
    /// A snorm format holds them as they are, and any other from 0 to 1.
    pub renormalize: bool,
}

impl MipOptions {
    /// For a texture whose texels are dropped where their alpha is below `cutoff`.
    pub const fn cut_out(cutoff: f32) -> Self {
        Self { weight_by_alpha: true, keep_coverage: Some(cutoff), renormalize: false }
    }

    /// The bytes of each level after the first, for an image of tightly packed rows. They are those
    /// of [`with_mipmaps_by`](super::Texture::with_mipmaps_by), at less cost if they are only to be uploaded.
    pub fn mip_levels(
        self,
        width: u32,
        height: u32,
        format: Format,
        bytes: &[u8],
    ) -> Result<Vec<Vec<u8>>, TextureError> {
        if format.is_compressed() {
            return Err(TextureError::NoEncoder(format));
        }
        let (size, layout, pitch) =
            (UVec3::new(width, height, 1), format.layout(), format.row_bytes(width));
        Storage::new(ViewDimension::D2, format, size)?.check_rows(0, size, bytes.len(), pitch)?;
        Ok(self.build(ViewDimension::D2, size, layout, (layout, &mut bytes.chunks(pitch))))
    }

    /// The levels in `layout` that follow one of `size`, whose `rows` are in `given`.
    fn build(
        self,
        dimension: ViewDimension,
        size: UVec3,
        layout: Layout,
        (given, rows): (Layout, &mut dyn Iterator<Item = &[u8]>),
    ) -> Vec<Vec<u8>> {
        let averaging = Averaging {
            layout,
            weight: layout.alpha().filter(|_| self.weight_by_alpha),
            is_normal: self.renormalize && layout.channels.sources().contains(&1),
        };
        let cutoff = self.keep_coverage.filter(|&cutoff| cutoff > 0.0 && cutoff <= 1.0);
        let cut_out = layout.alpha().zip(cutoff);
        let sizes: Vec<_> = dimension.mip_sizes(size).collect();
        let mut stages: Vec<_> = sizes
            .array_windows()
            .map(|&[from, to]| Stage::new(from, to, layout, cut_out.is_some()))
            .collect();
        // A volume's slices mix, and layers do not.
        let layers = if dimension == ViewDimension::D3 { 1 } else { size.z as usize };
        let (mut shares, rows_in_layer) = (vec![0.0; layers], (size.y * size.z) as usize / layers);

        let mut planes = Planes::new(size.x as usize);
        for (index, row) in rows.enumerate() {
            planes.unpack(given, row);
            if let Some((alpha, cutoff)) = cut_out {
                let share = coverage(&planes.get()[alpha][..size.x as usize], cutoff);
                shares[index / rows_in_layer] += share / rows_in_layer as f64;
            }
            averaging.run(Step::Enter, &mut planes, size.x);
            add_row(&mut stages, averaging, index as u32, &planes);
        }
        for stage in &mut stages {
            if let Some((_, cutoff)) = cut_out {
                keep_coverage(layout, &mut stage.bytes, &stage.alphas, cutoff, &shares);
            }
        }
        stages.into_iter().map(|stage| stage.bytes).collect()
    }
}

impl Storage {
    /// Adds every level down to one texel.
    pub fn push_mipmaps(&mut self, options: MipOptions) {
        let last = self.levels.count() - 1;
        let (dimension, size) = (self.dimension, self.size(last));
        if dimension.mip_sizes(size).count() == 1 {
            return;
        } else if self.format.is_compressed() {
            *self = self.to_format(self.format.decoded()).expect("it is stored alike");
        }
        self.detach();
        let mut rows = (0..size.y * size.z).map(|index| self.row(last, index));
        let levels =
            options.build(dimension, size, self.layout, (self.layout.as_stored(), &mut rows));
        for (size, bytes) in dimension.mip_sizes(size).skip(1).zip(levels) {
            self.push_level(size, &bytes, self.format.row_bytes(size.x));
        }
    }
}

/// Makes one level from the rows of the level before.
struct Stage {
    from: UVec3,
    to: UVec3,
    /// For each column, the weight of each of three texels.
    columns: [Vec<f32>; 3],
    /// The rows that are begun, as weighted sums of whole rows from before. They are used in turn.
    sums: Vec<Planes>,
    /// The latest row, for the next stage, and as it is stored.
    means: Planes,
    colors: Planes,
    bytes: Vec<u8>,
    /// Unrounded, if coverage is to be kept.
    alphas: Vec<f32>,
    keeps_alphas: bool,
}

impl Stage {
    fn new(from: UVec3, to: UVec3, layout: Layout, keeps_alphas: bool) -> Self {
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
fn add_row(stages: &mut [Stage], averaging: Averaging, index: u32, row: &Planes) {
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

/// What is averaged in place of a texel's own channels.
#[derive(Clone, Copy)]
struct Averaging {
    layout: Layout,
    /// The channel that weights the others.
    weight: Option<usize>,
    is_normal: bool,
}

#[derive(Clone, Copy)]
enum Step {
    /// From colours to what is averaged.
    Enter,
    /// From means to colours.
    Leave,
}

impl Averaging {
    fn is_plain(self) -> bool {
        self.weight.is_none() && !self.is_normal
    }

    /// A normal of two channels gains its third.
    fn planes(self) -> usize {
        self.layout.count().max(if self.is_normal { 3 } else { 0 })
    }

    fn run(self, step: Step, planes: &mut Planes, width: u32) {
        if !self.is_plain() {
            SimdLevel::best().run(Recolor { averaging: self, step, planes, width });
        }
    }

    #[inline(always)]
    fn enter<F: Lanes>(self, mut texel: [F; 4]) -> [F; 4] {
        if self.is_normal {
            let [x, y, z, alpha] = texel;
            let (color, one) = (Vector3::new(x, y, z), Vector3::repeat(F::splat(1.0)));
            let normal =
                if self.layout.numeric == Numeric::Snorm { color } else { color + color - one };
            let has_z = self.layout.count() > 2;
            texel = if has_z { normal } else { normal_from_xy(Vector2::new(normal.x, normal.y)) }
                .extend(alpha)
                .to_array();
        }
        if let Some(alpha) = self.weight {
            texel[alpha] = texel[alpha].max(F::splat(0.0));
            for channel in 0..alpha {
                texel[channel] = texel[channel] * (texel[alpha] + LEAST_WEIGHT);
            }
        }
        texel
    }

    #[inline(always)]
    fn leave<F: Lanes>(self, mut mean: [F; 4]) -> [F; 4] {
        if let Some(alpha) = self.weight {
            for channel in 0..alpha {
                mean[channel] = mean[channel] / (mean[alpha] + LEAST_WEIGHT);
            }
        }
        if self.is_normal {
            // Normals that cancel leave a flat surface. Its z is in blue, wherever that lies.
            let (sum, is_reversed) =
                (Vector3::new(mean[0], mean[1], mean[2]), self.layout.channels.sources()[0] == 2);
            let flat = Vector3::splat(if is_reversed { glam::Vec3::X } else { glam::Vec3::Z });
            let normal = Vector3::select(sum.dot(sum).is_normal_positive(), sum.normalize(), flat);
            let color =
                if self.layout.numeric == Numeric::Snorm { normal } else { encode_normal(normal) };
            mean = color.extend(mean[3]).to_array();
        }
        mean
    }
}

struct Recolor<'a> {
    averaging: Averaging,
    step: Step,
    planes: &'a mut Planes,
    width: u32,
}

impl Kernel for Recolor<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let mut planes = self.planes.get_mut();
        for x in (0..self.width as usize).step_by(WIDTH) {
            let mut texel = [F::splat(0.0); 4];
            for (value, plane) in texel.iter_mut().zip(&planes) {
                *value = F::load(&plane[x..]);
            }
            let texel = match self.step {
                Step::Enter => self.averaging.enter(texel),
                Step::Leave => self.averaging.leave(texel),
            };
            for (value, plane) in texel.into_iter().zip(&mut planes) {
                value.store(&mut plane[x..]);
            }
        }
    }
}
