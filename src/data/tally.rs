//! The part of a counter, a timer or a histogram that is of one unit or function, and that no decision accounts for.

use super::ids::{KindId, UnitId};
use super::strings::Sym;
use crate::Distribution;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) unit: UnitId,
    pub(crate) function: Sym,
    pub(crate) value: Tallied,
}

#[derive(Clone, Debug)]
pub(crate) enum Tallied {
    Count(KindId, u64),
    Samples(Box<Distribution>),
}
