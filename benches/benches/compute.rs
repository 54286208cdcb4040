//! Compute shaders on `cpuraster`, beside the same on the adapter.

#[path = "../../harness/tests/compute/everyday.rs"]
mod everyday;
#[expect(dead_code, reason = "only the tests use textures, and compare results")]
#[path = "../../harness/tests/compute/support.rs"]
mod support;

use cpuraster::Dispatcher;

const REPEATS: usize = 10;

fn main() {
    for (name, job) in everyday::kernels(1024) {
        let (cpu, gpu) = (job.on_cpu(Dispatcher::default(), REPEATS), job.on_gpu(REPEATS));
        println!("{name}: {:.1?} on the CPU, and {:.1?} on the adapter", cpu.time, gpu.time);
    }
}
