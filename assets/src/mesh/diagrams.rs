//! Meshes that explain: labels, mip levels, frustums, segments and midpoints.

use texmath::glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, Patches, Vertex};
use crate::camera::Cameras;
use crate::error::{LoadError, require, require_within};
use crate::font;

table! {
    /// Lines of text in the x-y plane.
    pub struct Text {
        height: f32 = 1.0,
        labels: Vec<Label> = Vec::new(),
    }
}

table! {
    pub struct Label {
        text: String = String::new(),
        centre: Vec2 = Vec2::ZERO,
        color: Vec3 = Vec3::ONE,
    }
}

impl Text {
    pub fn count(&self) -> Result<u32, LoadError> {
        require(self.height > 0.0, "height", "above 0")?;
        let labels = || self.labels.iter().map(|label| label.text.as_str());
        labels()
            .enumerate()
            .try_for_each(|(index, text)| font::check(text, &format!("labels.{index}.text")))?;
        let inked = labels().flat_map(str::bytes).filter(|&byte| byte != b' ').count();
        require(inked > 0, "labels", "a list with some text in it").map(|()| inked as u32)
    }

    /// Each run of inked dots in a row is a rectangle.
    pub fn build(&self) -> Mesh {
        let (mut patches, dot) = (Patches::default(), self.height / font::SIDE as f32);
        for Label { text, centre, color } in &self.labels {
            let width = text.len() as i32 * font::SIDE;
            for (x, y) in (0..font::SIDE).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let run = (x..).take_while(|&x| font::is_inked(text, x, y)).count();
                if run > 0 && !font::is_inked(text, x - 1, y) {
                    let corner =
                        *centre + vec2((x - width / 2) as f32, (font::SIDE / 2 - y) as f32) * dot;
                    let inked = |vertex| Vertex { color: color.extend(1.0), ..vertex };
                    patches.rectangle(corner, vec2(run as f32, 1.0) * dot, inked);
                }
            }
        }
        patches.finish()
    }
}

table! {
    /// A rectangle for each mip level, down the square from −0.5 to 0.5 or across it. The second
    /// u is the level's footprint in texels.
    pub struct MipLevels {
        levels: u32 = 4,
        stacked: bool = false,
        shrink: f32 = 0.5,
    }
}

impl MipLevels {
    /// The share of its place that a level fills.
    const FILL: f32 = 0.92;

    pub fn count(&self) -> Result<u32, LoadError> {
        require_within(self.shrink, "shrink", 0.1..=1.0)?;
        require_within(self.levels, "levels", 1..=15).map(|()| 2 * self.levels)
    }

    pub fn build(&self) -> Mesh {
        let sides = std::iter::successors(Some(1.0), |side| Some(side * self.shrink))
            .take(self.levels as usize);
        let (total, row) = (sides.clone().sum::<f32>(), (self.levels as f32).recip());
        let (mut patches, mut left) = (Patches::default(), -0.5);
        for (level, side) in sides.enumerate() {
            let (top_left, size) = match self.stacked {
                true => (
                    vec2(-side / 2.0, row * (level as f32 + 1.0) - 0.5),
                    vec2(side, row * Self::FILL),
                ),
                false => (
                    vec2(left, side / total * Self::FILL / 2.0),
                    Vec2::splat(side / total * Self::FILL),
                ),
            };
            let second_uv = vec2((1 << level) as f32, 0.0);
            patches.rectangle(top_left, size, |vertex| Vertex { second_uv, ..vertex });
            left += side / total;
        }
        patches.finish()
    }
}

table! {
    /// The twelve edges of what a view sees in a square frame, in world space.
    pub struct Frustum {
        view: Option<String> = None,
    }
}

impl Frustum {
    pub fn count(&self, cameras: Cameras) -> Result<u32, LoadError> {
        cameras.get(&self.view).map(|_| 12)
    }

    pub fn build(&self, cameras: Cameras) -> Result<Mesh, LoadError> {
        let world_from_clip =
            cameras.get(&self.view)?.clip_from_world(Vec2::ONE).as_dmat4().inverse();
        let corner = |bits: u32| {
            let unit = vec3((bits & 1) as f32, (bits >> 1 & 1) as f32, (bits >> 2) as f32);
            let device = unit * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
            Vertex::colored(world_from_clip.project_point3(device.as_dvec3()).as_vec3(), Vec3::ONE)
        };
        let edges = (0..8).flat_map(|start| [1, 2, 4].map(|axis| [start, start | axis]));
        let ends: Vec<_> =
            edges.filter(|[start, end]| start != end).flatten().map(corner).collect();
        Ok(Mesh::unindexed(&ends, 2))
    }
}

table! {
    /// Segments in the x-z plane: walls of some height, or lines with a tick on the front of each.
    pub struct Segments {
        segments: Vec<Segment> = Vec::new(),
        height: f32 = 0.0,
    }
}

table! {
    /// Its front is the side from which `from` is on the left.
    pub struct Segment {
        from: Vec2 = Vec2::ZERO,
        to: Vec2 = Vec2::X,
        color: Vec3 = Vec3::ONE,
    }
}

impl Segments {
    pub fn count(&self) -> Result<u32, LoadError> {
        require(self.height >= 0.0, "height", "at least 0")?;
        let has_length = |segment: &Segment| (segment.to - segment.from).try_normalize().is_some();
        let is_valid = !self.segments.is_empty() && self.segments.iter().all(has_length);
        require(is_valid, "segments", "a list of segments, each with two different ends")?;
        Ok(2 * self.segments.len() as u32)
    }

    pub fn build(&self) -> Mesh {
        let (mut walls, mut lines) = (Patches::default(), Vec::new());
        for &Segment { from, to, color } in &self.segments {
            let ends @ [start, end] = [from, to].map(|point| vec3(point.x, 0.0, point.y));
            let (tangent, middle) = ((end - start).normalize(), start.midpoint(end));
            let front = tangent.cross(Vec3::Y);
            let tick = middle + front * (start.distance(end) / 10.0);
            lines.extend(
                [start, end, middle, tick].map(|position| Vertex::colored(position, color)),
            );
            walls.grid(1, 1, |column, row| {
                let position = ends[column as usize].with_y((0.5 - row as f32) * self.height);
                let uv = vec2(column as f32, row as f32);
                Vertex { color: color.extend(1.0), ..Vertex::new(position, front, tangent, uv) }
            });
        }
        if self.height > 0.0 { walls.finish() } else { Mesh::unindexed(&lines, 2) }
    }
}

table! {
    /// The triangle of the midpoints of three corners in world space: as they are, or as a view
    /// sees them after projection.
    pub struct Midpoints {
        corners: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y],
        after_projection: bool = false,
        view: Option<String> = None,
    }
}

impl Midpoints {
    pub fn count(&self, cameras: Cameras) -> Result<u32, LoadError> {
        self.build(cameras).map(|_| 1)
    }

    pub fn build(&self, cameras: Cameras) -> Result<Mesh, LoadError> {
        let clip_from_world = cameras.get(&self.view)?.clip_from_world(Vec2::ONE);
        let w = self.corners.map(|corner| match self.after_projection {
            true => clip_from_world.row(3).dot(corner.extend(1.0)),
            false => 1.0,
        });
        require(w.iter().all(|&w| w > 0.0), "corners", "in front of the view")?;
        let midpoint =
            |(a, b): (usize, usize)| self.corners[a].lerp(self.corners[b], w[a] / (w[a] + w[b]));
        let corners =
            [(0, 1), (1, 2), (2, 0)].map(|edge| Vertex::colored(midpoint(edge), Vec3::ONE));
        Ok(Mesh::unindexed(&corners, 3))
    }
}
