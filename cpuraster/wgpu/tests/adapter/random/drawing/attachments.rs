//! The textures that a program draws to, and how each pass loads and stores them.

use wgpu::*;

use super::state;
use crate::gpu::{self, Gpu};
use crate::output::{Output, Tolerance};
use crate::random::blending;
use crate::random::dice::Dice;
use crate::{formats, read};

/// Clipping moves a corner by up to a subpixel, 1/256, and a ramp rises by 1/32 in a pixel.
const DEPTH_TOLERANCE: Tolerance = Tolerance::Absolute(1.0 / 256.0 / 32.0);

/// The level that is drawn in, and how many layers the texture has.
const PLACES: [(u32, u32); 4] = [(0, 1), (0, 1), (0, 3), (1, 2)];

pub struct Attachments {
    pub size: [u32; 2],
    pub samples: u32,
    pub blends: bool,
    /// A location may have no attachment.
    pub colors: Vec<Option<Attachment>>,
    pub depth_stencil: Option<Attachment>,
}

pub struct Attachment {
    /// The format of the view, which may be the sRGB twin of the texture's.
    pub format: TextureFormat,
    texture: Texture,
    view: TextureView,
    depth_slice: Option<u32>,
    resolve: Option<Box<Attachment>>,
}

impl Attachments {
    pub fn new(gpu: &Gpu, dice: &mut Dice) -> Self {
        let largest = dice.pick(&[20, 70, 150]);
        let size = [(); 2].map(|()| dice.whole(8..=largest));
        let (samples, blends) = (dice.pick(&[1, 1, 4]), dice.chance(0.5));
        dice.note("size, samples and blending", (size, samples, blends));

        let places = if samples == 1 { &PLACES } else { &PLACES[..1] };
        let depth_stencil = dice.maybe(0.7, |dice| {
            let format = dice.pick(&formats::DEPTH_STENCIL);
            Attachment::new(gpu, dice, format, size, samples, places)
        });
        let count = dice.pick(&[u32::from(depth_stencil.is_none()), 1, 1, 1, 2, 3, 6]);
        let colors = color_formats(dice, count, samples).into_iter().map(|format| {
            let mut attachment = Attachment::new(gpu, dice, format?, size, samples, places);
            if samples > 1
                && formats::promises(format?, TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE)
            {
                let places = if dice.spares_old_lavapipe { &PLACES[..1] } else { &PLACES };
                attachment.resolve =
                    Some(Box::new(Attachment::new(gpu, dice, format?, size, 1, places)));
            }
            Some(attachment)
        });
        Self { size, samples, blends, colors: colors.collect(), depth_stencil }
    }

    /// Colours are multiples of 1 / this.
    pub fn parts(&self) -> u32 {
        if self.blends { 1 } else { 15 }
    }

    pub fn begin<'a>(
        &self,
        dice: &mut Dice,
        encoder: &'a mut CommandEncoder,
        queries: &QuerySet,
    ) -> RenderPass<'a> {
        let colors = self.colors.iter().map(|color| {
            let Attachment { format, view, depth_slice, resolve, .. } = color.as_ref()?;
            let clear = if formats::scalar(*format) == "f32" {
                blending::color(dice, self.parts())
            } else {
                let [r, g, b, a] = [100, 100, 100, 4].map(|end| dice.below(end).into());
                Color { r, g, b, a }
            };
            let resolve_target =
                resolve.as_ref().filter(|_| dice.chance(0.7)).map(|resolve| &resolve.view);
            let ops = operations(dice, "colour", clear);
            Some(RenderPassColorAttachment { view, depth_slice: *depth_slice, resolve_target, ops })
        });
        let colors: Vec<_> = colors.collect();
        let depth_stencil_attachment =
            self.depth_stencil.as_ref().map(|Attachment { format, view, .. }| {
                let (depth, stencil) = (dice.whole(0..=4) as f32 / 4.0, state::stencil_value(dice));
                RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: format.has_depth_aspect().then(|| operations(dice, "depth", depth)),
                    stencil_ops: format
                        .has_stencil_aspect()
                        .then(|| operations(dice, "stencil", stencil)),
                }
            });
        encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &colors,
            depth_stencil_attachment,
            occlusion_query_set: Some(queries),
            ..Default::default()
        })
    }

    pub fn outputs(&self, gpu: &Gpu) -> Vec<Output> {
        let mut outputs = Vec::new();
        if let Some(Attachment { format, texture, .. }) = &self.depth_stencil {
            if format.has_depth_aspect() {
                outputs.extend(read::texels(
                    gpu,
                    "depth",
                    texture,
                    TextureAspect::DepthOnly,
                    DEPTH_TOLERANCE,
                ));
            }
            if format.has_stencil_aspect() {
                outputs.extend(read::texels(
                    gpu,
                    "stencil",
                    texture,
                    TextureAspect::StencilOnly,
                    Tolerance::Exact,
                ));
            }
        }
        for (location, color) in self.colors.iter().enumerate() {
            let Some(color) = color else { continue };
            let texels = |name: String, texture: &Texture, roundings| {
                read::texels(
                    gpu,
                    &name,
                    texture,
                    TextureAspect::All,
                    Tolerance::rounded(texture.format(), roundings),
                )
            };
            outputs.extend(texels(format!("colour {location}"), &color.texture, 1));
            if let Some(resolve) = &color.resolve {
                outputs.extend(texels(format!("resolved colour {location}"), &resolve.texture, 2));
            }
        }
        outputs
    }
}

impl Attachment {
    /// A view of `size`, which may be one level, layer or slice of a larger texture.
    fn new(
        gpu: &Gpu,
        dice: &mut Dice,
        format: TextureFormat,
        size: [u32; 2],
        samples: u32,
        places: &[(u32, u32)],
    ) -> Self {
        let (level, layers) = dice.pick(places);
        let layer = dice.below(layers);
        let view_formats = [format];
        let stored = dice.pick(&[format, format.remove_srgb_suffix()]);
        let mut descriptor = gpu::target(stored, size.map(|side| side << level), samples);
        descriptor.view_formats = &view_formats;
        descriptor.mip_level_count = level + 1;
        descriptor.size.depth_or_array_layers = layers;
        let mut view =
            TextureViewDescriptor { format: Some(format), ..gpu::subresource(level, layer) };

        // Nothing can be resolved into a slice.
        let can_be_volume = layers == 3
            && !formats::promises(format, TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
        let depth_slice = (can_be_volume && format.has_color_aspect()).then_some(layer);
        if depth_slice.is_some() {
            descriptor.dimension = TextureDimension::D3;
            view = TextureViewDescriptor::default();
        }
        dice.note(
            "attachment, as stored, level, layer and slice",
            (format, stored, level, layer, depth_slice),
        );
        let texture = gpu.device.create_texture(&descriptor);
        Self { format, view: texture.create_view(&view), texture, depth_slice, resolve: None }
    }
}

/// As many of `count` formats as the limit on a sample's bytes allows.
fn color_formats(dice: &mut Dice, count: u32, samples: u32) -> Vec<Option<TextureFormat>> {
    let mut choices =
        [&formats::NORMALIZED[..], &formats::NORMALIZED, &formats::FLOAT, &formats::INTEGER]
            .concat();
    choices.retain(|&format| {
        samples == 1 || formats::promises(format, TextureFormatFeatureFlags::MULTISAMPLE_X4)
    });
    let mut bytes = 0_u32;
    let format = |location| {
        let format = dice.pick(&choices);
        bytes = bytes.next_multiple_of(format.target_component_alignment()?)
            + format.target_pixel_byte_cost()?;
        let fits = bytes <= Limits::default().max_color_attachment_bytes_per_sample;
        (location == 0 || fits && dice.chance(0.85)).then_some(format)
    };
    (0..count).map(format).collect()
}

fn operations<V: std::fmt::Debug>(dice: &mut Dice, what: &str, clear: V) -> Operations<V> {
    let load = if dice.chance(0.5) { LoadOp::Clear(clear) } else { LoadOp::Load };
    let store = if dice.chance(0.9) { StoreOp::Store } else { StoreOp::Discard };
    dice.note(what, Operations { load, store })
}
