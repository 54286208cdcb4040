//! Limits on sizes, which scene files and models are both held to.

/// The most nodes, counting each copy that a fractal or a model makes.
pub const MAX_NODES: f64 = 4e6;
/// The most triangles, lines and points.
pub const MAX_PRIMITIVES: f64 = 1e8;

/// Fails if data of `stored` bytes unpacks to more than 256 MiB and `ratio` times its size. Constant data
/// packs to almost nothing, so a file of a few bytes could otherwise ask for gigabytes.
pub fn check_unpacked(unpacked: u64, stored: u64, ratio: u64) -> Result<(), String> {
    const ALLOWANCE_MIB: u64 = 256;
    if unpacked <= (ALLOWANCE_MIB << 20) + ratio * stored {
        return Ok(());
    }
    Err(format!(
        "{stored} bytes would unpack to {} MiB, but the most is {ALLOWANCE_MIB} MiB and {ratio} times \
         their size. If the file is sound, save it with less compression",
        unpacked >> 20
    ))
}
