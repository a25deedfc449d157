//! The table of changed sites. One cause is one row: all copies of one place in the source are counted together.

use indexmap::IndexMap;

use super::account;
use crate::model::diff::changes::{Change, ChangedSite};
use crate::render::page::{Cell, Sheet, Style};
use crate::render::phrases;

const SITE_WIDTH: usize = 56;

/// Changes of one sort at one place, the one that matters most first.
pub(super) type Copies<'d> = Vec<&'d ChangedSite>;

pub(super) fn by_cause<'d>(changes: &[&'d ChangedSite]) -> Vec<Copies<'d>> {
    let mut causes = IndexMap::<_, Copies>::new();
    changes.iter().for_each(|&changed| causes.entry(changed.cause()).or_default().push(changed));
    causes.into_values().collect()
}

/// At most `rows` of them, in their order, such that a flood of one sort does not crowd out another.
pub(super) fn fairly<'a, 'd>(causes: &'a [Copies<'d>], rows: usize) -> Vec<&'a Copies<'d>> {
    let sorts = causes.chunk_by(|a, b| a[0].change == b[0].change);
    // Losses are the news, so they get two rows for each of another sort.
    let turns = sorts.flat_map(|sort| {
        (0..sort.len()).map(|turn| if sort[0][0].change == Change::Lost { turn / 2 } else { turn })
    });
    let mut ranked: Vec<_> = turns.zip(0_usize..).collect();
    ranked.sort_unstable();
    ranked.truncate(rows);
    ranked.sort_unstable_by_key(|&(_, index)| index);
    ranked.into_iter().map(|(_, index)| &causes[index]).collect()
}

pub(super) fn sheet(causes: &[&Copies]) -> Sheet {
    let mut sheet = Sheet::new(["change", "pass", "site", "place", "copies", "time", "hotness", "now", "id"]);
    for copies in causes {
        let (changed, site) = (copies[0], copies[0].latest());
        let style = match changed.change {
            Change::Lost if changed.waiver.is_none() => Style::Bad,
            Change::Gained => Style::Good,
            _ => Style::Plain,
        };
        let waiver =
            changed.waiver.as_ref().map(|because| format!("; waived: {because}")).unwrap_or_default();
        sheet.push([
            Cell::new(
                style,
                changed.change.to_string().to_uppercase() + if changed.is_ambiguous { "?" } else { "" },
            ),
            Cell::plain(site.kind().topic()),
            Cell::code(phrases::fitted(&phrases::subject(site), SITE_WIDTH)),
            Cell::code(phrases::line(&site.at)),
            Cell::number((copies.len() > 1).then(|| phrases::grouped(copies.len()))),
            Cell::number(changed.share().map(phrases::share)),
            Cell::number(changed.hotness().map(phrases::grouped)),
            Cell::plain(account::of_site(changed) + &waiver),
            Cell::code(site.id),
        ]);
    }
    sheet.without_empty_columns()
}
