//! The verdict on one frame: each pixel alone, then what is left of the misfits, then the regions.

mod entry;
mod misfits;
mod pixels;
mod regions;
mod state;

pub use self::entry::judge;
