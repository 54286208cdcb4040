//! An sRGB mip chain beside `fast_image_resize`'s, on one thread.
//!
//! Both take the bytes of an RGBA image, average with a box in linear light, and give the bytes of
//! each smaller level. The peer makes each level from the last in 16 bits, with its tables made beforehand.

use std::hint::black_box;

use benches::{Comparisons, seeded};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{
    FilterType, PixelComponentMapper, PixelType, ResizeAlg, ResizeOptions, Resizer,
    create_srgb_mapper,
};
use texmath::{Format, MipOptions};

const GOAL: f64 = 2.0;

fn main() {
    let (mut comparisons, srgb, mut resizer) =
        (Comparisons::from_args(), create_srgb_mapper(), Resizer::new());
    for (width, height) in [(64, 64), (256, 256), (2048, 2048), (2700, 1350)] {
        let texels = (width * height) as usize;
        let bytes = seeded(1, 4 * texels, |random| random.u8(..));
        let image = ImageRef::new(width, height, &bytes, PixelType::U8x4).unwrap();
        for (name, weight_by_alpha) in [("mips", false), ("weighted mips", true)] {
            let options = MipOptions { weight_by_alpha, ..MipOptions::default() };
            let ours =
                || _ = black_box(options.mip_levels(width, height, Format::Rgba8Srgb, &bytes));
            let peer = || _ = black_box(peer_levels(&image, weight_by_alpha, &srgb, &mut resizer));
            comparisons.compare(
                &format!("{name} {width}x{height}"),
                texels,
                GOAL,
                ours,
                ("fast_image_resize", peer),
            );
        }
    }
    comparisons.finish();
}

fn peer_levels(
    image: &ImageRef,
    weight_by_alpha: bool,
    srgb: &PixelComponentMapper,
    resizer: &mut Resizer,
) -> Vec<Vec<u8>> {
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::Box))
        .use_alpha(weight_by_alpha);
    let (mut linear, mut levels) =
        (Image::new(image.width(), image.height(), PixelType::U16x4), Vec::new());
    srgb.forward_map(image, &mut linear).unwrap();
    while linear.width().max(linear.height()) > 1 {
        let [width, height] = [linear.width(), linear.height()].map(|side| (side / 2).max(1));
        let [mut half, mut coded] =
            [PixelType::U16x4, PixelType::U8x4].map(|pixel| Image::new(width, height, pixel));
        resizer.resize(&linear, &mut half, &options).unwrap();
        srgb.backward_map(&half, &mut coded).unwrap();
        levels.push(coded.into_vec());
        linear = half;
    }
    levels
}
