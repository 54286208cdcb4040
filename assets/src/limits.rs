//! Limits on sizes, which scene files and models are both held to.

/// The most nodes, counting each copy that a fractal or a model makes.
pub const MAX_NODES: f64 = 4e6;
/// The most triangles, lines and points.
pub const MAX_PRIMITIVES: f64 = 1e8;

/// How far a model's Draco and meshopt data may unpack. Khronos's Draco samples grow at most 15-fold.
pub const GEOMETRY: Unpacking = Unpacking { allowance_mib: 64, ratio: 256 };
/// How far an image, or all of a model's, may unpack. Deflate reaches 1,032 at best.
pub const IMAGES: Unpacking = Unpacking { allowance_mib: 256, ratio: 4096 };

/// Constant data packs to almost nothing, so without a limit a few bytes could ask for gigabytes.
pub struct Unpacking {
    allowance_mib: u64,
    ratio: u64,
}

impl Unpacking {
    /// Fails if `stored` bytes unpack to more than the allowance and the ratio together permit.
    pub fn check(&self, unpacked: u64, stored: u64) -> Result<(), String> {
        let Self { allowance_mib, ratio } = self;
        if unpacked <= (allowance_mib << 20) + ratio * stored {
            return Ok(());
        }
        Err(format!(
            "{stored} bytes would unpack to {} MiB, but the most is {allowance_mib} MiB and {ratio} times \
             their size. If the file is sound, save it with less compression",
            unpacked >> 20
        ))
    }
}
