//! What a draw or a dispatch gives its shaders.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::resource::{BindGroup, Resource, Slot, Span};

pub const MAX_BIND_GROUPS: usize = 8;
pub const MAX_IMMEDIATE_BYTES: usize = 256;
/// Where a shader can read the immediates as a buffer. No program has this group.
pub const IMMEDIATES_SLOT: Slot = [MAX_BIND_GROUPS as u32, 0];

type Immediates = [u32; MAX_IMMEDIATE_BYTES / size_of::<u32>()];

/// The resources that a pipeline uses, and the immediates.
pub struct Arguments {
    pub resources: Vec<(Slot, Resource)>,
    pub immediates: Immediates,
}

/// The bind groups that a pass has set, with their dynamic offsets, and its immediates.
pub(super) struct Binder {
    pub groups: [Option<(Arc<BindGroup>, Vec<u32>)>; MAX_BIND_GROUPS],
    pub immediates: Immediates,
}

impl Default for Binder {
    fn default() -> Self {
        Self { groups: Default::default(), immediates: [0; _] }
    }
}

impl Binder {
    /// For a pipeline that uses these `slots`. One that did not compile has none, and fails when it is run.
    pub fn arguments(&self, slots: Option<&BTreeSet<Slot>>) -> Arguments {
        let resources = slots.into_iter().flatten().filter_map(|&[group, binding]| {
            let (bind_group, dynamic_offsets) = self.groups.get(group as usize)?.as_ref()?;
            Some(([group, binding], bind_group.resource(binding, dynamic_offsets)?))
        });
        Arguments { resources: resources.collect(), immediates: self.immediates }
    }
}

impl Arguments {
    /// The bytes of each resource that a shader may change.
    pub fn writable(&self) -> impl Iterator<Item = Span> {
        self.resources.iter().filter_map(|(_, resource)| resource.writable())
    }

    /// Must follow each run of a shader with them.
    pub fn mark_written(&self) {
        for (_, resource) in &self.resources {
            if let Resource::WritableTexture(view) = resource {
                view.mark_written();
            }
        }
    }
}
