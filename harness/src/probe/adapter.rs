//! An open adapter, with what has been measured of it.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cpuraster_wgpu::Options;
use gpurender::{Gpu, GpuError, wgpu};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::choice;
use super::profile::Profile;

/// An open adapter. Its clones share the device, and probe it once between them.
#[derive(Clone, Debug)]
pub struct Adapter {
    gpu: Arc<Gpu>,
    wanted: Option<String>,
    profile: Arc<OnceLock<Profile>>,
}

impl Adapter {
    /// Opens the best adapter, or the best whose name, backend or driver holds the `wanted` text.
    ///
    /// `"cpuraster"` opens the one that needs no driver. It runs the materials' WGSL, which is then judged
    /// against their Rust.
    pub fn open(wanted: Option<&str>) -> Result<Self, GpuError> {
        Self::on(&choice::candidates(wanted, Options::from_env())?[0], wanted)
    }

    /// Opens an `adapter` that was chosen by the `wanted` text.
    pub(crate) fn on(adapter: &wgpu::Adapter, wanted: Option<&str>) -> Result<Self, GpuError> {
        Ok(Self { wanted: wanted.map(String::from), ..Gpu::on(adapter)?.into() })
    }

    /// The best adapter, which is opened once for all the tests of a process.
    pub fn shared() -> Result<Self, GpuError> {
        static SHARED: Mutex<Option<Adapter>> = Mutex::new(None);
        match &mut *SHARED.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(adapter) => Ok(adapter.clone()),
            vacant => {
                let adapter = Self::open(None)?;
                // With the lock held, so that tests which start together do not each probe it.
                adapter.profile()?;
                Ok(vacant.insert(adapter).clone())
            }
        }
    }

    /// The adapter's device and queue.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Whether it is cpuraster's own, so that a verdict says nothing of any GPU or driver.
    pub fn is_cpuraster(&self) -> bool {
        self.gpu.info.name == choice::CPURASTER
    }

    /// The adapter's profile, which is [probed](Profile::probe) on the first call.
    pub fn profile(&self) -> Result<&Profile, GpuError> {
        match self.profile.get() {
            Some(profile) => Ok(profile),
            None => Profile::probe(&self.gpu).map(|probed| self.profile.get_or_init(|| probed)),
        }
    }

    /// The text that was given to [`open`](Self::open), if any.
    pub(crate) fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }
}

impl From<Gpu> for Adapter {
    fn from(gpu: Gpu) -> Self {
        Self { gpu: gpu.into(), wanted: None, profile: Arc::default() }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Adapter: {}", self.gpu.describe())?;
        if self.is_cpuraster() {
            f.write_str(
                "\nThis checks WGSL against Rust, both on the CPU. No GPU or driver is checked.",
            )?;
        } else if self.gpu.is_software() {
            f.write_str("\nThis is a software adapter: its frames and times come from the CPU, not from a GPU.")?;
        }
        Ok(())
    }
}

impl Serialize for Adapter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let gpu = &self.gpu;
        let description = json!({
            "name": gpu.info.name,
            "backend": gpu.info.backend.to_string(),
            "driver": gpu.driver(),
            "software": gpu.is_software(),
        });
        description.serialize(serializer)
    }
}
