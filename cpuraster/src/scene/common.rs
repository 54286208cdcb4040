//! What the materials share.

use assets::material::{Material, Show, Slot};
use assets::{BoundMap, Draw, DrawList, Instance, Lighting, Mesh, Scene, Texture, View};
use texmath::formulas::combine::{composite, decal, modulate};
use texmath::formulas::tbn::Frame;
use texmath::glam::Vec4;
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};
use texmath::shading::Combine;
use texmath::{Format, Texture2d};

use super::steps::{decode, fetch};
use crate::{Blend, Context, Fragment, Gradient, Needs, Varying, Vertex};

/// What every shader knows of its draw.
#[derive(Clone, Copy)]
pub struct DrawInputs<'a> {
    pub list: &'a DrawList,
    pub view: &'a View,
    pub mesh: &'a Mesh,
    pub lighting: Lighting,
    pub show: Show,
    scene: &'a Scene,
    pub material: &'a Material,
    instances: &'a [Instance],
    blend: Blend,
    alpha_cutoff: f32,
    depth_steps: Option<f32>,
}

/// A vertex in the world.
pub struct Placed<F> {
    pub clip: Vector4<F>,
    pub position: Vector4<F>,
    pub normal: Vector4<F>,
}

impl<'a> DrawInputs<'a> {
    pub fn new(scene: &'a Scene, list: &'a DrawList, draw: &Draw) -> Self {
        let material = &scene.materials()[draw.material];
        Self {
            list,
            view: &list.views[draw.view],
            mesh: scene.mesh(list, draw.mesh),
            lighting: scene.lighting(material),
            show: material.show(),
            scene,
            material,
            instances: &list.instances[draw.instances.start as usize..draw.instances.end as usize],
            blend: draw.state.blend,
            alpha_cutoff: material.raster().alpha_cutoff,
            depth_steps: material.raster().depth_steps(),
        }
    }

    /// The material's map in `slot`, whatever its dimension.
    pub fn any_map(&self, slot: Slot) -> Option<BoundMap<'a>> {
        self.scene.bind(self.material, slot)
    }

    /// The material's map in `slot`, if its texture is a `T`.
    pub fn map<T>(&self, slot: Slot) -> Option<BoundMap<'a, T>>
    where
        &'a T: TryFrom<&'a Texture>,
    {
        self.any_map(slot)?.typed()
    }

    /// The needs of a shader that has these varyings, and ends with [`finish`](Self::finish).
    pub fn needs(&self, varyings: impl IntoIterator<Item = Varying>) -> Needs {
        Needs {
            position: self.depth_steps.is_some() || self.show != Show::Color,
            discard: self.alpha_cutoff > 0.0,
            depth: self.depth_steps.is_some(),
            ..Needs::varyings(varyings)
        }
    }

    #[inline(always)]
    pub fn blends(&self) -> bool {
        self.blend == Blend::Alpha
    }

    #[inline(always)]
    pub fn instance<F: Lanes>(&self, vertex: Vertex<F>) -> &Instance {
        &self.instances[vertex.instance as usize]
    }

    #[inline(always)]
    pub fn place<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        position: Vector3<F>,
        normal: Vector3<F>,
    ) -> Placed<F> {
        let instance = self.instance(vertex);
        let position = cx.transform(&instance.world_from_object, position.extend(F::splat(1.0)));
        let normal = times(instance.normal_columns, normal).normalize().extend(F::splat(0.0));
        Placed { clip: cx.transform(&self.view.clip_from_world, position), position, normal }
    }

    /// The vertex's tangent in the world.
    #[inline(always)]
    pub fn tangent<F: Lanes>(&self, vertex: Vertex<F>) -> Vector4<F> {
        let (instance, tangent) = (self.instance(vertex), fetch(vertex, &self.mesh.tangents));
        let matrix = instance.world_from_object;
        let along = times([matrix.x_axis, matrix.y_axis, matrix.z_axis], tangent.xyz());
        along.normalize().extend(tangent.w * instance.normal_columns[0].w)
    }

    #[inline(always)]
    pub fn toward_eye<F: Lanes>(&self, position: Vector3<F>) -> Vector3<F> {
        (Vector3::splat(self.view.eye) - position).normalize()
    }

    #[inline(always)]
    pub fn toward_sun<F: Lanes>(&self) -> Vector3<F> {
        Vector4::splat(self.lighting.sun.map_or(Vec4::ZERO, |sun| self.list.lights[sun].position))
            .xyz()
    }

    /// The end of a fragment stage: the material's `raster`, and what it shows.
    #[inline(always)]
    pub fn finish<F: Lanes>(
        &self,
        fragment: &mut Fragment<F>,
        mut color: Vector4<F>,
    ) -> Vector4<F> {
        if self.alpha_cutoff > 0.0 {
            fragment.discard(color.w.less_than(F::splat(self.alpha_cutoff)));
        }
        if self.depth_steps.is_some() || self.show != Show::Color {
            let mut depth = fragment.depth();
            if let Some(steps) = self.depth_steps {
                depth = (depth * steps).floor().min(F::splat(steps - 1.0)) / steps;
                fragment.set_depth(depth);
            }
            if self.show != Show::Color {
                let codes =
                    if self.show == Show::Depth { Vector3::repeat(depth) } else { color.xyz() };
                color = decode(codes).extend(color.w);
            }
        }
        self.opaque_unless_blended(color)
    }

    #[inline(always)]
    pub fn opaque_unless_blended<F: Lanes>(&self, color: Vector4<F>) -> Vector4<F> {
        if self.blends() { color } else { color.xyz().extend(F::splat(1.0)) }
    }
}

/// The 3×3 matrix of these columns, times `v`.
#[inline(always)]
pub fn times<F: Lanes>([x, y, z]: [Vec4; 3], v: Vector3<F>) -> Vector3<F> {
    (Vector4::splat(x) * v.x + Vector4::splat(y) * v.y + Vector4::splat(z) * v.z).xyz()
}

/// Names the axes of a tangent frame.
#[inline(always)]
pub fn name_frame<F: Lanes>(cx: &mut impl Context<F>, frame: Frame<F>) {
    cx.name("tangent", &frame.tangent.to_array());
    cx.name("bitangent", &frame.bitangent.to_array());
}

/// The opaque colour that stands for `uv`.
#[inline(always)]
pub fn uv_color<F: Lanes>(uv: Vector2<F>) -> Vector4<F> {
    uv.extend(F::splat(0.0)).extend(F::splat(1.0))
}

/// The direction in a cube map that is seen along `ray`. From inside, a cube map is mirrored in z.
#[inline(always)]
pub fn into_cube<F: Lanes>(ray: Vector3<F>) -> Vector3<F> {
    Vector3::new(ray.x, ray.y, -ray.z)
}

#[inline(always)]
pub fn sample_map<F: Lanes>(
    cx: &mut impl Context<F>,
    map: &BoundMap<Texture2d>,
    uv: Gradient<Vector2<F>>,
) -> Vector4<F> {
    let scale = Vector2::splat(map.scale);
    let at = Gradient { value: uv.value * scale, dx: uv.dx * scale, dy: uv.dy * scale };
    cx.sample(map.texture, &map.sampler, at)
}

/// Puts a `texel` of some `format` on a colour. An alpha-only texture changes only the alpha.
#[inline(always)]
pub fn combine<F: Lanes>(
    mode: Combine,
    color: Vector4<F>,
    texel: Vector4<F>,
    format: Format,
) -> Vector4<F> {
    let combined = match mode {
        Combine::Replace => texel,
        Combine::Modulate => modulate(color, texel),
        Combine::Decal => decal(color, texel),
        Combine::Composite => composite(color, texel),
    };
    if format == Format::Alpha8 { color.xyz().extend(combined.w) } else { combined }
}
