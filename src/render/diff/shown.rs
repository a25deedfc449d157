//! A diff, with all that its formats show.

use super::news::Layout;
use crate::model::Histories;
use crate::model::diff::gate::Breach;
use crate::model::diff::{Both, Diff};

pub(crate) struct Shown<'d> {
    pub(crate) diff: &'d Diff,
    /// Only JSON shows them.
    pub(crate) histories: Both<Histories>,
    pub(crate) breaches: &'d [Breach<'d>],
    /// The breaches in words.
    pub(crate) failures: &'d [String],
    pub(crate) layout: Layout,
    /// CSV holds one table: the sites, or else the counters.
    pub(crate) is_of_sites: bool,
}
