//! A layout that knows no output format: headings, tables and lines of text.

use crate::Outcome;

#[derive(Debug, Default)]
pub(crate) struct Page {
    pub(super) blocks: Vec<Block>,
}

#[derive(Debug)]
pub(super) enum Block {
    Heading(String),
    Sheet(Sheet),
    /// Lines that belong together.
    Text(Vec<String>),
    /// Lines whose spaces matter. In a diff, those that changed start with `-` or `+`.
    Code(Vec<String>),
}

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Style {
    #[default]
    Plain,
    /// Aligned to the right. Never the user's text.
    Number,
    /// A symbol or a path.
    Code,
    Good,
    Bad,
}

impl Page {
    /// One table, or a line if it has no rows.
    pub(super) fn or_else(sheet: Sheet, line: &str) -> Self {
        Self {
            blocks: vec![if sheet.rows.is_empty() {
                Block::Text(vec![line.to_owned()])
            } else {
                Block::Sheet(sheet)
            }],
        }
    }

    pub(super) fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a table, unless it has no rows.
    pub(super) fn sheet(&mut self, sheet: Sheet) {
        self.blocks.extend((!sheet.rows.is_empty()).then_some(Block::Sheet(sheet)));
    }

    pub(super) fn code(&mut self, lines: Vec<String>) {
        self.blocks.extend((!lines.is_empty()).then_some(Block::Code(lines)));
    }

    /// Adds a paragraph, unless it has no lines.
    pub(super) fn text(&mut self, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = lines.into_iter().collect();
        if !lines.is_empty() {
            self.blocks.push(Block::Text(lines));
        }
    }
}

impl Sheet {
    pub(super) fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub(super) fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub(super) fn without_empty_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].style == Style::Number)
    }
}

impl Cell {
    pub(super) fn new(style: Style, text: impl ToString) -> Self {
        Self { text: text.to_string(), style }
    }

    pub(super) fn plain(text: impl ToString) -> Self {
        Self::new(Style::Plain, text)
    }

    pub(super) fn code(text: impl ToString) -> Self {
        Self::new(Style::Code, text)
    }

    /// Empty for `None`.
    pub(super) fn number(value: Option<impl ToString>) -> Self {
        Self::new(Style::Number, value.map(|value| value.to_string()).unwrap_or_default())
    }

    pub(super) fn of_outcome(outcome: Option<Outcome>, text: impl ToString) -> Self {
        match outcome {
            Some(Outcome::Accepted) => Self::new(Style::Good, text),
            Some(Outcome::Rejected) => Self::new(Style::Bad, text),
            _ => Self::plain(text),
        }
    }
}
