//! Arithmetic and conversions.

use core::ops::{Add, Mul, MulAssign, Neg, Sub};

use glam::{Quat, Vec3, Vec4};

use super::Quaternion;
use crate::formulas::quaternion::quat_mul;

impl Mul for Quaternion {
    type Output = Self;

    /// Hamilton's product: the rotation `first`, and then `self`.
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self::from_lane(quat_mul(self.lane(), first.lane()))
    }
}

impl MulAssign for Quaternion {
    #[inline]
    fn mul_assign(&mut self, first: Self) {
        *self = *self * first;
    }
}

impl Mul<Vec3> for Quaternion {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        self.rotate(vector)
    }
}

impl Mul<f32> for Quaternion {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::from_lane(self.lane() * factor)
    }
}

impl Mul<Quaternion> for f32 {
    type Output = Quaternion;

    #[inline]
    fn mul(self, q: Quaternion) -> Quaternion {
        q * self
    }
}

impl Add for Quaternion {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_lane(self.lane() + other.lane())
    }
}

impl Sub for Quaternion {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_lane(self.lane() - other.lane())
    }
}

impl Neg for Quaternion {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::from_lane(-self.lane())
    }
}

macro_rules! conversions {
    ($($Other:ty),*) => {$(
        impl From<$Other> for Quaternion {
            #[inline]
            fn from(xyzw: $Other) -> Self {
                bytemuck::cast(xyzw)
            }
        }

        impl From<Quaternion> for $Other {
            #[inline]
            fn from(q: Quaternion) -> Self {
                bytemuck::cast(q)
            }
        }
    )*};
}

conversions!(Quat, Vec4, [f32; 4]);
