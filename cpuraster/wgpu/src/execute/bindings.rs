//! From a command's arguments to a shader's bindings.

use std::iter::zip;

use cpuraster::wgsl::{Binding, Bindings};
use texmath::AnyTexture;

use crate::command::{Arguments, IMMEDIATES_SLOT};
use crate::resource::{OutOfMemory, Reading, Resource};

/// Arguments, with a hold on all of them that are only read.
///
/// It must be made before anything is lent for writing, since one level of a texture may be read while
/// another is written.
pub struct HeldArguments<'a> {
    arguments: &'a Arguments,
    holds: Vec<Hold<'a>>,
}

enum Hold<'a> {
    Buffer(Reading<'a>),
    Texture(AnyTexture),
    Nothing,
}

impl<'a> HeldArguments<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self, OutOfMemory> {
        let holds = arguments.resources.iter().map(|(_, resource)| match resource {
            Resource::Buffer(span) => Ok(Hold::Buffer(span.read())),
            Resource::Texture(view) => view.sampled().map(Hold::Texture),
            _ => Ok(Hold::Nothing),
        });
        Ok(Self { arguments, holds: holds.collect::<Result<_, _>>()? })
    }

    /// `writable` is asked for each resource that a shader may change, in order.
    pub fn bindings<'b>(
        &'b self,
        mut writable: impl FnMut(&Resource) -> Binding<'b>,
    ) -> Bindings<'b> {
        let (immediates, [group, binding]) = (&self.arguments.immediates[..], IMMEDIATES_SLOT);
        let mut bindings =
            Bindings::default().with_immediates(immediates).with(group, binding, immediates);
        for (([group, binding], resource), hold) in zip(&self.arguments.resources, &self.holds) {
            let contents = match (hold, resource) {
                (Hold::Buffer(bytes), _) => Binding::from(&bytes[..]),
                (Hold::Texture(texture), _) => texture.clone().into(),
                (Hold::Nothing, &Resource::Sampler(sampler)) => sampler.into(),
                (Hold::Nothing, _) => writable(resource),
            };
            bindings = bindings.with(*group, *binding, contents);
        }
        bindings
    }
}
