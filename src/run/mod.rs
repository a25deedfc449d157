//! What a run is: who decided, about which units, how often, and each decision itself.
//!
//! The `manifest` is all that an embedder needs. The table of decisions comes with the command line.

mod error;
mod manifest;
mod origin;
mod replace;
mod snapshot;
pub(crate) mod yaml;

#[cfg(feature = "cli")]
mod filter;
#[cfg(feature = "cli")]
mod from_passes;
#[cfg(feature = "cli")]
mod header;
#[cfg(feature = "cli")]
mod row;
#[cfg(feature = "cli")]
pub(crate) mod symbol;
#[cfg(feature = "cli")]
mod table;

pub use error::FileError;
pub(crate) use replace::replace_file;

#[cfg(feature = "cli")]
pub(crate) use {
    filter::{Filter, Matcher, Needs, Pattern, Rows},
    manifest::{FORMAT_KEY, Manifest, Part},
    origin::{Family, Origin, Role, Unit},
    row::{Arg, Place, Row, Step, Strings, Sym},
    table::{Class, ClassId, OriginId, Run, UnitId},
};
