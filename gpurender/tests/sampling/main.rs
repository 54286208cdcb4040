//! texmath's sampler against the adapter's own.

mod blocks;
mod depth;
mod support;

use fastrand::Rng;
use gpurender::wgpu;
use support::*;
use texmath::glam::{IVec2, IVec3, Vec2, Vec3, Vec4};
use texmath::{
    AddressMode, BorderColor, Cube, CubeArray, D2, D2Array, D3, Filter, Format, SampleType,
    Sampler, Texture, Texture2d, ViewDimension,
};

/// Drivers approximate log₂ by a line between powers of two, which is up to 0.086 low, and keep
/// as few as 6 bits of the result.
const LEVEL_OF_DETAIL: f32 = 0.086 + 1.0 / 64.0;

const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];
const MODES: [AddressMode; 3] = [AddressMode::Clamp, AddressMode::Repeat, AddressMode::Mirror];

/// One of 24 samplers, which put every address mode on every axis with every choice of filters.
fn sampler(index: usize) -> Sampler {
    let (filter, mode) =
        (|bit: usize| FILTERS[index >> bit & 1], |axis: usize| MODES[(index + axis) % 3]);
    let mut sampler = Sampler::default();
    [sampler.mag_filter, sampler.min_filter, sampler.mip_filter] = [0, 1, 2].map(filter);
    [sampler.address_u, sampler.address_v, sampler.address_w] = [0, 1, 2].map(mode);
    sampler
}

fn check_level<D: Kind>(rng: &mut Rng, format: Format, sampler: Sampler) {
    let (texture, points) = (texture::<D>(format, |_| rng.f32()), points::<D>(rng));
    let theirs =
        on_gpu(&GPU, &texture, Some(&sampler), &points, "textureSampleLevel(t, s, AT, p.w)");
    let ours = |p: Vec4| texture.sample_level(&sampler, D::point(p.truncate()), p.w);
    assert_agree(&points, theirs, ours, tolerance::<D>(format, &sampler), (&texture, sampler));
}

/// A device that cannot filter `f32` has those formats checked by `every_format_loads` alone.
fn every_filterable_format<D: Kind>() {
    let mut rng = Rng::with_seed(1);
    let formats: Vec<_> = formats(&[SampleType::Float]).filter(|&it| is_filterable(it)).collect();
    assert!(formats.len() >= 23, "WebGPU can filter every 8-bit, packed and f16 format");
    for (index, format) in formats.into_iter().enumerate() {
        check_level::<D>(&mut rng, format, sampler(7 + 8 * index));
    }
}
for_each_dimension!(every_filterable_format);

fn every_filter_and_address_mode<D: Kind>() {
    let mut rng = Rng::with_seed(2);
    for index in 0..24 {
        // Drivers take one path for bytes and another for floats.
        check_level::<D>(
            &mut rng,
            [Format::Rgba16Float, Format::Rgba8][index / 8 % 2],
            sampler(index),
        );
    }
    let clamped =
        Sampler { lod_min: 0.25, lod_max: 1.25, mag_filter: Filter::Nearest, ..sampler(7) };
    check_level::<D>(&mut rng, Format::Rgba16Float, clamped);
}
for_each_dimension!(every_filter_and_address_mode);

#[test]
fn every_format_loads() {
    let (gpu, mut rng) = (&*GPU, Rng::with_seed(3));
    for format in formats(&[SampleType::Float]) {
        let least = if format.is_signed() { -1.0 } else { 0.0 };
        let volume = texture::<D3>(format, |_| least + rng.f32() * (1.0 - least));
        let points = texels(&mut rng, &volume);
        let theirs = on_gpu(gpu, &volume, None, &points, "textureLoad(t, vec3i(p.xyz), i32(p.w))");
        let ours = |p: Vec4| volume.load(p.truncate().as_ivec3(), p.w as u32);
        assert_agree(&points, theirs, ours, tolerance::<D3>(format, &sampler(0)), format);
    }
}

#[test]
fn integers_load_exactly() {
    let mut rng = Rng::with_seed(8);
    for format in formats(&[SampleType::Uint, SampleType::Sint]) {
        let noise = |_, extent: texmath::glam::UVec3| {
            (0..extent.element_product() as usize * format.bytes_per_texel())
                .map(|_| rng.u8(..))
                .collect()
        };
        let layers = of_bytes::<D2Array>(format, D2Array::SIZE, noise);
        let points = texels(&mut rng, &layers);
        let theirs =
            on_gpu(&GPU, &layers, None, &points, "textureLoad(t, vec2i(p.xy), i32(p.z), i32(p.w))");
        // WebGPU leaves a stencil's other channels open.
        let count = if format.has_stencil() { 1 } else { 4 };
        for (p, theirs) in points.iter().zip(theirs) {
            let ours = layers.load_uint(p.truncate().as_ivec3(), p.w as u32).to_array();
            assert_eq!(
                ours[..count],
                theirs.to_array().map(f32::to_bits)[..count],
                "{format:?} at {p}"
            );
        }
    }
}

fn border_colours<D: Kind>() {
    if is_gl() {
        let refused =
            GPU.checked(|| Ok(GPU.sampler(&Sampler::new(Filter::Linear, AddressMode::Border))));
        return assert!(refused.unwrap_err().to_string().contains("CLAMP_TO_BORDER"));
    }
    let mut rng = Rng::with_seed(9);
    let colors =
        [BorderColor::TransparentBlack, BorderColor::OpaqueBlack, BorderColor::OpaqueWhite];
    for index in 0..12 {
        let mut sampler = Sampler {
            border_color: colors[index % 3],
            address_u: AddressMode::Border,
            ..sampler([0, 7][index / 6])
        };
        if index % 2 == 0 {
            (sampler.address_v, sampler.address_w) = (AddressMode::Border, AddressMode::Border);
        }
        check_level::<D>(&mut rng, [Format::Rgba16Float, Format::R8][index / 3 % 2], sampler);
    }
}
for_each_dimension!(border_colours: d1 = D1, d2 = D2, d3 = D3, d2_array = D2Array);

#[test]
fn a_view_is_the_adapters_view() {
    let (mut rng, format) = (Rng::with_seed(10), Format::Rgba16Float);
    let layers = texture::<D2Array>(format, |_| rng.f32());
    let first = u32::from(!is_gl());
    let descriptor = wgpu::TextureViewDescriptor {
        base_mip_level: 1,
        base_array_layer: first,
        ..Default::default()
    };
    let (theirs, points) = (
        GPU.texture(&layers).unwrap().texture().create_view(&descriptor),
        points::<D2Array>(&mut rng),
    );
    let theirs = through_view::<D2Array>(
        &GPU,
        (&theirs, format),
        Some(&sampler(7)),
        &points,
        "textureSampleLevel(t, s, AT, p.w)",
    );
    let view = layers.view::<D2Array>(1.., first..).unwrap();
    let ours = |p: Vec4| view.sample_level(&sampler(7), D2Array::point(p.truncate()), p.w);
    assert_agree(&points, theirs, ours, tolerance::<D2Array>(format, &sampler(7)), &view);
}

#[test]
fn offsets_are_in_texels_of_each_level() {
    let (mut rng, format) = (Rng::with_seed(4), Format::Rgba16Float);
    let (flat, volume) =
        (texture::<D2>(format, |_| rng.f32()), texture::<D3>(format, |_| rng.f32()));
    // No sampler here blends levels: SwiftShader moves the second level twice.
    for sampler in [0, 8, 16, 3, 11, 19].map(sampler) {
        let points = points::<D2>(&mut rng);
        let call = "textureSampleLevel(t, s, AT, p.w, vec2i(-8, 7))";
        let ours = |p: Vec4| flat.sample_level_offset(&sampler, [p.x, p.y], p.w, [-8, 7]);
        let theirs = on_gpu(&GPU, &flat, Some(&sampler), &points, call);
        assert_agree(&points, theirs, ours, tolerance::<D2>(format, &sampler), sampler);

        let (points, offset) = (self::points::<D3>(&mut rng), IVec3::new(1, -3, 2));
        let call = "textureSampleLevel(t, s, AT, p.w, vec3i(1, -3, 2))";
        let ours = |p: Vec4| volume.sample_level_offset(&sampler, p.truncate(), p.w, offset);
        let theirs = on_gpu(&GPU, &volume, Some(&sampler), &points, call);
        assert_agree(&points, theirs, ours, tolerance::<D3>(format, &sampler), sampler);
    }
}

#[test]
fn gather_takes_the_same_texels_in_the_same_order() {
    let (mut rng, format) = (Rng::with_seed(5), Format::Rgba16Float);
    let green = |texels: [Vec4; 4]| Vec4::from(texels.map(|texel| texel.y));
    let (flat, points) = (texture::<D2>(format, |_| rng.f32()), points::<D2>(&mut rng));
    for sampler in [7, 15, 23].map(sampler) {
        let theirs = on_gpu(
            &GPU,
            &flat,
            Some(&sampler),
            &points,
            "textureGather(1, t, s, AT, vec2i(2, -1))",
        );
        let ours = |p: Vec4| green(flat.gather(&sampler, [p.x, p.y], IVec2::new(2, -1)));
        assert_agree(&points, theirs, ours, UNFILTERED, sampler);
    }
    let (cube, points) = (texture::<Cube>(format, |_| rng.f32()), self::points::<Cube>(&mut rng));
    let theirs = on_gpu(&GPU, &cube, Some(&sampler(7)), &points, "textureGather(1, t, s, AT)");
    assert_agree(&points, theirs, |p| green(cube.gather(p.truncate())), UNFILTERED, "cube");

    let cubes = texture::<CubeArray>(format, |_| rng.f32());
    let theirs = on_gpu(&GPU, &cubes, Some(&sampler(7)), &points, "textureGather(1, t, s, AT)");
    assert_agree(
        &points,
        theirs,
        |p| green(cubes.gather(CubeArray::point(p.truncate()))),
        UNFILTERED,
        "cubes",
    );
    let (layers, points) =
        (texture::<D2Array>(format, |_| rng.f32()), self::points::<D2Array>(&mut rng));
    let theirs = on_gpu(&GPU, &layers, Some(&sampler(7)), &points, "textureGather(1, t, s, AT)");
    let ours = |p: Vec4| green(layers.gather(&sampler(7), D2Array::point(p.truncate()), [0, 0]));
    assert_agree(&points, theirs, ours, UNFILTERED, "layers");
}

/// A texture whose colour is half of the level of detail.
fn level_ramp<D: Kind>() -> Texture<D> {
    texture(Format::R16Float, |level| level as f32 / 2.0)
}

/// The same point in each pixel of a quad, since a driver may choose one level for all four.
fn by_quad(point: impl FnMut() -> Vec4) -> Vec<Vec4> {
    let quads: Vec<_> = std::iter::repeat_with(point).take(POINTS / 4).collect();
    (0..POINTS).map(|index| quads[index / 32 * 8 + index % 16 / 2]).collect()
}

/// Steps are along one axis of the texture, where every allowed measure of a footprint agrees.
fn gradients_choose_the_level<D: Kind>() {
    let (ramp, sampler, mut rng) =
        (level_ramp::<D>(), Sampler::TRILINEAR_REPEAT, Rng::with_seed(6));
    let points =
        by_quad(|| Vec4::new(rng.f32() - 0.5, rng.f32() - 0.5, -0.6 - rng.f32(), rng.f32() / 2.0));
    let is_flat = D::VIEW_DIMENSION != ViewDimension::D3 && !D::VIEW_DIMENSION.is_cube();
    let [dx, dy] = if is_flat {
        ["vec2f(p.w, 0.0)", "vec2f(0.0, 0.01)"]
    } else {
        ["vec3f(p.w, 0.0, 0.0)", "vec3f(0.0, 0.01, 0.0)"]
    };
    let call = format!("textureSampleGrad(t, s, AT, {dx}, {dy})");
    let ours = |p: Vec4| {
        let [point, dx, dy] = [p.truncate(), Vec3::X * p.w, Vec3::Y * 0.01].map(D::point);
        ramp.sample_grad(&sampler, point, dx, dy)
    };
    let theirs = on_gpu(&GPU, &ramp, Some(&sampler), &points, &call);
    assert_agree(&points, theirs, ours, LEVEL_OF_DETAIL / 2.0, &ramp);
}
for_each_dimension!(gradients_choose_the_level);

#[test]
fn bias_is_added_before_the_clamps() {
    let (ramp, sampler) =
        (level_ramp::<D2>(), Sampler { lod_max: 1.5, ..Sampler::TRILINEAR_REPEAT });
    let mut rng = Rng::with_seed(7);
    let points = by_quad(|| Vec4::W * (rng.f32() * 4.0 - 2.0));
    let call = "textureSampleBias(t, s, position.xy * 0.15, p.w)";
    let ours =
        |p: Vec4| ramp.sample_bias(&sampler, Vec2::ZERO, [Vec2::X * 0.15, Vec2::Y * 0.15], p.w);
    let theirs = on_gpu(&GPU, &ramp, Some(&sampler), &points, call);
    assert_agree(&points, theirs, ours, LEVEL_OF_DETAIL / 2.0, sampler);
}

/// No specification fixes the scheme, so this asks only that both keep the stripes, or both lose them.
#[test]
fn anisotropy_keeps_the_same_stripes() {
    // Stripes are four pixels high, and a pixel is 16 times as wide as it is high.
    let stripe = |index: usize| (index / 64 % 2) as f32;
    let texels: Vec<_> = (0..64 * 64).map(|index| stripe(index / 16)).collect();
    let texture = Texture2d::from_linear(64, 64, Format::R16Float, &texels).unwrap().with_mipmaps();
    let row = |index: usize| ((index / 16) as f32 + 0.5) / 16.0;
    let points: Vec<_> =
        (0..POINTS).map(|i| Vec4::new((i % 16) as f32, row(i), 0.0, 0.0)).collect();
    let keeps_stripes = |colors: Vec<Vec4>| {
        let agreement = |(index, color): (usize, &Vec4)| (color.x - 0.5) / (stripe(index) - 0.5);
        colors.iter().enumerate().map(agreement).sum::<f32>() / POINTS as f32 > 0.5
    };
    for max_anisotropy in [1, 16] {
        let sampler = Sampler { max_anisotropy, ..Sampler::TRILINEAR_REPEAT };
        // Mesa 22.3 filters by the quad's own gradients, even where it is given others.
        let theirs = on_gpu(&GPU, &texture, Some(&sampler), &points, "textureSample(t, s, AT)");
        let ours = |p: &Vec4| texture.sample_grad(&sampler, [p.x, p.y], [1.0, 0.0], [0.0, 0.0625]);
        let ours = points.iter().map(ours).collect();
        assert_eq!([theirs, ours].map(keeps_stripes), [max_anisotropy == 16; 2]);
    }
}

#[test]
fn a_volume_past_the_adapters_limit_is_an_error() {
    let width = GPU.device.limits().max_texture_dimension_3d + 1;
    let bytes = vec![0; width as usize];
    // Where the adapter's limit is past texmath's, that one is the error.
    let message = match Texture::<D3>::new(width, 1, 1, Format::R8, &bytes) {
        Ok(volume) => GPU.texture(&volume).unwrap_err().to_string(),
        Err(error) => error.to_string(),
    };
    assert!(message.contains(&width.to_string()), "{message}");
}
