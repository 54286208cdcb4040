//! Mistakes that move the whole frame.

use texmath::glam::Vec2;

use super::search::{Mistake, Search};
use crate::render::projection;

/// Half a pixel and a whole one in each direction.
macro_rules! shifts {
    ($($way:literal: $x:literal, $y:literal;)*) => {
        &[
            $((concat!("is half a pixel off, ", $way), [$x / 2.0, $y / 2.0]),)*
            $((concat!("is one pixel off, ", $way), [$x, $y]),)*
        ]
    };
}

const SHIFTS: &[(&str, [f32; 2])] = shifts! {
    "to the right and down": 1.0, 1.0;
    "to the left and up": -1.0, -1.0;
    "to the right and up": 1.0, -1.0;
    "to the left and down": -1.0, 1.0;
    "to the right": 1.0, 0.0;
    "to the left": -1.0, 0.0;
    "downward": 0.0, 1.0;
    "upward": 0.0, -1.0;
};

pub fn try_shifts(search: &mut Search) {
    for &(words, by) in SHIFTS {
        let mut list = search.shot.draw_list();
        projection::shift(&mut list, Vec2::from(by));
        let frame = search.draw(search.shot.scene(), &list);
        search.consider(Mistake::called(words), frame);
    }
}
