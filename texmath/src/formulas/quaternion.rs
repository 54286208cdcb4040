//! Quaternions, as vectors (x, y, z, w) whose real part is w.

use core::f32::consts::PI;

use glam::{Vec3, Vec4};

use super::tbn::perpendicular;
use crate::lanes::{Builtins, Lanes, Vector3, Vector4, polynomial};

/// The rotation by `angle` about the unit `axis`, counter-clockwise as seen from its tip.
#[inline(always)]
pub fn quat_from_axis_angle<F: Lanes>(
    math: &mut impl Builtins<F>,
    axis: Vector3<F>,
    angle: F,
) -> Vector4<F> {
    let (sin, cos) = math.sin_cos(angle * 0.5);
    (axis * sin).extend(cos)
}

/// Hamilton's product: the rotation `b`, and then `a`.
#[inline(always)]
pub fn quat_mul<F: Lanes>(a: Vector4<F>, b: Vector4<F>) -> Vector4<F> {
    // Whole vectors at a time, so that the compiler can keep one quaternion in one register.
    let first = Vector4::new(a.x, a.y, a.z, a.x) * Vector4::new(b.w, b.w, b.w, b.x);
    let second = Vector4::new(a.y, a.z, a.x, a.y) * Vector4::new(b.z, b.x, b.y, b.y);
    let third = Vector4::new(a.z, a.x, a.y, a.z) * Vector4::new(b.y, b.z, b.x, b.z);
    b * a.w - third + (first + second) * Vector4::splat(Vec4::new(1.0, 1.0, 1.0, -1.0))
}

/// Rotates `v` by `q`, which has unit length.
#[inline(always)]
pub fn quat_rotate<F: Lanes>(q: Vector4<F>, v: Vector3<F>) -> Vector3<F> {
    let c = q.xyz().cross(v);
    v + (c + c) * q.w + q.xyz().cross(c + c)
}

/// `q` with its vector part negated: the opposite rotation, if `q` has unit length.
#[inline(always)]
pub fn quat_conjugate<F: Lanes>(q: Vector4<F>) -> Vector4<F> {
    (-q.xyz()).extend(q.w)
}

/// The quaternion whose product with `q` is 1. Zero stays zero.
#[inline(always)]
pub fn quat_inverse<F: Lanes>(q: Vector4<F>) -> Vector4<F> {
    quat_conjugate(q) * q.dot(q).max(F::splat(f32::MIN_POSITIVE)).recip()
}

/// `q` at unit length. It is the identity unless `q`'s squared length is a normal `f32`.
#[inline(always)]
pub fn quat_normalize<F: Lanes>(q: Vector4<F>) -> Vector4<F> {
    let squared = q.dot(q);
    let length = squared.sqrt();
    let unit = Vector4::new(q.x / length, q.y / length, q.z / length, q.w / length);
    Vector4::select(squared.is_normal_positive(), unit, Vector4::splat(Vec4::W))
}

/// The unit axis of `q`, and in w its angle, from 0 to 2π. With no rotation the axis is +x.
#[inline(always)]
pub fn quat_to_axis_angle<F: Lanes>(math: &mut impl Builtins<F>, q: Vector4<F>) -> Vector4<F> {
    let squared = q.xyz().dot(q.xyz());
    let sin = squared.sqrt();
    let axis = Vector3::select(
        squared.is_normal_positive(),
        q.xyz() * sin.recip(),
        Vector3::splat(Vec3::X),
    );
    // acos(w) would lose half of the digits of a small angle.
    axis.extend(math.atan2(sin, q.w) * 2.0)
}

/// Whichever of `q` and `−q`, which are the same rotation, is nearer to `reference`.
#[inline(always)]
pub fn quat_nearest<F: Lanes>(reference: Vector4<F>, q: Vector4<F>) -> Vector4<F> {
    q * reference.dot(q).nonzero_sign()
}

/// The normalized straight line from `a` to `b`, the short way round.
#[inline(always)]
pub fn quat_nlerp<F: Lanes>(a: Vector4<F>, b: Vector4<F>, t: F) -> Vector4<F> {
    let (side, Vector4 { x, y, z, w }) = (a.dot(b), b * t);
    let nearest = Vector4::new(
        x.times_sign_of(side),
        y.times_sign_of(side),
        z.times_sign_of(side),
        w.times_sign_of(side),
    );
    quat_normalize(a * t.complement() + nearest)
}

/// From unit `a` to unit `b` at a steady speed, the short way round (Shoemake, 1985), for any `t`.
///
/// The angle comes from the chord, not from the dot product, so it keeps its digits however small it
/// is. The weights then tend to those of a straight line by themselves, with no threshold. The twin
/// has the same polynomials: a GPU's `sin` may be off by 2⁻¹¹, which the division would magnify.
#[inline(always)]
pub fn quat_slerp<F: Lanes>(a: Vector4<F>, b: Vector4<F>, t: F) -> Vector4<F> {
    // Minimax fits of acos(1 − h) / (2π√h) on [0, 1], and of sin(πr) / r and cos(πr) in r² ≤ ¼.
    const TURNS: [f32; 7] = [
        0.2250791,
        0.018754449,
        0.004252313,
        0.0010782803,
        0.0008836331,
        -0.0004105924,
        0.00036278856,
    ];
    const SIN: [f32; 5] = [PI, -5.16771, 2.5500698, -0.59824204, 0.07756026];
    const COS: [f32; 5] = [1.0, -4.9347954, 4.058451, -1.3320937, 0.22008017];

    let chord = quat_nearest(a, b) - a;
    // 1 − cos θ, for the angle θ between the two.
    let versine = (chord.dot(chord) * 0.5).clamp(F::splat(1e-30), F::splat(1.0));
    let turns = t * versine.sqrt() * polynomial(versine, TURNS);
    let rest = turns - turns.round_even();
    let (half_sin, half_cos) = (rest * polynomial(rest * rest, SIN), polynomial(rest * rest, COS));

    // sin tθ / sin θ, and 1 − cos tθ.
    let across = half_sin * half_cos / (versine * (F::splat(0.5) - versine * 0.25)).sqrt();
    let back = half_sin * (half_sin + half_sin);
    a * (back.complement() + across * versine) + chord * across
}

/// The shortest rotation that takes the unit vector `start` to the unit vector `end`.
///
/// Opposite vectors give half a turn about some perpendicular, and a zero vector gives the identity.
#[inline(always)]
pub fn quat_between<F: Lanes>(start: Vector3<F>, end: Vector3<F>) -> Vector4<F> {
    // (start × end, 1 + start · end), written so as not to cancel where the two are nearly opposite.
    let sum = start + end;
    let q = start.cross(sum).extend(sum.dot(sum) * 0.5);
    // Within 1e-6 of opposite, the inputs' own rounding decides the axis.
    let opposite = q.dot(q).less_than(F::splat(1e-12));
    quat_normalize(Vector4::select(opposite, perpendicular(start).extend(F::splat(0.0)), q))
}

/// The columns of the rotation matrix of unit `q`.
#[inline(always)]
pub fn quat_to_matrix<F: Lanes>(q: Vector4<F>) -> [Vector3<F>; 3] {
    let twice = q.xyz() + q.xyz();
    let (x, y, z, w) = (twice * q.x, twice * q.y, twice * q.z, twice * q.w);
    [
        Vector3::new((y.y + z.z).complement(), x.y + w.z, x.z - w.y),
        Vector3::new(x.y - w.z, (x.x + z.z).complement(), y.z + w.x),
        Vector3::new(x.z + w.y, y.z - w.x, (x.x + y.y).complement()),
    ]
}

/// The unit quaternion of the rotation matrix with these columns (Shepperd, 1978).
#[inline(always)]
pub fn quat_from_matrix<F: Lanes>([x, y, z]: [Vector3<F>; 3]) -> Vector4<F> {
    // The result times 4x, 4y, 4z and 4w. The signs of the diagonal pick one that is not short.
    let times_x = Vector4::new(x.x - y.y - z.z + 1.0, x.y + y.x, z.x + x.z, y.z - z.y);
    let times_y = Vector4::new(x.y + y.x, y.y - x.x - z.z + 1.0, y.z + z.y, z.x - x.z);
    let times_z = Vector4::new(z.x + x.z, y.z + z.y, z.z - x.x - y.y + 1.0, x.y - y.x);
    let times_w = Vector4::new(y.z - z.y, z.x - x.z, x.y - y.x, x.x + y.y + z.z + 1.0);
    let x_or_y = Vector4::select(x.x.greater_than(y.y), times_x, times_y);
    let z_or_w = Vector4::select(x.x.less_than(-y.y), times_z, times_w);
    quat_normalize(Vector4::select(z.z.less_than(F::splat(0.0)), x_or_y, z_or_w))
}

/// The rotation of a matrix with these columns, which may also scale each axis by 1e-18 to 1e18, or
/// one of them by 0. A mirror is taken to be in x.
#[inline(always)]
pub fn quat_from_scaled_matrix<F: Lanes>([x, y, z]: [Vector3<F>; 3]) -> Vector4<F> {
    let (x, y, z) = (x.normalize(), y.normalize(), z.normalize());
    let (has_y, has_z) =
        (y.dot(y).greater_than(F::splat(0.5)), z.dot(z).greater_than(F::splat(0.5)));
    let (y, z) = (Vector3::select(has_y, y, z.cross(x)), Vector3::select(has_z, z, x.cross(y)));
    quat_from_matrix([y.cross(z).normalize(), y, z])
}

/// The rotation that takes −z to the unit vector `forward`, and +y as near to the unit vector `up`
/// as that allows. Where the two are parallel, it takes +y to some perpendicular.
#[inline(always)]
pub fn quat_look_to<F: Lanes>(forward: Vector3<F>, up: Vector3<F>) -> Vector4<F> {
    let across = forward.cross(up);
    // Within 1e-6 of parallel, the inputs' own rounding decides the axis.
    let parallel = across.dot(across).less_than(F::splat(1e-12));
    let side = Vector3::select(parallel, perpendicular(forward), across);
    // A short product is not quite perpendicular, so this one is taken twice.
    let y = side.cross(forward).normalize();
    quat_from_matrix([forward.cross(y), y, -forward])
}

/// The rotation by `angles.x` about y, then `angles.y` about the turned x, then `angles.z` about the turned z.
#[inline(always)]
pub fn quat_from_yaw_pitch_roll<F: Lanes>(
    math: &mut impl Builtins<F>,
    angles: Vector3<F>,
) -> Vector4<F> {
    let yaw = quat_from_axis_angle(math, Vector3::splat(Vec3::Y), angles.x);
    let pitch = quat_from_axis_angle(math, Vector3::splat(Vec3::X), angles.y);
    let roll = quat_from_axis_angle(math, Vector3::splat(Vec3::Z), angles.z);
    quat_mul(quat_mul(yaw, pitch), roll)
}

/// The angle, from 0 to π, of the shortest turn from unit `a` to unit `b`.
#[inline(always)]
pub fn quat_angle_between<F: Lanes>(
    math: &mut impl Builtins<F>,
    a: Vector4<F>,
    b: Vector4<F>,
) -> F {
    let near = quat_nearest(a, b);
    // acos of the dot product would lose half of the digits of a small angle.
    math.atan2((near - a).length(), (near + a).length()) * 4.0
}

/// The part of `q` that turns about the unit `axis`. Half a turn about a perpendicular has none.
#[inline(always)]
pub fn quat_twist<F: Lanes>(q: Vector4<F>, axis: Vector3<F>) -> Vector4<F> {
    quat_normalize((axis * q.xyz().dot(axis)).extend(q.w))
}

/// The rest of `q`, which follows its [twist](quat_twist) and turns about a perpendicular to `axis`.
#[inline(always)]
pub fn quat_swing<F: Lanes>(q: Vector4<F>, axis: Vector3<F>) -> Vector4<F> {
    quat_mul(q, quat_conjugate(quat_twist(q, axis)))
}

/// From unit `a` to unit `b` on the curve that their control points shape (Shoemake, 1987), for `t` from 0 to 1.
#[inline(always)]
pub fn quat_squad<F: Lanes>(
    a: Vector4<F>,
    after_a: Vector4<F>,
    before_b: Vector4<F>,
    b: Vector4<F>,
    t: F,
) -> Vector4<F> {
    let (first, last) = (quat_nearest(a, after_a), quat_nearest(quat_nearest(a, b), before_b));
    // The controls may be more than half a turn apart, and a slerp between them would go the other way round.
    let (middle, is_late) = (quat_normalize(first + last), t.greater_than(F::splat(0.5)));
    let inner = quat_slerp(middle, Vector4::select(is_late, last, first), (t + t - 1.0).abs());
    quat_slerp(quat_slerp(a, b, t), inner, (t + t) * t.complement())
}
