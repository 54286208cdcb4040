//! Putting a picture and the interface together, as a window's `0x00RRGGBB` pixels.

use cpuraster::Frame;

use super::picture::Picture;

/// Fills `pixels`, which are as many as the interface's. The picture is at the top left, pixel for
/// pixel, with its divider at the share `split` of its width.
pub fn compose(pixels: &mut [u32], picture: Option<&Picture>, split: f32, interface: &Frame) {
    for (y, shown) in pixels.chunks_mut(interface.size().x as usize).enumerate() {
        let mut filled = 0;
        if let Some(picture) = picture {
            let [left, right] = picture.content.sides().map(|frame| row(frame, y));
            let divider = (left.len() as f32 * split).round() as usize;
            filled = copy(shown, &left[..divider]);
            filled += copy(&mut shown[filled..], &right[divider..]);
            picture.wireframes.iter().for_each(|lines| blend(shown, row(lines, y)));
        }
        shown[filled..].fill(0);
        blend(shown, row(interface, y));
    }
}

/// Empty below the frame.
fn row(frame: &Frame, y: usize) -> &[[u8; 4]] {
    frame.bytes().as_chunks().0.chunks(frame.size().x as usize).nth(y).unwrap_or_default()
}

/// Returns how many pixels there was room for.
fn copy(shown: &mut [u32], source: &[[u8; 4]]) -> usize {
    shown.iter_mut().zip(source).for_each(|(shown, &rgba)| *shown = pack(rgba));
    shown.len().min(source.len())
}

fn blend(shown: &mut [u32], premultiplied: &[[u8; 4]]) {
    for (shown, &[r, g, b, a]) in shown.iter_mut().zip(premultiplied) {
        let over = |top: u8, shift: u32| {
            top.saturating_add(((*shown >> shift & 0xff) * u32::from(255 - a) / 255) as u8)
        };
        match a {
            0 => {}
            255 => *shown = pack([r, g, b, a]),
            _ => *shown = pack([over(r, 16), over(g, 8), over(b, 0), a]),
        }
    }
}

fn pack(rgba: [u8; 4]) -> u32 {
    u32::from_be_bytes(rgba) >> 8
}
