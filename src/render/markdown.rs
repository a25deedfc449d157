//! A page as GitHub's Markdown. Nothing in a name can make a link, a tag, a mention or a new cell.

use std::io::{self, Write};

use super::page::{Block, Cell, Page, Sheet, Style};
use super::printable;

pub(super) fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in page.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Heading(text) => writeln!(out, "### {}", escaped(text))?,
            Block::Text(lines) => {
                writeln!(
                    out,
                    "{}",
                    lines.iter().map(|line| escaped(line.trim())).collect::<Vec<_>>().join("\\\n")
                )?;
            }
            Block::Sheet(sheet) => table(sheet, out)?,
        }
    }
    Ok(())
}

fn table(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    let mut row = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    let rule = |column| if sheet.is_numeric(column) { "--:" } else { "---" }.to_owned();
    row(sheet.header.iter().map(|name| escaped(name)).collect())?;
    row((0..sheet.header.len()).map(rule).collect())?;
    sheet.rows.iter().try_for_each(|cells| row(cells.iter().map(cell).collect()))
}

fn cell(cell: &Cell) -> String {
    // A backslash or a backtick could end the code span or the cell early.
    if cell.style == Style::Code && !cell.text.is_empty() && !printable(&cell.text).contains(['`', '\\']) {
        format!("`{}`", printable(&cell.text).replace('|', "\\|"))
    } else {
        escaped(&cell.text)
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => safe.extend(['\\', c]),
            // A backslash does not stop a mention or a reference to an issue. An empty comment does.
            '@' | '#' => safe.extend(["\\", c.encode_utf8(&mut [0; 4]), "<!-- -->"]),
            _ => safe.push(c),
        }
    }
    safe.replace("://", "\\://")
}
