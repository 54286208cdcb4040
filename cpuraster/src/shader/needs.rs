//! What a shader asks of the pipeline.

use texmath::raster::{Interpolation, MAX_VARYINGS};

/// What a shader asks of the pipeline. Using something that it did not ask for is a panic.
///
/// ```
/// use cpuraster::{Needs, Varying};
///
/// let mut needs = Needs::default();
/// let normal = needs.add(Varying::of(3));
/// let uv = needs.add(Varying::of(2).with_gradient());
/// assert_eq!([normal, uv], [0, 1]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// What passes from one stage to the other, by location.
    pub varyings: Varyings,
    /// For [`Fragment::depth`](crate::Fragment::depth).
    pub position: bool,
    /// For [`Fragment::inverse_w`](crate::Fragment::inverse_w).
    pub inverse_w: bool,
    /// For [`Fragment::is_front`](crate::Fragment::is_front).
    pub facing: bool,
    /// For [`Fragment::derivatives`](crate::Fragment::derivatives). Without it, pixels of different
    /// triangles are shaded together, which is faster on fine meshes.
    pub whole_quads: bool,
    /// For [`Fragment::discard`](crate::Fragment::discard). Hidden fragments are then shaded too.
    pub discard: bool,
    /// For [`Fragment::set_depth`](crate::Fragment::set_depth). Hidden fragments are then shaded too.
    pub depth: bool,
    #[doc(hidden)]
    pub extras: Extras,
}

/// What only a WebGPU pipeline asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    /// The shader reads which samples it covers, or the index of its primitive.
    pub(crate) coverage: bool,
    pub(crate) primitive_index: bool,
    /// It runs for each sample.
    pub(crate) per_sample: bool,
    /// It gives a mask of the samples to keep.
    pub(crate) sample_mask: bool,
    /// It writes storage.
    pub(crate) storage: bool,
    /// The state has a stencil test, or drops samples.
    pub(crate) late_state: bool,
}

/// Up to [`MAX_VARYINGS`], as a slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Varyings {
    all: [Varying; MAX_VARYINGS],
    count: u8,
}

/// One vector that the vertex stage leaves for the fragment stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Varying {
    /// How many of its four components are read. The others may hold anything.
    pub length: u8,
    /// How it varies between vertices.
    pub interpolation: Interpolation,
    /// For [`Fragment::varying_with_gradient`](crate::Fragment::varying_with_gradient).
    pub has_gradient: bool,
    /// For [`Fragment::corners`](crate::Fragment::corners), if it is flat and has no gradient.
    pub has_corners: bool,
    /// Whether it is read only to be [named](crate::Context::name). Rendering then leaves it out,
    /// and it may hold anything.
    pub is_only_named: bool,
}

impl Varying {
    /// One of this many components, in perspective and with no gradient.
    pub const fn of(length: u8) -> Self {
        Self {
            length,
            interpolation: Interpolation::Perspective,
            has_gradient: false,
            has_corners: false,
            is_only_named: false,
        }
    }

    /// This one with its derivatives, as a texture's coordinates need.
    #[must_use]
    pub const fn with_gradient(self) -> Self {
        Self { has_gradient: true, ..self }
    }

    #[inline(always)]
    pub(crate) fn keeps_corners(self) -> bool {
        self.has_corners && self.interpolation == Interpolation::Flat && !self.has_gradient
    }
}

impl std::ops::Deref for Varyings {
    type Target = [Varying];

    #[inline(always)]
    fn deref(&self) -> &[Varying] {
        &self.all[..usize::from(self.count).min(MAX_VARYINGS)]
    }
}

impl Needs {
    /// These varyings, and nothing else. Panics if there are over [`MAX_VARYINGS`].
    pub fn varyings(varyings: impl IntoIterator<Item = Varying>) -> Self {
        let mut needs = Self::default();
        varyings.into_iter().for_each(|varying| _ = needs.add(varying));
        needs
    }

    /// Adds a varying, and returns its location. Panics if there are [`MAX_VARYINGS`] already.
    pub fn add(&mut self, varying: Varying) -> usize {
        let location = self.varyings.len();
        assert!(location < MAX_VARYINGS, "a shader has at most {MAX_VARYINGS} varyings");
        (self.varyings.all[location], self.varyings.count) = (varying, location as u8 + 1);
        location
    }

    /// Some `lanes` of a block, with the rest of their quads if those are needed.
    #[inline(always)]
    pub(crate) fn with_helpers(&self, lanes: u16) -> u16 {
        let rows = lanes | (lanes & 0x5555) << 1 | (lanes & 0xaaaa) >> 1;
        if self.whole_quads { rows | (rows & 0x0f0f) << 4 | (rows & 0xf0f0) >> 4 } else { lanes }
    }

    /// Whether the depth test has to wait for the fragment stage.
    #[inline(always)]
    #[doc(hidden)]
    pub fn tests_late(&self) -> bool {
        let Extras { coverage, sample_mask, storage, late_state, .. } = self.extras;
        self.discard | self.depth | coverage | sample_mask | storage | late_state
    }
}
