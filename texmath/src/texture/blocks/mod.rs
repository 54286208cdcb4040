//! Decoding compressed blocks. Each family is behind a feature of its own.

#[cfg(feature = "astc")]
mod astc;
#[cfg(feature = "bc")]
mod bc;
#[cfg(feature = "etc2")]
mod etc2;

use super::TextureError;
use super::format::{Codec, Format};

/// The most that a decoded block takes: 12×12 texels of four halves.
const MAX_DECODED_BYTES: usize = 12 * 12 * 8;

/// Writes the texels of one block of a format, row after row, in its decoded format.
type DecodeBlock = fn(Format, Codec, &[u8], &mut [u8]);

/// The decoder of one compressed format.
#[derive(Clone, Copy)]
pub(super) struct Decoder {
    format: Format,
    codec: Codec,
    decode_block: DecodeBlock,
}

impl Decoder {
    /// It is `None` if `format` is not compressed.
    pub fn new(format: Format) -> Result<Option<Self>, TextureError> {
        let Some(compression) = format.description().compression else { return Ok(None) };
        macro_rules! behind {
            ($feature:literal, $family:ident) => {{
                #[cfg(feature = $feature)]
                let decoder = Ok($family::decode as DecodeBlock);
                #[cfg(not(feature = $feature))]
                let decoder = Err(TextureError::NoDecoder { format, feature: $feature });
                decoder
            }};
        }
        let codec = compression.codec;
        let decode_block = match codec {
            Codec::Astc | Codec::AstcHdr => behind!("astc", astc),
            Codec::Etc2Rgb | Codec::Etc2RgbA1 | Codec::Etc2Rgba | Codec::Eac => {
                behind!("etc2", etc2)
            }
            _ => behind!("bc", bc),
        }?;
        Ok(Some(Self { format, codec, decode_block }))
    }

    /// Decodes a row of `blocks` to as many rows of texels as a block is high, `row_bytes` each.
    pub fn decode_row(self, blocks: &[u8], rows: &mut [u8], row_bytes: usize) {
        let across = self.format.decoded().row_bytes(self.format.block_size().x);
        let mut texels = [0; MAX_DECODED_BYTES];
        for (index, block) in blocks.chunks_exact(self.format.bytes_per_texel()).enumerate() {
            (self.decode_block)(self.format, self.codec, block, &mut texels);
            let (start, length) = (index * across, across.min(row_bytes - index * across));
            for (row, decoded) in rows.chunks_exact_mut(row_bytes).zip(texels.chunks(across)) {
                row[start..start + length].copy_from_slice(&decoded[..length]);
            }
        }
    }
}
