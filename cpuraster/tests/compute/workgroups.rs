//! Built-in values, workgroup memory and barriers, at sizes that share a bank, fill one, or take several.

use crate::support::{WORDS, run};

const SIZES: [u32; 8] = [1, 3, 32, 96, 128, 129, 256, 1024];

#[test]
fn every_invocation_runs_once_and_knows_its_place() {
    for size @ [x, y, z] in [[1, 1, 1], [5, 3, 2], [8, 8, 1], [1, 200, 1], [16, 4, 16]] {
        let text = format!(
            "{WORDS} @compute @workgroup_size({x}, {y}, {z}) fn main(
                @builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_id) local: vec3u,
                @builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u,
                @builtin(num_workgroups) groups: vec3u,
            ) {{
                let all = groups * vec3u({x}, {y}, {z});
                let at = 3 * ((global.z * all.y + global.y) * all.x + global.x);
                words[at] += dot(local, vec3u(1, 1000, 1000000));
                words[at + 1] += dot(group, vec3u(1, 10, 100));
                words[at + 2] += index + 1;
            }}"
        );
        let ([wide, high, deep], mut expected) = ([3 * x, 2 * y, 5 * z], Vec::new());
        for at in 0..wide * high * deep {
            let global = [at % wide, at / wide % high, at / wide / high];
            let [i, j, k] = [0, 1, 2].map(|axis| global[axis] % size[axis]);
            let [a, b, c] = [0, 1, 2].map(|axis| global[axis] / size[axis]);
            expected.extend([
                i + 1000 * j + 1_000_000 * k,
                a + 10 * b + 100 * c,
                (k * y + j) * x + i + 1,
            ]);
        }
        assert!(run(&text, [3, 2, 5], &vec![0; expected.len()]) == expected, "{size:?}");
    }
}

#[test]
fn an_empty_dispatch_runs_nothing() {
    let text = format!("{WORDS} @compute @workgroup_size(4) fn main() {{ words[0] = 1; }}");
    assert_eq!(run(&text, [5, 0, 1], &[7]), [7]);
}

#[test]
fn a_scan_sees_what_its_neighbours_wrote_before_each_barrier() {
    for size in SIZES {
        let text = format!(
            "{WORDS} var<workgroup> sums: array<u32, {size}>;
            @compute @workgroup_size({size})
            fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) at: u32) {{
                sums[at] += words[id.x];
                for (var step = 1u; step < min({size}, arrayLength(&words)); step *= 2) {{
                    workgroupBarrier();
                    var sum = sums[at];
                    if at >= step {{ sum += sums[at - step]; }}
                    workgroupBarrier();
                    sums[at] = sum;
                }}
                words[id.x] = sums[at];
            }}"
        );
        // There are more batches than workers, so memory that was not zeroed again would show.
        let groups = 20_000 / size + 70;
        let words: Vec<_> = (0..groups * size).map(|at| at * 7 % 31).collect();
        let scan = |group: &[u32]| {
            let mut sum = 0;
            Vec::from_iter(group.iter().map(|word| (sum += word, sum).1))
        };
        let expected: Vec<_> = words.chunks(size as usize).flat_map(scan).collect();
        assert!(run(&text, [groups, 1, 1], &words) == expected, "{size}");
    }
}

#[test]
fn a_storage_barrier_shows_a_workgroup_its_own_stores() {
    for size in SIZES {
        let text = format!(
            "{WORDS} @compute @workgroup_size({size})
            fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) at: u32) {{
                let first = group.x * {size};
                words[first + at] = first + at;
                storageBarrier();
                let other = words[first + {size} - 1 - at];
                storageBarrier();
                words[first + at] = other;
            }}"
        );
        let expected: Vec<_> =
            (0..9).flat_map(|group| (group * size..(group + 1) * size).rev()).collect();
        assert!(run(&text, [9, 1, 1], &vec![0; expected.len()]) == expected, "{size}");
    }
}

#[test]
fn each_workgroup_loops_as_often_as_its_uniform_load_says() {
    for size in SIZES {
        let text = format!(
            "{WORDS} struct Plan {{ is_wanted: bool, turns: u32 }}
            var<workgroup> plan: Plan;
            var<workgroup> total: atomic<u32>;
            @compute @workgroup_size({size})
            fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) at: u32) {{
                if at == {size} - 1 {{ plan = Plan(group.x != 2, group.x); }}
                let own = workgroupUniformLoad(&plan);
                if !own.is_wanted {{ return; }}
                for (var turn = 0u; turn < own.turns; turn++) {{
                    atomicAdd(&total, 1);
                    workgroupBarrier();
                }}
                words[group.x] = workgroupUniformLoad(&total);
            }}"
        );
        assert_eq!(run(&text, [5, 1, 1], &[9; 5]), [0, size, 9, 3 * size, 4 * size]);
    }
}
