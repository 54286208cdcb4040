//! The four kinds of texture, as types for [`Texture`](super::Texture).

use glam::{IVec2, IVec3, UVec2, UVec3, Vec2, Vec3};

use crate::lanes::{Lanes, Vector2, Vector3};

/// The kind of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewDimension {
    /// A row.
    D1,
    /// An image.
    D2,
    /// A volume.
    D3,
    /// Six square faces, sampled by direction.
    Cube,
}

impl ViewDimension {
    /// The width of the stored border on each axis.
    pub(super) fn border(self) -> UVec3 {
        UVec3::new(1, 1, u32::from(self == Self::D3))
    }

    /// `size` and the size of each level after it.
    pub(super) fn mip_sizes(self, size: UVec3) -> impl Iterator<Item = UVec3> {
        core::iter::successors(Some(size), move |&size| {
            let half = (size >> self.border()).max(UVec3::ONE);
            (half != size).then_some(half)
        })
    }
}

/// [`D1`], [`D2`], [`D3`] or [`Cube`].
pub trait Dimension: Copy + PartialEq + sealed::Sealed {
    /// This dimension as a value.
    const VIEW_DIMENSION: ViewDimension;
    /// A size in texels: `u32`, `UVec2`, `UVec3`, or a cube's side.
    type Size;
    /// A place in the texture: `f32`, `Vec2`, `Vec3`, or a cube's direction.
    type Point: Copy;
    /// A [`Point`](Self::Point) in each lane: `F`, `Vector2<F>` or `Vector3<F>`.
    type Points<F: Lanes>: Copy;

    /// `point` in every lane.
    fn splat<F: Lanes>(point: Self::Point) -> Self::Points<F>;
    /// The points with zeros for the components that they lack.
    fn extend<F: Lanes>(points: Self::Points<F>) -> Vector3<F>;
    /// The components that this dimension has.
    fn truncate<F: Lanes>(points: Vector3<F>) -> Self::Points<F>;
    /// The size of a texture with this width, height and number of slices.
    fn size(extent: UVec3) -> Self::Size;
}

/// The dimensions whose texels have whole-number coordinates: all but [`Cube`].
pub trait Grid: Dimension {
    /// A texel's coordinates, or an offset: `i32`, `IVec2` or `IVec3`.
    type Texel: Copy;

    /// The coordinates as floats.
    fn to_floats(texel: Self::Texel) -> Self::Point;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! dimension {
    (
        $(#[$doc:meta])* $Name:ident: $Size:ty, $Point:ty, $Points:ty;
        |$points:ident| $extend:expr, |$all:ident| $truncate:expr, |$extent:ident| $size:expr
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Name {}

        impl sealed::Sealed for $Name {}

        impl Dimension for $Name {
            const VIEW_DIMENSION: ViewDimension = ViewDimension::$Name;
            type Size = $Size;
            type Point = $Point;
            type Points<F: Lanes> = $Points;

            #[inline(always)]
            fn splat<F: Lanes>(point: $Point) -> $Points {
                <$Points>::splat(point)
            }

            #[inline(always)]
            fn extend<F: Lanes>($points: $Points) -> Vector3<F> {
                $extend
            }

            #[inline(always)]
            fn truncate<F: Lanes>($all: Vector3<F>) -> $Points {
                $truncate
            }

            fn size($extent: UVec3) -> $Size {
                $size
            }
        }
    };
}

dimension! {
    /// One dimension.
    D1: u32, f32, F;
    |u| Vector3::new(u, F::splat(0.0), F::splat(0.0)), |all| all.x, |extent| extent.x
}

dimension! {
    /// Two dimensions.
    D2: UVec2, Vec2, Vector2<F>;
    |uv| uv.extend(F::splat(0.0)), |all| Vector2::new(all.x, all.y), |extent| extent.truncate()
}

dimension! {
    /// Three dimensions.
    D3: UVec3, Vec3, Vector3<F>;
    |uvw| uvw, |all| all, |extent| extent
}

dimension! {
    /// A cube map.
    Cube: u32, Vec3, Vector3<F>;
    |direction| direction, |all| all, |extent| extent.x
}

macro_rules! grid {
    ($Name:ident: $Texel:ty; |$texel:ident| $point:expr) => {
        impl Grid for $Name {
            type Texel = $Texel;

            #[inline(always)]
            fn to_floats($texel: $Texel) -> Self::Point {
                $point
            }
        }
    };
}

grid!(D1: i32; |texel| texel as f32);
grid!(D2: IVec2; |texel| texel.as_vec2());
grid!(D3: IVec3; |texel| texel.as_vec3());
