//! A snapshot as an aligned table, for embedders that take no other dependency.

use std::fmt;

use super::Snapshot;

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["count", "pass", "kind", "outcome", "description"].map(String::from);
        let mut rows = vec![header];
        rows.extend(self.counters().iter().map(|counter| {
            let cells: [&dyn fmt::Display; 5] =
                [&counter.count, &counter.pass, &counter.kind, &counter.outcome, &counter.description];
            // A snapshot may come from a file, and must not steer the terminal.
            cells.map(|cell| cell.to_string().replace(char::is_control, "\u{fffd}"))
        }));
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        for [count, pass, kind, outcome, description] in &rows {
            let line = format!("{count:>a$}  {pass:b$}  {kind:c$}  {outcome:d$}  {description}");
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
