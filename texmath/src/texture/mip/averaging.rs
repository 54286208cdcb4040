//! What is averaged in place of a texel's own channels: colours times their alpha, or vectors.

use crate::formulas::tbn::{encode_normal, normal_from_xy};
use crate::lanes::{Kernel, Lanes, SimdLevel, Vector2, Vector3, WIDTH};
use crate::texture::convert::Planes;
use crate::texture::format::{Layout, Numeric};

/// A clear texel's weight: too little to show beside any other, yet clear ones keep their colour.
const LEAST_WEIGHT: f32 = 1.0 / (1_u64 << 40) as f32;

#[derive(Clone, Copy)]
pub struct Averaging {
    pub layout: Layout,
    /// The channel that weights the others.
    pub weight: Option<usize>,
    pub is_normal: bool,
}

#[derive(Clone, Copy)]
pub enum Step {
    /// From colours to what is averaged.
    Enter,
    /// From means to colours.
    Leave,
}

impl Averaging {
    pub fn is_plain(self) -> bool {
        self.weight.is_none() && !self.is_normal
    }

    /// A normal of two channels gains its third.
    pub fn planes(self) -> usize {
        self.layout.count().max(if self.is_normal { 3 } else { 0 })
    }

    pub fn run(self, step: Step, planes: &mut Planes, width: u32) {
        if !self.is_plain() {
            SimdLevel::best().run(Recolor { averaging: self, step, planes, width });
        }
    }

    #[inline(always)]
    fn enter<F: Lanes>(self, mut texel: [F; 4]) -> [F; 4] {
        if self.is_normal {
            let [x, y, z, alpha] = texel;
            let (color, one) = (Vector3::new(x, y, z), Vector3::repeat(F::splat(1.0)));
            let normal =
                if self.layout.numeric == Numeric::Snorm { color } else { color + color - one };
            let has_z = self.layout.count() > 2;
            texel = if has_z { normal } else { normal_from_xy(Vector2::new(normal.x, normal.y)) }
                .extend(alpha)
                .to_array();
        }
        if let Some(alpha) = self.weight {
            texel[alpha] = texel[alpha].max(F::splat(0.0));
            for channel in 0..alpha {
                texel[channel] = texel[channel] * (texel[alpha] + LEAST_WEIGHT);
            }
        }
        texel
    }

    #[inline(always)]
    fn leave<F: Lanes>(self, mut mean: [F; 4]) -> [F; 4] {
        if let Some(alpha) = self.weight {
            for channel in 0..alpha {
                mean[channel] = mean[channel] / (mean[alpha] + LEAST_WEIGHT);
            }
        }
        if self.is_normal {
            // Normals that cancel leave a flat surface. Its z is in blue, wherever that lies.
            let (sum, is_reversed) =
                (Vector3::new(mean[0], mean[1], mean[2]), self.layout.channels.sources()[0] == 2);
            let flat = Vector3::splat(if is_reversed { glam::Vec3::X } else { glam::Vec3::Z });
            let normal = Vector3::select(sum.dot(sum).is_normal_positive(), sum.normalize(), flat);
            let color =
                if self.layout.numeric == Numeric::Snorm { normal } else { encode_normal(normal) };
            mean = color.extend(mean[3]).to_array();
        }
        mean
    }
}

struct Recolor<'a> {
    averaging: Averaging,
    step: Step,
    planes: &'a mut Planes,
    width: u32,
}

impl Kernel for Recolor<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let mut planes = self.planes.get_mut();
        for x in (0..self.width as usize).step_by(WIDTH) {
            let mut texel = [F::splat(0.0); 4];
            for (value, plane) in texel.iter_mut().zip(&planes) {
                *value = F::load(&plane[x..]);
            }
            let texel = match self.step {
                Step::Enter => self.averaging.enter(texel),
                Step::Leave => self.averaging.leave(texel),
            };
            for (value, plane) in texel.into_iter().zip(&mut planes) {
                value.store(&mut plane[x..]);
            }
        }
    }
}
