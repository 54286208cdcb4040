//! Fetching buffers and queries from the GPU.

use wgpu::BufferUsages;

use crate::{Gpu, GpuError};

impl Gpu {
    /// The `size` bytes that `copy` puts in a buffer, once all submitted work is done.
    pub(crate) fn read_back<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        // A failure to map is reported by `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        Ok(read(&buffer.get_mapped_range(..).map_err(GpuError::device)?))
    }

    pub(crate) fn read_buffer(&self, source: &wgpu::Buffer) -> Result<Vec<u8>, GpuError> {
        self.read_back(
            source.size(),
            |encoder, buffer| encoder.copy_buffer_to_buffer(source, 0, buffer, 0, None),
            <[u8]>::to_vec,
        )
    }

    pub(crate) fn occlusion_queries(&self, count: usize) -> Result<wgpu::QuerySet, GpuError> {
        let limit = wgpu::QUERY_SET_MAX_QUERIES.into();
        GpuError::check_limit("the number of fragments at the pixel", count as u64, limit)?;
        Ok(self.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Occlusion,
            count: count as u32,
        }))
    }

    /// The results of the first `count` queries.
    pub(crate) fn read_queries(
        &self,
        queries: &wgpu::QuerySet,
        count: usize,
    ) -> Result<Vec<u64>, GpuError> {
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let results = self.buffer(&vec![0_u64; count.max(1)], usage)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(queries, 0..count as u32, &results, 0);
        self.queue.submit([encoder.finish()]);
        Ok(bytemuck::pod_collect_to_vec(&self.read_buffer(&results)?))
    }
}
