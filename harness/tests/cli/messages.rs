//! Messages say what was looked for, where, and what to do; and doing that works.

use image::{Rgba, RgbaImage};

use crate::support::{Folder, assert_holds, scene_text};

const MAIN: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f";

/// Standard error of a run that must be refused.
fn refusal(folder: &Folder, arguments: &str) -> String {
    folder.run_without_adapter(&format!("render {arguments} --size 8x8 -o out.png"), 2).stderr
}

#[test]
fn the_setting_that_a_message_suggests_mends_the_shader() {
    let folder = Folder::new();
    let uniform = |ty: &str| {
        format!("@group(0) @binding(0) var<uniform> tint: {ty}; {MAIN} {{ return vec4f(tint); }}")
    };
    let cases = [
        (
            MAIN.replace("uv: vec2f", "posVS: vec3f") + " { return vec4f(posVS, 1.0); }",
            "takes \"posVS\", but the file has no vertex stage",
        ),
        (uniform("f32"), "needs a value for this `f32`"),
        (uniform("vec4f"), "needs a value for this `vec4<f32>`"),
        (
            format!("{MAIN} {{ return vec4f(1.0); }} @fragment fn other() {{}}"),
            "has the fragment stages",
        ),
    ];
    for (shader, expected) in cases {
        folder.write("e.wgsl", shader);
        let message = refusal(&folder, "e.wgsl");
        assert_holds(&message, &[expected]);
        let advice = message.split_once("as with `").unwrap().1.trim_end().trim_end_matches('`');
        folder.paste(&format!("harness render e.wgsl --size 8x8 -o out.png {advice}"), 0);
    }
}

#[test]
fn what_is_not_a_plain_fragment_shader_is_told_what_to_do() {
    let folder = Folder::new();
    let cases = [
        ("@compute @workgroup_size(1) fn work() {}", "`work` is a compute shader, and only"),
        ("fn helper() {}", "no `@fragment` function to draw with. Add one"),
        (
            "// Bevy's.\n#import bevy_pbr::forward_io::VertexOutput",
            "e.wgsl:2: `#import` is not WGSL, and no other file is read. Paste",
        ),
        ("import package::colors;", "e.wgsl:1: `import` is not WGSL"),
        ("fn f() {\n\n  #ifdef FOG\n  #endif\n}", "e.wgsl:3: `#ifdef` is for a preprocessor"),
        ("#version 300 es\nvoid main() {}", "e.wgsl:1: `#version` is of GLSL or HLSL"),
        ("fn f() { let a = ; } // #import", "e.wgsl:1:18"),
        ("fn f() { let a = ; } /* #import */", "e.wgsl:1:18"),
        ("/* https://example.org */ #import a", "e.wgsl:1: `#import` is not WGSL"),
    ];
    for (shader, expected) in cases {
        folder.write("e.wgsl", shader);
        assert_holds(&refusal(&folder, "e.wgsl"), &[expected]);
    }
    assert_holds(&refusal(&folder, "e.wgsl --set uniforms.a=1"), &["`materials.NAME.uniforms`"]);
}

#[test]
fn a_file_that_only_mentions_a_version_is_not_read_as_a_scene() {
    let folder = Folder::new();
    folder.write("g.frag", "#version 330\nvoid main() {}");
    assert_holds(&refusal(&folder, "g.frag"), &["neither a scene file", "translate the shader"]);
    folder.write("m.dae", "<?xml version=\"1.0\"?>");
    assert_holds(&refusal(&folder, "m.dae"), &["neither a scene file"]);
    folder.write("scene.txt", scene_text("koch"));
    folder.run_without_adapter("render scene.txt --size 8x8 -o out.png", 0);
}

#[test]
fn a_colour_that_is_text_is_told_its_form() {
    let folder = Folder::new();
    for setting in ["background=#ff0000", "textures.board.colors=['red','blue']"] {
        let message = refusal(&folder, &format!("checker --set {setting}"));
        assert_holds(&message, &["a colour is [r, g, b] in linear light"]);
    }
}

#[test]
fn a_texture_that_a_lone_shader_lacks_is_refused() {
    let folder = Folder::new();
    let shader = format!(
        "@group(0) @binding(0) var t: texture_2d<f32>; // var zz: texture_2d<f32>;
        {MAIN} {{ return textureLoad(t, vec2i(), 0); }}"
    );
    folder.write("e.wgsl", shader);
    RgbaImage::from_pixel(2, 2, Rgba([200, 0, 0, 255])).save(folder.path("x.png")).unwrap();
    assert_holds(
        &refusal(&folder, "e.wgsl --set textures.t=x.png --set textures.zz=x.png"),
        &["textures.zz: \"zz\" was not found in the shader: use one of [\"t\"]"],
    );
    let renamed = "--set textures.zz=x.png --set materials.effect.textures.t=zz";
    folder.run_without_adapter(&format!("render e.wgsl --size 8x8 -o out.png {renamed}"), 0);
    assert_eq!(folder.picture("out.png")[(4, 4)].0, [200, 0, 0, 255]);
}

#[test]
fn a_lone_shader_takes_a_texture_of_its_own_shape_from_the_working_directory() {
    let folder = Folder::new();
    let cases = [
        ("2d", "uv", [2, 2]),
        ("cube", "vec3f(uv, 1.0)", [4, 2]),
        ("3d", "vec3f(uv, 0.5)", [2, 4]),
    ];
    for (shape, point, [width, height]) in cases {
        let shader = format!(
            "@group(0) @binding(0) var t: texture_{shape}<f32>; @group(0) @binding(1) var s: sampler;
            {MAIN} {{ return textureSample(t, s, {point}); }}"
        );
        folder.write("shaders/e.wgsl", shader);
        for (path, red) in [("x.png", 200), ("shaders/x.png", 50)] {
            RgbaImage::from_pixel(width, height, Rgba([red, 0, 0, 255]))
                .save(folder.path(path))
                .unwrap();
        }
        let message = refusal(&folder, "shaders/e.wgsl");
        assert_holds(
            &message,
            &["reads the texture \"t\", and the scene has none", "`--set textures.t=FILE`"],
        );

        // The keys of an entry are as in a scene file, so a path there is first from the shader's folder.
        let entry = format!("textures.t={{type='image',file='x.png',shape='{shape}'}}");
        for (setting, red) in
            [("textures.t=x.png", 200), ("textures.t.file=x.png", 50), (&entry, 50)]
        {
            folder.run_without_adapter(
                &format!("render shaders/e.wgsl --size 8x8 -o out.png --set {setting}"),
                0,
            );
            assert_eq!(folder.picture("out.png")[(4, 4)].0, [red, 0, 0, 255], "{shape}: {setting}");
        }
    }
    folder.run("export shaders/e.wgsl --set textures.t=x.png -o copy", 0);
    folder.run("render copy/e.toml --size 8x8 -o copy.png", 0);
    assert_eq!(folder.picture("copy.png")[(4, 4)].0, [200, 0, 0, 255]);
    assert_holds(
        &refusal(&folder, "shaders/e.wgsl --set textures.t=lost.png"),
        &["lost.png: No such file"],
    );
}

#[test]
fn a_scene_files_texture_may_be_beside_it_or_in_the_working_directory() {
    let folder = Folder::new();
    folder.write("in/s.toml", "version = 1\nsky = 'a'\ntextures.t.type = 'checker'\nmaterials.a = { type = 'sky', color_map.texture = 't' }");
    for (path, red) in [("x.png", 200), ("in/x.png", 50)] {
        RgbaImage::from_pixel(2, 2, Rgba([red, 0, 0, 255])).save(folder.path(path)).unwrap();
        folder.run_without_adapter(
            "render in/s.toml --size 8x8 -o out.png --set textures.t=x.png",
            0,
        );
        assert_eq!(folder.picture("out.png")[(4, 4)].0, [red, 0, 0, 255]);
    }
}
