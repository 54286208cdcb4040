//! Seeded programs of integers with no data race, so that WGSL fixes every bit of their results.

use cpuraster::Dispatcher;
use fastrand::Rng;
use texmath::lanes::SimdLevel;

use crate::support::{Data, Job};

const WORKGROUPS: u32 = 5;

/// What may be written at some place in a program.
#[derive(Clone, Copy)]
struct Scope {
    depth: u32,
    /// Whether the whole workgroup gets here together.
    is_uniform: bool,
    /// Whether lanes may leave the loop around it, or the function.
    may_break: bool,
    is_helper: bool,
}

struct Writer(Rng);

impl Writer {
    fn variable(&mut self) -> &'static str {
        ["a", "b", "c"][self.0.usize(..3)]
    }

    fn place(&mut self) -> String {
        let index = self.variable();
        match self.0.u8(..9) {
            0 => format!("small[{index} % 5]"),
            1 => format!("large[{index} % 70]"),
            2 => format!("kept[{index} % 40][{} % 3]", self.variable()),
            3 => format!("items[me].list[{index} % 3]"),
            4 => format!("items[me].triple[{index} % 3]"),
            5 => format!("slots[local].{}", ["x", "y"][self.0.usize(..2)]),
            _ => index.to_owned(),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.place();
        }
        let [x, y] = [0, self.0.u32(..depth)].map(|less| self.expression(depth - 1 - less));
        match self.0.u8(..12) {
            0 => format!("({x} + {y})"),
            1 => format!("({x} - {y})"),
            2 => format!("({x} * {}u + {y})", self.0.u32(..) | 1),
            3 => format!("({x} ^ ({y} >> {}))", self.0.u8(..32)),
            4 => format!("({x} / ({y} % 9 + 1))"),
            5 => format!("({x} % {}u + {y} / {}u)", 1 << self.0.u8(..9), 1 << self.0.u8(..9)),
            6 => format!("min({x}, {y})"),
            7 => format!("u32(max(i32({x}), i32({y})))"),
            8 => format!("table[{x} % arrayLength(&table)]"),
            9 => format!("select({x}, {y}, {})", self.condition()),
            10 => format!("(countOneBits({x}) + reverseBits({y}))"),
            _ => format!("({x} + me)"),
        }
    }

    fn condition(&mut self) -> String {
        format!("({} >> 3) % {} < {}", self.place(), self.0.u8(2..40), self.0.u8(1..20))
    }

    fn block(&mut self, scope: Scope) -> String {
        let scope = Scope { depth: scope.depth - 1, ..scope };
        (0..self.0.u8(2..6)).map(|_| self.statement(scope) + "\n").collect()
    }

    fn statement(&mut self, scope: Scope) -> String {
        let (value, other) = (self.expression(2), self.variable());
        let (apart, turn) = (Scope { is_uniform: false, ..scope }, format!("turn{}", scope.depth));
        match self.0.u8(..if scope.depth == 0 { 10 } else { 16 }) {
            0 => format!("atomicAdd(&totals[{other} % 4], {value});"),
            1 => format!("atomicMax(&totals[4 + {other} % 4], {value});"),
            2 => format!("atomicXor(&common_word, {value});"),
            3 => format!("{other} += atomicAdd(&items[me].count, {value});"),
            4 if scope.is_uniform => format!(
                "workgroupBarrier(); {{ let seen = slots[{value} % SIZE].x + atomicLoad(&common_word);
                workgroupBarrier(); {other} += seen; }}"
            ),
            5 if scope.is_uniform => format!(
                "storageBarrier(); {{ let seen = items[me - local + {value} % SIZE].triple;
                storageBarrier(); items[me].triple += seen.zxy; }}"
            ),
            6 if scope.may_break => format!("if {} {{ {}; }}", self.condition(), ["break", "continue"][self.0.usize(..2)]),
            7 if scope.is_helper => format!("if {} {{ return {value}; }}", self.condition()),
            7 => format!("{{ let got = helper({value}, &large); {other} ^= got; }}"),
            10 | 11 => format!("if {} {{ {} }} else {{ {} }}", self.condition(), self.block(apart), self.block(apart)),
            12 => format!(
                "for (var {turn} = {value} % 5; {turn} > 0; {turn}--) {{ {} }}",
                self.block(Scope { may_break: true, ..apart })
            ),
            13 => format!("switch {value} % 4 {{ case 0, 2: {{ {} }} default: {{ {} }} }}", self.block(apart), self.block(apart)),
            14 | 15 => format!(
                "for (var {turn} = 0u; {turn} < {}; {turn}++) {{ {other} += {turn}; {} }}",
                ["2", "group % 3"][self.0.usize(..2)],
                self.block(Scope { may_break: false, ..scope })
            ),
            _ => format!("{{ let value = {value}; {} += value; }}", self.place()),
        }
    }

    fn job(mut self) -> Job {
        let size = [1, 5, 32, 64, 100, 128, 200, 256][self.0.usize(..8)];
        let scope = Scope { depth: 3, is_uniform: true, may_break: false, is_helper: false };
        let helper = self.block(Scope { depth: 2, is_uniform: false, is_helper: true, ..scope });
        // A private variable would not count as uniform.
        let helper = helper.replace("group", "me");
        let body = self.block(scope) + &self.block(scope);
        let text = format!(
            "const SIZE = {size}u;
            struct Item {{ count: atomic<u32>, list: array<u32, 3>, triple: vec3u, result: u32 }}
            @group(0) @binding(0) var<storage, read_write> items: array<Item>;
            @group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>, 8>;
            @group(0) @binding(2) var<storage> table: array<u32>;
            var<workgroup> slots: array<vec2u, SIZE>;
            var<workgroup> common_word: atomic<u32>;
            var<private> kept: array<vec3u, 40>;
            var<private> me: u32;
            var<private> local: u32;

            fn helper(seed: u32, large: ptr<function, array<u32, 70>>) -> u32 {{
                var a = seed; var b = me; var c = table[local % 7]; var small: array<u32, 5>;
                {helper}
                return a + b + c;
            }}

            @compute @workgroup_size(SIZE)
            fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) index: u32) {{
                let group = id.x; local = index; me = group * SIZE + index;
                var a = items[me].result; var b = table[me % 50]; var c = me;
                var small: array<u32, 5>; var large: array<u32, 70>;
                {body}
                workgroupBarrier();
                var all = (a * 3 + b) * 5 + c + slots[local].x * 7 + slots[local].y + atomicLoad(&common_word);
                for (var at = 0u; at < 70; at++) {{
                    all = all * 31 + large[at] + small[at % 5] + dot(kept[at % 40], vec3u(1, 3, 5));
                }}
                items[me].result = all;
                atomicAdd(&totals[0], all);
            }}"
        );
        let mut words = |count| Data::of(&Vec::from_iter((0..count).map(|_| self.0.u32(..))));
        Job {
            text,
            workgroups: [WORKGROUPS, 1, 1],
            data: vec![words(8 * size * WORKGROUPS), words(8), words(50)],
        }
    }
}

/// `COMPUTE_SEEDS` asks for more.
#[test]
fn random_programs_give_the_same_bits() {
    let count = std::env::var("COMPUTE_SEEDS").map_or(8, |count| count.parse().unwrap());
    for seed in 0..count {
        let job = Writer(Rng::with_seed(seed)).job();
        let gpu = job.on_gpu();
        for simd in SimdLevel::available() {
            assert!(job.on_cpu(Dispatcher::new(simd)) == gpu, "seed {seed}, {simd}:\n{}", job.text);
        }
    }
}
