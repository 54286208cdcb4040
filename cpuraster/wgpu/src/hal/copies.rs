//! wgpu's copies as commands.

use std::sync::Arc;

use texmath::glam::UVec3;

use super::types::{Buffer, Texture};
use super::wgpu::hal;
use crate::command::{Command, Texels};
use crate::resource;

pub fn between_buffers(from: &Buffer, to: &Buffer, copy: hal::BufferCopy) -> Command {
    let span = |buffer: &Buffer, offset| buffer.0.span(offset..offset + copy.size.get());
    Command::CopyBytes { from: span(from, copy.src_offset), to: span(to, copy.dst_offset) }
}

/// One for each plane that is copied.
pub fn between_textures(
    from: &Texture,
    to: &Texture,
    copy: hal::TextureCopy,
) -> impl Iterator<Item = Command> {
    let (from, to) = (from.0.select(copy.src_base.aspect), to.0.select(copy.dst_base.aspect));
    let planes = [from.main.zip(to.main), from.stencil.zip(to.stencil)];
    planes.into_iter().flatten().map(move |(from, to)| Command::CopyTexels {
        from: in_texture(from, &copy.src_base),
        to: in_texture(to, &copy.dst_base),
        format: from.format,
        size: size(from, copy.size),
    })
}

pub fn to_texture(buffer: &Buffer, texture: &Texture, copy: &hal::BufferTextureCopy) -> Command {
    with_buffer(buffer, texture, copy, |buffer, texture| [buffer, texture])
}

pub fn to_buffer(texture: &Texture, buffer: &Buffer, copy: &hal::BufferTextureCopy) -> Command {
    with_buffer(buffer, texture, copy, |buffer, texture| [texture, buffer])
}

/// `order` puts the source first, of the buffer's end and the texture's.
fn with_buffer(
    buffer: &Buffer,
    texture: &Texture,
    copy: &hal::BufferTextureCopy,
    order: fn(Texels, Texels) -> [Texels; 2],
) -> Command {
    let plane = *texture.0.select(copy.texture_base.aspect).first();
    let (format, size, layout) = (plane.format, size(plane, copy.size), copy.buffer_layout);
    let row = layout.bytes_per_row.map_or(format.row_bytes(size.x), |bytes| bytes as usize);
    let rows = layout.rows_per_image.map_or(format.row_count(size.with_z(1)), |rows| rows as usize);
    let (memory, offset) = (buffer.0.clone(), layout.offset as usize);
    let in_buffer = Texels::Buffer { memory, offset, pitches: [row, row.saturating_mul(rows)] };
    let [from, to] = order(in_buffer, in_texture(plane, &copy.texture_base));
    Command::CopyTexels { from, to, format, size }
}

fn in_texture(texture: &Arc<resource::Texture>, base: &hal::TextureCopyBase) -> Texels {
    let slice = base.origin.z + base.array_layer * texture.extent.samples;
    let origin = UVec3::new(base.origin.x, base.origin.y, slice);
    Texels::Texture { texture: texture.clone(), level: base.mip_level, origin }
}

fn size(texture: &resource::Texture, extent: hal::CopyExtent) -> UVec3 {
    UVec3::new(extent.width, extent.height, extent.depth * texture.extent.samples)
}
