//! The entry points of each material, which carry only what it uses. Overrides cannot remove an
//! attribute or a varying, and not every driver does so itself.

use assets::material::{Interpolation, Material, Shading, Slot};
use wgpu::VertexFormat::{self, Float32x2, Float32x3, Float32x4};

/// The fields of WGSL's `Vertex`, in the order of a mesh's buffers.
pub const ATTRIBUTES: [(&str, VertexFormat); 8] = [
    ("position", Float32x3),
    ("normal", Float32x3),
    ("tangent", Float32x4),
    ("uv", Float32x2),
    ("height_uv", Float32x2),
    ("second_uv", Float32x2),
    ("color", Float32x4),
    ("centre", Float32x3),
];

/// The name of a field of a material's varyings, its number of components, and how it varies.
type Varying = (&'static str, u64, Interpolation);

/// What entry points are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// Drawing a frame.
    Plain,
    /// The same, for lines that are [clipped](super::line_clipping) by the vertex stage.
    ClippedLines,
    /// They also tell trace.wgsl where each fragment is from, and what it ends as.
    Traced { has_masks: bool },
}

/// What goes into a material's stages.
#[derive(PartialEq)]
pub struct Interface {
    /// What its functions are called, before `_vertex` and `_color`.
    name: &'static str,
    varyings_type: &'static str,
    /// Indices into [`ATTRIBUTES`], which are also their locations.
    pub attributes: Vec<usize>,
    varyings: Vec<Varying>,
    writes_depth: bool,
}

impl Interface {
    pub fn new(material: &Material) -> Self {
        let smooth = |name, components| (name, components, Interpolation::Perspective);
        let (has_uv, has_tangent) = (material.reads_uv(), material.reads_tangents());
        let (position, normal) = ((smooth("position", 3), true), (smooth("normal", 3), true));
        let tangent = (smooth("tangent", 4), has_tangent);
        // Beside the attributes that have a varying of their name.
        let mut others =
            vec![("position", true), ("height_uv", material.map(Slot::Height).is_some())];
        let (name, varyings_type, varyings) = match material {
            Material::Surface(surface) => {
                let (is_flat, is_lit) =
                    (surface.shading == Shading::Flat, surface.shading != Shading::Phong);
                let light = if is_flat { Interpolation::Flat } else { Interpolation::Perspective };
                others.push(("centre", is_flat));
                let varyings = vec![
                    position,
                    normal,
                    (smooth("uv", 3), has_uv),
                    tangent,
                    (smooth("second_uv", 2), material.map(Slot::Light).is_some()),
                    (smooth("color", 4), surface.vertex_colors),
                    (("scattered", 3, light), is_lit),
                    (("reflected", 3, light), is_lit),
                ];
                ("surface", "SurfaceVaryings", varyings)
            }
            Material::Pbr(pbr) => {
                let varyings = vec![
                    (position.0, !pbr.unlit),
                    (normal.0, !pbr.unlit),
                    tangent,
                    (smooth("color", 4), pbr.vertex_colors),
                    (smooth("uv", 2), pbr.reads_uv_set(0)),
                    (smooth("second_uv", 2), pbr.reads_uv_set(1)),
                    (smooth("height_uv", 2), pbr.reads_uv_set(2)),
                ];
                ("pbr", "PbrVaryings", varyings)
            }
            Material::Unlit(unlit) => {
                let uv = if unlit.interpolation == Interpolation::Flat {
                    smooth("uv", 3)
                } else {
                    ("uv", 3, unlit.interpolation)
                };
                others.push(("second_uv", unlit.footprint_from_mesh));
                (
                    "unlit",
                    "UnlitVaryings",
                    vec![(("color", 4, unlit.interpolation), true), (uv, has_uv)],
                )
            }
            Material::Water(_) => (
                "water",
                "WaterVaryings",
                vec![position, normal, tangent, (smooth("uv", 2), has_uv)],
            ),
            Material::Atmosphere(_) => ("atmosphere", "Placed", vec![position, normal]),
            // A WGSL file has entry points of its own, and never uses these.
            Material::Sky(_) | Material::Wgsl(_) => {
                ("sky", "SkyVaryings", vec![(smooth("ray", 3), true)])
            }
        };
        let varyings: Vec<_> = varyings
            .into_iter()
            .filter_map(|(varying, is_used)| is_used.then_some(varying))
            .collect();
        let is_read = |name| {
            others.contains(&(name, true)) || varyings.iter().any(|varying| varying.0 == name)
        };
        let attributes =
            (0..ATTRIBUTES.len()).filter(|&index| is_read(ATTRIBUTES[index].0)).collect();
        Self {
            name,
            varyings_type,
            attributes,
            varyings,
            writes_depth: material.raster().depth_steps().is_some(),
        }
    }

    /// The WGSL of `vertex_ID` for lines that the vertex stage clips. `shade_ID` is the usual vertex stage.
    fn trimming_stage(&self, id: usize) -> String {
        let fields = self.varyings.iter().map(|varying| varying.0).chain(["clip"]);
        let mixes: String = fields
            .map(|field| format!("end.{field} = mix(end.{field}, other.{field}, t); "))
            .collect();
        format!(
            "@vertex fn vertex_{id}(@builtin(vertex_index) index: u32, instance: Instance) -> Passed{id} {{
                var end = shade_{id}(line_end(index), instance);
                let other = shade_{id}(line_end(index ^ 1u), instance);
                if end.clip.w <= 0.0 && other.clip.z > 0.0 {{
                    let t = end.clip.z / (end.clip.z - other.clip.z); {mixes}
                }}
                return end;
            }}"
        )
    }

    /// The WGSL of the entry points `vertex_ID` and `fragment_ID`.
    pub fn entry_points(&self, id: usize, build: Build) -> String {
        let Self { name, varyings_type, .. } = self;
        let (mut parameters, mut fetches) = (String::new(), String::new());
        for &location in &self.attributes {
            let (field, format) = ATTRIBUTES[location];
            parameters += &format!("@location({location}) {field}: vec{}f, ", format.size() / 4);
            fetches += &format!("vertex.{field} = {field}; ");
        }
        let (mut fields, mut sends, mut receives) = (String::new(), String::new(), String::new());
        for (location, (field, components, interpolation)) in self.varyings.iter().enumerate() {
            let (interpolation, before, after) = match interpolation {
                Interpolation::Perspective => ("perspective", "", ""),
                // This undoes the perspective. Mesa gets `linear` wrong on clipped triangles.
                Interpolation::Affine => ("perspective", " * varyings.clip.w", " * passed.clip.w"),
                // GL takes the last corner and cannot be told otherwise, so meshes make them agree.
                Interpolation::Flat => ("flat, either", "", ""),
            };
            fields += &format!(
                "@location({location}) @interpolate({interpolation}) {field}: vec{components}f, "
            );
            sends += &format!(", varyings.{field}{before}");
            receives += &format!("varyings.{field} = passed.{field}{after}; ");
        }
        let (mut inputs, mut begin) = ("", String::new());
        // A stage that may write depth loses the early depth test.
        let (output, result) = match (build, self.writes_depth) {
            (Build::Plain | Build::ClippedLines, false) => ("@location(0) vec4f", "end.color"),
            (Build::Plain | Build::ClippedLines, true) => ("Finished", "end"),
            (Build::Traced { .. }, false) => {
                ("TmTraced", "TmTraced(tm_trace_end(end.color, end.depth))")
            }
            (Build::Traced { .. }, true) => (
                "TmTracedWithDepth",
                "TmTracedWithDepth(tm_trace_end(end.color, end.depth), end.depth)",
            ),
        };
        if let Build::Traced { has_masks } = build {
            let (first, second) = (self.varyings.len(), self.varyings.len() + 1);
            parameters += "@builtin(instance_index) copy: u32, @builtin(vertex_index) index: u32, ";
            fields += &format!(
                "@location({first}) @interpolate(flat, either) source: vec2u, \
                 @location({second}) barycentrics: vec3f, "
            );
            sends += ", vec2u(copy, index), tm_trace_corner(index)";
            let mask;
            (inputs, mask) =
                if has_masks { (", @builtin(sample_mask) mask: u32", "mask") } else { ("", "0u") };
            begin =
                format!("tm_trace_begin(passed.source, {mask}, passed.barycentrics, passed.clip);");
        }
        let shade = format!(
            "let varyings = {name}_vertex(vertex, instance); return Passed{id}(varyings.clip{sends});"
        );
        let vertex_stage = match build {
            Build::ClippedLines => format!(
                "fn shade_{id}(vertex: Vertex, instance: Instance) -> Passed{id} {{ {shade} }} {}",
                self.trimming_stage(id)
            ),
            _ => format!(
                "@vertex fn vertex_{id}({parameters}instance: Instance) -> Passed{id} {{
                    var vertex: Vertex; {fetches} {shade}
                }}"
            ),
        };
        format!(
            "struct Passed{id} {{ @builtin(position) @invariant clip: vec4f, {fields}}}
            {vertex_stage}
            @fragment fn fragment_{id}(passed: Passed{id}{inputs}) -> {output} {{
                {begin}
                var varyings: {varyings_type}; varyings.clip = passed.clip; {receives}
                let end = finish(passed.clip, {name}_color(varyings));
                return {result};
            }}\n"
        )
    }
}
