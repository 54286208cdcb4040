//! glTF's metallic-roughness material.

use assets::BoundMap;
use assets::material::{Map, Pbr, Slot};
use texmath::Texture2d;
use texmath::formulas::pbr::{pbr_ambient, pbr_direct, pbr_disc, pbr_from_specular};
use texmath::formulas::tbn::{frame_from_tangent, from_tangent_space};
use texmath::glam::Vec3;
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};

use super::common::{DrawInputs, name_frame, sample_map};
use super::lights::arriving;
use super::steps::fetch;
use crate::{Context, Fragment, Gradient, Needs, Shader, Varying, Vertex};

/// The material's factors at a fragment, each times its map if it has one.
struct Factors<F> {
    base: Vector4<F>,
    /// The opacity map's alpha.
    opacity: F,
    emissive: Vector3<F>,
    metallic: F,
    roughness: F,
    /// If the material is specular-glossiness: its specular colour, and the share of its glossiness.
    specular: Vector4<F>,
    /// The share of ambient light that arrives.
    open: F,
    /// The normal map's texel.
    bump: Vector3<F>,
}

pub struct PbrShader<'a> {
    inputs: DrawInputs<'a>,
    material: &'a Pbr,
    lookups: Vec<Lookup<'a>>,
    /// The locations of its varyings. The normal follows the position.
    position: Option<usize>,
    tangent: Option<usize>,
    color: Option<usize>,
    uvs: [Option<usize>; Map::UV_SETS],
    needs: Needs,
}

struct Lookup<'a> {
    slot: Slot,
    map: BoundMap<'a, Texture2d>,
    location: usize,
    rows: Option<[Vec3; 2]>,
}

impl<'a> PbrShader<'a> {
    pub fn new(inputs: DrawInputs<'a>, material: &'a Pbr) -> Self {
        let mut needs = inputs.needs([]);
        let mut take = |is_needed: bool, varying| is_needed.then(|| needs.add(varying));
        let position = [(); 2].map(|()| take(!material.unlit, Varying::of(3)))[0];
        let tangent = take(inputs.material.reads_tangents(), Varying::of(4));
        let color = take(material.vertex_colors, Varying::of(4));
        let uvs =
            [0, 1, 2].map(|set| take(material.reads_uv_set(set), Varying::of(2).with_gradient()));
        let lookup = |slot| {
            let Map { uv_set, transform, .. } = inputs.material.map(slot)?;
            let (location, rows) = (uvs[*uv_set as usize]?, transform.map(|each| each.rows()));
            Some(Lookup { slot, map: inputs.map(slot)?, location, rows })
        };
        let lookups = Pbr::SLOTS.into_iter().filter_map(lookup).collect();
        Self { inputs, material, lookups, position, tangent, color, uvs, needs }
    }

    #[inline(always)]
    fn factors<F: Lanes>(&self, cx: &mut impl Context<F>, fragment: &Fragment<F>) -> Factors<F> {
        let (material, one) = (self.material, F::splat(1.0));
        let mut at = Factors {
            base: Vector4::splat(material.color.extend(material.opacity)),
            opacity: one,
            emissive: Vector3::splat(material.emissive),
            metallic: F::splat(material.metallic),
            roughness: F::splat(material.roughness),
            specular: Vector4::splat(material.specular.unwrap_or_default().extend(1.0)),
            open: one,
            bump: Vector3::repeat(one),
        };
        if let Some(location) = self.uvs[0].filter(|_| cx.wants_names()) {
            cx.name("uv", &fragment.varying(location).xy().to_array());
        }
        for lookup in &self.lookups {
            let mut uv = fragment.varying_with_gradient(lookup.location).xy();
            if let Some(rows) = lookup.rows {
                uv = Gradient {
                    value: transform(rows, uv.value, 1.0),
                    dx: transform(rows, uv.dx, 0.0),
                    dy: transform(rows, uv.dy, 0.0),
                };
            }
            let texel = sample_map(cx, &lookup.map, uv);
            match lookup.slot {
                Slot::Color => at.base = at.base * texel,
                Slot::Opacity => at.opacity = texel.w,
                Slot::Emissive => at.emissive = at.emissive * texel.xyz(),
                Slot::Roughness => {
                    (at.metallic, at.roughness) = (at.metallic * texel.z, at.roughness * texel.y);
                }
                Slot::Specular => at.specular = at.specular * texel,
                Slot::Occlusion => at.open = (texel.x - 1.0) * material.occlusion_strength + 1.0,
                _ => at.bump = texel.xyz(),
            }
        }
        if let Some(location) = self.color {
            at.base = at.base * fragment.varying(location);
        }
        at
    }

    /// The light that is reflected toward the eye.
    #[inline(always)]
    fn reflected<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &Fragment<F>,
        location: usize,
        &Factors { base, mut metallic, mut roughness, specular, open, bump, .. }: &Factors<F>,
    ) -> Vector3<F> {
        let (material, list, mut base) = (self.material, self.inputs.list, base.xyz());
        let position = fragment.varying(location).xyz();
        let mut normal = fragment.varying(location + 1).xyz().normalize();
        cx.name("vertex_normal", &normal.to_array());
        if let Some(location) = self.tangent {
            let frame = frame_from_tangent(normal, fragment.varying(location));
            name_frame(cx, frame);
            let scale = Vector3::splat(Vec3::splat(material.normal_scale).with_z(1.0));
            let bump = (bump + bump - Vector3::splat(Vec3::ONE)) * scale;
            normal = from_tangent_space(frame, bump).normalize();
        }
        cx.name("normal", &normal.to_array());
        let to_eye = self.inputs.toward_eye(position);
        if material.specular.is_some() {
            let converted = pbr_from_specular(base, specular.xyz());
            (base, metallic) = (converted.xyz(), converted.w);
            roughness = (roughness.complement() * specular.w).complement();
        }
        cx.name("metallic", &[metallic]);
        cx.name("roughness", &[roughness]);
        let (sky, ground) = (Vector3::splat(list.ambient), Vector3::splat(list.ground));
        let mut sum = pbr_ambient(normal, to_eye, base, metallic, roughness, sky, ground) * open;
        for (index, light) in list.lights.iter().enumerate() {
            let (to_light, strength) = arriving(&self.inputs, index, position, F::splat(1.0));
            if light.cone.w > 0.0 {
                let chord = F::splat(light.cone.w);
                let share = pbr_disc(normal, to_light, to_eye, base, metallic, roughness, chord);
                sum = sum + Vector3::splat(light.color) * share;
            } else if cx.any(normal.dot(to_light).is_above_zero()) {
                let share = pbr_direct(normal, to_light, to_eye, base, metallic, roughness);
                sum = sum + Vector3::splat(light.color) * strength * share;
            }
        }
        cx.name("reflected_light", &sum.to_array());
        sum
    }
}

/// The 2×3 matrix of these rows, times (`uv`, `w`).
#[inline(always)]
fn transform<F: Lanes>([u, v]: [Vec3; 2], uv: Vector2<F>, w: f32) -> Vector2<F> {
    let point = uv.extend(F::splat(w));
    Vector2::new(Vector3::splat(u).dot(point), Vector3::splat(v).dot(point))
}

impl Shader for PbrShader<'_> {
    fn needs(&self) -> Needs {
        self.needs
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (mesh, zero) = (self.inputs.mesh, F::splat(0.0));
        let normal =
            if self.material.unlit { Vector3::zero() } else { fetch(vertex, &mesh.normals) };
        let placed = self.inputs.place(cx, vertex, fetch(vertex, &mesh.positions), normal);
        let side = F::splat(self.inputs.instance(vertex).normal_columns[1].w);
        if let Some(location) = self.position {
            (varyings[location], varyings[location + 1]) = (placed.position, placed.normal * side);
        }
        if let Some(location) = self.tangent {
            varyings[location] = self.inputs.tangent(vertex) * side;
        }
        if let Some(location) = self.color {
            varyings[location] = fetch(vertex, &mesh.colors);
        }
        for (location, uvs) in self.uvs.into_iter().zip(mesh.uv_sets()) {
            if let Some(location) = location {
                varyings[location] = fetch(vertex, uvs).extend(zero).extend(zero);
            }
        }
        placed.clip
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let at = self.factors(cx, fragment);
        cx.name("base_color", &at.base.to_array());
        let reflected = match self.position {
            Some(location) => self.reflected(cx, fragment, location, &at),
            None => at.base.xyz(),
        };
        self.inputs.finish(fragment, (reflected + at.emissive).extend(at.base.w * at.opacity))
    }
}
