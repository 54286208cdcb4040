//! The glow around a planet. It grows with the depth at which the line of sight passes through the shell.

use assets::material::Atmosphere;
use texmath::lanes::{Lanes, Vector3, Vector4};

use super::common::DrawInputs;
use super::steps::fetch;
use crate::{Context, Fragment, Needs, Shader, Varying, Vertex};

pub struct AtmosphereShader<'a> {
    pub inputs: DrawInputs<'a>,
    pub material: &'a Atmosphere,
}

impl Shader for AtmosphereShader<'_> {
    fn needs(&self) -> Needs {
        self.inputs.needs([Varying::of(3); 2])
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let mesh = self.inputs.mesh;
        let placed = self.inputs.place(
            cx,
            vertex,
            fetch(vertex, &mesh.positions),
            fetch(vertex, &mesh.normals),
        );
        varyings.copy_from_slice(&[placed.position, placed.normal]);
        placed.clip
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let to_eye = self.inputs.toward_eye(fragment.varying(0).xyz());
        let normal = fragment.varying(1).xyz().normalize();
        cx.name("normal", &normal.to_array());
        // The line of sight's closest point to the centre, in units of the shell's radius.
        let closest = normal - to_eye * normal.dot(to_eye);
        let depth = (closest.length().complement() / self.material.thickness).saturate();
        // Air is lit for some way past the terminator.
        let lit = (closest.dot(self.inputs.toward_sun()) + 0.25).saturate();
        let color = Vector3::splat(self.material.color).extend(depth * depth * depth * lit * lit);
        self.inputs.finish(fragment, color)
    }
}
