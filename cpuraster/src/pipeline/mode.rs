//! What a draw does to a sample that it covers.

use texmath::raster::ColorState;

use super::depth::DepthMapping;
use super::targets::Targets;
use crate::{Draw, State};

#[derive(Clone, Copy, PartialEq)]
pub struct Mode {
    pub state: State,
    pub mapping: Option<DepthMapping>,
    /// The tests wait for the shader.
    pub tests_late: bool,
    /// The shader's results matter. In a pass with only depth they seldom do.
    pub shades: bool,
    /// Nothing shows of what was drawn there before, so that need not be shaded.
    pub hides: bool,
    /// Lanes outside the scissor, or past the frame's edge, must be left out.
    pub is_bounded: bool,
    pub is_counted: bool,
}

impl Mode {
    pub fn new(draw: &Draw, targets: &Targets, is_counted: bool) -> Self {
        let tests_late = draw.needs.tests_late();
        let colors = || targets.color_slots().map(|slot| draw.pipeline.targets[slot]);
        Self {
            state: draw.state,
            mapping: DepthMapping::new(draw, targets.depth_format()),
            tests_late,
            shades: tests_late || colors().any(|color| color.write_mask != 0),
            hides: !tests_late && colors().all(|color| color == ColorState::REPLACE),
            is_bounded: is_counted || draw.needs.extras.storage,
            is_counted,
        }
    }
}
