//! Depth and stencil formats, and comparison.

use fastrand::Rng;
use gpurender::wgpu;
use texmath::glam::{Vec2, Vec4};
use texmath::raster::Compare;
use texmath::{
    AddressMode, BorderColor, Cube, D2, D2Array, Filter, Format, SampleType, Sampler, Texture,
};

use crate::support::*;

const TESTS: [Compare; 8] = {
    use Compare::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};

fn depth_formats() -> Vec<Format> {
    let has_both = GPU.device.features().contains(wgpu::Features::DEPTH32FLOAT_STENCIL8);
    formats(&[SampleType::Depth])
        .filter(|&format| has_both || format != Format::Depth32FloatStencil8)
        .collect()
}

/// Eighths, so that a reference can equal one, or be far from all.
fn depths<D: Kind>(rng: &mut Rng, format: Format) -> Texture<D> {
    texture(format, |_| f32::from(rng.u8(..=8)) / 8.0)
}

/// Points with a reference in w. It equals a depth only if `format` holds those exactly.
fn with_references<D: Kind>(rng: &mut Rng, format: Format) -> Vec<Vec4> {
    let (points, is_exact) = (points::<D>(rng), format == Format::Depth32Float);
    points
        .into_iter()
        .map(|p| {
            p.with_w(f32::from(rng.u8(..8)) / 8.0 + if is_exact && rng.bool() { 0.0 } else { 0.06 })
        })
        .collect()
}

#[test]
fn every_depth_and_stencil_loads() {
    let mut rng = Rng::with_seed(1);
    for format in depth_formats() {
        let mut index = 0;
        let layers = texture::<D2Array>(format, |_| {
            index += 1;
            if format.has_stencil() && index % 2 == 0 { rng.u8(..).into() } else { rng.f32() }
        });
        let (points, call) =
            (texels(&mut rng, &layers), "textureLoad(t, vec2i(p.xy), i32(p.z), i32(p.w)).xxxx");
        let red = |texture: &Texture<D2Array>, p: Vec4| {
            Vec4::splat(texture.load(p.truncate().as_ivec3(), p.w as u32).x)
        };
        // `Depth24Plus` may be 24 bits of unorm.
        assert_agree(
            &points,
            on_gpu(&GPU, &layers, None, &points, call),
            |p| red(&layers, p),
            f32::EPSILON,
            format,
        );
        if format.has_stencil() {
            let descriptor = wgpu::TextureViewDescriptor {
                aspect: wgpu::TextureAspect::StencilOnly,
                ..Default::default()
            };
            let (view, stencil) = (
                GPU.texture(&layers).unwrap().texture().create_view(&descriptor),
                layers.to_format(Format::Stencil8).unwrap(),
            );
            let theirs = through_view::<D2Array>(
                &GPU,
                (&view, Format::Stencil8),
                None,
                &points,
                &format!("vec4f({call})"),
            );
            assert_agree(&points, theirs, |p| red(&stencil, p), 0.0, format);
        }
    }
}

fn comparisons_are_filtered<D: Kind>() {
    let mut rng = Rng::with_seed(2);
    let cases = depth_formats()
        .into_iter()
        .map(|format| (format, Compare::Less))
        .chain(TESTS.map(|test| (Format::Depth32Float, test)));
    for (index, (format, test)) in cases.enumerate() {
        let address = [AddressMode::Clamp, AddressMode::Repeat, AddressMode::Border]
            [index % if is_gl() { 2 } else { 3 }];
        let filter = if index % 4 == 3 { Filter::Nearest } else { Filter::Linear };
        let sampler = Sampler {
            compare: Some(test),
            border_color: BorderColor::OpaqueWhite,
            ..Sampler::new(filter, address)
        };
        let (texture, points) =
            (depths::<D>(&mut rng, format), with_references::<D>(&mut rng, format));
        let theirs = on_gpu(
            &GPU,
            &texture,
            Some(&sampler),
            &points,
            "vec4f(textureSampleCompareLevel(t, s, AT, p.w))",
        );
        let ours =
            |p: Vec4| Vec4::splat(texture.sample_compare(&sampler, D::point(p.truncate()), p.w));
        assert_agree(&points, theirs, ours, tolerance::<D>(format, &sampler), (&texture, sampler));
    }
}
for_each_dimension!(comparisons_are_filtered: d2 = D2, cube = Cube, d2_array = D2Array, cube_array = CubeArray);

#[test]
fn a_comparison_takes_the_level_of_its_gradients() {
    let (mut rng, format) = (Rng::with_seed(3), Format::Depth32Float);
    let sampler = Sampler {
        compare: Some(Compare::Greater),
        mip_filter: Filter::Nearest,
        ..Sampler::TRILINEAR_REPEAT
    };
    let (texture, step) = (depths::<D2>(&mut rng, format), 0.15625);
    let pixel = |index: usize| Vec2::new((index % 16) as f32, (index / 16) as f32) + 0.5;
    let points: Vec<_> =
        (0..POINTS).map(|index| (pixel(index) * step).extend(0.0).extend(rng.f32())).collect();
    let theirs = on_gpu(
        &GPU,
        &texture,
        Some(&sampler),
        &points,
        "vec4f(textureSampleCompare(t, s, AT, p.w))",
    );
    let ours = |p: Vec4| {
        Vec4::splat(texture.sample_compare_grad(
            &sampler,
            [p.x, p.y],
            [[step, 0.0], [0.0, step]],
            p.w,
        ))
    };
    assert_agree(&points, theirs, ours, tolerance::<D2>(format, &sampler), sampler);
}

#[test]
fn a_gather_compares_the_same_texels() {
    let (mut rng, format) = (Rng::with_seed(4), Format::Depth32Float);
    for test in TESTS {
        let sampler = Sampler { compare: Some(test), ..Sampler::TRILINEAR_REPEAT };
        let (layers, points) =
            (depths::<D2Array>(&mut rng, format), with_references::<D2Array>(&mut rng, format));
        let theirs = on_gpu(
            &GPU,
            &layers,
            Some(&sampler),
            &points,
            "textureGatherCompare(t, s, AT, p.w, vec2i(1, -2))",
        );
        let ours =
            |p: Vec4| layers.gather_compare(&sampler, D2Array::point(p.truncate()), p.w, [1, -2]);
        assert_agree(&points, theirs, ours, 0.0, sampler);

        let (cube, points) =
            (depths::<Cube>(&mut rng, format), with_references::<Cube>(&mut rng, format));
        let theirs =
            on_gpu(&GPU, &cube, Some(&sampler), &points, "textureGatherCompare(t, s, AT, p.w)");
        assert_agree(
            &points,
            theirs,
            |p| cube.gather_compare(&sampler, p.truncate(), p.w),
            0.0,
            sampler,
        );
    }
}
