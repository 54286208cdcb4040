//! The kinds of texture, as types for [`Texture`](super::Texture).

use glam::{IVec2, IVec3, UVec2, UVec3, Vec2, Vec3, Vec4};

use crate::lanes::{Lanes, Vector2, Vector3, Vector4};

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
    /// Layers of images.
    D2Array,
    /// Layers of cubes, whose faces are counted through them all.
    CubeArray,
}

impl ViewDimension {
    /// Whether it is a cube, or an array of them.
    #[inline(always)]
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether it has layers.
    #[inline(always)]
    pub const fn is_array(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }

    /// What a texture of this dimension must be, if one of this `size` is not.
    pub(super) fn broken_rule(self, size: UVec3) -> Option<&'static str> {
        let (holds, rule) = match self {
            Self::D1 => (size.y == 1 && size.z == 1, "one row"),
            Self::D2 => (size.z == 1, "one layer"),
            Self::Cube => (size.x == size.y && size.z == 6, "six square faces"),
            Self::CubeArray => {
                (size.x == size.y && size.z.is_multiple_of(6), "square faces, six for each layer")
            }
            Self::D2Array | Self::D3 => return None,
        };
        (!holds).then_some(rule)
    }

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

/// [`D1`], [`D2`], [`D3`], [`Cube`], [`D2Array`] or [`CubeArray`].
///
/// An array's point ends in its layer, which is rounded and clamped. A gradient or an offset has that
/// component too, and it is ignored.
pub trait Dimension: Copy + PartialEq + sealed::Sealed {
    /// This dimension as a value.
    const VIEW_DIMENSION: ViewDimension;
    /// A size in texels: `u32`, `UVec2`, `UVec3`, or a cube's side. An array's ends in its number of layers.
    type Size;
    /// A place in the texture: `f32`, `Vec2`, `Vec3`, or a cube's direction.
    type Point: Copy;
    /// A [`Point`](Self::Point) in each lane: `F`, or a vector of them.
    type Points<F: Lanes>: Copy;

    /// `point` in every lane.
    fn splat<F: Lanes>(point: Self::Point) -> Self::Points<F>;
    /// The points with zeros for the components that they lack.
    fn pad<F: Lanes>(points: Self::Points<F>) -> Vector4<F>;
    /// The first three components of [`pad`](Self::pad), which leaves out only a cube array's layer.
    #[inline(always)]
    fn extend<F: Lanes>(points: Self::Points<F>) -> Vector3<F> {
        Self::pad(points).xyz()
    }
    /// The components that this dimension has.
    fn truncate<F: Lanes>(points: Vector3<F>) -> Self::Points<F>;
    /// The size of a texture with this width, height and number of slices.
    fn size(extent: UVec3) -> Self::Size;
}

/// The dimensions whose texels have whole-number coordinates: all but the cubes.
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
            fn pad<F: Lanes>($points: $Points) -> Vector4<F> {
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
    |u| Vector4 { x: u, y: F::splat(0.0), z: F::splat(0.0), w: F::splat(0.0) }, |all| all.x, |extent| extent.x
}

dimension! {
    /// Two dimensions.
    D2: UVec2, Vec2, Vector2<F>;
    |uv| Vector4 { x: uv.x, y: uv.y, z: F::splat(0.0), w: F::splat(0.0) },
    |all| Vector2::new(all.x, all.y), |extent| extent.truncate()
}

dimension! {
    /// Three dimensions.
    D3: UVec3, Vec3, Vector3<F>;
    |uvw| uvw.into(), |all| all, |extent| extent
}

dimension! {
    /// A cube map.
    Cube: u32, Vec3, Vector3<F>;
    |direction| direction.into(), |all| all, |extent| extent.x
}

dimension! {
    /// Layers of two dimensions.
    D2Array: UVec3, Vec3, Vector3<F>;
    |point| point.into(), |all| all, |extent| extent
}

dimension! {
    /// Layers of cube maps.
    CubeArray: UVec2, Vec4, Vector4<F>;
    |point| point, |all| all.into(), |extent| UVec2::new(extent.x, extent.z / 6)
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
grid!(D2Array: IVec3; |texel| texel.as_vec3());
