//! Microsoft's DirectDraw Surface, with or without the header that Direct3D 10 added.

use alloc::vec::Vec;

use glam::UVec3;

use super::header::ContainerError::{self, Damaged, Unsupported};
use super::header::{Header, Levels, part, words};
use crate::texture::{ColorSpace, Format, ViewDimension};

pub const MAGIC: &[u8] = b"DDS ";
const HEADER_BYTES: u32 = 124;
const EXTENSION_BYTES: u32 = 20;

// The flags of a pixel format.
const HAS_ALPHA: u32 = 0x1;
const IS_ALPHA: u32 = 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_LUMINANCE: u32 = 0x2_0000;
const IS_SIGNED: u32 = 0x8_0000;
// Of `dwCaps2`.
const IS_CUBE: u32 = 0x200;
const ALL_FACES: u32 = 0xfc00;
const IS_VOLUME: u32 = 0x20_0000;
// Of the extension's `miscFlag`.
const IS_CUBE_ARRAY: u32 = 0x4;

/// A texel of whole bytes, and the bits of its red, green, blue and alpha.
#[derive(Clone, Copy)]
struct Masks {
    bytes: usize,
    masks: [u32; 4],
}

pub struct Payload<'a> {
    /// Each layer or face in turn, with all of its levels.
    bytes: &'a [u8],
    /// For texels that are widened to RGBA.
    masks: Option<Masks>,
}

pub fn open(file: &[u8]) -> Result<(Header, Payload<'_>), ContainerError> {
    let fields = words::<31>(file, "header", MAGIC.len() as u64)?;
    let [length, _, height, width, _, depth, level_count, ..] = fields;
    let [.., flags, four_cc, bits, red, green, blue, alpha, _, caps, _, _, _] = fields;
    if length != HEADER_BYTES {
        return Err(Damaged("its header does not have the size of a DDS header"));
    }
    let mut start = MAGIC.len() as u32 + HEADER_BYTES;
    let is_extended = flags & HAS_FOUR_CC != 0 && four_cc.to_le_bytes() == *b"DX10";
    let ((format, masks), dimension, slices) = if is_extended {
        let [dxgi, kind, misc, layers, _] = words(file, "header", start.into())?;
        start += EXTENSION_BYTES;
        let (dimension, slices) = match (kind, misc & IS_CUBE_ARRAY != 0, layers.max(1)) {
            (2, _, 1) => (ViewDimension::D1, 1),
            (3, true, 1) => (ViewDimension::Cube, 6),
            (3, true, cubes) => (ViewDimension::CubeArray, cubes.saturating_mul(6)),
            (3, _, 1) => (ViewDimension::D2, 1),
            (2 | 3, _, layers) => (ViewDimension::D2Array, layers),
            (4, _, 1) => (ViewDimension::D3, depth),
            (4, _, layers) => {
                return Err(Unsupported { field: "arraySize, in a volume,", value: layers });
            }
            _ => return Err(Unsupported { field: "resourceDimension", value: kind }),
        };
        (by_dxgi(dxgi)?, dimension, slices)
    } else {
        let (dimension, slices) = match (caps & IS_CUBE != 0, caps & IS_VOLUME != 0) {
            (true, _) if caps & ALL_FACES != ALL_FACES => {
                return Err(Damaged("its cube lacks some faces"));
            }
            (true, _) => (ViewDimension::Cube, 6),
            (_, true) => (ViewDimension::D3, depth),
            _ => (ViewDimension::D2, 1),
        };
        let alpha = if flags & (HAS_ALPHA | IS_ALPHA | IS_SIGNED) != 0 { alpha } else { 0 };
        let format = if flags & HAS_FOUR_CC != 0 {
            (by_four_cc(four_cc)?, None)
        } else {
            by_masks(flags, bits, [red, green, blue, alpha])?
        };
        (format, dimension, slices)
    };

    let (size, level_count) = (UVec3::new(width, height, slices), level_count.max(1));
    let header =
        Header { dimension, size, format, level_count, has_color_space: is_extended }.checked()?;
    let payload = Payload { bytes: &[], masks };
    let length = header.level_sizes().map(|size| payload.length(&header, size) as u64).sum();
    Ok((header, Payload { bytes: part(file, "texels", start.into(), length)?, masks }))
}

fn by_dxgi(dxgi: u32) -> Result<(Format, Option<Masks>), ContainerError> {
    let named = |dxgi| {
        Format::ALL.iter().copied().find(|format| dxgi != 0 && format.description().dxgi == dxgi)
    };
    let (format, bytes, masks) = match dxgi {
        85 => (Format::Rgba8, 2, [0xf800, 0x7e0, 0x1f, 0]),
        86 => (Format::Rgba8, 2, [0x7c00, 0x3e0, 0x1f, 0x8000]),
        88 => (Format::Rgba8, 4, [0xff_0000, 0xff00, 0xff, 0]),
        93 => (Format::Rgba8Srgb, 4, [0xff_0000, 0xff00, 0xff, 0]),
        115 => (Format::Rgba8, 2, [0xf00, 0xf0, 0xf, 0xf000]),
        _ => {
            // Some tools write a compressed format as "typeless", whose number is the one before.
            let typed = named(dxgi.wrapping_add(1))
                .filter(|it| it.is_compressed() && it.color_space() == ColorSpace::Linear);
            return Ok((
                named(dxgi).or(typed).ok_or(Unsupported { field: "dxgiFormat", value: dxgi })?,
                None,
            ));
        }
    };
    Ok((format, Some(Masks { bytes, masks })))
}

fn by_four_cc(four_cc: u32) -> Result<Format, ContainerError> {
    Ok(match (&four_cc.to_le_bytes(), four_cc) {
        (b"DXT1", _) => Format::Bc1,
        (b"DXT2" | b"DXT3", _) => Format::Bc2,
        (b"DXT4" | b"DXT5", _) => Format::Bc3,
        (b"ATI1" | b"BC4U", _) => Format::Bc4,
        (b"BC4S", _) => Format::Bc4Snorm,
        (b"ATI2" | b"BC5U", _) => Format::Bc5,
        (b"BC5S", _) => Format::Bc5Snorm,
        // Numbers of Direct3D 9's `D3DFORMAT`.
        (_, 36) => Format::Rgba16,
        (_, 110) => Format::Rgba16Snorm,
        (_, 111) => Format::R16Float,
        (_, 112) => Format::Rg16Float,
        (_, 113) => Format::Rgba16Float,
        (_, 114) => Format::R32Float,
        (_, 115) => Format::Rg32Float,
        (_, 116) => Format::Rgba32Float,
        _ => return Err(Unsupported { field: "dwFourCC", value: four_cc }),
    })
}

fn by_masks(
    flags: u32,
    bits: u32,
    masks: [u32; 4],
) -> Result<(Format, Option<Masks>), ContainerError> {
    let format = match (flags & (IS_LUMINANCE | IS_SIGNED), bits, masks) {
        (IS_LUMINANCE, 8, [.., 0]) => Format::Gray8,
        (IS_LUMINANCE, 16, [0xffff, ..]) => Format::Gray16,
        (IS_LUMINANCE, 16, [0xff, ..]) => Format::GrayAlpha8,
        (IS_SIGNED, 16, [0xff, 0xff00, ..]) => Format::Rg8Snorm,
        (IS_SIGNED, 32, [0xff, 0xff00, 0xff_0000, 0xff00_0000]) => Format::Rgba8Snorm,
        (IS_SIGNED, 32, [0xffff, 0xffff_0000, ..]) => Format::Rg16Snorm,
        (0, 8, [0, 0, 0, 0xff]) => Format::Alpha8,
        (0, 24, [0xff, 0xff00, 0xff_0000, 0]) => Format::Rgb8,
        (0, 32, [0xff, 0xff00, 0xff_0000, 0xff00_0000]) => Format::Rgba8,
        (0, 32, [0xff_0000, 0xff00, 0xff, 0xff00_0000]) => Format::Bgra8,
        (0, 32, [0xffff, 0xffff_0000, 0, 0]) => Format::Rg16,
        // D3DX wrote red's and blue's masks swapped, so both orders mean this one.
        (0, 32, [0x3ff | 0x3ff0_0000, 0xf_fc00, ..]) => Format::Rgb10a2,
        (0, 8 | 16 | 24 | 32, _) if masks.iter().all(|mask| mask.count_ones() <= 8) => {
            return Ok((Format::Rgba8, Some(Masks { bytes: bits as usize / 8, masks })));
        }
        _ => return Err(Unsupported { field: "dwRGBBitCount, with its masks,", value: bits }),
    };
    Ok((format, None))
}

impl Payload<'_> {
    /// The bytes that a level of this `size` takes in the file.
    fn length(&self, header: &Header, size: UVec3) -> usize {
        self.masks
            .map_or(header.length(size), |masks| size.element_product() as usize * masks.bytes)
    }

    pub fn levels(&self, header: &Header) -> Levels<'static> {
        let layers = if header.dimension == ViewDimension::D3 { 1 } else { header.size.z };
        let mut levels: Vec<_> =
            header.level_sizes().map(|size| Vec::with_capacity(header.length(size))).collect();
        let mut rest = self.bytes;
        for _ in 0..layers {
            for (level, size) in levels.iter_mut().zip(header.level_sizes()) {
                let image;
                (image, rest) = rest.split_at(self.length(header, size.with_z(size.z / layers)));
                match self.masks {
                    Some(masks) => {
                        level.extend(image.chunks(masks.bytes).flat_map(|texel| masks.widen(texel)))
                    }
                    None => level.extend(image),
                }
            }
        }
        levels.into_iter().map(Into::into).collect()
    }
}

impl Masks {
    fn widen(self, texel: &[u8]) -> [u8; 4] {
        let bits = texel.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        core::array::from_fn(|channel| match u64::from(self.masks[channel]) {
            0 if channel == 3 => u8::MAX,
            0 => 0,
            mask => (((bits & mask) * 255 + mask / 2) / mask) as u8,
        })
    }
}
