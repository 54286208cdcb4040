//! What a pass writes: its attachments, and its queries.

use std::ops::Range;

use texmath::glam::UVec2;

use super::types::{QuerySet, TextureView};
use super::wgpu::{hal, wgt};
use crate::command::{Target, Targets};
use crate::resource::{Span, View};

pub fn of_pass(desc: &hal::RenderPassDescriptor<QuerySet, TextureView>) -> Targets {
    let [depth, stencil] = desc.depth_stencil_attachment.as_ref().map_or([None, None], |it| {
        let (planes, (depth, stencil)) = (&it.target.view.0, it.clear_value);
        [
            planes.main.clone().map(|view| target(view, it.depth_ops, [depth.into(); 4])),
            planes
                .stencil
                .clone()
                .map(|view| target(view, it.stencil_ops, [(stencil as u8).into(); 4])),
        ]
    });
    Targets {
        size: UVec2::new(desc.extent.width, desc.extent.height),
        is_multisampled: desc.sample_count > 1,
        colors: desc.color_attachments.iter().map(|it| it.as_ref().map(color)).collect(),
        depth,
        stencil,
    }
}

fn color(attachment: &hal::ColorAttachment<TextureView>) -> Target {
    let (view, wgt::Color { r, g, b, a }) =
        (attachment.target.view.0.only(), attachment.clear_value);
    let view = attachment.depth_slice.map_or_else(|| view.clone(), |z| view.depth_slice(z));
    let resolve = attachment.resolve_target.as_ref().map(|it| it.view.0.only().clone());
    Target { resolve, ..target(view, attachment.ops, [r, g, b, a]) }
}

fn target(view: View, ops: hal::AttachmentOps, clear_value: [f64; 4]) -> Target {
    Target {
        view,
        clear: ops.contains(hal::AttachmentOps::LOAD_CLEAR).then_some(clear_value),
        store: ops.contains(hal::AttachmentOps::STORE),
        resolve: None,
    }
}

pub fn queries(set: &QuerySet, range: Range<u32>) -> Span {
    let offset = |index| u64::from(index) * hal::QUERY_SIZE;
    set.0.span(offset(range.start)..offset(range.end))
}

pub fn query(set: &QuerySet, index: u32) -> Span {
    queries(set, index..index + 1)
}

/// The queries for the start of a pass, and for its end.
pub fn timestamps(writes: &Option<hal::PassTimestampWrites<QuerySet>>) -> [Option<Span>; 2] {
    writes.as_ref().map_or([None, None], |it| {
        let indices = [it.beginning_of_pass_write_index, it.end_of_pass_write_index];
        indices.map(|index| Some(query(it.query_set, index?)))
    })
}
