//! The `approx` traits, which compare each component.
//!
//! A quaternion and its negation are one rotation, but are not equal here.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::Quaternion;
use crate::motion::Transform;
use crate::spherical::Spherical;
use crate::tbn::Frame;

trait Components {
    fn components(&self) -> impl Iterator<Item = f32>;

    fn all_pairs(&self, other: &Self, agree: impl Fn(&f32, &f32) -> bool) -> bool {
        self.components().zip(other.components()).all(|(a, b)| agree(&a, &b))
    }
}

macro_rules! compare_components {
    ($($Type:ident: |$value:ident| $components:expr;)*) => {$(
        impl Components for $Type {
            fn components(&self) -> impl Iterator<Item = f32> {
                let $value = *self;
                $components.into_iter()
            }
        }

        impl AbsDiffEq for $Type {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                self.all_pairs(other, |a, b| a.abs_diff_eq(b, epsilon))
            }
        }

        impl RelativeEq for $Type {
            fn default_relative_epsilon() -> f32 {
                f32::default_relative_epsilon()
            }

            fn default_max_relative() -> f32 {
                f32::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: f32, max_relative: f32) -> bool {
                self.all_pairs(other, |a, b| a.relative_eq(b, epsilon, max_relative))
            }
        }

        impl UlpsEq for $Type {
            fn default_max_ulps() -> u32 {
                f32::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f32, max_ulps: u32) -> bool {
                self.all_pairs(other, |a, b| a.ulps_eq(b, epsilon, max_ulps))
            }
        }
    )*};
}

compare_components! {
    Quaternion: |q| q.to_array();
    Spherical: |point| [point.radius, point.theta, point.phi];
    Frame: |frame| frame.to_mat3().to_cols_array();
    Transform: |pose| [pose.translation.extend(0.0), pose.rotation.into(), pose.scale.extend(0.0)]
        .into_iter()
        .flat_map(|part| part.to_array());
}
