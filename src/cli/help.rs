//! The first page of help, with the commands grouped by the user's question.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 6] = [
    ("How do I make a run?", &["record", "import", "opt"]),
    ("What happened in this build?", &["stats", "sites", "functions", "asm", "query", "report"]),
    ("Why did this happen here?", &["why", "kinds"]),
    ("What changed?", &["diff", "check"]),
    ("Which pass did it, and what cures it?", &["explain", "try", "bisect"]),
    ("Other commands:", &["profile", "completions"]),
];

pub(super) fn grouped(cli: clap::Command) -> clap::Command {
    let (header, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{title}{header:#}");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{:13}{literal:#}{about}", command.get_name());
        }
    }
    cli.help_template(format!("{template}\n{header}Options:{header:#}\n{{options}}{{after-help}}"))
}
