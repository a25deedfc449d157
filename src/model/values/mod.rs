//! The plain values that answers are made of. Each owns its text, and serialises as `--format json` prints it.

mod counter;
mod decision;
mod function;
mod resolver;
mod site;

pub use counter::Counter;
pub(crate) use decision::Argument;
pub use decision::Decision;
pub use function::Function;
pub(crate) use resolver::{Histories, Listing, Resolver};
pub use site::Site;
pub(crate) use site::SiteInfo;
