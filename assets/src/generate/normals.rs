//! A normal map from a height map.

use texmath::formulas::color::to_unorm;
use texmath::formulas::tbn::{encode_normal, normal_from_heights};
use texmath::glam::Vec2;
use texmath::lanes::{Builtins, Exact, IntLanes, Kernel, Lanes, SimdLevel, Vector2, WIDTH};
use texmath::{Format, Texture2d};

use crate::Texture;
use crate::parallel;

table! {
    /// The normals of the first channel of `heights`, where a height of 1 is `height_scale` times the
    /// map's width. A `spherical` map is equirectangular; any other is flat, and tiles.
    pub struct Normals {
        heights: String = String::new(),
        height_scale: f32 = 0.01,
        spherical: bool = false,
    }
}

impl Normals {
    pub fn build(&self, heights: &Texture2d) -> Texture {
        let Self { height_scale, spherical, .. } = *self;
        let (size, channels, simd) =
            (heights.size(), heights.format().channels(), SimdLevel::best());
        let width = size.x as usize;
        // A row twice over, so that the texels to the right need no wrapping.
        let row = |y: u32| {
            let mut values = vec![0.0; width * channels];
            heights.read_row(0, y, &mut values);
            let mut row: Vec<_> =
                values.chunks_exact(channels).map(|texel| texel[0] * height_scale).collect();
            row.extend_from_within(..);
            row.extend([0.0; WIDTH]);
            row
        };

        let mut pixels = vec![0; width * size.y as usize];
        parallel::for_each_row(&mut pixels, width, &|pixels, y| {
            let (mut spacing, mut step, mut below) =
                (Vec2::splat((size.x as f32).recip()), 1, (y + 1) % size.y);
            if spherical {
                // Texels crowd toward the poles, so the difference spans as many as make up one at the equator.
                let circle =
                    Exact.sin_cos(std::f32::consts::PI * (y as f32 + 0.5) / size.y as f32).0;
                step = (circle.recip() as usize).clamp(1, width.div_ceil(2));
                spacing = Vec2::new(spacing.x * circle * step as f32, 0.5 / size.y as f32);
                below = (y + 1).min(size.y - 1);
            }
            simd.run(Row { here: &row(y), below: &row(below), step, spacing, pixels });
        });
        super::from_pixels(size.x, Format::Rgba8, &pixels)
    }
}

struct Row<'a> {
    here: &'a [f32],
    below: &'a [f32],
    step: usize,
    spacing: Vec2,
    pixels: &'a mut [i32],
}

impl Kernel for Row<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let mut packed = [0; WIDTH];
        for (x, pixels) in (0..).step_by(WIDTH).zip(self.pixels.chunks_mut(WIDTH)) {
            let (here, right) = (F::load(&self.here[x..]), F::load(&self.here[x + self.step..]));
            let normal = normal_from_heights(
                here,
                right,
                F::load(&self.below[x..]),
                Vector2::splat(self.spacing),
            );
            let color = encode_normal(normal);
            let rgb =
                to_unorm(color.x, 255) | to_unorm(color.y, 255) << 8 | to_unorm(color.z, 255) << 16;
            (rgb | F::Int::splat(0xff << 24)).store(&mut packed);
            pixels.copy_from_slice(&packed[..pixels.len()]);
        }
    }
}
