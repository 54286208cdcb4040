//! Vectors with a whole set of lanes in each component.

use core::ops::{Add, Mul, Neg, Sub};

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::Lanes;

macro_rules! vector {
    ($Vector:ident, $Glam:ident, $count:literal, $($c:ident),*) => {
        #[doc = concat!("A [`", stringify!($Glam), "`] in each lane.")]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $Vector<F> {
            $(#[doc = concat!("The ", stringify!($c), " component.")] pub $c: F,)*
        }

        impl<F: Lanes> $Vector<F> {
            /// A vector of these components.
            #[inline(always)]
            pub fn new($($c: F),*) -> Self {
                Self { $($c),* }
            }

            /// `value` in every lane.
            #[inline(always)]
            pub fn splat(value: $Glam) -> Self {
                Self { $($c: F::splat(value.$c)),* }
            }

            /// `value` in every component.
            #[inline(always)]
            pub fn repeat(value: F) -> Self {
                Self { $($c: value),* }
            }

            /// The zero vector.
            #[inline(always)]
            pub fn zero() -> Self {
                Self::splat($Glam::ZERO)
            }

            /// A vector of these components.
            #[inline(always)]
            pub fn from_array([$($c),*]: [F; $count]) -> Self {
                Self { $($c),* }
            }

            /// The components in order.
            #[inline(always)]
            pub fn to_array(self) -> [F; $count] {
                [$(self.$c),*]
            }

            /// The vector in one lane.
            #[inline(always)]
            pub fn lane(self, index: usize) -> $Glam {
                $Glam::new($(self.$c.lane(index)),*)
            }

            /// `if_true` where `mask` is set, and `if_false` elsewhere.
            #[inline(always)]
            pub fn select(mask: F::Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($c: F::select(mask, if_true.$c, if_false.$c)),* }
            }

            /// The magnitude of each component.
            #[inline(always)]
            pub fn abs(self) -> Self {
                Self { $($c: self.$c.abs()),* }
            }

            /// The smaller of each component; see [`Lanes::min`].
            #[inline(always)]
            pub fn min(self, other: Self) -> Self {
                Self { $($c: self.$c.min(other.$c)),* }
            }

            /// The larger of each component; see [`Lanes::max`].
            #[inline(always)]
            pub fn max(self, other: Self) -> Self {
                Self { $($c: self.$c.max(other.$c)),* }
            }

            /// Each component clamped to [0, 1]; NaN gives 0.
            #[inline(always)]
            pub fn saturate(self) -> Self {
                Self { $($c: self.$c.saturate()),* }
            }

            /// `self` at `t` = 0 and `other` at `t` = 1.
            #[inline(always)]
            pub fn mix(self, other: Self, t: F) -> Self {
                Self { $($c: self.$c.mix(other.$c, t)),* }
            }

            /// The Euclidean length.
            #[inline(always)]
            pub fn length(self) -> F {
                self.dot(self).sqrt()
            }

            /// This direction at unit length. The zero vector stays zero. Squares must fit in an
            /// `f32`, so a length below 1e-19 comes out short, and one above 1e19 gives zero.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * self.dot(self).max(F::splat(f32::MIN_POSITIVE)).sqrt().recip()
            }
        }

        vector!(@operator $Vector, Add::add, $($c),*);
        vector!(@operator $Vector, Sub::sub, $($c),*);
        vector!(@operator $Vector, Mul::mul, $($c),*);

        impl<F: Lanes> Mul<F> for $Vector<F> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: F) -> Self {
                Self { $($c: self.$c * factor),* }
            }
        }

        impl<F: Lanes> Neg for $Vector<F> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($c: -self.$c),* }
            }
        }

        impl $Vector<f32> {
            /// One lane, from whatever the public functions take.
            #[inline(always)]
            pub(crate) fn of(value: impl Into<$Glam>) -> Self {
                Self::splat(value.into())
            }
        }

        impl From<$Glam> for $Vector<f32> {
            #[inline(always)]
            fn from(value: $Glam) -> Self {
                Self::splat(value)
            }
        }

        impl From<$Vector<f32>> for $Glam {
            #[inline(always)]
            fn from(value: $Vector<f32>) -> Self {
                value.lane(0)
            }
        }
    };
    (@operator $Vector:ident, $Trait:ident::$method:ident, $($c:ident),*) => {
        impl<F: Lanes> $Trait for $Vector<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($c: self.$c.$method(other.$c)),* }
            }
        }
    };
}

vector!(Vector2, Vec2, 2, x, y);
vector!(Vector3, Vec3, 3, x, y, z);
vector!(Vector4, Vec4, 4, x, y, z, w);

impl<F: Lanes> Vector2<F> {
    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y
    }

    /// This vector with a third component.
    #[inline(always)]
    pub fn extend(self, z: F) -> Vector3<F> {
        Vector3::new(self.x, self.y, z)
    }
}

impl<F: Lanes> Vector3<F> {
    /// The dot product, summed in the order of the components.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// This vector with a fourth component.
    #[inline(always)]
    pub fn extend(self, w: F) -> Vector4<F> {
        Vector4::new(self.x, self.y, self.z, w)
    }
}

impl Vector3<f32> {
    /// The columns of `matrix`, as the formulas take them.
    #[inline(always)]
    pub(crate) fn columns(matrix: Mat3) -> [Self; 3] {
        [matrix.x_axis.into(), matrix.y_axis.into(), matrix.z_axis.into()]
    }
}

impl<F: Lanes> Vector4<F> {
    /// The dot product, summed in pairs, as one 128-bit register does it fastest.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        (self.x * other.x + self.z * other.z) + (self.y * other.y + self.w * other.w)
    }

    /// The first two components.
    #[inline(always)]
    pub fn xy(self) -> Vector2<F> {
        Vector2::new(self.x, self.y)
    }

    /// The first three components.
    #[inline(always)]
    pub fn xyz(self) -> Vector3<F> {
        Vector3::new(self.x, self.y, self.z)
    }
}

/// Its fourth component is 0.
impl<F: Lanes> From<Vector3<F>> for Vector4<F> {
    #[inline(always)]
    fn from(vector: Vector3<F>) -> Self {
        vector.extend(F::splat(0.0))
    }
}
