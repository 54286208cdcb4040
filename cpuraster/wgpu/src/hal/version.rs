//! What differs between the versions of wgpu, but for the signatures of a few methods.

use std::fmt;
use std::sync::Arc;

use texmath::Format;

use super::types::{Api, Buffer, ComputePipeline, Instance, not_offered};
use super::wgpu;
use super::wgpu::{hal, wgc, wgt};
use crate::resource::{Memory, Span};

/// Those of wgpu's variables in the environment, and two that are always needed.
fn flags() -> wgt::InstanceFlags {
    // With the first, wgpu hands over a shader's text, so that messages have the user's line numbers.
    let needed = wgt::InstanceFlags::DEBUG | wgt::InstanceFlags::VALIDATION_INDIRECT_CALL;
    needed | needed.with_env()
}

by_version! {
    30 => {
        pub type CreatedBuffer = Buffer;
        /// Of vertices or indices.
        pub type GeometryBinding<'a> = hal::BufferBinding<'a, Buffer>;

        /// Those that the other version lacks.
        /// Whether wgpu-core finds a bad or missing value, and does not leave that to the backend.
        pub const CHECKS_OVERRIDES: bool = false;
        pub const FEATURES: wgt::Features = wgt::Features::empty();

        /// One that the common table lacks.
        pub fn vertex_format(_: wgt::VertexFormat) -> (Format, u8) {
            not_offered("64-bit attributes")
        }

        /// `wgpu::Instance::from_hal` would take the flags from the build's profile.
        pub fn wrap_instance(instance: Instance) -> wgpu::Instance {
            // SAFETY: The instance is ours alone, and has no state that could be invalid.
            let mut global = unsafe { wgc::global::Global::from_hal_instance::<Api>("cpuraster", instance) };
            let mut core = std::mem::take(&mut global.instance);
            core.flags = flags();
            // SAFETY: The same holds for what has just been made of it.
            unsafe { wgpu::Instance::from_core(core) }
        }

        pub fn created_buffer(memory: Arc<Memory>) -> CreatedBuffer {
            Buffer(memory)
        }

        pub fn default_limits(_storage_bindings: u32) -> wgt::Limits {
            wgt::Limits::defaults()
        }

        pub fn capabilities(limits: wgt::Limits, alignments: hal::Alignments) -> hal::Capabilities {
            let (downlevel, cooperative_matrix_properties) = Default::default();
            hal::Capabilities { limits, alignments, downlevel, cooperative_matrix_properties }
        }

        thread_local! {
            /// The memory of the buffer that this thread formatted last.
            static FORMATTED: std::cell::Cell<std::sync::Weak<Memory>> = Default::default();
        }

        /// This version hides a binding's buffer from backends outside wgpu-hal. The binding's `Debug` still
        /// calls the buffer's, which leaves the memory where this can find it.
        pub fn bound_span(binding: &hal::BufferBinding<'_, Buffer>) -> Span {
            struct Discard;

            impl fmt::Write for Discard {
                fn write_str(&mut self, _: &str) -> fmt::Result {
                    Ok(())
                }
            }

            fmt::write(&mut Discard, format_args!("{binding:?}")).expect("discarding cannot fail");
            let memory = FORMATTED.take().upgrade().expect("a binding formats its buffer");
            memory.span(binding.offset..binding.size.map_or(u64::MAX, |size| binding.offset + size.get()))
        }

        impl fmt::Debug for Buffer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                FORMATTED.set(Arc::downgrade(&self.0));
                self.0.fmt(f)
            }
        }

        impl hal::DynComputePipeline for ComputePipeline {}
    }
    31 => {
        pub type CreatedBuffer = (Buffer, u64);
        /// Of vertices or indices.
        pub type GeometryBinding<'a> = hal::BufferBinding<'a, Buffer, u64>;

        /// Those that the other version lacks.
        pub const CHECKS_OVERRIDES: bool = true;
        pub const FEATURES: wgt::Features =
            wgt::Features::CORE_FEATURES_AND_LIMITS.union(wgt::Features::UNRESTRICTED_BYTES_PER_ROW);

        /// One that the common table lacks.
        pub fn vertex_format(format: wgt::VertexFormat) -> (Format, u8) {
            match format {
                wgt::VertexFormat::Snorm10_10_10_2 => (Format::Rgb10a2Snorm, 4),
                _ => not_offered("64-bit attributes"),
            }
        }

        /// `wgpu::Instance::from_hal` would take the flags from the build's profile.
        pub fn wrap_instance(instance: Instance) -> wgpu::Instance {
            let mut core = wgc::instance::Instance::from_hal_instance::<Api>("cpuraster".into(), instance);
            Arc::get_mut(&mut core).expect("it has just been made").flags = flags();
            wgpu::Instance::from_core(core)
        }

        pub fn created_buffer(memory: Arc<Memory>) -> CreatedBuffer {
            let size = memory.size();
            (Buffer(memory), size)
        }

        pub fn default_limits(storage_bindings: u32) -> wgt::Limits {
            wgt::Limits {
                max_storage_buffers_in_vertex_stage: storage_bindings,
                max_storage_buffers_in_fragment_stage: storage_bindings,
                max_storage_textures_in_vertex_stage: storage_bindings,
                max_storage_textures_in_fragment_stage: storage_bindings,
                ..wgt::Limits::defaults()
            }
        }

        pub fn capabilities(limits: wgt::Limits, alignments: hal::Alignments) -> hal::Capabilities {
            hal::Capabilities {
                limits,
                alignments,
                downlevel: Default::default(),
                cooperative_matrix_properties: Vec::new(),
                ray_tracing_invocation_reorder_mode: wgt::RayTracingInvocationReorderMode::None,
            }
        }

        pub fn bound_span(binding: &hal::BufferBinding<'_, Buffer, impl Copy + Into<u64>>) -> Span {
            binding.buffer().0.span(binding.offset..binding.offset + binding.size.into())
        }

        impl fmt::Debug for Buffer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl hal::ComputePipeline for ComputePipeline {
            fn get_subgroup_size(&self) -> Option<u32> {
                None
            }
        }
    }
}
