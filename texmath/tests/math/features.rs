use texmath::Quaternion;
use texmath::motion::Transform;

#[cfg(feature = "serde")]
#[test]
fn a_quaternion_is_written_as_glams_is_and_missing_fields_have_defaults() {
    use texmath::shading::{Combine, Phong};

    let q = Quaternion::from_xyzw(1.0, 2.0, 3.0, 4.0);
    let text = serde_json::to_string(&q).unwrap();
    assert_eq!(text, serde_json::to_string(&texmath::glam::Quat::from(q)).unwrap());

    let pose: Transform = serde_json::from_str(&format!(r#"{{"rotation": {text}}}"#)).unwrap();
    assert_eq!(pose, Transform::new([0.0; 3], q));
    assert_eq!(serde_json::from_str::<Phong>("{}").unwrap(), Phong::default());
    assert_eq!(serde_json::to_string(&Combine::Decal).unwrap(), r#""decal""#);
}

#[cfg(feature = "approx")]
#[test]
fn approx_compares_every_component() {
    use approx::{abs_diff_eq, assert_abs_diff_eq, assert_relative_eq, assert_ulps_eq, ulps_eq};
    use texmath::spherical::Spherical;
    use texmath::tbn::Frame;

    let pose = Transform::new([1.0, 2.0, 3.0], Quaternion::IDENTITY);
    let changed = |at: usize, by: f32| {
        let mut changed = pose;
        let Transform { translation: t, rotation: q, scale: s } = &mut changed;
        let parts = t.as_mut().iter_mut().chain([&mut q.x, &mut q.y, &mut q.z, &mut q.w]);
        *parts.chain(s.as_mut()).nth(at).unwrap() += by;
        changed
    };
    for at in 0..10 {
        assert_abs_diff_eq!(pose, changed(at, 0.01), epsilon = 0.02);
        assert!(!abs_diff_eq!(pose, changed(at, 0.03), epsilon = 0.02));
        assert!(!ulps_eq!(pose, changed(at, f32::NAN)));
    }
    let point = Spherical { radius: 1e6, theta: 1.0, phi: 2.0 };
    assert_relative_eq!(point, Spherical { radius: 1.0001e6, ..point }, max_relative = 2e-4);
    assert_ulps_eq!(Quaternion::IDENTITY, Quaternion::IDENTITY * 1f32.next_up());
    assert!(!abs_diff_eq!(Frame::on_sphere([0.0, 0.5]), Frame::on_sphere([0.1, 0.5])));
}
