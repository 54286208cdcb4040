//! A surface's two stages, and the colour of a prepared point.

use assets::material::{Shading, Show, Slot};
use texmath::formulas::combine::modulate;
use texmath::formulas::tbn::displace;
use texmath::lanes::{Exact, Lanes, Vector2, Vector3, Vector4, outlined};

use super::material::{NORMAL, POSITION, SurfaceShader, UV};
use super::point::Point;
use crate::scene::common::{combine, sample_map, uv_color};
use crate::scene::lights::{Receiver, gather_light};
use crate::scene::steps::fetch;
use crate::{Context, Fragment, FragmentBatch, Needs, Shader, Vertex};

impl SurfaceShader<'_> {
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
        if self.is_shiny && (PLAIN || material.separate_specular) {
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
        let light =
            Vector3::splat(self.ambient) + point.light.scattered * Vector3::splat(self.diffuse);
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
        if self.is_shiny && !material.separate_specular {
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
        self.prepare(cx, fragment, &mut points);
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
        // One point may serve for all of a flat face.
        let first = batch.fragment(0);
        let stride = usize::from(!(self.is_lit_by_normal && first.is_uniform(NORMAL)));
        let points = &mut scratch[..if stride == 0 { 1 } else { count }];
        self.prepare(cx, &first, points);
        if self.is_plain {
            outlined!(for index in 0..count {
                let fragment = first.later(index);
                let color = self.color::<F, true>(cx, &fragment, &points[index * stride]);
                batch.finish(index, &fragment, self.inputs.opaque_unless_blended(color));
            });
        } else {
            outlined!(for index in 0..count {
                let mut fragment = first.later(index);
                let color = self.color::<F, false>(cx, &fragment, &points[index * stride]);
                let color = self.inputs.finish(&mut fragment, color);
                batch.finish(index, &fragment, color);
            });
        }
        batch.keep_scratch(scratch);
    }
}
