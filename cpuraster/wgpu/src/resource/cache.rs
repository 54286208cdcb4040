//! Copies of a texture in the sampler's layout, and which parts of them are out of date.
//!
//! Each kind of view has a copy of its own. So one level can be sampled while the next is drawn,
//! and a write never has to copy texels that another view shares.

use std::iter::zip;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use texmath::{AnyTexture, Format, Region, ViewDimension};

use super::heap::Reservation;

/// Past this many stale regions, searching them costs more than converting everything again.
const MAX_STALE_REGIONS: usize = 1024;

/// What a view has of its texture, and how it reads that.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub format: Format,
    pub dimension: ViewDimension,
    pub levels: Range<u32>,
    /// Those of the first level. The later levels of a 3D texture have fewer.
    pub slices: Range<u32>,
}

#[derive(Debug)]
pub struct Decoded {
    pub texture: AnyTexture,
    /// The regions that have been written since.
    pub stale: Vec<Region>,
    pub _reservation: Reservation,
}

/// It is empty until it is first sampled.
#[derive(Debug)]
pub struct Cache {
    pub selection: Selection,
    contents: Mutex<Option<Decoded>>,
}

/// Those of one texture. They outlive their views, since many programs make views anew for each frame.
#[derive(Debug, Default)]
pub struct Caches(Mutex<Vec<Arc<Cache>>>);

impl Caches {
    pub fn get(&self, selection: Selection) -> Arc<Cache> {
        let mut caches = self.lock();
        if let Some(cache) = caches.iter().find(|cache| cache.selection == selection) {
            return cache.clone();
        }
        caches.push_mut(Arc::new(Cache { selection, contents: Mutex::default() })).clone()
    }

    /// Frees those that no view has, if they are `unwanted`.
    pub fn drop_unused(&self, unwanted: impl Fn(&Selection) -> bool) {
        self.lock().retain(|cache| Arc::strong_count(cache) > 1 || !unwanted(&cache.selection));
    }

    pub fn mark_stale(&self, region: Region) {
        self.lock().iter().for_each(|cache| cache.mark_stale(region));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Cache>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cache {
    pub fn lock(&self) -> MutexGuard<'_, Option<Decoded>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mark_stale(&self, region: Region) {
        let Some(region) = self.selection.part_of(region) else { return };
        let mut contents = self.lock();
        let Some(Decoded { stale, .. }) = &mut *contents else { return };
        if stale.len() == MAX_STALE_REGIONS {
            *contents = None;
        } else if !stale.iter().any(|&known| contains(known, region)) {
            stale.retain(|&known| !contains(region, known));
            stale.push(region);
        }
    }
}

impl Selection {
    /// Whether it has all that `other` has, and more.
    pub fn contains(&self, other: &Self) -> bool {
        let (outer, inner) = ([&self.levels, &self.slices], [&other.levels, &other.slices]);
        outer != inner && zip(outer, inner).all(|(a, b)| a.start <= b.start && b.end <= a.end)
    }

    fn part_of(&self, Region { level, origin, size }: Region) -> Option<Region> {
        let (start, end) =
            (origin.z.max(self.slices.start), self.slices.end.min(origin.z + size.z));
        let part =
            || Region { level, origin: origin.with_z(start), size: size.with_z(end - start) };
        (self.levels.contains(&level) && start < end).then(part)
    }
}

fn contains(outer: Region, inner: Region) -> bool {
    outer.level == inner.level
        && outer.origin.cmple(inner.origin).all()
        && (outer.origin + outer.size).cmpge(inner.origin + inner.size).all()
}
