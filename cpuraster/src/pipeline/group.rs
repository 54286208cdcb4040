//! Interpolating a group of packets, in spans that have the same primitives.

use texmath::glam::Vec2;
use texmath::lanes::{IntLanes, Lanes, Vector2};

use super::interpolate::Interpolator;
use super::packet::{Mixed, Packet};
use super::primitive_ids::{Few, Many, One, Primitives};
use super::span::Span;
use crate::frame::block::{self, Block, LANE_X, LANE_Y};
use crate::shader::inputs::{GROUP, Inputs};

/// What one draw's packets in one tile are interpolated from.
#[derive(Clone, Copy)]
pub struct Groups<'a> {
    pub interpolator: Interpolator<'a>,
    pub primitives: Primitives<'a>,
    /// Those of the packets' queue.
    pub ids: &'a [Block<i32>],
    /// The tile's first pixel, moved as far as the shaded point is from a pixel's centre.
    pub origin: Vec2,
}

impl<'a> Groups<'a> {
    /// Fills in a vector of `inputs` for each of up to a group of `packets`.
    #[inline(always)]
    pub fn interpolate<F: Lanes>(self, inputs: &mut Inputs, packets: &[Packet]) {
        let Self { interpolator, primitives, origin, ids } = self;
        inputs.points.set_lane_pixel(block::lane_pixels::<F>() + Vector2::splat(origin));
        for (pixel, packet) in inputs.points.blocks.iter_mut().zip(packets) {
            *pixel = block::ORIGINS[usize::from(packet.block)];
        }

        inputs.points.uniform = 0;
        // Every span is located before any is blended, so that neither step waits for the other.
        let (mut located, mut count, mut start) = ([(0, 0); GROUP], 0, 0);
        while let Some(&Packet { id, mixed, .. }) = packets.get(start) {
            let mut end = start + 1;
            if let Some(few) = self.few(mixed) {
                if primitives.is_large() {
                    few.prefetch(interpolator.needs.varyings.len());
                }
                interpolator.locate(inputs, &span::<F>(start, end), &few);
            } else if let Some(Mixed { index, .. }) = mixed {
                // Its interpolants are dear to gather, so it is blended while they are at hand.
                let many = Many::new(primitives, F::Int::load(&ids[index as usize].0));
                interpolator.locate(inputs, &span::<F>(start, end), &many);
                interpolator.blend(inputs, &span::<F>(start, end), &many);
                start = end;
                continue;
            } else {
                let is_alike = |next: &&Packet| next.id == id && next.mixed.is_none();
                end += packets[end..].iter().take_while(is_alike).count();
                let one = One::new(primitives, id);
                if end - start == packets.len() {
                    inputs.points.uniform = interpolator.constants::<F>(&one);
                }
                interpolator.locate(inputs, &span::<F>(start, end), &one);
            }
            (located[count % GROUP], count, start) = ((start as u8, end as u8), count + 1, end);
        }
        for &(start, end) in &located[..count] {
            let (start, Packet { id, mixed, .. }) = (start.into(), packets[usize::from(start)]);
            match self.few(mixed) {
                Some(few) => interpolator.blend(inputs, &span::<F>(start, start + 1), &few),
                None => interpolator.blend(
                    inputs,
                    &span::<F>(start, end.into()),
                    &One::new(primitives, id),
                ),
            }
        }
    }

    #[inline(always)]
    fn few(&self, mixed: Option<Mixed>) -> Option<Few<'a>> {
        let Mixed { index, firsts } = mixed?;
        Few::new(self.primitives, &self.ids[index as usize].0, firsts)
    }
}

#[inline(always)]
fn span<F: Lanes>(start: usize, end: usize) -> Span<'static, F> {
    let (x, y, odd) = (F::Int::load(&LANE_X), F::Int::load(&LANE_Y), F::Int::splat(1));
    let in_quad = Vector2::new(F::from_int(x & odd), F::from_int(y & odd));
    Span { vectors: start..end, in_quad, perturbation: None }
}
