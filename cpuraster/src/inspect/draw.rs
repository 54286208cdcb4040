//! A draw's state, and its primitives as the vertex stage leaves them.

use texmath::glam::Vec4;
use texmath::lanes::{IntLanes, SimdLevel, WIDTH};

use crate::pipeline::chunk::Chunk;
use crate::pipeline::project::{self, Positions};
use crate::program::{Stop, Topology, VertexRun, Vertices};
use crate::wgsl::Error;
use crate::{Draw, Needs, Program, State};

#[doc(hidden)]
impl<'a> Draw<'a> {
    pub fn program(&self) -> &'a dyn Program {
        self.program
    }

    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// One `primitive` of one `instance`.
    #[must_use]
    pub fn only(self, instance: u32, primitive: usize) -> Self {
        let corners = self.topology as usize;
        let indices = &self.indices[primitive * corners..][..corners];
        Self { indices, first_instance: instance, instances: 1, ..self }
    }
}

/// The vertices of one chunk, shaded. Each has a slot, and each instance a whole number of vectors of slots.
pub struct ShadedChunk<'a> {
    chunk: &'a Chunk,
    vertices: Vertices<'a>,
    positions: Vec<Positions>,
    varyings: Vec<[f32; 4]>,
}

/// One primitive of a chunk.
pub struct Assembled {
    pub instance: u32,
    /// Among its draw's primitives.
    pub index: usize,
    /// The first slot stands in for the corners that a line or a point lacks.
    pub slots: [usize; 3],
}

impl<'a> ShadedChunk<'a> {
    pub fn new(simd: SimdLevel, draw: &'a Draw<'a>, chunk: &'a Chunk) -> Result<Self, Error> {
        let (vertices, stop) = (chunk.vertices(simd, draw), Stop::new());
        let mut positions = vec![Default::default(); vertices.slot_count() / WIDTH];
        let mut varyings = vec![[0.0; 4]; vertices.varying_rows()];
        let mut run = VertexRun { vertices, positions: &mut positions, varyings: &mut varyings };
        draw.program.shade_vertices(simd, &mut run, &stop);
        stop.into_inner().map_or(Ok(Self { chunk, vertices, positions, varyings }), Err)
    }

    /// The vertex index of each slot of one instance.
    pub fn indices(&self) -> Vec<u32> {
        let slots = 0..self.vertices.slots_per_instance();
        slots.map(|slot| self.vertices.vertex::<f32>(slot).index.lane(0) as u32).collect()
    }

    /// In draw order.
    pub fn primitives(&self) -> impl Iterator<Item = Assembled> {
        let (Chunk { instances, primitives, .. }, mut all) = (self.chunk, Vec::new());
        self.vertices.assemble(&mut all);
        all.into_iter().enumerate().map(|(count, slots)| Assembled {
            instance: instances.start + (count / primitives.len()) as u32,
            index: primitives.start + count % primitives.len(),
            slots: slots.map(|slot| slot as usize),
        })
    }

    pub fn position(&self, slot: usize) -> Vec4 {
        project::position(&self.positions, slot)
    }

    pub fn varyings(&self, slot: usize) -> impl Iterator<Item = [f32; 4]> {
        let rows = self.varyings.iter().skip(self.vertices.varying_row(slot)).step_by(WIDTH);
        rows.take(self.vertices.varyings.len()).copied()
    }
}
