//! The operations that a shader is lowered to. Each works on one 32-bit word in each lane, and a
//! `bool` is all ones or all zeros.

pub use naga::ScalarKind;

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
    /// The word at a byte offset in this resource.
    Load(u32),
    /// The size in bytes of a buffer, or one of a texture's width, height, depth and level count.
    Size {
        resource: u32,
        axis: u8,
    },
    /// The argument after the first that the first counts to, or 0 past the last.
    Pick,
    /// One of the stage's [`Sampling`]s. It takes a point, and then a level, or two gradients and a bias.
    Sample(u32),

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
        !matches!(
            self,
            Derivative { .. } | Load(_) | Size { .. } | Pick | Sample(_) | Indeterminate(..)
        )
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
}

/// A `let`, a `var` or a parameter, or a vector or scalar inside one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: String,
    /// A shader that was recorded from Rust has none.
    pub line: Option<u32>,
    pub kind: ScalarKind,
}
