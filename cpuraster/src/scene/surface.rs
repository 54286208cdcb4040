//! Phong's model with maps, and the day and night of a planet.
//!
//! A term is skipped in a vector where it would be multiplied by zero in every lane.

use assets::BoundMap;
use assets::material::{Daylight, Shading, Show, Slot, Surface, TangentFrame};
use texmath::formulas::combine::modulate;
use texmath::formulas::lighting::{cloud_shadow, day_weight, diffuse};
use texmath::formulas::tbn::{
    Frame, decode_normal, displace, frame_from_derivatives, frame_from_tangent, from_tangent_space,
    to_tangent_space,
};
use texmath::glam::{Vec2, Vec3};
use texmath::lanes::{Exact, Lanes, Vector2, Vector3, Vector4};
use texmath::shading::Combine;
use texmath::{Format, Texture2d};

use super::common::{Inputs, combine, name_frame, sample_map, uv_color};
use super::lights::{Receiver, gather_light};
use super::outlined::fetch;
use crate::{Context, Fragment, Gradient, Interpolation, Needs, Shader, Varying, Vertex};

const POSITION: usize = 0;
const NORMAL: usize = 1;

/// The locations of the varyings that only some materials have.
struct Locations {
    /// uv, and then the length of a unit of u there, relative to the equator's.
    uv: Option<usize>,
    tangent: Option<usize>,
    second_uv: Option<usize>,
    color: Option<usize>,
    /// The light that the vertex stage gathered: scattered, and reflected.
    light: Option<[usize; 2]>,
}

/// A `PLAIN` one is compiled without the features that [`is_plain`] rules out. Even as branches
/// that are not taken, they cost a textured plane a tenth of its time.
pub struct SurfaceShader<'a, const PLAIN: bool> {
    inputs: Inputs<'a>,
    material: &'a Surface,
    maps: [Option<BoundMap<'a, Texture2d>>; Slot::ALL.len()],
    locations: Locations,
    needs: Needs,
}

/// What the fragment stage knows of a point before it is lit.
struct Point<F> {
    position: Vector3<F>,
    to_eye: Vector3<F>,
    /// About the geometric normal.
    frame: Frame<F>,
    uv: Gradient<Vector2<F>>,
}

pub fn is_plain(inputs: &Inputs, material: &Surface) -> bool {
    let is_alpha_only =
        inputs.any_map(Slot::Color).is_some_and(|map| map.texture.format() == Format::Alpha8);
    let modulates =
        material.combine == Combine::Modulate && material.separate_specular && !is_alpha_only;
    let has_plain_light = material.shading == Shading::Phong
        && material.frame == TangentFrame::Vertex
        && inputs.any_map(Slot::Light).is_none();
    inputs.is_plain() && modulates && has_plain_light && !material.vertex_colors
}

impl<'a, const PLAIN: bool> SurfaceShader<'a, PLAIN> {
    pub fn new(inputs: Inputs<'a>, material: &'a Surface) -> Self {
        let has_gradient = material.frame == TangentFrame::Derivative;
        let mut needs = inputs.needs([Varying { has_gradient, ..Varying::of(3) }, Varying::of(3)]);
        let mut take = |is_needed: bool, varying| is_needed.then(|| needs.add(varying));
        let is_flat = material.shading == Shading::Flat;
        let interpolation = if is_flat { Interpolation::Flat } else { Interpolation::Perspective };
        let (light, is_lit) =
            (Varying { interpolation, ..Varying::of(3) }, material.shading != Shading::Phong);
        let locations = Locations {
            uv: take(
                inputs.material.reads_uv(),
                Varying::of(2 + u8::from(material.spherical)).with_gradient(),
            ),
            tangent: take(inputs.material.reads_tangents(), Varying::of(4)),
            second_uv: take(inputs.any_map(Slot::Light).is_some(), Varying::of(2).with_gradient()),
            color: take(material.vertex_colors, Varying::of(4)),
            light: take(is_lit, light).zip(take(is_lit, light)).map(Into::into),
        };
        Self { inputs, material, maps: Slot::ALL.map(|slot| inputs.map(slot)), locations, needs }
    }

    #[inline(always)]
    fn map(&self, slot: Slot) -> Option<&BoundMap<'a, Texture2d>> {
        self.maps[slot as usize].as_ref()
    }

    #[inline(always)]
    fn point<F: Lanes>(&self, fragment: &Fragment<F>) -> Point<F> {
        let position = fragment.varying(POSITION).xyz();
        let normal = fragment.varying(NORMAL).xyz().normalize();
        let mut frame = Frame { tangent: Vector3::zero(), bitangent: Vector3::zero(), normal };
        let mut uv = Gradient { value: Vector2::zero(), dx: Vector2::zero(), dy: Vector2::zero() };
        if let Some(location) = self.locations.uv {
            let varying = fragment.varying_with_gradient(location);
            uv = varying.xy();
            if !PLAIN && self.material.frame == TangentFrame::Derivative {
                let along = fragment.varying_with_gradient(POSITION).xyz();
                frame = frame_from_derivatives(normal, along.dx, along.dy, uv.dx, uv.dy);
            }
            if self.material.spherical {
                (uv.dx.x, uv.dy.x) = (uv.dx.x * varying.value.z, uv.dy.x * varying.value.z);
            }
        }
        if let Some(location) = self.locations.tangent {
            frame = frame_from_tangent(normal, fragment.varying(location));
        }
        Point { position, to_eye: self.inputs.toward_eye(position), frame, uv }
    }

    /// The share of sunlight that reaches the ground.
    #[inline(always)]
    fn sunlight<F: Lanes>(&self, cx: &mut impl Context<F>, point: &Point<F>, day: F) -> F {
        let (Some(map), Some(daylight)) = (self.map(Slot::Shadow), &self.material.daylight) else {
            return day;
        };
        let toward = to_tangent_space(point.frame, self.inputs.toward_sun());
        let offset = Vector2::new(toward.x, toward.y)
            * Vector2::splat(daylight.shadow_offset * Vec2::new(1.0, -1.0));
        let cloud = sample_map(cx, map, Gradient { value: point.uv.value + offset, ..point.uv }).x;
        day * cloud_shadow(cloud, F::splat(daylight.shadow_strength))
    }

    /// The light that is scattered, and the light that is reflected as highlights.
    #[inline(always)]
    fn light<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &Fragment<F>,
        point: &Point<F>,
        day: F,
    ) -> [Vector3<F>; 2] {
        if !PLAIN && let Some(locations) = self.locations.light {
            cx.name("normal", &point.frame.normal.to_array());
            return [fragment.varying(locations[0]).xyz(), fragment.varying(locations[1]).xyz()];
        }
        // Where the sun is the only light, the night has none.
        if !cx.any(day.is_above_zero()) && self.inputs.list.lights.len() == 1 {
            return [Vector3::zero(); 2];
        }
        let Point { position, to_eye, frame, uv } = *point;
        let sunlight = self.sunlight(cx, point, day);
        let mut receiver =
            Receiver { position, to_eye, normal: frame.normal, tangent_space: None, sunlight };
        if let Some(map) = self.map(Slot::Normal) {
            receiver.normal = decode_normal(sample_map(cx, map, uv).xyz());
            match self.material.frame {
                TangentFrame::TangentSpace if !PLAIN => receiver.tangent_space = Some(frame),
                // This frame's axes need not be perpendicular.
                TangentFrame::Derivative if !PLAIN => {
                    receiver.normal = from_tangent_space(frame, receiver.normal).normalize()
                }
                _ => receiver.normal = from_tangent_space(frame, receiver.normal),
            }
        }
        let in_world = match receiver.tangent_space {
            Some(frame) => from_tangent_space(frame, receiver.normal),
            None => receiver.normal,
        };
        cx.name("normal", &in_world.to_array());
        gather_light(cx, &self.inputs, self.material, receiver)
    }

    /// The same two terms, for flat and Gouraud shading.
    #[inline(always)]
    fn light_vertex<F: Lanes>(
        &self,
        vertex: Vertex<F>,
        mut position: Vector3<F>,
        normal: Vector3<F>,
    ) -> [Vector3<F>; 2] {
        F::vectorize(
            #[inline(always)]
            move || {
                let (inputs, one) = (&self.inputs, F::splat(1.0));
                if self.material.shading == Shading::Flat {
                    let centre = fetch(vertex, &inputs.mesh.centres).extend(one);
                    position =
                        Exact.transform(&inputs.instance(vertex).world_from_object, centre).xyz();
                }
                let to_eye = inputs.toward_eye(position);
                let receiver =
                    Receiver { position, to_eye, normal, tangent_space: None, sunlight: one };
                gather_light(&mut Exact, inputs, self.material, receiver)
            },
        )
    }

    /// The lights of the night side, and the haze of the day side.
    #[inline(always)]
    fn glow<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        point: &Point<F>,
        daylight: &Daylight,
        day: F,
    ) -> Vector3<F> {
        let mut haze = Vector3::zero();
        if daylight.haze != Vec3::ZERO {
            let grazing = diffuse(point.frame.normal, point.to_eye).complement();
            let air =
                (grazing * grazing + 0.05) * diffuse(point.frame.normal, self.inputs.toward_sun());
            haze = Vector3::splat(daylight.haze) * air;
        }
        match self.map(Slot::Night) {
            Some(map) if cx.any(day.complement().is_above_zero()) => {
                haze + sample_map(cx, map, point.uv).xyz()
                    * (day.complement() * daylight.night_intensity)
            }
            _ => haze,
        }
    }

    #[inline(always)]
    fn color<F: Lanes>(&self, cx: &mut impl Context<F>, fragment: &Fragment<F>) -> Vector4<F> {
        let (material, point, zero) = (self.material, self.point(fragment), F::splat(0.0));
        if self.locations.uv.is_some() {
            cx.name("uv", &point.uv.value.to_array());
        }
        cx.name("vertex_normal", &point.frame.normal.to_array());
        if self.map(Slot::Normal).or(self.map(Slot::Shadow)).is_some() {
            name_frame(cx, point.frame);
        }
        match (material.show, self.map(Slot::Normal)) {
            (Show::Uv, _) if !PLAIN => return uv_color(point.uv.value),
            (Show::NormalMap, Some(map)) if !PLAIN => return sample_map(cx, map, point.uv),
            _ => {}
        }
        let day = match &material.daylight {
            Some(daylight) => day_weight(
                point.frame.normal,
                self.inputs.toward_sun(),
                F::splat(daylight.twilight),
            ),
            None => F::splat(1.0),
        };
        if material.fades_at_night() && self.inputs.blends() && !cx.any(day.is_above_zero()) {
            return Vector4::zero();
        }

        let [mut scattered, mut reflected] = self.light(cx, fragment, &point, day);
        cx.name("diffuse_light", &scattered.to_array());
        if material.is_shiny() {
            cx.name("specular_light", &reflected.to_array());
        }
        if !PLAIN
            && let (Some(map), Some(location)) = (self.map(Slot::Light), self.locations.second_uv)
        {
            scattered = scattered
                + sample_map(cx, map, fragment.varying_with_gradient(location).xy()).xyz();
        }
        if let Some(map) = self.map(Slot::Specular)
            && cx.any(reflected.dot(reflected).is_above_zero())
        {
            reflected = reflected * sample_map(cx, map, point.uv).x;
        }
        let highlight = (Vector3::splat(material.specular) * reflected).extend(zero);
        let light = Vector3::splat(self.inputs.list.ambient * material.ambient)
            + scattered * F::splat(material.diffuse);
        let mut color = (Vector3::splat(material.color) * light).extend(F::splat(material.opacity));
        if !PLAIN && let Some(location) = self.locations.color {
            color = color * fragment.varying(location);
        }
        if let Some(map) = self.map(Slot::Opacity) {
            color.w = color.w * sample_map(cx, map, point.uv).x;
        }

        if !PLAIN && !material.separate_specular {
            color = color + highlight;
        }
        if let Some(map) = self.map(Slot::Color) {
            let texel = sample_map(cx, map, point.uv);
            color = if PLAIN {
                modulate(color, texel)
            } else {
                combine(material.combine, color, texel, map.texture.format())
            };
        }
        if PLAIN || material.separate_specular {
            color = color + highlight;
        }
        if let Some(daylight) = &material.daylight {
            color = color + self.glow(cx, &point, daylight, day).extend(zero);
            color.w = if daylight.fade_at_night { color.w * day } else { color.w };
        }
        color
    }
}

impl<const PLAIN: bool> Shader for SurfaceShader<'_, PLAIN> {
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
        let (mut position, normal) = match const { PLAIN } {
            true => (vertex.fetch(&mesh.positions), vertex.fetch(&mesh.normals)),
            false => (fetch(vertex, &mesh.positions), fetch(vertex, &mesh.normals)),
        };
        if let (Some(map), Some(displacement)) =
            (self.map(Slot::Height), &self.material.displacement)
        {
            let uv = fetch(vertex, &mesh.height_uvs) * Vector2::splat(map.scale);
            let height =
                cx.sample_level(map.texture, &map.sampler, uv, F::splat(displacement.level)).x;
            position = displace(position, normal, height, F::splat(displacement.height_scale));
        }
        let placed = self.inputs.place(cx, vertex, position, normal);
        (varyings[POSITION], varyings[NORMAL]) = (placed.position, placed.normal);
        if let Some(location) = self.locations.uv {
            let circle = Vector2::new(normal.x, normal.z).length();
            varyings[location] = fetch(vertex, &mesh.uvs).extend(circle).extend(zero);
        }
        if let Some(location) = self.locations.tangent {
            varyings[location] = self.inputs.tangent(vertex);
        }
        if !PLAIN && let Some(location) = self.locations.second_uv {
            varyings[location] = fetch(vertex, &mesh.second_uvs).extend(zero).extend(zero);
        }
        if !PLAIN && let Some(location) = self.locations.color {
            varyings[location] = fetch(vertex, &mesh.colors);
        }
        if !PLAIN && let Some(locations) = self.locations.light {
            let [scattered, reflected] =
                self.light_vertex(vertex, placed.position.xyz(), placed.normal.xyz());
            (varyings[locations[0]], varyings[locations[1]]) =
                (scattered.extend(zero), reflected.extend(zero));
        }
        placed.clip
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let color = self.color(cx, fragment);
        if const { PLAIN } {
            self.inputs.finish_plainly(color)
        } else {
            self.inputs.finish(fragment, color)
        }
    }
}
