//! The texels behind a sample, for people to read.

use alloc::vec::Vec;

use glam::{UVec3, Vec3, Vec4};

use super::Sampler;
use super::cube::over_edge;
use super::patch::Patch;
use super::storage::Storage;
use crate::lanes::Int1;

/// One texel's part in a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    /// Its mip level.
    pub level: u32,
    /// Its column, row and slice, layer or face. Beyond a cube's corner there is no texel: it is then the
    /// corner's, and the colour is the mean of the three that meet there.
    pub texel: UVec3,
    /// Its share of the sample.
    pub weight: f32,
    /// Its linear colour.
    pub color: Vec4,
}

impl Storage {
    pub fn taps(&self, sampler: &Sampler, point: Vec4, lod: f32, offset: Vec3) -> Vec<Tap> {
        let (mut taps, offset) = (Vec::<Tap>::new(), (offset != Vec3::ZERO).then_some(offset));
        let sampler = if self.layout.is_integer() { &sampler.unfiltered() } else { sampler };
        let request = (point.into(), lod, offset);
        let inside = self.visit_patches::<f32>(
            self.dimension,
            sampler,
            sampler.has_border(),
            request,
            |patch| {
                let Patch { top, right_weight, bottom_weight, weight, .. } = patch;
                let weight = weight.unwrap_or(1.0);
                taps.iter_mut().for_each(|earlier| earlier.weight *= 1.0 - weight);
                for (row, down) in [(0, 1.0 - bottom_weight), (self.row_bytes, bottom_weight)] {
                    for (column, across) in [(0, 1.0 - right_weight), (1, right_weight)] {
                        let start = top.0 as u32 + row + column * self.stored.bytes() as u32;
                        taps.push(self.tap(start, weight * down * across));
                    }
                }
            },
        );
        taps.iter_mut().for_each(|tap| tap.weight *= inside.unwrap_or(1.0));
        taps.retain(|tap| tap.weight > 0.0);
        taps
    }

    /// The texel that starts at this byte.
    fn tap(&self, start: u32, weight: f32) -> Tap {
        let (level, position) = self.locate(start);
        let (size, border) = (self.size(level), self.dimension.border());
        let inner = position.clamp(border, size + border - 1);
        let texel = match (self.dimension.is_cube(), position.cmpne(inner).bitmask().count_ones()) {
            (true, 1) => over_edge(position, size.x) - border,
            (true, _) => inner - border,
            _ => (position + size - border) % size,
        };
        let mut color = Vec4::W.to_array();
        self.blend(&mut color, &Patch::of_texel(Int1(start as i32)));
        for value in color.iter_mut().take(self.layout.count()) {
            *value = self.layout.numeric.to_number(*value);
        }
        self.spread(&mut color, 1.0);
        Tap { level, texel, weight, color: color.into() }
    }
}
