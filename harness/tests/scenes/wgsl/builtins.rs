//! Each operator, built-in function and statement, against the adapter.

use gpurender::wgpu::Backend;
use harness::Adapter;

use super::table;

/// Whether the adapter is spared the cases that wgpu's translation to GLSL is known to get wrong.
fn is_gl() -> bool {
    Adapter::shared().unwrap().gpu().info.backend == Backend::Gl
}

fn lines(text: &str) -> Vec<&str> {
    text.lines()
        .flat_map(|line| line.split(';'))
        .map(str::trim)
        .filter(|case| !case.is_empty())
        .collect()
}

#[test]
fn floats_agree() {
    let cases = "
        a + b; a - b; a * b; a / b; a % b; -a; a * b.x; b.y / a; a.wzyx; a.xy, b.zx
        a < b; a <= floor(b); a > b; a >= b; round(a) == round(b); round(a) != round(b)
        abs(a); min(a, b); max(a, b); clamp(a, -t, t); saturate(a); sign(round(a)); step(a, b)
        smoothstep(-t, t, a); smoothstep(vec4f(0.2), vec4f(0.9), t); mix(a, b, c); mix(a, b, t.x); fma(a, b, c)
        radians(a); degrees(a); floor(a); ceil(a); round(a); round(floor(a * 4.0) / 2.0); trunc(a); fract(a)
        modf(a).fract; modf(a).whole; frexp(a * 9.0).fract; frexp(a * 9.0).exp; ldexp(a, i >> vec4u(29))
        modf(a.x).fract, modf(a.y).whole, frexp(a.z).fract, f32(frexp(a.w).exp); quantizeToF16(a)
        sin(a); cos(a); sin(a * 900.0); cos(a * 90.0); tan(a * 0.7); asin(a / 2.0); acos(a / 2.0)
        atan(a * 4.0); atan2(a, b); atan2(vec4f(0.0), t); atan2(a, floor(t))
        sinh(a); cosh(a); tanh(a * 3.0); asinh(a * 3.0); acosh(1.0 + t * 5.0); atanh(a * 0.45)
        exp(a * 2.0); exp2(a * 3.0); log(t); log2(t * 100.0); pow(t * 3.0 + 0.1, a); pow(max(a, vec4f()), t * 4.0 + 0.25)
        sqrt(t * 9.0); sqrt(max(a, vec4f())); inverseSqrt(t)
        dot(a, b), dot(a.xyz, b.xyz), dot(a.xy, b.xy), 0.0; length(a), length(a.xyz), length(a.xy), length(a.x)
        distance(a, b), distance(a.xy, b.xy), distance(a.x, b.x), 0.0; cross(a.xyz, b.xyz), 0.0
        normalize(a); normalize(a.xy), normalize(b.xy); faceForward(a, b, c); reflect(a, normalize(b))
        refract(normalize(a), normalize(b), t.x * 2.0)
        select(a, b, c.x < 0.0); select(a, b, c < vec4f())
        f32(any(a < b)), f32(all(a.xy < b.xy)), f32(a.x < 0.0 && b.x < 0.0), f32(a.x < 0.0 || !(b.x < 0.0))
        (a < b) & (b < c); (a < b) | (b < c); (a < b) == (b < c); !(a < b); vec4<bool>(round(a))";
    table("", &lines(cases), &[]);
}

#[test]
fn matrices_agree() {
    let cases = "
        mat4x4f(a, b, c, t) * a; a * mat4x4f(a, b, c, t); mat2x4f(a, b) * c.xy; t * mat3x4f(a, b, c), 0.0
        (mat2x3f(a.xyz, b.xyz) * mat3x2f(c.xy, c.zw, t.xy))[2], 0.0; (mat4x4f(a, b, c, t) * mat2x4f(b, c))[1]
        (mat2x4f(a, b) + mat2x4f(c, t))[1]; (mat2x4f(a, b) - mat2x4f(c, t))[0]; (mat2x4f(a, b) * t.x)[1]
        (t.y * mat2x4f(a, b))[0]; transpose(mat4x2f(a.xy, b.xy, c.xy, t.xy))[1]; mat4x4f(a, b, c, t)[u.x % 4u]
        determinant(mat2x2f(a.xy, b.xy)), determinant(mat3x3f(a.xyz, b.xyz, c.xyz)), determinant(mat4x4f(a, b, c, t)), a[u.y % 4u]";
    table("", &lines(cases), &[]);
}

#[test]
fn integers_agree() {
    let both = "
        X + Y; X - Y; X * Y; X / (Y | T(2)); (X & T(0xffff)) % ((Y & T(63)) + T(1)); X & Y; X | Y; X ^ Y; ~X; X << v; X >> v
        T(X < Y); T(X <= Y); T(X > Y); T(X >= Y); T((X & T(1)) == (Y & T(1))); T((X & T(1)) != (Y & T(1)))
        min(X, Y); max(X, Y); clamp(X, min(Y, T(7)), max(Y, T(7))); T(dot(X, Y)); select(X, Y, a < b)
        countOneBits(X); countLeadingZeros(Y); countTrailingZeros(Y << v); reverseBits(X)
        firstLeadingBit(Y); firstTrailingBit(Y << v); extractBits(X, u.x % 40u, u.y % 40u)
        insertBits(X, Y, u.x % 40u, u.y % 40u); T(t * 1000.0); T(vec4<bool>(Y & T(2))); bitcast<T>(a)
        T(vec4f(Y >> vec4u(8)))";
    let of = |[x, y, ty]: [&str; 3]| {
        let named = |case: &str| {
            case.replace('X', x)
                .replace('Y', y)
                .replace("T(", &format!("{ty}("))
                .replace("<T>", &format!("<{ty}>"))
        };
        lines(both).into_iter().map(named).collect::<Vec<_>>()
    };
    let others = "
        -i; abs(j); sign(j); vec4i(a * 1000.0); vec4u(t * 4e9); vec4i(u); pack4xI8(i); pack4xU8(u); pack4xI8Clamp(j); pack4xU8Clamp(v); unpack4xI8(u.x); unpack4xU8(u.x)
        dot4I8Packed(u.x, u.y); dot4U8Packed(u.x, u.y); pack4x8unorm(a); pack4x8snorm(a); pack2x16unorm(a.xy)
        pack2x16snorm(a.xy); pack2x16float(round(a.xy * 64.0) / 8.0)";
    let edges = "u / v; u % v; i / j; i % j; u / (v & vec4u(3)); i % (j & vec4i(3)); abs(v); vec4u(a * 4294967296.0); vec4i(a * 4294967296.0)";
    let others = &format!("{others}; {}", if is_gl() { "" } else { edges });
    let cases = [
        of(["u", "v", "vec4u"]),
        of(["i", "j", "vec4i"]),
        lines(others).into_iter().map(String::from).collect(),
    ];
    let mut cases: Vec<_> =
        cases.concat().iter().map(|case| format!("bytes(vec4u(vec4i(vec4({case}))))")).collect();
    let floats = "
        vec4f(u) / 4e9; vec4f(i) / 2e9; unpack4x8unorm(u.x); unpack4x8snorm(u.x); unpack2x16unorm(u.x), unpack2x16snorm(u.y)
        unpack2x16float((u.x & 0x8fff8fffu) | 0x30003000u), 0.0, 0.0";
    cases.extend(lines(floats).into_iter().map(String::from));
    table("", &cases, &[]);
}

#[test]
fn textures_and_derivatives_agree() {
    let declarations = "
        @group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var volume: texture_3d<f32>;
        @group(2) @binding(5) var cube: texture_cube<f32>;
        @group(2) @binding(6) var row: texture_2d<f32>;
        @group(2) @binding(7) var blocks: texture_2d<f32>;
        @group(0) @binding(2) var linear: sampler;
        @group(0) @binding(3) var nearest: sampler;
        fn uv() -> vec2f { return pixel * vec2f(0.047, 0.031) + pixel.yx * 0.003; }
        fn ray() -> vec3f { return vec3f(uv() * 0.2 - 0.3, 1.0); }
        fn wave() -> vec4f { return sin(pixel.x * vec4f(0.1, 0.2, 0.0, 0.3) + pixel.y * vec4f(0.2, 0.0, 0.1, 0.1)); }
        fn plane() -> vec4f { return pixel.x * vec4f(1, 2, 0, -3) + pixel.y * vec4f(2, 0, 5, 1); }
        fn through(picture: texture_2d<f32>, how: sampler) -> vec4f { return textureSampleLevel(picture, how, a.xy, 0.0); }";
    let cases = "
        dpdx(plane()); dpdy(plane()); fwidth(plane()); dpdxCoarse(plane()); dpdyCoarse(plane()); fwidthCoarse(plane())
        dpdxFine(wave()); dpdyFine(wave()); fwidthFine(wave()); dpdx(wave()) * 0.5
        textureSample(image, linear, uv()); textureSample(image, linear, uv() * 0.3, vec2i(3, -2)); textureSample(blocks, nearest, uv())
        textureSample(volume, linear, vec3f(uv(), 0.3)); textureSample(cube, linear, ray()); textureSample(row, linear, uv())
        textureSampleBias(image, linear, uv(), 1.5); textureSampleBias(image, linear, uv(), -2.0, vec2i(-8, 7))
        textureSampleLevel(image, linear, a.xy, 1.3); textureSampleLevel(image, linear, a.xy, 1.0, vec2i(1, 2))
        textureSampleLevel(volume, linear, a.xyz, 1.0, vec3i(1, -1, 2)); textureSampleLevel(cube, linear, a.xyz, 1.0)
        textureSampleGrad(image, linear, a.xy, vec2f(0.1, 0.0), vec2f(0.0, 0.05))
        textureSampleGrad(volume, linear, a.xyz, vec3f(0.05, 0.0, 0.05), vec3f(0.0, 0.03, 0.0), vec3i(2, 0, 1))
        through(image, linear)
        textureGather(0, image, linear, a.xy); textureGather(2, image, linear, a.xy, vec2i(2, -3))
        textureGather(1, cube, linear, select(a.xyz, sign(a.xyz) * 3.0, vec3u(0, 1, 2) == vec3u(u.w % 3u)))
        textureLoad(image, u.xy % 32u, 0); textureLoad(image, vec2i(u.xy % 4u), u.z % 4u); textureLoad(volume, u.xyz % 4u, 1)
        vec2f(textureDimensions(image)), vec2f(textureDimensions(image, 3)); vec3f(textureDimensions(volume)), 0.0
        vec2f(textureDimensions(cube, 1)), f32(textureNumLevels(image)), f32(textureNumLevels(volume))";
    // SwiftShader misplaces an offset between two levels, so those above read one.
    let cases = &format!(
        "{cases}; textureSampleBaseClampToEdge(image, linear, {})",
        if is_gl() { "t.xy * 0.9 + 0.05" } else { "a.xy" }
    );
    let changes = [
        r#"textures.image={ type = "bricks", size = 32, columns = 2, rows = 2 }"#,
        r#"textures.blocks={ type = "checker", size = 8, squares = 4 }"#,
        r#"textures.volume={ type = "noise", size = [8, 16, 8], cell = 4, format = "rgba8" }"#,
        r#"textures.cube={ type = "landscape", side = 16 }"#,
        r#"textures.row={ type = "noise", size = [64], cell = 8 }"#,
        r#"samplers.nearest={ filter = "nearest", address = "mirror" }"#,
    ];
    table(declarations, &lines(cases), &changes);
}

#[test]
fn statements_and_types_agree() {
    let declarations = include_str!("statements.wgsl");
    let names =
        declarations.lines().filter_map(|line| line.strip_prefix("fn case_")?.split_once('('));
    let cases: Vec<_> = names.map(|(name, _)| format!("case_{name}()")).collect();
    let changes = [
        "materials.effect.overrides={ SCALE = 0.5, ENABLED = true, COUNT = 3 }",
        "materials.effect.uniforms.block={ count = 7, turn = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], tint = [0.5, 0.25, 2], \
         sign = -3, items = [{ weight = 1, place = [1, 2, 3] }, { weight = 2.5, place = [4, 5, 6] }] }",
        "materials.effect.uniforms.list={ small = [[1, 2], [3, 4]], items = [{ weight = 3, place = [0, 1, 0] }, \
         { weight = 4, place = [2, 0, 1] }, { weight = 5, place = [1, 1, 7] }] }",
    ];
    assert!(cases.len() > 20);
    table(declarations, &cases, &changes);
}
