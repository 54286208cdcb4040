//! BC1 to BC7, by `bcdec_rs`.

use crate::texture::format::{Codec, Format};

pub fn decode(format: Format, codec: Codec, block: &[u8], texels: &mut [u8]) {
    const RGBA_ROW: usize = 16;
    match codec {
        Codec::Bc1 => bcdec_rs::bc1(block, texels, RGBA_ROW),
        Codec::Bc1Rgb => {
            bcdec_rs::bc1(block, texels, RGBA_ROW);
            texels[..4 * RGBA_ROW].chunks_exact_mut(4).for_each(|texel| texel[3] = u8::MAX);
        }
        Codec::Bc2 => bcdec_rs::bc2(block, texels, RGBA_ROW),
        Codec::Bc3 => bcdec_rs::bc3(block, texels, RGBA_ROW),
        Codec::Rgtc => rgtc(format, block, texels),
        Codec::Bc6h | Codec::Bc6hSigned => {
            let mut halves = [0; 16 * 3];
            bcdec_rs::bc6h_half(block, &mut halves, 4 * 3, codec == Codec::Bc6hSigned);
            texels[..size_of_val(&halves)].copy_from_slice(bytemuck::cast_slice(&halves));
        }
        _ => bcdec_rs::bc7(block, texels, RGBA_ROW),
    }
}

/// GPUs keep more than 8 bits of BC4 and BC5.
fn rgtc(format: Format, block: &[u8], texels: &mut [u8]) {
    let one = if format.is_signed() { 32767.0 } else { 65535.0 };
    for (channel, block) in block.chunks_exact(8).enumerate() {
        let mut values = [0.0; 16];
        bcdec_rs::bc4_float(block, &mut values, 4, format.is_signed());
        let codes = texels.as_chunks_mut().0[channel..].iter_mut().step_by(format.channels());
        for (code, value) in codes.zip(values) {
            *code = (libm::roundf(value * one) as i32 as u16).to_le_bytes();
        }
    }
}
