//! Every blend, on colours between 0 and 1 and a little beyond.
//!
//! Each pixel is blended once, so that errors do not add up. [`crate::drawing`] has layers.

use wgpu::BlendFactor::{self, *};
use wgpu::*;

use crate::gpu::{self, Gpu};
use crate::output::{Output, Tolerance};
use crate::random::dice::Dice;
use crate::{formats, read};

pub const SOURCE_FACTORS: [BlendFactor; 8] =
    [Zero, One, Src, OneMinusSrc, SrcAlpha, OneMinusSrcAlpha, Constant, OneMinusConstant];
pub const DESTINATION_FACTORS: [BlendFactor; 5] =
    [Dst, OneMinusDst, DstAlpha, OneMinusDstAlpha, SrcAlphaSaturated];
pub const SECOND_SOURCE_FACTORS: [BlendFactor; 4] =
    [Src1, OneMinusSrc1, Src1Alpha, OneMinusSrc1Alpha];

/// A device may round both products to the format before it adds them, and either way.
const STEPS: u32 = 2;
const BANDS: u32 = 4;
const BAND_SIZE: [u32; 2] = [37, 5];

/// A blend of these factors, or one of those that a rasterizer has a fast path for.
pub fn blend(dice: &mut Dice, factors: &[BlendFactor]) -> BlendState {
    use BlendOperation::*;
    let component =
        |dice: &mut Dice| match dice.pick(&[Add, Add, Add, Subtract, ReverseSubtract, Min, Max]) {
            operation @ (Min | Max) => {
                BlendComponent { src_factor: One, dst_factor: One, operation }
            }
            operation => BlendComponent {
                src_factor: dice.pick(factors),
                dst_factor: dice.pick(factors),
                operation,
            },
        };
    if dice.chance(0.2) {
        return dice.pick(&[
            BlendState::ALPHA_BLENDING,
            BlendState::PREMULTIPLIED_ALPHA_BLENDING,
            BlendState::REPLACE,
        ]);
    }
    BlendState { color: component(dice), alpha: component(dice) }
}

pub fn is_dual_source(blend: BlendState) -> bool {
    let factors =
        [blend.color, blend.alpha].map(|component| [component.src_factor, component.dst_factor]);
    factors.as_flattened().iter().any(|factor| SECOND_SOURCE_FACTORS.contains(factor))
}

pub fn write_mask(dice: &mut Dice) -> ColorWrites {
    dice.maybe(0.25, |dice| ColorWrites::from_bits_truncate(dice.word()))
        .unwrap_or(ColorWrites::ALL)
}

/// A colour in steps of 1 / `parts`.
pub fn color(dice: &mut Dice, parts: u32) -> Color {
    let [r, g, b, a] = [(); 4].map(|()| f64::from(dice.whole(0..=parts)) / f64::from(parts));
    Color { r, g, b, a }
}

pub fn program(gpu: &Gpu, dice: &mut Dice) -> Vec<Output> {
    let format = dice.pick(&[&formats::NORMALIZED[..], &formats::FLOAT].concat());
    // The format holds these fractions exactly, or at least far from a tie.
    let parts = if formats::FLOAT.contains(&format) { 16 } else { 15 };
    let [width, height] = BAND_SIZE;
    let texture = gpu.device.create_texture(&gpu::target(format, [width, height * BANDS], 1));

    gpu.submit(|encoder| {
        let mut pass = gpu::pass_over(encoder, &texture.create_view(&Default::default()));
        cover(gpu, dice, &mut pass, format.into(), parts);
        for band in 0..BANDS {
            let mut factors = [&SOURCE_FACTORS[..], &DESTINATION_FACTORS].concat();
            if dice.chance(0.2) {
                factors.extend(SECOND_SOURCE_FACTORS);
            }
            let target = ColorTargetState {
                format,
                blend: Some(blend(dice, &factors)),
                write_mask: write_mask(dice),
            };
            let (target, constant) = (dice.note("band", target), color(dice, parts));
            pass.set_scissor_rect(0, band * height, width, height);
            pass.set_blend_constant(dice.note("constant", constant));
            cover(gpu, dice, &mut pass, target, parts);
        }
    });
    read::texels(
        gpu,
        "the target",
        &texture,
        TextureAspect::All,
        Tolerance::StepsAtOne(format, STEPS),
    )
}

/// Draws another colour in each pixel.
fn cover(gpu: &Gpu, dice: &mut Dice, pass: &mut RenderPass, target: ColorTargetState, parts: u32) {
    let (enable, outputs, colors) = if target.blend.is_some_and(is_dual_source) {
        let outputs =
            "@location(0) @blend_src(0) first: vec4f, @location(0) @blend_src(1) second: vec4f";
        ("enable dual_source_blending;", outputs, "color(key), color(~key)")
    } else {
        ("", "@location(0) first: vec4f", "color(key)")
    };
    let module = gpu.shader(&format!(
        "{enable}
        struct Fragment {{ {outputs} }}

        fn color(key: u32) -> vec4f {{
            return (vec4f(spread(key) % 21u) - 2.0) / {parts}.0;
        }}

        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return covering_corner(index);
        }}

        @fragment fn fragment(@builtin(position) position: vec4f) -> Fragment {{
            let key = stir(pixel_key(position), {}u);
            return Fragment({colors});
        }}",
        dice.word()
    ));
    pass.set_pipeline(&gpu.device.create_render_pipeline(&gpu::pipeline(&module, &[Some(target)])));
    pass.draw(0..3, 0..1);
}
