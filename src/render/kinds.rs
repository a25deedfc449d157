//! What the kinds mean. This text is our own, and its Markdown is written as it is.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use super::page::{Cell, Page, Sheet};
use crate::Outcome;
use crate::data::Family;
use crate::model::kinds::Explained;

pub(crate) struct Kinds {
    pub(crate) kinds: Vec<Explained>,
    /// The user named them, so each gets its whole explanation.
    pub(crate) are_named: bool,
}

impl Output for Kinds {
    fn page(&self) -> Page {
        if self.are_named {
            return explain(&self.kinds);
        }
        let mut page = Page::default();
        page.sheet(list(&self.kinds));
        page.text(["`optstat kinds KIND` explains one".to_owned()]);
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json(&self.kinds, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        Ok(list(&self.kinds))
    }

    fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        manual(&self.kinds, out)
    }
}

fn list(kinds: &[Explained]) -> Sheet {
    let mut sheet = Sheet::new(["compiler", "pass", "kind", "outcome", "category", "description"]);
    for kind in kinds {
        sheet.push([
            Cell::plain(compiler(kind.family)),
            Cell::plain(kind.passes[0]),
            Cell::plain(kind.kind.full_name()),
            Cell::of_outcome(Some(kind.kind.outcome), kind.kind.outcome),
            Cell::plain(category(kind)),
            Cell::plain(&kind.kind.description),
        ]);
    }
    sheet
}

fn explain(kinds: &[Explained]) -> Page {
    let mut page = Page::default();
    for kind in kinds {
        let verdict = [kind.kind.outcome.into(), category(kind)].join(" ");
        page.heading(format!(
            "{} ({}, pass {}): {}",
            kind.kind.full_name(),
            compiler(kind.family),
            kind.passes[0],
            verdict.trim_end()
        ));
        let earlier = kind.kind.former_names.iter().map(|name| format!("Earlier versions call it {name}."));
        let description = format!("{}.", kind.kind.description.trim_end_matches('.'));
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
fn manual(kinds: &[Explained], out: &mut dyn Write) -> io::Result<()> {
    for of_compiler in kinds.chunk_by(|a, b| a.family == b.family) {
        writeln!(out, "## {}\n", compiler(of_compiler[0].family))?;
        for of_pass in of_compiler.chunk_by(|a, b| a.kind.topic() == b.kind.topic()) {
            let passes: Vec<_> = of_pass[0].passes.iter().filter(|pass| !pass.is_empty()).copied().collect();
            writeln!(
                out,
                "### {}\n\n| Kind | Outcome | Category | Meaning |\n|---|---|---|---|",
                passes.join(", ")
            )?;
            for kind in of_pass {
                // Our own kinds' explanations hold code, which a table cannot.
                let cure = if kind.family == Family::REGISTRY { "" } else { &kind.explanation };
                let meaning =
                    format!("{}. {cure}", kind.kind.description.trim_end_matches('.')).replace('|', "\\|");
                let meaning =
                    if kind.family == Family::REGISTRY { meaning } else { meaning.replace("__", "\\_\\_") };
                writeln!(
                    out,
                    "| `{}` | {} | {} | {} |",
                    kind.kind.full_name(),
                    kind.kind.outcome,
                    category(kind),
                    meaning.trim_end()
                )?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

fn json(kinds: &[Explained], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Kind<'k> {
        family: Family,
        passes: &'k [&'k str],
        kind: String,
        outcome: &'k str,
        category: &'k str,
        description: &'k str,
        explanation: &'k str,
    }

    let kinds = kinds.iter().map(|kind| Kind {
        family: kind.family,
        passes: &kind.passes,
        kind: kind.kind.full_name(),
        outcome: kind.kind.outcome.into(),
        category: kind.kind.category_name(),
        description: &kind.kind.description,
        explanation: &kind.explanation,
    });
    super::json::write(&kinds.collect::<Vec<_>>(), out)
}

fn compiler(family: Family) -> &'static str {
    crate::compilers::of_family(family).title()
}

fn category(kind: &Explained) -> &str {
    if kind.kind.outcome == Outcome::Rejected { kind.kind.category_name() } else { "" }
}
