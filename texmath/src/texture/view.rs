//! Some levels and layers of a texture, as a texture.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Bound, Range, RangeBounds};

use glam::UVec3;

use super::levels::Level;
use super::storage::{Base, Shared, Storage};
use super::{Format, TextureError, ViewDimension};
use crate::lanes::Int1;

impl Storage {
    pub fn view(
        self: &Shared<Self>,
        dimension: ViewDimension,
        levels: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Self, TextureError> {
        let is_volume = self.dimension == ViewDimension::D3;
        let is_layered = |it: ViewDimension| !matches!(it, ViewDimension::D1 | ViewDimension::D3);
        if dimension != self.dimension && !(is_layered(dimension) && is_layered(self.dimension)) {
            return Err(TextureError::View { from: self.dimension, to: dimension });
        }
        let levels = within("levels", levels, self.levels.count())?;
        let layers = within("layers", layers, if is_volume { 1 } else { self.size(0).z })?;
        let size_of = |level| match self.size(level) {
            size if is_volume => size,
            size => size.with_z(layers.end - layers.start),
        };

        let empty = Self::new(dimension, self.format, size_of(levels.start))?;
        let base =
            self.base.clone().unwrap_or_else(|| Base { texture: self.clone(), level: 0, layer: 0 });
        let base =
            Base { level: base.level + levels.start, layer: base.layer + layers.start, ..base };
        let mut view = Self {
            dimension,
            is_common: empty.is_common,
            levels: Box::default(),
            base: Some(base),
            ..Self::clone(self)
        };
        for level in levels {
            let start = self.texel_range(level, UVec3::Z * layers.start).start;
            let size = size_of(level).as_vec3().into();
            view.levels.push(Level { size, start: Int1(start as i32), ..self.levels.get(level) });
        }
        // A cube has other borders, which are right only for its own six faces.
        if dimension.is_cube() != self.dimension.is_cube()
            || (dimension.is_cube() && layers.start % 6 != 0)
        {
            view.detach();
        }
        Ok(view)
    }

    /// Gives a view texels of its own, laid out as if it had been made from them.
    pub fn detach(&mut self) {
        if self.base.is_some() {
            *self = self.reinterpret(self.format).expect("a view is within the limits");
        }
    }

    /// The same bytes in another format.
    pub fn reinterpret(&self, format: Format) -> Result<Self, TextureError> {
        let block = |format: Format| (format.block_size(), format.bytes_per_texel());
        if block(format) != block(self.format) {
            return Err(TextureError::Reinterpret { from: self.format, to: format });
        }
        let levels: Vec<_> =
            (0..self.levels.count()).map(|level| self.level_bytes(level)).collect();
        Self::from_levels(self.dimension, format, self.size(0), &levels)
    }
}

/// `range` of `count` things, if it has some of them and no others.
fn within(
    what: &'static str,
    range: impl RangeBounds<u32>,
    count: u32,
) -> Result<Range<u32>, TextureError> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => count,
    };
    if start < end && end <= count {
        Ok(start..end)
    } else {
        Err(TextureError::Range { what, start, end, count })
    }
}
