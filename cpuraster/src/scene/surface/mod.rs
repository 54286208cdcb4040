//! Phong's model with maps, and the day and night of a planet.
//!
//! Its [points](point) are prepared, and then coloured. A term is skipped where it would be multiplied
//! by zero in every lane.

mod point;

use assets::BoundMap;
use assets::material::{Shading, Show, Slot, Surface, TangentFrame};
use texmath::formulas::combine::modulate;
use texmath::formulas::tbn::displace;
use texmath::lanes::{Exact, Lanes, Vector2, Vector3, Vector4};
use texmath::shading::Combine;
use texmath::{Format, Texture2d};

use self::point::Point;
use super::common::{Inputs, combine, sample_map, uv_color};
use super::lights::{Receiver, gather_light};
use super::outlined::fetch;
use crate::{
    Context, Fragment, FragmentBatch, Gradient, Interpolation, Needs, Shader, Varying, Vertex,
};

const POSITION: usize = 0;
const NORMAL: usize = 1;
/// If the material reads it: uv, and then the length of a unit of u there, relative to the equator's.
const UV: usize = 2;

/// The locations of the other varyings that only some materials have.
struct Locations {
    tangent: Option<usize>,
    second_uv: Option<usize>,
    color: Option<usize>,
    /// The light that the vertex stage gathered: scattered, and reflected.
    light: Option<[usize; 2]>,
}

pub struct SurfaceShader<'a> {
    inputs: Inputs<'a>,
    material: &'a Surface,
    maps: [Option<BoundMap<'a, Texture2d>>; Slot::ALL.len()],
    locations: Locations,
    has_uv: bool,
    /// Whether the colour depends on each fragment's normal.
    is_lit_here: bool,
    /// Whether its last step needs only the light and a colour map that modulates it.
    is_plain: bool,
    needs: Needs,
}

impl<'a> SurfaceShader<'a> {
    pub fn new(inputs: Inputs<'a>, material: &'a Surface) -> Self {
        let (is_phong, lighting) = (material.shading == Shading::Phong, inputs.lighting);
        let is_lit_here = material.daylight.is_some() || is_phong && lighting.shining != 0;
        let has_gradient = material.frame == TangentFrame::Derivative;
        let has_distance = lighting.shining & lighting.placed != 0 || material.is_shiny();
        let is_placed =
            is_lit_here && (has_distance || has_gradient || material.daylight.is_some());
        let mut needs = inputs.needs([
            Varying { has_gradient, is_only_named: !is_placed, ..Varying::of(3) },
            Varying { is_only_named: !is_lit_here, ..Varying::of(3) },
        ]);
        let mut take = |is_needed: bool, varying| is_needed.then(|| needs.add(varying));
        let uv = Varying::of(2 + u8::from(material.spherical)).with_gradient();
        let has_uv = take(inputs.material.reads_uv(), uv).is_some();
        let is_flat = material.shading == Shading::Flat;
        let interpolation = if is_flat { Interpolation::Flat } else { Interpolation::Perspective };
        let light = Varying { interpolation, ..Varying::of(3) };
        let locations = Locations {
            tangent: take(inputs.material.reads_tangents(), Varying::of(4)),
            second_uv: take(inputs.any_map(Slot::Light).is_some(), Varying::of(2).with_gradient()),
            color: take(material.vertex_colors, Varying::of(4)),
            light: take(!is_phong, light).zip(take(!is_phong, light)).map(Into::into),
        };
        let maps = Slot::ALL.map(|slot| inputs.map(slot));
        let is_alpha_only =
            inputs.any_map(Slot::Color).is_some_and(|map| map.texture.format() == Format::Alpha8);
        let is_plain = material.combine == Combine::Modulate
            && material.separate_specular
            && !(is_alpha_only || material.vertex_colors || needs.position || needs.discard)
            && material.daylight.is_none()
            && inputs.any_map(Slot::Opacity).is_none();
        Self { inputs, material, maps, locations, has_uv, is_lit_here, is_plain, needs }
    }

    #[inline(always)]
    fn map(&self, slot: Slot) -> Option<&BoundMap<'a, Texture2d>> {
        self.maps[slot as usize].as_ref()
    }

    #[inline(always)]
    fn uv<F: Lanes>(&self, fragment: &Fragment<F>) -> Gradient<Vector2<F>> {
        let varying = fragment.varying_with_gradient(UV);
        let mut uv = varying.xy();
        if self.material.spherical {
            (uv.dx.x, uv.dy.x) = (uv.dx.x * varying.value.z, uv.dy.x * varying.value.z);
        }
        uv
    }

    /// False if the point has faded away in the night.
    #[inline(always)]
    fn is_seen<F: Lanes>(&self, cx: &impl Context<F>, point: &Point<F>) -> bool {
        !(self.material.fades_at_night() && self.inputs.blends())
            || cx.any(point.day.is_above_zero())
    }

    /// The colour of a fragment whose `point` is prepared. A `PLAIN` copy has none of the branches
    /// that a [plain](Self::is_plain) material skips, which cost it a tenth of its time.
    #[inline(always)]
    fn color<F: Lanes, const PLAIN: bool>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &Fragment<F>,
        point: &Point<F>,
    ) -> Vector4<F> {
        let (material, zero) = (self.material, F::splat(0.0));
        if !PLAIN {
            match (material.show, self.map(Slot::Normal)) {
                (Show::Uv, _) => return uv_color(fragment.varying(UV).xy()),
                (Show::NormalMap, Some(map)) => return sample_map(cx, map, self.uv(fragment)),
                _ if !self.is_seen(cx, point) => return Vector4::zero(),
                _ => {}
            }
        }
        let mut color = match self.map(Slot::Color) {
            None => self.lit::<F, PLAIN>(fragment, point),
            Some(map) => {
                let texel = sample_map(cx, map, self.uv(fragment));
                let lit = self.lit::<F, PLAIN>(fragment, point);
                if PLAIN {
                    modulate(lit, texel)
                } else {
                    combine(material.combine, lit, texel, map.texture.format())
                }
            }
        };
        if material.is_shiny() && (PLAIN || material.separate_specular) {
            color = self.with_highlight(color, point);
        }
        if !PLAIN && let Some(daylight) = &material.daylight {
            let (mut glow, night) = (point.haze, point.day.complement());
            if let Some(map) = self.map(Slot::Night).filter(|_| cx.any(night.is_above_zero())) {
                let lamps = sample_map(cx, map, self.uv(fragment)).xyz();
                glow = glow + lamps * (night * daylight.night_intensity);
            }
            color = color + glow.extend(zero);
            color.w = if daylight.fade_at_night { color.w * point.day } else { color.w };
        }
        color
    }

    /// The colour that the colour map is put on.
    #[inline(always)]
    fn lit<F: Lanes, const PLAIN: bool>(
        &self,
        fragment: &Fragment<F>,
        point: &Point<F>,
    ) -> Vector4<F> {
        let material = self.material;
        let ambient = Vector3::splat(material.color * self.inputs.list.ambient * material.ambient);
        let light =
            ambient + point.light.scattered * Vector3::splat(material.color * material.diffuse);
        let mut color = light.extend(F::splat(material.opacity));
        if PLAIN {
            return color;
        }
        if let Some(location) = self.locations.color {
            color = color * fragment.varying(location);
        }
        if self.map(Slot::Opacity).is_some() {
            color.w = color.w * point.opacity;
        }
        if material.is_shiny() && !material.separate_specular {
            self.with_highlight(color, point)
        } else {
            color
        }
    }

    #[inline(always)]
    fn with_highlight<F: Lanes>(&self, color: Vector4<F>, point: &Point<F>) -> Vector4<F> {
        (color.xyz() + Vector3::splat(self.material.specular) * point.light.reflected)
            .extend(color.w)
    }

    /// The light that is scattered and the light that is reflected, for flat and Gouraud shading.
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
                let (inputs, mut receivers) = (&self.inputs, [Receiver::new(normal)]);
                if self.material.shading == Shading::Flat {
                    let centre = fetch(vertex, &inputs.mesh.centres).extend(F::splat(1.0));
                    position =
                        Exact.transform(&inputs.instance(vertex).world_from_object, centre).xyz();
                }
                gather_light(
                    &mut Exact,
                    inputs,
                    self.material,
                    false,
                    |_| position,
                    &mut receivers,
                );
                [receivers[0].scattered, receivers[0].reflected]
            },
        )
    }
}

impl Shader for SurfaceShader<'_> {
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
        let (mut position, normal) = (vertex.fetch(&mesh.positions), vertex.fetch(&mesh.normals));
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
        if self.has_uv {
            let circle = Vector2::new(normal.x, normal.z).length();
            varyings[UV] = fetch(vertex, &mesh.uvs).extend(circle).extend(zero);
        }
        if let Some(location) = self.locations.tangent {
            varyings[location] = self.inputs.tangent(vertex);
        }
        if let Some(location) = self.locations.second_uv {
            varyings[location] = fetch(vertex, &mesh.second_uvs).extend(zero).extend(zero);
        }
        if let Some(location) = self.locations.color {
            varyings[location] = fetch(vertex, &mesh.colors);
        }
        if let Some(locations) = self.locations.light {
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
        let mut points = [Point::new()];
        self.prepare(cx, *fragment, &mut points);
        let color = self.color::<F, false>(cx, fragment, &points[0]);
        self.inputs.finish(fragment, color)
    }

    #[inline(always)]
    fn fragments<F: Lanes>(&self, cx: &mut impl Context<F>, batch: &mut FragmentBatch) {
        let (mut scratch, count) =
            (batch.take_scratch::<Vec<Point<F>>>(), batch.vector_count::<F>());
        while scratch.len() < count {
            scratch.push(Point::new());
        }
        let points = &mut scratch[..count];
        let first = batch.fragment(0);
        self.prepare(cx, first, points);
        if self.is_plain {
            for (index, point) in points.iter().enumerate() {
                let fragment = first.later(index);
                let color = self.color::<F, true>(cx, &fragment, point);
                batch.finish(index, &fragment, self.inputs.opaque_unless_blended(color));
            }
        } else {
            for (index, point) in points.iter().enumerate() {
                let mut fragment = first.later(index);
                let color = self.color::<F, false>(cx, &fragment, point);
                let color = self.inputs.finish(&mut fragment, color);
                batch.finish(index, &fragment, color);
            }
        }
        batch.keep_scratch(scratch);
    }
}
