//! Everyday kernels, which the benchmarks time too.

use fastrand::Rng;

use crate::support::{Data, Job};

const MATRIX_PRODUCT: &str = "
    @group(0) @binding(0) var<storage, read_write> product: array<f32>;
    @group(0) @binding(1) var<storage> a: array<f32>;
    @group(0) @binding(2) var<storage> b: array<f32>;
    var<workgroup> tile_a: array<array<f32, 16>, 16>;
    var<workgroup> tile_b: array<array<f32, 16>, 16>;

    @compute @workgroup_size(16, 16) fn main(
        @builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u,
        @builtin(num_workgroups) tiles: vec3u,
    ) {
        let side = tiles.x * 16;
        var sum = 0.0;
        for (var start = 0u; start < side; start += 16) {
            tile_a[local.y][local.x] = a[id.y * side + start + local.x];
            tile_b[local.y][local.x] = b[(start + local.y) * side + id.x];
            workgroupBarrier();
            for (var k = 0; k < 16; k++) { sum += tile_a[local.y][k] * tile_b[k][local.x]; }
            workgroupBarrier();
        }
        product[id.y * side + id.x] = sum;
    }";

const PREFIX_SUM: &str = "
    @group(0) @binding(0) var<storage, read_write> sums: array<f32>;
    @group(0) @binding(1) var<storage> numbers: array<f32>;
    var<workgroup> partial: array<f32, 256>;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) at: u32) {
        var sum = numbers[id.x];
        for (var step = 1u; step < 256; step *= 2) {
            partial[at] = sum;
            workgroupBarrier();
            if at >= step { sum += partial[at - step]; }
            workgroupBarrier();
        }
        sums[id.x] = sum;
    }";

const BLUR: &str = "
    @group(0) @binding(0) var<storage, read_write> blurred: array<f32>;
    @group(0) @binding(1) var<storage> image: array<f32>;

    @compute @workgroup_size(16, 16)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) tiles: vec3u) {
        let side = i32(tiles.x * 16);
        var sum = 0.0;
        for (var y = -2; y <= 2; y++) {
            for (var x = -2; x <= 2; x++) {
                let at = clamp(vec2i(id.xy) + vec2i(x, y), vec2i(0), vec2i(side - 1));
                sum += image[at.y * side + at.x];
            }
        }
        blurred[id.y * u32(side) + id.x] = sum / 25.0;
    }";

const PARTICLES: &str = "
    struct Particle { position: vec3f, age: f32, velocity: vec3f, mass: f32 }
    @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        var particle = particles[id.x];
        let square = dot(particle.position, particle.position) + 0.1;
        particle.velocity -= particle.position * (0.01 * particle.mass * inverseSqrt(square) / square);
        particle.position += particle.velocity * 0.01;
        particle.age += 0.01;
        particles[id.x] = particle;
    }";

/// Each on about `side` squared items, with its result in the first buffer.
pub fn kernels(side: u32) -> [(&'static str, Job); 4] {
    let (mut random, count) = (Rng::with_seed(1), side * side);
    let mut job = |text: &str, workgroups, buffers, numbers| {
        let mut buffer = |_| Data::of(&Vec::from_iter((0..numbers).map(|_| random.f32())));
        Job { text: text.to_owned(), workgroups, data: (0..buffers).map(&mut buffer).collect() }
    };
    [
        ("matrix product", job(MATRIX_PRODUCT, [side / 32, side / 32, 1], 3, count / 4)),
        ("prefix sum", job(PREFIX_SUM, [count / 256, 1, 1], 2, count)),
        ("blur", job(BLUR, [side / 16, side / 16, 1], 2, count)),
        ("particles", job(PARTICLES, [count / 64, 1, 1], 1, 8 * count)),
    ]
}
