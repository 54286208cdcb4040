//! The vertices of a chunk of primitives, and where the vertex stage leaves its results.

use std::ops::Range;

use texmath::lanes::{IntLanes, Kernel, Lanes, SimdLevel, Vector4, WIDTH};

use crate::{Interpolation, Varying, Vertex};

/// A kind of primitive. Its number is how many indices each takes.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points = 1,
    Lines = 2,
    Triangles = 3,
}

/// Which vertices a chunk needs. Each gets a slot, and each instance a whole number of vectors.
#[derive(Clone, Copy)]
pub struct Vertices<'a> {
    indices: &'a [u32],
    pub topology: Topology,
    first_instance: u32,
    instance_count: usize,
    /// The lowest index, if the slots hold the range from there. If the indices are too scattered
    /// for that, each of them has a slot.
    first_index: Option<u32>,
    index_count: usize,
    pub varyings: &'a [Varying],
}

impl<'a> Vertices<'a> {
    pub fn new(
        simd: SimdLevel,
        topology: Topology,
        indices: &'a [u32],
        instances: Range<u32>,
        varyings: &'a [Varying],
    ) -> Self {
        let (low, high) = simd.run(Extremes(indices));
        let is_compact = ((high - low) as usize) < indices.len();
        Self {
            indices,
            topology,
            first_instance: instances.start,
            instance_count: instances.len(),
            first_index: is_compact.then_some(low),
            index_count: if is_compact { (high - low) as usize + 1 } else { indices.len() },
            varyings,
        }
    }

    /// How many vertices are shaded, spare lanes aside.
    pub fn count(&self) -> usize {
        self.instance_count * self.index_count
    }

    /// How many rows of four floats their varyings take.
    pub fn varying_rows(&self) -> usize {
        self.slot_count() * self.varyings.len()
    }

    pub fn slots_per_instance(&self) -> usize {
        self.index_count.next_multiple_of(WIDTH)
    }

    pub fn slot_count(&self) -> usize {
        self.instance_count * self.slots_per_instance()
    }

    /// Lists the slots of each primitive's corners, in draw order. The first slot stands in for those
    /// that a line or a point lacks.
    #[inline(always)]
    pub fn assemble(&self, primitives: &mut Vec<[u32; 3]>) {
        let corners = self.topology as usize;
        let (second, third, count) = (1 % corners, 2 % corners, self.indices.len() / corners);
        primitives.resize(self.instance_count * count, [0; 3]);
        let bases = (0..).step_by(self.slots_per_instance());
        for (primitives, base) in primitives.chunks_exact_mut(count).zip(bases) {
            let slot = |place: usize, index: u32| {
                base + self.first_index.map_or(place as u32, |first| index - first)
            };
            if self.topology == Topology::Triangles {
                let slots = primitives.as_flattened_mut().iter_mut().zip(self.indices);
                slots.enumerate().for_each(|(place, (own, &index))| *own = slot(place, index));
                continue;
            }
            for (slots, first) in primitives.iter_mut().zip((0..).step_by(corners)) {
                *slots =
                    [first, first + second, first + third].map(|at| slot(at, self.indices[at]));
            }
        }
    }

    /// Where a slot's first varying is, among the chunk's. The next is [`WIDTH`] further on.
    #[inline(always)]
    pub fn varying_row(&self, slot: usize) -> usize {
        slot / WIDTH * WIDTH * self.varyings.len() + slot % WIDTH
    }

    /// The vertices for the vector of slots from `slot`. Spare lanes repeat the last vertex.
    #[inline(always)]
    pub fn vertex<F: Lanes>(&self, slot: usize) -> Vertex<F> {
        let (slot, slots) = (slot as u32, self.slots_per_instance() as u32);
        let mut indices = [0; WIDTH];
        for (lane, index) in (slot % slots..).zip(&mut indices) {
            *index = lane.min(self.index_count as u32 - 1) as i32;
        }
        let index = match self.first_index {
            Some(first) => F::Int::load(&indices) + F::Int::splat(first as i32),
            None => F::Int::gather::<1>(
                bytemuck::cast_slice(self.indices),
                &(F::Int::load(&indices) << 2),
            )[0],
        };
        Vertex { index, instance: self.first_instance + slot / slots }
    }
}

/// The least and the greatest of some indices. It has no lanes, but gains from the newer instructions.
struct Extremes<'a>(&'a [u32]);

impl Kernel for Extremes<'_> {
    type Output = (u32, u32);

    #[inline(always)]
    fn run<F: Lanes>(self) -> (u32, u32) {
        self.0.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)))
    }
}

/// Shades a chunk's vertices into their slots.
pub struct VertexRun<'a> {
    pub vertices: Vertices<'a>,
    /// Clip positions, as x, y, z and w for each vector of slots.
    pub positions: &'a mut [[[f32; WIDTH]; 4]],
    pub varyings: &'a mut [[f32; 4]],
}

impl VertexRun<'_> {
    /// Stores the clip `position` of one `vector` of slots, and its `varying` at each location.
    #[inline(always)]
    pub fn store<F: Lanes>(
        &mut self,
        vector: usize,
        position: Vector4<F>,
        varying: impl Fn(usize) -> Vector4<F>,
    ) {
        for (component, output) in position.to_array().into_iter().zip(&mut self.positions[vector])
        {
            component.store(output);
        }
        let all = self.vertices.varyings;
        let rows = self.varyings[vector * WIDTH * all.len()..].chunks_exact_mut(WIDTH);
        for ((location, kind), rows) in all.iter().enumerate().zip(rows) {
            // Interpolating divides by w, so this leaves an affine varying with no perspective.
            let (varying, is_affine) =
                (varying(location), kind.interpolation == Interpolation::Affine);
            F::store_rows(if is_affine { varying * position.w } else { varying }.to_array(), rows);
        }
    }
}
