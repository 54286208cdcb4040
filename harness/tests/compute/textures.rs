//! Every kind of texture, read and written.

use fastrand::Rng;
use texmath::ViewDimension::{self, Cube, CubeArray, D1, D2, D2Array, D3};
use texmath::glam::UVec3;
use texmath::raster::Compare;
use texmath::{AddressMode, AnyTexture, Filter, Format, Sampler};

use crate::support::{Data, Job, assert_close};

/// A driver keeps 8 bits of a weight, and may round each blend to 8 bits.
const FILTERED: f32 = 4.0 / 255.0;

fn noise(dimension: ViewDimension, extent: UVec3, format: Format, levels: u32) -> AnyTexture {
    let mut random = Rng::with_seed(3);
    let level = |level: u32| {
        let size = (extent >> UVec3::new(level, level, level * u32::from(dimension == D3)))
            .max(UVec3::ONE);
        Vec::from_iter(
            (0..size.element_product() as usize * format.bytes_per_texel()).map(|_| random.u8(..)),
        )
    };
    AnyTexture::from_levels(dimension, extent, format, &Vec::from_iter((0..levels).map(level)))
        .unwrap()
}

/// Compares some `calls` on a texture `t` of some type, with a sampler `s`. They may use a point `p` that
/// is on no texel's edge, a direction `d`, a texel `i` that is in both levels, and a layer `n`.
fn compare(ty: &str, dimension: ViewDimension, format: Format, calls: &[&str]) {
    let (extent, levels) = match dimension {
        D1 => ([8, 1, 1], 1),
        D2 => ([8, 4, 1], 2),
        D2Array | D3 => ([8, 4, 4], 2),
        Cube => ([8, 8, 6], 2),
        CubeArray => ([8, 8, 12], 2),
    };
    for call in calls {
        let (compares, mut data) = (call.contains("Compare"), vec![Data::of(&[0.0f32; 4 * 256])]);
        data.push(Data::Texture(noise(dimension, extent.into(), format, levels)));
        let sampler = Sampler {
            compare: compares.then_some(Compare::Greater),
            ..Sampler::new(Filter::Linear, AddressMode::Repeat)
        };
        data.extend(call.contains(" s,").then_some(Data::Sampler(sampler)));
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> results: array<vec4f>;
            @group(0) @binding(1) var t: texture_{ty};
            @group(0) @binding(2) var s: sampler{};
            @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) at: u32) {{
                let bits = (vec3u(at) * vec3u(2654435761, 2246822519, 3266489917)) >> vec3u(27);
                let p = (vec3f(bits) + 0.3) / 16.0 - 0.5;
                let face = vec3f((vec2f(bits.xy % 12) + 2.3) / 8.0 - 1.0, f32(at % 2) * 2.0 - 1.0);
                let d = array(face, face.yzx, face.zxy)[at % 3];
                let i = bits % vec3u(4, 2, 2);
                let n = bits.z % 2;
                results[at] = vec4f({call});
            }}",
            if compares { "_comparison" } else { "" }
        );
        let [cpu, gpu] = Job { text, workgroups: [1; 3], data }.on_both();
        assert!(gpu[0].iter().any(|&byte| byte != 0), "{ty}: {call} gives only zeros");
        let tolerance = if call.contains("Sample") { FILTERED } else { 1e-4 };
        assert_close([&cpu[0], &gpu[0]], tolerance, &format!("{ty}: {call}"));
    }
}

#[test]
fn textures_of_floats_agree() {
    let format = Format::Rgba8;
    compare("1d<f32>", D1, format, &["textureLoad(t, i.x, 0)", "f32(textureDimensions(t))"]);
    compare(
        "2d_array<f32>",
        D2Array,
        format,
        &[
            "textureLoad(t, i.xy, n, at % 2)",
            "textureSampleLevel(t, s, p.xy, i32(bits.z % 6) - 1, 0.25, vec2i(1, -2))",
            "textureSampleGrad(t, s, p.xy, n, vec2f(0.25, 0.0), vec2f())",
            "textureGather(2, t, s, p.xy, n)",
            "vec4u(textureDimensions(t, 1), textureNumLayers(t), textureNumLevels(t))",
        ],
    );
    compare(
        "cube_array<f32>",
        CubeArray,
        format,
        &[
            "textureSampleLevel(t, s, d, n, 0.0)",
            "textureSampleGrad(t, s, d, n, vec3f(1e-3), vec3f(1e-3))",
            "textureGather(1, t, s, d, n)",
            "vec4u(textureDimensions(t), textureNumLayers(t), 0)",
        ],
    );
}

#[test]
fn textures_of_integers_agree() {
    compare("1d<u32>", D1, Format::R32Uint, &["textureLoad(t, i.x, 0) % 1001"]);
    compare("2d<i32>", D2, Format::Rg16Sint, &["textureLoad(t, i.xy, n)"]);
    compare("2d_array<u32>", D2Array, Format::Rgba8Uint, &["textureLoad(t, i.xy, n, at % 2)"]);
    compare("3d<i32>", D3, Format::Rgba32Sint, &["textureLoad(t, i, at % 2) & vec4i(0xffff)"]);
}

#[test]
fn depth_textures_agree() {
    let format = Format::Depth16;
    compare(
        "depth_2d",
        D2,
        format,
        &[
            "textureLoad(t, i.xy, n)",
            "textureSampleCompareLevel(t, s, p.xy, 0.4, vec2i(1, 0))",
            "textureGatherCompare(t, s, p.xy, 0.6)",
        ],
    );
    compare(
        "depth_2d_array",
        D2Array,
        format,
        &[
            "textureSampleCompareLevel(t, s, p.xy, n, p.z)",
            "textureGatherCompare(t, s, p.xy, n, 0.6)",
        ],
    );
    compare("depth_cube", Cube, format, &["textureSampleCompareLevel(t, s, d, 0.5)"]);
    compare(
        "depth_cube_array",
        CubeArray,
        format,
        &["textureSampleCompareLevel(t, s, d, n, 0.5)", "textureGatherCompare(t, s, d, n, 0.5)"],
    );
}

#[test]
fn storage_textures_agree_in_every_format_of_webgpu() {
    // No value is near a tie between two codes.
    let (unorm, snorm, float) =
        ("vec4f(v % 300) / 255.0", "vec4f(v % 300) / 127.0 - 1.0", "vec4f(v % 999) / 8.0 - 50.0");
    let (unsigned, signed) = ("v % 256", "vec4i(v % 256) - 128");
    let formats = [
        ("rgba8unorm", Format::Rgba8, unorm),
        ("rgba8snorm", Format::Rgba8Snorm, snorm),
        ("rgba8uint", Format::Rgba8Uint, unsigned),
        ("rgba8sint", Format::Rgba8Sint, signed),
        ("rgba16uint", Format::Rgba16Uint, unsigned),
        ("rgba16sint", Format::Rgba16Sint, signed),
        ("rgba16float", Format::Rgba16Float, float),
        ("r32uint", Format::R32Uint, "v + textureLoad(image, AT)"),
        ("r32sint", Format::R32Sint, "vec4i(v) ^ textureLoad(image, AT)"),
        ("r32float", Format::R32Float, float),
        ("rg32uint", Format::Rg32Uint, "v"),
        ("rg32sint", Format::Rg32Sint, signed),
        ("rg32float", Format::Rg32Float, float),
        ("rgba32uint", Format::Rgba32Uint, "v"),
        ("rgba32sint", Format::Rgba32Sint, signed),
        ("rgba32float", Format::Rgba32Float, float),
    ];
    let shapes = [
        ("2d", D2, [64, 3, 1], "id.xy"),
        ("3d", D3, [64, 3, 2], "id"),
        ("2d_array", D2Array, [64, 3, 2], "id.xy, id.z"),
        ("1d", D1, [64, 1, 1], "id.x"),
    ];
    for ((name, format, value), (ty, dimension, extent, at)) in
        formats.into_iter().zip(shapes.into_iter().cycle())
    {
        let access = if value.contains("AT") { "read_write" } else { "write" };
        let text = format!(
            "@group(0) @binding(0) var image: texture_storage_{ty}<{name}, {access}>;
            @compute @workgroup_size(20) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let v = (dot(id, vec3u(1, 64, 999)) + 1) * vec4u(2654435761, 2246822519, 3266489917, 77);
                textureStore(image, AT, {value});
            }}"
        );
        let data = vec![Data::Image(noise(dimension, extent.into(), format, 1))];
        let [cpu, gpu] =
            Job { text: text.replace("AT", at), workgroups: [3, extent[1], extent[2]], data }
                .on_both();
        assert!(cpu == gpu, "{name}");
    }
}
