//! A view and a sampler, and one way for a shader to read through them.

use wgpu::*;

use super::{LAYERS, LEVELS};
use crate::gpu::Gpu;
use crate::random::dice::Dice;

pub struct Source {
    /// Declares bindings 0 and 1, and `fn sampled_key(pixel: vec2u) -> u32`.
    pub wgsl: String,
    view: TextureView,
    sampler: Sampler,
    is_depth: bool,
}

impl Source {
    /// A view that holds this level and layer of `texture`, and perhaps others.
    pub fn new(gpu: &Gpu, dice: &mut Dice, texture: &Texture, level: u32, layer: u32) -> Self {
        let is_depth = texture.format().has_depth_aspect();
        let (base_mip_level, base_array_layer) = (dice.whole(0..=level), dice.whole(0..=layer));
        let view = TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2Array),
            base_mip_level,
            mip_level_count: Some(dice.whole(level + 1..=LEVELS) - base_mip_level),
            base_array_layer,
            array_layer_count: Some(dice.whole(layer + 1..=LAYERS) - base_array_layer),
            ..Default::default()
        };
        let sampler = sampler(dice, is_depth);
        let read = if is_depth {
            dice.pick(&[
                "vec4f(textureLoad(source, texel, LAYER, LEVEL))",
                "vec4f(textureSampleCompareLevel(source, filtering, uv, LAYER, 0.5))",
                "textureGatherCompare(source, filtering, uv, LAYER, 0.5)",
            ])
        } else {
            dice.pick(&[
                "textureLoad(source, texel, LAYER, LEVEL)",
                "textureSampleLevel(source, filtering, uv, LAYER, LOD)",
                "textureSampleLevel(source, filtering, uv, LAYER, LOD, vec2i(-3, 2))",
                "textureGather(0, source, filtering, uv, LAYER)",
            ])
        };
        let (level, layer) = (level - base_mip_level, layer - base_array_layer);
        // Comparisons and gathers read the view's first level.
        let sampled = if read.contains("LOD") { level } else { 0 };
        // Halfway between two levels, or two texels, is a tie unless they are blended.
        let blends = sampler.mipmap_filter == MipmapFilterMode::Linear
            && sampler.min_filter == FilterMode::Linear;
        let between = if blends && read.contains("LOD") { dice.pick(&[0.0, 0.5]) } else { 0.0 };
        dice.note("source", (read, between, &view, &sampler));

        // The corner of a texel is a quarter of a texel from a centre of the next level.
        let within = if between > 0.0 { 0.0 } else { 0.25 };
        let [texture_type, sampler_type] = if is_depth {
            ["texture_depth_2d_array", "sampler_comparison"]
        } else {
            ["texture_2d_array<f32>", "sampler"]
        };
        let wgsl = format!(
            "@group(0) @binding(0) var source: {texture_type};
            @group(0) @binding(1) var filtering: {sampler_type};
            var<immediate> salt: vec4u;
            const LAYER = {layer};
            const LEVEL = {level};
            const LOD = {level} + {between:.1};

            fn sampled_key(pixel: vec2u) -> u32 {{
                let size = textureDimensions(source, LEVEL);
                let texel = (pixel + salt.xy) % size;
                let uv = (vec2f((pixel + salt.xy) % (size * 3u)) + {within:.2}) / vec2f(textureDimensions(source, {sampled})) - 1.0;
                let counts = vec4u(size, textureNumLayers(source), textureNumLevels(source));
                let key = stir4(stir4(salt.z, counts), vec4u(pixel, salt.zw));
                return stir4(key, vec4u(round({read} * 32)));
            }}"
        );
        Self {
            wgsl,
            view: texture.create_view(&view),
            sampler: gpu.device.create_sampler(&sampler),
            is_depth,
        }
    }

    /// A group of the view, the sampler and then `others`, and the layout of a pipeline that takes it.
    pub fn bind<'a>(
        &'a self,
        gpu: &Gpu,
        stage: ShaderStages,
        others: Vec<(BindingType, BindingResource<'a>)>,
    ) -> (BindGroup, PipelineLayout) {
        let (sample_type, sampler) = if self.is_depth {
            (TextureSampleType::Depth, SamplerBindingType::Comparison)
        } else {
            (TextureSampleType::Float { filterable: true }, SamplerBindingType::Filtering)
        };
        let texture = BindingType::Texture {
            sample_type,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        let own = [
            (texture, BindingResource::TextureView(&self.view)),
            (BindingType::Sampler(sampler), BindingResource::Sampler(&self.sampler)),
        ];
        let (types, resources): (Vec<_>, Vec<_>) =
            own.into_iter().chain(others).map(|(ty, resource)| ((stage, ty), resource)).unzip();
        let (group, pipeline) = gpu.layouts(&types);
        (gpu.bind_group(&group, &resources), pipeline)
    }
}

fn sampler(dice: &mut Dice, is_depth: bool) -> SamplerDescriptor<'static> {
    use AddressMode::*;
    use SamplerBorderColor::*;
    let [address_mode_u, address_mode_v] =
        [(); 2].map(|()| dice.pick(&[ClampToEdge, Repeat, MirrorRepeat, ClampToBorder]));
    let [mag_filter, min_filter] =
        [(); 2].map(|()| dice.pick(&[FilterMode::Nearest, FilterMode::Linear]));
    SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: dice.pick(&[MipmapFilterMode::Nearest, MipmapFilterMode::Linear]),
        compare: is_depth
            .then(|| dice.pick(&[CompareFunction::Less, CompareFunction::GreaterEqual])),
        border_color: Some(dice.pick(&[TransparentBlack, OpaqueBlack, OpaqueWhite])),
        ..Default::default()
    }
}
