//! A function's instructions, with their source places, their costs and the verdicts there, alone or against an old run.

mod align;
mod code;

use std::slice;

pub(crate) use align::{Row, align};
pub(crate) use code::{Assembly, Instruction};

use super::diff::functions;
use super::{Handle, QueryError, Resolver, SiteInfo, View};
use crate::data::function::Fate;
use crate::data::{Batch, Filter, Function, Role, Roles};
use crate::names::pattern::Pattern;
use crate::names::symbol::{self, base_name};
use crate::sites::Both;
use crate::store::{Question, Source};

const QUESTIONS: [Question; 2] = [Question::Listings, Question::Sites(Roles::Verdicts)];

const NO_INSTRUCTIONS: &str =
    "this run does not hold that function's instructions. Runs of optstat 0.2 have none, so record it again";

/// Each function that has this name, in the old run if there is one, and in the new. At least one side has it.
pub(crate) fn find(
    base: Option<&Handle>,
    run: &Handle,
    name: &Pattern,
    view: &View,
) -> Result<Vec<Both<Option<Assembly>>>, QueryError> {
    let (new, old) = (view.open(run, &QUESTIONS)?, base.map(|base| base.source(&QUESTIONS)).transpose()?);
    super::functions::require_code(&Vec::from_iter(old.into_iter().chain([new])))?;
    let filter = Filter { functions: vec![name.clone()], ..view.filter.clone() };
    let mut found = Vec::new();
    if let Some(old) = old {
        for pair in functions::side_by_side([old, new], [&filter; 2])? {
            if pair.is_taken(&filter) && pair.latest().basis == crate::data::measure::Basis::Code {
                let read = |side: usize| {
                    pair.0[side].as_ref().map(|whole| of_whole([old, new][side], whole)).transpose()
                };
                found.push([read(0)?, read(1)?]);
            }
        }
    } else {
        let mut merged = Default::default();
        new.each(&QUESTIONS, slice::from_ref(&filter), |batch| {
            let taken = batch.functions.iter().filter(|it| it.is_code() && filter.takes_function(batch, it));
            for function in
                taken.filter(|it| super::functions::counts(it, &mut merged) || it.fate == Fate::Dropped)
            {
                found.push([None, Some(assembly(batch, &[function]))]);
            }
            Ok::<_, QueryError>(())
        })?;
    }
    match found.iter().flatten().flatten().all(|it| !it.instructions.is_empty()) {
        _ if found.is_empty() => Err(not_found(new, name)?),
        false => Err(QueryError::Unanswerable(NO_INSTRUCTIONS.to_owned())),
        true => Ok(found),
    }
}

/// With its clones and cold parts.
fn of_whole(source: &Source, whole: &functions::Whole) -> Result<Assembly, QueryError> {
    let batch = source.of_unit(whole.unit, &QUESTIONS)?;
    let is_part = |it: &&Function| {
        it.unit == whole.unit
            && it.is_code()
            && it.fate == Fate::Kept
            && symbol::original(&it.symbol) == symbol::original(&whole.symbol)
    };
    let is_its = |it: &&Function| it.symbol != whole.symbol || it.at == whole.at;
    let mut parts: Vec<_> = batch.functions.iter().filter(is_part).filter(is_its).collect();
    parts.sort_by_key(|part| &part.symbol);
    parts.dedup_by_key(|part| &part.symbol);
    Ok(assembly(&batch, &parts))
}

fn assembly(batch: &Batch, parts: &[&Function]) -> Assembly {
    let (mut resolver, name) = (Resolver::new(batch), symbol::bare(&parts[0].symbol));
    let inlined = parts
        .iter()
        .flat_map(|it| &it.body.inlined)
        .map(|it| symbol::last_word(&symbol::bare(&it.function)).to_owned());
    let inlined: rustc_hash::FxHashSet<_> = inlined.collect();
    let is_its = |site: &&crate::data::Site| {
        let function = &batch.strings[site.names[0]];
        // A call in a callee that was inlined here was decided in that callee.
        batch[site.kind()].role == Role::Verdict
            && !site.is_gone()
            && (function == name || site.key.is_call() && inlined.contains(symbol::last_word(function)))
    };
    let mut sites: Vec<SiteInfo> =
        batch.sites_of(&[parts[0].unit]).filter(is_its).map(|site| resolver.info(site)).collect();
    sites.sort_by_key(|site| {
        (base_name(&site.at.file).to_owned(), site.at.line, site.at.column, *site.names[0] != *name)
    });
    sites.dedup_by(|later, first| {
        (&later.at, &later.names[1], later.kind().topic())
            == (&first.at, &first.names[1], first.kind().topic())
    });
    Assembly::new(parts, sites)
}

pub(crate) fn not_found(source: &Source, name: &Pattern) -> Result<QueryError, QueryError> {
    let (mut closest, mut hosts) = (Vec::new(), std::collections::BTreeSet::new());
    source.each(&[Question::Functions], &[Filter::default()], |batch| {
        let code = || batch.functions.iter().filter(|it| it.is_code());
        closest.extend(super::spelling::closest(name.text(), code().map(|it| symbol::bare(&it.symbol))));
        let is_it = |inlined: &str| {
            name.last_word().is_some_and(|word| {
                inlined.contains(word) && symbol::last_word(&symbol::bare(inlined)) == word
            })
        };
        hosts.extend(
            code()
                .filter(|it| it.body.inlined.iter().any(|call| is_it(&call.function)))
                .map(|it| symbol::short(&it.symbol)),
        );
        Ok::<_, QueryError>(())
    })?;
    let suggestion = match Vec::from_iter(hosts.into_iter().take(3)).join(", ") {
        hosts if hosts.is_empty() => super::spelling::suggestion(name.text(), closest),
        hosts => format!(" with code of its own; it was inlined, as into {hosts}"),
    };
    Ok(QueryError::Unknown { what: "function", name: name.text().to_owned(), suggestion })
}
