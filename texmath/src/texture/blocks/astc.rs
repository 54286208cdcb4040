//! ASTC, by the block decoder in `basisu`, with the results of Khronos's `decode_float16` mode.

use basisu::astc::decode::{compute_texel_partition, decode_block_hdr16, decode_block_ldr8};
use basisu::astc::unpack::{LogAstcBlock, unpack_block};
use glam::UVec2;

use crate::texture::format::{Codec, ColorSpace, Format};

const MAX_TEXELS: usize = 12 * 12;
const HDR_ENDPOINT_MODES: [u8; 6] = [2, 3, 7, 11, 14, 15];

pub fn decode(format: Format, codec: Codec, block: &[u8], texels: &mut [u8]) {
    let (size, has_hdr) = (format.block_size(), codec == Codec::AstcHdr);
    let block = block.first_chunk().and_then(|block| unpack_block(block, size.x, size.y));
    if format.color_space() == ColorSpace::Srgb {
        let decode = |block: &_, out: &mut _| decode_block_ldr8(block, size.x, size.y, true, out);
        let colors = with_errors(block, size, has_hdr, u8::MAX, decode);
        texels[..size_of_val(&colors)].copy_from_slice(colors.as_flattened());
    } else {
        let decode = |block: &_, out: &mut _| decode_block_hdr16(block, size.x, size.y, out);
        let colors = with_errors(block, size, has_hdr, half::f16::ONE.to_bits(), decode);
        texels.copy_from_slice(bytemuck::cast_slice(colors.as_flattened()));
    }
}

/// An illegal block is magenta. Unless the format `has_hdr`, so is each partition that has.
fn with_errors<T: Copy + Default>(
    block: Option<LogAstcBlock>,
    size: UVec2,
    has_hdr: bool,
    one: T,
    decode: impl Fn(&LogAstcBlock, &mut [[T; 4]]) -> Option<()>,
) -> [[T; 4]; MAX_TEXELS] {
    let magenta = [one, T::default(), one, one];
    let mut colors = [magenta; MAX_TEXELS];
    let Some(mut block) = block.filter(|block| has_hdr || !block.solid_color_flag_hdr) else {
        return colors;
    };
    let is_error = block.color_endpoint_modes.each_mut().map(|mode| {
        let is_error = !has_hdr && HDR_ENDPOINT_MODES.contains(mode);
        // An LDR mode of the same length lets the other partitions be decoded.
        *mode &= if is_error { !3 } else { !0 };
        is_error
    });
    if decode(&block, &mut colors).is_none() {
        return [magenta; MAX_TEXELS];
    }
    if is_error.contains(&true) {
        let (seed, count, texels) =
            (block.partition_id, block.num_partitions, size.element_product());
        for (index, color) in (0..texels).zip(&mut colors) {
            let (x, y) = (index % size.x, index / size.x);
            let partition = if count > 1 {
                compute_texel_partition(seed, x, y, 0, count, texels < 31)
            } else {
                0
            };
            if is_error[partition as usize] {
                *color = magenta;
            }
        }
    }
    colors
}
