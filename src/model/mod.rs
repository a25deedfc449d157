//! Runs, as read-only views: open any source, go through its counters, decisions, sites and functions, and
//! diff it against another.
//!
//! A compiler's own test can assert what it decided:
//!
//! ```
//! use optstat::model::{Filter, Run};
//! use optstat::{Reason, Scope};
//!
//! optstat::reasons! {
//!     pub enum Inline in "inline" {
//!         Inlined: accepted,
//!         TooLarge: rejected(TooCostly),
//!     }
//! }
//! # fn compile(_: &str) {
//! #     Inline::TooLarge.record(|decision| { decision.function("main").callee("square").at("a.src", 7, 3); });
//! #     Inline::Inlined.record(|decision| { decision.function("main").callee("square").at("a.src", 7, 3); });
//! # }
//!
//! let scope = Scope::collecting();
//! scope.enter(|| compile("a.src"));
//!
//! let calls = Run::of_scope(&scope)?.sites(&Filter::new().function("main").callee("square"))?;
//! assert!(calls[0].is_accepted(), "{}", calls[0]);
//! assert_eq!(calls[0].history().count(), 2);
//! # Ok::<(), optstat::model::Error>(())
//! ```

pub(crate) mod assembly;
pub(crate) mod decisions;
pub(crate) mod diff;
pub(crate) mod distributions;
mod error;
mod filter;
pub(crate) mod functions;
pub(crate) mod group;
mod handle;
pub(crate) mod kinds;
pub(crate) mod measure;
pub(crate) mod near_misses;
pub(crate) mod patch;
pub(crate) mod report;
pub(crate) mod rules;
mod run;
pub(crate) mod sites;
pub(crate) mod spelling;
pub(crate) mod tabulate;
pub(crate) mod target;
pub(crate) mod trend;
mod values;
pub(crate) mod view;
pub(crate) mod why;
pub(crate) mod written;

pub use diff::changes::Change;
pub use diff::public::{Diff, MeasureChange, SiteChange};
pub use error::Error;
pub(crate) use error::QueryError;
pub use filter::Filter;
pub(crate) use handle::{Handle, Opening};
pub use rules::Finding;
pub use run::Run;
pub(crate) use values::{Argument, Histories, Listing, Resolver, SiteInfo};
pub use values::{Counter, Decision, Function, Site};
pub(crate) use view::View;
