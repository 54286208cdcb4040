//! The values that WGSL leaves indeterminate.

use std::fmt;

macro_rules! indeterminates {
    ($($Kind:ident: $text:literal,)*) => {
        /// A way to get a value that WGSL leaves indeterminate.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Indeterminate {
            $(#[doc = $text] $Kind,)*
        }

        impl Indeterminate {
            pub(crate) const ALL: &[Self] = &[$(Self::$Kind),*];
        }

        impl fmt::Display for Indeterminate {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$Kind => $text,)* })
            }
        }
    };
}

indeterminates! {
    Power: "`pow` of a negative number, or of 0 to a power that is not above 0",
    Root: "the square root of a negative number",
    Logarithm: "the logarithm of a number that is not above 0",
    OutsideDomain: "an inverse trigonometric or hyperbolic function outside its domain",
    NormalizeOfZero: "`normalize` of a zero vector",
    Atan2OfZero: "`atan2(0, 0)`",
    HugeAngle: "the sine or cosine of a huge angle",
    SineHash: "a hash that magnifies the error of `sin` or `cos`",
    DivisionByZero: "a division by zero",
    Overflow: "an overflow",
    ReversedClamp: "`clamp` with its low bound above its high one",
    EqualEdges: "`smoothstep` with equal edges",
    IndexOutOfBounds: "an index out of bounds",
    TexelOutOfBounds: "a texel or a mip level out of bounds",
    Divergence: "a derivative or `textureSample` in a branch that only some pixels of a quad take",
    EitherVertex: "`@interpolate(flat, either)` of a value that differs between vertices",
    EndlessLoop: "a loop that other rounding keeps from ending",
    NotANumber: "a NaN in the output",
}

/// A line of the user's file, and a way in which a value there can be indeterminate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    /// The line above the low byte, and the kind in it. That keeps an [`Op`] to 8 bytes.
    packed: u32,
}

impl Site {
    pub fn new(line: u32, kind: Indeterminate) -> Self {
        Self { packed: line << 8 | kind as u32 }
    }

    pub fn line(self) -> u32 {
        self.packed >> 8
    }

    pub fn kind(self) -> Indeterminate {
        Indeterminate::ALL[usize::from(self.packed as u8)]
    }
}
