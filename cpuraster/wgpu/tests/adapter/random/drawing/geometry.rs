//! Primitives whose samples and depths every correct rasterizer agrees on.
//!
//! Corners are on sixteenths of a pixel, which Vulkan's coarsest subpixel grid holds. Depths are
//! eighths, so two are equal or far apart. Samples lie on eighths of a pixel, and never on its border.

use wgpu::{PrimitiveTopology, RenderPass};

use super::state::State;
use crate::random::dice::Dice;

/// An instance moves right and down by up to this many pixels.
pub const MAX_SHIFT: u32 = 2;
/// Where in its pixel a point or the end of a line is. This is outside the pixel's diamond, so the
/// diamond rule and a rectangle of width 1 light the same pixels.
const OFF_DIAMOND: [f32; 2] = [3.0 / 16.0, 4.0 / 16.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Points,
    /// Along rows and columns.
    Lines,
    /// Any, inside the viewport. The top-left rule decides the samples on their edges.
    Triangles,
    /// Triangles for the line and point polygon modes.
    Outlines,
    /// Triangles that the viewport and a clip distance cut. That moves their edges a little, so
    /// these run at multiples of 45° and clear of every sample. It rounds their depths too, so those
    /// are just off the eighths, and are not written.
    Clipped,
    /// One such triangle, whose depth passes each sixteenth at the border of a pixel.
    Ramp,
}

impl Shape {
    pub fn new(dice: &mut Dice, may_ramp: bool) -> Self {
        use Shape::*;
        let last = if may_ramp { Ramp } else { Clipped };
        dice.pick(&[
            Points, Lines, Outlines, Triangles, Triangles, Triangles, Triangles, Clipped, last,
            last,
        ])
    }

    pub fn is_clipped(self) -> bool {
        matches!(self, Self::Clipped | Self::Ramp)
    }
}

#[derive(Debug)]
pub struct Viewport {
    origin: [f32; 2],
    pub size: [u32; 2],
    pub depths: [f32; 2],
}

impl Viewport {
    /// All of the target with these `odds`, or else a rectangle that may reach beyond it.
    pub fn new(dice: &mut Dice, target: [u32; 2], odds: f32) -> Self {
        if dice.chance(odds) {
            return Self { origin: [0.0; 2], size: target, depths: [0.0, 1.0] };
        }
        Self {
            origin: target.map(|side| dice.below(side / 2 + 4) as f32 - 4.0),
            size: target.map(|side| dice.whole(8..=side + 4)),
            depths: dice.pick(&[[0.0, 1.0], [0.0, 0.5], [0.25, 0.75], [0.5, 1.0]]),
        }
    }

    pub fn set(&self, pass: &mut RenderPass) {
        let ([x, y], [width, height], [near, far]) = (self.origin, self.size, self.depths);
        pass.set_viewport(x, y, width as f32, height as f32, near, far);
    }

    /// A vector in pixels, in normalised device coordinates.
    pub fn to_ndc(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x * 2.0 / self.size[0] as f32, -y * 2.0 / self.size[1] as f32]
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    position: [f32; 4],
    clip_distance: f32,
    key: u32,
}

/// The vertices of a draw: one run, or several with a restart between them.
pub fn runs(dice: &mut Dice, shape: Shape, state: &State, viewport: &Viewport) -> Vec<Vec<Vertex>> {
    // A bias needs room on both sides. Other depths are now and then outside the clip volume.
    let eighths =
        if state.is_biased() { dice.whole(2..=6) as f32 } else { dice.whole(0..=10) as f32 - 1.0 };
    let [ramp_start, clip_row] = viewport.size.map(|side| dice.below(side) as f32);
    let direction = dice.pick(&[-1.0, 1.0]);
    dice.note("eighths of depth", eighths);

    let most = if state.primitive.strip_index_format.is_some() { 4 } else { 1 };
    dice.list(1..=most, |dice| {
        let corners = corners(dice, shape, state.primitive.topology, viewport.size);
        dice.note("corners, and the first", (corners.len(), &corners[..corners.len().min(6)]));
        let vertex = |&[x, y]: &[f32; 2]| {
            let z = match shape {
                Shape::Ramp => 0.5 + direction * (x - ramp_start) / 32.0,
                Shape::Clipped => eighths / 8.0 + 1.0 / 512.0,
                _ => eighths / 8.0,
            };
            let ([right, up], w) = (viewport.to_ndc([x, y]), dice.pick(&[1.0, 1.0, 0.5, 2.0]));
            let position = [right - 1.0, up + 1.0, z, 1.0].map(|value| value * w);
            Vertex { position, clip_distance: direction * (y - clip_row) * w, key: dice.word() }
        };
        corners.iter().map(vertex).collect()
    })
}

/// In pixels from the corner of the viewport. A list may end with a primitive that lacks corners.
fn corners(
    dice: &mut Dice,
    shape: Shape,
    topology: PrimitiveTopology,
    size: [u32; 2],
) -> Vec<[f32; 2]> {
    let room = size.map(|side| side - MAX_SHIFT - 1);
    let off_diamond = |pixel: [u32; 2]| [0, 1].map(|axis| pixel[axis] as f32 + OFF_DIAMOND[axis]);
    let pixel = |dice: &mut Dice| room.map(|side| dice.whole(1..=side));
    match shape {
        Shape::Points => dice.list(1..=60, |dice| off_diamond(pixel(dice))),
        Shape::Lines => {
            let mut end = pixel(dice);
            dice.list(1..=16, |dice| {
                let axis = dice.below(2) as usize;
                end[axis] = (end[axis] + dice.below(room[axis] - 1)) % room[axis] + 1;
                off_diamond(end)
            })
        }
        Shape::Outlines => {
            let triangle = |dice: &mut Dice| {
                let side = dice.whole(2..=room[0].min(room[1]) - 1);
                let [x, y] = room.map(|room| dice.whole(1..=room - side));
                // Along the other diagonal, the diamond rule and a rectangle differ.
                let mut corners =
                    [[x, y], [x + side, y + side], dice.pick(&[[x + side, y], [x, y + side]])];
                dice.shuffle(&mut corners);
                corners.map(off_diamond)
            };
            dice.list(1..=4, triangle).concat()
        }
        Shape::Triangles => {
            // On half pixels, many edges pass through centres.
            let grid = dice.pick(&[2, 8, 16]);
            let (reach, most) = dice.pick(&[(1000, 12), (1000, 12), (6, 90)]);
            let mut centre = pixel(dice);
            let mut count = 0;
            dice.list(2..=most, |dice| {
                if count % 3 == 0 && !topology.is_strip() {
                    centre = pixel(dice);
                }
                count += 1;
                [0, 1].map(|axis| {
                    let (low, high) = (
                        centre[axis].saturating_sub(reach).max(1),
                        (centre[axis] + reach).min(room[axis]),
                    );
                    dice.whole(low * grid..=high * grid) as f32 / grid as f32
                })
            })
        }
        Shape::Clipped => dice.list(1..=3, |dice| right_triangle(dice, size)).concat(),
        Shape::Ramp => right_triangle(dice, size).into(),
    }
}

fn right_triangle(dice: &mut Dice, size: [u32; 2]) -> [[f32; 2]; 3] {
    let [x, y] = size.map(|side| dice.below(side + 20) as f32 - 10.0);
    let leg = dice.whole(4..=2 * size[0].max(size[1])) as f32;
    // The legs point to the middle of the viewport.
    let [across, down] =
        [(x, size[0]), (y, size[1])].map(|(at, side)| leg.copysign(side as f32 / 2.0 - at));
    let mut corners = [[x, y], [x + across, y], [x, y + down]].map(|[x, y]| [x + 1.0 / 16.0, y]);
    dice.shuffle(&mut corners);
    corners
}
