//! The vertex stage of a file that has only a fragment stage.

use naga::common::wgsl::{ToWgsl, TypeContext};
use naga::{ArraySize, Expression, Interpolation, TypeInner};
use texmath_wgsl::Parsed;

use super::Wgsl;
use super::names::{Input, inputs};
use crate::error::{LoadError, require};

pub const NAME: &str = "tm_vertex";

/// What it can send: the name, the attribute's type, and the `vec4f` on a mesh and on the whole frame.
const VARYINGS: [[&str; 4]; 6] = [
    ["position", "", "world", "vec4f(device, 0.0, 1.0)"],
    [
        "normal",
        "vec3f",
        "vec4f(normalize(mat3x3f(normal_x.xyz, normal_y.xyz, normal_z.xyz) * normal), 0.0)",
        "vec4f(0.0, 0.0, 1.0, 0.0)",
    ],
    [
        "tangent",
        "vec4f",
        "vec4f(normalize((model * vec4f(tangent.xyz, 0.0)).xyz), tangent.w * normal_x.w)",
        "vec4f(1.0, 0.0, 0.0, 1.0)",
    ],
    ["uv", "vec2f", "vec4f(uv, 0.0, 1.0)", "vec4f(uv, 0.0, 1.0)"],
    ["second_uv", "vec2f", "vec4f(second_uv, 0.0, 1.0)", "vec4f(uv, 0.0, 1.0)"],
    ["color", "vec4f", "color", "vec4f(1.0)"],
];

/// The WGSL of a stage that sends each input of the `fragment` entry point what its name stands for.
pub fn stage(material: &Wgsl, parsed: &Parsed, fragment: usize) -> Result<String, LoadError> {
    let (module, inputs) = (&parsed.module, inputs(parsed, fragment));
    let (mut fields, mut values, mut read) =
        (String::new(), String::new(), [false; VARYINGS.len()]);
    for &Input { name, location, ty, binding } in &inputs {
        let (type_name, inner) = (module.to_ctx().type_to_string(ty), &module.types[ty].inner);
        let components = inner.size(module.to_ctx()) as usize / 4;
        let is_only_pair = material.whole_frame && inputs.len() == 1 && components == 2;
        let given = material.attributes.get(name).map(String::as_str);
        let given = given.unwrap_or(if is_only_pair && name != "position" {
            "uv"
        } else {
            name.trim_start_matches("world_")
        });
        let index = VARYINGS.iter().position(|[known, ..]| *known == given);
        let index = index.ok_or_else(|| {
            let message = format!(
                "the fragment stage takes {given:?}, but the file has no vertex stage, and the one \
                 that is made for it sends only {}. Rename that input, or say which it is",
                VARYINGS.map(|[name, ..]| name).join(", ")
            );
            let example = if components == 2 { "uv" } else { "position" };
            LoadError::new("", message).with_example(example).inside(&["attributes", name])
        })?;
        let rule = format_args!(
            "of floats, not `{type_name}`, unless the file has a `@vertex` function that sends it"
        );
        require(inner.scalar() == Some(naga::Scalar::F32), "", rule)
            .map_err(|problem| problem.inside(&["attributes", name]))?;

        let naga::Binding::Location { interpolation, sampling, .. } = *binding else { continue };
        let interpolation = interpolation.unwrap_or(Interpolation::Perspective).to_wgsl();
        let sampling = sampling.map(ToWgsl::to_wgsl).unwrap_or_default();
        fields += &format!(
            "@location({location}) @interpolate({interpolation}, {sampling}) at{location}: {type_name}, "
        );
        values += &format!(
            ", {}.{}",
            VARYINGS[index][2 + usize::from(material.whole_frame)],
            &"xyzw"[..components]
        );
        read[index] = true;
    }
    let output =
        format!("struct TmPassed {{ @builtin(position) @invariant clip: vec4f, {fields}}}");
    if material.whole_frame {
        return Ok(format!(
            "{output}
            @vertex fn {NAME}(@builtin(vertex_index) index: u32) -> TmPassed {{
                let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
                let device = uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
                return TmPassed(vec4f(device, 1.0, 1.0){values});
            }}"
        ));
    }
    let of_mesh = VARYINGS
        .iter()
        .zip(read)
        .skip(1)
        .filter(|(_, is_read)| *is_read)
        .map(|([name, ty, ..], _)| (*name, *ty));
    let of_instance =
        ["world_x", "world_y", "world_z", "world_w", "normal_x", "normal_y", "normal_z"]
            .map(|name| (name, "vec4f"));
    let attributes =
        [("position", "vec3f")].into_iter().chain(of_mesh).chain(of_instance).enumerate();
    let parameters: String = attributes
        .map(|(location, (name, ty))| format!("@location({location}) {name}: {ty}, "))
        .collect();
    let taken: Vec<_> =
        module.global_variables.iter().filter_map(|(_, global)| global.binding).collect();
    let binding = (0..)
        .find(|&binding| !taken.contains(&naga::ResourceBinding { group: 0, binding }))
        .unwrap_or_default();
    Ok(format!(
        "{output}
        struct TmCamera {{ clip_from_world: mat4x4f }}
        @group(0) @binding({binding}) var<uniform> tm_camera: TmCamera;
        @vertex fn {NAME}({parameters}) -> TmPassed {{
            let model = mat4x4f(world_x, world_y, world_z, world_w);
            let world = model * vec4f(position, 1.0);
            return TmPassed(tm_camera.clip_from_world * world{values});
        }}"
    ))
}

/// What a vertex stage with no attributes is to draw: one triangle, unless it takes its corners from an
/// array of 4, which are a strip, or of a multiple of 3, which are a list.
pub fn triangles(parsed: &Parsed, entry_point: usize) -> Vec<[u32; 3]> {
    let (function, info) = (
        &parsed.module.entry_points[entry_point].function,
        parsed.info.get_entry_point(entry_point),
    );
    let types = &parsed.module.types;
    let length = function.expressions.iter().find_map(|(_, expression)| {
        let &Expression::Access { base, .. } = expression else { return None };
        let ty = info[base].ty.inner_with(types);
        match *ty.pointer_base_type().as_ref().map_or(ty, |pointee| pointee.inner_with(types)) {
            TypeInner::Array { size: ArraySize::Constant(length), .. } => Some(length.get()),
            _ => None,
        }
    });
    match length {
        Some(count) if count % 3 == 0 => {
            (0..count).step_by(3).map(|at| [at, at + 1, at + 2]).collect()
        }
        Some(4) => vec![[0, 1, 2], [2, 1, 3]],
        _ => vec![[0, 1, 2]],
    }
}
