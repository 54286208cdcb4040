//! What a surface finds out before its colour map is read: its normal, its daylight and its light.
//!
//! Each step is a loop of its own over many vectors. A step that the material lacks then costs
//! nothing, and the processor overlaps the turns of the others.

use assets::material::{Daylight, Show, Slot, TangentFrame};
use texmath::formulas::lighting::{cloud_shadow, day_weight, diffuse};
use texmath::formulas::tbn::{
    Frame, decode_normal, frame_from_derivatives, frame_from_tangent, from_tangent_space,
    to_tangent_space,
};
use texmath::glam::{Vec2, Vec3};
use texmath::lanes::{Lanes, Vector2, Vector3, outlined};

use super::material::{NORMAL, POSITION, SurfaceShader, UV};
use crate::scene::common::{name_frame, sample_map};
use crate::scene::lights::{Receiver, gather_light};
use crate::{Context, Fragment, Gradient};

/// What is known of a fragment before its colour map is read.
#[derive(Clone, Copy)]
pub struct Point<F> {
    pub light: Receiver<F>,
    /// These two are of a material with daylight.
    pub day: F,
    pub haze: Vector3<F>,
    /// Of a material with an opacity map.
    pub opacity: F,
}

impl<F: Lanes> Point<F> {
    #[inline(always)]
    pub fn new() -> Self {
        let one = F::splat(1.0);
        Self {
            light: Receiver::new(Vector3::zero()),
            day: one,
            haze: Vector3::zero(),
            opacity: one,
        }
    }
}

impl<F> AsMut<Receiver<F>> for Point<F> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Receiver<F> {
        &mut self.light
    }
}

impl SurfaceShader<'_> {
    /// False if the point has faded away in the night.
    #[inline(always)]
    pub fn is_seen<F: Lanes>(&self, cx: &impl Context<F>, point: &Point<F>) -> bool {
        !(self.material.fades_at_night() && self.inputs.blends())
            || cx.any(point.day.is_above_zero())
    }

    /// The frame about the geometric normal, for a material with a normal map or a shadow map.
    #[inline(always)]
    fn frame<F: Lanes>(&self, fragment: &Fragment<F>, normal: Vector3<F>) -> Frame<F> {
        if let Some(location) = self.locations.tangent {
            return frame_from_tangent(normal, fragment.varying(location));
        }
        let along = fragment.varying_with_gradient(POSITION).xyz();
        let uv = fragment.varying_with_gradient(UV).xy();
        frame_from_derivatives(normal, along.dx, along.dy, uv.dx, uv.dy)
    }

    /// Fills in `points`, for the vectors from the `first` on.
    #[inline(always)]
    pub fn prepare<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        first: &Fragment<F>,
        points: &mut [Point<F>],
    ) {
        let has_normal = self.is_lit_here || cx.wants_names();
        let has_frame = self.map(Slot::Normal).or(self.map(Slot::Shadow)).is_some();
        // A flat face has one normal and one frame.
        let is_flat = first.is_uniform(NORMAL);
        if has_normal {
            let mut normal = Vector3::zero();
            for (index, Point { light, .. }) in points.iter_mut().enumerate() {
                if index == 0 || !is_flat {
                    if self.has_uv {
                        cx.name("uv", &first.later(index).varying(UV).xy().to_array());
                    }
                    normal = first.later(index).varying(NORMAL).xyz().normalize();
                    cx.name("vertex_normal", &normal.to_array());
                }
                light.normal = normal;
            }
        }
        if has_normal && has_frame {
            let is_flat = is_flat && self.locations.tangent.is_some_and(|it| first.is_uniform(it));
            let own = if is_flat { 1 } else { points.len() };
            for (index, Point { light, .. }) in points[..own].iter_mut().enumerate() {
                light.frame = self.frame(&first.later(index), light.normal);
                name_frame(cx, light.frame);
            }
            for index in own..points.len() {
                points[index].light.frame = points[0].light.frame;
            }
        }
        if !self.shows_light() {
            return;
        }
        let mut has_day = true;
        if let Some(daylight) = &self.material.daylight {
            has_day = outlined!(self.daylight(cx, first, daylight, points));
        }
        // Where the sun is the only light, the night has none.
        let has_light = has_day || self.inputs.list.lights.len() > 1;
        if let Some(locations) = self.locations.light {
            for (index, Point { light, .. }) in points.iter_mut().enumerate() {
                cx.name("normal", &light.normal.to_array());
                light.scattered = first.later(index).varying(locations[0]).xyz();
                light.reflected = first.later(index).varying(locations[1]).xyz();
            }
        } else if has_normal && has_light {
            outlined!(self.light(cx, first, points));
        } else {
            for Point { light, .. } in &mut *points {
                (light.scattered, light.reflected) = (Vector3::zero(), Vector3::zero());
            }
        }
        for Point { light, .. } in &*points {
            cx.name("diffuse_light", &light.scattered.to_array());
            if self.is_shiny {
                cx.name("specular_light", &light.reflected.to_array());
            }
        }
        outlined!(self.read_maps(cx, first, points));
    }

    /// Whether the colour comes of light, and not of `show`.
    #[inline(always)]
    fn shows_light(&self) -> bool {
        match self.material.show {
            Show::Uv => false,
            Show::NormalMap => self.map(Slot::Normal).is_none(),
            _ => true,
        }
    }

    /// Finds the share of day at each point, and its haze. Returns whether any has day.
    #[inline(always)]
    fn daylight<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        first: &Fragment<F>,
        daylight: &Daylight,
        points: &mut [Point<F>],
    ) -> bool {
        let (to_sun, mut has_day) = (self.inputs.toward_sun(), false);
        for point in &mut *points {
            point.day = day_weight(point.light.normal, to_sun, F::splat(daylight.twilight));
            (point.light.sunlight, point.haze) = (point.day, Vector3::zero());
            has_day |= cx.any(point.day.is_above_zero());
        }
        if daylight.haze != Vec3::ZERO && has_day {
            for (index, Point { light, haze, .. }) in points.iter_mut().enumerate() {
                let to_eye = self.inputs.toward_eye(first.later(index).varying(POSITION).xyz());
                let grazing = diffuse(light.normal, to_eye).complement();
                let air = (grazing * grazing + 0.05) * diffuse(light.normal, to_sun);
                *haze = Vector3::splat(daylight.haze) * air;
            }
        }
        has_day
    }

    /// Shadows the sun, bends the normal, and gathers the light.
    #[inline(always)]
    fn light<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        first: &Fragment<F>,
        points: &mut [Point<F>],
    ) {
        if let (Some(map), Some(daylight)) = (self.map(Slot::Shadow), &self.material.daylight) {
            for (index, Point { light, day, .. }) in points.iter_mut().enumerate() {
                let toward = to_tangent_space(light.frame, self.inputs.toward_sun());
                let offset = Vector2::new(toward.x, toward.y)
                    * Vector2::splat(daylight.shadow_offset * Vec2::new(1.0, -1.0));
                let uv = self.uv(&first.later(index));
                let cloud = sample_map(cx, map, Gradient { value: uv.value + offset, ..uv }).x;
                light.sunlight = *day * cloud_shadow(cloud, F::splat(daylight.shadow_strength));
            }
        }
        let mut in_tangent_space = false;
        if let Some(map) = self.map(Slot::Normal) {
            in_tangent_space = self.material.frame == TangentFrame::TangentSpace;
            for (index, Point { light, .. }) in points.iter_mut().enumerate() {
                light.normal = sample_map(cx, map, self.uv(&first.later(index))).xyz();
            }
            for Point { light, .. } in &mut *points {
                let normal = decode_normal(light.normal);
                light.normal = match self.material.frame {
                    TangentFrame::TangentSpace => normal,
                    TangentFrame::Vertex => from_tangent_space(light.frame, normal),
                    // This frame's axes need not be perpendicular.
                    TangentFrame::Derivative => from_tangent_space(light.frame, normal).normalize(),
                };
            }
        }
        for Point { light: Receiver { normal, frame, .. }, .. } in &*points {
            let in_world =
                if in_tangent_space { from_tangent_space(*frame, *normal) } else { *normal };
            cx.name("normal", &in_world.to_array());
        }
        outlined!(gather_light(
            cx,
            &self.inputs,
            self.material,
            in_tangent_space,
            #[inline(always)]
            |index| first.later(index).varying(POSITION).xyz(),
            points,
        ));
    }

    /// The light map, the specular map and the opacity map.
    #[inline(always)]
    fn read_maps<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        first: &Fragment<F>,
        points: &mut [Point<F>],
    ) {
        if let (Some(map), Some(location)) = (self.map(Slot::Light), self.locations.second_uv) {
            for (index, Point { light, .. }) in points.iter_mut().enumerate() {
                let baked =
                    sample_map(cx, map, first.later(index).varying_with_gradient(location).xy());
                light.scattered = light.scattered + baked.xyz();
            }
        }
        if let Some(map) = self.map(Slot::Specular).filter(|_| self.is_shiny) {
            for (index, Point { light, .. }) in points.iter_mut().enumerate() {
                if cx.any(light.reflected.dot(light.reflected).is_above_zero()) {
                    let share = sample_map(cx, map, self.uv(&first.later(index))).x;
                    light.reflected = light.reflected * share;
                }
            }
        }
        if let Some(map) = self.map(Slot::Opacity) {
            for (index, point) in points.iter_mut().enumerate() {
                if self.is_seen(cx, point) {
                    point.opacity = sample_map(cx, map, self.uv(&first.later(index))).x;
                }
            }
        }
    }
}
