//! Running commands.

mod assembly;
mod attachments;
mod bindings;
mod compute;
mod copy;
mod fence;
mod loan;
mod loss;
mod queue;
mod render;

pub use self::fence::Fence;
pub use self::queue::Queue;
