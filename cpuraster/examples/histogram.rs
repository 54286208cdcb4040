//! A compute shader on the CPU: counts the bytes of a file, with workgroup memory and atomics.
//!
//! ```sh
//! cargo run -p cpuraster --features wgsl --example histogram -- README.md
//! ```

use cpuraster::Dispatcher;
use cpuraster::wgsl::{Bindings, ComputeShader};

const SHADER: &str = "
    var<immediate> byte_count: u32;
    @group(0) @binding(0) var<storage> words: array<u32>;
    @group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>, 256>;
    var<workgroup> counts: array<atomic<u32>, 256>;

    @compute @workgroup_size(256)
    fn count(
        @builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) local: u32,
        @builtin(num_workgroups) workgroups: vec3u,
    ) {
        for (var at = id.x; at < byte_count; at += 256 * workgroups.x) {
            atomicAdd(&counts[unpack4xU8(words[at / 4])[at % 4]], 1);
        }
        workgroupBarrier();
        atomicAdd(&totals[local], atomicLoad(&counts[local]));
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = std::fs::read(std::env::args().nth(1).ok_or("give the path of a file")?)?;
    let byte_count = [u32::try_from(bytes.len())?];
    bytes.extend([0; 4]); // The last word must be whole.

    let (shader, mut totals) = (ComputeShader::new("histogram", SHADER, "count")?, [0u32; 256]);
    let mut bindings = Bindings::default()
        .with_immediates(&byte_count)
        .with(0, 0, &bytes[..])
        .with(0, 1, &mut totals[..]);
    Dispatcher::default().dispatch(&shader, &mut bindings, [64, 1, 1])?;

    for (byte, total) in (0..=u8::MAX).zip(totals).filter(|&(_, total)| total > 0) {
        println!("{total:>10} '{}'", byte.escape_ascii());
    }
    Ok(())
}
