//! What a command shows of a run: the user's filter, less what few can act on. What is hidden is counted.

use super::{Handle, QueryError, spelling};
use crate::data::{Batch, Catalog, Filter, Kind, KindId, Matcher, Role, Roles, Row, Site, SiteKey, Verdict};
use crate::sites::SystemHeaders;
use crate::store::{Question, Source};

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub(crate) filter: Filter,
    /// Hide nothing that the filter takes.
    pub(crate) everything: bool,
    /// Show sites in system headers.
    pub(crate) with_system: bool,
}

/// What the filter took, and the view did not show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hidden {
    pub(crate) frames: u128,
    pub(crate) analyses: u128,
    pub(crate) system: u128,
    pub(crate) system_sites: u128,
    /// Rejected sites that are not in the machine code.
    pub(crate) gone: u128,
    /// Functions that the linker dropped, folded or merged.
    pub(crate) unlinked: u128,
}

/// A view at work on one batch.
pub(crate) struct Selection<'v> {
    run: &'v Batch,
    view: &'v View,
    matcher: Matcher<'v>,
    shows_analyses: bool,
    headers: SystemHeaders,
    pub(crate) hidden: Hidden,
}

impl View {
    /// Decisions that it may show.
    pub(crate) fn rows(&self) -> Roles {
        if self.everything || self.picks_kinds() || self.filter.needs_rows() {
            Roles::All
        } else {
            Roles::Verdicts
        }
    }

    /// Findings about instructions are sites only where the filter names them: they are many, and no verdicts.
    pub(crate) fn site_roles(&self) -> Roles {
        if self.picks_kinds() { Roles::All } else { Roles::Verdicts }
    }

    /// `roles`, without findings if this view shows none of the catalog's.
    pub(crate) fn narrowed(&self, roles: Roles, catalog: &Catalog) -> Roles {
        let empty = catalog.batch();
        let selection = self.on(&empty);
        let is_shown = |(id, kind): (KindId, &Kind)| {
            kind.role != Role::Verdict && selection.shows_kind(kind) && self.filter.takes_kind(catalog, id)
        };
        if catalog.kinds().any(is_shown) { roles } else { roles.min(Roles::Verdicts) }
    }

    /// What gives the sites of these roles. A line also finds a site by the places of its attempts.
    pub(crate) fn sites(&self, roles: Roles) -> Question {
        if self.filter.line.is_some() { Question::Histories(roles) } else { Question::Sites(roles) }
    }

    /// Opens a run for `questions`, and fails if the filter names a pass, kind or category that does not exist.
    pub(crate) fn open<'h>(&self, run: &'h Handle, questions: &[Question]) -> Result<&'h Source, QueryError> {
        let source = run.source(questions)?;
        spelling::check(&self.filter, &[&source.catalog]).map(|()| source)
    }

    /// For the old run of a diff and for the new.
    pub(crate) fn sides(&self) -> [Self; 2] {
        [Self { filter: self.filter.before_patch(), ..*self }, self.clone()]
    }

    pub(crate) fn on<'v>(&'v self, run: &'v Batch) -> Selection<'v> {
        self.with(run, self.filter.on(run))
    }

    pub(crate) fn with<'v>(&'v self, run: &'v Batch, matcher: Matcher<'v>) -> Selection<'v> {
        let has_verdicts =
            || run.kinds().any(|(id, kind)| kind.role == Role::Verdict && self.filter.takes_kind(run, id));
        let picks_passes = !(self.filter.passes.is_empty() && self.filter.categories.is_empty());
        let shows_analyses = picks_passes && !has_verdicts();
        Selection {
            run,
            view: self,
            matcher,
            shows_analyses,
            headers: SystemHeaders::default(),
            hidden: Hidden::default(),
        }
    }

    fn picks_kinds(&self) -> bool {
        let filter = &self.filter;
        !(filter.passes.is_empty() && filter.kinds.is_empty() && filter.categories.is_empty())
    }
}

impl Selection<'_> {
    /// Whatever is asked for by name is shown.
    pub(crate) fn shows_kind(&self, kind: &Kind) -> bool {
        self.view.everything || self.names_kind(kind)
    }

    /// Whether it is a verdict, or the filter asks for it.
    pub(crate) fn names_kind(&self, kind: &Kind) -> bool {
        kind.role == Role::Verdict
            || !self.view.filter.kinds.is_empty()
            || (kind.role == Role::Analysis && self.shows_analyses)
    }

    pub(crate) fn takes_site(&mut self, site: &Site) -> bool {
        self.shows_kind(&self.run[site.kind()]) && self.matcher.takes_site(self.run, site)
    }

    /// Whether to show a row. If the filter takes it and it is hidden, its `emissions` are noted.
    pub(crate) fn shows(&mut self, row: &Row, emissions: u64) -> bool {
        if !self.matcher.takes(self.run, row) || !self.shows_counted(row.kind, emissions.into()) {
            return false;
        }
        let is_hidden = self.hides_place(&row.site);
        self.hidden.system += if is_hidden { emissions.into() } else { 0 };
        !is_hidden
    }

    /// The same, for a site.
    pub(crate) fn shows_site(&mut self, site: &Site) -> bool {
        self.takes_site(site) && self.shows_taken(site, 1)
    }

    /// The same, for so many sites with one verdict, and a filter that does not need whole sites.
    pub(crate) fn shows_verdict(&mut self, verdict: &Verdict, sites: u64) -> bool {
        self.takes_verdict(verdict) && self.shows_taken(verdict, sites)
    }

    pub(crate) fn takes_verdict(&mut self, verdict: &Verdict) -> bool {
        self.shows_kind(&self.run[verdict.kind()]) && self.matcher.takes_verdict(self.run, verdict)
    }

    fn shows_taken(&mut self, site: &Verdict, sites: u64) -> bool {
        let (is_system, is_gone) = (self.hides_place(&site.key), site.is_gone() && !self.view.everything);
        self.hidden.system_sites += u128::from(is_system) * u128::from(sites);
        self.hidden.gone += u128::from(is_gone && !is_system) * u128::from(sites);
        !is_system && !is_gone
    }

    /// The same, for emissions that have no row.
    pub(crate) fn shows_counted(&mut self, kind: KindId, emissions: u128) -> bool {
        let kind = &self.run[kind];
        let is_shown = self.shows_kind(kind);
        if !is_shown {
            let hidden =
                if kind.role == Role::Frame { &mut self.hidden.frames } else { &mut self.hidden.analyses };
            *hidden = hidden.saturating_add(emissions);
        }
        is_shown
    }

    pub(crate) fn hides_place(&mut self, site: &SiteKey) -> bool {
        !self.view.with_system && self.headers.hold(&self.run.strings, site)
    }
}

impl std::ops::AddAssign for Hidden {
    fn add_assign(&mut self, more: Self) {
        self.frames = self.frames.saturating_add(more.frames);
        self.analyses = self.analyses.saturating_add(more.analyses);
        self.system += more.system;
        self.system_sites += more.system_sites;
        self.gone += more.gone;
        self.unlinked += more.unlinked;
    }
}
