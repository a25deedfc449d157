//! A page as aligned text. Only a terminal gets colour and wrapping, and none gets a control character.

use std::io::{self, Write};

use comfy_table::{Attribute, CellAlignment, Color, ColumnConstraint, ContentArrangement, Table, presets};

use super::page::{Block, Cell, Page, Sheet, Style};
use super::printable::printable;

/// A column of at most this width is never wrapped.
const NARROW: u16 = 24;
/// Sentences wrap down to this width before a name is broken.
const LEAST_PROSE: u16 = 14;

pub(super) fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    let mut follows_heading = true;
    for block in &page.blocks {
        if !follows_heading {
            writeln!(out)?;
        }
        follows_heading = matches!(block, Block::Heading(_));
        match block {
            Block::Heading(text) => writeln!(out, "{}", printable(text))?,
            Block::Text(lines) | Block::Code(lines) => {
                lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?
            }
            Block::Sheet(sheet) => {
                table(sheet).lines().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?
            }
        }
    }
    Ok(())
}

fn table(sheet: &Sheet) -> Table {
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let styled = |cell: &Cell| {
        let text = comfy_table::Cell::new(printable(&cell.text));
        match cell.style {
            Style::Good if has_colour => text.fg(Color::DarkGreen),
            Style::Bad if has_colour => text.fg(Color::DarkRed),
            _ => text,
        }
    };
    let title = |name: &String| {
        let bold = if has_colour { vec![Attribute::Bold] } else { Vec::new() };
        comfy_table::Cell::new(printable(name)).add_attributes(bold)
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic).style_text_only();
    table.set_header(sheet.header.iter().map(title));
    table.add_rows(sheet.rows.iter().map(|row| row.iter().map(styled)));
    let widths = table.column_max_content_widths();
    let is_prose = |index: usize| sheet.rows.iter().any(|row| row[index].text.contains(' '));
    let least = |(index, &width): (usize, &u16)| {
        2 + usize::from(if width > NARROW && is_prose(index) { LEAST_PROSE } else { width })
    };
    let names_fit =
        table.width().is_some_and(|all| widths.iter().enumerate().map(least).sum::<usize>() <= all.into());
    for ((index, column), width) in table.column_iter_mut().enumerate().zip(widths) {
        column.set_padding((0, 2));
        if sheet.is_numeric(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if width <= NARROW || sheet.is_numeric(index) || (names_fit && !is_prose(index)) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table
}
