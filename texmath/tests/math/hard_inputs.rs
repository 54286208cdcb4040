//! What the docs promise for any input at all, NaN and infinity included.

use proptest::prelude::*;
use texmath::glam::{Mat3, Vec2, Vec3};
use texmath::{Quaternion, shading, spherical};

use crate::support::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, ..seeded() })]

    #[test]
    fn these_always_give_a_unit_quaternion(a in hard_array::<4>(), b in hard_array::<4>(), matrix in hard_array::<9>()) {
        let [start, end, _] = Mat3::from_cols_array(&matrix).to_cols_array_2d();
        let results = [
            Quaternion::from(a).normalize(),
            Quaternion::from(a).nlerp(b, matrix[0]),
            Quaternion::between(start, end),
            Quaternion::from_axis_angle(start, 1.0),
            Quaternion::from_mat3(Mat3::from_cols_array(&matrix)),
        ];
        for q in results {
            assert_near(q.norm(), 1.0, ROUNDING);
        }
    }

    #[test]
    fn these_always_lie_from_0_to_1(a in hard_array::<3>(), b in hard_array::<3>(), x in hard()) {
        let uv = spherical::direction_to_uv(a);
        assert_eq!(uv, uv.clamp(Vec2::ZERO, Vec2::ONE));
        assert!((0.0..=1.0).contains(&shading::day_weight(a, b, x)));
        for color in [shading::linear_to_srgb(a), shading::srgb_to_linear(a)] {
            assert_eq!(color, color.clamp(Vec3::ZERO, Vec3::ONE));
        }
    }

    #[test]
    fn light_is_never_negative_or_nan(a in hard_array::<3>(), b in hard_array::<3>(), c in hard_array::<3>(), x in hard()) {
        assert!(shading::diffuse(a, b) >= 0.0 && shading::specular(a, b, c, x) >= 0.0);
    }
}
