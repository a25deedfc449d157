//! What a run is: who decided, about which units, how often, each decision, the sites that those are about,
//! and the functions that came out.
//!
//! The `manifest` is all that an embedder needs. The tables come with the command line.

pub(crate) mod distribution;
pub(crate) mod error;
pub(crate) mod kind;
pub(crate) mod manifest;
pub(crate) mod origin;
pub(crate) mod yaml;

#[cfg(feature = "cli")]
mod filter;
#[cfg(feature = "cli")]
mod from_registry;
#[cfg(feature = "cli")]
pub(crate) mod function;
#[cfg(feature = "cli")]
mod ids;
#[cfg(feature = "cli")]
mod lists;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod needs;
#[cfg(feature = "cli")]
mod row;
#[cfg(feature = "cli")]
mod site;
#[cfg(feature = "cli")]
mod strings;
#[cfg(feature = "cli")]
mod table;
#[cfg(feature = "cli")]
mod to_manifest;

pub use error::FileError;

#[cfg(feature = "cli")]
pub(crate) use {
    filter::{Filter, Matcher, Spellings, Touched},
    function::Function,
    ids::{KindId, OriginId, UnitId},
    kind::Kind,
    lists::Json,
    manifest::{FORMAT_KEY, Manifest, Part, Table},
    merge::Renaming,
    needs::{Detail, Needs, Rows},
    origin::{Family, Origin, Role, Unit},
    row::{Row, SiteKey},
    site::{Share, Site, SiteId},
    strings::{Arg, Args, Chain, Copier, Place, Step, Strings, Sym, Value},
    table::Run,
};
