//! A wgpu adapter that runs on the CPU. It needs no driver, and gives the same bytes on every machine.
//!
//! Turn on the feature `wgpu-30` or `wgpu-31`, whichever the program uses, and replace `wgpu::Instance::new`:
//!
//! ```
//! let instance: wgpu::Instance = cpuraster_wgpu::v31::instance();
//!
//! let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
//! assert_eq!(adapter.get_info().name, "cpuraster");
//! # Ok::<(), wgpu::RequestAdapterError>(())
//! ```
//!
//! wgpu validates and tracks as it does for any driver. Commands run during `Queue::submit`, on threads that
//! belong to the device. Windows need the feature `softbuffer`.

#![cfg_attr(not(any(feature = "wgpu-30", feature = "wgpu-31")), allow(dead_code, unused_imports))]

// These know no version of wgpu. The folder `hal` does, and is compiled once inside each version's module.
mod command;
mod execute;
mod options;
mod resource;
mod warning;
mod window;

#[cfg(feature = "wgpu-30")]
pub mod v30;
#[cfg(feature = "wgpu-31")]
pub mod v31;

pub use texmath::lanes::SimdLevel;

pub use self::options::Options;
