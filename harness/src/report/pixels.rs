//! A scene's frames, packed without loss for `templates/pixels.js` to unpack.
//!
//! They are not PNGs: a canvas premultiplies alpha, holds no f16, and in some browsers adds noise to
//! what is read from it. And a frame packs far smaller as its difference from the CPU's.

use base64::prelude::{BASE64_STANDARD, Engine};
use cpuraster::{Frame, FrameFormat};
use harness_judge::ErrorSource;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageBuffer, Rgba, imageops};
use miniz_oxide::DataFormat;
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
};
use rayon::prelude::*;
use serde_json::json;
use texmath::glam::{UVec2, Vec2};

use super::baseline::Baseline;
use super::figures::place;
use super::finding::Finding;
use crate::Cause;
use crate::render::metrics;

/// A channel's stored values, row by row. All arithmetic on them wraps.
type ChannelPlane = Vec<u16>;

/// The JSON that the script reads.
pub fn pack(finding: &Finding) -> String {
    let verdict = &finding.verdict;
    let (size, cpu) = (verdict.reference.size(), planes(&verdict.reference));
    let from_cpu = |frame: &Frame| -> Vec<_> {
        planes(frame).par_iter().zip(&cpu).map(|(its, cpu)| deflate(&minus(its, cpu))).collect()
    };
    let [red, green, blue, alpha] = &cpu;
    let apart = [&minus(red, green), green, &minus(blue, green), alpha];
    // The script tells these two apart by whether the pixels are equal.
    let causes = verdict.causes.iter().map(|&cause| match cause {
        Cause::Identical | Cause::Allowed(ErrorSource::Rounding) => 0,
        _ => place(cause) as u16,
    });
    let change = finding.baseline.as_ref().and_then(Baseline::change);
    let packed = json!({
        "width": size.x,
        "height": size.y,
        "isFloat": verdict.reference.format() == FrameFormat::Float16,
        "cpu": apart.par_iter().map(|plane| deflate(&residuals(plane, size))).collect::<Vec<_>>(),
        "judged": from_cpu(&verdict.judged),
        "causes": deflate(&causes.collect::<ChannelPlane>()),
        "worst": metrics::worst_pixel(verdict).map(|pixel| pixel.to_array()),
        "baseline": change.map(|change| from_cpu(&change.stored)),
        "mostChanged": change.map(|change| change.worst.to_array()),
    });
    packed.to_string()
}

/// A small JPEG, in base 64.
pub fn thumbnail(frame: &Frame) -> String {
    let (frame, size) = (frame.to_srgb8(), frame.size());
    let scale = (Vec2::new(192.0, 108.0) / size.as_vec2()).min_element().min(1.0);
    let small = (size.as_vec2() * scale).ceil().as_uvec2();
    let image = ImageBuffer::<Rgba<u8>, _>::from_raw(size.x, size.y, frame.bytes());
    let image = imageops::thumbnail(&image.expect("a frame has its size"), small.x, small.y);
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, 80)
        .encode_image(&image)
        .expect("it is small, and goes to memory");
    BASE64_STANDARD.encode(file)
}

fn planes(frame: &Frame) -> [ChannelPlane; 4] {
    let mut values = Vec::with_capacity(frame.size().element_product() as usize);
    frame.coordinates().for_each(|pixel| values.push(frame.codes(pixel)));
    [0, 1, 2, 3].map(|channel| values.iter().map(|pixel| pixel[channel]).collect())
}

fn minus(a: &[u16], b: &[u16]) -> ChannelPlane {
    a.iter().zip(b).map(|(a, &b)| a.wrapping_sub(b)).collect()
}

/// Each value less its prediction: near 0 wherever a plane is smooth, or has a level or upright edge.
///
/// The prediction is LOCO-I's (Weinberger et al., 2000). Rows run on into each other, after zeros.
fn residuals(plane: &[u16], size: UVec2) -> ChannelPlane {
    let width = size.x as usize;
    let padded = [&vec![0; width + 1], plane].concat();
    let padded: &[i16] = bytemuck::cast_slice(&padded);
    let neighbours = padded.iter().zip(&padded[1..]).zip(&padded[width..]);
    let predictions = neighbours.map(|((&corner, &above), &left)| {
        let [corner, above, left] = [corner, above, left].map(i32::from);
        (left + above - corner).clamp(left.min(above), left.max(above)) as u16
    });
    plane
        .iter()
        .zip(predictions)
        .map(|(value, prediction)| value.wrapping_sub(prediction))
        .collect()
}

/// Numbers that are mostly near 0, as a zlib stream in base 64.
///
/// 0, −1, 1, −2… become the bytes 0, 1, 2, 3…, and any from 255 on follows a 255 as two bytes. Zeros at
/// the end are left out. Longer matches than runs of one byte would make noise larger, and take longer.
fn deflate(values: &[u16]) -> String {
    let end = values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
    let mut bytes = Vec::with_capacity(end);
    for &value in &values[..end] {
        match value << 1 ^ (value.cast_signed() >> 15).cast_unsigned() {
            small @ ..255 => bytes.push(small as u8),
            large => bytes.extend([255, large as u8, (large >> 8) as u8]),
        }
    }
    let mut stream = Vec::new();
    let mut deflater =
        CompressorOxide::with_params(DataFormat::Zlib, 2, CompressionStrategy::RLE, 15);
    compress_to_output(&mut deflater, &bytes, TDEFLFlush::Finish, |part| {
        stream.extend_from_slice(part);
        true
    });
    BASE64_STANDARD.encode(stream)
}
