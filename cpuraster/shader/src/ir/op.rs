//! The operations that a shader is lowered to. Each works on one 32-bit word in each lane, and a
//! `bool` is all ones or all zeros. An `f16` is held as the `f32` of the same value.

pub use naga::ScalarKind;
use texmath::Format;

use super::Indeterminate;

/// What a stage is lowered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Render,
    /// Marks the values that WGSL leaves indeterminate.
    Check,
    /// Keeps apart each operation that a GPU may round otherwise.
    Replay,
    /// Also reports each named value.
    Trace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag is the quickest to dispatch on.
pub enum Op {
    Constant(u32),
    Copy,
    Add,
    Sub,
    Mul,
    Div,
    /// `a * b + c`, rounded twice.
    MulAdd,
    Min,
    Max,
    Clamp,
    Mix,
    Sqrt,
    Floor,
    Fract,
    Round,
    /// The nearest value that an `f16` holds.
    RoundToHalf,
    Sin,
    Cos,
    Atan2,
    Exp2,
    Log2,
    Less,
    AtMost,
    Equal,
    IntAdd,
    IntSub,
    IntMul,
    IntLess,
    IntEqual,
    And,
    AndNot,
    Or,
    Xor,
    /// `b` where `a`, and `c` elsewhere.
    Select,
    ToInt,
    FromInt,
    Word(WordOp),

    /// The difference across a quad, to the right or down. Unless it `is_fine`, a GPU may take either row or column.
    Derivative {
        is_down: bool,
        is_fine: bool,
    },
    /// The word at a byte offset in this resource, which nothing writes.
    Load(u32),
    /// The size in bytes of a buffer, or one of a texture's width, height, depth and level count.
    Size {
        axis: u8,
        resource: u32,
    },
    /// The argument after the first that the first counts to, or 0 past the last.
    Pick,
    /// One of the stage's [`Sampling`]s. It takes a point, and then a level, or two gradients and a bias.
    /// Unless it is [plain](SampleKind::Plain), a cube's layer and a reference depth follow.
    Sample(u32),
    /// From four channels to the four words of a texel.
    Pack(Format),
    /// From the four words of a texel to four channels.
    Unpack(Format),

    /// A word of memory. This and the next two take the lanes that do it, and a byte offset.
    Read(Space),
    /// Stores so many bytes, at most 16, from the words that follow the offset.
    Write(u8, Space),
    /// Takes an operand and a value to compare with too, and gives what was there. Lanes go in order.
    Atomic {
        op: AtomicOp,
        has_result: bool,
        space: Space,
    },
    /// Zeroes private memory in all lanes, from one constant byte offset to another.
    Clear,
    /// Waits until the whole workgroup is here.
    Barrier,

    /// Where a variable's register is needed from.
    Declare,
    /// Goes past the matching [`End`](Self::End) if no lane is set.
    Skip,
    End,
    Loop,
    /// Goes past the loop's [`Repeat`](Self::Repeat) if no lane is set.
    Leave,
    /// Goes back to the start of the loop on this line if any lane is set.
    Repeat(u32),

    /// Its first argument, which where the second is set could as well be any of the other three.
    /// It has the [origin](super::Site::origin) of that.
    Indeterminate(Indeterminate, u32),
    /// Its first argument, a sum. In another order, the third would be added to a term as large as the second.
    Reassociated,
    /// Its first argument, which may be off by the second.
    Inexact,
    /// One of the stage's [`Label`]s. It takes the lanes that got there, and the components.
    Name(u32),
    /// Tells a trace the lanes that get to the next sample.
    Reach,
}

/// Memory that a stage can write. Its accesses are never shared, and stay in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Each lane's own.
    Private,
    Workgroup,
    /// One of the stage's writable buffers and textures.
    Storage(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Load,
    Add,
    Subtract,
    SignedMin,
    UnsignedMin,
    SignedMax,
    UnsignedMax,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

/// Operations that are written for one lane, and left to the compiler to vectorize.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordOp {
    SignedDiv,
    UnsignedDiv,
    ShiftLeft,
    SignedShift,
    UnsignedShift,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    FromUnsigned,
    ToHalf,
    FromHalf,
}

impl Op {
    /// Whether GPUs may differ in its result.
    pub fn is_inexact(self) -> bool {
        use Op::*;
        matches!(
            self,
            Add | Sub | Mul | Fract | Reassociated | FromInt | Word(WordOp::FromUnsigned)
        ) || self.is_approximate()
    }

    /// Whether that is by more than rounding.
    pub fn is_approximate(self) -> bool {
        use Op::*;
        matches!(self, Div | Mix | Sqrt | Sin | Cos | Atan2 | Exp2 | Log2)
            || matches!(self, Derivative { .. } | Sample(_) | Inexact)
    }

    /// Whether its result may be too large or too small for a float, though its arguments are not.
    pub fn may_leave_range(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::MulAdd)
    }

    /// Whether it needs nothing but up to three arguments in its own lane.
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        let fetches = matches!(self, Derivative { .. } | Load(_) | Size { .. } | Pick | Sample(_));
        !(fetches || self.is_access() || matches!(self, Pack(_) | Unpack(_) | Indeterminate(..)))
    }

    /// Whether it reads or changes a [`Space`].
    pub fn is_access(self) -> bool {
        matches!(self, Self::Read(_) | Self::Write(..) | Self::Atomic { .. } | Self::Clear)
    }
}

/// What the pipeline gives a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The lanes whose results matter. No other lane keeps a loop going.
    Live,
    VertexIndex,
    InstanceIndex,
    /// One of the program's attributes, and a component.
    Attribute(usize, usize),
    /// One of the program's varyings, and a component.
    Varying(usize, usize),
    /// How one of those changes to the next pixel, to the right or down.
    Slope {
        varying: usize,
        component: usize,
        is_down: bool,
    },
    /// One of those, as one corner of the primitive left it.
    Corner {
        varying: usize,
        component: usize,
        corner: usize,
    },
    Position(usize),
    FrontFacing,
    /// A bit for each sample that the fragment covers. A helper has none.
    Coverage,
    SampleIndex,
    PrimitiveIndex,
    /// On one axis, the lane's place in its workgroup.
    LocalId(usize),
    /// On one axis, that workgroup's place in the dispatch.
    WorkgroupId(usize),
    /// The byte at which that workgroup's part of [`Space::Workgroup`] starts.
    WorkgroupMemory,
}

/// All of a texture read that is known when it is lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub texture: u32,
    /// With none, it reads the nearest texel.
    pub sampler: Option<u32>,
    /// Whether only the sampler's address modes count.
    pub is_unfiltered: bool,
    pub offset: Option<[i32; 3]>,
    pub kind: SampleKind,
}

/// What a texture read gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleKind {
    /// A colour. An array's layer is the point's last component.
    Plain,
    /// A colour of a cube array.
    CubeArray,
    /// In the first channel, the share of the texels that pass the sampler's test.
    Compare,
    /// The bits of a texel of integers. The point is in texels.
    IntegerLoad,
    /// The bits of this channel of four such texels.
    IntegerGather(u8),
}

/// A `let`, a `var` or a parameter, or a vector or scalar inside one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: String,
    /// A shader that was recorded from Rust has none.
    pub line: Option<u32>,
    pub kind: ScalarKind,
}
