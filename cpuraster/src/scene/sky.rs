//! The sky, looked up from each pixel's view direction.

use assets::BoundMap;
use assets::material::{Sky, Slot};
use texmath::formulas::spherical::{direction_to_uv, uv_gradient};
use texmath::lanes::{Lanes, Vector2, Vector4};
use texmath::{Texture2d, TextureCube};

use super::common::{DrawInputs, into_cube, sample_map, times};
use super::steps::fetch;
use crate::{Context, Fragment, Gradient, Needs, Shader, Varying, Vertex};

pub struct SkyShader<'a> {
    inputs: DrawInputs<'a>,
    material: &'a Sky,
    panorama: Option<BoundMap<'a, Texture2d>>,
    cube: Option<BoundMap<'a, TextureCube>>,
}

impl<'a> SkyShader<'a> {
    pub fn new(inputs: DrawInputs<'a>, material: &'a Sky) -> Self {
        Self { inputs, material, panorama: inputs.map(Slot::Color), cube: inputs.map(Slot::Sky) }
    }
}

impl Shader for SkyShader<'_> {
    fn needs(&self) -> Needs {
        self.inputs.needs([Varying::of(3).with_gradient()])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (position, one) = (fetch(vertex, &self.inputs.mesh.positions), F::splat(1.0));
        let (device, rays) =
            (Vector2::new(position.x, position.y).extend(one), self.inputs.view.ray_from_device);
        let columns = [rays.x_axis.extend(0.0), rays.y_axis.extend(0.0), rays.z_axis.extend(0.0)];
        varyings[0] = times(columns, device).extend(one);
        device.extend(one)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let (ray, mut color) = (fragment.varying_with_gradient(0).xyz(), Vector4::zero());
        cx.name("ray", &ray.value.to_array());
        if let Some(map) = &self.panorama {
            let outside = direction_to_uv(cx, ray.value);
            // The map is of a sphere seen from outside, so from inside u runs the other way.
            let value = Vector2::new(outside.x.complement(), outside.y);
            let (dx, dy) = (uv_gradient(ray.value, ray.dx), uv_gradient(ray.value, ray.dy));
            cx.name("uv", &value.to_array());
            color = sample_map(cx, map, Gradient { value, dx, dy });
        }
        if let Some(map) = &self.cube {
            let (value, dx, dy) = (into_cube(ray.value), into_cube(ray.dx), into_cube(ray.dy));
            color = cx.sample(map.texture, &map.sampler, Gradient { value, dx, dy });
        }
        (color.xyz() * F::splat(self.material.intensity)).extend(F::splat(1.0))
    }
}
