//! What is known while a stage is lowered.

use std::cell::OnceCell;
use std::fmt::Display;
use std::ops::Range;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Expression, FastHashMap, FastIndexSet, Function, Handle, Interpolation, Module, ScalarKind,
    Span, Type, TypeInner,
};
use texmath_wgsl::{Error, Parsed};

use crate::ir::graph::{Graph, Term, Value};
use crate::ir::{Input, Label, Purpose, Sampling, Space};
use crate::resource::Global;

/// The most operations of a stage, with its calls inlined.
pub const MAX_OPERATIONS: usize = 200_000;
/// The most scalars in one value, and in all of an invocation's variables together.
pub const MAX_SCALARS: usize = 16_384;
/// The most scalars in all of a workgroup's variables.
pub const MAX_WORKGROUP_SCALARS: usize = 65_536;
/// The deepest that blocks and calls may nest.
pub const MAX_DEPTH: usize = 200;

pub type Result<T> = std::result::Result<T, Error>;
/// The scalars of a value, in order. A matrix goes by columns.
pub type Scalars<'g> = Vec<Term<'g>>;

/// A module with its overrides filled in, and with one entry point.
pub struct EntryPoint {
    pub module: Module,
    pub info: ModuleInfo,
    pub entry_point: usize,
}

/// What the stages of a program share.
#[derive(Default)]
pub struct Interface {
    /// The bound variables that a stage uses, and cannot write.
    pub resources: Vec<Global>,
    /// Those that it can write.
    pub storage: Vec<Global>,
    pub attributes: Vec<Attribute>,
    /// Those that the fragment stage takes.
    pub varyings: Vec<Varying>,
    /// Where the clip distances are among the scalars of those, at four to each.
    pub clip_distances: Range<usize>,
    pub sets_depth: bool,
    pub sets_sample_mask: bool,
    pub is_multisampled: bool,
    /// Whether the fragment stage runs for each sample of a pixel.
    pub is_per_sample: bool,
    /// Whether it draws into a frame, and so is refused what only a WebGPU pipeline has.
    pub is_for_frame: bool,
}

pub struct Attribute {
    pub name: String,
    pub location: u32,
    pub line: u32,
}

pub struct Varying {
    /// Clip distances have none.
    pub location: Option<u32>,
    pub interpolation: Interpolation,
}

/// What a pointer points to.
#[derive(Clone)]
pub enum Place<'g> {
    /// Each lane's `choice` counts to one of the `starts`, which are slots.
    Slots {
        variable: Variable<'g>,
        starts: Vec<usize>,
        choice: Term<'g>,
    },
    Memory(Address<'g>),
}

#[derive(Clone)]
pub struct Address<'g> {
    pub memory: Memory,
    /// In bytes.
    pub offset: Term<'g>,
    /// The lanes for which no index had to be clamped to get here.
    pub is_in_bounds: Term<'g>,
    /// The private variable that it is in, whose slots are words of memory.
    pub variable: Option<Variable<'g>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    /// One of the interface's resources.
    ReadOnly(u32),
    Writable(Space),
}

#[derive(Clone)]
pub struct Variable<'g> {
    pub name: Option<&'g str>,
    pub ty: Handle<Type>,
    pub slots: Range<usize>,
}

/// The end of a construct, where lanes that jump wait for the others.
pub struct JumpTarget<'g> {
    pub kind: Construct<'g>,
    /// The lanes that entered it.
    pub entered: Term<'g>,
    /// The lanes that have come to its end.
    pub arrived: Term<'g>,
    /// The slots that it may write, and what those lanes left in each.
    pub slots: Vec<(usize, Term<'g>)>,
    /// When checking, the error that a sine has left in each of those.
    pub errors: Vec<Term<'g>>,
    pub is_reached: bool,
    /// Whether any lane may jump past it.
    pub is_bypassed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Construct<'g> {
    Function,
    Switch,
    /// With the lanes that are still in it.
    Loop(Term<'g>),
    /// One turn of a loop, up to its `continuing`.
    Turn,
}

/// What an expression gives.
#[derive(Clone)]
pub enum Item<'g> {
    Scalars(Scalars<'g>),
    Pointer(Place<'g>),
    /// A texture or a sampler.
    Resource(u32),
    /// A texture that can be written, by its [`Space::Storage`].
    StorageTexture(u16),
}

/// One inlined call.
pub struct Call<'g> {
    pub function: &'g Function,
    pub info: &'g FunctionInfo,
    pub arguments: Vec<Item<'g>>,
    pub locals: Vec<Place<'g>>,
    /// By expression.
    pub items: FastHashMap<Handle<Expression>, Item<'g>>,
    /// The first slot of its result.
    pub result: usize,
}

pub struct Lowering<'g> {
    pub graph: &'g Graph,
    pub file: &'g Parsed,
    pub stage: &'g EntryPoint,
    pub module: &'g Module,
    pub interface: &'g Interface,
    /// What each scalar of each variable holds now.
    pub slots: Scalars<'g>,
    /// What each of the module's variables is, if the stage uses it.
    pub globals: FastHashMap<Handle<naga::GlobalVariable>, Item<'g>>,
    /// How many words of private memory are in use now, and the most that have been.
    pub private_words: usize,
    pub max_private_words: usize,
    pub workgroup_words: usize,
    pub calls: Vec<Call<'g>>,
    pub targets: Vec<JumpTarget<'g>>,
    pub depth: usize,
    pub work: usize,
    pub live: Term<'g>,
    pub discarded: Term<'g>,
    pub may_discard: bool,
    /// [`Input::Coverage`], in a fragment stage that has storage.
    pub coverage: Option<Term<'g>>,
    pub inputs: Vec<(Input, Value)>,
    pub samplings: Vec<Sampling>,
    pub labels: FastIndexSet<Label>,
    /// The refusal of the first thing that runs, but whose error on a GPU replay cannot bound.
    pub beyond_replay: OnceCell<Error>,
}

impl<'g> Lowering<'g> {
    /// Moves to the line of `span`, unless that is in the library: its callers answer for it.
    pub fn at(&self, span: Span) {
        if let Some(line) = self.file.line(span) {
            self.graph.line.set(line);
        }
    }

    pub fn refuse<T>(&self, what: impl Display) -> Result<T> {
        Err(self.file.unsupported(self.graph.line.get(), what))
    }

    pub fn note_beyond_replay(&self, what: impl Display) {
        self.beyond_replay.get_or_init(|| self.file.unsupported(self.graph.line.get(), what));
    }

    pub fn mask(&self) -> Term<'g> {
        self.graph.term(self.graph.mask.get())
    }

    pub fn receive(&mut self, input: Input) -> Term<'g> {
        if let Some(&(_, value)) = self.inputs.iter().find(|(known, _)| *known == input) {
            return self.graph.term(value);
        }
        let term = self.graph.fresh();
        self.inputs.push((input, term.value));
        term
    }

    /// About how many operations there are so far. Work that folds away counts a little too.
    pub fn bulk(&self) -> usize {
        self.graph.size().max(self.work / 16)
    }

    /// Counts a piece of work toward the limit on size.
    pub fn charge(&mut self, work: usize) -> Result<()> {
        self.work += work;
        // The other purposes add a few operations to each, and must not fail where this one has passed.
        let is_limited = self.graph.purpose == Purpose::Render;
        if is_limited && self.bulk() > MAX_OPERATIONS {
            let what =
                format!("a stage of more than {MAX_OPERATIONS} operations with its calls inlined");
            return self.refuse(what);
        }
        Ok(())
    }

    pub fn call(&self) -> &Call<'g> {
        self.calls.last().expect("statements are in a function")
    }

    pub fn type_of(&self, expression: Handle<Expression>) -> &'g TypeInner {
        self.call().info[expression].ty.inner_with(&self.module.types)
    }

    pub fn inner(&self, ty: Handle<Type>) -> &'g TypeInner {
        &self.module.types[ty].inner
    }

    pub fn kind_of(&self, expression: Handle<Expression>) -> ScalarKind {
        self.type_of(expression).scalar_kind().unwrap_or(ScalarKind::Float)
    }

    /// The type of a value, or of what a pointer points to.
    pub fn pointee(&self, expression: Handle<Expression>) -> TypeInner {
        match self.type_of(expression).pointer_base_type() {
            Some(base) => base.inner_with(&self.module.types).clone(),
            None => self.type_of(expression).clone(),
        }
    }
}

/// The name of a variant of one of naga's enums.
pub fn variant_name(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

/// `operation` on each component of up to four arguments, of which a scalar stands for a vector.
/// The last is repeated for those that are missing.
pub fn zip<'g>(
    arguments: &[Scalars<'g>],
    operation: impl Fn([Term<'g>; 4]) -> Term<'g>,
) -> Scalars<'g> {
    let count = arguments.iter().map(Vec::len).max().unwrap_or(0);
    let arguments = [0, 1, 2, 3].map(|index| &arguments[index.min(arguments.len() - 1)]);
    (0..count).map(|index| operation(arguments.map(|each| each[index % each.len()]))).collect()
}
