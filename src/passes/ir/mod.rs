//! LLVM IR as text, read without loss.
//!
//! A module borrows its source. An instruction is its own text with the places of its operands
//! marked, so whatever the passes do not model is carried along, and a function that no pass edited
//! is printed from the source byte for byte. The reader checks syntax, references and the types of
//! operands. It does not check dominance.

mod attributes;
mod body;
mod constant;
mod data_layout;
mod error;
mod function;
mod ids;
mod inst;
mod intern;
mod layout;
mod metadata;
mod module;
mod name;
mod names;
mod print;
mod prof;
mod read;
mod source;
mod types;
mod value;

pub(crate) use attributes::{Attributes, AttributesId, ParamFlags};
pub(crate) use body::Body;
pub(crate) use constant::Constant;
pub use error::IrError;
pub(crate) use function::{Function, Linkage};
pub(crate) use ids::{BlockId, ConstantId, GlobalId, InstId, index_type};
pub(crate) use inst::{Flags, HOLE, Inst, Opcode, Operand, Predicate};
pub(crate) use metadata::{Attachments, MetaId, Metadata};
pub(crate) use module::{GlobalKind, Module};
pub(crate) use name::Name;
pub(crate) use names::Names;
#[cfg(feature = "cli")]
pub(crate) use prof::ProfileCount;
pub(crate) use source::Source;
pub(crate) use types::{Type, TypeId};
pub(crate) use value::Value;
