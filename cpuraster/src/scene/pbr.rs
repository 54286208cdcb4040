//! glTF's metallic-roughness material.

use assets::BoundMap;
use assets::material::{Map, Pbr, Slot};
use texmath::Texture2d;
use texmath::formulas::pbr::{pbr_ambient, pbr_direct};
use texmath::formulas::tbn::{frame_from_tangent, from_tangent_space};
use texmath::glam::Vec3;
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};

use super::common::{Inputs, name_frame, sample_map};
use super::lights::arriving;
use super::outlined::fetch;
use crate::{Context, Fragment, Gradient, Needs, Shader, Varying, Vertex};

/// A texel for each of [`Pbr::SLOTS`]. A missing map gives white.
type Texels<F> = [Vector4<F>; Pbr::SLOTS.len()];

pub struct PbrShader<'a> {
    inputs: Inputs<'a>,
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
    /// Its place among the [`Texels`].
    texel: usize,
    map: BoundMap<'a, Texture2d>,
    location: usize,
    rows: Option<[Vec3; 2]>,
}

impl<'a> PbrShader<'a> {
    pub fn new(inputs: Inputs<'a>, material: &'a Pbr) -> Self {
        let mut needs = inputs.needs([]);
        let mut take = |is_needed: bool, varying| is_needed.then(|| needs.add(varying));
        let position = [(); 2].map(|()| take(!material.unlit, Varying::of(3)))[0];
        let tangent = take(inputs.material.reads_tangents(), Varying::of(4));
        let color = take(material.vertex_colors, Varying::of(4));
        let uvs =
            [0, 1, 2].map(|set| take(material.reads_uv_set(set), Varying::of(2).with_gradient()));
        let lookup = |(texel, slot): (usize, Slot)| {
            let Map { uv_set, transform, .. } = inputs.material.map(slot)?;
            let (location, rows) = (uvs[*uv_set as usize]?, transform.map(|each| each.rows()));
            Some(Lookup { texel, map: inputs.map(slot)?, location, rows })
        };
        let lookups = Pbr::SLOTS.into_iter().enumerate().filter_map(lookup).collect();
        Self { inputs, material, lookups, position, tangent, color, uvs, needs }
    }

    #[inline(always)]
    fn texels<F: Lanes>(&self, cx: &mut impl Context<F>, fragment: &Fragment<F>) -> Texels<F> {
        let mut texels = [Vector4::repeat(F::splat(1.0)); Pbr::SLOTS.len()];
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
            texels[lookup.texel] = sample_map(cx, &lookup.map, uv);
        }
        texels
    }

    /// The light that is reflected toward the eye.
    #[inline(always)]
    fn reflected<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &Fragment<F>,
        location: usize,
        base: Vector3<F>,
        [.., packed, occlusion, bump]: Texels<F>,
    ) -> Vector3<F> {
        let (material, list) = (self.material, self.inputs.list);
        let position = fragment.varying(location).xyz();
        let mut normal = fragment.varying(location + 1).xyz().normalize();
        cx.name("vertex_normal", &normal.to_array());
        if let Some(location) = self.tangent {
            let frame = frame_from_tangent(normal, fragment.varying(location));
            name_frame(cx, frame);
            let scale = Vector3::splat(Vec3::splat(material.normal_scale).with_z(1.0));
            let bump = (bump.xyz() + bump.xyz() - Vector3::splat(Vec3::ONE)) * scale;
            normal = from_tangent_space(frame, bump).normalize();
        }
        cx.name("normal", &normal.to_array());
        let to_eye = self.inputs.toward_eye(position);
        let (metallic, roughness) = (packed.z * material.metallic, packed.y * material.roughness);
        cx.name("metallic", &[metallic]);
        cx.name("roughness", &[roughness]);
        let (sky, ground) = (Vector3::splat(list.ambient), Vector3::splat(list.ground));
        let open = (occlusion.x - 1.0) * material.occlusion_strength + 1.0;
        let mut sum = pbr_ambient(normal, to_eye, base, metallic, roughness, sky, ground) * open;
        for (index, light) in list.lights.iter().enumerate() {
            let (to_light, strength) = arriving(&self.inputs, index, position, F::splat(1.0));
            let share = pbr_direct(normal, to_light, to_eye, base, metallic, roughness);
            sum = sum + Vector3::splat(light.color) * strength * share;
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
        let (material, texels @ [color, opacity, emissive, ..]) =
            (self.material, self.texels(cx, fragment));
        let mut base = Vector4::splat(material.color.extend(material.opacity)) * color;
        if let Some(location) = self.color {
            base = base * fragment.varying(location);
        }
        cx.name("base_color", &base.to_array());
        let reflected = match self.position {
            Some(location) => self.reflected(cx, fragment, location, base.xyz(), texels),
            None => base.xyz(),
        };
        let light = reflected + Vector3::splat(material.emissive) * emissive.xyz();
        self.inputs.finish(fragment, light.extend(base.w * opacity.w))
    }
}
