//! Why a device is lost.

use cpuraster::wgsl;

use crate::resource::OutOfMemory;

/// A valid command that cannot be finished. A GPU would hang on it, and be reset.
#[derive(Debug, thiserror::Error)]
pub enum Loss {
    #[error(transparent)]
    Shader(#[from] wgsl::Error),
    #[error("a draw of {vertices} vertices and {instances} instances is too large to finish")]
    HugeDraw { vertices: u32, instances: u32 },
    #[error(
        "a texture cannot be sampled: decoded, it takes over 4 GiB, or more memory than is left"
    )]
    HugeTexture(#[from] OutOfMemory),
}
