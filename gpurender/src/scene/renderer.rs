//! Drawing and tracing the frames of one scene.

use std::collections::HashMap;

use assets::{DrawList, Scene};
use texmath::glam::{UVec2, Vec4};

use super::pipeline::{PipelineKey, Variant, color_format, sample_count};
use super::resources::Resources;
use super::shader::shader_text;
use super::textures::Uploads;
use super::trace::{self, Passes, TracedFragment, Tracer};
use crate::target::Attachments;
use crate::{Gpu, GpuError};

/// Draws one scene at one size.
///
/// ```
/// use gpurender::{Gpu, Renderer};
///
/// let scene = assets::Scene::load("checker", &[])?;
/// let mut renderer = Renderer::new(&Gpu::open(None)?, &scene, [320, 180].into())?;
/// renderer.render(&scene.at(0.0, [320, 180].into()))?;
/// assert_eq!(renderer.read()?.len(), 320 * 180 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer<'a> {
    resources: Resources<'a>,
    /// Compiled when first drawn with.
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// The same, by all that they are compiled from. Thousands of materials share a few.
    variants: HashMap<Variant, wgpu::RenderPipeline>,
    attachments: Attachments,
    /// Made when first asked for.
    tracer: Option<Tracer>,
}

impl<'a> Renderer<'a> {
    /// Uploads `scene`, to be drawn with the built-in materials.
    pub fn new(gpu: &Gpu, scene: &'a Scene, size: UVec2) -> Result<Self, GpuError> {
        Self::with_shader(gpu, scene, size, &shader_text())
    }

    /// Uploads `scene`, to be drawn with some variant of [`shader_text`].
    pub fn with_shader(
        gpu: &Gpu,
        scene: &'a Scene,
        size: UVec2,
        wgsl: &str,
    ) -> Result<Self, GpuError> {
        Self::build(gpu, scene, size, wgsl, Uploads::new())
    }

    /// As [`new`](Self::new) at this one's size, but the textures that `scene` shares with this one's,
    /// as two from one [`Loader`](assets::Loader) do, are not uploaded again.
    pub fn for_scene<'b>(&self, scene: &'b Scene) -> Result<Renderer<'b>, GpuError> {
        let Resources { gpu, uploads, .. } = &self.resources;
        let addresses = scene.textures().map(|(_, texture)| texture.address());
        let shared = addresses.filter_map(|it| Some((it, uploads.get(&it)?.clone())));
        let size = self.attachments.color.size();
        Renderer::build(gpu, scene, size, &shader_text(), shared.collect())
    }

    fn build(
        gpu: &Gpu,
        scene: &'a Scene,
        size: UVec2,
        wgsl: &str,
        uploads: Uploads,
    ) -> Result<Self, GpuError> {
        gpu.checked(|| {
            Ok(Self {
                attachments: attachments(gpu, scene, size)?,
                resources: Resources::new(gpu, scene, wgsl, uploads)?,
                pipelines: HashMap::new(),
                variants: HashMap::new(),
                tracer: None,
            })
        })
    }

    /// Makes it draw frames of this size from now on.
    pub fn resize(&mut self, size: UVec2) -> Result<(), GpuError> {
        if size != self.attachments.color.size() {
            let Resources { gpu, scene, .. } = &self.resources;
            self.attachments = gpu.checked(|| attachments(gpu, scene, size))?;
        }
        Ok(())
    }

    /// Draws `list`, which must come from this renderer's scene, and waits until it is done.
    pub fn render(&mut self, list: &DrawList) -> Result<(), GpuError> {
        let gpu = self.resources.gpu.clone();
        gpu.checked(|| {
            let instances = self.resources.upload(list)?;
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.record(&mut encoder, list, &instances);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()
        })
    }

    /// The last frame: for each pixel, from the top row down, four bytes of sRGB with linear alpha,
    /// or four f16s if that is the scene's [target](assets::Target).
    pub fn read(&self) -> Result<Vec<u8>, GpuError> {
        let gpu = &self.resources.gpu;
        gpu.checked(|| self.attachments.color.read(gpu))
    }

    /// Each fragment that `list` makes at `pixel`, in draw order. Panics outside the frame.
    pub fn trace(
        &mut self,
        list: &DrawList,
        pixel: UVec2,
    ) -> Result<Vec<TracedFragment>, GpuError> {
        assert!(pixel.cmplt(list.size).all(), "{pixel} is outside the frame");
        self.with_passes(list, |passes| trace::fragments_at(passes, pixel))
    }

    /// The value of this `name`, or with none the depth, at each pixel's centre, row by row. Nothing
    /// is blended. It is 0 where the material has no such value, and NaN where nothing is drawn.
    pub fn picture(&mut self, list: &DrawList, name: Option<&str>) -> Result<Vec<Vec4>, GpuError> {
        self.with_passes(list, |passes| trace::picture(passes, name))
    }

    fn with_passes<T>(
        &mut self,
        list: &DrawList,
        work: impl FnOnce(&mut Passes) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        let gpu = self.resources.gpu.clone();
        gpu.checked(|| {
            let (instances, resources) = (self.resources.upload(list)?, &self.resources);
            let tracer = self.tracer.get_or_insert_with(|| Tracer::new(&gpu, &resources.layouts));
            work(&mut Passes { tracer, resources, list, instances, substitutes: HashMap::new() })
        })
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        instances: &wgpu::Buffer,
    ) {
        let Resources { gpu, scene, layouts, meshes, materials, views, user_shaders, .. } =
            &self.resources;
        let [r, g, b] = list.background.as_dvec3().to_array();
        let mut pass =
            self.attachments.begin(encoder, wgpu::Color { r, g, b, a: 1.0 }, list.clear_depth);
        for (index, draw) in list.draws.iter().enumerate() {
            let [start, end] = list.views[draw.view].scissor(list.size);
            pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
            if user_shaders.draw(&mut pass, index, draw, &meshes[draw.mesh], instances) {
                continue;
            }
            let key = PipelineKey::new(scene, draw);
            let compile = || {
                let variant = layouts.variant(scene, list, draw);
                let compile = || layouts.pipeline(gpu, scene, list, draw);
                self.variants.entry(variant).or_insert_with(compile).clone()
            };
            pass.set_pipeline(self.pipelines.entry(key).or_insert_with(compile));
            pass.set_bind_group(0, &views[draw.view].group, &[]);
            pass.set_bind_group(1, &materials[draw.material].group, &[]);
            pass.set_vertex_buffer(0, instances.slice(..));
            meshes[draw.mesh].draw(
                &mut pass,
                &layouts.interfaces[draw.material].attributes,
                draw.instances.clone(),
            );
        }
    }
}

fn attachments(gpu: &Gpu, scene: &Scene, size: UVec2) -> Result<Attachments, GpuError> {
    Attachments::new(gpu, size, color_format(scene.target()), sample_count(scene.target()))
}
