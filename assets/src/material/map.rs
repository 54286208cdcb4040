//! The textures that materials read.

use texmath::glam::{Vec2, Vec3, vec3};
use texmath::lanes::{Builtins, Exact};

use crate::Mesh;

table! {
    /// A texture, as one material reads it. [`Scene::bind`](crate::Scene::bind) looks up the names.
    pub struct Map {
        /// The texture's name.
        texture: String = String::new(),
        /// The sampler's name. Without one it is trilinear and repeats.
        sampler: Option<String> = None,
        /// Which of the mesh's [uv sets](crate::Mesh::uv_sets) a [`Pbr`](super::Pbr) reads it on.
        uv_set: u32 = 0,
        /// What a [`Pbr`](super::Pbr) does to uv first.
        transform: Option<UvTransform> = None,
        /// What uv is multiplied by.
        scale: Vec2 = Vec2::ONE,
        /// If not, the material is drawn as if it had no such map.
        enabled: bool = true,
    }
}

impl Map {
    /// How many uv sets a mesh has.
    pub const UV_SETS: usize = 3;

    /// The uv at which it is read at each vertex of `mesh`, before `scale`.
    pub(crate) fn uvs(&self, mesh: &Mesh) -> Vec<Vec2> {
        let [u, v] = self.transform.unwrap_or_default().rows();
        let moved = |uv: &Vec2| Vec2::new(u.dot(uv.extend(1.0)), v.dot(uv.extend(1.0)));
        mesh.uv_sets()[self.uv_set as usize].iter().map(moved).collect()
    }
}

table! {
    /// As in `KHR_texture_transform`: uv is scaled, then turned, then moved.
    #[derive(Copy)]
    pub struct UvTransform {
        /// What uv is multiplied by.
        scale: Vec2 = Vec2::ONE,
        /// How far it is turned about the origin, counter-clockwise on the image.
        degrees: f32 = 0.0,
        /// What is added to it.
        offset: Vec2 = Vec2::ZERO,
    }
}

impl UvTransform {
    /// The new u and v, as what (u, v, 1) is dotted with.
    pub fn rows(&self) -> [Vec3; 2] {
        let (Self { scale, offset, .. }, (sin, cos)) =
            (self, Exact.sin_cos((self.degrees % 360.0).to_radians()));
        [
            vec3(cos * scale.x, sin * scale.y, offset.x),
            vec3(-sin * scale.x, cos * scale.y, offset.y),
        ]
    }
}

/// What a map is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described at its field")]
pub enum Slot {
    Color,
    Opacity,
    Specular,
    Normal,
    Height,
    Night,
    Shadow,
    Light,
    Noise,
    Sky,
    Roughness,
    Occlusion,
    Emissive,
}

impl Slot {
    /// Every slot, in the order of their declaration.
    pub const ALL: [Self; 13] = [
        Self::Color,
        Self::Opacity,
        Self::Specular,
        Self::Normal,
        Self::Height,
        Self::Night,
        Self::Shadow,
        Self::Light,
        Self::Noise,
        Self::Sky,
        Self::Roughness,
        Self::Occlusion,
        Self::Emissive,
    ];

    /// Its name in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The shape of its textures. An unlit material's colour map may also be 1D.
    pub fn dimension(self) -> texmath::ViewDimension {
        match self {
            Self::Noise => texmath::ViewDimension::D3,
            Self::Sky => texmath::ViewDimension::Cube,
            _ => texmath::ViewDimension::D2,
        }
    }
}
