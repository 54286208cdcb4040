//! The error of setting up a triangle's gradients in `f32`, which grows as the triangle gets slimmer.
//!
//! A GPU may cut a clipped triangle into any triangles of its corners, and some of those are far
//! slimmer than the whole. So every one that holds a pixel counts there.

use texmath::glam::{DVec2, DVec3};

/// A triangle that a GPU may set up.
pub struct Piece {
    /// In pixels, clockwise as seen.
    corners: [DVec2; 3],
    /// Its longest side.
    length: f64,
    /// Its height over that side.
    thickness: f64,
    /// How much 1/w differs among its corners.
    inverse_w_span: f64,
}

/// What set-up may do to the varyings at one pixel.
#[derive(Clone, Copy, Default)]
pub struct SetupError {
    /// The part that is as if they had moved, in pixels.
    pub shift: f64,
    /// The part that is relative to their value.
    pub gain: f64,
    /// The change in their derivatives, relative to the largest, for each pixel that the corners move.
    pub stretch: f64,
}

/// Every triangle of a polygon's `corners`, which are in pixels and have their w.
pub fn pieces(corners: &[DVec3]) -> Vec<Piece> {
    let count = corners.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let pieces = triples.map(|triple| {
        let ([a, b, c], inverse_w) = (
            triple.map(|i| corners[i].truncate()),
            DVec3::from(triple.map(|i| corners[i].z)).recip(),
        );
        let (area, length) =
            ((b - a).perp_dot(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
        Piece {
            corners: if area > 0.0 { [a, b, c] } else { [a, c, b] },
            length,
            thickness: area.abs() / length,
            inverse_w_span: inverse_w.max_element() - inverse_w.min_element(),
        }
    });
    pieces.filter(|piece| piece.thickness > 0.0).collect()
}

/// The worst of the `pieces` that are within `reach` of `point`, where 1/w is `inverse_w`.
pub fn setup_error(pieces: &[Piece], point: DVec2, reach: f64, inverse_w: f64) -> SetupError {
    let is_near = |piece: &&Piece| {
        let [a, b, c] = piece.corners;
        pieces.len() == 1
            || [(a, b), (b, c), (c, a)].iter().all(|&(start, end)| {
                (end - start).perp_dot(point - start) >= -reach * (end - start).abs().element_sum()
            })
    };
    pieces.iter().filter(is_near).fold(SetupError::default(), |worst, piece| {
        // A gradient is a difference of two rounded products over the area, and they cancel to this share.
        let error = f64::from(f32::EPSILON) * piece.length / piece.thickness;
        SetupError {
            shift: worst.shift.max(error * piece.length),
            gain: worst.gain.max(error * piece.inverse_w_span / inverse_w.abs()),
            stretch: worst.stretch.max(2.0 / piece.thickness),
        }
    })
}
