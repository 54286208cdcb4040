//! Compressed formats. `gpurender`'s sampling test holds their decoders to the drivers' too.

use fastrand::Rng;
use texmath::glam::{UVec3, Vec4};
use texmath::{Format, Region, Texture2d, Texture2dArray, TextureError};

fn random_blocks(rng: &mut Rng, format: Format, size: UVec3) -> Vec<u8> {
    (0..format.row_bytes(size.x) * format.row_count(size)).map(|_| rng.u8(..)).collect()
}

fn compressed() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.is_compressed())
}

/// Each record is a block, and the CRC of what Arm's astcenc decodes it to as linear, sRGB and HDR.
/// That of sRGB leaves out alpha, where astcenc follows an earlier edition of the specification.
#[test]
fn astc_agrees_with_astcenc_in_every_bit() {
    let records = include_bytes!("files/astc-blocks.bin").as_chunks::<28>().0;
    let formats: Vec<_> =
        compressed().filter(|format| format!("{format:?}").starts_with("Astc")).collect();
    assert_eq!((formats.len(), records.len()), (3 * 14, 64 * 14));
    for (formats, records) in formats.chunks(3).zip(records.chunks(64)) {
        for (block, sums) in records.iter().map(|record| record.split_at(16)) {
            for (&format, &sum) in formats.iter().zip(sums.as_chunks().0) {
                let size = format.block_size();
                let decoded = Texture2d::new(size.x, size.y, format, block)
                    .unwrap()
                    .to_format(if format.decoded() == Format::Rgba8Srgb {
                        Format::Rgb8Srgb
                    } else {
                        format.decoded()
                    })
                    .unwrap();
                assert_eq!(
                    crc32fast::hash(&decoded.level_bytes(0)),
                    u32::from_le_bytes(sum),
                    "{format:?} {block:02x?}"
                );
            }
        }
    }
}

#[test]
fn known_blocks_give_known_texels() {
    let first = |format, block: &[u8]| Texture2d::new(1, 1, format, block).unwrap().load([0, 0], 0);
    // Its first endpoint is the lesser, and every index is 3.
    let clear = [0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];
    assert_eq!([first(Format::Bc1, &clear), first(Format::Bc1Rgb, &clear)], [Vec4::ZERO, Vec4::W]);
    // Six sevenths of 1 / 255, which 8 bits would round.
    assert_eq!((first(Format::Bc4, &[1, 0, 2, 0, 0, 0, 0, 0]).x * 65535.0).round(), 220.0);
    // The example in Khronos's specification: 103 × 8 + 4 − 10 × 2 × 8 is 668, which widens to 21386.
    assert_eq!(
        (first(Format::EacR11, &[103, 0x2d, 0x60, 0, 0, 0, 0, 0]).x * 65535.0).round(),
        21386.0
    );
}

#[test]
fn any_blocks_decode_and_come_back_at_any_size() {
    let mut rng = Rng::with_seed(1);
    for format in compressed() {
        let size = UVec3::new(rng.u32(30..70), rng.u32(20..50), 2);
        let levels: Vec<_> = (0..5)
            .map(|level: u32| random_blocks(&mut rng, format, (size >> level).with_z(2)))
            .collect();
        let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
        let array = Texture2dArray::from_levels(size.x, size.y, 2, format, &levels).unwrap();
        for (level, bytes) in (0..).zip(levels) {
            assert_eq!(array.level_bytes(level), bytes);
            // Each texel is where its own block puts it, also in the blocks that are cut off.
            let (extent, block) = (array.level_extent(level), format.block_size().extend(1));
            for texel in [extent - 1, extent.map(|side| rng.u32(..side))] {
                let row = format.row_count(extent.with_z(texel.z)) + (texel.y / block.y) as usize;
                let start = row * format.row_bytes(extent.x)
                    + (texel.x / block.x) as usize * format.bytes_per_texel();
                let alone = Texture2d::new(
                    block.x,
                    block.y,
                    format,
                    &bytes[start..][..format.bytes_per_texel()],
                )
                .unwrap();
                assert_eq!(
                    array.load(texel.as_ivec3(), level),
                    alone.load((texel % block).truncate().as_ivec2(), 0)
                );
            }
        }
        let layer: Texture2d = array.view(2.., 1..).unwrap();
        assert!(array.level_bytes(3).ends_with(&layer.level_bytes(1)));
    }
}

#[test]
fn mips_are_added_to_the_decoded_texels() {
    let texture =
        Texture2d::new(4, 4, Format::Bc1Srgb, &[0, 0xf8, 0, 0, 0, 0, 0, 0]).unwrap().with_mipmaps();
    assert_eq!(
        (texture.format(), texture.level_bytes(2)),
        (Format::Rgba8Srgb, vec![255, 0, 0, 255])
    );
    let whole = Texture2d::from_levels(2, 2, Format::Bc1, &[&[0; 8], &[0; 8]]).unwrap();
    assert_eq!(whole.clone().with_mipmaps(), whole);
}

#[test]
fn whole_blocks_can_be_written() {
    let (mut rng, format) = (Rng::with_seed(2), Format::Bc7);
    let mut bytes = random_blocks(&mut rng, format, UVec3::new(10, 10, 1));
    let mut texture = Texture2d::new(10, 10, format, &bytes).unwrap();
    let (block, corner) = (
        random_blocks(&mut rng, format, UVec3::ONE),
        Region { level: 0, origin: UVec3::new(8, 4, 0), size: UVec3::new(2, 4, 1) },
    );
    texture.write(corner, &block, 16).unwrap();
    bytes[5 * 16..][..16].copy_from_slice(&block);
    let expected = Texture2d::new(10, 10, format, &bytes).unwrap();
    assert_eq!(
        (texture.to_format(Format::Rgba8), &texture),
        (expected.to_format(Format::Rgba8), &expected)
    );

    let cut = texture.write(Region { size: UVec3::new(2, 3, 1), ..corner }, &block, 16);
    assert!(matches!(cut, Err(TextureError::Unaligned { .. })));
    assert_eq!(texture.store([0, 0, 0], 0, Vec4::ONE), Err(TextureError::NoEncoder(format)));
}
