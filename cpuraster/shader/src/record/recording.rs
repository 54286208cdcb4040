//! The recording that this thread is making.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::panic::Location;

use naga::FastHashMap;
use texmath_wgsl::Error;

use crate::Resource;
use crate::ir::{Input, Label, Op, Sampling};
use crate::lower::MAX_OPERATIONS;

/// How many times a loop that ends when no lane is set is unrolled.
pub const MAX_UNROLLED: usize = 1024;
/// The resource that holds the constants.
const UNIFORMS: u32 = 0;

/// The index of a step, which stands for its result.
pub type Id = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entry {
    Input(Input),
    /// The word at this offset in the uniforms.
    Uniform(u32),
    /// An operation on so many of the next operands.
    Apply(Op, u8),
    /// One channel of the last sample.
    Channel(u8),
}

/// All of a recording but its data. Draws and instances that share this share their code.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Structure {
    pub steps: Vec<Entry>,
    pub operands: Vec<Id>,
    pub samplings: Vec<Sampling>,
    pub labels: Vec<Label>,
    pub outputs: Vec<Id>,
}

/// The operands tell structures apart well enough, and are far quicker to hash than the steps.
impl Hash for Structure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.operands.hash(state);
    }
}

#[derive(Default)]
pub struct Recording {
    pub structure: Structure,
    pub uniforms: Vec<u8>,
    /// Those after the uniforms.
    pub resources: Vec<Resource<'static>>,
    /// For each step whose result is `a * vertex_index + b`, those two.
    pub affine: Vec<Option<[i32; 2]>>,
    /// The vertices that it is for, and each attribute's word at each of them.
    pub indices: Vec<u32>,
    pub attributes: Vec<Vec<f32>>,
    /// How often each place has been told that some lane is set, since it was last told that none is.
    iterations: FastHashMap<&'static Location<'static>, usize>,
    /// The places of loops, by the number that [`Op::Repeat`] has.
    pub loops: Vec<&'static Location<'static>>,
    pub error: Option<Error>,
}

thread_local! {
    pub static RECORDING: RefCell<Recording> = RefCell::default();
}

/// An error at some place in a Rust source.
pub fn error_at(place: &Location, problem: impl std::fmt::Display) -> Error {
    Error::new(place.file(), place.line(), format_args!("cannot replay this shader: {problem}"))
}

impl Recording {
    /// For the vertices at some `indices`, with room for a usual stage.
    pub fn new(indices: &[u32]) -> Self {
        let (steps, operands) = (Vec::with_capacity(512), Vec::with_capacity(1024));
        Self {
            structure: Structure { steps, operands, ..Structure::default() },
            uniforms: Vec::with_capacity(512),
            affine: Vec::with_capacity(512),
            indices: indices.to_vec(),
            ..Self::default()
        }
    }

    pub fn push(&mut self, step: Entry, affine: Option<[i32; 2]>) -> Id {
        self.structure.steps.push(step);
        self.affine.push(affine);
        self.affine.len() as Id - 1
    }

    pub fn input(&mut self, input: Input) -> Id {
        self.push(Entry::Input(input), (input == Input::VertexIndex).then_some([1, 0]))
    }

    /// A constant that is part of the structure, and so can be folded.
    pub fn literal(&mut self, bits: u32) -> Id {
        self.push(Entry::Apply(Op::Constant(bits), 0), Some([0, bits as i32]))
    }

    pub fn constant(&mut self, bits: u32) -> Id {
        if [0, 1f32.to_bits(), u32::MAX].contains(&bits) {
            return self.literal(bits);
        }
        self.uniforms.extend(bits.to_ne_bytes());
        self.push(Entry::Uniform(self.uniforms.len() as u32 - 4), Some([0, bits as i32]))
    }

    pub fn apply(&mut self, op: Op, operands: &[Id]) -> Id {
        let affine = |index: usize| self.affine[*operands.get(index)? as usize];
        let affine = affine(0).zip(affine(1)).and_then(|([a, b], [c, d])| match op {
            Op::IntAdd => Some([a.wrapping_add(c), b.wrapping_add(d)]),
            Op::IntMul if c == 0 => Some([a.wrapping_mul(d), b.wrapping_mul(d)]),
            _ => None,
        });
        self.structure.operands.extend(operands);
        self.push(Entry::Apply(op, operands.len() as u8), affine)
    }

    pub fn add_resource(&mut self, resource: Resource<'static>) -> u32 {
        self.resources.push(resource);
        UNIFORMS + self.resources.len() as u32
    }

    /// The word that is `skip` bytes after each lane's `offset` in `bytes`. Offsets stop at `last`.
    pub fn load(&mut self, bytes: &[u8], offset: Id, last: u32, skip: usize) -> Id {
        let Some([a, b]) = self.affine[offset as usize] else {
            return self.load_from_copy(&bytes[skip..][..last as usize + 4], offset);
        };
        // A vertex buffer may be too large to copy, and the words that are wanted of it are known.
        let word = |&index: &u32| {
            let start = (a.wrapping_mul(index as i32).wrapping_add(b) as u32).min(last) as usize;
            bytemuck::pod_read_unaligned::<f32>(&bytes[start + skip..][..4])
        };
        if a == 0 {
            return self.constant(word(&0).to_bits());
        }
        self.attributes.push(self.indices.iter().map(word).collect());
        self.input(Input::Attribute(self.attributes.len() - 1, 0))
    }

    fn load_from_copy(&mut self, bytes: &[u8], offset: Id) -> Id {
        let resource = match self.resources.iter().position(|known| known.bytes() == bytes) {
            Some(index) => UNIFORMS + 1 + index as u32,
            None => self.add_resource(Resource::Buffer(bytes.to_vec().into())),
        };
        self.apply(Op::Load(resource), &[offset])
    }

    /// What a shader that asks at some `place` is told: whether any lane of `mask` is set.
    pub fn any(&mut self, mask: Id, place: &'static Location<'static>) -> bool {
        if !self.has_room(place) {
            return false;
        }
        let iterations = self.iterations.entry(place).or_default();
        *iterations = (*iterations + 1) % (MAX_UNROLLED + 1);
        if *iterations != 0 {
            return true;
        }
        // The stage fails here if that answer is wrong.
        self.apply(Op::Repeat(self.loops.len() as u32), &[mask]);
        self.loops.push(place);
        false
    }

    /// Whether it may grow. If not, the shader is refused at this `place`.
    pub fn has_room(&mut self, place: &Location) -> bool {
        let has_room = self.structure.steps.len() <= MAX_OPERATIONS;
        if !has_room {
            self.refuse(place, &format!("its loops unroll to over {MAX_OPERATIONS} operations"));
        }
        has_room
    }

    pub fn refuse(&mut self, place: &Location, problem: &str) {
        self.error.get_or_insert_with(|| error_at(place, problem));
    }
}
