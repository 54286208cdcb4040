//! Mistakes in preparing and sampling textures.

use assets::Texture;
use cpuraster::Frame;
use half::f16;
use texmath::formulas::color::linear_to_srgb;
use texmath::glam::DVec2;
use texmath::{ColorSpace, Format};

use super::rewrite;
use super::search::{Mistake, Search};
use super::storage::curve;
use crate::faults::changes::{average_encoded, srgb_texels};
use crate::faults::{Fault, GpuInputs};

/// Planted faults that change only a scene's data, with the words for each.
const FAULTS: [(&str, &str); 8] = [
    ("flipped-v", "has its textures upside down"),
    ("mips-off", "has no mip levels"),
    ("nearest-mip", "does not blend mip levels"),
    ("anisotropy-off", "has no anisotropic filtering"),
    ("nearest-for-linear", "has nearest filtering in place of linear"),
    ("gamma-mips", "has mip levels that were averaged in gamma space"),
    ("srgb-missed", "does not decode its sRGB textures"),
    ("srgb-doubled", "decodes its sRGB textures twice"),
];

/// A mistake is worth fitting if it lines up this well with the picture's.
const MIN_CORRELATION: f64 = 0.25;

pub fn try_other_data(search: &mut Search) {
    let mut attempt = |words, change: &dyn Fn(&mut GpuInputs)| {
        if is_textured(search) {
            let mut inputs = GpuInputs::new(search.shot);
            change(&mut inputs);
            let frame = search.draw(&inputs.scene, &inputs.list);
            search.consider(Mistake::called(words), frame);
        }
    };
    for (name, words) in FAULTS {
        attempt(words, &|inputs| {
            Fault::named(name).and_then(|it| it.plant(inputs)).expect("it applies to any scene")
        });
    }
    attempt("decodes its textures with gamma 2.2", &|inputs| {
        let table = curve(|encoded| linear_to_srgb(encoded.powf(2.2)));
        let bend =
            |texel: &mut [u8]| texel[..3].iter_mut().for_each(|it| *it = table[usize::from(*it)]);
        inputs.scene.to_mut().replace_textures(|_, it| srgb_texels(&as_srgb8(it)?, bend));
    });
}

/// A renderer that filters before it decodes may also make its mip levels so, and decode with a gamma.
pub fn try_gamma_filtering(search: &mut Search) {
    let is_srgb = |(_, it): (_, &Texture)| it.format().color_space() == ColorSpace::Srgb;
    for has_own_levels in [false, true] {
        if search.is_over() || !search.shot.scene().textures().any(is_srgb) {
            return;
        }
        let mut scene = search.shot.scene().clone();
        scene.replace_textures(|_, texture| {
            let texture = as_srgb8(texture)?;
            let averaged = has_own_levels.then(|| average_encoded(&texture)).flatten();
            marked_codes(averaged.as_ref().unwrap_or(&texture))
        });
        for gamma in [None, Some(2.2)] {
            let frame =
                search.draw_rewritten(&scene, |text| rewrite::with_late_decoding(text, gamma));
            let advice = Some("Decode sRGB texels before they are blended.".into());
            let mistake = Mistake::called("filters its textures in gamma space");
            search.consider(Mistake { advice, ..mistake }, frame);
        }
    }
}

pub fn try_offsets_and_bias(search: &mut Search) {
    if !is_textured(search) {
        return;
    }
    // A nearest filter changes other pixels on the other side, so the usual directions get both signs.
    let directions = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
    let offsets =
        directions.map(|it| Misplacement::Offset { direction: it.into(), each_level: false });
    for kinds in [&offsets[..], &[Misplacement::Bias]] {
        let correlated = kinds.iter().map(|&kind| {
            let frame = kind.draw(search, 0.5);
            (kind, search.correlation(frame))
        });
        let likeliest = correlated.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let Some((kind, correlation)) = likeliest.filter(|it| it.1.abs() > MIN_CORRELATION) else {
            continue;
        };
        let start = 0.5_f64.copysign(correlation);
        kind.fit(search, start);
        if let Misplacement::Offset { direction, .. } = kind {
            Misplacement::Offset { direction, each_level: true }.fit(search, start);
        }
    }
}

/// Sampling in the wrong place, by some size.
#[derive(Clone, Copy)]
enum Misplacement {
    /// In mip levels.
    Bias,
    /// In texels: of level 0, or of each level that is read.
    Offset { direction: DVec2, each_level: bool },
}

impl Misplacement {
    fn draw(self, search: &mut Search, size: f64) -> Option<Frame> {
        search.draw_rewritten(search.shot.scene(), |text| match self {
            Self::Bias => rewrite::with_bias(text, size),
            Self::Offset { direction, each_level } => {
                rewrite::with_offset(text, direction * size, each_level)
            }
        })
    }

    fn fit(self, search: &mut Search, start: f64) {
        let draw = |search: &mut Search, size| self.draw(search, size);
        let (size, _) = search.descend(start, [0.25, 1.0 / 16.0], draw);
        let frame = draw(search, size).filter(|_| size != 0.0);
        search.consider(self.mistake(size), frame);
    }

    fn mistake(self, size: f64) -> Mistake {
        let (words, advice) = match self {
            Self::Bias => {
                let effect = if size > 0.0 { "blurrier" } else { "sharper" };
                (
                    "has a mip level bias",
                    format!("The bias is about {size:+.2}, which is {effect}."),
                )
            }
            Self::Offset { direction, each_level } => {
                // Adding zero takes the sign from a zero.
                let DVec2 { x, y } = direction * size + 0.0;
                let level = if each_level { "each mip level" } else { "level 0" };
                let advice = format!(
                    "The offset is about {x:+.2} in u and {y:+.2} in v, in texels of {level}."
                );
                match size.abs() == 0.5 {
                    true => (
                        "samples its textures half a texel off",
                        advice + " A texel's centre is at +0.5.",
                    ),
                    false => ("samples its textures at an offset", advice),
                }
            }
        };
        Mistake { words: Some(words), advice: Some(advice), is_fitted: true }
    }
}

/// Whether to go on with mistakes in textures.
fn is_textured(search: &Search) -> bool {
    !search.is_over() && search.shot.scene().textures().next().is_some()
}

fn as_srgb8(texture: &Texture) -> Option<Texture> {
    let is_srgb = texture.format().color_space() == ColorSpace::Srgb;
    is_srgb.then(|| texture.to_format(Format::Rgba8Srgb).ok())?
}

/// Each encoded colour c of an `Rgba8Srgb` texture as the float −1024 (1 + c). The sampler then blends
/// them undecoded, and a shader can tell them from those of any other texture.
fn marked_codes(texture: &Texture) -> Option<Texture> {
    let table = |value: fn(f32) -> f32| -> [f16; 256] {
        std::array::from_fn(|code| f16::from_f32(value(code as f32 / 255.0)))
    };
    let (colors, alphas) = (table(|it| -1024.0 * (1.0 + it)), table(|it| it));
    let level = |level| {
        let bytes = texture.level_bytes(level);
        let texels = bytes.as_chunks().0.iter().map(|codes: &[u8; 4]| {
            let [r, g, b, a] = codes.map(usize::from);
            [colors[r], colors[g], colors[b], alphas[a]]
        });
        Vec::from_iter(texels)
    };
    let levels = Vec::from_iter((0..texture.level_count()).map(level));
    let bytes = Vec::from_iter(levels.iter().map(|level| bytemuck::cast_slice(level)));
    let size = texture.level_extent(0);
    Texture::from_levels(texture.dimension(), size, Format::Rgba16Float, &bytes).ok()
}
