//! KTX2, DDS and Basis files: other people's, our own of every shape, and damaged ones.

use fastrand::Rng;
use texmath::glam::{UVec3, Vec4};
use texmath::{
    ColorSpace, Container, ContainerError, CubeFace, Format, Sampler, Texture2d, Texture2dArray,
    TextureCube, ViewDimension,
};

macro_rules! file {
    ($name:literal) => {
        include_bytes!(concat!("files/", $name)).as_slice()
    };
}

/// One picture, as Pillow and Binomial's `basisu` wrote it, with the mean loss of each encoder in steps.
const BADGES: [(&[u8], Format, u32, f32); 5] = [
    (file!("rgba.dds"), Format::Bgra8, 1, 0.0),
    (file!("dxt5.dds"), Format::Bc3, 1, 16.0),
    (file!("etc1s.ktx2"), Format::Rgba8Srgb, 5, 16.0),
    (file!("uastc-zstd.ktx2"), Format::Rgba8, 5, 12.0),
    (file!("uastc.basis"), Format::Rgba8Srgb, 5, 12.0),
];

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `shape` is the width, height, depth, layers and faces. Each level has its inflated length.
fn ktx2(vk_format: u32, shape: [u32; 5], scheme: u32, levels: &[(Vec<u8>, usize)]) -> Vec<u8> {
    let mut file = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    file.extend(words(
        &[&[vk_format, 1][..], &shape, &[levels.len() as u32, scheme], &[0; 8]].concat(),
    ));
    let mut start = 80 + 24 * levels.len() as u32;
    for (bytes, length) in levels {
        file.extend(words(&[start, 0, bytes.len() as u32, 0, *length as u32, 0]));
        start += bytes.len() as u32;
    }
    file.extend(levels.iter().flat_map(|level| &level.0));
    file
}

/// `pixels` is the pixel format's flags, four-character code, bit count and masks.
fn dds(
    [width, height, depth, levels]: [u32; 4],
    pixels: [u32; 7],
    caps: u32,
    rest: &[u8],
) -> Vec<u8> {
    let header = [
        &[124, 0, height, width, 0, depth, levels][..],
        &[0; 11],
        &[32],
        &pixels,
        &[0, caps, 0, 0, 0],
    ];
    [b"DDS ", &words(&header.concat())[..], rest].concat()
}

fn dds10(size: [u32; 4], [format, kind, misc, layers]: [u32; 4], texels: &[u8]) -> Vec<u8> {
    let pixels = [4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0];
    dds(size, pixels, 0, &[&words(&[format, kind, misc, layers, 0]), texels].concat())
}

/// A file, and the dimension, extent and two levels of `R8` that it holds.
type Case = (Vec<u8>, ViewDimension, UVec3, [Vec<u8>; 2]);

/// A texture of each dimension in each kind of file.
fn every_shape() -> Vec<Case> {
    use ViewDimension::{Cube, CubeArray, D1, D2, D2Array, D3};
    let shapes = [
        (D1, [5, 0, 0, 0, 1], [2, 0, 1]),
        (D2, [5, 3, 0, 0, 1], [3, 0, 1]),
        (D3, [5, 3, 4, 0, 1], [4, 0, 1]),
        (D2Array, [5, 3, 0, 3, 1], [3, 0, 3]),
        (Cube, [4, 4, 0, 0, 6], [3, 4, 1]),
        (CubeArray, [4, 4, 0, 2, 6], [3, 4, 2]),
    ];
    let (mut rng, mut files) = (Rng::with_seed(1), Vec::new());
    for (dimension, shape, [kind, misc, count]) in shapes {
        let [width, height, depth, layers, faces] = shape.map(|it: u32| it.max(1));
        let (size, layers) = (UVec3::new(width, height, depth), (layers * faces) as usize);
        let lengths =
            [size, (size / 2).max(UVec3::ONE)].map(|size| size.element_product() as usize);
        let levels =
            lengths.map(|length| (0..length * layers).map(|_| rng.u8(..)).collect::<Vec<_>>());
        let stored =
            |pack: fn(&[u8]) -> Vec<u8>| levels.each_ref().map(|level| (pack(level), level.len()));
        let by_layer = (0..layers).flat_map(|layer| {
            [0, 1].map(|level| &levels[level][layer * lengths[level]..][..lengths[level]])
        });
        let all = [
            ktx2(9, shape, 0, &stored(<[u8]>::to_vec)),
            ktx2(
                9,
                shape,
                2,
                &stored(|level| {
                    ruzstd::encoding::compress_to_vec(
                        level,
                        ruzstd::encoding::CompressionLevel::Fastest,
                    )
                }),
            ),
            ktx2(
                9,
                shape,
                3,
                &stored(|level| miniz_oxide::deflate::compress_to_vec_zlib(level, 6)),
            ),
            dds10(
                [width, height, depth, 2],
                [61, kind, misc, count],
                &by_layer.collect::<Vec<_>>().concat(),
            ),
        ];
        files.extend(
            all.map(|file| (file, dimension, size.with_z(depth * layers as u32), levels.clone())),
        );
    }
    files
}

#[test]
fn every_shape_has_its_levels_layers_and_faces() {
    for (file, dimension, extent, levels) in every_shape() {
        let texture = Container::open(&file).unwrap().decode().unwrap();
        assert_eq!(
            (texture.dimension(), texture.extent(), texture.format()),
            (dimension, extent, Format::R8)
        );
        assert_eq!([0, 1].map(|level| texture.level_bytes(level)), levels, "{dimension:?}");
    }
}

#[test]
fn other_encoders_files_show_their_picture() {
    let exact = Texture2d::from_container(file!("rgba.dds")).unwrap();
    let codes = |texture: &Texture2d| {
        let linear =
            texture.reinterpret(texture.format().in_color_space(ColorSpace::Linear).unwrap());
        linear.unwrap().to_format(Format::Rgba8).unwrap().level_bytes(0)
    };
    // The CRC of the picture's bytes, as Pillow has them.
    assert_eq!(crc32fast::hash(&codes(&exact)), 0x980dcdf9);
    for (file, format, levels, loss) in BADGES {
        let texture = Texture2d::from_container(file).unwrap();
        assert_eq!((texture.format(), texture.level_count()), (format, levels));
        let errors =
            codes(&texture).into_iter().zip(codes(&exact)).map(|(a, b)| f32::from(a.abs_diff(b)));
        let mean = errors.sum::<f32>() / (24.0 * 24.0 * 4.0);
        assert!(mean <= loss, "{format:?} is off by {mean}");
    }
    let opaque = Texture2d::from_container(file!("rgb.dds")).unwrap();
    assert_eq!(opaque.load([3, 20], 0), exact.load([3, 20], 0).with_w(1.0));

    let cube = TextureCube::from_container(file!("cube.ktx2"))
        .unwrap()
        .reinterpret(Format::Rgba8)
        .unwrap();
    for (index, face) in CubeFace::ALL.into_iter().enumerate() {
        let color = cube.sample_level(&Sampler::default(), face.direction([0.5, 0.5]), 2.0) * 255.0;
        assert!(
            color.abs_diff_eq(Vec4::new(40.0 * index as f32, 100.0, 0.0, 255.0), 1.5),
            "{color}"
        );
    }
}

#[test]
fn old_dds_files_are_read_by_their_masks() {
    let load = |pixels, texel: &[u8]| {
        Texture2d::from_container(&dds([1, 1, 0, 0], pixels, 0, texel)).unwrap().load([0, 0], 0)
            * 255.0
    };
    assert_eq!(
        load([0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], &[0x1f, 0x04]).round(),
        Vec4::new(0.0, 130.0, 255.0, 255.0)
    );
    assert_eq!(
        load([0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000], &[0x21, 0x43]).round(),
        Vec4::new(51.0, 34.0, 17.0, 68.0)
    );
    assert_eq!(
        load([0x20001, 0, 16, 0xff, 0, 0, 0xff00], &[9, 7]).round(),
        Vec4::new(9.0, 9.0, 9.0, 7.0)
    );
    assert_eq!(Container::open(file!("dxt5.dds")).unwrap().color_space(), None);
    assert_eq!(Texture2dArray::from_container(file!("dxt5.dds")).unwrap().size().z, 1);
}

#[test]
fn errors_name_what_is_wrong() {
    let (texel, flat) = ([(vec![0], 1)], [1, 1, 0, 0, 1]);
    let errors = [
        (b"\x89PNG".to_vec(), "not a KTX2, DDS or Basis file"),
        (file!("dxt5.dds")[..700].to_vec(), "it has 700 bytes, but its texels would end at 704"),
        (ktx2(9, [1 << 31, 1, 0, 0, 1], 0, &texel), "width is 1 to 16384 texels, not 2147483648"),
        (ktx2(9, [16_384, 16_384, 0, 2000, 1], 0, &texel), "past the limit"),
        (ktx2(9, [4, 2, 0, 0, 6], 0, &texel), "six square faces"),
        (ktx2(9, [1, 1, 0, 0, 3], 0, &texel), "1 face, or a cube 6"),
        (ktx2(9, flat, 0, &[texel.clone(), texel.clone()].concat()), "1 to 1 mip levels, not 2"),
        (ktx2(37, flat, 0, &texel), "length does not fit"),
        // A few bytes that claim a gigabyte.
        (ktx2(37, [16_384, 16_384, 0, 0, 1], 2, &[(vec![0; 9], 1 << 30)]), "length does not fit"),
        (ktx2(9, flat, 2, &texel), "does not decompress"),
        (ktx2(9, flat, 7, &texel), "its supercompressionScheme is 7"),
        (ktx2(112, flat, 0, &texel), "its vkFormat is 112"),
        (dds10([16_384, 16_384, 0, 1], [28, 3, 0, 1], &[]), "its texels would end at 1073741972"),
        (dds10([1, 1, 0, 1], [28, 3, 4, u32::MAX], &[]), "number of layers is 1 to 16384"),
        (dds10([1, 1, 0, 1], [103, 3, 0, 1], &[]), "its dxgiFormat is 103"),
        (dds([1, 1, 0, 1], [0x40, 0, 8, 0xff, 0, 0, 0], 0x600, &[0]), "lacks some faces"),
    ];
    for (file, expected) in errors {
        let message =
            Container::open(&file).and_then(|file| file.decode()).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    let error = TextureCube::from_container(file!("dxt5.dds")).unwrap_err();
    assert!(error.to_string().contains("six square faces"), "{error}");
}

fn every_file() -> Vec<Vec<u8>> {
    let others =
        BADGES.map(|badge| badge.0).into_iter().chain([file!("rgb.dds"), file!("cube.ktx2")]);
    others.map(<[u8]>::to_vec).chain(every_shape().into_iter().map(|shape| shape.0)).collect()
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for file in every_file() {
        for length in 0..file.len() {
            let result = Container::open(&file[..length]).and_then(|file| file.decode());
            assert!(result.is_err(), "{length} of {} bytes gave {result:?}", file.len());
        }
    }
}

#[test]
fn a_damaged_file_gives_a_texture_or_an_error() {
    const EXTREMES: [u32; 8] = [0, 1, 2, 6, 16_385, 1 << 31, u32::MAX - 7, u32::MAX];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let (mut rng, mut outcomes) = (Rng::with_seed(2), [0; 3]);
    for original in every_file() {
        for _ in 0..rounds {
            let mut file = original.clone();
            for _ in 0..rng.usize(1..4) {
                // Half of the damage goes to the headers.
                let reach = if rng.bool() { file.len().min(240) } else { file.len() };
                let at = rng.usize(..reach - 4);
                match rng.u8(..3) {
                    0 => file[at] ^= 1 << rng.u8(..8),
                    1 => file[at] = rng.u8(..),
                    _ => file[at & !3..][..4]
                        .copy_from_slice(&EXTREMES[rng.usize(..8)].to_le_bytes()),
                }
            }
            let result = Container::open(&file)
                .and_then(|file| Ok((file.decode()?.extent(), file.extent())));
            outcomes[match result {
                Ok((found, stated)) => {
                    assert_eq!(found, stated);
                    0
                }
                Err(ContainerError::Damaged(_)) => 1,
                Err(_) => 2,
            }] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > rounds), "{outcomes:?}");
}
