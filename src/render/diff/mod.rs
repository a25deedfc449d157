//! A diff. For people it leads with the news and fits a screen. Programs get every change.

pub(super) mod account;
mod annotations;
mod data;
pub(crate) mod gate;
mod lesser;
mod measures;
mod news;
mod rows;
mod shown;
mod suite;

use std::io::{self, Write};

pub(crate) use news::Layout;
pub(crate) use shown::Shown;

use super::annotations::Annotation;
use super::page::{Page, Sheet};
use super::{Output, columns, markdown};

impl Output for Shown<'_> {
    fn page(&self) -> Page {
        match &self.diff.suite {
            Some(suite) => suite::page(self.diff, suite, &self.layout),
            None => news::page(self.diff, &self.layout),
        }
    }

    fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        markdown::write_comment(self.page(), out)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        data::write_json(self, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        let counters = || {
            columns::raw_sheet(&["old", "new"].map(str::to_owned), &self.diff.counters, self.layout.site_rows)
        };
        match &self.diff.suite {
            _ if self.is_of_sites => data::site_rows(self),
            Some(suite) => Ok(suite::data(self.diff, suite)),
            None => Ok(counters()),
        }
    }

    fn annotations(&self) -> io::Result<Vec<Annotation>> {
        let mut all = annotations::of(self.diff, self.breaches, self.layout.lists_all);
        all.truncate(self.layout.site_rows);
        Ok(all)
    }
}
