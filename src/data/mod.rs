//! The plain types of a run. A `Catalog` holds what a run has once: compilers, units, kinds and counters. A
//! `Batch` holds the decisions, sites and functions of some units.
//!
//! An embedder needs only the `manifest`. All else comes with the command line.

pub(crate) mod distribution;
pub(crate) mod error;
pub(crate) mod kind;
pub(crate) mod manifest;
pub(crate) mod origin;
pub(crate) mod yaml;

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod catalog;
#[cfg(feature = "cli")]
mod filter;
#[cfg(feature = "cli")]
mod from_registry;
#[cfg(feature = "cli")]
pub(crate) mod function;
#[cfg(feature = "cli")]
mod ids;
#[cfg(feature = "cli")]
pub(crate) mod listing;
#[cfg(feature = "cli")]
mod lists;
#[cfg(feature = "cli")]
pub(crate) mod measure;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod row;
#[cfg(feature = "cli")]
mod site;
#[cfg(feature = "cli")]
mod strings;
#[cfg(feature = "cli")]
pub(crate) mod tally;
#[cfg(feature = "cli")]
mod tallying;
#[cfg(feature = "cli")]
pub(crate) mod time;
#[cfg(feature = "cli")]
mod to_manifest;
#[cfg(feature = "cli")]
pub(crate) mod touched;
#[cfg(feature = "cli")]
mod warnings;

pub use error::FileError;
#[cfg(feature = "cli")]
pub(crate) use {
    batch::Batch,
    catalog::Catalog,
    filter::{Filter, Matcher, Spellings},
    function::Function,
    ids::{KindId, OriginId, UnitId},
    kind::Kind,
    lists::Json,
    manifest::{FORMAT_KEY, Manifest, Part, Table},
    merge::Renaming,
    origin::{Family, Origin, Role, Roles, Unit},
    row::{Row, SiteKey},
    site::{History, Reach, Share, Site, SiteId, Verdict, standing},
    strings::{Arg, Args, Chain, Copier, Place, Step, Strings, Sym, Value},
    warnings::Warnings,
};
