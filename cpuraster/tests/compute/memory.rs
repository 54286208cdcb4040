//! Buffers, their layout and their bounds, and arrays that are too large for registers.

use cpuraster::Dispatcher;
use cpuraster::wgsl::{Bindings, ComputeShader, Parsed};

use crate::support::{WORDS, draw, run, run_with};

const PAD: u32 = 0xdead;

#[test]
fn a_store_follows_wgsls_layout_and_leaves_padding_alone() {
    let text = "
        struct Item { a: u32, b: vec3u, @size(12) c: u32, m: mat2x3f, @align(32) d: array<vec2u, 2> }
        struct Data { length: u32, @align(32) items: array<Item> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(1) fn main() {
            let m = mat2x3f(bitcast<vec3f>(vec3u(6, 7, 8) + data.length), vec3f());
            data.items[1] = Item(1, vec3u(2, 3, 4), 5, m, array(vec2u(9, 10), vec2u(11, 12)));
            data.length = arrayLength(&data.items);
        }";
    // Half an element is left over.
    let mut words = [PAD; 8 + 32 * 2 + 16];
    words[0] = 0;
    let mut expected = words;
    let places = [0, 4, 5, 6, 7, 12, 13, 14, 24, 25, 26, 27, 16, 17, 18];
    for (place, value) in places.into_iter().zip((1..=12).chain([0; 3])) {
        expected[8 + 32 + place] = value;
    }
    expected[0] = 2;
    assert_eq!(run(text, [1; 3], &words), expected);
}

#[test]
fn a_load_sees_the_stores_before_it_and_none_after() {
    let text = format!(
        "{WORDS} @compute @workgroup_size(50) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let before = words[id.x];
            words[id.x] = 1;
            for (var turn = 0u; turn < id.x % 7; turn++) {{ words[id.x] *= 3; }}
            words[id.x] += before * words[id.x];
        }}"
    );
    let words: Vec<_> = (0..20_000).collect();
    let expected: Vec<_> = words.iter().map(|id| 3u32.pow(id % 7) * (1 + id)).collect();
    assert!(run(&text, [400, 1, 1], &words) == expected);
}

#[test]
fn more_stores_than_a_log_holds_all_arrive() {
    let text = format!(
        "{WORDS} @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) id: u32) {{
            for (var at = id; at < arrayLength(&words); at += 2) {{ words[at] = at; }}
        }}"
    );
    assert!(run(&text, [1; 3], &[0; 3001]) == Vec::from_iter(0..3001));
}

#[test]
fn out_of_bounds_storage_is_not_written_and_all_else_stays_in_its_array() {
    // Four times some of these wraps around to a valid offset.
    for index in [2, 4, 1 << 30, (1 << 30) + 1, i32::MAX as u32, u32::MAX] {
        let text = "
            struct Data { seen: vec4u, pair: array<u32, 2>, counts: array<atomic<u32>, 4>, rest: array<u32> }
            @group(0) @binding(0) var<storage, read_write> data: Data;
            var<workgroup> near: array<u32, 2>;
            var<workgroup> next: array<u32, 2>;
            @compute @workgroup_size(1) fn main() {
                let at = data.seen.x;
                data.pair[at] = 99;
                data.rest[i32(at)] = 99;
                near[at] = 99;
                let old = atomicAdd(&data.counts[max(at, 4)], 99);
                data.seen = vec4u(data.pair[at], data.rest[at], old, near[1] - near[0] - next[0] - next[1]);
            }";
        let words = run(text, [1; 3], &[index, 0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 6]);
        assert_eq!(words, [2, 6, 0, 99, 1, 2, 3, 3, 4, 4, 5, 6], "{index}");
    }
}

#[test]
fn variables_go_by_group_and_binding_with_immediates_and_overrides() {
    let text = "
        override width: u32; @id(7) override gain = 1u;
        var<immediate> added: vec2u;
        @group(3) @binding(1) var<uniform> scale: u32;
        @group(1) @binding(3) var<storage> inputs: array<u32>;
        @group(0) @binding(0) var<storage, read_write> outputs: array<u32>;
        @group(2) @binding(0) var<uniform> unused: mat4x4f;
        var<workgroup> staged: array<u32, width * 2>;
        @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) at: u32) {
            staged[at + width] = inputs[at] * scale * gain + added.y;
            workgroupBarrier();
            outputs[at] = staged[2 * width - 1 - at];
        }";
    let overrides = [("width".to_owned(), 3.0), ("7".to_owned(), 10.0)];
    let file = Parsed::new("test.wgsl", text, "").unwrap();
    let shader = ComputeShader::from_parsed(file.into(), "main", &overrides).unwrap();
    assert_eq!(shader.workgroup_size(), [3, 1, 1]);

    let (mut inputs, mut outputs) = ([1u32, 2, 3], [0u32; 4]);
    let bindings = Bindings::default().with_immediates(&[0u32, 5]).with(3, 1, &[2u32][..]);
    let mut bindings = bindings.with(1, 3, &mut inputs[..]).with(0, 0, &mut outputs[..]);
    Dispatcher::default().dispatch(&shader, &mut bindings, [1; 3]).unwrap();
    assert_eq!(outputs, [65, 45, 25, 0]);
}

#[test]
fn a_read_only_buffer_is_read_at_any_pattern_of_offsets() {
    let table: Vec<u32> = (0..100).map(|at| at * at).collect();
    for (index, expected) in [
        ("id.x", (|id| id) as fn(usize) -> usize),
        ("id.x / 16", |id| id / 16),
        ("id.x * 37 % 101", |id| id * 37 % 101),
    ] {
        let text = format!(
            "{WORDS} @group(0) @binding(1) var<storage> table: array<u32>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                words[id.x] = table[{index}];
            }}"
        );
        let got =
            run_with(&text, [3, 1, 1], &[0; 192], || Bindings::default().with(0, 1, &table[..]));
        assert_eq!(got, Vec::from_iter((0..192).map(|id| table[expected(id).min(99)])), "{index}");
    }
}

/// Counts the remainders of a sequence in an array of some `length`, twice, and weighs the counts.
fn tally(length: u32) -> (String, impl Fn(u32) -> u32) {
    let text = format!(
        "struct Table {{ has_begun: bool, rows: array<vec2u, {length}> }}
        var<private> kept = Table(true, array<vec2u, {length}>());
        fn bump(table: ptr<function, Table>, at: u32) {{ (*table).rows[at].y += 1; }}
        fn tally(seed: u32) -> u32 {{
            var table: Table;
            for (var turn = 0u; turn < 40 + seed % 9; turn++) {{
                let at = (seed + turn * turn) % {length};
                if turn % 3 != seed % 3 {{ bump(&table, at); }} else {{ kept.rows[at] += vec2u(1, 2); }}
            }}
            var sum = u32(kept.has_begun) + 2 * u32(table.has_begun);
            for (var at = 0u; at < {length}; at++) {{ sum += at * (table.rows[at].y + kept.rows[at].y); }}
            return sum;
        }}
        fn twice(seed: u32) -> u32 {{ return tally(seed) + tally(seed); }}"
    );
    let expected = move |seed: u32| {
        let weight = |turn: u32| if turn % 3 == seed % 3 { 2 + 4 } else { 1 + 1 };
        2 + (0..40 + seed % 9).map(|turn| (seed + turn * turn) % length * weight(turn)).sum::<u32>()
    };
    (text, expected)
}

#[test]
fn each_invocation_has_arrays_of_its_own_which_start_afresh() {
    for length in [5, 33, 1000] {
        let (functions, expected) = tally(length);
        let text = format!(
            "{WORDS} {functions} @compute @workgroup_size(200)
            fn main(@builtin(global_invocation_id) id: vec3u) {{ words[id.x] = twice(id.x); }}"
        );
        assert_eq!(run(&text, [3, 1, 1], &[0; 600]), Vec::from_iter((0..600).map(expected)));
    }
}

#[test]
fn a_fragment_stage_has_large_arrays_halves_and_bind_groups_too() {
    let (functions, expected) = tally(300);
    let text = format!(
        "enable f16; {functions}
        @group(2) @binding(5) var<uniform> step: vec2h;
        var<immediate> first: u32;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4h {{
            return vec4h(unpack4xU8(twice(first + u32(at.x) + u32(step.y) * u32(at.y))));
        }}"
    );
    let step = [1.0, 40.0].map(half::f16::from_f32);
    let bindings = Bindings::default().with(2, 5, &step[..]).with_immediates(&[3u32]);
    let frame = draw(&text, &bindings, [40, 20]);
    for at in frame.coordinates() {
        let word = u32::from_le_bytes(frame.color(at).to_array().map(|byte| byte as u8));
        assert_eq!(word, expected(3 + at.x + 40 * at.y), "{at}");
    }
}
