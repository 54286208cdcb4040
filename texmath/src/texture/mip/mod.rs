//! Mip chains by an area-weighted box filter, in linear light.
//!
//! Each row falls through all levels as soon as it is complete, so the work stays in the cache.
//! A level comes from the unrounded one before it, so rounding does not add up.

mod averaging;
mod coverage;
mod stage;

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use self::averaging::{Averaging, Step};
use self::coverage::{coverage, keep_coverage};
use self::stage::{Stage, add_row};
use super::convert::Planes;
use super::format::Layout;
use super::storage::Storage;
use super::{Format, TextureError, ViewDimension};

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
