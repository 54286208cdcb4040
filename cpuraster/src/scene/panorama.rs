//! The sky, looked up from each pixel's view direction.

use assets::BoundMap;
use assets::material::Panorama;
use texmath::formulas::spherical::{direction_to_uv, uv_gradient};
use texmath::lanes::{Lanes, Vector2, Vector4};

use super::{Inputs, columns, combine, sample_map};
use crate::{Context, Fragment, Gradient, Needs, Shader, Vertex};

pub struct PanoramaShader<'a> {
    pub(super) inputs: Inputs<'a>,
    pub material: &'a Panorama,
    pub map: BoundMap<'a>,
}

impl Shader for PanoramaShader<'_> {
    fn needs(&self) -> Needs {
        Needs { whole_quads: false, ..Needs::varyings(1) }
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        _: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (position, one) = (vertex.fetch(&self.inputs.mesh.positions), F::splat(1.0));
        let device = Vector2::new(position.x, position.y).extend(one);
        varyings[0] = combine(columns(self.inputs.list.ray_from_device), device).extend(one);
        device.extend(one)
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let ray = fragment.varying_with_gradient(0).xyz();
        let outside = direction_to_uv(cx, ray.value);
        // The map is of a sphere seen from outside, so from inside u runs the other way.
        let value = Vector2::new(outside.x.complement(), outside.y);
        let uv = Gradient {
            value,
            dx: uv_gradient(ray.value, ray.dx),
            dy: uv_gradient(ray.value, ray.dy),
        };
        (sample_map(cx, &self.map, uv).xyz() * F::splat(self.material.intensity))
            .extend(F::splat(1.0))
    }
}
