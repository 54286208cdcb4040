//! Interpolation in homogeneous coordinates (Olano and Greer, 1997), which needs no clipping.

use texmath::glam::{DVec3, DVec4, UVec2, Vec3, dvec3};
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector3};

/// A triangle as three functions of the pixel, each of which is zero along one edge.
/// A function is stored as its change in x, its change in y, and its value at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Barycentrics {
    /// Divided by `determinant`, these are each corner's perspective-correct weight over w.
    pub edges: [DVec3; 3],
    /// Negative if the triangle is counter-clockwise as seen, since y points down.
    pub determinant: f64,
}

impl Barycentrics {
    /// `corners` hold pixel coordinates times w. The origin is the centre of the pixel `origin`.
    #[inline(always)]
    pub fn new(corners: &[DVec4; 3], origin: UVec2) -> Self {
        let origin = origin.as_dvec2() + 0.5;
        let relative = |v: DVec4| dvec3(v.x - origin.x * v.w, v.y - origin.y * v.w, v.w);
        let (a, b, c) = (relative(corners[0]), relative(corners[1]), relative(corners[2]));
        Self { edges: [b.cross(c), c.cross(a), a.cross(b)], determinant: a.dot(b.cross(c)) }
    }

    /// The function value / w, for a value that is linear in clip space. For z, that is depth.
    #[inline(always)]
    pub fn over_w(&self, [a, b, c]: [f64; 3]) -> DVec3 {
        (self.edges[0] * a + self.edges[1] * b + self.edges[2] * c) * self.determinant.recip()
    }
}

/// A bit that no pixel's x has.
const COUNTER_CLOCKWISE: u32 = 1 << 15;
const X_BITS: u32 = COUNTER_CLOCKWISE - 1;

/// What the fragment stage needs of a primitive: a cache line, read as four rows of four words.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Interpolant {
    /// Corner 1's weight over w, corner 2's, and 1/w, each with the row of one corner's first varying.
    weights: [Row; 3],
    /// The pixel that the functions are relative to: x in the low half, and y in the high.
    /// The winding is here too, since the functions do not show it where 1/w passes zero, as it may beside a sliver.
    origin: u32,
    pub depth: Vec3,
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Row {
    function: Vec3,
    corner: u32,
}

/// An [`Interpolant`]'s functions in each lane, as the components of vectors.
pub struct Planes<F> {
    /// From the origin to the lane's pixel.
    pub offset: Vector2<F>,
    pub dx: Vector3<F>,
    pub dy: Vector3<F>,
    constant: Vector3<F>,
    /// Its change in x and in y, and its value at the origin.
    pub depth: Vector3<F>,
    /// The bits of the interpolant's.
    origin: F,
}

impl Interpolant {
    /// `corners` are as for [`Barycentrics`], and `corner_rows` say where each one's first varying is.
    #[inline(always)]
    pub fn new(corners: &[DVec4; 3], origin: UVec2, corner_rows: [usize; 3]) -> Self {
        let barycentrics = Barycentrics::new(corners, origin);
        let ([a, b, c], scale) = (barycentrics.edges, barycentrics.determinant.recip());
        let row = |function: DVec3, corner: usize| Row {
            function: (function * scale).as_vec3(),
            corner: corner_rows[corner] as u32,
        };
        Self {
            weights: [row(b, 0), row(c, 1), row(a + b + c, 2)],
            origin: origin.x | origin.y << 16 | if scale < 0.0 { COUNTER_CLOCKWISE } else { 0 },
            depth: barycentrics.over_w([corners[0].z, corners[1].z, corners[2].z]).as_vec3(),
        }
    }

    /// That of a stroke's [stand-in](super::stroke::Stroke::stand_in), as one of the triangle whose outline
    /// it is part of. The stroke starts at that triangle's corner at `start`, and if it is a line goes to the next.
    pub fn on_outline(mut self, start: usize, is_line: bool, corner_rows: [usize; 3]) -> Self {
        let to_end = if is_line { self.weights[0].function } else { Vec3::ZERO };
        let mut weights = [Vec3::ZERO; 3];
        (weights[start], weights[(start + 1) % 3]) = (self.weights[2].function - to_end, to_end);
        (self.weights[0].function, self.weights[1].function) = (weights[1], weights[2]);
        self.weights.iter_mut().zip(corner_rows).for_each(|(row, own)| row.corner = own as u32);
        self
    }

    /// The pixel that its functions are relative to.
    #[inline(always)]
    pub fn origin(&self) -> UVec2 {
        UVec2::new(self.origin & X_BITS, self.origin >> 16)
    }

    /// Where each corner's first varying is.
    #[inline(always)]
    pub fn corner_rows(&self) -> [usize; 3] {
        let [a, b, c] = &self.weights;
        [a.corner as usize, b.corner as usize, c.corner as usize]
    }
}

impl<F: Lanes> Planes<F> {
    /// From the words of each lane's interpolant, and its `pixel`.
    #[inline(always)]
    pub fn new([a, b, c, [origin, dx, dy, depth]]: [[F; 4]; 4], pixel: Vector2<F>) -> Self {
        let bits = origin.bits();
        Self {
            origin,
            offset: pixel
                - Vector2::new(
                    F::from_int(bits & F::Int::splat(X_BITS as i32)),
                    F::from_int(bits >> 16),
                ),
            dx: Vector3::new(a[0], b[0], c[0]),
            dy: Vector3::new(a[1], b[1], c[1]),
            constant: Vector3::new(a[2], b[2], c[2]),
            depth: Vector3::new(dx, dy, depth),
        }
    }

    /// Negative if the primitive is counter-clockwise.
    #[inline(always)]
    pub fn winding(&self) -> F {
        F::splat(1.0) - F::from_int(self.origin.bits() & F::Int::splat(COUNTER_CLOCKWISE as i32))
    }

    /// The functions' values at an offset from the origin.
    #[inline(always)]
    pub fn at(&self, offset: Vector2<F>) -> Vector3<F> {
        self.constant + self.dx * offset.x + self.dy * offset.y
    }
}
