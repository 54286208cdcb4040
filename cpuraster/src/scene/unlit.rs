//! Colours and a texture, with no lighting.

use assets::material::{Interpolation, Show, Slot, Unlit};
use assets::{BoundMap, Texture};
use texmath::lanes::{Lanes, Vector2, Vector3, Vector4};

use super::common::{DrawInputs, combine, sample_map, uv_color};
use super::steps::fetch;
use crate::{Context, Fragment, Gradient, Needs, Shader, Varying, Vertex};

const COLOR: usize = 0;
/// uv and the mesh's footprint. With cells it is (u, v, 1) over w, which is linear on the screen.
const UV: usize = 1;

pub struct UnlitShader<'a> {
    inputs: DrawInputs<'a>,
    material: &'a Unlit,
    map: Option<BoundMap<'a>>,
    /// The side of the cells that stand in for pixels.
    cell_side: Option<f32>,
    /// The map's, if the mesh gives the footprint.
    texel_width: Option<f32>,
    has_uv: bool,
}

impl<'a> UnlitShader<'a> {
    pub fn new(inputs: DrawInputs<'a>, material: &'a Unlit) -> Self {
        let map = inputs.any_map(Slot::Color);
        Self {
            inputs,
            material,
            texel_width: map
                .as_ref()
                .filter(|_| material.footprint_from_mesh)
                .map(BoundMap::texel_width),
            map,
            cell_side: material.cell_side(inputs.list.size.y),
            has_uv: inputs.material.reads_uv(),
        }
    }

    #[inline(always)]
    fn uv<F: Lanes>(&self, fragment: &Fragment<F>) -> Gradient<Vector2<F>> {
        match (self.cell_side, self.texel_width) {
            (Some(side), _) => {
                cell_uv(fragment.varying_with_gradient(UV).xyz(), fragment.position, side)
            }
            (_, Some(texel_width)) => {
                let value = fragment.varying(UV);
                let dx = Vector2::new(value.z * texel_width, F::splat(0.0));
                Gradient { value: value.xy(), dx, dy: Vector2::zero() }
            }
            _ => fragment.varying_with_gradient(UV).xy(),
        }
    }

    #[inline(always)]
    fn color<F: Lanes>(&self, cx: &mut impl Context<F>, fragment: &Fragment<F>) -> Vector4<F> {
        cx.name("vertex_color", &fragment.varying(COLOR).to_array());
        if !self.has_uv {
            return fragment.varying(COLOR);
        }
        let uv = self.uv(fragment);
        cx.name("uv", &uv.value.to_array());
        let (Some(map), Show::Color | Show::Depth) = (&self.map, self.material.show) else {
            return uv_color(uv.value);
        };
        let (sampler, scale) = (map.sampler, map.scale);
        let (texel, format) = match map.texture {
            Texture::D1(row) => {
                let at = Gradient {
                    value: uv.value.x * scale.x,
                    dx: uv.dx.x * scale.x,
                    dy: uv.dy.x * scale.x,
                };
                (cx.sample(row, &sampler, at), row.format())
            }
            Texture::D2(texture) => {
                (sample_map(cx, &BoundMap { texture, sampler, scale }, uv), texture.format())
            }
            _ => {
                unreachable!("a scene with such a colour map is refused")
            }
        };
        combine(self.material.combine, fragment.varying(COLOR), texel, format)
    }
}

/// uv at the centre of the cell that `pixel` is in, and its change from edge to edge of that cell.
#[inline(always)]
fn cell_uv<F: Lanes>(
    over_w: Gradient<Vector3<F>>,
    pixel: Vector2<F>,
    side: f32,
) -> Gradient<Vector2<F>> {
    let to_centre = Vector2::new(
        ((pixel.x / side).floor() + 0.5) * side,
        ((pixel.y / side).floor() + 0.5) * side,
    ) - pixel;
    let centre = over_w.value + over_w.dx * to_centre.x + over_w.dy * to_centre.y;
    let (across, down) = (over_w.dx * F::splat(side / 2.0), over_w.dy * F::splat(side / 2.0));
    // A cell may reach past the horizon, where 1 / w is 0.
    let least = over_w.value.z / 16.0;
    Gradient {
        value: divide(centre, least),
        dx: divide(centre + across, least) - divide(centre - across, least),
        dy: divide(centre + down, least) - divide(centre - down, least),
    }
}

#[inline(always)]
fn divide<F: Lanes>(over_w: Vector3<F>, least: F) -> Vector2<F> {
    Vector2::new(over_w.x, over_w.y) * over_w.z.max(least).recip()
}

impl Shader for UnlitShader<'_> {
    fn needs(&self) -> Needs {
        let of_color = match self.material.interpolation {
            Interpolation::Perspective => crate::Interpolation::Perspective,
            Interpolation::Affine => crate::Interpolation::Affine,
            Interpolation::Flat => crate::Interpolation::Flat,
        };
        let is_affine = of_color == crate::Interpolation::Affine || self.cell_side.is_some();
        let has_third = self.material.footprint_from_mesh || self.cell_side.is_some();
        let uv = Varying {
            interpolation: if is_affine {
                crate::Interpolation::Affine
            } else {
                Default::default()
            },
            has_gradient: self.cell_side.is_some()
                || !self.material.footprint_from_mesh
                || self.map.is_none(),
            ..Varying::of(2 + u8::from(has_third))
        };
        let color = Varying { interpolation: of_color, ..Varying::of(4) };
        self.inputs.needs([color].into_iter().chain(self.has_uv.then_some(uv)))
    }

    #[inline(always)]
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F> {
        let (mesh, material) = (self.inputs.mesh, self.material);
        let clip =
            self.inputs.place(cx, vertex, fetch(vertex, &mesh.positions), Vector3::zero()).clip;
        varyings[COLOR] =
            fetch(vertex, &mesh.colors) * Vector4::splat(material.color.extend(material.opacity));
        if let Some(varying) = varyings.get_mut(UV) {
            let uv = fetch(vertex, &mesh.uvs);
            let values = match self.cell_side {
                Some(_) => uv.extend(F::splat(1.0)) * clip.w.recip(),
                None => uv.extend(fetch(vertex, &mesh.second_uvs).x),
            };
            *varying = values.extend(F::splat(0.0));
        }
        clip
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
