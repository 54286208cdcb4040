//! A tile's colours, depth and stencil, from their load to their store.

use texmath::lanes::{IntLanes, Lanes, Mask, Vector4, WIDTH, outlined};

use super::targets::{SLOTS, Target, Targets};
use super::transfer::{self, Plane, Rows};
use crate::FrameFormat;
use crate::frame::block::{BLOCKS, Block, MAX_SAMPLES};
use crate::frame::encoding::{self, Encoding};

#[derive(Clone, Default)]
pub struct TileMemory {
    /// By slot. Each sample has a plane for each word of a pixel.
    pub planes: [Vec<Plane>; SLOTS],
}

/// A tile's planes of one colour target.
pub struct Colors<'a> {
    pub encoding: Encoding,
    pub planes: &'a mut [Plane],
}

impl Colors<'_> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self, sample: usize, block: u8) -> Vector4<F> {
        let (count, mut words) = (self.encoding.words(), [F::Int::splat(0); 4]);
        for (index, word) in words.iter_mut().enumerate().take(count) {
            *word = F::Int::load(&self.planes[sample * count + index][usize::from(block)].0);
        }
        self.encoding.unpack(words)
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&mut self, sample: usize, block: u8, live: F::Mask, words: &[F::Int]) {
        let count = self.encoding.words();
        for (index, &word) in words.iter().enumerate().take(count) {
            let stored = &mut self.planes[sample * count + index][usize::from(block)].0;
            F::Int::select(live, word, F::Int::load(stored)).store(stored);
        }
    }

    /// Leaves the mean of each pixel's samples, in linear light, in its first.
    #[inline(always)]
    fn resolve<F: Lanes>(&mut self) {
        let words = self.encoding.words();
        for block in 0..=u8::MAX {
            let (mut differs, index) = (F::Mask::splat(false), usize::from(block));
            for (plane, previous) in
                self.planes[words..MAX_SAMPLES * words].iter().zip(&*self.planes)
            {
                differs = differs
                    | !F::Int::load(&plane[index].0).equals(F::Int::load(&previous[index].0));
            }
            if differs.any() {
                let mut sum = Vector4::<F>::zero();
                for sample in 0..MAX_SAMPLES {
                    sum = sum + self.load(sample, block);
                }
                let mean = self.encoding.pack(sum * F::splat(1.0 / MAX_SAMPLES as f32));
                self.store::<F>(0, block, differs, &mean);
            }
        }
    }
}

impl TileMemory {
    /// Clears each target, or reads it from the tile's rows of the pass's `images`.
    #[inline(always)]
    pub fn load<F: Lanes>(&mut self, targets: &Targets, images: &mut [Rows]) {
        for (planes, target) in self.planes.iter_mut().zip(&targets.slots) {
            let Some(target @ &Target { format, .. }) = target.as_ref() else { continue };
            let words = target.encoding.words();
            planes.resize_with(targets.samples() * words, || [Block::default(); BLOCKS]);
            if let Some(texel) = target.clear {
                for (index, plane) in planes.iter_mut().enumerate() {
                    plane.fill(Block([texel[index % words]; WIDTH]));
                }
            }
            for (planes, rows) in planes.chunks_mut(words).zip(&mut images[target.loaded.clone()]) {
                transfer::read(planes, rows, format.bytes_per_texel());
            }
            if encoding::is_converted(format) {
                for Block(words) in planes.as_flattened_mut() {
                    encoding::to_tile::<F>(format, F::Int::load(words)).store(words);
                }
            }
        }
    }

    /// Stores and resolves each target. The planes, and the `spare` ones, then hold anything.
    #[inline(always)]
    pub fn store<F: Lanes>(
        &mut self,
        targets: &Targets,
        images: &mut [Rows],
        spare: &mut Vec<Plane>,
    ) {
        for (planes, target) in self.planes.iter_mut().zip(&targets.slots) {
            let Some(target) = target else { continue };
            let stored = &mut images[target.stored.clone()];
            let Some(resolved) = target.resolved else {
                write::<F>(target, planes, stored);
                continue;
            };
            if !stored.is_empty() {
                spare.clone_from(planes);
                write::<F>(target, spare, stored);
            }
            // The usual format gets a copy with the choices folded away.
            const USUAL: Encoding = Encoding::Frame(FrameFormat::Srgb8);
            match target.encoding {
                USUAL => outlined!(Colors { encoding: USUAL, planes }.resolve::<F>()),
                encoding => outlined!(Colors { encoding, planes }.resolve::<F>()),
            }
            write::<F>(target, planes, &mut images[resolved..=resolved]);
        }
    }
}

/// Whether a tile that nothing was drawn in can be stored without being loaded.
pub fn can_store_blank(targets: &Targets) -> bool {
    targets.slots.iter().flatten().all(|target| target.clear.is_some() || target.resolved.is_none())
}

/// Stores such tiles.
pub fn store_blank(targets: &Targets, images: &mut [Rows]) {
    for target in targets.slots.iter().flatten() {
        let Some(texel) = target.clear else { continue };
        for image in target.stored.clone().chain(target.resolved) {
            let bytes = target.format.bytes_per_texel();
            transfer::fill(&mut images[image], texel, bytes, target.is_large);
        }
    }
}

/// Writes a `target`'s first samples, one into each of some `images`.
#[inline(always)]
fn write<F: Lanes>(target: &Target, planes: &mut [Plane], images: &mut [Rows]) {
    outlined!({
        let &Target { format, encoding, is_large, .. } = target;
        for (planes, rows) in planes.chunks_mut(encoding.words()).zip(images) {
            if encoding::is_converted(format) {
                for Block(words) in planes.as_flattened_mut() {
                    encoding::to_image::<F>(format, F::Int::load(words)).store(words);
                }
            }
            transfer::write::<F>(planes, rows, format.bytes_per_texel(), is_large);
        }
    })
}
