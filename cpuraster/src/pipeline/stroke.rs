//! Lines and points, in the terms of triangles.

use texmath::glam::{DVec2, DVec4, Vec4, Vec4Swizzles};
use texmath::interpolation::clip_segment;

use super::project::Projection;

/// The part of a line, or the point, that is inside the view volume.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// In pixels. A point's are the same.
    pub ends: [DVec2; 2],
    /// The w of each.
    #[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
    pub end_w: [f64; 2],
    /// A triangle for [`Barycentrics`](super::Barycentrics) whose values are the stroke's, and do not change across it.
    /// Its third corner, and a point's second, go with the first vertex's varyings. It faces the front.
    pub stand_in: [DVec4; 3],
}

impl Stroke {
    /// From clip positions. A point is given twice. The volume is wider than the frame by a `margin` of pixels.
    pub fn new(clip: [Vec4; 2], projection: Projection, margin: f32) -> Option<Self> {
        let reach = (1.0 + 2.0 * margin / projection.size).extend(1.0).extend(1.0);
        let in_viewport = |position: Vec4| projection.homogeneous(position);
        let clipped = clip_segment(clip.map(|end| projection.for_clipping(end) / reach))?
            .map(|end| in_viewport(end.position * reach));
        let (ends, [a, b]) = (clipped.map(|end| end.xy() / end.w), clip.map(in_viewport));
        let aside = |direction: DVec2| a + direction.extend(0.0).extend(0.0) * clipped[0].w;
        let stand_in = match (ends[1] - ends[0]).try_normalize() {
            Some(along) => [a, b, aside(-along.perp())],
            None if clip[0] == clip[1] => [a, aside(DVec2::Y), aside(DVec2::X)],
            None => return None,
        };
        ends[0].is_finite().then_some(Self { ends, end_w: clipped.map(|end| end.w), stand_in })
    }
}
