//! A lit, textured torus through the public `Shader` trait, beside the same on `euc`.
//!
//! euc 0.5 has no threads, indices, samplers or derivatives, so it is given the best that its user could
//! write: a band of the frame for each thread, vertices that are transformed once, and tables for sRGB.
//! Both filter bilinearly in one level. The items are pixels. The pictures are left in `target/tmp`.

use std::f32::consts::TAU;
use std::path::Path;

use benches::Comparisons;
use cpuraster::{
    Context, Cull, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, State, Varying, Vertex,
};
use euc::buffer::Buffer2d;
use euc::{Interpolate, Pipeline, Target};
use rayon::prelude::*;
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::{Mat4, UVec2, Vec2, Vec3, Vec4, camera::rh, uvec2, vec3};
use texmath::lanes::{Lanes, Vector3, Vector4};
use texmath::{ColorSpace, Sampler, Texture2d};

const GOAL: f64 = 10.0;
const TEXTURE_SIDE: usize = 512;
const TO_LIGHT: Vec3 = vec3(-0.48, 0.8, 0.36);
const AMBIENT: f32 = 0.08;
/// The steps of the table that encodes sRGB, which are each under one 8-bit step.
const LINEAR_STEPS: usize = 4096;

struct Torus {
    clip_from_world: Mat4,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    texels: Vec<[u8; 4]>,
    texture: Texture2d,
}

impl Torus {
    /// With `cells` quads each way round.
    fn new(cells: u32, size: UVec2) -> Self {
        let row = cells + 1;
        let uvs: Vec<_> =
            (0..row * row).map(|i| uvec2(i % row, i / row).as_vec2() / cells as f32).collect();
        let ring = |uv: &Vec2| vec3((uv.x * TAU).sin(), 0.0, (uv.x * TAU).cos());
        let normal = |uv: &Vec2| ring(uv) * (uv.y * TAU).cos() - Vec3::Y * (uv.y * TAU).sin();
        let corners = (0..cells * cells).map(|cell| cell + cell / cells);
        let texel = |i: usize| match (i / 16 + i / (TEXTURE_SIDE * 32)) % 2 {
            0 => [240, (i / TEXTURE_SIDE).abs_diff(255).min(255) as u8, 40, 255],
            _ => [250, 245, 230, 255],
        };
        let texels: Vec<_> = (0..TEXTURE_SIDE * TEXTURE_SIDE).map(texel).collect();
        let (side, aspect) = (TEXTURE_SIDE as u32, size.x as f32 / size.y as f32);
        let view = rh::view::look_at_mat4(vec3(0.0, 2.0, 2.5), vec3(0.0, -0.25, 0.0), Vec3::Y);
        Self {
            clip_from_world: rh::proj::directx::perspective(0.65, aspect, 0.1, 10.0) * view,
            positions: uvs.iter().map(|uv| ring(uv) + normal(uv) * 0.4).collect(),
            normals: uvs.iter().map(normal).collect(),
            uvs,
            triangles: corners
                .flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]])
                .collect(),
            texture: Texture2d::from_rgba8(side, side, texels.as_flattened(), ColorSpace::Srgb)
                .unwrap(),
            texels,
        }
    }
}

impl Shader for Torus {
    fn needs(&self) -> Needs {
        Needs::varyings([Varying::of(3), Varying::of(2)])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let zero = F::splat(0.0);
        varyings[0] = vertex.fetch(&self.normals).extend(zero);
        varyings[1] = vertex.fetch(&self.uvs).extend(zero).extend(zero);
        cx.transform(&self.clip_from_world, vertex.fetch(&self.positions).extend(F::splat(1.0)))
    }

    #[inline(always)]
    fn fragment<F: Lanes>(&self, cx: &mut impl Context<F>, pixel: &mut Fragment<F>) -> Vector4<F> {
        let (zero, uv) = (F::splat(0.0), pixel.varying(1).xy());
        let color = cx.sample_level(&self.texture, &Sampler::BILINEAR_REPEAT, uv, zero);
        let facing = pixel.varying(0).xyz().normalize().dot(Vector3::splat(TO_LIGHT));
        (color.xyz() * (facing.max(zero) + F::splat(AMBIENT))).extend(F::splat(1.0))
    }
}

#[derive(Clone)]
struct Varyings {
    normal: Vec3,
    uv: Vec2,
}

// euc's own use `mul_add`, which is a call into libm unless the build targets FMA.
impl Interpolate for Varyings {
    fn lerp2(a: Self, b: Self, x: f32, y: f32) -> Self {
        Self { normal: a.normal * x + b.normal * y, uv: a.uv * x + b.uv * y }
    }

    fn lerp3(a: Self, b: Self, c: Self, x: f32, y: f32, z: f32) -> Self {
        Self::lerp2(Self::lerp2(a, b, x, y), c, 1.0, z)
    }
}

/// The state of a renderer on euc.
struct Euc {
    /// The colours and depths of each thread's rows.
    bands: Vec<(Buffer2d<[u8; 4]>, Buffer2d<f32>)>,
    clip: Vec<Vec4>,
    tables: Tables,
}

struct Tables {
    linear: [f32; 256],
    srgb: [u8; LINEAR_STEPS + 1],
}

impl Euc {
    fn new(size: UVec2) -> Self {
        let (count, height) = (rayon::current_num_threads().min(size.y as usize), size.y as usize);
        let band = |index| {
            let size = [size.x as usize, height * (index + 1) / count - height * index / count];
            (Buffer2d::new(size, [0; 4]), Buffer2d::new(size, 0.0))
        };
        let encode =
            |step| (linear_to_srgb(step as f32 / LINEAR_STEPS as f32) * 255.0).round() as u8;
        let tables = Tables {
            linear: std::array::from_fn(|code| srgb_to_linear(code as f32 / 255.0)),
            srgb: std::array::from_fn(encode),
        };
        Self { bands: (0..count).map(band).collect(), clip: Vec::new(), tables }
    }

    fn render(&mut self, torus: &Torus, height: usize) {
        let to_clip = |position: &Vec3| torus.clip_from_world * position.extend(1.0);
        torus.positions.par_iter().map(to_clip).collect_into_vec(&mut self.clip);
        let count = self.bands.len();
        self.bands.par_iter_mut().enumerate().for_each(|(index, (colors, depths))| {
            let (top, rows) = ((height * index / count) as f32, colors.size()[1] as f32);
            let scale = height as f32 / rows;
            let shift = 1.0 - scale + 2.0 * top / rows;
            colors.clear([0, 0, 0, 255]);
            depths.clear(f32::INFINITY);
            Band { torus, clip: &self.clip, tables: &self.tables, scale, shift }
                .draw::<euc::rasterizer::Triangles<_>, _>(
                torus.triangles.as_flattened(),
                colors,
                Some(depths),
            );
        });
    }

    fn bytes(&self) -> Vec<u8> {
        self.bands.iter().flat_map(|(colors, _)| colors.as_ref().as_flattened()).copied().collect()
    }
}

/// The shader of one band, whose rows `scale` and `shift` stretch over clip space.
struct Band<'a> {
    torus: &'a Torus,
    clip: &'a [Vec4],
    tables: &'a Tables,
    scale: f32,
    shift: f32,
}

impl Pipeline for Band<'_> {
    type Vertex = u32;
    type VsOut = Varyings;
    type Pixel = [u8; 4];

    #[inline(always)]
    fn vert(&self, &index: &u32) -> ([f32; 4], Varyings) {
        let (index, torus) = (index as usize, self.torus);
        let [x, y, z, w] = self.clip[index].to_array();
        let varyings = Varyings { normal: torus.normals[index], uv: torus.uvs[index] };
        ([x, y * self.scale + w * self.shift, z, w], varyings)
    }

    #[inline(always)]
    fn frag(&self, Varyings { normal, uv }: &Varyings) -> [u8; 4] {
        // One repeat further on it is positive, so that a cast rounds it down with no call to `floor`.
        let point = (uv + 1.0) * TEXTURE_SIDE as f32 - 0.5;
        let corner = point.as_ivec2();
        let weight = point - corner.as_vec2();
        let texel = |x: i32, y: i32| {
            let [x, y] = [corner.x + x, corner.y + y].map(|at| at as usize % TEXTURE_SIDE);
            let [r, g, b, _] = self.torus.texels[y * TEXTURE_SIDE + x];
            Vec4::from([r, g, b, 0].map(|code| self.tables.linear[usize::from(code)]))
        };
        let row = |y| texel(0, y).lerp(texel(1, y), weight.x);
        let light = normal.normalize().dot(TO_LIGHT).max(0.0) + AMBIENT;
        let steps = (row(0).lerp(row(1), weight.y) * light).min(Vec4::ONE) * LINEAR_STEPS as f32;
        let [r, g, b, _] = (steps + 0.5).as_ivec4().to_array();
        let code = |step: i32| self.tables.srgb[step as usize];
        [code(r), code(g), code(b), 255]
    }
}

/// Saves both pictures, and panics unless they agree. euc has no rule for edges, so a few pixels may not.
fn check(name: &str, size: UVec2, ours: &[u8], theirs: &[u8]) {
    for (who, bytes) in [("cpuraster", ours), ("euc", theirs)] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name} {who}.png"));
        image::save_buffer(path, bytes, size.x, size.y, image::ColorType::Rgba8).unwrap();
    }
    let pixels = ours.chunks(4).zip(theirs.chunks(4));
    let apart = pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
    eprintln!("{name}: {apart} pixels are more than 2 steps apart");
    assert!(apart * 1000 < size.element_product() as usize, "the pictures differ");
}

fn main() {
    let mut comparisons = Comparisons::from_args();
    for size in [uvec2(256, 256), uvec2(1920, 1080)] {
        for cells in [32, 320] {
            let torus = Torus::new(cells, size);
            let name = format!("torus of {} at {}x{}", torus.triangles.len(), size.x, size.y);
            let state = State { cull: Cull::Back, ..State::default() };
            let draws = vec![Draw::new(&torus, &torus.triangles).with_state(state)];
            let pass = Pass { clear_color: Vec4::W, draws, ..Pass::default() };
            let (mut rasterizer, mut euc) = (Rasterizer::default(), Euc::new(size));
            let mut frame = Frame::new(size.x, size.y).unwrap();

            rasterizer.render(&pass, &mut frame);
            euc.render(&torus, size.y as usize);
            check(&name, size, frame.bytes(), &euc.bytes());

            let ours = || rasterizer.render(&pass, &mut frame);
            let peer = || euc.render(&torus, size.y as usize);
            comparisons.compare(&name, size.element_product() as usize, GOAL, ours, ("euc", peer));
        }
    }
    comparisons.finish();
}
