//! Bilinear sampling beside `image::imageops::sample_bilinear`.
//!
//! Both read the same RGBA8 image with clamped edges, at the same random uvs. The peer rounds to
//! four bytes, and texmath writes four floats. The slice forms that take a level or gradients for each
//! point are timed beside a plain loop of single calls.

use std::hint::black_box;

use benches::{Comparisons, SINGLE_CALL_GOAL, SIZES, seeded};
use image::imageops::sample_bilinear;
use image::{Rgba, RgbaImage};
use texmath::glam::{Vec2, Vec4};
use texmath::{ColorSpace, Sampler, Texture2d};

const SLICE_GOAL: f64 = 5.0;
const EACH_GOAL: f64 = 4.0;
const SAMPLER: Sampler = Sampler::BILINEAR_CLAMP;

fn main() {
    let mut comparisons = Comparisons::from_args();
    // One image that fits the cache, and one that does not.
    for (width, height) in [(200, 150), (2700, 1350)] {
        let bytes = seeded(1, (width * height * 4) as usize, |random| random.u8(..));
        let texture = Texture2d::from_rgba8(width, height, &bytes, ColorSpace::Linear).unwrap();
        let image = RgbaImage::from_raw(width, height, bytes).unwrap();

        for items in SIZES {
            let uvs = seeded(2, items, |random| Vec2::new(random.f32(), random.f32()));
            let (mut colors, mut pixels) = (vec![Vec4::ZERO; items], vec![Rgba([0; 4]); items]);
            let mut peer = || {
                for (pixel, uv) in pixels.iter_mut().zip(black_box(&uvs)) {
                    *pixel = sample_bilinear(&image, uv.x, uv.y).unwrap();
                }
                black_box(&mut pixels);
            };

            let slice = || {
                let (sampler, uvs) = black_box((&SAMPLER, &uvs));
                texture.sample_slice(sampler, uvs, 0.0, black_box(&mut colors)).unwrap();
            };
            let name = format!("bilinear slice {width}x{height}");
            comparisons.compare(&name, items, SLICE_GOAL, slice, ("image", &mut peer));

            let single = || {
                for (color, &uv) in colors.iter_mut().zip(black_box(&uvs)) {
                    *color = texture.sample_level(&SAMPLER, uv, 0.0);
                }
                black_box(&mut colors);
            };
            let name = format!("bilinear single {width}x{height}");
            comparisons.compare(&name, items, SINGLE_CALL_GOAL, single, ("image", &mut peer));
        }
        each_point(&mut comparisons, &texture.with_mipmaps());
    }
    comparisons.finish();
}

/// Trilinear samples at random places, from levels 0 to 4.
fn each_point(comparisons: &mut Comparisons, texture: &Texture2d) {
    let (sampler, size) = (&Sampler::TRILINEAR_REPEAT, texture.size());
    for items in SIZES {
        let uvs = seeded(2, items, |random| Vec2::new(random.f32(), random.f32()));
        let lods = seeded(3, items, |random| 4.0 * random.f32());
        let [dx, dy] = [Vec2::X, Vec2::Y]
            .map(|axis| Vec::from_iter(lods.iter().map(|lod| axis * lod.exp2() / size.as_vec2())));
        let (mut colors, mut singles) = (vec![Vec4::ZERO; items], vec![Vec4::ZERO; items]);

        let each =
            || texture.sample_level_each(sampler, &uvs, &lods, black_box(&mut colors)).unwrap();
        let plain = || {
            for ((color, &uv), &lod) in black_box(&mut singles).iter_mut().zip(&uvs).zip(&lods) {
                *color = texture.sample_level(sampler, uv, lod);
            }
        };
        comparisons.compare(
            &format!("level each {}x{}", size.x, size.y),
            items,
            EACH_GOAL,
            each,
            ("loop", plain),
        );

        let each =
            || texture.sample_grad_each(sampler, &uvs, &dx, &dy, black_box(&mut colors)).unwrap();
        let plain = || {
            for (index, color) in black_box(&mut singles).iter_mut().enumerate() {
                *color = texture.sample_grad(sampler, uvs[index], dx[index], dy[index]);
            }
        };
        comparisons.compare(
            &format!("grad each {}x{}", size.x, size.y),
            items,
            EACH_GOAL,
            each,
            ("loop", plain),
        );
    }
}
