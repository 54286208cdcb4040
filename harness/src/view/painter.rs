//! Draws egui's meshes with cpuraster, so the panel needs nothing of the adapter under test.

use cpuraster::{
    Blend, Compare, Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, State,
    Varying, Vertex,
};
use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{ColorImage, TexturesDelta};
use texmath::formulas::color::srgb_to_linear;
use texmath::glam::{UVec2, Vec2, Vec4, vec2};
use texmath::lanes::{Lanes, SimdLevel, Vector4};
use texmath::{ColorSpace, Sampler, Texture2d};

pub struct Painter {
    rasterizer: Rasterizer,
    /// The fonts, which are the interface's only texture.
    atlas: ColorImage,
    texture: Option<Texture2d>,
    /// What the frame shows, and at how many pixels to a point.
    painted: (Vec<ClippedShape>, f32),
    frame: Frame,
}

/// One mesh. Its colours and its texture are sRGB codes, premultiplied.
struct MeshShader<'a> {
    positions: Vec<Vec4>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    texture: &'a Texture2d,
}

impl Painter {
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            rasterizer: Rasterizer::new(simd),
            atlas: ColorImage::default(),
            texture: None,
            painted: Default::default(),
            frame: Frame::new(1, 1).expect("a pixel is a frame"),
        }
    }

    /// The interface, premultiplied, on a clear frame of a [valid](Frame::check_size) size.
    pub fn paint(
        &mut self,
        context: &egui::Context,
        output: egui::FullOutput,
        size: UVec2,
    ) -> &Frame {
        let wanted = (output.shapes, output.pixels_per_point);
        let has_new_glyphs = self.update_atlas(output.textures_delta);
        if has_new_glyphs || wanted != self.painted || size != self.frame.size() {
            self.frame = Frame::new(size.x, size.y).expect("the size is valid");
            self.painted = wanted;
            self.rasterize(context);
        }
        &self.frame
    }

    fn update_atlas(&mut self, delta: TexturesDelta) -> bool {
        for (_, change) in &delta.set {
            let ImageData::Color(patch) = &change.image;
            let Some([left, top]) = change.pos else {
                self.atlas = ColorImage::clone(patch);
                continue;
            };
            let rows = self.atlas.pixels.chunks_mut(self.atlas.size[0]).skip(top);
            for (row, new) in rows.zip(patch.pixels.chunks(patch.width().max(1))) {
                row[left..][..new.len()].copy_from_slice(new);
            }
        }
        if !delta.set.is_empty() {
            let [width, height] = self.atlas.size.map(|side| side as u32);
            let texels: Vec<_> = self.atlas.pixels.iter().map(egui::Color32::to_array).collect();
            self.texture =
                Texture2d::from_rgba8(width, height, texels.as_flattened(), ColorSpace::Linear)
                    .ok();
        }
        !delta.set.is_empty()
    }

    fn rasterize(&mut self, context: &egui::Context) {
        let (Some(texture), (shapes, scale)) = (&self.texture, self.painted.clone()) else {
            return;
        };
        let primitives = context.tessellate(shapes, scale);
        let points = self.frame.size().as_vec2() / scale;
        let meshes = primitives.iter().filter_map(|clipped| {
            let Primitive::Mesh(mesh) = &clipped.primitive else { return None };
            let corners = [clipped.clip_rect.min, clipped.clip_rect.max];
            let scissor =
                corners.map(|corner| (vec2(corner.x, corner.y) * scale).round().as_uvec2());
            Some((MeshShader::new(mesh, texture, points), mesh.indices.as_chunks().0, scissor))
        });
        let meshes: Vec<_> = meshes.collect();
        let state =
            State { depth_compare: Compare::Always, blend: Blend::Alpha, ..State::default() };
        let draws = meshes.iter().map(|(shader, triangles, [start, end])| {
            Draw::new(shader, triangles).with_state(state).with_scissor(*start, *end)
        });
        let pass = Pass { clear_color: Vec4::ZERO, draws: draws.collect(), ..Pass::default() };
        self.rasterizer.render(&pass, &mut self.frame);
    }
}

impl<'a> MeshShader<'a> {
    /// For a window of this size in `points`.
    fn new(mesh: &egui::Mesh, texture: &'a Texture2d, points: Vec2) -> Self {
        let vertices = || mesh.vertices.iter();
        let clip =
            |point: egui::Pos2| (vec2(point.x, point.y) / points * 2.0 - 1.0) * vec2(1.0, -1.0);
        Self {
            positions: vertices().map(|vertex| clip(vertex.pos).extend(0.0).extend(1.0)).collect(),
            uvs: vertices().map(|vertex| vec2(vertex.uv.x, vertex.uv.y)).collect(),
            colors: vertices()
                .map(|vertex| vertex.color.to_normalized_gamma_f32().into())
                .collect(),
            texture,
        }
    }
}

impl Shader for MeshShader<'_> {
    fn needs(&self) -> Needs {
        Needs::varyings([Varying::of(2), Varying::of(4)])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        varyings[0] = vertex.fetch(&self.uvs).extend(F::splat(0.0)).extend(F::splat(0.0));
        varyings[1] = vertex.fetch(&self.colors);
        vertex.fetch(&self.positions)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(&self, cx: &mut impl Context<F>, pixel: &mut Fragment<F>) -> Vector4<F> {
        let (uv, sampler) = (pixel.varying(0).xy(), Sampler::BILINEAR_CLAMP);
        let color = pixel.varying(1) * cx.sample_level(self.texture, &sampler, uv, F::splat(0.0));
        let code = color * (F::splat(1.0) / color.w.max(F::splat(f32::MIN_POSITIVE)));
        Vector4::new(
            srgb_to_linear(code.x),
            srgb_to_linear(code.y),
            srgb_to_linear(code.z),
            color.w,
        )
    }
}
