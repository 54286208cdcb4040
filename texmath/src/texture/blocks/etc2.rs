//! ETC2 and EAC, by `texture2ddecoder`.

use texture2ddecoder::{
    decode_etc2_a8_block, decode_etc2_rgb_block, decode_etc2_rgba1_block, decode_etc2_rgba8_block,
};

use crate::texture::format::{Codec, Format};

pub fn decode(format: Format, codec: Codec, block: &[u8], texels: &mut [u8]) {
    let mut pixels = [0; 16];
    match codec {
        Codec::Etc2Rgb => decode_etc2_rgb_block(block, &mut pixels),
        Codec::Etc2RgbA1 => decode_etc2_rgba1_block(block, &mut pixels),
        Codec::Etc2Rgba => decode_etc2_rgba8_block(block, &mut pixels),
        _ => return eac(format, block, texels),
    }
    for (texel, pixel) in texels.as_chunks_mut().0.iter_mut().zip(pixels) {
        let [blue, green, red, alpha] = pixel.to_le_bytes();
        // The crate leaves a colour in a punched-through texel, which must be black.
        let is_clear = codec == Codec::Etc2RgbA1 && alpha == 0;
        *texel = if is_clear { [0; 4] } else { [red, green, blue, alpha] };
    }
}

/// The crate keeps only 8 of the 11 bits, so it is asked for the modifiers alone, which are ETC2 alpha's.
fn eac(format: Format, block: &[u8], texels: &mut [u8]) {
    for (channel, &block) in block.as_chunks::<8>().0.iter().enumerate() {
        let (mut unscaled, mut pixels) = (block, [0; 16]);
        (unscaled[0], unscaled[1]) = (128, 0x10 | block[1] & 0xf);
        decode_etc2_a8_block(&unscaled, &mut pixels);
        let multiplier = (8 * i32::from(block[1] >> 4)).max(1);
        let codes = texels.as_chunks_mut().0[channel..].iter_mut().step_by(format.channels());
        for (code, pixel) in codes.zip(pixels) {
            let change = ((pixel >> 24) as i32 - 128) * multiplier;
            let widened = if format.is_signed() {
                let value = (8 * i32::from(block[0] as i8).max(-127) + change).clamp(-1023, 1023);
                value.signum() * (value.abs() << 5 | value.abs() >> 5)
            } else {
                let value = (8 * i32::from(block[0]) + 4 + change).clamp(0, 2047);
                value << 5 | value >> 6
            };
            *code = (widened as u16).to_le_bytes();
        }
    }
}
