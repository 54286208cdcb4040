//! The uses of textures that are not compared with a driver.

use cpuraster::texmath::{AnyTexture, Format, Sampler, ViewDimension};
use cpuraster::wgsl::{Bindings, StorageTexture};

use crate::support::{WORDS, compile, draw, everywhere, run_with};

#[test]
fn a_storage_texture_is_read_back_and_nothing_is_stored_outside_it() {
    let shader = compile(
        "@group(0) @binding(0) var image: texture_storage_2d_array<r8uint, read_write>;
        @compute @workgroup_size(8, 4, 4) fn main(@builtin(local_invocation_id) id: vec3u) {
            let at = vec2i(id.xy) - 1;
            let sizes = textureDimensions(image).y * textureNumLayers(image);
            textureStore(image, at, id.z, textureLoad(image, at, id.z) * 2);
            textureStore(image, at, id.z, textureLoad(image, at, id.z) + sizes);
        }",
    );
    let bytes = everywhere(|dispatcher| {
        let mut bytes: Vec<u8> = (0..45).collect();
        let image =
            StorageTexture { format: Format::R8Uint, extent: [5, 3, 3].into(), bytes: &mut bytes };
        dispatcher.dispatch(&shader, &mut Bindings::default().with(0, 0, image), [1; 3]).unwrap();
        bytes
    });
    assert_eq!(bytes, Vec::from_iter((0..45).map(|at| 2 * at + 9)));
}

#[test]
fn each_sample_of_a_multisampled_texture_is_a_layer() {
    let numbers: Vec<_> = (0..8u8).map(|at| f32::from(at) / 8.0).collect();
    for (ty, format, channel) in [
        ("texture_multisampled_2d<f32>", Format::R32Float, ".x"),
        ("texture_multisampled_2d<u32>", Format::R32Uint, ".x"),
        ("texture_depth_multisampled_2d", Format::Depth32Float, ""),
    ] {
        let text = format!(
            "{WORDS} @group(0) @binding(1) var image: {ty};
            @compute @workgroup_size(2, 4) fn main(@builtin(local_invocation_id) id: vec3u) {{
                words[id.y * 2 + id.x] = bitcast<u32>(textureLoad(image, vec2u(id.x, 0), id.y){channel});
                words[8] = textureNumSamples(image);
            }}"
        );
        let levels: [&[u8]; 1] = [bytemuck::cast_slice(&numbers)];
        let image =
            AnyTexture::from_levels(ViewDimension::D2Array, [2, 1, 4].into(), format, &levels)
                .unwrap();
        let words =
            run_with(&text, [1; 3], &[0; 9], || Bindings::default().with(0, 1, image.clone()));
        assert_eq!((bytemuck::cast_slice(&words[..8]), words[8]), (&numbers[..], 4), "{ty}");
    }
}

#[test]
fn a_load_far_outside_a_texture_reads_one_of_its_texels() {
    for (ty, format) in [("u32", Format::R8Uint), ("f32", Format::R8)] {
        let text = format!(
            "{WORDS} @group(0) @binding(1) var image: texture_2d_array<{ty}>;
            @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) at: u32) {{
                let far = words[at];
                words[at] = u32(textureLoad(image, vec2u(far), far, far).x);
            }}"
        );
        let image =
            AnyTexture::from_levels(ViewDimension::D2Array, [2, 2, 2].into(), format, &[[255; 8]])
                .unwrap();
        let far = [2, 70_000, 1 << 31, u32::MAX];
        let words = run_with(&text, [1; 3], &far, || Bindings::default().with(0, 1, image.clone()));
        assert_eq!(words, [if ty == "u32" { 255 } else { 1 }; 4]);
    }
}

#[test]
fn integers_and_depths_are_gathered_through_a_function() {
    let image = |format, bytes: &[u8]| {
        AnyTexture::from_levels(ViewDimension::D2, [2, 2, 1].into(), format, &[bytes]).unwrap()
    };
    let (integers, depths) = ([0, 10, 0, u32::MAX, 0, 30, 0, 40], [0.125f32, 0.25, 0.5, 0.75]);
    let cases = [
        (
            "2d<u32>",
            "1, ",
            image(Format::Rg32Uint, bytemuck::cast_slice(&integers)),
            [30, 40, u32::MAX, 10],
        ),
        (
            "depth_2d",
            "",
            image(Format::Depth32Float, bytemuck::cast_slice(&depths)),
            [0.5, 0.75, 0.25, 0.125].map(f32::to_bits),
        ),
    ];
    for (ty, channel, image, expected) in cases {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> texels: vec4u;
            @group(0) @binding(1) var image: texture_{ty};
            @group(0) @binding(2) var nearest: sampler;
            fn middle(t: texture_{ty}, s: sampler) -> vec4u {{
                return bitcast<vec4u>(textureGather({channel} t, s, vec2f(0.5)));
            }}
            @compute @workgroup_size(1) fn main() {{ texels = middle(image, nearest); }}"
        );
        let bindings =
            || Bindings::default().with(0, 1, image.clone()).with(0, 2, Sampler::default());
        assert_eq!(run_with(&text, [1; 3], &[0; 4], bindings), expected, "{ty}");
    }
}

#[test]
fn a_storage_texture_that_is_only_read_is_bound_as_any_other() {
    let shader = compile(
        "alias Source = texture_storage_2d<rg8sint, read>;
        @group(0) @binding(0) var source: Source;
        @group(0) @binding(1) var image: texture_storage_2d<r16sint, write>;
        fn green(t: Source) -> vec4i { return textureLoad(t, vec2u()).yyyy; }
        @compute @workgroup_size(1) fn main() { textureStore(image, vec2u(), green(source)); }",
    );
    let source =
        AnyTexture::from_levels(ViewDimension::D2, [1; 3].into(), Format::Rg8Sint, &[[1, 0xfe]])
            .unwrap();
    let bytes = everywhere(|dispatcher| {
        let mut bytes = [0; 2];
        let image =
            StorageTexture { format: Format::R16Sint, extent: [1; 3].into(), bytes: &mut bytes };
        let mut bindings = Bindings::default().with(0, 0, source.clone()).with(0, 1, image);
        dispatcher.dispatch(&shader, &mut bindings, [1; 3]).unwrap();
        bytes
    });
    assert_eq!(i16::from_le_bytes(bytes), -2);
}

#[test]
fn a_fragment_stage_chooses_the_level_of_a_depth_array() {
    let levels: [&[f32]; 2] = [&[0.0, 0.0, 0.0, 0.0, 0.25, 0.25, 0.25, 0.25], &[1.0, 0.75]];
    let levels = levels.map(bytemuck::cast_slice::<_, u8>);
    let image = AnyTexture::from_levels(
        ViewDimension::D2Array,
        [2, 2, 2].into(),
        Format::Depth32Float,
        &levels,
    );
    let bindings = Bindings::default()
        .with(0, 0, image.unwrap())
        .with(0, 1, Sampler::default())
        .with(0, 2, Sampler::default());
    let text = "
        @group(0) @binding(0) var t: texture_depth_2d_array;
        @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var test: sampler_comparison;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let near = at.xy / 8.0;
            return vec4f(
                textureSample(t, s, at.xy, 1), textureSampleLevel(t, s, near, 0, 1) + textureSample(t, s, near, 1),
                textureSampleCompare(t, test, near, 1, 0.5), textureSampleCompare(t, test, at.xy, 1, 0.5),
            );
        }";
    assert_eq!(
        draw(text, &bindings, [4, 4]).color([1, 2].into()).to_array(),
        [0.75, 1.25, 0.0, 1.0]
    );
}
