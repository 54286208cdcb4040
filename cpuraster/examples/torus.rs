//! Draws a textured torus with a shader of its own, into `torus.png`.

use std::f32::consts::TAU;

use cpuraster::texmath::glam::{Mat4, Vec2, Vec3, Vec4, camera::rh, uvec2, vec3};
use cpuraster::texmath::lanes::{Lanes, Vector3, Vector4};
use cpuraster::texmath::{ColorSpace, Sampler, Texture2d};
use cpuraster::{Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, Varying, Vertex};

/// A shader's fields are its uniforms, vertex buffers and textures.
struct Torus {
    clip_from_world: Mat4,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    texture: Texture2d,
}

// `F` holds a number for each of many vertices or pixels.
impl Shader for Torus {
    fn needs(&self) -> Needs {
        Needs::varyings([Varying::of(2).with_gradient(), Varying::of(3)])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        out: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (zero, one) = (F::splat(0.0), F::splat(1.0));
        out[0] = vertex.fetch(&self.uvs).extend(zero).extend(zero);
        out[1] = vertex.fetch(&self.normals).extend(zero);
        cx.transform(&self.clip_from_world, vertex.fetch(&self.positions).extend(one))
    }

    #[inline(always)]
    fn fragment<F: Lanes>(&self, cx: &mut impl Context<F>, pixel: &mut Fragment<F>) -> Vector4<F> {
        let uv = pixel.varying_with_gradient(0).xy();
        let color = cx.sample(&self.texture, &Sampler::TRILINEAR_REPEAT, uv);
        let facing = pixel.varying(1).xyz().normalize().dot(Vector3::splat(vec3(-0.6, 0.8, 0.0)));
        (color.xyz() * (facing.max(F::splat(0.0)) + F::splat(0.08))).extend(color.w)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const N: u32 = 96;
    let uvs: Vec<_> = (0..(N + 1) * (N + 1))
        .map(|i| uvec2(i % (N + 1), i / (N + 1)).as_vec2() / N as f32)
        .collect();
    let ring = |uv: &Vec2| vec3((uv.x * TAU).sin(), 0.0, (uv.x * TAU).cos());
    let normal = |uv: &Vec2| ring(uv) * (uv.y * TAU).cos() - Vec3::Y * (uv.y * TAU).sin();
    let corners = (0..N * N).map(|cell| cell + cell / N);
    let triangles: Vec<_> =
        corners.flat_map(|i| [[i, i + N + 1, i + 1], [i + 1, i + N + 1, i + N + 2]]).collect();

    let tile =
        |i: usize| [[240, 120, 40, 255], [250, 245, 230, 255]][(i / 16 + i / (512 * 16)) % 2];
    let texels: Vec<u8> = (0..512 * 192).flat_map(tile).collect();
    let view = rh::view::look_at_mat4(vec3(0.0, 2.2, 2.8), vec3(0.0, -0.2, 0.0), Vec3::Y);
    let torus = Torus {
        clip_from_world: rh::proj::directx::perspective(0.7, 1.5, 0.1, 10.0) * view,
        positions: uvs.iter().map(|uv| ring(uv) + normal(uv) * 0.4).collect(),
        normals: uvs.iter().map(normal).collect(),
        uvs,
        texture: Texture2d::from_rgba8(512, 192, &texels, ColorSpace::Srgb)?.with_mipmaps(),
    };

    let draws = vec![Draw::new(&torus, &triangles)];
    let pass = Pass { clear_color: Vec4::W, multisample: true, draws, ..Pass::default() };
    let mut frame = Frame::new(900, 600)?;
    Rasterizer::default().render(&pass, &mut frame);
    Ok(image::save_buffer("torus.png", frame.bytes(), 900, 600, image::ColorType::Rgba8)?)
}
