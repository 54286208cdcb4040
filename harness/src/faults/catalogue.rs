//! The faults. Each declares the first stage that it makes wrong, from what it changes.

use std::borrow::Cow;

use assets::material::{Interpolation, Material};
use texmath::glam::{Mat4, Vec2, Vec3};
use texmath::raster::{Compare, Cull};
use texmath::{AddressMode, Filter, Sampler};

use super::changes::*;
use super::fault::Mutation::{self, Data, Shader, ShaderAt};
use super::fault::{Fault, FaultError};
use crate::explain::PipelineStage::{
    self, Color, Coordinates, Depth, DepthTest, Derivatives, Geometry, Level, Output, Texels,
};
use crate::render::projection::{after_projection, shift};

impl Fault {
    /// Every fault, in the order of the pipeline.
    pub fn all() -> &'static [Self] {
        FAULTS
    }

    /// The fault of this name.
    pub fn named(name: &str) -> Result<&'static Self, FaultError> {
        let found = Self::all().iter().find(|fault| fault.name == name);
        found.ok_or_else(|| FaultError::Unknown(name.to_owned()))
    }
}

/// Places in the shader that several faults change.
const POINT: &str = "let at = uv.value * scale;";
const IMPLICIT: &str = "textureSample(map, filtering, at)";
const EXPLICIT: &str = "filtering, at, dx, dy)";
const MESH_UV: &str = "var uv = gradient(varyings.uv.xy);";
const DECODE: &str = "return tm_normalize(color + color - 1.0);";
const SHADED: &str = "var color = shaded;";

const fn named(name: &'static str) -> PipelineStage {
    PipelineStage::Named(Cow::Borrowed(name))
}

const fn fault(
    name: &'static str,
    scene: &'static str,
    stage: PipelineStage,
    summary: &'static str,
    change: Mutation,
) -> Fault {
    Fault { name, summary, scene, stage, change }
}

#[rustfmt::skip]
static FAULTS: &[Fault] = &[
    fault("quarter-pixel", "scene-graph", Geometry, "Everything is a quarter of a pixel to the right",
        Data(|inputs| shift(&mut inputs.list, Vec2::new(0.25, 0.0)))),
    fault("upside-down", "scene-graph", Geometry, "Clip y is negated, as between Vulkan and the others",
        Data(|inputs| {
            after_projection(&mut inputs.list, Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)));
            flip_culling(inputs);
        })),
    fault("conjugated-quaternion", "rotation", Geometry, "Each instance turns by its rotation's conjugate",
        Data(conjugate_rotations)),
    fault("stale-frame", "scene-graph", Geometry, "The matrices are those of a 60th of a second before",
        Data(|inputs| inputs.list = inputs.scene.at(inputs.list.seconds - 1.0 / 60.0, inputs.list.size))),
    fault("flipped-culling", "scene-graph", Geometry, "Front faces are culled in place of back faces",
        Data(flip_culling)),
    fault("culling-off", "scene-graph", Geometry, "No face is culled",
        Data(|inputs| states(inputs, |state| state.cull = Cull::None))),
    fault("missing-triangle", "rotation", Geometry, "One small triangle is not drawn",
        Data(collapse_nearest_triangle)),
    fault("multisampling-off", "msaa", Geometry, "A pixel has one sample in place of four",
        Data(|inputs| inputs.scene.to_mut().parts_mut().target.multisample = false)),
    fault("gl-depth-range", "z-fighting", Depth, "Clip z is taken to run from -1 to 1",
        Data(|inputs| {
            let halved = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5));
            after_projection(&mut inputs.list, Mat4::from_translation(Vec3::Z * 0.5) * halved);
        })),

    fault("affine-uv", "perspective", named("uv"), "uv is interpolated with no perspective",
        Data(|inputs| for material in inputs.scene.to_mut().parts_mut().materials {
            if let Material::Unlit(unlit) = material && unlit.interpolation == Interpolation::Perspective {
                unlit.interpolation = Interpolation::Affine;
            }
        })),
    fault("flipped-v", "cobblestone", named("uv"), "v runs up the image",
        Data(|inputs| meshes(inputs, |mesh| mesh.uvs.iter_mut().for_each(|uv| uv.y = 1.0 - uv.y)))),
    fault("half-float-uv", "earth-tbn", named("uv"), "uv reaches the fragment stage as f16",
        Shader(&[(MESH_UV, "var uv = gradient(unpack2x16float(pack2x16float(varyings.uv.xy)));")])),
    fault("unnormalized-normal", "rotation", named("vertex_normal"), "The interpolated normal is not normalized",
        Shader(&[("let normal = tm_normalize(varyings.normal);", "let normal = varyings.normal;")])),
    fault("no-inverse-transpose", "soup-can", named("vertex_normal"), "Normals go through the model matrix",
        Shader(&[("instance.normal_x.xyz, instance.normal_y.xyz, instance.normal_z.xyz",
                  "instance.world_x.xyz, instance.world_y.xyz, instance.world_z.xyz")])),
    fault("flipped-bitangent", "cobblestone", named("bitangent"), "The bitangent is tangent × normal",
        Shader(&[("cross(normal, across) * tangent.w", "cross(across, normal) * tangent.w")])),

    fault("half-texel", "checker", Coordinates, "Maps are read half a texel off",
        Shader(&[(POINT, "let at = uv.value * scale + 0.5 / vec2f(textureDimensions(map));")])),
    fault("eighth-texel", "checker", Coordinates, "Maps are read an eighth of a texel off",
        Shader(&[(POINT, "let at = uv.value * scale + 0.125 / vec2f(textureDimensions(map));")])),
    fault("wrong-uv-set", "light-map", Coordinates, "The light map is read at the first uv set",
        Data(|inputs| meshes(inputs, |mesh| mesh.second_uvs = mesh.uvs.clone()))),
    fault("cube-handedness", "water", Coordinates, "A cube map is read with a right-handed direction",
        Shader(&[("return vec3f(ray.xy, -ray.z);", "return ray;")])),
    fault("atan2-seam", "earth-tbn", Derivatives, "u wraps in the shader, as from atan2, and its derivative jumps",
        Shader(&[(MESH_UV, "var uv = gradient(vec2f(fract(varyings.uv.x), varyings.uv.y));")])),
    fault("dx-for-dy", "earth-tbn", Derivatives, "The x derivative is given twice",
        Shader(&[("let dy = uv.dy * scale;", "let dy = uv.dx * scale;")])),

    fault("quarter-level-coarser", "checker", Level, "The mip level is a quarter too high",
        Shader(&[(IMPLICIT, "textureSampleBias(map, filtering, at, 0.25)"),
                 (EXPLICIT, "filtering, at, dx * exp2(0.25), dy * exp2(0.25))")])),
    fault("quarter-level-finer", "earth-tbn", Level, "The mip level is a quarter too low",
        Shader(&[(IMPLICIT, "textureSampleBias(map, filtering, at, -0.25)"),
                 (EXPLICIT, "filtering, at, dx * exp2(-0.25), dy * exp2(-0.25))")])),
    fault("mips-off", "checker", Level, "Only level 0 is read",
        Data(|inputs| samplers(inputs, |sampler| (sampler.lod_min, sampler.lod_max) = (0.0, 0.0)))),
    fault("nearest-mip", "checker", Level, "Mip levels are not blended",
        Data(|inputs| samplers(inputs, |sampler| sampler.mip_filter = Filter::Nearest))),
    fault("anisotropy-off", "anisotropy", Level, "Anisotropic filtering is off",
        Data(|inputs| samplers(inputs, |sampler| sampler.max_anisotropy = 1))),

    fault("nearest-for-linear", "cobblestone", Texels, "Texels are not blended",
        Data(|inputs| samplers(inputs, |sampler| {
            *sampler = Sampler { mag_filter: Filter::Nearest, min_filter: Filter::Nearest, ..*sampler };
        }))),
    fault("clamp-for-repeat", "checker", Texels, "Samplers clamp where they should repeat",
        Data(|inputs| address(inputs, AddressMode::Repeat, AddressMode::Clamp))),
    fault("repeat-for-clamp", "filtering", Texels, "Samplers repeat where they should clamp",
        Data(|inputs| address(inputs, AddressMode::Clamp, AddressMode::Repeat))),
    fault("gamma-mips", "checker", Texels, "Mip levels are averaged as encoded sRGB values",
        Data(|inputs| textures(inputs, average_encoded))),
    fault("srgb-missed", "cobblestone", Texels, "sRGB textures are uploaded as linear",
        Data(|inputs| textures(inputs, |texture| relabel(texture, linear_twin(texture.format())?)))),
    fault("srgb-doubled", "cobblestone", Texels, "sRGB textures are decoded on loading, and again by the sampler",
        Data(|inputs| textures(inputs, decode_early))),
    fault("srgb-normal-map", "cobblestone", Texels, "Normal maps are uploaded as sRGB",
        Data(normal_maps_as_srgb)),
    fault("bgra-texture", "cobblestone", Texels, "Red and blue are swapped in colour textures",
        Data(|inputs| textures(inputs, |texture| srgb_texels(texture, |texel| texel.swap(0, 2))))),
    fault("premultiplied-texture", "soup-can", Texels, "Textures are premultiplied on loading, and used as straight",
        Data(|inputs| textures(inputs, |texture| srgb_texels(texture, premultiply)))),
    fault("mirrored-cube-face", "water", Texels, "The +z face of a cube map is mirrored",
        Data(|inputs| textures(inputs, mirror_face))),
    fault("swapped-cube-faces", "water", Texels, "The +z and -z faces of a cube map are swapped",
        Data(|inputs| textures(inputs, swap_faces))),

    fault("flipped-green", "cobblestone", named("normal"), "Normal maps are taken as green-down",
        Shader(&[(DECODE, "return tm_normalize(2.0 * tm_flip_green(color) - 1.0);")])),
    fault("unsigned-normal-map", "cobblestone", named("normal"), "Normal maps are not taken from 0..1 to -1..1",
        Shader(&[(DECODE, "return tm_normalize(color);")])),
    fault("transposed-tbn", "cobblestone", named("normal"), "The TBN matrix is transposed",
        Shader(&[("return frame.tangent * v.x + frame.bitangent * v.y + frame.normal * v.z;",
                  "return tm_to_tangent_space(frame, v);")])),
    fault("linear-falloff", "checker", named("diffuse_light"), "Light falls off with distance, and not its square",
        Shader(&[("squared + distance * distance", "squared + radius * distance")])),
    fault("blinn-for-phong", "rotation", named("specular_light"), "Highlights come from the half vector",
        Shader(&[("-dot(reflect(to_light, normal), to_eye)", "dot(tm_normalize(to_light + to_eye), normal)")])),

    fault("gain-3-percent", "earth", Color, "Every colour is 3% too bright",
        Shader(&[(SHADED, "var color = shaded * vec4f(1.03, 1.03, 1.03, 1.0);")])),
    fault("one-pixel", "checker", Color, "One pixel has 0.05 too much red",
        ShaderAt(SHADED, |size| format!(
            "var color = shaded + select(vec4f(), vec4f(0.05, 0.0, 0.0, 0.0), all(vec2u(at.xy) == vec2u({}u, {}u)));",
            size.x / 2, size.y * 7 / 8))),
    fault("premultiplied-alpha", "scene-graph", Color, "The shader premultiplies, and the blend expects straight alpha",
        Shader(&[(SHADED, "var color = vec4f(shaded.xyz * shaded.w, shaded.w);")])),
    fault("wrong-alpha", "checker", Color, "Opaque surfaces write an alpha of 0.98, and the right colour",
        Shader(&[("color.w = 1.0;", "color.w = 0.98;")])),
    fault("srgb-output-missed", "scene-graph", Color, "The frame stores linear values with no sRGB encoding",
        Shader(&[(SHADED, "var color = vec4f(tm_srgb_to_linear(shaded.x), tm_srgb_to_linear(shaded.y), \
                           tm_srgb_to_linear(shaded.z), shaded.w);")])),
    fault("srgb-output-doubled", "scene-graph", Color, "The shader encodes sRGB, and the target does so again",
        Shader(&[(SHADED, "var color = vec4f(tm_linear_to_srgb(shaded.x), tm_linear_to_srgb(shaded.y), \
                           tm_linear_to_srgb(shaded.z), shaded.w);")])),

    fault("wrong-depth-compare", "z-fighting", DepthTest, "The depth test is less-equal in place of less",
        Data(|inputs| states(inputs, |state| if state.depth_compare == Compare::Less {
            state.depth_compare = Compare::LessEqual;
        }))),
    fault("depth-write-off", "rotation", DepthTest, "Depth is tested, and never stored",
        Data(|inputs| states(inputs, |state| state.depth_write = false))),
    fault("blend-order", "scene-graph", Output, "Blended draws go from front to back",
        Data(reverse_blended_draws)),
];
