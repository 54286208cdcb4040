//! Numbers that are one `f32` or a SIMD vector of them, so that a formula is written once.
//!
//! Every operation gives the same bits for `f32` and at every [`SimdLevel`]. To that end there is
//! no fused multiply-add and no approximate reciprocal, `min` and `max` are compare-and-select,
//! conversions saturate, and the transcendental functions are our own polynomials. The one
//! exception is [`Lanes::to_int_in_range`], out of its range.
//!
//! Mark lane code `#[inline(always)]`, closures included. The instruction set reaches only code
//! that is inlined into [`Kernel::run`] or [`Lanes::vectorize`]; the rest is right, but slow.
//!
//! ```
//! use texmath::lanes::{Kernel, Lanes, SimdLevel, WIDTH};
//!
//! struct Roots([f32; WIDTH]);
//!
//! impl Kernel for Roots {
//!     type Output = f32;
//!
//!     #[inline(always)]
//!     fn run<F: Lanes>(self) -> f32 {
//!         F::load(&self.0).sqrt().lane(3)
//!     }
//! }
//!
//! assert_eq!(SimdLevel::best().run(Roots([9.0; WIDTH])), 3.0);
//! ```

mod builtins;
mod level;
mod optimized;
mod scalar;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod several;
mod shuffle;
mod traits;
mod transpose;
mod vector;
mod wide;

/// `outlined!(body)` is [`F::vectorize`](Lanes::vectorize) of an inlined closure, for the `F` in scope.
/// Such a step is compiled once for each lane type, and small functions compile far sooner than large ones.
#[doc(hidden)]
#[macro_export]
macro_rules! outlined {
    ($body:expr) => {
        <F as $crate::lanes::Lanes>::vectorize(
            #[inline(always)]
            || $body,
        )
    };
}

pub use builtins::{Builtins, Exact, polynomial};
pub use level::{SimdLevel, UnsupportedSimdLevel};
#[doc(hidden)]
pub use optimized::is_optimized;
#[doc(hidden)]
pub use outlined;
pub use scalar::Int1;
pub use traits::{Builtin, IntLanes, Kernel, Lanes, MAX_LANES, Mask, TABLE, WIDTH};
pub use vector::{Vector2, Vector3, Vector4};
pub use wide::{fill_rows, prefetch};
