//! What stands for the presenter without the feature `softbuffer`. It cannot be made.

use std::convert::Infallible;

use super::handles::Handles;
use crate::resource::Texture;

pub enum Presenter {}

impl Presenter {
    pub fn new(_: Handles) -> Result<Self, &'static str> {
        Err("turn on the feature `softbuffer` of `cpuraster-wgpu`")
    }

    pub fn present(&mut self, _: &Texture) -> Result<(), Infallible> {
        match *self {}
    }
}
