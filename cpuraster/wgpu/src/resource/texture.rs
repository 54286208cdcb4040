//! A texture's texels, as copies and passes see them.

use std::ops::Range;
use std::sync::Arc;

use texmath::glam::UVec3;
use texmath::{AnyTexture, Format, Region};

use super::cache::{Cache, Caches, Decoded, Selection};
use super::heap::{Heap, OutOfMemory};
use super::memory::{ALIGNMENT, Memory, Span};

/// The size of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Of the first level. Its third axis is the depth, or the number of layers.
    pub size: UVec3,
    pub is_3d: bool,
    pub levels: u32,
    pub samples: u32,
}

/// One plane of texels: colour, depth or stencil. A format with both of the last is two textures.
///
/// Each level is a run of slices, whose rows have no padding. Each sample of a layer is a slice.
#[derive(Debug)]
pub struct Texture {
    pub format: Format,
    pub extent: Extent,
    pub memory: Arc<Memory>,
    level_starts: Vec<usize>,
    pub(super) caches: Caches,
    heap: Arc<Heap>,
}

impl Extent {
    /// The width, height and number of slices of a level.
    pub fn of_level(&self, level: u32) -> UVec3 {
        let halved = (self.size >> level).max(UVec3::ONE);
        if self.is_3d { halved } else { halved.with_z(self.size.z * self.samples) }
    }
}

impl Texture {
    pub fn new(heap: &Arc<Heap>, format: Format, extent: Extent) -> Result<Arc<Self>, OutOfMemory> {
        let (mut level_starts, mut end) = (Vec::new(), 0);
        for size in (0..extent.levels).map(|level| extent.of_level(level)) {
            level_starts.push(end as usize);
            end += format.row_bytes(size.x) as u64 * format.row_count(size) as u64;
            end = end.next_multiple_of(ALIGNMENT as u64);
        }
        let (memory, caches) = (Memory::new(heap, end)?, Caches::default());
        Ok(Arc::new(Self { format, extent, memory, level_starts, caches, heap: heap.clone() }))
    }

    /// The bytes from one row of a level to the next, and from one slice to the next.
    pub fn pitches(&self, level: u32) -> [usize; 2] {
        let size = self.extent.of_level(level);
        let row = self.format.row_bytes(size.x);
        [row, row * self.format.row_count(size.with_z(1))]
    }

    /// Where a texel is in the memory, or the block that starts with it.
    pub fn offset(&self, level: u32, texel: UVec3) -> usize {
        let [row, slice] = self.pitches(level);
        self.level_starts[level as usize]
            + texel.z as usize * slice
            + self.format.row_count(texel.with_z(1)) * row
            + self.format.row_bytes(texel.x)
    }

    /// The bytes from the first texel of a `region` to its last.
    pub fn span(&self, Region { level, origin, size }: Region) -> Span {
        let (start, [row, slice]) = (self.offset(level, origin), self.pitches(level));
        let length = (size.z as usize - 1) * slice
            + (self.format.row_count(size.with_z(1)) - 1) * row
            + self.format.row_bytes(size.x);
        Span { memory: self.memory.clone(), bytes: start..start + length }
    }

    /// All of some `slices` of a level.
    pub fn region(&self, level: u32, slices: Range<u32>) -> Region {
        let size = self.extent.of_level(level).with_z(slices.end - slices.start);
        Region { level, origin: UVec3::Z * slices.start, size }
    }

    /// Must follow each write to the memory, so that shaders see it.
    pub fn mark_written(&self, region: Region) {
        // A copy of compressed blocks may pass the edge of a small level.
        let size = region.size.min(self.extent.of_level(region.level) - region.origin);
        self.caches.mark_stale(Region { size, ..region });
    }

    /// The texels that a `cache` of this texture selects, as they are now, in the sampler's layout.
    pub(super) fn sampled(&self, cache: &Cache) -> Result<AnyTexture, OutOfMemory> {
        let mut contents = cache.lock();
        let decoded = match &mut *contents {
            Some(decoded) => decoded,
            None => contents.insert(self.decode(&cache.selection)?),
        };
        for region in decoded.stale.drain(..) {
            self.update(&mut decoded.texture, &cache.selection, region);
        }
        Ok(decoded.texture.clone())
    }

    /// The part of a level that a `selection` has.
    pub(super) fn selected(&self, selection: &Selection, level: u32) -> Region {
        let depth = self.extent.of_level(level).z;
        self.region(level, selection.slices.start..selection.slices.end.min(depth))
    }

    fn decode(&self, selection: &Selection) -> Result<Decoded, OutOfMemory> {
        let &Selection { format, dimension, .. } = selection;
        // Such as the single levels that a mip chain was made from.
        self.caches.drop_unused(|other| selection.contains(other));
        let size = self.selected(selection, selection.levels.start).size;
        let needed = AnyTexture::bytes_needed(dimension, size, format).or(Err(OutOfMemory))?;
        let _reservation = self.heap.reserve(needed).or_else(|_| {
            self.caches.drop_unused(|_| true);
            self.heap.reserve(needed)
        })?;

        let memory = self.memory.read();
        let bytes = |level| &memory[self.span(self.selected(selection, level)).bytes];
        let levels: Vec<_> = selection.levels.clone().map(bytes).collect();
        let texture = AnyTexture::from_levels(dimension, size, format, &levels)
            .expect("wgpu has checked the view");
        Ok(Decoded { texture, stale: Vec::new(), _reservation })
    }

    fn update(&self, sampled: &mut AnyTexture, selection: &Selection, region: Region) {
        // Rows are evenly spaced from one slice to the next only if none is left out.
        let has_all_rows = region.size.y == self.extent.of_level(region.level).y;
        let depth = if has_all_rows { region.size.z } else { 1 };
        for z in (0..region.size.z).step_by(depth as usize) {
            let origin = region.origin + UVec3::Z * z;
            let part = Region { origin, size: region.size.with_z(depth), ..region };
            let level = part.level - selection.levels.start;
            let inside =
                Region { level, origin: origin - UVec3::Z * selection.slices.start, ..part };
            sampled
                .write(inside, &self.span(part).read(), self.pitches(part.level)[0])
                .expect("a stale region is inside the selection");
        }
    }
}
