//! Cameras, and the parts of the frame that they draw into.

use texmath::Quaternion;
use texmath::glam::camera::rh::{proj::directx, view::look_at_mat4};
use texmath::glam::{
    Affine3A, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3, vec4,
};
use texmath::lanes::{Builtins, Exact};

use crate::error::{LoadError, find, require, require_within};
use crate::table::Named;

/// The region that is all of the frame.
pub const WHOLE_FRAME: Vec4 = vec4(0.0, 0.0, 1.0, 1.0);

/// A camera in a frame of some size.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct View {
    /// The view and projection, and then the move into the region.
    pub clip_from_world: Mat4,
    /// The view matrix alone.
    #[serde(skip)]
    pub view_from_world: Mat4,
    /// Takes (x, y, 1) in normalised device coordinates to the direction that the sky is seen in.
    pub ray_from_device: Mat3,
    /// The camera's position.
    pub eye: Vec3,
    /// Left, top, right and bottom in whole pixels, outside which nothing is drawn.
    /// A view of the whole frame has none.
    pub region: Option<Vec4>,
}

impl View {
    /// The region's first pixel and the one past its last, in a frame of `size`.
    pub fn scissor(&self, size: UVec2) -> [UVec2; 2] {
        self.region
            .map_or([UVec2::ZERO, size], |region| [region.xy().as_uvec2(), region.zw().as_uvec2()])
    }
}

choice! {
    /// How a camera projects.
    #[non_exhaustive]
    pub enum Projection {
        /// With a field of view.
        Perspective,
        /// With an extent.
        Orthographic,
        /// Orthographic, with a whole number of pixels to a unit and the target on a pixel's centre.
        PixelGrid,
    }
}

table! {
    /// A scene file's `[camera]`, or one of its `[views]`.
    #[derive(PartialEq)]
    pub struct Camera {
        /// Where the eye is, before yaw and pitch.
        position: Vec3 = Vec3::Z * 3.0,
        /// What it looks at.
        target: Vec3 = Vec3::ZERO,
        /// The direction of the picture's top.
        up: Vec3 = Vec3::Y,
        /// How far the eye swings about the target, around `up`.
        yaw_degrees: f32 = 0.0,
        /// How far it swings toward `up`.
        pitch_degrees: f32 = 0.0,
        /// How it projects.
        projection: Projection = Projection::Perspective,
        /// The vertical field of view, in perspective.
        fov_degrees: f32 = 45.0,
        /// In a region narrower than this, the field of view widens.
        min_aspect: f32 = 0.0,
        /// The least width and height that an orthographic camera sees.
        extent: Vec2 = Vec2::splat(2.0),
        /// Whether it ignores the region's aspect ratio.
        stretch: bool = false,
        /// The distance to the near plane.
        near: f32 = 0.1,
        /// The distance to the far plane.
        far: f32 = 100.0,
        /// Its part of the frame: left, top, right and bottom, from 0 to 1.
        region: Vec4 = WHOLE_FRAME,
    }
}

/// Another pose for one of a scene's cameras, with the picture's top toward +y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The camera's index in [`Scene::cameras`](crate::Scene::cameras).
    pub view: usize,
    /// Where the eye is.
    pub position: Vec3,
    /// What it looks at, which is not straight above or below it.
    pub target: Vec3,
    /// How far it has zoomed out. It scales an orthographic extent, and brings the near plane in
    /// or moves the far plane out, so that zooming does not clip the target away.
    pub scale: f32,
}

/// The cameras of a scene file.
#[derive(Clone, Copy)]
pub struct Cameras<'a> {
    pub main: &'a Camera,
    pub views: &'a Named<Camera>,
}

impl<'a> Cameras<'a> {
    /// The view that a `view` key names, or with no name the main camera.
    pub fn get(self, view: &Option<String>) -> Result<&'a Camera, LoadError> {
        view.as_ref().map_or(Ok(self.main), |name| find(self.views, "views", name, "view"))
    }
}

impl Camera {
    pub(crate) fn check(&self) -> Result<(), LoadError> {
        let forward = (self.target - self.position).normalize_or_zero();
        require(forward != Vec3::ZERO, "target", "away from the camera's position")?;
        let has_side = forward.cross(self.up).try_normalize().is_some();
        require(has_side, "up", "a direction other than the line of sight")?;
        require_within(self.yaw_degrees, "yaw_degrees", -360.0..=360.0)?;
        require_within(self.pitch_degrees, "pitch_degrees", -360.0..=360.0)?;
        let fov = self.fov_degrees;
        require(fov > 0.0 && fov < 180.0, "fov_degrees", "above 0 and below 180")?;
        require(self.min_aspect >= 0.0, "min_aspect", "at least 0")?;
        require(self.extent.min_element() > 0.0, "extent", "above 0 on each axis")?;
        require(self.near > 0.0, "near", "above 0")?;
        require(self.far > self.near, "far", "beyond near")?;
        let (start, end) = (self.region.xy(), self.region.zw());
        require(
            start.min_element() >= 0.0 && start.cmplt(end).all() && end.max_element() <= 1.0,
            "region",
            "[left, top, right, bottom], from 0 to 1 and not empty",
        )
    }

    /// The position and the view matrix, after the camera has swung about its target.
    pub fn pose(&self) -> (Vec3, Mat4) {
        let offset = self.position - self.target;
        let turn = |axis: Vec3, degrees: f32| {
            Quaternion::from_axis_angle(axis.normalize(), degrees.to_radians())
        };
        let swing =
            turn(self.up, self.yaw_degrees) * turn(offset.cross(self.up), self.pitch_degrees);
        let eye = self.target + swing.rotate(offset);
        (eye, look_at_mat4(eye, self.target, swing.rotate(self.up)))
    }

    /// The view and projection for a region of this size in pixels.
    pub(crate) fn clip_from_world(&self, pixels: Vec2) -> Mat4 {
        let (near, far) = (self.near, self.far);
        let orthographic =
            |low: Vec2, high: Vec2| directx::orthographic(low.x, high.x, low.y, high.y, near, far);
        let pixels_per_unit = (pixels / self.extent).min_element();
        let projection = match self.projection {
            Projection::Perspective => {
                directx::perspective(self.fov(pixels), self.aspect(pixels), near, far)
            }
            Projection::Orthographic => {
                let half = if self.stretch { self.extent } else { pixels / pixels_per_unit } / 2.0;
                orthographic(-half, half)
            }
            Projection::PixelGrid => {
                let (scale, centre) =
                    (pixels_per_unit.floor().max(1.0), (pixels / 2.0).floor() + 0.5);
                orthographic(-centre / scale, (pixels - centre) / scale)
            }
        };
        projection * self.pose().1
    }

    /// The vertical field of view in radians. A region narrower than `min_aspect` has a wider one.
    fn fov(&self, pixels: Vec2) -> f32 {
        let (fov, widening) =
            (self.fov_degrees.to_radians(), self.min_aspect / self.aspect(pixels));
        if widening <= 1.0 {
            return fov;
        }
        let (sin, cos) = Exact.sin_cos(fov / 2.0);
        2.0 * Exact.atan2(sin * widening, cos)
    }

    /// Whether it differs from `other` by nothing but its region. Such cameras move together.
    pub fn moves_with(&self, other: &Self) -> bool {
        *other == Self { region: other.region, ..*self }
    }

    /// This camera, after `leader` and all that [move with](Self::moves_with) it go to `viewpoint`.
    #[must_use]
    pub fn following(&self, leader: &Self, viewpoint: &Viewpoint) -> Self {
        let Viewpoint { position, target, scale, .. } = *viewpoint;
        if !self.moves_with(leader) {
            return self.clone();
        }
        let is_perspective = self.projection == Projection::Perspective;
        Self {
            position,
            target,
            up: Vec3::Y,
            yaw_degrees: 0.0,
            pitch_degrees: 0.0,
            extent: if is_perspective { self.extent } else { self.extent * scale },
            near: self.near * scale.min(1.0),
            far: self.far * scale.max(1.0),
            ..*self
        }
    }

    /// This camera, after a rigid `motion`.
    pub(crate) fn moved(&self, motion: Affine3A) -> Self {
        let [position, target] = [self.position, self.target].map(|at| motion.transform_point3(at));
        Self { position, target, up: motion.transform_vector3(self.up), ..self.clone() }
    }

    fn aspect(&self, pixels: Vec2) -> f32 {
        if self.stretch { 1.0 } else { pixels.x / pixels.y }
    }

    pub(crate) fn view(&self, frame: UVec2) -> View {
        let (frame, (eye, view)) = (frame.as_vec2(), self.pose());
        let region = (self.region * frame.extend(frame.x).extend(frame.y)).round();
        let pixels = (region.zw() - region.xy()).max(Vec2::ONE);
        let centre = ((region.xy() * 2.0 + pixels) / frame - 1.0) * vec2(1.0, -1.0);
        let into_region = Mat4::from_translation(centre.extend(0.0))
            * Mat4::from_scale((pixels / frame).extend(1.0));
        let slope = (self.fov(pixels) / 2.0).tan();
        let rays = Mat3::from_diagonal(vec3(slope * self.aspect(pixels), slope, -1.0));
        View {
            clip_from_world: into_region * self.clip_from_world(pixels),
            view_from_world: view,
            ray_from_device: Mat3::from_mat4(view).transpose() * rays,
            eye,
            region: (self.region != WHOLE_FRAME).then_some(region),
        }
    }
}
