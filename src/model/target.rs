//! How the user points at sites: by id, by place, or by a function that holds them or is called there.

use std::str::FromStr;

use super::view::View;
use super::{QueryError, Resolver, Site};
use crate::data::{self, Filter, Role, Roles, SiteId};
use crate::names::Pattern;
use crate::store::{Question, Source};

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) text: String,
    /// A file if there is a `line`. Otherwise a function, or failing that, a file.
    pub(super) name: Pattern,
    pub(super) line: Option<u32>,
    column: Option<u32>,
    pub(super) id: Option<SiteId>,
}

impl Target {
    /// The sites that it points at, among the kinds of these roles. Those at its very column come first.
    pub(crate) fn find(&self, source: &Source, roles: &[Role]) -> Result<Vec<Site>, QueryError> {
        let question =
            Question::Histories(if roles == [Role::Verdict] { Roles::Verdicts } else { Roles::All });
        let mut found = Vec::new();
        for filters in self.readings() {
            source.each(&[question], &filters, |batch| {
                let (mut matchers, mut resolver) =
                    (Vec::from_iter(filters.iter().map(|it| it.on(batch))), Resolver::new(batch));
                let is_wanted = |site: &&data::Site| {
                    let attempts = || batch.history(site).into_iter().flatten().map(|(row, _)| row.at);
                    roles.contains(&batch[site.kind()].role)
                        && matchers.iter_mut().any(|matcher| matcher.takes_site(batch, site))
                        && self.column.is_none_or(|column| {
                            attempts().chain([site.key.at]).any(|at| at.column == column)
                        })
                };
                found.extend(batch.sites.iter().filter(is_wanted).map(|site| resolver.site(site)));
                Ok::<_, QueryError>(())
            })?;
            if !found.is_empty() {
                break;
            }
        }
        let mut found = super::sites::ranked(found, |site| &site.info);
        // A column also finds the regions that the call there spoils.
        found.sort_by_key(|Site { info, .. }| {
            (self.column.is_some_and(|column| column != info.at.column), info.is_gone())
        });
        Ok(found)
    }

    #[cfg(unix)]
    pub(crate) fn is_on_line(&self, site: &Site) -> bool {
        self.line == Some(site.info.at.line)
    }

    /// All of the file that it names.
    pub(super) fn file(&self) -> View {
        let filter = Filter { files: vec![self.name.clone()], ..Filter::default() };
        View { filter, everything: false, with_system: true }
    }

    /// What it may mean, the likeliest first. Each is a list of filters of which one must match.
    pub(super) fn readings(&self) -> Vec<Vec<Filter>> {
        let (name, none) = (|| vec![self.name.clone()], Filter::default);
        let by_id = self.id.map(|id| vec![Filter { id: Some(id), ..none() }]);
        let around = vec![Filter { functions: name(), ..none() }, Filter { callees: name(), ..none() }];
        let in_file = vec![Filter { files: name(), line: self.line, ..none() }];
        by_id.into_iter().chain(self.line.is_none().then_some(around)).chain([in_file]).collect()
    }
}

/// `FILE:LINE`, `FILE:LINE:COLUMN`, a name or an id. A trailing colon, as pasted from a diagnostic, is dropped.
impl FromStr for Target {
    type Err = regex::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        fn numbered(text: &str) -> Option<(&str, u32)> {
            text.rsplit_once(':').and_then(|(before, number)| Some((before, number.parse().ok()?)))
        }
        let text = text.trim().trim_end_matches(':');
        let (name, line, column) = match numbered(text) {
            Some((rest, last)) => {
                numbered(rest).map_or((rest, Some(last), None), |(file, line)| (file, Some(line), Some(last)))
            }
            None => (text, None, None),
        };
        Ok(Self { text: text.to_owned(), name: name.parse()?, line, column, id: text.parse().ok() })
    }
}
