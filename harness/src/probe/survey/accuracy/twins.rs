//! Each of texmath's WGSL functions, with its Rust twin and the domain of each argument.

use texmath::formulas::{
    color, combine, cube, interpolation, lighting, octahedral, pbr, quaternion, sampling,
    spherical, tbn,
};
use texmath::lanes::{Builtins, Lanes, Vector2, Vector3};

use super::domain::*;
use super::function::Function;
use super::interval::{Interval, Specification};

pub struct Twin {
    pub function: Function,
    #[cfg(test)]
    pub rust: fn(&mut super::value::FormulaCall) -> Vec<f32>,
}

/// `math;` comes before the domains of a formula that takes [`Builtins`].
macro_rules! twins {
    ($($module:ident::$name:ident $arguments:tt,)*) => { [$(twins!(@one $module $name $arguments)),*] };
    (@one $module:ident $name:ident (math; $($domain:ident),*)) => {
        twins!(@twin $module $name (&mut texmath::lanes::Exact,) (&mut Specification,) $($domain)*)
    };
    (@one $module:ident $name:ident ($($domain:ident),*)) => {
        twins!(@twin $module $name () () $($domain)*)
    };
    (@twin $module:ident $name:ident $exact:tt $inexact:tt $($domain:ident)*) => {
        Twin {
            function: Function {
                wgsl: concat!("tm_", stringify!($name)),
                domains: &[$($domain),*],
                approximation: 0.0,
                allowed: twins!(@call $module $name Interval $inexact $($domain)*),
                is_in_ulps: false,
            },
            #[cfg(test)]
            rust: twins!(@call $module $name f32 $exact $($domain)*),
        }
    };
    (@call $module:ident $name:ident $F:ident ($($math:tt)*) $($domain:ident)*) => {
        |call| {
            let result = $module::$name::<$F>($($math)* $({ let _ = $domain; call.argument::<$F, _>() }),*);
            call.result::<$F, _>(result)
        }
    };
}

pub fn all() -> Vec<Twin> {
    let mut all = Vec::from(twins![
        self::atan2(math; NUMBER, NUMBER),
        self::sin_cos(math; ANGLE),
        self::normalize(VECTOR),
        combine::modulate(RGBA, RGBA),
        combine::decal(RGBA, RGBA),
        combine::composite(RGBA, RGBA),
        cube::direction_to_cube(VECTOR),
        cube::cube_to_direction(CUBE_PLACE),
        cube::cube_gradient(VECTOR, DIRECTION),
        cube::cube_face(VECTOR),
        cube::to_face_frame(FACE, VECTOR),
        cube::face_sign(FACE),
        interpolation::barycentrics(UV, UV, UV, UV),
        interpolation::perspective_weights(RGB, CLIP_W),
        interpolation::project(PROJECTION, VECTOR),
        interpolation::perspective_divide(CLIP),
        interpolation::to_framebuffer(VECTOR, VECTOR, VECTOR),
        lighting::diffuse(DIRECTION, DIRECTION),
        lighting::specular(math; DIRECTION, DIRECTION, DIRECTION, SHININESS),
        lighting::attenuation(DISTANCE, DISTANCE),
        lighting::spot_falloff(DIRECTION, DIRECTION, COSINE, COSINE),
        lighting::day_weight(DIRECTION, DIRECTION, POSITIVE),
        lighting::day_night(RGB, RGB, FRACTION, FRACTION),
        lighting::cloud_shadow(FRACTION, FRACTION),
        octahedral::direction_to_octahedral(VECTOR),
        octahedral::octahedral_to_direction(UV),
        octahedral::fold_octahedron(UV),
        pbr::ggx_distribution(DIRECTION, DIRECTION, FRACTION),
        pbr::smith_visibility(COSINE, FRACTION),
        pbr::schlick_weight(COSINE),
        pbr::pbr_direct(DIRECTION, DIRECTION, DIRECTION, RGB, FRACTION, FRACTION),
        pbr::pbr_ambient(DIRECTION, DIRECTION, RGB, FRACTION, FRACTION, RGB, RGB),
        pbr::pbr_disc(DIRECTION, DIRECTION, DIRECTION, RGB, FRACTION, FRACTION, FRACTION),
        pbr::pbr_environment(COSINE, RGB, FRACTION, FRACTION, RGB, RGB),
        pbr::pbr_from_specular(RGB, RGB),
        pbr::range_window(POSITIVE, FRACTION),
        quaternion::quat_from_axis_angle(math; DIRECTION, ANGLE),
        quaternion::quat_to_axis_angle(math; ROTATION),
        quaternion::quat_mul(ROTATION, QUATERNION),
        quaternion::quat_rotate(ROTATION, VECTOR),
        quaternion::quat_conjugate(QUATERNION),
        quaternion::quat_inverse(QUATERNION),
        quaternion::quat_normalize(QUATERNION),
        quaternion::quat_nearest(ROTATION, ROTATION),
        quaternion::quat_nlerp(ROTATION, ROTATION, FRACTION),
        quaternion::quat_slerp(ROTATION, ROTATION, NUMBER),
        quaternion::quat_between(DIRECTION, DIRECTION),
        quaternion::quat_to_matrix(ROTATION),
        quaternion::quat_from_matrix(BASIS),
        quaternion::quat_from_scaled_matrix(BASIS),
        quaternion::quat_look_to(DIRECTION, DIRECTION),
        quaternion::quat_from_yaw_pitch_roll(math; VECTOR),
        quaternion::quat_angle_between(math; ROTATION, ROTATION),
        quaternion::quat_twist(ROTATION, DIRECTION),
        quaternion::quat_swing(ROTATION, DIRECTION),
        quaternion::quat_squad(ROTATION, CONTROL, CONTROL, ROTATION, FRACTION),
        sampling::level_of_detail(math; VECTOR, VECTOR),
        spherical::theta_to_u(ANGLE),
        spherical::u_to_theta(NUMBER),
        spherical::direction_to_angles(math; VECTOR),
        spherical::angles_to_direction(math; UV),
        spherical::angles_to_uv(UV),
        spherical::uv_to_angles(UV),
        spherical::direction_to_uv(math; VECTOR),
        spherical::uv_to_direction(math; UV),
        spherical::uv_gradient(VECTOR, DIRECTION),
        spherical::wrapped_gradient(UV),
        spherical::cylinder_to_uv(math; VECTOR, POSITIVE),
        spherical::uv_to_cylinder(math; UV, FRACTION, POSITIVE),
        tbn::sphere_tangent(math; NUMBER),
        tbn::frame_from_tangent(DIRECTION, TANGENT),
        tbn::frame_from_derivatives(DIRECTION, VECTOR, VECTOR, UV, UV),
        tbn::from_tangent_space(BASIS, VECTOR),
        tbn::to_tangent_space(BASIS, VECTOR),
        tbn::decode_normal(RGB),
        tbn::decode_normal_xy(UV),
        tbn::normal_from_xy(UV),
        tbn::encode_normal(DIRECTION),
        tbn::flip_green(RGB),
        tbn::normal_from_heights(NUMBER, NUMBER, NUMBER, SPACING),
        tbn::ground_normal(NUMBER, NUMBER, NUMBER, POSITIVE),
        tbn::displace(VECTOR, DIRECTION, NUMBER, NUMBER),
        tbn::perpendicular(VECTOR),
        tbn::transform_normal(MODEL, DIRECTION),
        tbn::transform_tangent(MODEL, TANGENT),
        tbn::handedness(MODEL),
    ]);
    // Rust has polynomials where these call `pow`, so they also differ by the errors in its docs.
    let [mut encode, mut decode] =
        twins![color::linear_to_srgb(CHANNEL), color::srgb_to_linear(CHANNEL),];
    (encode.function.approximation, decode.function.approximation) = (1e-5, 5e-6);
    all.extend([encode, decode]);
    all
}

fn atan2<F: Lanes>(math: &mut impl Builtins<F>, y: F, x: F) -> F {
    math.atan2(y, x)
}

fn sin_cos<F: Lanes>(math: &mut impl Builtins<F>, angle: F) -> Vector2<F> {
    Vector2::from_array(math.sin_cos(angle).into())
}

fn normalize<F: Lanes>(v: Vector3<F>) -> Vector3<F> {
    v.normalize()
}
