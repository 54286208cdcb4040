//! All that a pass writes: its targets, and the storage of its fragment stages.

use cpuraster::wgsl::PassStorage;
use cpuraster::{Attachment, Attachments};
use texmath::glam::Vec4;
use texmath::{Format, SampleType};

use super::loan::lend;
use crate::command::{RenderPass, Target};
use crate::resource::{Resource, Span};

/// Where some draws are among those of their pass.
#[derive(Clone, Copy)]
pub struct Part {
    pub is_first: bool,
    pub is_last: bool,
}

pub struct Outputs<'a> {
    pass: &'a RenderPass,
    /// The colours, the depth and the stencil, each with whether the pass can change it.
    targets: Vec<Option<(&'a Target, bool)>>,
    /// In order, and apart. Draws that bind overlapping bytes share one.
    storage: Vec<Span>,
}

impl<'a> Outputs<'a> {
    pub fn new(pass: &'a RenderPass) -> Self {
        let states = || pass.draws.iter().map(|draw| &draw.inputs.pipeline.state);
        let writes_depth = states().any(|state| state.depth_write);
        let writes_stencil =
            states().any(|state| state.stencil.is_some_and(|it| it.write_mask != 0));
        let colors = pass.targets.colors.iter().map(|color| (color, !pass.draws.is_empty()));
        let targets = colors
            .chain([(&pass.targets.depth, writes_depth), (&pass.targets.stencil, writes_stencil)])
            .map(|(target, is_drawn)| {
                target.as_ref().map(|it| (it, is_drawn || it.clear.is_some()))
            });

        let mut storage: Vec<_> =
            pass.draws.iter().flat_map(|draw| draw.inputs.arguments.writable()).collect();
        storage.sort_by_key(Span::address);
        storage.dedup_by(|next, kept| {
            let overlaps = next.shares_memory(kept) && next.bytes.start < kept.bytes.end;
            if overlaps {
                kept.bytes.end = kept.bytes.end.max(next.bytes.end);
            }
            overlaps
        });
        Self { pass, targets: targets.collect(), storage }
    }

    /// Where a writable `resource` of one of the draws is among the attachments.
    pub fn locate(&self, resource: &Resource) -> PassStorage {
        let span = resource.writable().expect("only what is writable is looked for");
        let index = self.storage.partition_point(|it| it.address() <= span.address()) - 1;
        let start = span.bytes.start - self.storage[index].bytes.start;
        let texture = match resource {
            Resource::WritableTexture(view) => Some((view.format(), view.size())),
            _ => None,
        };
        PassStorage { index, bytes: start..start + span.bytes.len(), texture }
    }

    /// Calls `draw` with the attachments for one `part` of the pass.
    pub fn attach<T>(&self, part: Part, draw: impl FnOnce(Attachments) -> T) -> T {
        let targets = self.targets.iter().flatten();
        let views = targets.flat_map(|(it, _)| [Some(&it.view), it.resolve.as_ref()]).flatten();
        let spans: Vec<_> = views.map(|view| view.span()).chain(self.storage.clone()).collect();
        lend(&spans, |lent| {
            let mut lent = lent.into_iter();
            let mut next = || lent.next().expect("each view has been lent");
            // They are taken in the order in which they were lent.
            let mut attachment = |target: &Option<(&Target, bool)>| {
                let (target, is_changed) = (*target)?;
                let (format, bytes) = (target.view.format(), next());
                let resolve = target.resolve.as_ref().map(|_| next());
                Some(Attachment {
                    format,
                    bytes,
                    clear: target.clear.filter(|_| part.is_first).map(|it| clear_value(format, it)),
                    store: is_changed && (target.store || !part.is_last),
                    resolve: resolve.filter(|_| part.is_last),
                })
            };
            let (colors, others) =
                self.targets.split_last_chunk().expect("it ends with depth and stencil");
            let colors = colors.iter().map(&mut attachment).collect();
            let [depth, stencil] = others.each_ref().map(attachment);
            let (size, multisample) = (self.pass.targets.size, self.pass.targets.is_multisampled);
            draw(Attachments { size, multisample, colors, depth, stencil, storage: lent.collect() })
        })
    }

    /// Must follow the last part. A depth buffer that was only tested need not be converted for sampling again.
    pub fn mark_written(&self) {
        for &(target, is_changed) in self.targets.iter().flatten() {
            let views = [is_changed.then_some(&target.view), target.resolve.as_ref()];
            views.into_iter().flatten().for_each(|view| view.mark_written());
        }
        self.pass.draws.iter().for_each(|draw| draw.inputs.arguments.mark_written());
    }
}

/// The rasterizer takes integers as their bits.
fn clear_value(format: Format, value: [f64; 4]) -> Vec4 {
    Vec4::from_array(value.map(|channel| match format.sample_type() {
        SampleType::Uint => f32::from_bits(channel as u32),
        SampleType::Sint => f32::from_bits((channel as i32).cast_unsigned()),
        SampleType::Float | SampleType::Depth => channel as f32,
    }))
}
