//! The filter in the words of the command line, so that a reader knows what the page was cut down to.

use crate::data::Filter;
use crate::names::Pattern;

pub(super) fn described(filter: &Filter) -> Vec<String> {
    let taken = terms(filter).into_iter().map(|(key, value)| format!("--{key} {value}"));
    let left_out =
        filter.excluded.iter().flat_map(terms).map(|(key, value)| format!("--exclude {key}={value}"));
    let touched = filter.touched.as_ref().map(|_| "the lines that a change touches".to_owned());
    taken.chain(left_out).chain(touched).collect()
}

fn terms(filter: &Filter) -> Vec<(&'static str, String)> {
    // Naming every field makes a new one an error here.
    let Filter {
        origins,
        passes,
        kinds,
        categories,
        outcomes,
        units,
        programs,
        crates,
        functions,
        callees,
        files,
        line,
        min_hotness,
        min_share,
        id,
        touched: _,
        excluded: _,
    } = filter;
    let texts = |patterns: &[Pattern]| patterns.iter().map(|pattern| pattern.text().to_owned()).collect();
    let lists: [(_, Vec<String>); 15] = [
        ("pass", passes.clone()),
        ("kind", kinds.clone()),
        ("category", categories.clone()),
        ("outcome", outcomes.iter().map(ToString::to_string).collect()),
        ("function", texts(functions)),
        ("callee", texts(callees)),
        ("file", texts(files)),
        ("unit", texts(units)),
        ("program", texts(programs)),
        ("crate", texts(crates)),
        ("origin", texts(origins)),
        ("line", line.iter().map(ToString::to_string).collect()),
        ("min-hotness", min_hotness.iter().map(ToString::to_string).collect()),
        ("min-share", min_share.iter().map(ToString::to_string).collect()),
        ("id", id.iter().map(ToString::to_string).collect()),
    ];
    let mut terms = indexmap::IndexSet::new();
    terms.extend(
        lists.into_iter().flat_map(|(key, values)| values.into_iter().map(move |value| (key, value))),
    );
    terms.into_iter().collect()
}
