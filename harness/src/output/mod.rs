//! Writing files, pictures and tables.

mod file;
pub mod picture;
pub mod table;
mod text;

#[cfg(all(unix, feature = "cli"))]
pub use self::file::hold_writes;
pub use self::file::{OutputError, OutputFile};
pub use self::picture::{FileFormat, PictureError};
pub use self::text::{in_thousands, printable, printable_lines};
