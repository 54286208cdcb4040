// Each function whose name starts with `case_` is a row of the table.

struct Item { weight: f32, place: vec3f }
struct Block { count: u32, turn: mat3x3f, tint: vec3f, sign: i32, items: array<Item, 2> }
struct List { small: mat2x2f, items: array<Item> }
struct Nested { first: Item, rest: array<vec2f, 3> }

@group(0) @binding(0) var<uniform> block: Block;
@group(1) @binding(3) var<storage, read> list: List;

override SCALE = 2.0;
@id(7) override ENABLED: bool;
override COUNT: i32;
override DOUBLE = SCALE * 2.0;
const PRIMES = array(2.0, 3.0, 5.0, 7.0, 11.0);
var<private> calls = 0.0;

fn swap(x: ptr<function, vec4f>, y: ptr<function, vec4f>) { let kept = *x; *x = *y; *y = kept; }
fn count(x: f32) -> bool { calls += x; return x > 0.0; }
fn bump(x: ptr<private, f32>) { if a.x < 0.0 { return; } *x += 1.0; }
fn heavier(x: Item, y: Item) -> Item { if x.weight > y.weight { return x; } else { return y; } }
fn search(limit: f32) -> vec2f {
    for (var y = 0.0; y < 4.0; y += 1.0) {
        for (var x = 0.0; x < 4.0; x += 1.0) {
            if x * y > limit { return vec2f(x, y); }
            if x > y { break; }
        }
    }
    return vec2f(-1.0);
}

fn case_uniforms() -> vec4f { return vec4f(block.turn * block.tint, f32(block.count) * f32(block.sign)); }
fn case_indexed_uniforms() -> vec4f { return vec4f(block.turn[u.x % 3u] + block.items[u.y % 2u].place, block.tint[u.z % 3u]); }
fn case_whole_buffer() -> vec4f { let copy = block; return vec4f(copy.items[1].place, copy.items[u.x & 1u].weight); }
fn case_storage() -> vec4f { let item = list.items[u.x % arrayLength(&list.items)]; return vec4f(item.place, item.weight); }
fn case_small_matrix() -> vec4f { return vec4f(list.small * a.xy, list.small[u.x & 1u]); }
fn case_overrides() -> vec4f { if ENABLED { return a * DOUBLE * f32(COUNT); } return b; }
fn case_constant_array() -> vec4f { return vec4f(PRIMES[u.x % 5u], PRIMES[2], array(a, b, c)[u.y % 3u].xy); }
fn case_variable_array() -> vec4f {
    var cells: array<array<f32, 3>, 2>;
    cells[u.x % 2u][u.y % 3u] = a.x;
    cells[u.z % 2u][1] += b.x;
    return vec4f(cells[0][0], cells[1][1], cells[u.w % 2u][v.x % 3u], cells[0][2]);
}
fn case_structs() -> vec4f {
    var nested = Nested(Item(a.x, b.xyz), array(c.xy, c.zw, t.xy));
    nested.rest[u.x % 3u].y = 5.0;
    nested.first = heavier(nested.first, Item(b.w, t.xyz));
    return vec4f(nested.rest[1], nested.first.place.zx);
}
fn case_components() -> vec4f {
    var m = mat2x4f(a, b);
    m[u.x % 2u][u.y % 4u] = 3.0;
    m[1].z *= 2.0;
    return m[0] + m[1];
}
fn case_pointers() -> vec4f {
    var x = a;
    var y = b;
    let alias_of_x = &x;
    if c.x < 0.0 { swap(alias_of_x, &y); }
    (*alias_of_x).y += 1.0;
    return x * 2.0 + y;
}
fn case_private_variables() -> vec4f { bump(&calls); bump(&calls); return vec4f(calls); }
fn case_short_circuit() -> vec4f {
    let both = count(a.x) && count(a.y);
    let either = count(b.x) || count(b.y);
    return vec4f(f32(both), f32(either), calls, 0.0);
}
fn case_else_if() -> vec4f {
    var x = t;
    if a.x < -1.0 { x = a; } else if a.x < 0.0 { x.y = 2.0; } else if a.y < 0.0 { return c; } else { x *= b; }
    return x;
}
fn case_switch() -> vec4f {
    var x = a;
    switch i.x % 4 {
        case -1, 1: { x += 1.0; }
        case 0: { if b.x < 0.0 { break; } x = b; }
        case 2, default: { x = c; }
        case 3: { return t; }
    }
    return x * 2.0;
}
fn case_for() -> vec4f {
    var sum = vec4f();
    for (var n = 0u; n < u.x % 7u; n++) { sum += a * f32(n); }
    return sum;
}
fn case_while() -> vec4f {
    var n = u.x % 27u + 1u;
    var steps = 0;
    while n != 1u { n = select(3u * n + 1u, n / 2u, n % 2u == 0u); steps++; }
    return vec4f(f32(steps));
}
fn case_continuing() -> vec4f {
    var n = 0u;
    var sum = 0.0;
    loop {
        let bit = (u.x >> n) & 1u;
        if bit == 0u { continue; }
        sum += f32(n);
        continuing { n += 1u + bit; break if n > u.y % 16u; }
    }
    return vec4f(sum, f32(n), 0.0, 0.0);
}
fn case_switch_in_loop() -> vec4f {
    var x = vec4f();
    for (var n = 0u; n < 8u; n++) {
        switch (u.x >> (2u * n)) & 3u {
            case 0u: { continue; }
            case 1u: { x.x += 1.0; break; }
            case 2u: { if n > 5u { return -x; } }
            default: { x.y += 1.0; }
        }
        x.z += 1.0;
    }
    return x;
}
fn case_return_from_loops() -> vec4f { return vec4f(search(t.x * 10.0), search(t.y * 5.0)); }
fn case_swapping_loop() -> vec4f {
    var x = a;
    var y = b;
    for (var n = 0u; n < u.x % 4u; n++) { swap(&x, &y); }
    return x - 2.0 * y;
}
fn case_fresh_variables() -> vec4f {
    var sum = 0.0;
    for (var n = 0; n < COUNT; n++) { var zero: f32; var one = 1.0; zero += a.x; one += zero; sum += one; }
    { let sum = 5.0; _ = sum; }
    return vec4f(sum);
}
fn case_old_values() -> vec4f {
    var x = a.x;
    let before = x;
    var last = 0.0;
    while x < 3.0 { last = x; x += 0.75; }
    return vec4f(before, last, x, 0.0);
}
fn case_discard() -> vec4f {
    if a.x < 0.0 { discard; }
    return b;
}
fn case_texmath() -> vec4f { return vec4f(tm_direction_to_uv(tm_normalize(a.xyz)), tm_sin_cos(b.x * 9.0)); }
fn case_constant_counts() -> vec4f {
    var cells = array(a, b, c);
    var sum = vec4f();
    for (var n = 0; n < 50; n++) {
        if t[n % 4] < 0.3 { continue; }
        for (var m = 0; m < 3; m++) { sum += cells[m] * f32(n - m) / 64.0; }
        cells[n % 3] = cells[(n + 1) % 3].yzwx;
    }
    return sum;
}
fn bump_through_a_pointer() { bump(&calls); }
fn case_private_variables_in_a_loop() -> vec4f {
    for (var n = 0u; n < u.x % 5u; n++) { bump_through_a_pointer(); }
    return vec4f(calls);
}
