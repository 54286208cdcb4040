//! Buffer views under `KHR_meshopt_compression`, or `EXT_meshopt_compression`, which it extends.

use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;

use super::lookup::extension;
use crate::error::LoadError;

const NAMES: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompressedView {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u32,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Whether `buffer` is only for readers that cannot decompress.
pub fn is_fallback(buffer: &Buffer) -> bool {
    let mut own = NAMES.iter().filter_map(|&name| buffer.extensions.as_ref()?.others.get(name));
    own.any(|extension| extension["fallback"] == true)
}

impl CompressedView {
    pub fn of(view: &View) -> Result<Option<Self>, LoadError> {
        let extensions = view.extensions.as_ref().map(|all| &all.others);
        NAMES.iter().find_map(|name| extension(extensions, name).transpose()).transpose()
    }

    pub fn decoded_size(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    pub fn decode(&self, stream: &[u8]) -> Result<Vec<u8>, LoadError> {
        let (count, stride) = (self.count as usize, self.byte_stride as usize);
        let decode = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer,
            Mode::Triangles => codec::decode_index_buffer,
            Mode::Indices => codec::decode_index_sequence,
        };
        let filter = match self.filter {
            Filter::None => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
            Filter::Octahedral => codec::decode_filter_oct,
            Filter::Quaternion => codec::decode_filter_quat,
            Filter::Exponential => codec::decode_filter_exp,
            Filter::Color => codec::decode_filter_color,
        };
        let broken =
            |error| LoadError::new("", format_args!("its meshopt data is broken: {error}"));
        let workspace = &mut Workspace::default();
        let mut bytes = decode(count, stride, stream, workspace).map_err(broken)?;
        filter(&mut bytes, count, stride, workspace).map_err(broken)?;
        Ok(bytes)
    }
}
