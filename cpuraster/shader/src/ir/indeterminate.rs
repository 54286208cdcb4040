//! The values that WGSL leaves indeterminate.

use std::fmt;

macro_rules! indeterminates {
    ($($Kind:ident: $text:literal => $advice:literal,)*) => {
        /// A way to get a value that WGSL leaves indeterminate.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Indeterminate {
            $(#[doc = $text] $Kind,)*
        }

        impl Indeterminate {
            /// What to write instead, as a sentence.
            pub fn advice(self) -> &'static str {
                match self { $(Self::$Kind => $advice,)* }
            }
        }

        impl fmt::Display for Indeterminate {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$Kind => $text,)* })
            }
        }
    };
}

indeterminates! {
    Power: "`pow` of a negative number, or of 0 to a power that is not above 0"
        => "Write `pow(max(x, 0.0), y)`, or multiply.",
    Root: "the square root of a negative number" => "Write `sqrt(max(x, 0.0))`.",
    Logarithm: "the logarithm of a number that is not above 0" => "Write `log(max(x, 1e-30))`.",
    OutsideDomain: "an inverse trigonometric or hyperbolic function outside its domain"
        => "Clamp its argument.",
    NearDomain: "a root, power or logarithm that other rounding takes outside its domain"
        => "Clamp its argument.",
    NormalizeOfZero: "`normalize` of a zero vector" => "Write `tm_normalize`.",
    Atan2OfZero: "`atan2(0, 0)`" => "Write `tm_atan2`.",
    HugeAngle: "the sine or cosine of a huge angle" => "Keep the angle small.",
    SineHash: "a hash that magnifies the error of `sin` or `cos`" => "Hash integers instead.",
    MagnifiedSine: "magnifying the error of `sin` or `cos`"
        => "Scale it by less, or use a polynomial.",
    MagnifiedRounding: "magnifying a rounding error"
        => "Keep the numbers before it smaller and away from its steps, or use integers.",
    DivisionByZero: "a division by zero" => "Add a small term to the divisor.",
    Overflow: "an overflow" => "Limit the argument with `min`.",
    Tanh: "`tanh` of a number so large that its formula overflows"
        => "Write `tanh(clamp(x, -10.0, 10.0))`.",
    Subnormal: "a subnormal number that a GPU may flush to zero"
        => "Compare with a small number such as 1e-30, or scale it up sooner.",
    NotFinite: "a NaN or an infinity in the data" => "Test its bits as a `u32`, or keep it out.",
    ReversedClamp: "`clamp` with its low bound above its high one" => "Write `min` and `max`.",
    EqualEdges: "`smoothstep` with equal edges" => "Add a small term to one edge.",
    IndexOutOfBounds: "an index out of bounds" => "Limit it with `min`.",
    TexelOutOfBounds: "a texel or a mip level out of bounds" => "Limit it with `min`.",
    ZeroDirection: "sampling a cube in the direction (0, 0, 0)"
        => "Choose another direction there with `select`.",
    Divergence: "a derivative or `textureSample` in a branch that only some pixels of a quad take"
        => "Take derivatives before the branch, and write `textureSampleGrad`.",
    EitherVertex: "`@interpolate(flat, either)` of a value that differs between vertices"
        => "Write `@interpolate(flat)`.",
    EndlessLoop: "a loop that other rounding keeps from ending" => "Count its turns.",
    NotANumber: "a NaN in the output" => "`harness explain` shows the first value that is NaN.",
}

/// A line of the user's file, and a way in which a value there can be indeterminate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub line: u32,
    pub kind: Indeterminate,
    /// The line that makes the error which this one magnifies, or else this line.
    pub origin: u32,
}
