//! What a material's names can refer to.

use texmath::{Sampler, ViewDimension};

use crate::light::LightEntry;
use crate::table::Named;

/// The textures, samplers and lights that a scene file declares.
pub struct Declared<'a> {
    pub textures: Named<ViewDimension>,
    pub samplers: &'a Named<Sampler>,
    pub lights: &'a Named<LightEntry>,
}
