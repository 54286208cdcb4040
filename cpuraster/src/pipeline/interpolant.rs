//! Interpolation in homogeneous coordinates (Olano and Greer, 1997), which needs no clipping.

use texmath::glam::{DVec2, DVec3, DVec4, UVec2, Vec3, dvec3};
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

    /// A clip position with x and y in pixels times w.
    pub fn to_viewport(clip: DVec4, size: UVec2) -> DVec4 {
        let pixel = DVec2::new(clip.w + clip.x, clip.w - clip.y) * size.as_dvec2() * 0.5;
        DVec4::new(pixel.x, pixel.y, clip.z, clip.w)
    }

    /// The function value / w, for a value that is linear in clip space. For z, that is depth.
    #[inline(always)]
    pub fn over_w(&self, [a, b, c]: [f64; 3]) -> DVec3 {
        (self.edges[0] * a + self.edges[1] * b + self.edges[2] * c) * self.determinant.recip()
    }
}

/// What the fragment stage needs of a primitive: a cache line, read as four rows of four words.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Interpolant {
    /// Corner 1's weight over w, corner 2's, and 1/w, each with the byte offset of one corner's varyings.
    weights: [Row; 3],
    /// The pixel that the functions are relative to: x in the low half, and y in the high.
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
    pub origin: Vector2<F>,
    pub dx: Vector3<F>,
    pub dy: Vector3<F>,
    constant: Vector3<F>,
}

impl Interpolant {
    /// `corners` are as for [`Barycentrics`], and `corner_rows` say where each one's first varying is.
    #[inline(always)]
    pub fn new(corners: &[DVec4; 3], origin: UVec2, corner_rows: [usize; 3]) -> Self {
        let barycentrics = Barycentrics::new(corners, origin);
        let ([a, b, c], scale) = (barycentrics.edges, barycentrics.determinant.recip());
        let row = |function: DVec3, corner: usize| Row {
            function: (function * scale).as_vec3(),
            corner: (corner_rows[corner] * size_of::<[f32; 4]>()) as u32,
        };
        Self {
            weights: [row(b, 0), row(c, 1), row(a + b + c, 2)],
            origin: origin.x | origin.y << 16,
            depth: barycentrics.over_w([corners[0].z, corners[1].z, corners[2].z]).as_vec3(),
        }
    }

    /// Where each corner's first varying is.
    #[inline(always)]
    pub fn corner_rows(&self) -> [usize; 3] {
        self.weights.map(|row| row.corner as usize / size_of::<[f32; 4]>())
    }

    /// Its planes in every lane.
    #[inline(always)]
    pub fn splat<F: Lanes>(&self) -> Planes<F> {
        let [a, b, c] = &self.weights;
        let (a, b, c) = (
            Vector3::<F>::splat(a.function),
            Vector3::<F>::splat(b.function),
            Vector3::<F>::splat(c.function),
        );
        Planes::new(F::Int::splat(self.origin as i32), [a, b, c])
    }

    /// Each lane's planes, and the byte offsets of its corners' varyings.
    #[inline(always)]
    pub fn gather<F: Lanes>(all: &[Self], index: F::Int) -> (Planes<F>, [F::Int; 3]) {
        let (a, b, c) = (
            Self::row::<F, 4>(all, index, 0),
            Self::row::<F, 4>(all, index, 1),
            Self::row::<F, 4>(all, index, 2),
        );
        let [origin] = Self::row::<F, 1>(all, index, 3);
        (Planes::new(origin, [function(a), function(b), function(c)]), [a[3], b[3], c[3]])
    }

    /// Each lane's depth at a position, in pixels from the centre of the frame's first.
    #[inline(always)]
    pub fn depth<F: Lanes>(all: &[Self], index: F::Int, position: Vector2<F>) -> F {
        let [origin, dx, dy, constant] = Self::row::<F, 4>(all, index, 3);
        F::with_bits(constant)
            + Vector2::new(F::with_bits(dx), F::with_bits(dy)).dot(position - unpack_origin(origin))
    }

    #[inline(always)]
    fn row<F: Lanes, const N: usize>(all: &[Self], index: F::Int, row: usize) -> [F::Int; N] {
        let offset =
            (index << size_of::<Self>().ilog2()) + F::Int::splat((row * size_of::<Row>()) as i32);
        F::Int::gather_coherent(bytemuck::cast_slice(all), offset)
    }
}

#[inline(always)]
fn function<F: Lanes>([dx, dy, constant, _]: [F::Int; 4]) -> Vector3<F> {
    Vector3::new(F::with_bits(dx), F::with_bits(dy), F::with_bits(constant))
}

#[inline(always)]
fn unpack_origin<F: Lanes>(origin: F::Int) -> Vector2<F> {
    Vector2::new(F::from_int(origin & F::Int::splat(0xffff)), F::from_int(origin >> 16))
}

impl<F: Lanes> Planes<F> {
    #[inline(always)]
    fn new(origin: F::Int, [a, b, c]: [Vector3<F>; 3]) -> Self {
        Self {
            origin: unpack_origin(origin),
            dx: Vector3::new(a.x, b.x, c.x),
            dy: Vector3::new(a.y, b.y, c.y),
            constant: Vector3::new(a.z, b.z, c.z),
        }
    }

    /// The functions' values at an offset from the origin.
    #[inline(always)]
    pub fn at(&self, offset: Vector2<F>) -> Vector3<F> {
        self.constant + self.dx * offset.x + self.dy * offset.y
    }
}
