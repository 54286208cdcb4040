//! Atomics and races. [`run`] checks that no level or number of threads changes their outcome.

use crate::support::{WORDS, run};

#[test]
fn every_atomic_returns_the_old_value_and_leaves_the_new() {
    let (old, operand) = (0xffff_fff3_u32, 0x26);
    let cases = [
        ("u32", "atomicAdd(p, x)", 0x19),
        ("u32", "atomicSub(p, x)", old - operand),
        ("u32", "atomicMin(p, x)", operand),
        ("i32", "atomicMin(p, x)", old),
        ("u32", "atomicMax(p, x)", old),
        ("i32", "atomicMax(p, x)", operand),
        ("u32", "atomicAnd(p, x)", old & operand),
        ("u32", "atomicOr(p, x)", old | operand),
        ("i32", "atomicXor(p, x)", old ^ operand),
        ("u32", "atomicExchange(p, x)", operand),
        ("i32", "atomicCompareExchangeWeak(p, -13, x).old_value", operand),
        ("i32", "atomicCompareExchangeWeak(p, 13, x).old_value", old),
        ("i32", "-13 * i32(atomicCompareExchangeWeak(p, -13, x).exchanged)", operand),
        ("i32", "-13 * i32(!atomicCompareExchangeWeak(p, 13, x).exchanged)", old),
    ];
    for ((ty, call, new), place) in
        cases.into_iter().flat_map(|it| [(it, "data.cell"), (it, "cell")])
    {
        let text = format!(
            "struct Data {{ old: {ty}, left: {ty}, cell: atomic<{ty}> }}
            @group(0) @binding(0) var<storage, read_write> data: Data;
            var<workgroup> cell: atomic<{ty}>;
            @compute @workgroup_size(1) fn main() {{
                let p = &{place};
                let x = data.left;
                atomicStore(p, data.old);
                data.old = {call};
                data.left = atomicLoad(p);
            }}"
        );
        assert_eq!(run(&text, [1; 3], &[old, operand, 0])[..2], [old, new], "{call} of {place}");
    }
}

#[test]
fn slots_from_a_counter_are_all_different_and_always_the_same() {
    for size in [7, 64, 256] {
        let text = format!(
            "struct List {{ count: atomic<u32>, items: array<u32> }}
            @group(0) @binding(0) var<storage, read_write> list: List;
            @compute @workgroup_size({size}) fn main(@builtin(global_invocation_id) id: vec3u) {{
                for (var turn = 0u; turn < id.x % 4; turn++) {{
                    list.items[atomicAdd(&list.count, 1)] = id.x * 4 + turn;
                }}
            }}"
        );
        let groups = 30_000 / size;
        let expected: Vec<_> = (0..groups * size).flat_map(|id| id * 4..id * 4 + id % 4).collect();
        let mut words = run(&text, [groups, 1, 1], &vec![0; expected.len() + 1]);
        assert_eq!(words.remove(0) as usize, expected.len());
        words.sort_unstable();
        assert!(words == expected, "{size}");
    }
}

#[test]
fn a_data_race_has_one_outcome() {
    let text = format!(
        "{WORDS} @compute @workgroup_size(48) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let at = (id.x * 2654435761u) >> 26;
            words[at] = words[(at + 1) % 64] * 3 + id.x;
            words[id.x % 5] ^= words[at];
        }}"
    );
    assert!(run(&text, [5000, 1, 1], &[0; 64]).iter().all(|&word| word != 0));
}

#[test]
fn a_workgroup_may_wait_for_the_one_before_it() {
    let text = "
        @group(0) @binding(0) var<storage, read_write> sums: array<atomic<u32>>;
        @compute @workgroup_size(128)
        fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) at: u32) {
            if at == 0 {
                var before = 0u;
                while before == 0 { before = atomicLoad(&sums[group.x]); }
                atomicStore(&sums[group.x + 1], before + group.x);
            }
        }";
    let mut words = [0; 301];
    words[0] = 1;
    assert_eq!(run(text, [300, 1, 1], &words)[300], 1 + 299 * 300 / 2);
}

#[test]
fn a_loop_of_compare_and_exchange_adds_floats() {
    let text = "
        @group(0) @binding(0) var<storage, read_write> sum: atomic<u32>;
        @compute @workgroup_size(20) fn main() {
            var seen = atomicLoad(&sum);
            loop {
                let attempt = atomicCompareExchangeWeak(&sum, seen, bitcast<u32>(bitcast<f32>(seen) + 0.5));
                if attempt.exchanged { break; }
                seen = attempt.old_value;
            }
        }";
    assert_eq!(run(text, [15, 1, 1], &[0]), [150f32.to_bits()]);
}
