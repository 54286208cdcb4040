//! From one map of the sphere to another: cubes, panoramas and octahedral maps.
//!
//! Each new texel is the mean of a grid of bilinear samples, weighted by their solid angles, so a
//! small bright light keeps its energy wherever it is.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use glam::{UVec3, Vec4};

use super::convert::convert;
use super::format::{Channels, Layout, Numeric};
use super::storage::Storage;
use super::write::Region;
use super::{AddressMode, Sampler, Texture2d, TextureCube, TextureError, ViewDimension};
use crate::formulas::cube::cube_to_direction;
use crate::formulas::octahedral::{direction_to_octahedral, octahedral_to_direction};
use crate::formulas::spherical::{direction_to_uv, uv_to_direction};
use crate::lanes::{Exact, Lanes, Vector2};
use crate::slices::{Block, Formula, fill};

const COLORS: Layout = Layout::new(Channels::Rgba, Numeric::Float, &[32]);

impl TextureCube {
    /// A cube map of one level that has in each direction what an equirectangular `panorama` has at
    /// [that direction's uv](crate::spherical::direction_to_uv). Light keeps its energy, and the
    /// format is the panorama's, decoded.
    ///
    /// Both are thus as seen from outside, like a globe. A sky is seen from inside: look it up
    /// with z negated, or it appears mirrored.
    pub fn from_panorama(panorama: &Texture2d, side: u32) -> Result<Self, TextureError> {
        resample(&panorama.storage, Map::Panorama, Map::Cube, UVec3::new(side, side, 6))
            .map(Self::from_storage)
    }

    /// The inverse of [`from_panorama`](Self::from_panorama). It is half as high as it is wide.
    pub fn to_panorama(&self, width: u32) -> Result<Texture2d, TextureError> {
        let size = UVec3::new(width, width.div_ceil(2), 1);
        resample(&self.storage, Map::Cube, Map::Panorama, size).map(Texture2d::from_storage)
    }

    /// As [`from_panorama`](Self::from_panorama), from an [octahedral](crate::spherical::direction_to_octahedral) map.
    pub fn from_octahedral(map: &Texture2d, side: u32) -> Result<Self, TextureError> {
        resample(&map.storage, Map::Octahedral, Map::Cube, UVec3::new(side, side, 6))
            .map(Self::from_storage)
    }

    /// The inverse of [`from_octahedral`](Self::from_octahedral).
    pub fn to_octahedral(&self, side: u32) -> Result<Texture2d, TextureError> {
        let size = UVec3::new(side, side, 1);
        resample(&self.storage, Map::Cube, Map::Octahedral, size).map(Texture2d::from_storage)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Map {
    Cube,
    Panorama,
    Octahedral,
}

impl Map {
    /// The angles that the narrowest and the widest texel span. A panorama's are those at its equator.
    fn texel_angles(self, size: UVec3) -> [f32; 2] {
        let (width, height) = (size.x as f32, size.y as f32);
        match self {
            Self::Cube => [1.0 / width, 2.0 / width],
            Self::Panorama => [(TAU / width).min(PI / height), (TAU / width).max(PI / height)],
            Self::Octahedral => [2.0 / width.max(height), 5.0 / width.min(height)],
        }
    }
}

fn resample(source: &Storage, from: Map, to: Map, size: UVec3) -> Result<Storage, TextureError> {
    let dimension = if to == Map::Cube { ViewDimension::Cube } else { ViewDimension::D2 };
    let mut target = Storage::new(dimension, source.format.decoded(), size)?;
    // With two samples for each texel that is read, none counts for more than a few percent too much.
    let widest = to.texel_angles(size)[1];
    let count = libm::ceilf(2.0 * widest / from.texel_angles(source.size(0))[0]) as u32;
    let widened =
        (from == Map::Panorama && count > 1).then(|| widen_poles(source, widest / count as f32));
    let source = widened.as_ref().unwrap_or(source);

    let centre = |index: u32, texels: u32| (index as f32 + 0.5) / (texels * count) as f32;
    let columns: Vec<_> = (0..size.x * count).map(|x| [centre(x, size.x)]).collect();
    let (mut colors, mut weights) = (vec![[0.0; 4]; columns.len()], vec![[0.0]; columns.len()]);
    let mut bytes = Vec::with_capacity(size.element_product() as usize * target.layout.bytes());
    for row in 0..size.y * size.z {
        let mut sums = vec![(glam::DVec4::ZERO, 0.0); size.x as usize];
        for step in 0..count {
            let v = centre(row % size.y * count + step, size.y);
            let line = Line { map: to, columns: &columns, v, face: (row / size.y) as f32 };
            fill(&mut colors, Colors { line, source, from });
            fill(&mut weights, line);
            let texels = colors.chunks(count as usize).zip(weights.chunks(count as usize));
            for ((sum, area), (colors, weights)) in sums.iter_mut().zip(texels) {
                for (&color, &[weight]) in colors.iter().zip(weights) {
                    *sum += Vec4::from(color).as_dvec4() * f64::from(weight);
                    *area += f64::from(weight);
                }
            }
        }
        let means: Vec<_> = sums.iter().map(|&(sum, area)| (sum / area).as_vec4()).collect();
        bytes.extend(convert(COLORS, bytemuck::cast_slice(&means), target.layout));
    }
    target.push_level(size, &bytes, target.format.row_bytes(size.x));
    Ok(target)
}

/// Level 0 of a `panorama`, with each row blurred where its texels are thinner than `spacing` radians,
/// so that samples that far apart miss none.
fn widen_poles(panorama: &Storage, spacing: f32) -> Storage {
    let (size, format) = (panorama.size(0), panorama.format.decoded());
    let mut widened = Storage::new(ViewDimension::D2, format, size).expect("it is stored alike");
    let (level, width) = (widened.add_level(size), size.x as usize);
    for y in 0..size.y {
        let texel = TAU / size.x as f32 * libm::sinf(PI * (y as f32 + 0.5) / size.y as f32);
        // A tent, as the bilinear filter gives a texel that is two samples wide.
        let reach = ((2.0 * spacing / texel + 0.5) as usize).clamp(1, width.div_ceil(2));
        let tent: Vec<_> = (1..2 * reach)
            .map(|at| (reach - at.abs_diff(reach)) as f32 / (reach * reach) as f32)
            .collect();
        let row = convert(panorama.layout.as_stored(), panorama.row(0, y), COLORS);
        let row: Vec<Vec4> = bytemuck::pod_collect_to_vec(&row);
        let around = [&row[width + 1 - reach..], &row, &row[..reach - 1]].concat();
        let mean =
            |near: &[Vec4]| near.iter().zip(&tent).map(|(&color, &weight)| color * weight).sum();
        let means: Vec<Vec4> = around.windows(tent.len()).map(mean).collect();
        let bytes = convert(COLORS, bytemuck::cast_slice(&means), widened.layout);
        let region = Region { level, origin: UVec3::Y * y, size: size.with_y(1) };
        widened.write_texels(region, &bytes, bytes.len());
    }
    widened.fill_border(level, 0..1);
    widened
}

/// A row of samples in the new map. As a formula, it is their solid angles, but for one factor.
#[derive(Clone, Copy)]
struct Line<'a> {
    map: Map,
    /// The u of each sample.
    columns: &'a [[f32; 1]],
    v: f32,
    face: f32,
}

impl Line<'_> {
    #[inline(always)]
    fn direction<F: Lanes>(&self, block: Block) -> crate::lanes::Vector3<F> {
        let uv = Vector2::new(block.load::<F, 1>(self.columns)[0], F::splat(self.v));
        match self.map {
            Map::Cube => cube_to_direction(uv.extend(F::splat(self.face))).normalize(),
            Map::Panorama => uv_to_direction(&mut Exact, uv),
            Map::Octahedral => octahedral_to_direction(uv),
        }
    }
}

impl Formula<1> for Line<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 1] {
        let size = self.direction::<F>(block).abs();
        // A flat face's solid angle falls with the cube of the distance.
        let nearness = match self.map {
            Map::Cube => size.x.max(size.y).max(size.z),
            Map::Octahedral => size.x + size.y + size.z,
            Map::Panorama => return [Vector2::new(size.x, size.z).length()],
        };
        [nearness * nearness * nearness]
    }
}

/// What `source` has along a `line`.
struct Colors<'a> {
    line: Line<'a>,
    source: &'a Storage,
    from: Map,
}

impl Formula<4> for Colors<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 4] {
        let (direction, zero) = (self.line.direction::<F>(block), F::splat(0.0));
        let (point, address_u) = match self.from {
            Map::Cube => (direction, AddressMode::Clamp),
            Map::Panorama => {
                (direction_to_uv(&mut Exact, direction).extend(zero), AddressMode::Repeat)
            }
            Map::Octahedral => {
                (direction_to_octahedral(direction).extend(zero), AddressMode::Clamp)
            }
        };
        let sampler = Sampler { address_u, ..Sampler::BILINEAR_CLAMP };
        self.source.sample(&sampler, point.into(), zero, None).to_array()
    }
}
