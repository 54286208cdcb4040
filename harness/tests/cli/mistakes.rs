//! The likely mistake that a failed picture is told. The pictures are drawn by the adapter, or by
//! shaders that are written here, and never by the code that looks for the mistake.

use std::sync::LazyLock;

use harness::assets::Scene;
use harness::explain::LikelyMistake;
use harness::faults::{Fault, GpuInputs};
use harness::{Adapter, Check, Shot};
use image::{Rgba, RgbaImage, imageops};

use crate::support::{Folder, assert_holds};

const SIZE: [u32; 2] = [240, 135];

static ADAPTER: LazyLock<Adapter> = LazyLock::new(|| Adapter::shared().unwrap());

/// What the adapter draws of a scene at a time, after a `change` to its inputs.
fn drawn(scene: &str, seconds: f64, change: impl Fn(&mut GpuInputs)) -> RgbaImage {
    let scene = Scene::load(scene, &[]).unwrap();
    let mut inputs = GpuInputs::new(&Shot::new(&scene, SIZE.into(), seconds).unwrap());
    change(&mut inputs);
    let frame = inputs.draw(ADAPTER.gpu()).unwrap().0;
    RgbaImage::from_raw(SIZE[0], SIZE[1], frame.bytes().to_vec()).unwrap()
}

fn planted(scene: &str, fault: &str) -> RgbaImage {
    drawn(scene, 0.0, |inputs| Fault::named(fault).unwrap().plant(inputs).unwrap())
}

/// With each text of the built-in materials replaced.
fn edited(scene: &str, edits: &[(&str, String)]) -> RgbaImage {
    drawn(scene, 0.0, |inputs| {
        for (old, new) in edits {
            assert!(inputs.wgsl.contains(old), "{old}");
            inputs.wgsl = inputs.wgsl.replace(old, new);
        }
    })
}

fn recolored(picture: &RgbaImage, change: impl Fn([u8; 4]) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| Rgba(change(picture[(x, y)].0)))
}

/// With each linear value stored as `encode` has it.
fn encoded(picture: &RgbaImage, encode: impl Fn(f32) -> f32) -> RgbaImage {
    let code = |code: u8| {
        let srgb = f32::from(code) / 255.0;
        let linear =
            if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
        (encode(linear) * 255.0).round() as u8
    };
    recolored(picture, |[r, g, b, a]| [code(r), code(g), code(b), a])
}

/// The picture must fail.
#[track_caller]
fn told(check: Check, picture: &RgbaImage) -> Option<LikelyMistake> {
    let check = check.size(SIZE[0], SIZE[1]).profile(ADAPTER.profile().unwrap());
    let finding = check.bytes(picture.as_raw()).run().unwrap();
    assert!(!finding.passes(), "{finding}");
    finding.explanation.unwrap().likely_mistake
}

/// Returns the advice.
#[track_caller]
fn assert_told(scene: &str, picture: &RgbaImage, parts: &[&str]) -> String {
    let mistake = told(Check::new(scene), picture);
    assert_eq!(mistake.as_ref().map_or(&[][..], |it| &it.parts), parts, "{scene}: {mistake:?}");
    mistake.and_then(|it| it.advice).unwrap_or_default()
}

/// The signed numbers that `advice` starts with must be near these.
#[track_caller]
fn assert_sizes(advice: &str, expected: &[f32]) {
    let signed = advice.split([' ', ',']).filter(|word| word.starts_with(['+', '-']));
    let sizes = Vec::from_iter(signed.take(expected.len()).map(|it| it.parse::<f32>().unwrap()));
    assert_eq!(sizes.len(), expected.len(), "{advice}");
    assert!(
        sizes.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.11),
        "{expected:?}: {advice}"
    );
}

#[test]
fn mistakes_in_storing_a_frame_are_named_alone_and_together() {
    let right = drawn("soup-can", 0.0, |_| {});
    let (flipped, mut shifted) = (imageops::flip_vertical(&right), right.clone());
    imageops::replace(&mut shifted, &right, 0, 1);
    let cases: [(_, &[_]); 7] = [
        (imageops::rotate180(&right), &["is turned by 180°"]),
        (encoded(&flipped, |it| it), &["is upside down", "has no sRGB encoding"]),
        (flipped, &["is upside down"]),
        (encoded(&right, |it| it), &["has no sRGB encoding"]),
        (recolored(&right, |[r, g, b, a]| [b, g, r, a]), &["has red and blue swapped"]),
        (recolored(&right, |[r, g, b, _]| [r, g, b, 0]), &["has the wrong alpha"]),
        (shifted, &["is one pixel off, downward"]),
    ];
    cases.iter().for_each(|(picture, parts)| _ = assert_told("soup-can", picture, parts));

    for (scene, gamma) in [("checker", 2.2), ("koch", 2.2), ("soup-can", 2.2), ("checker", 2.0)] {
        let picture = encoded(&drawn(scene, 0.0, |_| {}), |it| it.powf(1.0 / gamma));
        assert_told(scene, &picture, &[&format!("has gamma {gamma} in place of the sRGB curve")]);
    }
}

#[test]
fn a_wrong_brightness_is_named_with_its_factor() {
    let srgb =
        |it: f32| if it <= 0.0031308 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    for (scene, gain, words) in [
        ("cobblestone", std::f32::consts::FRAC_1_PI, "is too dark"),
        ("checker", 0.85, "is too dark"),
        ("soup-can", 2.0, "is too bright"),
    ] {
        let picture = encoded(&drawn(scene, 0.0, |_| {}), |it| srgb(gain * it));
        let advice = assert_told(scene, &picture, &[words]);
        let factor =
            advice.split([' ', ',']).find_map(|it| it.trim_end_matches('.').parse::<f32>().ok());
        assert!((factor.unwrap() / gain - 1.0).abs() < 0.02, "{gain}: {advice}");
        assert_eq!(advice.contains("about 1/π"), scene == "cobblestone", "{advice}");
    }
}

#[test]
fn a_poor_fit_is_called_a_guess() {
    let flipped = imageops::flip_vertical(&drawn("soup-can", 0.0, |_| {}));
    let mut mistake = told(Check::new("soup-can"), &flipped).unwrap();
    assert_holds(&mistake.to_string(), &["It looks as if the picture is upside down"]);
    mistake.accounts_for = 0.875;
    assert_holds(&mistake.to_string(), &["A guess, which may be wrong", "only 87%"]);
}

#[test]
fn a_search_that_finds_nothing_says_so() {
    let mut picture = drawn("soup-can", 0.0, |_| {});
    imageops::replace(
        &mut picture,
        &RgbaImage::from_pixel(20, 20, Rgba([255, 0, 255, 255])),
        40,
        40,
    );
    let finding =
        Check::new("soup-can").size(SIZE[0], SIZE[1]).bytes(picture.as_raw()).run().unwrap();
    for text in [finding.to_string(), finding.explanation.unwrap().to_string()] {
        assert_holds(&text, &["The usual mistakes were tried", "none fits."]);
    }
}

#[test]
fn gamma_2_2_is_named_in_textures_and_at_both_ends() {
    // The board's texels are 231 and 48.
    let [light, dark] = [231.0, 48.0].map(|code: f32| [(code / 255.0).powf(2.2); 3]);
    let colors = format!("textures.board.colors={:?}", [light, dark]).parse().unwrap();
    let scene = Scene::load("checker", &[colors]).unwrap();
    let picture = drawn("checker", 0.0, |inputs| *inputs.scene.to_mut() = scene.clone());
    let parts = ["decodes its textures with gamma 2.2", "has gamma 2.2 in place of the sRGB curve"];
    assert_told("checker", &picture, &parts[..1]);
    assert_told("checker", &encoded(&picture, |it| it.powf(1.0 / 2.2)), &parts);
}

#[test]
fn a_texel_offset_is_named_with_its_size() {
    for (scene, [u, v], words) in [
        ("checker", [0.5, 0.5], "half a texel off"),
        ("cobblestone", [-0.5, 0.5], "half a texel off"),
        ("filtering", [-0.5, -0.5], "half a texel off"),
        ("perspective", [0.3, 0.0], "at an offset"),
        ("checker", [-1.0, -1.0], "at an offset"),
    ] {
        let moved =
            format!("uv.value * scale + vec2f({u:?}, {v:?}) / vec2f(textureDimensions(map));");
        let picture = edited(scene, &[("uv.value * scale;", moved)]);
        let advice = assert_told(scene, &picture, &[&format!("samples its textures {words}")]);
        assert_sizes(&advice, &[u, v]);
    }
}

#[test]
fn a_level_bias_is_named_with_its_size_and_told_from_missing_mips() {
    for (scene, bias) in
        [("checker", 0.4), ("checker", -1.0), ("cobblestone", 1.7), ("earth-tbn", -0.6)]
    {
        let scale = f32::exp2(bias);
        let edits = [
            (
                "textureSample(map, filtering, at)",
                format!("textureSampleBias(map, filtering, at, {bias:?})"),
            ),
            ("filtering, at, dx, dy)", format!("filtering, at, dx * {scale:?}, dy * {scale:?})")),
        ];
        assert_sizes(
            &assert_told(scene, &edited(scene, &edits), &["has a mip level bias"]),
            &[bias],
        );
    }
    for scene in ["checker", "cobblestone", "earth-tbn"] {
        assert_told(scene, &planted(scene, "mips-off"), &["has no mip levels"]);
    }
}

/// A plane of 8×8 texels that runs into the distance, whose colour is the WGSL expression `color`.
fn own_shader(folder: &Folder, name: &str, format: &str, color: &str) -> String {
    let shader = format!(
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        fn decode(c: vec4f) -> vec4f {{ return select(pow((c + 0.055) / 1.055, vec4f(2.4)), c / 12.92, c < vec4f(0.04045)); }}
        /* From https://example.org/x /* and nested */ */
        // A software sampler that forgets where a texel's centre is.
        fn level(at: vec2f, lod: f32) -> vec4f {{ return textureSampleLevel(t, s, at + 0.5 / max(8.0 / exp2(lod), 1.0), lod); }}
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{
            let at = vec2f(uv.x - 0.5, 1.0) * 2.0 / (uv.y + 0.15);
            let lod = max(log2(8.0 * max(length(dpdx(at)), length(dpdy(at)))), 0.0);
            return {color};
        }}"
    );
    folder.write(&format!("{name}.wgsl"), shader);
    let mut dice = fastrand::Rng::with_seed(1);
    let texels =
        RgbaImage::from_fn(8, 8, |_, _| Rgba([dice.u8(..), dice.u8(..), dice.u8(..), 255]));
    texels.save(folder.path("t.png")).unwrap();
    let scene = format!(
        "version = 1\nsky = 'own'\ntextures.t = {{ type = 'image', file = 't.png', format = '{format}' }}
        materials.own = {{ type = 'wgsl', file = '{name}.wgsl', whole_frame = true }}"
    );
    folder.write(&format!("{name}.toml"), scene);
    folder.path(&format!("{name}.toml")).display().to_string()
}

#[test]
fn mistakes_are_found_in_the_users_own_shader_too() {
    let folder = Folder::new();
    let right = own_shader(&folder, "right", "rgba8-srgb", "textureSample(t, s, at)");
    let each_level = "mix(level(at, floor(lod)), level(at, floor(lod) + 1.0), fract(lod))";
    for (format, color, words, advice) in [
        ("rgba8-srgb", each_level, "samples its textures half a texel off", "each mip level"),
        ("rgba8-srgb", "textureSampleBias(t, s, at, 2.0)", "has a mip level bias", "blurrier"),
        (
            "rgba8",
            "decode(textureSample(t, s, at))",
            "filters its textures in gamma space",
            "Decode",
        ),
        (
            "rgba8",
            "pow(textureSample(t, s, at), vec4f(2.2))",
            "filters its textures in gamma space",
            "Decode",
        ),
    ] {
        let picture = drawn(&own_shader(&folder, "wrong", format, color), 0.0, |_| {});
        assert_holds(&assert_told(&right, &picture, &[words]), &[advice]);
    }
}

#[test]
fn filtering_in_gamma_space_is_named() {
    for scene in ["checker", "perspective"] {
        let picture = drawn(scene, 0.0, |inputs| {
            Fault::named("srgb-missed").unwrap().plant(inputs).unwrap();
            let decoded = "return vec4f(tm_srgb_to_linear(texel.r), tm_srgb_to_linear(texel.g), tm_srgb_to_linear(texel.b), texel.a);";
            inputs.wgsl =
                inputs.wgsl.replacen("    return texel;\n}", &format!("{decoded}\n}}"), 1);
        });
        assert_told(scene, &picture, &["filters its textures in gamma space"]);
    }
}

#[test]
fn a_forgotten_time_is_found() {
    for (scene, drawn_at, judged_at) in [
        ("checker", 2.0, 0.0),
        ("rotation", 0.37, 0.0),
        ("earth-tbn", 23.4, 0.0),
        ("scene-graph", 0.0, 1.5),
    ] {
        let mistake = told(Check::new(scene).time(judged_at), &drawn(scene, drawn_at, |_| {}));
        let expected = format!(
            "It fits `--time {drawn_at}`, and was judged at {judged_at}. A moved camera or object can look the same."
        );
        assert_eq!(mistake.and_then(|it| it.advice), Some(expected), "{scene}");
    }
}

#[test]
fn other_mistakes_get_their_own_name_or_none() {
    let cases: [(_, &[_]); 8] = [
        ("flipped-v", &["has its textures upside down"]),
        ("nearest-mip", &["does not blend mip levels"]),
        ("gamma-mips", &["has mip levels that were averaged in gamma space"]),
        ("srgb-missed", &["does not decode its sRGB textures"]),
        ("quarter-pixel", &[]),
        ("affine-uv", &[]),
        ("linear-falloff", &[]),
        ("clamp-for-repeat", &[]),
    ];
    for (fault, parts) in cases {
        let scene = Fault::named(fault).unwrap().scene;
        assert_told(scene, &planted(scene, fault), parts);
    }
    let right = drawn("checker", 0.0, |_| {});
    let mut smudged = right.clone();
    imageops::replace(&mut smudged, &RgbaImage::from_pixel(20, 20, Rgba([255; 4])), 40, 40);
    let brighter = recolored(&right, |pixel| pixel.map(|code| code.saturating_add(6)));
    let blurred = imageops::blur(&right, 0.8);
    for picture in [smudged, brighter, blurred, recolored(&right, |_| [0, 0, 0, 255])] {
        assert_told("checker", &picture, &[]);
    }
}

#[test]
fn the_command_prints_the_mistake_and_the_picture_still_fails() {
    let folder = Folder::new();
    // A pixel is 1/20 of a unit wide, so this moves the picture half a pixel to the right.
    let moved = "--set camera.position=[-0.025,0,30] --set camera.target=[-0.025,0,0]";
    folder.run(&format!("render soup-can --on gpu --size 320x180 -o mine.png {moved}"), 0);
    let sentence = "It looks as if the picture is half a pixel off, to the right:";
    let printed = folder.run_without_adapter("diff soup-can --image mine.png", 1).stdout;
    assert_holds(&printed, &[sentence, "harness explain soup-can ", " --image mine.png"]);
    assert_eq!(folder.report()["scenes"][0]["slip"][0], "is half a pixel off, to the right");

    let command = printed.split_once("    harness ").unwrap().1.lines().next().unwrap();
    let history = folder.run_without_adapter(command, 1).stdout;
    assert_holds(&history, &["judged", "The pixel is unexplained.", sentence]);
}
