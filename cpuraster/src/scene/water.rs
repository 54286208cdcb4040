//! A mirror of the sky, with ripples from a volume of noise.

use assets::BoundMap;
use assets::material::{Show, Slot, Water};
use texmath::formulas::lighting::{diffuse, reflect};
use texmath::formulas::tbn::{frame_from_tangent, from_tangent_space, ground_normal};
use texmath::glam::IVec3;
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};
use texmath::{Texture3d, TextureCube};

use super::common::{DrawInputs, into_cube, name_frame, uv_color};
use super::steps::fetch;
use crate::{Context, Fragment, Needs, Shader, Varying, Vertex};

const POSITION: usize = 0;
const NORMAL: usize = 1;
const TANGENT: usize = 2;
const UV: usize = 3;

pub struct WaterShader<'a> {
    inputs: DrawInputs<'a>,
    material: &'a Water,
    noise: Option<BoundMap<'a, Texture3d>>,
    sky: BoundMap<'a, TextureCube>,
    phase: f32,
}

impl<'a> WaterShader<'a> {
    pub fn new(inputs: DrawInputs<'a>, material: &'a Water) -> Self {
        let sky = inputs.map(Slot::Sky).expect("water with no sky is refused");
        Self {
            inputs,
            material,
            noise: inputs.map(Slot::Noise),
            sky,
            phase: material.phase(inputs.list.seconds),
        }
    }

    /// The normal in tangent space, by forward differences of one texel along u and v.
    #[inline(always)]
    fn ripple<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        uv: Vector2<F>,
        distance: F,
    ) -> Vector3<F> {
        let mut heights = [F::splat(0.0); 3];
        if let Some(map) = &self.noise {
            let at = (uv * Vector2::splat(map.scale)).extend(F::splat(self.phase));
            for (height, offset) in heights.iter_mut().zip([IVec3::ZERO, IVec3::X, IVec3::Y]) {
                *height =
                    cx.sample_level_offset(map.texture, &map.sampler, at, F::splat(0.0), offset).x;
            }
        }
        let strength =
            F::splat(self.material.strength) / (distance / self.material.calm_distance + 1.0);
        let normal = ground_normal(heights[0], heights[1], heights[2], strength);
        Vector3::new(normal.x, -normal.z, normal.y)
    }

    #[inline(always)]
    fn color<F: Lanes>(&self, cx: &mut impl Context<F>, fragment: &Fragment<F>) -> Vector4<F> {
        let (position, uv) = (fragment.varying(POSITION).xyz(), fragment.varying(UV).xy());
        if self.noise.is_some() {
            cx.name("uv", &uv.to_array());
        }
        if self.material.show == Show::Uv {
            return uv_color(uv);
        }
        let frame = frame_from_tangent(
            fragment.varying(NORMAL).xyz().normalize(),
            fragment.varying(TANGENT),
        );
        cx.name("vertex_normal", &frame.normal.to_array());
        name_frame(cx, frame);
        let (to_eye, distance) = (
            self.inputs.toward_eye(position),
            (Vector3::splat(self.inputs.view.eye) - position).length(),
        );
        let normal = from_tangent_space(frame, self.ripple(cx, uv, distance));
        cx.name("normal", &normal.to_array());
        let ray = into_cube(reflect(-to_eye, normal));
        let sky = cx.sample_level(self.sky.texture, &self.sky.sampler, ray, F::splat(0.0));
        // Schlick's form of Fresnel's term (1994).
        let grazing = diffuse(normal, to_eye).complement();
        let fresnel = F::splat(self.material.reflectance)
            .mix(F::splat(1.0), grazing * grazing * grazing * grazing * grazing);
        Vector3::splat(self.material.color).mix(sky.xyz(), fresnel).extend(F::splat(1.0))
    }
}

impl Shader for WaterShader<'_> {
    fn needs(&self) -> Needs {
        self.inputs.needs([3, 3, 4, 2].map(Varying::of))
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (mesh, zero) = (self.inputs.mesh, F::splat(0.0));
        let placed = self.inputs.place(
            cx,
            vertex,
            fetch(vertex, &mesh.positions),
            fetch(vertex, &mesh.normals),
        );
        (varyings[POSITION], varyings[NORMAL]) = (placed.position, placed.normal);
        varyings[TANGENT] = self.inputs.tangent(vertex);
        varyings[UV] = fetch(vertex, &mesh.uvs).extend(zero).extend(zero);
        placed.clip
    }

    #[inline(always)]
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F> {
        let color = self.color(cx, fragment);
        self.inputs.finish(fragment, color)
    }
}
