//! What each stage took in and passed on.

use std::ops::AddAssign;

macro_rules! statistics {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// The counts of one draw, with all of its instances.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct DrawStatistics {
            $($(#[$doc])* pub $field: u64,)*
        }

        impl AddAssign for DrawStatistics {
            fn add_assign(&mut self, other: Self) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

statistics! {
    /// Runs of the vertex stage. A vertex that far-apart primitives share may have several.
    vertices,
    /// Primitives assembled. Each is then outside, culled, empty or rasterized.
    primitives,
    /// Wholly outside one plane of the view volume.
    outside,
    /// Showing the side that is culled.
    culled,
    /// With no area in the frame or the scissor, or lying between samples.
    empty,
    /// Triangles that were cut at the near or far plane, or at the guard band.
    clipped,
    /// Primitives that reached the rasterizer.
    rasterized,
    /// Samples that came to the depth test.
    samples_tested,
    /// Samples that passed it.
    samples_passed,
    /// Pixels shaded. Those that a later opaque primitive hides usually are not.
    fragments_shaded,
    /// Shaded pixels that the shader dropped.
    fragments_discarded,
}
