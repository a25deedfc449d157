//! What the kinds mean. This text is our own, and its Markdown is written as it is.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Cell, Page, Sheet};
use crate::Outcome;
use crate::query::catalog::Explained;
use crate::run::Family;

pub(crate) fn list(kinds: &[Explained]) -> Page {
    let mut sheet = Sheet::new(["compiler", "pass", "kind", "outcome", "category", "description"]);
    for kind in kinds {
        sheet.push([
            Cell::plain(compiler(kind.family)),
            Cell::plain(kind.passes[0]),
            Cell::plain(&kind.name),
            Cell::of_outcome(Some(kind.outcome), kind.outcome),
            Cell::plain(category(kind)),
            Cell::plain(kind.description),
        ]);
    }
    let mut page = Page::default();
    page.sheet(sheet);
    page.text(["`optstat kinds KIND` explains one".to_owned()]);
    page
}

pub(crate) fn explain(kinds: &[Explained]) -> Page {
    let mut page = Page::default();
    for kind in kinds {
        let verdict = [kind.outcome.into(), category(kind)].join(" ");
        page.heading(format!(
            "{} ({}, pass {}): {}",
            kind.name,
            compiler(kind.family),
            kind.passes[0],
            verdict.trim_end()
        ));
        let earlier = kind.earlier_names.iter().map(|name| format!("Earlier versions call it {name}."));
        let description = format!("{}.", kind.description.trim_end_matches('.'));
        let explanation = kind.explanation.lines().filter(|line| !line.starts_with("```")).map(str::to_owned);
        page.text(
            [description]
                .into_iter()
                .chain(explanation)
                .chain(earlier)
                .map(|line| format!("  {line}").trim_end().to_owned()),
        );
    }
    page
}

/// The manual's page: a section for each compiler, and a table for each pass.
pub(crate) fn markdown(kinds: &[Explained], out: &mut dyn Write) -> io::Result<()> {
    for of_compiler in kinds.chunk_by(|a, b| a.family == b.family) {
        writeln!(out, "## {}\n", compiler(of_compiler[0].family))?;
        for of_pass in of_compiler.chunk_by(|a, b| a.topic == b.topic) {
            let passes: Vec<_> = of_pass[0].passes.iter().filter(|pass| !pass.is_empty()).copied().collect();
            writeln!(
                out,
                "### {}\n\n| Kind | Outcome | Category | Meaning |\n|---|---|---|---|",
                passes.join(", ")
            )?;
            for kind in of_pass {
                // Our own kinds' explanations hold code, which a table cannot.
                let cure = if kind.family == Family::Registry { "" } else { kind.explanation };
                let meaning =
                    format!("{}. {cure}", kind.description.trim_end_matches('.')).replace('|', "\\|");
                let meaning =
                    if kind.family == Family::Registry { meaning } else { meaning.replace("__", "\\_\\_") };
                writeln!(
                    out,
                    "| `{}` | {} | {} | {} |",
                    kind.name,
                    kind.outcome,
                    category(kind),
                    meaning.trim_end()
                )?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

pub(crate) fn json(kinds: &[Explained], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Kind<'k> {
        family: Family,
        passes: &'k [&'k str],
        kind: &'k str,
        outcome: &'k str,
        category: &'k str,
        description: &'k str,
        explanation: &'k str,
    }

    let kinds = kinds.iter().map(|kind| Kind {
        family: kind.family,
        passes: &kind.passes,
        kind: &kind.name,
        outcome: kind.outcome.into(),
        category: kind.category.into(),
        description: kind.description,
        explanation: kind.explanation,
    });
    super::write_json(&kinds.collect::<Vec<_>>(), out)
}

fn compiler(family: Family) -> &'static str {
    match family {
        Family::Registry => "optstat",
        Family::Llvm => "LLVM",
        Family::Gcc => "GCC",
    }
}

fn category(kind: &Explained) -> &'static str {
    if kind.outcome == Outcome::Rejected { kind.category.into() } else { "" }
}
