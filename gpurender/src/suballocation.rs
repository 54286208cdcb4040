//! Small buffers, packed into shared ones. wgpu takes time to drop a buffer in proportion to how many
//! there are, so a model with thousands of meshes and materials cannot have one for each.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use wgpu::BufferUsages;

use crate::GpuError;

const BLOCK_BYTES: u64 = 1 << 20;
/// More than this gets a buffer of its own.
const MAX_SHARED_BYTES: u64 = BLOCK_BYTES / 4;
const USAGE: BufferUsages = BufferUsages::VERTEX
    .union(BufferUsages::INDEX)
    .union(BufferUsages::UNIFORM)
    .union(BufferUsages::COPY_DST);

/// A part of a buffer, for vertices, indices or a uniform.
#[derive(Debug)]
pub(crate) struct Suballocation {
    buffer: wgpu::Buffer,
    range: Range<u64>,
}

/// Holds what is left of the buffer that is being filled.
#[derive(Debug, Default)]
pub(crate) struct Suballocator(Mutex<Option<Suballocation>>);

impl Suballocator {
    /// Uploads `bytes`, whose length is a multiple of 4. `create` makes a buffer with some contents.
    pub fn upload(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bytes: &[u8],
        create: impl FnOnce(&[u8], BufferUsages) -> Result<wgpu::Buffer, GpuError>,
    ) -> Result<Suballocation, GpuError> {
        let length = bytes.len() as u64;
        if length > MAX_SHARED_BYTES {
            return Ok(Suballocation { buffer: create(bytes, USAGE)?, range: 0..length });
        }
        let mut spare = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (buffer, Range { start, end }) = match spare.take() {
            Some(rest) if rest.range.start + length <= rest.range.end => (rest.buffer, rest.range),
            _ => (create(&vec![0; BLOCK_BYTES as usize], USAGE)?, 0..BLOCK_BYTES),
        };
        let alignment = device.limits().min_uniform_buffer_offset_alignment.into();
        let next = (start + length).next_multiple_of(alignment);
        *spare = Some(Suballocation { buffer: buffer.clone(), range: next..end });
        let allocation = Suballocation { buffer, range: start..start + length };
        allocation.write(queue, bytes);
        Ok(allocation)
    }
}

impl Suballocation {
    /// Replaces its contents with as many other `bytes`.
    pub fn write(&self, queue: &wgpu::Queue, bytes: &[u8]) {
        if !bytes.is_empty() {
            queue.write_buffer(&self.buffer, self.range.start, bytes);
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
