//! The primitives that come near a wanted pixel, and how far a GPU may move their vertices.

use cpuraster::Cull;
use cpuraster::inspect::block::{self, SUBPIXELS, TILE};
use cpuraster::inspect::{Projection, Stroke, Topology};
use texmath::glam::{DVec2, DVec3, DVec4, UVec2, Vec4, Vec4Swizzles};
use texmath::interpolation::clip_triangle;

use crate::margins::{F32_ERROR, LINE_REACH, LOOSE_VERTEX};
use crate::{Precision, Replay};

const ERROR: f64 = F32_ERROR as f64;

/// A primitive that may cover some wanted pixel, as the vertex stage left it.
pub struct Primitive {
    pub draw: usize,
    pub instance: u32,
    /// Among its draw's primitives.
    pub index: usize,
    pub multisample: bool,
    pub kind: Geometry,
    /// For [`Barycentrics`].
    pub corners: [DVec4; 3],
    /// Those of the first corner, then the second's and the third's.
    pub varyings: Vec<[f32; 4]>,
    /// How far each varying may be off at any corner.
    pub varying_errors: Vec<Vec4>,
    /// The first and the last pixel that it may cover.
    pub bounds: [UVec2; 2],
    pub error: VertexError,
}

#[derive(Clone, Copy)]
pub enum Geometry {
    /// Which side is culled, and its clip positions.
    Triangle(Cull, [Vec4; 3]),
    Line(Ends),
    /// Its two ends are the same.
    Point(Ends),
}

/// The ends of a line in pixels. Some GPUs clip it and then widen it, and some widen it first.
#[derive(Clone, Copy)]
pub struct Ends {
    /// Of the part that is in the frame, if any is.
    pub inside: Option<[DVec2; 2]>,
    /// Of the part whose width may reach into the frame.
    pub near: [DVec2; 2],
}

/// How far a primitive's vertices may be from where the CPU has them.
#[derive(Clone, Copy)]
pub struct VertexError {
    /// What the rasterizer adds: snapping and the rounding of pixel coordinates, and the error of depth.
    snap: DVec3,
    pub snap_unclipped: f64,
    pub sample_depth: f64,
    pub is_clipped: bool,
    /// How far x, y and depth may be off before that, times w.
    error: DVec3,
    /// The bounds of that error after the divide.
    range: [DVec3; 2],
    /// Whether it may reach past the near plane, and past the far one.
    pub may_cross: [bool; 2],
}

impl VertexError {
    /// `errors` are those of the `clip` positions, and the part that is drawn has these `w`.
    fn new(
        clip: [DVec4; 3],
        errors: [DVec4; 3],
        w: impl Iterator<Item = f64>,
        size: UVec2,
        precision: &Precision,
    ) -> Option<Self> {
        let in_pixels =
            |error: DVec4| (error.xyz() + error.w) * (size.as_dvec2() * 0.5).extend(1.0);
        let each = || clip.into_iter().zip(errors);
        let is_inside =
            clip.iter().all(|v| v.xyz().abs().max_element() <= v.w && v.z >= 0.0 && v.w > 0.0);
        let [nearest, farthest] =
            w.map(|w| [w; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;

        // Clipping rounds at the size of the largest coordinate, however near the new corner is.
        let clipping = if is_inside {
            DVec4::ZERO
        } else {
            clip[0].abs().max(clip[1].abs()).max(clip[2].abs()) * ERROR
        };
        let error = in_pixels(errors[0].max(errors[1]).max(errors[2]) + clipping);
        let most = match is_inside {
            true => each().map(|(v, e)| in_pixels(e) / v.w).fold(DVec3::ZERO, DVec3::max),
            false => error / nearest,
        };
        most.is_finite().then(|| Self {
            // The divide, the scale and the offset of the viewport each round at the size of the frame.
            snap: (f64::from(precision.snap) + size.as_dvec2() * ERROR)
                .extend(precision.depth.into()),
            snap_unclipped: precision.snap_unclipped.into(),
            sample_depth: precision.sample_depth.into(),
            is_clipped: !is_inside,
            error,
            range: [(error / farthest).min(most), most],
            may_cross: [each().any(|(v, e)| v.z < e.z), each().any(|(v, e)| v.z + e.z > v.w - e.w)],
        })
    }

    /// How far the primitive may move in x, y and depth, where 1/w is `inverse_w`.
    pub fn at(&self, inverse_w: f64) -> DVec3 {
        (self.error * inverse_w).max(self.range[0]).min(self.range[1]) + self.snap
    }
}

/// [`block::sample_reach`], in pixels.
pub fn sample_reach(multisample: bool) -> f64 {
    f64::from(block::sample_reach(multisample)) / f64::from(SUBPIXELS)
}

/// A clip position in pixels, with its w.
fn on_screen(position: Vec4, size: UVec2) -> DVec3 {
    let corner = Projection::whole(size).homogeneous(position);
    (corner.xy() / corner.w).extend(corner.w)
}

/// The corners of the part of a triangle that is in the view volume, in pixels and with their w.
pub fn visible_outline(clip: [Vec4; 3], size: UVec2) -> Vec<DVec3> {
    clip_triangle(clip).vertices().iter().map(|corner| on_screen(corner.position, size)).collect()
}

impl Primitive {
    /// With no varyings yet. `errors` are those of its `clip` positions. `None` if it is surely not drawn.
    pub fn new(
        replay: &Replay,
        (draw, instance, index): (usize, u32, usize),
        clip: [Vec4; 3],
        errors: [DVec4; 3],
        size: UVec2,
    ) -> Option<Self> {
        let (topology, state) =
            (replay.pass.draws[draw].topology(), replay.pass.draws[draw].state());
        let in_viewport = |position: Vec4| Projection::whole(size).homogeneous(position);
        let [a, b, c] = clip;

        // The corners of the part that may be drawn, in pixels and with their w.
        let (mut outline, mut reach) = (Vec::with_capacity(3), 0.0);
        let (kind, corners) = if topology == Topology::Triangles {
            if !clip.iter().all(|corner| corner.is_finite()) || a == b || b == c || c == a {
                return None;
            } else if clip.iter().all(|corner| corner.w > 0.0 && corner.z >= -corner.w) {
                outline.extend(clip.map(|corner| on_screen(corner, size)));
            } else {
                outline = visible_outline(clip, size);
                reach = 1.0;
            }
            (Geometry::Triangle(state.cull, clip), clip.map(in_viewport))
        } else {
            let Stroke { ends, end_w, stand_in } =
                Stroke::new([a, b], Projection::whole(size), LINE_REACH as f32)?;
            outline.extend([ends[0].extend(end_w[0]), ends[1].extend(end_w[1])]);
            reach = LINE_REACH + 0.5;
            let ends = Ends {
                inside: Stroke::new([a, b], Projection::whole(size), 0.0).map(|part| part.ends),
                near: ends,
            };
            (
                if topology == Topology::Lines {
                    Geometry::Line(ends)
                } else {
                    Geometry::Point(ends)
                },
                stand_in,
            )
        };

        let multisample = replay.pass.multisample;
        let error = VertexError::new(
            clip.map(|corner| corner.as_dvec4()),
            errors,
            outline.iter().map(|corner| corner.z),
            size,
            replay.precision,
        )?;
        let reach = error.at(f64::INFINITY).truncate() + reach + sample_reach(multisample);
        let window = replay.pass.draws[draw].window(size);
        let pixels = || outline.iter().map(|corner| corner.truncate() - 0.5);
        let first =
            (pixels().fold(DVec2::INFINITY, DVec2::min) - reach).ceil().max(window[0].as_dvec2());
        let last = (pixels().fold(DVec2::NEG_INFINITY, DVec2::max) + reach)
            .floor()
            .min(window[1].as_dvec2());
        let bounds = [first.as_uvec2(), last.as_uvec2()];
        first.cmple(last).all().then_some(Self {
            draw,
            instance,
            index,
            multisample,
            kind,
            corners,
            varyings: Vec::new(),
            varying_errors: Vec::new(),
            bounds,
            error,
        })
    }

    /// How many pixels of the tile at `origin` it may cover, if the vertex stage leaves it free to move far.
    pub fn loose_area(&self, origin: UVec2) -> u32 {
        let [first, last] = [self.bounds[0].max(origin), self.bounds[1].min(origin + (TILE - 1))];
        let is_loose = self.error.at(0.0).truncate().max_element() > LOOSE_VERTEX;
        if is_loose { (last + 1 - first).element_product() } else { 0 }
    }

    /// The tiles that its bounds touch.
    pub fn tiles(&self) -> impl Iterator<Item = UVec2> + use<> {
        let [first, last] = self.bounds.map(|pixel| pixel / TILE);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
    }
}
