//! What the vertex stage is given.

use texmath::glam::{Vec2, Vec3, Vec4};
use texmath::lanes::{IntLanes, Lanes, Vector2, Vector3, Vector4};

/// Which vertices the vertex stage is working on.
#[derive(Clone, Copy, Debug)]
pub struct Vertex<F: Lanes> {
    /// Each lane's index into the vertex buffers.
    pub index: F::Int,
    /// The instance, which all lanes share.
    pub instance: u32,
}

impl<F: Lanes> Vertex<F> {
    /// Each lane's element of `buffer`, which is under 4 GiB. An index past the end reads some other
    /// value of the buffer, as on a GPU.
    ///
    /// # Panics
    /// If the buffer is empty.
    #[inline(always)]
    pub fn fetch<A: Attribute>(&self, buffer: &[A]) -> A::Lanes<F> {
        A::gather(bytemuck::cast_slice(buffer), self.index * F::Int::splat(size_of::<A>() as i32))
    }
}

/// What a vertex buffer can hold: [`Vec2`], [`Vec3`] or [`Vec4`].
pub trait Attribute: bytemuck::Pod {
    /// One of these in each lane.
    type Lanes<F: Lanes>;

    /// The value at each lane's byte offset.
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Self::Lanes<F>;
}

impl Attribute for Vec2 {
    type Lanes<F: Lanes> = Vector2<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector2<F> {
        let [x, y] = F::Int::gather(bytes, &offsets);
        Vector2::new(F::with_bits(x), F::with_bits(y))
    }
}

impl Attribute for Vec3 {
    type Lanes<F: Lanes> = Vector3<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector3<F> {
        let [z] = F::Int::gather(bytes, &(offsets + F::Int::splat(8)));
        Vec2::gather(bytes, offsets).extend(F::with_bits(z))
    }
}

impl Attribute for Vec4 {
    type Lanes<F: Lanes> = Vector4<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector4<F> {
        let [x, y, z, w] = F::Int::gather(bytes, &offsets);
        Vector4::new(F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w))
    }
}
