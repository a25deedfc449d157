//! A page as GitHub's Markdown. Nothing in a name can make a link, a tag, a mention or a new cell.

use std::io::{self, Write};

use super::page::{Block, Cell, Page, Sheet, Style};
use super::printable::printable;

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for a title around ours.
const MAX_COMMENT: usize = 60_000;

/// Leaves out the last rows of the longest tables, and then the last blocks, until the page fits.
pub(super) fn write_comment(mut page: Page, out: &mut dyn Write) -> io::Result<()> {
    let (mut text, mut is_cut) = (Vec::new(), false);
    loop {
        text.clear();
        write(&page, &mut text)?;
        if text.len() <= MAX_COMMENT {
            out.write_all(&text)?;
            return if is_cut {
                writeln!(out, "\nThis was cut to fit a comment. The other formats hold all of it.")
            } else {
                Ok(())
            };
        }
        let length = |block: &Block| match block {
            Block::Sheet(sheet) => sheet.rows.len(),
            Block::Text(lines) | Block::Code(lines) => lines.len(),
            Block::Heading(_) => 1,
        };
        match page.blocks.iter_mut().max_by_key(|block| length(block)).filter(|block| length(block) > 1) {
            Some(Block::Sheet(sheet)) => sheet.rows.truncate(sheet.rows.len() * 3 / 4),
            Some(Block::Text(lines) | Block::Code(lines)) => lines.truncate(lines.len() * 3 / 4),
            _ => page.blocks.truncate(page.blocks.len() * 3 / 4),
        }
        is_cut = true;
    }
}

pub(super) fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in page.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Heading(text) => writeln!(out, "### {}", escaped(text))?,
            Block::Text(lines) => {
                writeln!(out, "{}", lines.iter().map(|text| line(text)).collect::<Vec<_>>().join("\\\n"))?
            }
            Block::Code(lines) => {
                // No line may close the fence.
                let ticks = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
                let fence = "`".repeat(ticks.unwrap_or(0).max(2) + 1);
                writeln!(
                    out,
                    "{fence}diff\n{}\n{fence}",
                    Vec::from_iter(lines.iter().map(|it| printable(it))).join("\n")
                )?
            }
            Block::Sheet(sheet) => table(sheet, out)?,
        }
    }
    Ok(())
}

/// A line that starts like an item of a list would end the paragraph, and show the backslash before it.
fn line(text: &str) -> String {
    let mut line = escaped(text.trim());
    let mark = line.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    let marks: &[char] = if mark == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if line[mark..].starts_with(marks)
        && (mark == 0 || line[mark + 1..].chars().next().is_none_or(|c| c == ' '))
    {
        line.insert(mark, '\\');
    }
    line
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
