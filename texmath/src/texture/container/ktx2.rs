//! Khronos's "KTX File Format Specification", version 2.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use super::header::ContainerError::{self, Damaged, Unsupported};
use super::header::{Header, Levels, part, words};
use crate::texture::{Format, ViewDimension};

pub const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
const SCHEME_AT: usize = 44;
const LEVEL_INDEX_AT: usize = 80;
const LEVEL_ENTRY_BYTES: usize = 24;

const ZSTANDARD: u32 = 2;
const ZLIB: u32 = 3;
/// Of a Zstandard block that repeats one byte. zlib's is far less.
const MAX_RATIO: usize = 1 << 15;

/// The colour models of Basis: ETC1S, UASTC and XUASTC; and UASTC HDR 6×6.
const BASIS_MODELS: [u8; 3] = [163, 166, 169];
const BASIS_HDR_MODEL: u8 = 168;
const SRGB_TRANSFER: u8 = 2;

pub struct Payload<'a> {
    #[cfg_attr(not(feature = "basis"), expect(dead_code))]
    file: &'a [u8],
    scheme: u32,
    is_basis: bool,
    /// Each as it is in the file, and its length once it is inflated.
    levels: Vec<(&'a [u8], usize)>,
}

pub fn open(file: &[u8]) -> Result<(Header, Payload<'_>), ContainerError> {
    let [vk_format, _, width, height, depth, layers, faces, level_count, scheme] =
        words(file, "header", MAGIC.len() as u64)?;
    let [descriptor, descriptor_length, keys, keys_length, global @ ..] =
        words::<8>(file, "header", SCHEME_AT as u64 + 4)?;
    part(file, "key/value data", keys.into(), keys_length.into())?;
    part(file, "global data", wide(global[0], global[1]), wide(global[2], global[3]))?;
    let descriptor =
        part(file, "data format descriptor", descriptor.into(), descriptor_length.into())?;

    let is_basis = vk_format == 0;
    let format = match Format::ALL.iter().find(|format| format.description().vulkan == vk_format) {
        _ if is_basis => basis_format(descriptor)?,
        _ if ![0, ZSTANDARD, ZLIB].contains(&scheme) => {
            return Err(Unsupported { field: "supercompressionScheme", value: scheme });
        }
        format => *format.ok_or(Unsupported { field: "vkFormat", value: vk_format })?,
    };
    let (dimension, slices) = match (depth, layers, faces) {
        (0, 0, 1) if height == 0 => (ViewDimension::D1, 1),
        (0, 0, 1) => (ViewDimension::D2, 1),
        (0, _, 1) => (ViewDimension::D2Array, layers),
        (0, 0, 6) => (ViewDimension::Cube, 6),
        (0, _, 6) => (ViewDimension::CubeArray, layers.saturating_mul(6)),
        (_, 0, 1) => (ViewDimension::D3, depth),
        (_, _, 1) => return Err(Unsupported { field: "layerCount, in a volume,", value: layers }),
        _ => return Err(Damaged("a texture has 1 face, or a cube 6")),
    };
    let (size, level_count) = (UVec3::new(width, height.max(1), slices), level_count.max(1));
    let header =
        Header { dimension, size, format, level_count, has_color_space: true }.checked()?;

    let level = |(index, size): (usize, UVec3)| {
        let entry =
            words::<6>(file, "level index", (LEVEL_INDEX_AT + index * LEVEL_ENTRY_BYTES) as u64)?;
        let bytes = part(file, "mip levels", wide(entry[0], entry[1]), wide(entry[2], entry[3]))?;
        let stated = if scheme == 0 { bytes.len() as u64 } else { wide(entry[4], entry[5]) };
        // UASTC has 16 bytes for a block of 4×4, and Basis's own schemes state no length.
        let length = if is_basis {
            Format::Astc4x4.row_bytes(size.x) * Format::Astc4x4.row_count(size)
        } else {
            header.length(size)
        };
        let is_stated = !is_basis || [ZSTANDARD, ZLIB].contains(&scheme);
        if is_stated && (stated != length as u64 || length / MAX_RATIO > bytes.len()) {
            return Err(Damaged("a mip level's length does not fit its size and format"));
        }
        Ok((bytes, length))
    };
    let levels = header.level_sizes().enumerate().map(level).collect::<Result<_, _>>()?;
    Ok((header, Payload { file, scheme, is_basis, levels }))
}

fn wide(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// What the Basis texture with this data format `descriptor` is transcoded to.
fn basis_format(descriptor: &[u8]) -> Result<Format, ContainerError> {
    let Some(&[model, _, transfer]) = descriptor.get(12..15) else {
        return Err(Damaged("it has neither a format nor a descriptor of one"));
    };
    match (model, transfer) {
        _ if model != BASIS_HDR_MODEL && !BASIS_MODELS.contains(&model) => {
            Err(Unsupported { field: "colorModel", value: model.into() })
        }
        _ if cfg!(not(feature = "basis")) => Err(ContainerError::NoTranscoder),
        (BASIS_HDR_MODEL, _) => Ok(Format::Rgba16Float),
        (_, SRGB_TRANSFER) => Ok(Format::Rgba8Srgb),
        _ => Ok(Format::Rgba8),
    }
}

impl<'a> Payload<'a> {
    #[cfg_attr(not(feature = "basis"), expect(unused_variables))]
    pub fn levels(&self, header: &Header) -> Result<Levels<'a>, ContainerError> {
        let levels = self.levels.iter().map(|&(bytes, length)| self.inflate(bytes, length));
        let levels = levels.collect::<Result<Levels, _>>()?;
        match self.is_basis {
            #[cfg(feature = "basis")]
            true => super::basis::transcode(&self.with_levels(&levels), header),
            _ => Ok(levels),
        }
    }

    fn inflate(&self, bytes: &'a [u8], length: usize) -> Result<Cow<'a, [u8]>, ContainerError> {
        let inflated = match self.scheme {
            ZSTANDARD => {
                let mut inflated = vec![0; length];
                let written =
                    ruzstd::decoding::FrameDecoder::new().decode_all(bytes, &mut inflated);
                written.is_ok_and(|written| written == length).then_some(inflated)
            }
            ZLIB => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, length).ok(),
            _ => return Ok(bytes.into()),
        };
        let whole = inflated.filter(|inflated| inflated.len() == length);
        whole.map(Cow::Owned).ok_or(Damaged("a mip level does not decompress"))
    }

    /// The file for the transcoder: with its `levels` inflated, which that would do again for every
    /// layer, and with no key/value data, which it overflows on if that is damaged.
    #[cfg(feature = "basis")]
    fn with_levels(&self, levels: &Levels) -> Vec<u8> {
        const KEYS_AT: usize = 56;
        let mut file = self.file.to_vec();
        file[KEYS_AT..][..8].fill(0);
        for (index, level) in levels.iter().enumerate() {
            if let Cow::Owned(level) = level {
                let entry =
                    [file.len(), level.len(), level.len()].map(|it| (it as u64).to_le_bytes());
                file[LEVEL_INDEX_AT + index * LEVEL_ENTRY_BYTES..][..LEVEL_ENTRY_BYTES]
                    .copy_from_slice(entry.as_flattened());
                file[SCHEME_AT..][..4].fill(0);
                file.extend(level);
            }
        }
        file
    }
}
