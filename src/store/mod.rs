//! A run on disk, and opening any SOURCE.
//!
//! A run is `run.yaml` and the parts that it lists. It appears whole or not at all, and a part is checked against
//! its checksum before it is decoded. Parts come in batches of whole units, so a question reads one at a time.

#[cfg(feature = "cli")]
mod body;
#[cfg(feature = "cli")]
mod column_reader;
#[cfg(feature = "cli")]
mod column_writer;
#[cfg(feature = "cli")]
mod decisions;
#[cfg(feature = "cli")]
mod dictionary;
#[cfg(feature = "cli")]
mod format_1;
#[cfg(feature = "cli")]
mod format_2;
#[cfg(feature = "cli")]
mod functions;
#[cfg(feature = "cli")]
mod index;
#[cfg(feature = "cli")]
mod intake;
#[cfg(feature = "cli")]
mod kind_columns;
#[cfg(feature = "cli")]
mod layout;
#[cfg(feature = "cli")]
mod overwrite;
#[cfg(feature = "cli")]
mod pages;
#[cfg(feature = "cli")]
mod question;
#[cfg(feature = "cli")]
mod reader_lock;
#[cfg(feature = "cli")]
mod sites;
#[cfg(feature = "cli")]
mod source;
#[cfg(feature = "cli")]
mod source_text;
#[cfg(feature = "cli")]
mod staging;
#[cfg(feature = "cli")]
mod stored;
#[cfg(feature = "cli")]
mod summary;
#[cfg(feature = "cli")]
mod tallies;
#[cfg(feature = "cli")]
mod writer;

#[cfg(feature = "cli")]
pub(crate) use column_reader::is_decoding;
#[cfg(feature = "cli")]
pub(crate) use intake::{Intake, Progress, SharedProgress};
#[cfg(feature = "cli")]
pub(crate) use layout::Attachment;
#[cfg(feature = "cli")]
pub(crate) use overwrite::require_replaceable;
#[cfg(feature = "cli")]
pub(crate) use source_text::SourceFiles;
#[cfg(feature = "cli")]
pub(crate) use stored::Stored;
#[cfg(feature = "cli")]
pub(crate) use writer::Writer;
#[cfg(feature = "cli")]
pub(crate) use {question::Question, source::Source, summary::Summary};

mod replace;
mod snapshot;

pub(crate) use replace::replace_file;
