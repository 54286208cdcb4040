//! A scene's meshes, materials and targets on the GPU.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use assets::material::{Material, Slot};
use assets::{BoundMap, Mesh, Scene, Texture};
use bytemuck::cast_slice;
use texmath::glam::{UVec2, UVec3};
use texmath::{Format, Sampler, Shape};
use wgpu::{BindingResource, TextureView};

use super::interface::ATTRIBUTES;
use super::pipeline::{DEPTH_FORMAT, Layouts, color_format, sample_count};
use super::trim;
use super::uniforms::MaterialUniform;
use crate::span::Span;
use crate::target::Target;
use crate::{Gpu, GpuError};

pub struct MeshBuffers {
    attributes: Vec<Span>,
    indices: Span,
    index_count: u32,
    line_ends: Option<wgpu::BindGroup>,
}

/// Skinning and morphing move this many of the first attributes.
const MOVING: usize = 3;

/// In the order of [`ATTRIBUTES`].
pub fn attribute_bytes(mesh: &Mesh) -> [&[u8]; ATTRIBUTES.len()] {
    [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.uvs),
        cast_slice(&mesh.height_uvs),
        cast_slice(&mesh.second_uvs),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.centres),
    ]
}

impl MeshBuffers {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Result<Self, GpuError> {
        let upload = |bytes| Span::new(gpu, bytes);
        Ok(Self {
            attributes: attribute_bytes(mesh).into_iter().map(upload).collect::<Result<_, _>>()?,
            indices: upload(cast_slice(mesh.primitives.indices()))?,
            index_count: mesh.primitives.indices().len() as u32,
            line_ends: trim::line_ends(gpu, mesh)?,
        })
    }

    /// Uploads what skinning and morphing have moved.
    pub fn pose(&mut self, gpu: &Gpu, mesh: &Mesh) -> Result<(), GpuError> {
        for (span, bytes) in self.attributes.iter().zip(attribute_bytes(mesh)).take(MOVING) {
            span.write(gpu, bytes);
        }
        self.line_ends = trim::line_ends(gpu, mesh)?;
        Ok(())
    }

    /// Draws with the buffers at these indices. Vertex buffer 0 holds the instances.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        attributes: &[usize],
        instances: std::ops::Range<u32>,
    ) {
        if let Some(ends) = &self.line_ends {
            pass.set_bind_group(2, ends, &[]);
            return pass.draw(0..self.index_count, instances);
        }
        self.bind(pass, attributes);
        self.draw_bound(pass, instances);
    }

    /// Draws what has been [bound](Self::bind). Its lines are never trimmed.
    pub fn draw_bound(&self, pass: &mut wgpu::RenderPass, instances: std::ops::Range<u32>) {
        pass.draw_indexed(0..self.index_count, 0, instances);
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass, attributes: &[usize]) {
        for (slot, &index) in (1..).zip(attributes) {
            pass.set_vertex_buffer(slot, self.attributes[index].slice());
        }
        pass.set_index_buffer(self.indices.slice(), wgpu::IndexFormat::Uint32);
    }
}

/// A bind group that starts with a uniform.
pub struct UniformGroup<T> {
    pub group: wgpu::BindGroup,
    span: Span,
    contents: T,
}

impl<T: bytemuck::Pod> UniformGroup<T> {
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        maps: &[(TextureView, wgpu::Sampler)],
    ) -> Result<Self, GpuError> {
        let contents = T::zeroed();
        let span = Span::new(gpu, bytemuck::bytes_of(&contents))?;
        let maps = maps.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let group = gpu.bind_group(layout, std::iter::once(span.binding()).chain(maps));
        Ok(Self { group, span, contents })
    }

    /// Uploads `contents`, unless the buffer has them already.
    pub fn update(&mut self, gpu: &Gpu, contents: T) {
        if bytemuck::bytes_of(&contents) != bytemuck::bytes_of(&self.contents) {
            self.span.write(gpu, bytemuck::bytes_of(&contents));
            self.contents = contents;
        }
    }
}

/// The textures of a scene that are on the GPU, by their [`address`].
pub type Uploads = HashMap<usize, TextureView>;

/// What tells a texture from any other, for as long as it is borrowed.
pub fn address(texture: &Texture) -> usize {
    std::ptr::from_ref(texture).addr()
}

/// A bind group for each material. Each texture and sampler is made once.
pub fn material_groups(
    gpu: &Gpu,
    scene: &Scene,
    layouts: &Layouts,
    uploads: &mut Uploads,
) -> Result<Vec<UniformGroup<MaterialUniform>>, GpuError> {
    let mut samplers = HashMap::new();
    let mut bind = |_, map: &BoundMap| {
        let view = match uploads.entry(address(map.texture)) {
            Entry::Occupied(uploaded) => uploaded.into_mut(),
            Entry::Vacant(place) => place.insert(upload(gpu, map.texture).map_err(|error| {
                let named =
                    scene.textures().find(|&(_, texture)| std::ptr::eq(texture, map.texture));
                GpuError::Texture(named.map_or("", |(name, _)| name).to_owned(), Box::new(error))
            })?),
        };
        let sampler = samplers.entry(format!("{:?}", map.sampler));
        Ok((view.clone(), sampler.or_insert_with(|| gpu.sampler(&map.sampler)).clone()))
    };
    let group = |material| material_group(gpu, scene, material, layouts, &mut bind);
    scene.materials().iter().map(group).collect()
}

/// The bind group of one material, with what `bind` gives for each of its maps.
pub fn material_group(
    gpu: &Gpu,
    scene: &Scene,
    material: &Material,
    layouts: &Layouts,
    bind: &mut impl FnMut(Slot, &BoundMap) -> Result<(TextureView, wgpu::Sampler), GpuError>,
) -> Result<UniformGroup<MaterialUniform>, GpuError> {
    let maps = Slot::ALL.into_iter().map(|slot| match scene.bind(material, slot) {
        Some(mut map) => {
            // These are sampled at an explicit level, where anisotropy should have no effect.
            // Mesa 22.3 would make up a footprint.
            if slot == Slot::Height || matches!(material, Material::Water(_)) {
                map.sampler.max_anisotropy = 1;
            }
            bind(slot, &map)
        }
        None => Ok(layouts.blanks[slot as usize].clone()),
    });
    UniformGroup::new(gpu, &layouts.material, &maps.collect::<Result<Vec<_>, GpuError>>()?)
}

/// A texture and a sampler for each slot, for the materials that do not use it.
pub fn blanks(gpu: &Gpu) -> Result<Vec<(TextureView, wgpu::Sampler)>, GpuError> {
    let sampler = gpu.sampler(&Sampler::default());
    Slot::ALL
        .iter()
        .map(|slot| Ok((upload(gpu, &black_texel(slot.shape()))?, sampler.clone())))
        .collect()
}

fn black_texel(shape: Shape) -> Texture {
    let slices = if shape == Shape::Cube { 6 } else { 1 };
    let texels = &[0; 6][..slices as usize];
    Texture::from_levels(shape, UVec3::new(1, 1, slices), Format::R8, &[texels])
        .expect("a texel is one byte")
}

pub fn upload(gpu: &Gpu, texture: &Texture) -> Result<TextureView, GpuError> {
    match texture {
        Texture::D1(texture) => gpu.texture(texture),
        Texture::D2(texture) => gpu.texture(texture),
        Texture::D3(texture) => gpu.texture(texture),
        Texture::Cube(texture) => gpu.texture(texture),
    }
}

/// What a frame is drawn into.
pub struct Attachments {
    /// The finished frame.
    pub color: Target,
    samples: Option<Target>,
    depth: Target,
}

impl Attachments {
    pub fn new(gpu: &Gpu, size: UVec2, target: assets::Target) -> Result<Self, GpuError> {
        Self::with_format(gpu, size, color_format(target), sample_count(target))
    }

    pub fn with_format(
        gpu: &Gpu,
        size: UVec2,
        format: wgpu::TextureFormat,
        count: u32,
    ) -> Result<Self, GpuError> {
        Ok(Self {
            color: Target::new(gpu, size, format)?,
            samples: (count > 1)
                .then(|| Target::with_samples(gpu, size, format, count))
                .transpose()?,
            depth: Target::with_samples(gpu, size, DEPTH_FORMAT, count)?,
        })
    }

    /// A pass that starts with this colour and depth.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: wgpu::Color,
        depth: f32,
    ) -> wgpu::RenderPass<'a> {
        let attachment = match &self.samples {
            Some(samples) => wgpu::RenderPassColorAttachment {
                resolve_target: Some(&self.color.view),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(color),
                    store: wgpu::StoreOp::Discard,
                },
                ..samples.attachment(color)
            },
            None => self.color.attachment(color),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            depth_stencil_attachment: Some(self.depth.depth_attachment(depth)),
            ..Default::default()
        })
    }
}
