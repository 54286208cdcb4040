//! Writing files, pictures and tables.

mod file;
pub mod picture;
pub mod table;
mod text;

pub use self::file::{Output, OutputError};
pub use self::picture::{Encoding, PictureError};
pub use self::text::{in_thousands, printable, printable_lines};
