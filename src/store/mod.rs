//! A run on disk, and opening any SOURCE.
//!
//! A run is `run.yaml` and the parts that it lists. It appears whole or not at all, and a part is checked against
//! its checksum before it is decoded. Parts come in batches of whole units, so a question reads one at a time.

mod body;
mod column_reader;
mod column_writer;
mod decisions;
mod functions;
mod index;
mod intake;
mod kind_columns;
mod layout;
mod overwrite;
mod pages;
mod reader_lock;
mod sites;
mod source;
mod source_text;
mod staging;
mod stored;
mod writer;

pub(crate) use column_reader::is_decoding;
pub(crate) use intake::{Intake, Progress};
pub(crate) use layout::Attachment;
pub(crate) use overwrite::require_replaceable;
pub(crate) use source::Source;
pub(crate) use source_text::SourceFiles;
pub(crate) use stored::Stored;
pub(crate) use writer::Writer;
