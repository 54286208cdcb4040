//! Where a model is, and a camera that shows it.

use texmath::Quaternion;
use texmath::glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use texmath::lanes::{Builtins, Exact};

use crate::error::LoadError;
use crate::mesh::bounds;
use crate::model::{Model, ModelCamera};
use crate::{Mesh, Primitives};

/// About the most points that a model's outline is taken from.
const MAX_POINTS: usize = 2_000_000;
const MAX_POSES: usize = 16;
/// The camera's distance, in half diagonals of the bounds: a long lens, which distorts little.
const DISTANCE: f32 = 3.5;
const MARGIN: f32 = 1.12;

/// Where a model is, over the whole of its animation.
pub struct Extent {
    pub points: Vec<Vec3>,
    pub centre: Vec3,
    size: Vec3,
    /// Half of the diagonal.
    pub radius: f32,
}

pub struct Framing {
    /// The keys of `[camera]`.
    pub text: String,
    /// From the camera's space to the world's.
    pub axes: Mat3,
}

impl Extent {
    pub fn of(model: &Model) -> Result<Self, LoadError> {
        let (rig, meshes) = (&model.rig, &model.meshes);
        let vertices: usize = rig.parts.iter().map(|part| meshes[part.mesh].positions.len()).sum();
        let poses =
            if rig.duration() > 0.0 { (MAX_POINTS / vertices).clamp(1, MAX_POSES) } else { 1 };
        let step = vertices.div_ceil(MAX_POINTS);
        let mut outlines: Vec<_> = meshes.iter().map(|mesh| outline(mesh, step)).collect();
        let mut points = Vec::new();
        for nth in 0..poses {
            let pose = rig.pose(f64::from(rig.duration()) * nth as f64 / (poses - 1).max(1) as f64);
            for (index, mesh) in rig.deformed(&pose, meshes) {
                outlines[index] = outline(&mesh, step);
            }
            for part in &rig.parts {
                let transform = pose.transform(part.node).as_affine3a();
                if !pose.hides(part.node) {
                    points.extend(
                        outlines[part.mesh].iter().map(|&at| transform.transform_point3(at)),
                    );
                }
            }
        }
        Self::around(points)
    }

    fn around(points: Vec<Vec3>) -> Result<Self, LoadError> {
        if points.is_empty() {
            return Err(LoadError::new(
                "",
                "there is nothing to draw: every node has a scale of 0",
            ));
        }
        // Shading squares distances in f32.
        if !points.iter().all(|point| point.abs().cmplt(Vec3::splat(1e15)).all()) {
            return Err(LoadError::new("", "a vertex is placed more than 1e15 from the origin"));
        }
        let [low, high] = bounds(&points);
        let (centre, size) = (low.midpoint(high), high - low);
        // A single point has no size, and nothing can be seen of what f32 cannot tell apart.
        let least = (centre.abs().max_element() * 1e-5).max(1e-12);
        let radius =
            if size == Vec3::ZERO { least.max(1.0) } else { least.max(size.length() / 2.0) };
        Ok(Self { points, centre, size, radius })
    }
}

/// Every `step`th vertex and, if that skips any, the farthest along each axis.
fn outline(mesh: &Mesh, step: usize) -> Vec<Vec3> {
    let mut points: Vec<_> = mesh.positions.iter().step_by(step).copied().collect();
    if step > 1 {
        let [low, high] = bounds(&mesh.positions);
        for axis in 0..3 {
            let at = |end: Vec3| mesh.positions.iter().find(|point| point[axis] == end[axis]);
            points.extend([low, high].into_iter().filter_map(at));
        }
    }
    points
}

pub fn camera(model: &Model, extent: &Extent) -> Framing {
    model
        .camera
        .map_or_else(|| fitted(model, extent), |(node, lens)| own(model, extent, node, lens))
}

/// The file's camera, with its target as far away as the model.
fn own(model: &Model, extent: &Extent, node: usize, lens: ModelCamera) -> Framing {
    let transform = model.rig.pose(0.0).transform(node).as_affine3a();
    let position = Vec3::from(transform.translation);
    let back = transform.transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
    let right = transform
        .transform_vector3(Vec3::Y)
        .cross(back)
        .normalize_or(back.any_orthonormal_vector());
    let (up, reach) = (back.cross(right), position.distance(extent.centre) + extent.radius);
    let target = position - back * (position - extent.centre).dot(back).max(extent.radius);
    let lens = match lens {
        ModelCamera::Perspective { fov_degrees, aspect, near, far } => {
            let (aspect, far) = (aspect.unwrap_or(0.0), far.unwrap_or((near + reach) * 100.0));
            format!(
                "fov_degrees = {fov_degrees:?}\nmin_aspect = {aspect:?}\nnear = {near:?}\nfar = {far:?}"
            )
        }
        ModelCamera::Orthographic { extent, near, far } => {
            let near = if near > 0.0 { near } else { far * 1e-9 };
            format!(
                "projection = \"orthographic\"\nextent = {extent:?}\nnear = {near:?}\nfar = {far:?}"
            )
        }
    };
    let [position, target, up_text] = [position, target, up].map(array);
    let text = format!("position = {position}\ntarget = {target}\nup = {up_text}\n{lens}\n");
    Framing { text, axes: Mat3::from_cols(right, up, back) }
}

/// A camera whose frame, whatever its shape, just holds the model.
fn fitted(model: &Model, extent: &Extent) -> Framing {
    let [yaw, pitch] = best_side(model, extent);
    let turn = |axis, degrees: f32| Quaternion::from_axis_angle(axis, degrees.to_radians());
    let axes = (turn(Vec3::Y, yaw) * turn(Vec3::NEG_X, pitch)).to_mat3();
    let (distance, inverse) = (extent.radius * DISTANCE, axes.transpose());
    let slopes = |target: Vec3| {
        let seen = extent.points.iter().map(|&point| inverse * (point - target));
        let slopes = seen.map(|point| point.xy() / (distance - point.z));
        slopes.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], at| {
            [low.min(at), high.max(at)]
        })
    };
    let [low, high] = slopes(extent.centre);
    let target = extent.centre + axes * (low.midpoint(high) * distance).extend(0.0);
    let [low, high] = slopes(target);
    let half = (high.max(-low) * MARGIN).max(Vec2::splat(0.02));
    let fov = 2.0 * Exact.atan2(half.y, 1.0_f32).to_degrees();
    let text = format!(
        "position = {}\ntarget = {}\nyaw_degrees = {yaw:?}\npitch_degrees = {pitch:?}\n\
         fov_degrees = {fov:?}\nmin_aspect = {:?}\nnear = {:?}\nfar = {:?}\n",
        array(target + Vec3::Z * distance),
        array(target),
        half.x / half.y,
        distance / 20.0,
        distance * 20.0,
    );
    Framing { text, axes }
}

/// A yaw and a pitch: from the front, right and above, unless the model's shape suggests otherwise.
fn best_side(model: &Model, extent: &Extent) -> [f32; 2] {
    let size = extent.size;
    let (others, across) = (size.yzx().min(size.zxy()), size.yzx() * size.zxy());
    let is_thin = size.cmplt(others * 0.15);
    // A closed shape's areas cancel. What is left points out of a sheet, or of a room that lacks a wall.
    let facing = facing(model);
    let (is_open, is_turned) = (facing.abs().cmpgt(across * 0.5), facing.cmplt(across * -0.05));
    let is_panel = size.z < others.z && size.z < size.max_element() * 0.25;
    if is_thin.x {
        [if is_turned.x { -90.0 } else { 90.0 }, 0.0]
    } else if is_thin.y {
        [30.0, if is_turned.y { -45.0 } else { 45.0 }]
    } else if is_thin.z || is_open.z || is_panel {
        [if is_turned.z { 180.0 } else { 0.0 }, 0.0]
    } else {
        [if size.z > 2.0 * size.x { 55.0 } else { 30.0 }, 20.0]
    }
}

/// The sum of all triangles' normals, each as long as its area.
fn facing(model: &Model) -> Vec3 {
    let area = |mesh: &Mesh| -> Vec3 {
        let Primitives::Triangles(triangles) = &mesh.primitives else { return Vec3::ZERO };
        triangles.iter().map(|&triangle| mesh.doubled_area(triangle) / 2.0).sum()
    };
    let pose = model.rig.pose(0.0);
    let areas = model.rig.measure(&pose, &model.meshes, area);
    let turned = model.rig.parts.iter().map(|part| {
        let matrix = pose.transform(part.node).matrix3.as_mat3();
        matrix.inverse().transpose() * areas[part.mesh] * matrix.determinant().abs()
    });
    turned.filter(|area| area.is_finite()).sum()
}

/// In TOML, with as few digits as give the same numbers back.
pub fn array(vector: Vec3) -> String {
    format!("{:?}", vector.to_array())
}
