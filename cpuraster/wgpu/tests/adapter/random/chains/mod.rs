//! Render passes, compute passes and copies, each of which reads what earlier ones wrote.
//!
//! Every channel of every texel is 0 or 1, and filter weights are quarters. So a shader can round
//! what it samples to the exact answer, and nothing drifts from pass to pass.

mod source;

use wgpu::TextureFormat::*;
use wgpu::*;

use crate::gpu::{self, Gpu, OFFSET_ALIGNMENT};
use crate::output::{Output, Tolerance};
use crate::random::dice::Dice;
use crate::{formats, read};
use source::Source;

const LEVELS: u32 = 3;
const LAYERS: u32 = 3;
const STORAGE_FORMATS: [(TextureFormat, &str); 4] = [
    (Rgba8Unorm, "rgba8unorm"),
    (Rgba16Float, "rgba16float"),
    (R32Float, "r32float"),
    (Rgba32Float, "rgba32float"),
];
/// The buffer of sums has this many windows, which dynamic offsets choose from.
const WINDOWS: u32 = 4;

struct Chain<'a> {
    gpu: &'a Gpu,
    /// Two of each format, side by side, so that each has a partner to be copied to.
    textures: Vec<Texture>,
    /// Compute passes add to it, and every pass reads it.
    sums: Buffer,
}

/// One layer of one level of one of the textures.
#[derive(Clone, Copy, Debug)]
struct Place {
    texture: usize,
    level: u32,
    layer: u32,
}

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let formats = [
        dice.pick(&STORAGE_FORMATS).0,
        dice.pick(
            &[
                &formats::NORMALIZED[..],
                &formats::FLOAT,
                &[Depth16Unorm, Depth24Plus, Depth32Float],
            ]
            .concat(),
        ),
    ];
    // Powers of two, so that a texture coordinate is exact at every level.
    let size = [(); 2].map(|()| dice.pick(&[8, 16, 32, 128]));
    dice.note("formats and size", (formats, size));
    let textures = [0, 0, 1, 1].map(|index| texture(gpu, formats[index], size)).into();
    let chain = Chain { gpu, textures, sums: gpu.buffer(&dice.bytes(WINDOWS * OFFSET_ALIGNMENT)) };

    let mut last = None;
    for _ in 0..dice.whole(1..=3) {
        gpu.submit(|encoder| {
            for _ in 0..dice.whole(2..=4) {
                last = Some(chain.step(dice, encoder, last));
            }
        });
    }
    chain.outputs()
}

fn texture(gpu: &Gpu, format: TextureFormat, size: [u32; 2]) -> Texture {
    let mut descriptor = gpu::target(format, size, 1);
    descriptor.size.depth_or_array_layers = LAYERS;
    descriptor.mip_level_count = LEVELS;
    descriptor.usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    descriptor.usage.set(TextureUsages::STORAGE_BINDING, storage_name(format).is_some());
    gpu.device.create_texture(&descriptor)
}

fn storage_name(format: TextureFormat) -> Option<&'static str> {
    STORAGE_FORMATS.iter().find(|entry| entry.0 == format).map(|entry| entry.1)
}

impl Chain<'_> {
    /// Writes somewhere, mostly from the place that was written last. Returns where it wrote.
    fn step(&self, dice: &mut Dice, encoder: &mut CommandEncoder, last: Option<Place>) -> Place {
        // Few places, so that many are written again after they were sampled.
        let place = |dice: &mut Dice, texture| Place {
            texture,
            level: dice.pick(&[0, 0, 1, 2]),
            layer: dice.pick(&[0, 2]),
        };
        let texture = dice.below(4) as usize;
        let from = last.filter(|_| dice.chance(0.7)).unwrap_or_else(|| place(dice, texture));
        if dice.chance(0.2) {
            let to = Place { level: from.level, ..place(dice, from.texture ^ 1) };
            dice.note("copy", (from, to));
            self.copy(encoder, from, to);
            return to;
        }
        let texture = (from.texture + dice.whole(1..=3) as usize) % 4;
        let to = place(dice, texture);
        let source =
            Source::new(self.gpu, dice, &self.textures[from.texture], from.level, from.layer);
        match storage_name(self.textures[texture].format()).filter(|_| dice.chance(0.6)) {
            Some(format) => {
                dice.note("compute", (from, to));
                self.compute(dice, encoder, &source, to, format);
            }
            None => {
                dice.note("draw", (from, to));
                self.draw(dice, encoder, &source, to);
            }
        }
        to
    }

    fn size(&self, place: Place) -> Extent3d {
        let size =
            self.textures[place.texture].size().mip_level_size(place.level, TextureDimension::D2);
        Extent3d { depth_or_array_layers: 1, ..size }
    }

    fn view(&self, place: Place) -> TextureView {
        self.textures[place.texture].create_view(&gpu::subresource(place.level, place.layer))
    }

    fn copy(&self, encoder: &mut CommandEncoder, from: Place, to: Place) {
        let [source, destination] = [from, to].map(|place| TexelCopyTextureInfo {
            mip_level: place.level,
            origin: Origin3d { x: 0, y: 0, z: place.layer },
            ..self.textures[place.texture].as_image_copy()
        });
        encoder.copy_texture_to_texture(source, destination, self.size(from));
    }

    fn draw(&self, dice: &mut Dice, encoder: &mut CommandEncoder, source: &Source, to: Place) {
        let (gpu, format, view) = (self.gpu, self.textures[to.texture].format(), self.view(to));
        let is_depth = format.has_depth_aspect();
        let (output, swizzle) = if is_depth {
            ("@builtin(frag_depth) f32", "x")
        } else {
            ("@location(0) vec4f", "xyzw")
        };
        let module = gpu.shader(&format!(
            "{}
            @group(0) @binding(2) var<uniform> sums: vec4u;

            @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                return covering_corner(index);
            }}

            @fragment fn fragment(@builtin(position) position: vec4f) -> {output} {{
                return fractions(stir4(sampled_key(vec2u(position.xy)), sums), 1u).{swizzle};
            }}",
            source.wgsl
        ));
        let sums =
            (gpu::buffer_binding(BufferBindingType::Uniform, true), gpu::window(&self.sums, 16));
        let (group, layout) = source.bind(gpu, ShaderStages::FRAGMENT, vec![sums]);
        let targets = Vec::from_iter((!is_depth).then(|| Some(format.into())));
        let depth_stencil = is_depth.then(|| DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::Always),
            stencil: StencilState::default(),
            bias: DepthBiasState::default(),
        });
        let descriptor = RenderPipelineDescriptor {
            layout: Some(&layout),
            depth_stencil,
            ..gpu::pipeline(&module, &targets)
        };

        let mut pass = if is_depth {
            let depth_ops = Some(Operations { load: LoadOp::Load, store: StoreOp::Store });
            let depth_stencil_attachment = Some(RenderPassDepthStencilAttachment {
                view: &view,
                depth_ops,
                stencil_ops: None,
            });
            encoder.begin_render_pass(&RenderPassDescriptor {
                depth_stencil_attachment,
                ..Default::default()
            })
        } else {
            gpu::pass_over(encoder, &view)
        };
        pass.set_pipeline(&gpu.device.create_render_pipeline(&descriptor));
        pass.set_bind_group(0, &group, &[dice.below(WINDOWS) * OFFSET_ALIGNMENT]);
        pass.set_immediates(0, &dice.bytes(16));
        pass.draw(0..3, 0..1);
    }

    fn compute(
        &self,
        dice: &mut Dice,
        encoder: &mut CommandEncoder,
        source: &Source,
        to: Place,
        format: &str,
    ) {
        let (gpu, view, size) = (self.gpu, self.view(to), self.size(to));
        let [width, height] = [dice.whole(1..=12), dice.whole(1..=8)];
        let module = gpu.shader(&format!(
            "{}
            const WORKGROUP = vec2u({width}, {height});
            alias Image = texture_storage_2d<{format}, write>;
            {}",
            source.wgsl,
            include_str!("compute.wgsl")
        ));
        let sums = gpu::buffer_binding(BufferBindingType::Storage { read_only: false }, true);
        let image = BindingType::StorageTexture {
            access: StorageTextureAccess::WriteOnly,
            format: self.textures[to.texture].format(),
            view_dimension: TextureViewDimension::D2,
        };
        let bindings =
            vec![(sums, gpu::window(&self.sums, 16)), (image, BindingResource::TextureView(&view))];
        let (group, layout) = source.bind(gpu, ShaderStages::COMPUTE, bindings);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&gpu.compute_pipeline(&module, Some(&layout)));
        pass.set_bind_group(0, &group, &[dice.below(WINDOWS) * OFFSET_ALIGNMENT]);
        pass.set_immediates(0, &dice.bytes(16));
        let [x, y] = [size.width.div_ceil(width), size.height.div_ceil(height)];
        if dice.chance(0.3) {
            pass.dispatch_workgroups_indirect(&gpu.buffer(&[dice.word(), x, y, 1]), 4);
        } else {
            pass.dispatch_workgroups(x, y, 1);
        }
    }

    fn outputs(&self) -> Vec<Output> {
        let texels = self.textures.iter().enumerate().flat_map(|(index, texture)| {
            let aspect = if texture.format().has_depth_aspect() {
                TextureAspect::DepthOnly
            } else {
                TextureAspect::All
            };
            // Only the last bit of decoding a 1 may differ.
            read::texels(
                self.gpu,
                &format!("texture {index}"),
                texture,
                aspect,
                Tolerance::Absolute(f32::EPSILON),
            )
        });
        texels.chain([Output::list("the sums", read::words(self.gpu, &self.sums))]).collect()
    }
}
