//! What of a site stays the same from one run to another, as numbers that both runs share.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Both, is_across_compilers};
use crate::Outcome;
use crate::query::names;
use crate::query::site::Site;
use crate::run::{Class, Family, Role, Run, Step, Sym, symbol};

/// Sites with different keys are different sites.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GroupKey {
    /// The unit and the file.
    pub(super) text: (usize, usize),
    subject: usize,
    function: usize,
    callee: usize,
    chain: usize,
}

pub(super) struct Item<'r> {
    pub(super) site: Site<'r>,
    pub(super) line: u32,
    pub(super) column: u32,
    /// Equal where nothing but figures would change.
    pub(super) verdict: usize,
    /// The exact symbols and region, which tell apart the instances of a generic function.
    pub(super) identity: [&'r str; 3],
    pub(super) is_ambiguous: bool,
}

pub(super) struct Namer<'r> {
    runs: Both<&'r Run>,
    is_across: bool,
    /// By class: its subject and its verdict.
    classes: Both<Vec<[usize; 2]>>,
    names: IndexSet<Cow<'r, str>, FxBuildHasher>,
    known: Both<FxHashMap<(Sym, Way), usize>>,
}

/// How a string is made comparable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    File,
    Stable,
    Bare,
    Chain,
}

impl<'r> Namer<'r> {
    pub(super) fn new(runs: Both<&'r Run>) -> Self {
        let (is_across, mut names) = (is_across_compilers(&runs), IndexSet::default());
        let classes = runs.map(|run| {
            let texts = run.counters.keys().map(|class| subject_and_verdict(run, class, is_across));
            texts.map(|both| both.map(|text| names.insert_full(text.into()).0)).collect()
        });
        Self { runs, is_across, classes, names, known: Default::default() }
    }

    pub(super) fn describe(&mut self, side: usize, unit: usize, site: Site<'r>) -> (GroupKey, Item<'r>) {
        let (run, row) = (self.runs[side], site.verdict);
        let [subject, verdict] = self.classes[side][row.class.index()];
        let symbols = if self.is_across { Way::Bare } else { Way::Stable };
        // Only our passes give every decision its chain.
        let has_chains = run.origin_of(row).family == Family::Registry && !self.is_across;
        let key = GroupKey {
            text: (unit, self.number(side, row.site.file, Way::File)),
            subject,
            function: self.number(side, row.function, symbols),
            callee: self.number(side, row.site_callee(), symbols),
            chain: self.number(side, if has_chains { row.chain } else { Sym::NONE }, Way::Chain),
        };
        let identity = [row.function, row.site_callee(), row.region].map(|sym| &run.strings[sym]);
        (
            key,
            Item {
                site,
                line: row.site.line,
                column: row.site.column,
                verdict,
                identity,
                is_ambiguous: false,
            },
        )
    }

    /// `key`, without the functions' parameters and template arguments.
    pub(super) fn loosen(&mut self, side: usize, key: &GroupKey, item: &Item) -> GroupKey {
        let row = item.site.verdict;
        let [function, callee] =
            [row.function, row.site_callee()].map(|sym| self.number(side, sym, Way::Bare));
        GroupKey { function, callee, ..*key }
    }

    fn number(&mut self, side: usize, sym: Sym, way: Way) -> usize {
        let strings = &self.runs[side].strings;
        *self.known[side].entry((sym, way)).or_insert_with(|| {
            let name = match way {
                Way::File => symbol::base_name(&strings[sym]).into(),
                Way::Stable => symbol::stable(&strings[sym]),
                Way::Bare => symbol::bare(&strings[sym]).into(),
                Way::Chain => {
                    let steps: Vec<Step> = strings.list(sym);
                    steps
                        .iter()
                        .map(|step| symbol::stable(&step.function))
                        .collect::<Vec<_>>()
                        .join("\n")
                        .into()
                }
            };
            self.names.insert_full(name).0
        })
    }
}

fn subject_and_verdict(run: &Run, class: &Class, is_across: bool) -> [String; 2] {
    let family = run[class.origin].family;
    let kind = names::present_name(family, &class.pass, &class.kind);
    let (subject, reason) = match is_across {
        true => (class.topic.clone(), class.category.to_string()),
        false if class.role == Role::Verdict => {
            (format!("{family} {}", class.topic), format!("{kind} {:?}", class.detail))
        }
        false => (format!("{family} {} {kind}", class.topic), kind.to_owned()),
    };
    [subject, if class.outcome == Outcome::Accepted { String::new() } else { reason }]
}
