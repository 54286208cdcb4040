//! What is averaged in place of a texel's own channels: colours times their alpha, or vectors.

use glam::Vec3;

use crate::formulas::tbn::{encode_normal, normal_from_xy};
use crate::lanes::{Kernel, Lanes, SimdLevel, Vector2, Vector3, WIDTH};
use crate::texture::convert::Planes;
use crate::texture::format::{Channels, Layout, Numeric};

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
            let length = (width as usize).next_multiple_of(WIDTH);
            SimdLevel::best().run(Recolor {
                averaging: self,
                step,
                planes: planes.get_mut().map(|plane| &mut plane[..length]),
            });
        }
    }

    /// The vector that a texel's first three channels stand for.
    #[inline(always)]
    fn decode<F: Lanes>(self, color: Vector3<F>) -> Vector3<F> {
        let is_signed = self.layout.numeric == Numeric::Snorm;
        let normal = if is_signed { color } else { color + color - Vector3::repeat(F::splat(1.0)) };
        if self.layout.count() > 2 {
            normal
        } else {
            normal_from_xy(Vector2::new(normal.x, normal.y))
        }
    }

    /// The channels of the unit normal along a `mean`.
    #[inline(always)]
    fn encode<F: Lanes>(self, mean: Vector3<F>) -> Vector3<F> {
        // Normals that cancel leave a flat surface. Its z is in blue, wherever that lies.
        let flat = if self.layout.channels == Channels::Bgra { Vec3::X } else { Vec3::Z };
        let normal = Vector3::select(
            mean.dot(mean).is_normal_positive(),
            mean.normalize(),
            Vector3::splat(flat),
        );
        if self.layout.numeric == Numeric::Snorm { normal } else { encode_normal(normal) }
    }
}

struct Recolor<'a> {
    averaging: Averaging,
    step: Step,
    planes: [&'a mut [f32]; 4],
}

impl Kernel for Recolor<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        match self.step {
            Step::Enter => {
                self.convert_normals::<F>();
                self.weigh::<F>();
            }
            Step::Leave => {
                self.weigh::<F>();
                self.convert_normals::<F>();
            }
        }
    }
}

impl Recolor<'_> {
    #[inline(always)]
    fn convert_normals<F: Lanes>(&mut self) {
        let [red, green, blue, _] = &mut self.planes;
        let length = if self.averaging.is_normal { red.len() } else { 0 };
        for x in (0..length).step_by(WIDTH) {
            let given = Vector3::new(F::load(&red[x..]), F::load(&green[x..]), F::load(&blue[x..]));
            let converted = match self.step {
                Step::Enter => self.averaging.decode(given),
                Step::Leave => self.averaging.encode(given),
            };
            converted.x.store(&mut red[x..]);
            converted.y.store(&mut green[x..]);
            converted.z.store(&mut blue[x..]);
        }
    }

    /// Multiplies the colours by their alpha, or divides them by it.
    #[inline(always)]
    fn weigh<F: Lanes>(&mut self) {
        let Some(alpha) = self.averaging.weight else { return };
        let (colors, rest) = self.planes.split_at_mut(alpha);
        for x in (0..rest[0].len()).step_by(WIDTH) {
            let alpha = F::load(&rest[0][x..]).max(F::splat(0.0));
            alpha.store(&mut rest[0][x..]);
            let factor = match self.step {
                Step::Enter => alpha + LEAST_WEIGHT,
                Step::Leave => (alpha + LEAST_WEIGHT).recip(),
            };
            for color in &mut *colors {
                (F::load(&color[x..]) * factor).store(&mut color[x..]);
            }
        }
    }
}
