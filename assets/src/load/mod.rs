//! Loading: from a name or a path to a checked scene that is ready to draw.

mod build;
mod document;
mod loader;
mod search;
mod text;

pub use self::document::Document;
pub use self::loader::Loader;
pub use self::search::scenes_in;
pub use self::text::SceneText;
