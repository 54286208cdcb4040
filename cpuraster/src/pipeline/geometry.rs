//! The first phase of a batch: from draws to binned triangles, one chunk to a task.

use std::ops::Range;

use rayon::prelude::*;
use texmath::lanes::{SimdLevel, WIDTH};

use super::bins::{Binner, Bins};
use super::chunk::{BATCH_BITS, Chunk, INDEX};
use super::depth::DepthMapping;
use super::primitive_ids::Primitives;
use super::project::{Corner, Positions, Project, Projection};
use super::setup::{Assembly, Setup};
use super::targets::Targets;
use super::triangle::{Triangle, Window};
use super::{DrawStatistics, Interpolant, extras};
use crate::Draw;
use crate::frame::block;
use crate::program::{Stop, Topology, VertexRun, Vertices};

/// One batch, set up. A primitive's id is its index in `interpolants`, and above [`BATCH_BITS`]
/// its draw's index in `draws`.
#[derive(Default)]
pub struct Geometry {
    interpolants: Vec<Interpolant>,
    /// One for each of those, but only where its draw [needs them](extras::needs_labels).
    pub labels: Vec<u32>,
    varyings: Vec<[f32; 4]>,
    /// How many of those this batch has.
    varying_rows: usize,
    /// The batch's draws, as indices into the pass's.
    draws: Vec<usize>,
    chunks: Vec<Binned>,
    /// For each tile, the chunks that touch it and where their members are.
    tiles: Vec<Vec<(usize, Range<usize>)>>,
}

/// Aligned, so that two threads' share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Binned {
    draw: usize,
    triangles: Vec<Triangle>,
    bins: Bins,
    counts: DrawStatistics,
}

/// A chunk's share of the batch's memory.
struct Task<'a> {
    draw: &'a Draw<'a>,
    chunk: &'a Chunk,
    vertices: Vertices<'a>,
    first_id: i32,
    first_varying: usize,
    interpolants: &'a mut [Interpolant],
    labels: &'a mut [u32],
    varyings: &'a mut [[f32; 4]],
    output: &'a mut Binned,
}

#[derive(Default)]
struct Scratch {
    positions: Vec<Positions>,
    corners: Vec<Corner>,
    primitives: Vec<[u32; 3]>,
    binner: Binner,
}

impl Geometry {
    pub fn process(
        &mut self,
        simd: SimdLevel,
        draws: &[Draw],
        targets: &Targets,
        batch: &[Chunk],
        stop: &Stop,
    ) {
        let vertices: Vec<_> = batch
            .par_iter()
            .with_min_len(8)
            .map(|chunk| chunk.vertices(simd, &draws[chunk.draw]))
            .collect();
        grow(&mut self.interpolants, batch.iter().map(Chunk::primitive_count).sum());
        grow(&mut self.labels, self.interpolants.len());
        self.varying_rows = vertices.iter().map(Vertices::varying_rows).sum::<usize>().max(1);
        grow(&mut self.varyings, self.varying_rows);
        self.chunks.resize_with(batch.len().max(self.chunks.len()), Binned::default);
        self.draws.clear();

        let (mut interpolants, mut varyings) = (&mut self.interpolants[..], &mut self.varyings[..]);
        let mut labels = &mut self.labels[..];
        let (mut first_primitive, mut first_varying) = (0, 0);
        let mut tasks = Vec::with_capacity(batch.len());
        for ((chunk, vertices), output) in batch.iter().zip(vertices).zip(&mut self.chunks) {
            if self.draws.last() != Some(&chunk.draw) {
                self.draws.push(chunk.draw);
            }
            output.draw = chunk.draw;
            tasks.push(Task {
                draw: &draws[chunk.draw],
                chunk,
                vertices,
                labels: labels.split_off_mut(..chunk.primitive_count()).expect("grown to fit"),
                first_id: ((self.draws.len() - 1) << BATCH_BITS | first_primitive) as i32,
                first_varying,
                interpolants: interpolants
                    .split_off_mut(..chunk.primitive_count())
                    .expect("grown to fit"),
                varyings: varyings.split_off_mut(..vertices.varying_rows()).expect("grown to fit"),
                output,
            });
            first_primitive += chunk.primitive_count();
            first_varying += vertices.varying_rows();
        }
        tasks.into_par_iter().for_each_init(Scratch::default, |scratch, task| {
            task.run(simd, targets, stop, scratch);
        });

        self.tiles.resize_with(block::grid(targets.size).element_product() as usize, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        for (index, chunk) in self.chunks[..batch.len()].iter().enumerate() {
            for (tile, members) in &chunk.bins.tiles {
                self.tiles[*tile].push((index, members.clone()));
            }
        }
    }

    pub fn primitives(&self) -> Primitives<'_> {
        Primitives {
            interpolants: &self.interpolants,
            varyings: &self.varyings[..self.varying_rows],
        }
    }

    /// The triangles that touch a tile, in order, in runs that share a draw.
    pub fn in_tile(&self, tile: usize) -> impl ExactSizeIterator<Item = Run<'_>> {
        self.tiles[tile].iter().map(|(chunk, members)| {
            let Binned { draw, triangles, bins, .. } = &self.chunks[*chunk];
            Run { draw: *draw, triangles, members: &bins.members[members.clone()] }
        })
    }

    /// Adds the counts of the batch's first `chunks` chunks to those of their draws.
    pub fn count(&self, chunks: usize, statistics: &mut [DrawStatistics]) {
        self.chunks[..chunks].iter().for_each(|chunk| statistics[chunk.draw] += chunk.counts);
    }

    #[inline(always)]
    pub fn interpolant(&self, id: i32) -> &Interpolant {
        &self.interpolants[(id & INDEX) as usize]
    }

    /// The index in the pass of the draw that the primitive `id` belongs to.
    pub fn draw_of(&self, id: i32) -> usize {
        self.draws[id as usize >> BATCH_BITS]
    }
}

/// Some `members` of `triangles`.
pub struct Run<'a> {
    pub draw: usize,
    pub triangles: &'a [Triangle],
    pub members: &'a [u32],
}

impl Task<'_> {
    fn run(
        self,
        simd: SimdLevel,
        targets: &Targets,
        stop: &Stop,
        Scratch { positions, corners, primitives, binner }: &mut Scratch,
    ) {
        let Self {
            draw, vertices, varyings, output: Binned { triangles, bins, counts, .. }, ..
        } = self;
        positions.resize(vertices.slot_count() / WIDTH, Default::default());
        corners.resize(vertices.slot_count(), Corner::default());
        draw.program.shade_vertices(simd, &mut VertexRun { vertices, positions, varyings }, stop);
        let projection = Projection::of(draw, targets.size);
        simd.run(Project { projection, positions, corners });

        triangles.clear();
        *counts = DrawStatistics {
            vertices: vertices.count() as u64,
            primitives: self.interpolants.len() as u64,
            ..DrawStatistics::default()
        };
        let setup = Setup {
            draw,
            chunk: self.chunk,
            projection,
            window: Window { pixels: draw.window(targets.size), multisample: targets.multisample },
            mapping: DepthMapping::new(draw, targets.depth_format()),
            cull: draw.state.cull,
            has_areas: draw.topology == Topology::Triangles && draw.parts() == 1,
            vertices,
            first_id: self.first_id,
            first_varying: self.first_varying,
            positions,
            corners,
            triangles,
            interpolants: self.interpolants,
            labels: if extras::needs_labels(draw) { self.labels } else { &mut [] },
            face: 0,
            kept: 0,
            counts,
        };
        simd.run(Assembly(setup, primitives));
        binner.fill(bins, triangles, block::grid(targets.size));
    }
}

/// Makes room for `len` items and forgets the old ones.
fn grow<T: bytemuck::Zeroable>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        *items = bytemuck::zeroed_vec(len);
    }
}
