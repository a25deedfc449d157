//! One decision as a small `Copy` value. Its text lives once, in the run's `Strings`.

use super::ids::{KindId, UnitId};
use super::strings::{Args, Chain, Copier, Place, Sym};

/// A decision. Equal rows are stored once, with a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub(crate) unit: UnitId,
    pub(crate) kind: KindId,
    /// Symbols as the compiler wrote them.
    pub(crate) function: Sym,
    pub(crate) callee: Sym,
    /// Where the compiler put the remark.
    pub(crate) at: Place,
    pub(crate) site: SiteKey,
    pub(crate) chain: Chain,
    pub(crate) message: Sym,
    pub(crate) args: Args,
    pub(crate) hotness: Option<u64>,
}

/// Which site a decision is about, in the words of whoever decided. Decisions of one topic and unit with equal
/// keys are attempts at one site. Suffixes of clones, such as `.isra.0`, do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SiteKey {
    pub(crate) function: Sym,
    /// Only a call has one. A region that a call spoils is still that region.
    pub(crate) callee: Sym,
    /// The call or loop. A loop's reason may be reported at an instruction inside.
    pub(crate) at: Place,
    /// `entry => exit`, which tells apart the regions at one place.
    pub(crate) region: Sym,
    /// The source names of the chain, from a compiler that gives a chain with every attempt.
    pub(crate) via: Sym,
    /// Tells apart sites that share all the rest, as the calls of one macro do.
    pub(crate) number: u32,
}

impl Row {
    /// A decision about the site that it names itself.
    pub(crate) fn new(unit: UnitId, kind: KindId, function: Sym, callee: Sym, at: Place) -> Self {
        let site = SiteKey { function, callee, at, ..SiteKey::default() };
        let (chain, message, args, hotness) = Default::default();
        Self { unit, kind, function, callee, at, site, chain, message, args, hotness }
    }

    pub(crate) fn copied(&self, copier: &mut Copier) -> Self {
        Self {
            function: copier.sym(self.function),
            callee: copier.sym(self.callee),
            at: copier.place(self.at),
            site: self.site.copied(copier),
            chain: copier.chain(self.chain),
            message: copier.sym(self.message),
            args: copier.args(self.args),
            ..*self
        }
    }
}

impl SiteKey {
    pub(crate) fn is_call(&self) -> bool {
        self.callee != Sym::NONE
    }

    pub(super) fn copied(&self, copier: &mut Copier) -> Self {
        let [function, callee, region, via] =
            [self.function, self.callee, self.region, self.via].map(|sym| copier.sym(sym));
        Self { function, callee, at: copier.place(self.at), region, via, number: self.number }
    }
}
