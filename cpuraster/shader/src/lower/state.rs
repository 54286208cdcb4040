//! What is known while a stage is lowered.

use std::fmt::Display;
use std::ops::Range;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    ArraySize, Expression, FastHashMap, FastIndexSet, Function, Handle, Interpolation, Module,
    ScalarKind, Span, Type, TypeInner,
};
use texmath_wgsl::{Error, Parsed};

use crate::ir::graph::{Graph, Term, Value};
use crate::ir::{Input, Label, Purpose, Sampling};
use crate::resource::BindingType;

/// The most operations of a stage, with its calls inlined.
pub const MAX_OPERATIONS: usize = 200_000;
/// The most scalars in one value, and in all variables together.
pub const MAX_SCALARS: usize = 16_384;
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
    /// The variables with a `@binding` that either stage uses, and their lines.
    pub resources: Vec<(String, BindingType, u32)>,
    pub attributes: Vec<Attribute>,
    /// Those that the fragment stage takes.
    pub varyings: Vec<Varying>,
    pub sets_depth: bool,
}

pub struct Attribute {
    pub name: String,
    pub location: u32,
    pub line: u32,
}

pub struct Varying {
    pub location: u32,
    pub interpolation: Interpolation,
}

/// What a pointer points to.
#[derive(Clone)]
pub enum Place<'g> {
    /// Each lane's `choice` counts to one of the `starts`, which are slots.
    Slots { variable: Variable<'g>, starts: Vec<usize>, choice: Term<'g> },
    /// At a byte offset.
    Buffer { resource: u32, offset: Term<'g> },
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
    pub privates: FastHashMap<Handle<naga::GlobalVariable>, Place<'g>>,
    pub calls: Vec<Call<'g>>,
    pub targets: Vec<JumpTarget<'g>>,
    pub depth: usize,
    pub work: usize,
    pub live: Term<'g>,
    pub discarded: Term<'g>,
    pub may_discard: bool,
    pub inputs: Vec<(Input, Value)>,
    pub samplings: Vec<Sampling>,
    pub labels: FastIndexSet<Label>,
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

    pub fn check(&self, scalar: naga::Scalar) -> Result<()> {
        use naga::common::wgsl::TryToWgsl;
        match scalar {
            naga::Scalar::BOOL | naga::Scalar { width: 4, .. } => Ok(()),
            _ => self.refuse(format_args!("`{}`", scalar.to_wgsl_for_diagnostics())),
        }
    }

    /// How many scalars a type has.
    pub fn count(&self, ty: &TypeInner) -> Result<usize> {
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
        if count > MAX_SCALARS {
            return self.refuse(format_args!("a value of more than {MAX_SCALARS} numbers"));
        }
        Ok(count)
    }

    pub fn count_members(&self, members: &[naga::StructMember]) -> Result<usize> {
        members.iter().map(|member| self.count(self.inner(member.ty))).sum()
    }

    pub fn zeros(&self, ty: Handle<Type>) -> Result<Scalars<'g>> {
        Ok(vec![self.graph.word(0); self.count(self.inner(ty))?])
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
