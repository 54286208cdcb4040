//! Whole kernels.

use fastrand::Rng;

use crate::everyday::kernels;
use crate::support::{Data, Job, assert_close};

#[test]
fn everyday_kernels_agree() {
    for (name, job) in kernels(160) {
        let [cpu, gpu] = job.on_both();
        // No sum has over 80 roundings, each of a number below 256.
        assert_close([&cpu[0], &gpu[0]], 80.0 * 128.0 * f32::EPSILON, name);
    }
}

#[test]
fn halves_agree_in_layout_and_in_exact_arithmetic() {
    let text = "enable f16;
        struct Item { a: f16, b: vec3h, m: mat3x2h, c: f32, d: array<vec2h, 3>, n: mat2x3h }
        @group(0) @binding(0) var<storage, read_write> items: array<Item>;
        var<workgroup> passed: array<vec3h, 20>;
        @compute @workgroup_size(20) fn main(@builtin(local_invocation_index) at: u32) {
            let item = items[at];
            passed[at] = item.b * item.a + item.n[at % 2];
            workgroupBarrier();
            items[at].b = passed[19 - at];
            items[at].d[at % 3] = item.m * item.b;
            items[at].n[1].y = f16(at) / 4 - floor(item.d[2].y / 2);
            items[at].c = f32(max(item.m[at % 3].y, item.a));
        }";
    let mut random = Rng::with_seed(2);
    let halves = Vec::from_iter((0..20 * 32).map(|_| half::f16::from(random.i8(-9..9))));
    let [cpu, gpu] =
        Job { text: text.to_owned(), workgroups: [1; 3], data: vec![Data::of(&halves)] }.on_both();
    let [cpu, gpu] = [cpu, gpu].map(|it| bytemuck::pod_collect_to_vec::<_, half::f16>(&it[0]));
    assert!(cpu == gpu && cpu != halves, "{cpu:?}\n{gpu:?}");
}
