//! What a shader may ask for besides values: corners, varyings for names alone, and working memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use cpuraster::texmath::glam::{Vec4, vec4};
use cpuraster::texmath::lanes::{Lanes, Vector4};
use cpuraster::{
    Context, Draw, Fragment, FragmentBatch, Interpolation, Needs, Shader, Varying, Vertex,
};

use crate::support::*;

/// Paints the x of each corner. Its first varying is only for names, and is NaN. In a new
/// rasterizer no NaN is left over, so one that is read has been interpolated.
struct Corners {
    geometry: Painter<'static>,
    batches: AtomicUsize,
    /// The most batches that one piece of working memory has seen.
    most_reuses: AtomicUsize,
}

impl Corners {
    fn new() -> Self {
        let values = [1.0, 2.0, 3.0, 4.0].map(Vec4::splat).into();
        let geometry = Painter { values, ..Painter::screen(0.5) };
        Self { geometry, batches: 0.into(), most_reuses: 0.into() }
    }
}

impl Shader for Corners {
    fn needs(&self) -> Needs {
        Needs::varyings([
            Varying { is_only_named: true, ..Varying::of(4) },
            Varying { interpolation: Interpolation::Flat, has_corners: true, ..Varying::of(1) },
        ])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        varyings[0] = Vector4::splat(Vec4::NAN);
        self.geometry.vertex(cx, vertex, &mut varyings[1..])
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let ([a, b, c], named) = (fragment.corners(1), fragment.varying(0).x);
        Vector4::new(a.x, b.x, c.x, F::splat(1.0).or_zero(named.equals(named)))
    }

    #[inline(always)]
    fn fragments<F: Lanes>(&self, cx: &mut impl Context<F>, batch: &mut FragmentBatch) {
        let mut uses = batch.take_scratch::<usize>();
        *uses += 1;
        self.batches.fetch_add(1, Ordering::Relaxed);
        self.most_reuses.fetch_max(*uses, Ordering::Relaxed);
        batch.keep_scratch(uses);
        for index in 0..batch.vector_count::<F>() {
            let mut fragment = batch.fragment(index);
            let color = self.fragment(cx, &mut fragment);
            batch.finish(index, &fragment, color);
        }
    }
}

#[test]
fn a_flat_varying_gives_its_corners_and_one_for_names_is_left_out() {
    let frame = render([40, 40], &pass([Draw::new(&Corners::new(), &QUAD)]));
    for pixel in frame.coordinates().filter(|pixel| pixel.x != pixel.y) {
        let expected =
            if pixel.x < pixel.y { vec4(1.0, 2.0, 3.0, 1.0) } else { vec4(1.0, 3.0, 4.0, 1.0) };
        assert_eq!(frame.color(pixel), expected, "at {pixel}");
    }
}

#[test]
fn a_thread_keeps_a_shaders_working_memory_from_batch_to_batch() {
    let (shader, pool) = (Corners::new(), rayon::ThreadPoolBuilder::new().num_threads(1));
    pool.build().unwrap().install(|| render([130, 70], &pass([Draw::new(&shader, &QUAD)])));
    let batches = shader.batches.into_inner();
    assert!(batches > 1);
    assert_eq!(shader.most_reuses.into_inner(), batches);
}
