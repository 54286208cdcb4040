//! `f16`, against the `half` crate.

use cpuraster::wgsl::Bindings;
use half::f16;

use crate::support::{WORDS, evaluate, run, run_with};

fn bits(numbers: impl IntoIterator<Item = f32>) -> Vec<u32> {
    numbers.into_iter().map(|it| if it.is_nan() { u32::MAX } else { it.to_bits() }).collect()
}

#[test]
fn conversion_rounds_to_the_nearest_half_and_ties_to_even() {
    let halves = (0..0x7c00)
        .map(|bits| [bits, bits + 1].map(|it| f16::from_bits(it).to_f32().min(65_536.0)));
    let around = |[low, high]: [f32; 2]| {
        let tie = f32::midpoint(low, high);
        [-low, tie.next_down(), tie, -tie.next_up()]
    };
    let inputs: Vec<_> =
        halves.flat_map(around).chain([1e30, f32::NEG_INFINITY, f32::NAN, 1e-40]).collect();
    let expected = inputs.iter().map(|&x| f16::from_f32(x).to_f32());
    assert!(bits(evaluate("f16(x)", &inputs)) == bits(expected));
}

#[test]
fn each_operation_rounds_its_result() {
    let inputs: Vec<_> = (0..500).map(|at| at as f32 * 0.37 - 90.0).collect();
    let expected = inputs.iter().map(|&x| {
        let [x, a, b] = [x, 0.1, 3.3].map(f16::from_f32);
        ((x * x + a) / b - x).to_f32()
    });
    assert_eq!(bits(evaluate("(f16(x) * f16(x) + 0.1h) / 3.3h - f16(x)", &inputs)), bits(expected));
}

#[test]
fn neighbours_store_the_two_halves_of_a_word() {
    let text = "enable f16;
        struct Item { a: f16, b: vec3h, m: mat2x2h }
        @group(0) @binding(0) var<storage, read_write> halves: array<f16>;
        @group(0) @binding(1) var<uniform> item: Item;
        @group(0) @binding(2) var<storage> odd: array<f16>;
        @compute @workgroup_size(5) fn main(@builtin(local_invocation_index) at: u32) {
            halves[at] += item.a * item.b[at % 3] + item.m[1][0] + odd[at];
        }";
    let halves = |numbers: &[f32]| Vec::from_iter(numbers.iter().copied().map(f16::from_f32));
    let item = halves(&[2.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 10.0, 0.0]);
    let odd = halves(&[100.0, 200.0, 300.0, 400.0, 500.0]);
    let bindings = || Bindings::default().with(0, 1, &item[..]).with(0, 2, &odd[..]);
    let words = run_with(text, [1; 3], &[0x3800_3800; 3], bindings);
    assert_eq!(
        bytemuck::cast_slice::<_, f16>(&words),
        halves(&[112.5, 214.5, 316.5, 412.5, 514.5, 0.5])
    );
}

#[test]
fn a_bitcast_puts_the_first_half_in_the_low_bits() {
    let text = format!(
        "enable f16; {WORDS} @compute @workgroup_size(1) fn main() {{
            let halves = bitcast<vec4h>(vec2u(words[0], words[1]));
            words[0] = bitcast<u32>(halves.wx);
            words[1] = u32(halves.y * halves.z);
        }}"
    );
    assert_eq!(run(&text, [1; 3], &[0x4200_8001, 0x7bff_4500]), [0x8001_7bff, 15]);
}
