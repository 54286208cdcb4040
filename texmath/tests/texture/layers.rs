//! Arrays, views and writes. Each must sample as a texture that was made from the same bytes.

use fastrand::Rng;
use texmath::glam::{IVec3, UVec3, Vec3, Vec4};
use texmath::lanes::{Vector3, Vector4};
use texmath::{
    AnyTexture, Cube, D1, D2, D3, Format, Region, Sampler, Texture2d, Texture2dArray,
    TextureCubeArray, ViewDimension,
};

use crate::support::*;

/// Noise in a whole mip chain.
fn noise(rng: &mut Rng, dimension: ViewDimension, size: UVec3, format: Format) -> AnyTexture {
    let is_volume = dimension == ViewDimension::D3;
    let count = if is_volume { size } else { size.with_z(1) }.max_element().ilog2() + 1;
    let level = |level: u32| {
        let half = (size >> level).max(UVec3::ONE);
        random_bytes(
            rng,
            format,
            if is_volume { half } else { half.with_z(size.z) }.element_product(),
        )
    };
    AnyTexture::from_levels(dimension, size, format, &(0..count).map(level).collect::<Vec<_>>())
        .unwrap()
}

/// A texture of its own, from the bytes of `count` slices of `texture` and its levels from `first` on.
fn cut(
    texture: &AnyTexture,
    dimension: ViewDimension,
    first: u32,
    [slice, count]: [u32; 2],
) -> AnyTexture {
    let level = |level| {
        let bytes = texture.level_bytes(level);
        let length = bytes.len() / texture.extent().z as usize;
        bytes[slice as usize * length..][..count as usize * length].to_vec()
    };
    let size = (texture.extent() >> first).max(UVec3::ONE).with_z(count);
    AnyTexture::from_levels(
        dimension,
        size,
        texture.format(),
        &(first..texture.level_count()).map(level).collect::<Vec<_>>(),
    )
    .unwrap()
}

/// `place` gives the point in `actual` for one in `expected`.
fn assert_sample_alike(
    rng: &mut Rng,
    actual: &AnyTexture,
    expected: &AnyTexture,
    place: impl Fn(Vec3) -> Vec4,
) {
    for _ in 0..200 {
        let sampler = Sampler { max_anisotropy: rng.u16(1..4), ..random_border_sampler(rng) };
        let ([point, dx, dy], lod) =
            ([1.5, 0.4, 0.1].map(|reach| random_vector::<D3>(rng, reach)), rng.f32() * 3.0);
        let sample = |texture: &AnyTexture, point: Vec4| {
            let (point, steps) = (Vector4::<f32>::from(point), [dx, dy].map(Vector3::from));
            let colors = [
                texture.sample_lanes(&sampler, point, lod, None),
                texture.sample_bias_lanes(&sampler, point, steps, 0.0, None),
            ];
            (
                colors,
                texture.gather_lanes(&sampler, point, IVec3::ZERO),
                texture.sample_compare_lanes(&sampler, point, lod, 0.5, None),
            )
        };
        assert_eq!(
            sample(actual, place(point)),
            sample(expected, point.extend(0.0)),
            "{actual:?} {sampler:?} {point}"
        );
    }
}

#[test]
fn a_layer_is_rounded_and_clamped_and_samples_as_a_texture_of_its_own() {
    let mut rng = Rng::with_seed(1);
    let flat = noise(&mut rng, ViewDimension::D2Array, UVec3::new(11, 6, 3), Format::Rgba8);
    let cubes = noise(&mut rng, ViewDimension::CubeArray, UVec3::new(5, 5, 18), Format::Rg16Float);
    for (given, layer) in [
        (0.0, 0),
        (0.6, 1),
        (1.5, 2),
        (0.5, 0),
        (9.0, 2),
        (-4.0, 0),
        (f32::NAN, 0),
        (f32::INFINITY, 2),
    ] {
        assert_sample_alike(&mut rng, &flat, &cut(&flat, ViewDimension::D2, 0, [layer, 1]), |at| {
            at.with_z(given).extend(0.0)
        });
        assert_sample_alike(
            &mut rng,
            &cubes,
            &cut(&cubes, ViewDimension::Cube, 0, [6 * layer, 6]),
            |at| at.extend(given),
        );
    }
}

#[test]
fn typed_arrays_take_the_layer_last() {
    let flat = Texture2dArray::new(2, 1, 2, Format::R8Uint, &[1, 2, 3, 4]).unwrap();
    assert_eq!(
        (flat.size(), flat.load_uint([0, 0, 1], 0).x, flat.load([9, 0, 9], 0).x),
        (UVec3::new(2, 1, 2), 3, 4.0)
    );
    assert_eq!(flat.lod([1.0, 0.0, 50.0], [0.0; 3]), 1.0);
    let cubes = TextureCubeArray::new(1, 2, Format::R8Uint, &Vec::from_iter(0..12)).unwrap();
    assert_eq!(
        (cubes.size().y, cubes.sample_level(&Sampler::default(), [0.0, 1.0, 0.0, 1.0], 0.0).x),
        (2, 8.0)
    );
    let (points, mut colors) = ([[0.0, 0.0, -1.0, 0.0], [1.0, 0.0, 0.0, 1.0]], [Vec4::ZERO; 2]);
    cubes.sample_slice(&Sampler::default(), &points, 0.0, &mut colors).unwrap();
    assert_eq!(colors.map(|color| color.x), [5.0, 6.0]);
}

#[test]
fn the_mips_of_layers_do_not_mix() {
    let array = Texture2dArray::new(2, 3, 2, Format::R8, &[[10; 6], [200; 6]].concat()).unwrap();
    assert_eq!(array.with_mipmaps().level_bytes(1), [10, 200]);
}

#[test]
fn a_view_samples_as_its_own_bytes_do() {
    use ViewDimension::{Cube, CubeArray, D2, D2Array};
    let mut rng = Rng::with_seed(2);
    for from in [D2Array, CubeArray] {
        let whole = noise(&mut rng, from, UVec3::new(13, 13, 18), Format::Rgba8Srgb);
        for (to, slice, count) in
            [(D2, 7, 1), (D2Array, 2, 5), (Cube, 6, 6), (Cube, 3, 6), (CubeArray, 6, 12)]
        {
            for first in 0..4 {
                let (view, expected) = (
                    whole.view(to, first.., slice..slice + count).unwrap(),
                    cut(&whole, to, first, [slice, count]),
                );
                assert_sample_alike(&mut rng, &view, &expected, |at| at.extend(0.0));
                assert_eq!(view.level_bytes(0), expected.level_bytes(0));
                let taps = |texture: &AnyTexture| {
                    texture.taps(
                        &Sampler::TRILINEAR_REPEAT,
                        Vec3::new(0.99, 0.02, 1.0),
                        0.5,
                        Vec3::ZERO,
                    )
                };
                assert_eq!(taps(&view), taps(&expected));
            }
        }
    }
}

#[test]
fn a_view_shares_texels_until_it_is_changed() {
    let array = Texture2dArray::new(4, 1, 2, Format::R8, &[0, 0, 0, 0, 10, 20, 30, 40])
        .unwrap()
        .with_mipmaps();
    let later: Texture2dArray = array.view(1.., ..).unwrap();
    let mut layer: Texture2d = later.view(..1, 1..).unwrap();
    assert_eq!(AnyTexture::from(&layer).viewed(), Some(((&array).into(), 1, 1)));
    assert_eq!(layer.clone().with_mipmaps().level_bytes(1), [25]);
    layer.store([0, 0, 0], 0, Vec4::ONE).unwrap();
    assert_eq!((layer.level_bytes(0), array.level_bytes(1)), (vec![255, 35], vec![0, 0, 15, 35]));
}

#[test]
fn what_is_written_samples_as_if_it_had_always_been_there() {
    use ViewDimension::{Cube, CubeArray, D1, D2, D2Array, D3};
    let mut rng = Rng::with_seed(3);
    let shapes = [
        (D1, [9, 1, 1]),
        (D2, [7, 5, 1]),
        (D3, [5, 4, 6]),
        (D2Array, [6, 5, 3]),
        (Cube, [5, 5, 6]),
        (CubeArray, [4, 4, 12]),
    ];
    for (dimension, size) in shapes.into_iter().cycle().take(60) {
        let mut texture = noise(&mut rng, dimension, size.into(), Format::Rgba8);
        let (before, level) = (texture.clone(), rng.u32(..2));
        let mut levels: Vec<_> =
            (0..texture.level_count()).map(|level| texture.level_bytes(level)).collect();
        let half = (UVec3::from(size) >> level).max(UVec3::ONE);
        let extent = if dimension == D3 { half } else { half.with_z(size[2]) };
        let origin = extent.map(|side| rng.u32(..side));
        let region =
            Region { level, origin, size: (extent - origin).map(|room| rng.u32(1..=room)) };
        let (row_bytes, rows) = (4 * region.size.x as usize, region.size.y * region.size.z);
        let bytes = random_bytes(&mut rng, Format::Rgba8, (region.size.x + 1) * rows);
        for (index, row) in (0..).zip(bytes.chunks(row_bytes + 4)) {
            let at = origin + UVec3::new(0, index % region.size.y, index / region.size.y);
            let start = 4 * ((at.z * extent.y + at.y) * extent.x + at.x) as usize;
            levels[level as usize][start..][..row_bytes].copy_from_slice(&row[..row_bytes]);
        }
        texture.write(region, &bytes, row_bytes + 4).unwrap();
        let expected =
            AnyTexture::from_levels(dimension, size.into(), Format::Rgba8, &levels).unwrap();
        assert_sample_alike(&mut rng, &texture, &expected, |at| at.extend(0.0));
        assert_ne!(before.level_bytes(level), texture.level_bytes(level));
    }
}

#[test]
fn an_opaque_texture_can_be_made_clear() {
    let mut texture = Texture2d::new(3, 3, Format::Rgba8, &[255; 36]).unwrap();
    texture.store([1, 1, 0], 0, Vec4::X).unwrap();
    assert_eq!(texture.load([1, 1], 0), Vec4::X);
}

#[test]
fn errors_name_what_is_wrong() {
    let mut array = Texture2dArray::new(2, 1, 6, Format::R8, &[0; 12]).unwrap();
    let texel = Region { level: 0, origin: UVec3::ZERO, size: UVec3::ONE };
    let errors = [
        (array.view::<D2>(.., ..).err(), "a D2 texture has one layer, not a size of [2, 1, 6]"),
        (array.view::<Cube>(.., ..).err(), "six square faces"),
        (array.view::<D2>(1.., ..1).err(), "levels 0..1, not 1..1"),
        (array.view::<D2>(.., 6..=u32::MAX).err(), "layers 0..6, not 6..4294967295"),
        (array.view::<D1>(.., ..1).err(), "a D2Array texture cannot be taken as a D1 one"),
        (array.reinterpret(Format::Rg8).err(), "cannot be taken as Rg8"),
        (array.write(Region { level: 1, ..texel }, &[0], 1).err(), "no level 1"),
        (
            array.write(Region { origin: UVec3::MAX, ..texel }, &[0], 1).err(),
            "not inside a level of [2, 1, 6]",
        ),
        (array.write(texel, &[], 1).err(), "has length 0"),
        (array.store([2, 0, 0], 0, Vec4::ONE).err(), "from [2, 0, 0] are not inside"),
        (Texture2dArray::new(1, 1, 0, Format::R8, &[]).err(), "number of layers is 1 to 16384"),
        (
            TextureCubeArray::new(1, u32::MAX, Format::R8, &[]).err(),
            "number of layers is 1 to 16384",
        ),
    ];
    for (error, expected) in errors {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
