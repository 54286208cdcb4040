//! Basis Universal, by `basisu`. It is transcoded to plain texels, which loses nothing more.

use alloc::vec::Vec;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::{UVec2, UVec3};

use super::header::{ContainerError, Header, Levels, part, words};
use crate::texture::{Format, ViewDimension};

const SRGB_FLAG: u8 = 16;
const SLICE_BYTES: usize = 23;

/// The header of a `.basis` file.
pub fn open(file: &[u8]) -> Result<Header, ContainerError> {
    let header = part(file, "header", 0, 77)?;
    let (flags, kind) = (header[21], header[23]);
    let transcoder = Transcoder::new(file).map_err(explain)?;
    let (first, images) =
        (transcoder.image_level_info(0).map_err(explain)?, transcoder.layer_count());
    let dimension = match (kind, images) {
        (0, 1) => ViewDimension::D2,
        (0 | 1, _) => ViewDimension::D2Array,
        (2, 6) => ViewDimension::Cube,
        (2, _) => ViewDimension::CubeArray,
        _ => return Err(ContainerError::Unsupported { field: "texture type", value: kind.into() }),
    };
    let format = match (transcoder.supports(TargetFormat::Rgba32), flags & SRGB_FLAG) {
        (false, _) => Format::Rgba16Float,
        (true, 0) => Format::Rgba8,
        (true, _) => Format::Rgba8Srgb,
    };
    let (size, level_count) =
        (UVec3::new(first.width, first.height, images), transcoder.level_count());
    let header =
        Header { dimension, size, format, level_count, has_color_space: true }.checked()?;
    check_slices(file, &header, transcoder.source_format().block_dims().into())?;
    Ok(header)
}

/// The transcoder trusts the size that each slice states, and panics on a wrong one.
fn check_slices(file: &[u8], header: &Header, block: UVec2) -> Result<(), ContainerError> {
    let ([count], [start]) = (words(file, "header", 14)?, words(file, "header", 65)?);
    let slices =
        part(file, "slice table", start.into(), u64::from(count & 0xff_ffff) * SLICE_BYTES as u64)?;
    for slice in slices.as_chunks::<SLICE_BYTES>().0 {
        let stated =
            [5, 7, 9, 11].map(|at| u32::from(u16::from_le_bytes([slice[at], slice[at + 1]])));
        let size = header.level_sizes().nth(slice[3].into());
        if size.is_none_or(|UVec3 { x, y, .. }| {
            stated != [x, y, x.div_ceil(block.x), y.div_ceil(block.y)]
        }) {
            return Err(ContainerError::Damaged("a slice's size does not fit its mip level"));
        }
    }
    Ok(())
}

/// The levels of a KTX2 or `.basis` file that has this `header`.
pub fn transcode(file: &[u8], header: &Header) -> Result<Levels<'static>, ContainerError> {
    let transcoder = Transcoder::new(file).map_err(explain)?;
    let target = if header.format == Format::Rgba16Float {
        TargetFormat::RgbaHalf
    } else {
        TargetFormat::Rgba32
    };
    let faces = transcoder.face_count();
    let level = |(level, size): (u32, UVec3)| {
        let mut bytes = Vec::new();
        for slice in 0..size.z {
            let image = transcoder.transcode_image(
                level,
                slice / faces,
                slice % faces,
                target,
                DecodeFlags::NONE,
            );
            bytes.extend(image.map_err(explain)?);
        }
        Ok(bytes.into())
    };
    (0..).zip(header.level_sizes()).map(level).collect()
}

fn explain(error: basisu::Error) -> ContainerError {
    ContainerError::Damaged(match error {
        basisu::Error::VideoRequiresState => "it is a Basis video, and not a texture",
        _ => "its Basis data does not transcode",
    })
}
