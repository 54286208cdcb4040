//! Small buffers, packed into shared ones. wgpu takes time to drop a buffer in proportion to how many
//! there are, so a model with thousands of meshes and materials cannot have one for each.

use std::ops::Range;

use wgpu::BufferUsages;

use crate::{Gpu, GpuError};

const BLOCK_BYTES: u64 = 1 << 20;
/// More than this gets a buffer of its own.
const MOST_SHARED: u64 = BLOCK_BYTES / 4;
const USAGE: BufferUsages = BufferUsages::VERTEX
    .union(BufferUsages::INDEX)
    .union(BufferUsages::UNIFORM)
    .union(BufferUsages::COPY_DST);

/// A part of a buffer, for vertices, indices or a uniform.
#[derive(Debug)]
pub(crate) struct Span {
    buffer: wgpu::Buffer,
    range: Range<u64>,
}

impl Span {
    /// Uploads `bytes`, whose length is a multiple of 4.
    pub fn new(gpu: &Gpu, bytes: &[u8]) -> Result<Self, GpuError> {
        let length = bytes.len() as u64;
        if length > MOST_SHARED {
            return Ok(Self { buffer: gpu.buffer(bytes, USAGE)?, range: 0..length });
        }
        let mut spare = gpu.spare.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let Self { buffer, range: Range { start, end } } = match spare.take() {
            Some(rest) if rest.range.start + length <= rest.range.end => rest,
            _ => Self {
                buffer: gpu.buffer(&vec![0_u8; BLOCK_BYTES as usize], USAGE)?,
                range: 0..BLOCK_BYTES,
            },
        };
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment.into();
        let next = (start + length).next_multiple_of(alignment);
        *spare = Some(Self { buffer: buffer.clone(), range: next..end });
        let span = Self { buffer, range: start..start + length };
        span.write(gpu, bytes);
        Ok(span)
    }

    /// Replaces its contents with as many other `bytes`.
    pub fn write(&self, gpu: &Gpu, bytes: &[u8]) {
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, self.range.start, bytes);
        }
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.range.clone())
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(self.range.end - self.range.start);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: self.range.start,
            size,
        })
    }
}
