//! Slice forms give the bits of single calls, at every length around a block's.

use proptest::collection::vec;
use proptest::prelude::*;
use texmath::glam::{Quat, Vec2, Vec3, Vec4};
use texmath::lanes::WIDTH;
use texmath::{LengthMismatch, Quaternion, spherical};

use crate::support::*;

/// Fills a slice with `many`, and compares each item with `one`.
#[track_caller]
fn assert_matches<const N: usize, T: Into<[f32; N]>>(
    count: usize,
    many: impl Fn(&mut [[f32; N]]) -> Result<(), LengthMismatch>,
    one: impl Fn(usize) -> T,
) {
    const UNTOUCHED: f32 = 123.0;
    let mut output = vec![[UNTOUCHED; N]; count + 1];
    assert_eq!(many(&mut output), Err(LengthMismatch { input: count, output: count + 1 }));
    assert!(output.iter().all(|item| *item == [UNTOUCHED; N]));

    many(&mut output[..count]).unwrap();
    assert_eq!(output.pop(), Some([UNTOUCHED; N]));
    for (index, item) in output.into_iter().enumerate() {
        let expected = one(index).into();
        assert!((0..N).all(|c| same_bits(item[c], expected[c])), "{index}: {item:?}, {expected:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded() })]

    #[test]
    fn each_item_has_the_bits_of_a_single_call(
        items in vec((rotation(), rotation(), hard_array::<3>(), hard_array::<2>(), hard()), 0..3 * WIDTH + 2),
        (q, t) in (rotation(), hard()),
    ) {
        let count = items.len();
        let (a, b, v, uv, each_t): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) = items.into_iter().collect();
        assert_matches(count, |out| q.rotate_slice(&v, out), |at| q.rotate(v[at]));
        assert_matches(count, |out| Quaternion::rotate_each(&a, &v, out), |at| a[at].rotate(v[at]));
        assert_matches(count, |out| Quaternion::slerp_slice(&a, &b, t, out), |at| a[at].slerp(b[at], t));
        assert_matches(
            count,
            |out| Quaternion::slerp_each(&a, &b, &each_t, out),
            |at| a[at].slerp(b[at], each_t[at]),
        );
        assert_matches(
            count,
            |out| spherical::direction_to_uv_slice(&v, out),
            |at| spherical::direction_to_uv(v[at]),
        );
        assert_matches(
            count,
            |out| spherical::uv_to_direction_slice(&uv, out),
            |at| spherical::uv_to_direction(uv[at]),
        );
    }
}

#[test]
fn glam_types_and_arrays_mix() {
    let mut blended = [Vec4::ZERO];
    Quaternion::slerp_slice(&[Quat::IDENTITY], &[[0.0, 0.0, 0.0, 1.0]], 0.5, &mut blended).unwrap();
    let mut uvs = [Vec2::ZERO];
    spherical::direction_to_uv_slice(&[Vec3::X], &mut uvs).unwrap();
    assert_eq!((blended, uvs), ([Vec4::W], [Vec2::splat(0.5)]));
}

#[test]
fn any_input_of_another_length_is_an_error_that_names_both() {
    let (two, three) = ([Quat::IDENTITY; 2], [Quat::IDENTITY; 3]);
    let errors = [
        Quaternion::slerp_slice(&three, &two, 0.0, &mut three.clone()),
        Quaternion::slerp_each(&three, &three, &[0.0; 2], &mut three.clone()),
        Quaternion::rotate_each(&three, &[Vec3::X; 2], &mut [Vec3::X; 3]),
    ];
    for error in errors {
        let message = error.unwrap_err().to_string();
        assert_eq!(message, "an input slice has 2 items, but the output slice has 3");
    }
}
