//! A render pass's attachments.

use texmath::glam::UVec2;

use super::types::{QuerySet, TextureView};
use super::wgpu::{hal, wgt};
use crate::command::{Target, Targets};
use crate::resource::View;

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
        (attachment.target.view.0.first(), attachment.clear_value);
    let view = attachment.depth_slice.map_or_else(|| view.clone(), |z| view.depth_slice(z));
    let resolve = attachment.resolve_target.as_ref().map(|it| it.view.0.first().clone());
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
