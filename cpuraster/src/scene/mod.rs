//! Draws [`assets`] scenes. Each material here has a WGSL twin in `gpurender`.

mod atmosphere;
mod panorama;
mod surface;

use assets::material::{Faces, Layer, Material};
use assets::{BoundMap, DrawList, Instance, Mesh, Scene};
use texmath::glam::{Mat3, Vec4};
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};

use self::atmosphere::AtmosphereShader;
use self::panorama::PanoramaShader;
use self::surface::SurfaceShader;
use crate::{Blend, Compare, Context, Cull, Draw, Gradient, Pass, State};

/// The shaders of one frame of a scene.
///
/// ```
/// use cpuraster::scene::Shaders;
/// use cpuraster::{Frame, Rasterizer};
///
/// let scene = assets::Scene::load("checker", &[])?;
/// let mut frame = Frame::new(320, 180)?;
/// let list = scene.at(0.0, 320.0 / 180.0);
/// Rasterizer::default().render(&Shaders::new(&scene, &list).pass(), &mut frame);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shaders<'a> {
    scene: &'a Scene,
    list: &'a DrawList,
    shaders: Vec<AnyShader<'a>>,
}

enum AnyShader<'a> {
    Surface(Box<SurfaceShader<'a>>),
    Atmosphere(AtmosphereShader<'a>),
    Panorama(PanoramaShader<'a>),
}

/// What every shader knows of its draw.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    list: &'a DrawList,
    mesh: &'a Mesh,
    instances: &'a [Instance],
    /// The index of the material's sun among the lights.
    sun: Option<usize>,
}

impl<'a> Shaders<'a> {
    /// The shaders for `list`, which must come from `scene`.
    pub fn new(scene: &'a Scene, list: &'a DrawList) -> Self {
        let shaders = list.draws.iter().map(|draw| {
            let material = &scene.materials()[draw.material];
            let instances =
                &list.instances[draw.instances.start as usize..draw.instances.end as usize];
            let inputs = Inputs {
                list,
                mesh: &scene.meshes()[draw.mesh],
                instances,
                sun: scene.sun_of(material),
            };
            match material {
                Material::Surface(surface) => {
                    let map = |slot| material.map(slot).map(|map| scene.bind(map));
                    AnyShader::Surface(Box::new(SurfaceShader::new(inputs, surface, map)))
                }
                Material::Atmosphere(material) => {
                    AnyShader::Atmosphere(AtmosphereShader { inputs, material })
                }
                Material::Panorama(material) => AnyShader::Panorama(PanoramaShader {
                    inputs,
                    material,
                    map: scene.bind(&material.map),
                }),
            }
        });
        Self { scene, list, shaders: shaders.collect() }
    }

    /// The frame, to render or to replay.
    pub fn pass(&self) -> Pass<'_> {
        let draws = self.list.draws.iter().zip(&self.shaders).map(|(draw, shader)| {
            let triangles = &self.scene.meshes()[draw.mesh].triangles;
            let geometry = match shader {
                AnyShader::Surface(shader) => Draw::new(&**shader, triangles),
                AnyShader::Atmosphere(shader) => Draw::new(shader, triangles),
                AnyShader::Panorama(shader) => Draw::new(shader, triangles),
            };
            let state = state(self.scene.materials()[draw.material].layer(), draw.faces);
            geometry.with_instances(draw.instances.len() as u32).with_state(state)
        });
        Pass {
            clear_color: self.list.background.extend(1.0),
            draws: draws.collect(),
            multisample: self.scene.target().multisample,
            ..Pass::default()
        }
    }
}

fn state(layer: Layer, faces: Faces) -> State {
    State {
        cull: if faces == Faces::Front { Cull::Back } else { Cull::Front },
        depth_compare: if layer == Layer::Sky { Compare::LessEqual } else { Compare::Less },
        depth_write: layer == Layer::Opaque,
        blend: if layer == Layer::Blended { Blend::Alpha } else { Blend::Replace },
    }
}

/// A vertex in the world.
struct Placed<F> {
    clip: Vector4<F>,
    position: Vector4<F>,
    normal: Vector4<F>,
}

impl Inputs<'_> {
    #[inline(always)]
    fn place<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        instance: u32,
        position: Vector3<F>,
        normal: Vector3<F>,
    ) -> Placed<F> {
        let instance = &self.instances[instance as usize];
        let position = cx.transform(&instance.world_from_object, position.extend(F::splat(1.0)));
        let normal = combine(instance.normal_columns, normal).normalize().extend(F::splat(0.0));
        Placed { clip: cx.transform(&self.list.clip_from_world, position), position, normal }
    }

    #[inline(always)]
    fn to_eye<F: Lanes>(&self, position: Vector3<F>) -> Vector3<F> {
        (Vector3::splat(self.list.eye) - position).normalize()
    }

    #[inline(always)]
    fn to_sun<F: Lanes>(&self) -> Vector3<F> {
        Vector4::splat(self.sun.map_or(Vec4::ZERO, |sun| self.list.lights[sun].position)).xyz()
    }
}

/// The 3×3 matrix of these columns, times `v`.
#[inline(always)]
fn combine<F: Lanes>([x, y, z]: [Vec4; 3], v: Vector3<F>) -> Vector3<F> {
    (Vector4::splat(x) * v.x + Vector4::splat(y) * v.y + Vector4::splat(z) * v.z).xyz()
}

fn columns(matrix: Mat3) -> [Vec4; 3] {
    [matrix.x_axis.extend(0.0), matrix.y_axis.extend(0.0), matrix.z_axis.extend(0.0)]
}

#[inline(always)]
fn sample_map<F: Lanes>(
    cx: &mut impl Context<F>,
    map: &BoundMap,
    uv: Gradient<Vector2<F>>,
) -> Vector4<F> {
    let scale = Vector2::splat(map.scale);
    cx.sample(
        map.texture,
        &map.sampler,
        Gradient { value: uv.value * scale, dx: uv.dx * scale, dy: uv.dy * scale },
    )
}
