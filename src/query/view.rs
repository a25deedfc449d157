//! What a command shows of a run: the user's filter, less what few can act on. What is hidden is counted.

use crate::run::{Class, ClassId, Filter, Matcher, Needs, Role, Row, Rows, Run, Sym, symbol};

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub(crate) filter: Filter,
    /// Hide nothing that the filter takes.
    pub(crate) everything: bool,
    /// Show sites in system headers.
    pub(crate) with_system: bool,
}

/// Emissions that the filter took, and the view did not show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hidden {
    pub(crate) frames: u128,
    pub(crate) analyses: u128,
    pub(crate) system: u128,
}

/// A view at work on one run.
pub(crate) struct Selection<'v> {
    run: &'v Run,
    view: &'v View,
    matcher: Matcher<'v>,
    shows_analyses: bool,
    /// The last file that was judged, and whether it belongs to the system.
    last_file: (Sym, bool),
    pub(crate) hidden: Hidden,
}

impl View {
    pub(crate) fn needs(&self, text: bool) -> Needs {
        let filter = &self.filter;
        let picks_kinds =
            !(filter.passes.is_empty() && filter.kinds.is_empty() && filter.categories.is_empty());
        let rows =
            if self.everything || picks_kinds || filter.needs_rows() { Rows::All } else { Rows::Verdicts };
        // A site's verdict depends on all its attempts, so only what they share may narrow the load.
        Needs { rows, text, only: Filter { passes: filter.passes.clone(), ..Filter::default() } }
    }

    pub(crate) fn on<'v>(&'v self, run: &'v Run) -> Selection<'v> {
        let has_verdicts =
            || run.counters.keys().any(|c| c.role == Role::Verdict && self.filter.takes_class(run, c));
        let picks_passes = !(self.filter.passes.is_empty() && self.filter.categories.is_empty());
        Selection {
            run,
            view: self,
            matcher: self.filter.on(run),
            shows_analyses: picks_passes && !has_verdicts(),
            last_file: (Sym::NONE, false),
            hidden: Hidden::default(),
        }
    }
}

impl Selection<'_> {
    /// Whatever is asked for by name is shown.
    pub(crate) fn shows_class(&self, class: &Class) -> bool {
        class.role == Role::Verdict
            || self.view.everything
            || !self.view.filter.kinds.is_empty()
            || (class.role == Role::Analysis && self.shows_analyses)
    }

    pub(crate) fn takes(&mut self, row: &Row) -> bool {
        self.matcher.takes(self.run, row)
    }

    /// Whether to show a row. If the filter takes it and it is hidden, its `emissions` are noted.
    pub(crate) fn shows(&mut self, row: &Row, emissions: u64) -> bool {
        if !self.takes(row) || !self.shows_counted(row.class, emissions.into()) {
            return false;
        }
        let is_hidden = self.hides_place(row);
        self.hidden.system += if is_hidden { emissions.into() } else { 0 };
        !is_hidden
    }

    /// The same, for emissions that have no row.
    pub(crate) fn shows_counted(&mut self, class: ClassId, emissions: u128) -> bool {
        let class = &self.run[class];
        let is_shown = self.shows_class(class);
        if !is_shown {
            let hidden =
                if class.role == Role::Frame { &mut self.hidden.frames } else { &mut self.hidden.analyses };
            *hidden = hidden.saturating_add(emissions);
        }
        is_shown
    }

    pub(crate) fn hides_place(&mut self, row: &Row) -> bool {
        if self.last_file.0 != row.site.file {
            self.last_file = (row.site.file, symbol::is_system_file(&self.run.strings[row.site.file]));
        }
        // A loop that was inlined from an iterator or an algorithm is the user's own.
        let is_users_loop = || {
            row.site_callee() == Sym::NONE
                && self.run.strings.get(row.function).is_some_and(|name| !symbol::is_system_function(name))
        };
        self.last_file.1 && !self.view.with_system && !is_users_loop()
    }
}
