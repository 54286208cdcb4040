//! From naga's IR to a [`Graph`]. Calls are inlined, every value is split into scalars, and a
//! variable is followed from store to store, so that it needs no memory.

mod bits;
mod expression;
mod flow;
mod interface;
mod math;
mod names;
mod operators;
mod place;
mod texture;
mod unroll;

use std::fmt::Display;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, Expression, FastHashMap, FastIndexSet, Function, Handle, Module,
    ScalarKind, Span, Type, TypeInner,
};

use self::flow::Target;
pub use self::interface::{Attribute, Interface};
use self::place::Place;
use super::graph::{Graph, Node, Value};
use super::op::{Input, Label, Purpose, Sampling};
use super::term::Term;
use super::{Error, File};

/// The most operations of a stage, with its calls inlined.
const MOST_OPERATIONS: usize = 200_000;
/// The most scalars in one value, and in all variables together.
const MOST_SCALARS: usize = 16_384;
/// The deepest that blocks and calls may nest.
const MOST_DEPTH: usize = 200;

type Result<T> = std::result::Result<T, Error>;
/// The scalars of a value, in order. A matrix goes by columns.
type Scalars<'g> = Vec<Term<'g>>;

/// A module with its overrides filled in, and with one entry point.
pub struct Stage {
    pub module: Module,
    pub info: ModuleInfo,
    pub entry_point: usize,
}

pub struct Lowered {
    pub nodes: Vec<Node>,
    pub value_count: usize,
    pub inputs: Vec<(Input, Value)>,
    /// A vertex's position and its varyings; or a fragment's colour, depth and being discarded.
    pub outputs: Vec<Value>,
    pub may_discard: bool,
    pub samplings: Vec<Sampling>,
    pub labels: Vec<Label>,
}

/// What an expression gives.
#[derive(Clone)]
enum Item<'g> {
    Scalars(Scalars<'g>),
    Pointer(Place<'g>),
    /// A texture or a sampler.
    Resource(u32),
}

/// One inlined call.
struct Call<'g> {
    function: &'g Function,
    info: &'g FunctionInfo,
    arguments: Vec<Item<'g>>,
    locals: Vec<Place<'g>>,
    /// By expression.
    items: FastHashMap<Handle<Expression>, Item<'g>>,
    /// The first slot of its result.
    result: usize,
}

struct Lowering<'g> {
    graph: &'g Graph,
    file: &'g File,
    stage: &'g Stage,
    module: &'g Module,
    interface: &'g Interface,
    /// What each scalar of each variable holds now.
    slots: Scalars<'g>,
    privates: FastHashMap<Handle<naga::GlobalVariable>, Place<'g>>,
    calls: Vec<Call<'g>>,
    targets: Vec<Target<'g>>,
    depth: usize,
    work: usize,
    live: Term<'g>,
    discarded: Term<'g>,
    may_discard: bool,
    inputs: Vec<(Input, Value)>,
    samplings: Vec<Sampling>,
    labels: FastIndexSet<Label>,
}

pub fn lower(
    file: &File,
    stage: &Stage,
    interface: &Interface,
    purpose: Purpose,
) -> Result<Lowered> {
    let graph = &Graph::new(purpose);
    let live = graph.fresh();
    let mut lowering = Lowering {
        graph,
        file,
        stage,
        module: &stage.module,
        interface,
        slots: Vec::new(),
        privates: FastHashMap::default(),
        calls: Vec::new(),
        targets: Vec::new(),
        depth: 0,
        work: 0,
        live,
        discarded: graph.variable(Some(graph.word(0))),
        may_discard: false,
        inputs: vec![(Input::Live, live.value)],
        samplings: Vec::new(),
        labels: FastIndexSet::default(),
    };
    lowering.declare_privates()?;
    let outputs = lowering.entry_point()?.iter().map(|term| term.value).collect();
    let (Lowering { inputs, may_discard, samplings, labels, .. }, (nodes, value_count)) =
        (lowering, graph.take());
    Ok(Lowered {
        nodes,
        value_count,
        inputs,
        outputs,
        may_discard,
        samplings,
        labels: labels.into_iter().collect(),
    })
}

impl<'g> Lowering<'g> {
    fn declare_privates(&mut self) -> Result<()> {
        let used = self.stage.info.get_entry_point(self.stage.entry_point);
        for (handle, global) in self.module.global_variables.iter() {
            if global.space == AddressSpace::Private && !used[handle].is_empty() {
                self.at(self.module.global_variables.get_span(handle));
                let first = match global.init {
                    Some(init) => self.constant(init)?,
                    None => self.zeros(global.ty)?,
                };
                let place = self.declare(first, global.ty, global.name.as_deref())?;
                self.privates.insert(handle, place);
            }
        }
        Ok(())
    }

    /// Moves to the line of `span`, unless that is in the library: its callers answer for it.
    fn at(&self, span: Span) {
        if let Some(line) = self.file.line(span) {
            self.graph.line.set(line);
        }
    }

    fn refuse<T>(&self, what: impl Display) -> Result<T> {
        Err(self.file.unsupported(self.graph.line.get(), what))
    }

    /// About how many operations there are so far. Work that folds away counts a little too.
    fn bulk(&self) -> usize {
        self.graph.size().max(self.work / 16)
    }

    /// Counts a piece of work toward the limit on size.
    fn charge(&mut self, work: usize) -> Result<()> {
        self.work += work;
        // The other purposes add a few operations to each, and must not fail where this one has passed.
        let is_limited = self.graph.purpose == Purpose::Render;
        if is_limited && self.bulk() > MOST_OPERATIONS {
            let what =
                format!("a stage of more than {MOST_OPERATIONS} operations with its calls inlined");
            return self.refuse(what);
        }
        Ok(())
    }

    fn call(&self) -> &Call<'g> {
        self.calls.last().expect("statements are in a function")
    }

    fn type_of(&self, expression: Handle<Expression>) -> &'g TypeInner {
        self.call().info[expression].ty.inner_with(&self.module.types)
    }

    fn inner(&self, ty: Handle<Type>) -> &'g TypeInner {
        &self.module.types[ty].inner
    }

    fn kind_of(&self, expression: Handle<Expression>) -> ScalarKind {
        self.type_of(expression).scalar_kind().unwrap_or(ScalarKind::Float)
    }

    fn check(&self, scalar: naga::Scalar) -> Result<()> {
        use naga::common::wgsl::TryToWgsl;
        match scalar {
            naga::Scalar::BOOL | naga::Scalar { width: 4, .. } => Ok(()),
            _ => self.refuse(format_args!("`{}`", scalar.to_wgsl_for_diagnostics())),
        }
    }

    /// How many scalars a type has.
    fn count(&self, ty: &TypeInner) -> Result<usize> {
        ty.scalar().map_or(Ok(()), |scalar| self.check(scalar))?;
        let count = match *ty {
            TypeInner::Scalar(_) => 1,
            TypeInner::Vector { size, .. } => size as usize,
            TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                self.count(self.inner(base))?.saturating_mul(length.get() as usize)
            }
            TypeInner::Struct { ref members, .. } => self.count_members(members)?,
            _ => return self.refuse(format_args!("the type `{}`", variant_name(ty))),
        };
        if count > MOST_SCALARS {
            return self.refuse(format_args!("a value of more than {MOST_SCALARS} numbers"));
        }
        Ok(count)
    }

    fn count_members(&self, members: &[naga::StructMember]) -> Result<usize> {
        members.iter().map(|member| self.count(self.inner(member.ty))).sum()
    }

    fn zeros(&self, ty: Handle<Type>) -> Result<Scalars<'g>> {
        Ok(vec![self.graph.word(0); self.count(self.inner(ty))?])
    }
}

/// The name of a variant of one of naga's enums.
fn variant_name(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}
