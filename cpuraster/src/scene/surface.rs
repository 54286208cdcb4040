//! Phong's model with maps, and the day and night of a planet.
//!
//! A term is skipped in a block where it would be multiplied by zero in every lane.

use assets::material::{Daylight, Slot, Surface};
use assets::{BoundMap, Light};
use texmath::formulas::lighting::{attenuation, day_weight, diffuse, specular};
use texmath::formulas::tbn::{
    Frame, decode_normal, displace, frame_from_tangent, from_tangent_space, to_tangent_space,
};
use texmath::glam::Vec2;
use texmath::lanes::{Lanes, Mask, Vector2, Vector3, Vector4};

use super::{Inputs, combine, sample_map};
use crate::{Context, Fragment, Gradient, Needs, Shader, Vertex};

const POSITION: usize = 0;
const NORMAL: usize = 1;
/// uv, and then the length of a unit of u there, relative to the equator's.
const UV: usize = 2;
const TANGENT: usize = 3;

pub struct SurfaceShader<'a> {
    inputs: Inputs<'a>,
    material: &'a Surface,
    maps: [Option<BoundMap<'a>>; Slot::ALL.len()],
    varying_count: usize,
}

/// What the fragment stage knows of a point before it is lit.
struct Point<F> {
    position: Vector3<F>,
    to_eye: Vector3<F>,
    /// About the geometric normal.
    frame: Frame<F>,
    uv: Gradient<Vector2<F>>,
}

impl<'a> SurfaceShader<'a> {
    pub(super) fn new(
        inputs: Inputs<'a>,
        material: &'a Surface,
        map: impl Fn(Slot) -> Option<BoundMap<'a>>,
    ) -> Self {
        let last_varying = |slot| match slot {
            Slot::Height => NORMAL,
            Slot::Normal | Slot::Shadow => TANGENT,
            _ => UV,
        };
        let last =
            Slot::ALL.into_iter().filter(|&slot| map(slot).is_some()).map(last_varying).max();
        Self {
            inputs,
            material,
            maps: Slot::ALL.map(map),
            varying_count: last.unwrap_or(NORMAL) + 1,
        }
    }

    #[inline(always)]
    fn map(&self, slot: Slot) -> Option<&BoundMap<'a>> {
        self.maps[slot as usize].as_ref()
    }

    #[inline(always)]
    fn point<F: Lanes>(&self, fragment: &Fragment<F>) -> Point<F> {
        let position = fragment.varying(POSITION).xyz();
        let normal = fragment.varying(NORMAL).xyz().normalize();
        let mut frame = Frame { tangent: Vector3::zero(), bitangent: Vector3::zero(), normal };
        let mut uv = Gradient { value: Vector2::zero(), dx: Vector2::zero(), dy: Vector2::zero() };
        if self.varying_count > UV {
            let varying = fragment.varying_with_gradient(UV);
            uv = varying.xy();
            if self.material.spherical {
                (uv.dx.x, uv.dy.x) = (uv.dx.x * varying.value.z, uv.dy.x * varying.value.z);
            }
        }
        if self.varying_count > TANGENT {
            frame = frame_from_tangent(normal, fragment.varying(TANGENT));
        }
        Point { position, to_eye: self.inputs.to_eye(position), frame, uv }
    }

    /// The share of sunlight that reaches the ground.
    #[inline(always)]
    fn sunlight<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        point: &Point<F>,
        daylight: &Daylight,
        day: F,
    ) -> F {
        let Some(map) = self.map(Slot::Shadow) else { return day };
        let toward = to_tangent_space(point.frame, self.inputs.to_sun());
        let offset = Vector2::new(toward.x, toward.y)
            * Vector2::splat(daylight.shadow_offset * Vec2::new(1.0, -1.0));
        let cloud = sample_map(cx, map, Gradient { value: point.uv.value + offset, ..point.uv }).x;
        day * (cloud * daylight.shadow_strength).complement()
    }

    /// The light that is scattered, and the light that is reflected as highlights.
    #[inline(always)]
    fn gather_light<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        point: &Point<F>,
        sunlight: F,
    ) -> [Vector3<F>; 2] {
        let mut normal = point.frame.normal;
        if let Some(map) = self.map(Slot::Normal) {
            normal =
                from_tangent_space(point.frame, decode_normal(sample_map(cx, map, point.uv).xyz()));
        }
        let (mut scattered, mut reflected) = (Vector3::zero(), Vector3::zero());
        for (index, light) in self.inputs.list.lights.iter().enumerate() {
            let (to_light, mut strength) = arriving(light, point.position);
            if Some(index) == self.inputs.sun {
                strength = sunlight;
            }
            let color = Vector3::splat(light.color) * strength;
            scattered = scattered + color * diffuse(normal, to_light);
            if self.material.is_shiny() {
                let shininess = F::splat(self.material.shininess);
                reflected =
                    reflected + color * specular(cx, normal, to_light, point.to_eye, shininess);
            }
        }
        [scattered, reflected]
    }
}

/// The direction toward a light, and the share of it that arrives.
#[inline(always)]
fn arriving<F: Lanes>(light: &Light, position: Vector3<F>) -> (Vector3<F>, F) {
    let toward = Vector4::splat(light.position).xyz();
    if !light.is_point() {
        return (toward, F::splat(1.0));
    }
    let offset = toward - position;
    (offset.normalize(), attenuation(offset.length(), F::splat(light.radius)))
}

impl Shader for SurfaceShader<'_> {
    fn needs(&self) -> Needs {
        Needs { whole_quads: false, ..Needs::varyings(self.varying_count) }
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let mesh = self.inputs.mesh;
        let (mut position, normal) = (vertex.fetch(&mesh.positions), vertex.fetch(&mesh.normals));
        if let (Some(map), Some(displacement)) =
            (self.map(Slot::Height), &self.material.displacement)
        {
            let uv = vertex.fetch(&mesh.height_uvs) * Vector2::splat(map.scale);
            let height =
                cx.sample_level(map.texture, &map.sampler, uv, F::splat(displacement.level)).x;
            position = displace(position, normal, height, F::splat(displacement.height_scale));
        }
        let placed = self.inputs.place(cx, vertex.instance, position, normal);
        (varyings[POSITION], varyings[NORMAL]) = (placed.position, placed.normal);
        if let Some(varying) = varyings.get_mut(UV) {
            let circle = Vector2::new(normal.x, normal.z).length();
            *varying = vertex.fetch(&mesh.uvs).extend(circle).extend(F::splat(0.0));
        }
        if let Some(varying) = varyings.get_mut(TANGENT) {
            let (instance, tangent) =
                (&self.inputs.instances[vertex.instance as usize], vertex.fetch(&mesh.tangents));
            let matrix = instance.world_from_object;
            let along = combine([matrix.x_axis, matrix.y_axis, matrix.z_axis], tangent.xyz());
            *varying = along.normalize().extend(tangent.w * instance.normal_columns[0].w);
        }
        placed.clip
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let (material, list, point) = (self.material, self.inputs.list, self.point(fragment));
        let day = match &material.daylight {
            Some(daylight) => {
                day_weight(point.frame.normal, self.inputs.to_sun(), F::splat(daylight.twilight))
            }
            None => F::splat(1.0),
        };
        let has_day = day.is_above_zero().any();

        let mut alpha = F::splat(material.opacity);
        if material.fades_at_night() {
            if !has_day {
                return Vector4::zero();
            }
            alpha = alpha * day;
        }
        if let Some(map) = self.map(Slot::Opacity) {
            alpha = alpha * sample_map(cx, map, point.uv).x;
        }
        let mut base = Vector3::splat(material.color);
        if let Some(map) = self.map(Slot::Color) {
            base = base * sample_map(cx, map, point.uv).xyz();
        }

        let mut color = base * Vector3::splat(list.ambient);
        if has_day || list.lights.len() > 1 {
            let sunlight = match &material.daylight {
                Some(daylight) => self.sunlight(cx, &point, daylight, day),
                None => day,
            };
            let [scattered, mut reflected] = self.gather_light(cx, &point, sunlight);
            if let Some(map) = self.map(Slot::Specular)
                && reflected.dot(reflected).is_above_zero().any()
            {
                reflected = reflected * sample_map(cx, map, point.uv).x;
            }
            color = color + base * scattered + Vector3::splat(material.specular) * reflected;
        }

        if let Some(daylight) = &material.daylight {
            if let Some(map) = self.map(Slot::Night)
                && day.complement().is_above_zero().any()
            {
                color = color
                    + sample_map(cx, map, point.uv).xyz()
                        * (day.complement() * daylight.night_intensity);
            }
            let grazing = diffuse(point.frame.normal, point.to_eye).complement();
            let air =
                (grazing * grazing + 0.05) * diffuse(point.frame.normal, self.inputs.to_sun());
            color = color + Vector3::splat(daylight.haze) * air;
        }
        color.extend(alpha)
    }
}
