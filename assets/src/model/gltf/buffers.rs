//! The bytes that a file holds or names: its buffers, their views, and its images.

use std::borrow::Cow;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index, Root};
use percent_encoding::percent_decode_str;

use super::lookup::{get, inside, span};
use super::meshopt::{self, CompressedView};
use crate::error::LoadError;
use crate::limits::GEOMETRY;
use crate::model::reader::Reader;
use crate::parallel;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub type Bytes<'a> = Cow<'a, [u8]>;

/// A buffer that only stands behind compressed views has no bytes.
pub struct Buffers<'a>(Vec<Option<Bytes<'a>>>);

impl<'a> Buffers<'a> {
    /// `blob` is a GLB's binary chunk.
    pub fn read(
        root: &Root,
        blob: Option<&'a [u8]>,
        reader: &mut Reader,
    ) -> Result<Self, LoadError> {
        let mut read = |index, buffer: &Buffer| {
            let (bytes, path) = match (&buffer.uri, blob) {
                _ if meshopt::is_fallback(buffer) => return Ok(None),
                (Some(uri), _) => fetch(uri, reader)?,
                (None, Some(blob)) if index == 0 => (blob.into(), PathBuf::new()),
                _ => return Ok(None),
            };
            let (found, wanted) = (bytes.len() as u64, buffer.byte_length.0);
            if found < wanted {
                let name = path.to_str().filter(|name| !name.is_empty()).unwrap_or("it");
                let message = format_args!("{name} is truncated: it has {found} bytes of {wanted}");
                return Err(LoadError::new("", message));
            }
            Ok(Some(bytes))
        };
        let buffers = root.buffers.iter().enumerate();
        let buffers = buffers.map(|(at, buffer)| read(at, buffer).map_err(inside("buffers", at)));
        buffers.collect::<Result<_, _>>().map(Self)
    }

    /// How many bytes they hold.
    pub fn size(&self) -> u64 {
        self.0.iter().flatten().map(|bytes| bytes.len() as u64).sum()
    }

    /// The bytes of each view, decompressed. A broken one is an error only if it is used.
    pub fn views(&self, root: &Root) -> Result<Vec<Result<Bytes<'_>, LoadError>>, LoadError> {
        let compressed: Vec<_> = root.buffer_views.iter().map(CompressedView::of).collect();
        let sizes = compressed.iter().flatten().flatten().map(CompressedView::decoded_size);
        let unpacked = sizes.fold(0, u64::saturating_add);
        GEOMETRY
            .check(unpacked, self.size())
            .map_err(|cause| LoadError::new("bufferViews", cause))?;
        let bytes = |(view, compressed): (&View, Result<Option<CompressedView>, _>)| {
            let Some(compressed) = compressed? else {
                let offset = view.byte_offset.unwrap_or_default().0;
                return self.span(root, view.buffer, offset, view.byte_length.0).map(Cow::from);
            };
            let CompressedView { buffer, byte_offset, byte_length, .. } = compressed;
            compressed.decode(self.span(root, buffer, byte_offset, byte_length)?).map(Cow::from)
        };
        Ok(parallel::map(root.buffer_views.iter().zip(compressed), bytes))
    }

    fn span(
        &self,
        root: &Root,
        index: Index<Buffer>,
        offset: u64,
        length: u64,
    ) -> Result<&[u8], LoadError> {
        get(&root.buffers, index, "buffer")?;
        let Some(bytes) = &self.0[index.value()] else {
            let cause = "has no `uri` and is not a GLB's binary chunk, or is only a fallback";
            return Err(LoadError::new("buffer", format_args!("buffer {index} {cause}")));
        };
        span(bytes, offset, length, "its buffer")
    }
}

/// Notes every image file as the model's own, whether or not it will be read.
pub fn note_images(root: &Root, reader: &Reader) {
    let uris = root.images.iter().filter_map(|image| image.uri.as_deref());
    uris.filter(|uri| scheme(uri).is_none()).for_each(|uri| reader.note(&path(uri)));
}

/// What `uri` holds or names, and the path if it is a file.
pub fn fetch(uri: &str, reader: &mut Reader) -> Result<(Bytes<'static>, PathBuf), LoadError> {
    match scheme(uri) {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
            let Some((_, encoded)) = rest.split_once(";base64,") else {
                return Err(LoadError::new("uri", "a data URI must be in base64"));
            };
            let broken =
                |error| LoadError::new("uri", format_args!("its base64 is broken: {error}"));
            Ok((BASE64.decode(encoded).map_err(broken)?.into(), PathBuf::new()))
        }
        Some(_) => {
            Err(LoadError::new("uri", format!("{uri:.200}: only local files are read, by path")))
        }
        None => {
            let bytes = reader.read(&path(uri)).map_err(|error| LoadError::new("uri", error))?;
            Ok((bytes, path(uri)))
        }
    }
}

/// The scheme of `uri`, and the rest. One letter is a drive.
fn scheme(uri: &str) -> Option<(&str, &str)> {
    uri.split_once(':').filter(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// A name that is not UTF-8 stays percent-encoded, which is how a folder knows it.
fn path(uri: &str) -> PathBuf {
    percent_decode_str(uri).decode_utf8().unwrap_or(uri.into()).replace('\\', "/").into()
}
