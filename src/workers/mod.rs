//! One data worker serves requests; a pool of compute workers runs the stages of its jobs.
//! The page only carries messages between them.

mod capacity;
mod handle;
mod inside;
mod link;
mod message;
mod pool;

pub use inside::serve;
pub use link::{Event, Link, Ticket};
pub use pool::Progress;
