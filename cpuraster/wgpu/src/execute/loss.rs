//! Why a device is lost.

use cpuraster::wgsl;

/// A valid command that cannot be finished. A GPU would hang on it, and be reset.
#[derive(Debug, thiserror::Error)]
pub enum Loss {
    #[error(transparent)]
    Shader(#[from] wgsl::Error),
    #[error("a draw of {vertices} vertices and {instances} instances is too large to finish")]
    HugeDraw { vertices: u32, instances: u32 },
}
