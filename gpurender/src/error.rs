//! What can go wrong on the GPU side.

/// Why the GPU could not draw.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The machine has no driver.
    #[error(
        "no GPU adapter was found{}. On Debian or Ubuntu, this installs a software one:\n    \
         sudo apt-get update && sudo apt-get install -y libvulkan1 mesa-vulkan-drivers",
        .restriction.as_ref().map_or(String::new(), |setting| format!(" with {setting}"))
    )]
    NoAdapter {
        /// The environment's settings that hide adapters, if it has any.
        restriction: Option<String>,
    },
    /// There are adapters, but not the one that was asked for.
    #[error("no adapter matches {wanted:?}. These are there:\n    {}", .available.join("\n    "))]
    NoMatch {
        /// The text that was looked for.
        wanted: String,
        /// A line for each adapter.
        available: Vec<String>,
    },
    /// Something is larger than the adapter allows.
    #[error("{what} is {size}, past the adapter's limit of {limit}")]
    Limit {
        /// What is too large, with its unit.
        what: &'static str,
        /// Its size.
        size: u64,
        /// The largest that the adapter allows.
        limit: u64,
    },
    /// A scene's texture holds `f32`, and the adapter lacks `FLOAT32_FILTERABLE`.
    #[error(
        "it holds 32-bit floats, which this adapter cannot filter. To round them, give it `format = \"rgba16-float\"`"
    )]
    Unfilterable,
    /// One of a scene's textures cannot be uploaded.
    #[error("textures.{0}: {1}")]
    Texture(String, Box<GpuError>),
    /// The driver has crashed or been reset. Nothing more can be drawn until the adapter is opened again.
    #[error("the GPU device was lost: {0}")]
    Lost(String),
    /// A WGSL material passed the step limit on the CPU, as this says, and could hang the GPU.
    #[error("{0}, so the frame was not sent to the GPU")]
    Withheld(String),
    /// The driver or wgpu refused.
    #[error("the GPU failed: {0}")]
    Device(String),
}

impl GpuError {
    pub(crate) fn device(error: impl std::fmt::Display) -> Self {
        // wgpu gives a heading, and then a tree of causes.
        let text = error.to_string();
        let causes = text.split_once("Caused by:").map_or(&*text, |(_, causes)| causes);
        let lines: Vec<_> = causes.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Self::Device(lines.join(": "))
    }

    pub(crate) fn check_limit(what: &'static str, size: u64, limit: u64) -> Result<(), Self> {
        if size > limit { Err(Self::Limit { what, size, limit }) } else { Ok(()) }
    }
}
