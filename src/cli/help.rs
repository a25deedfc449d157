//! The first page of help, with the commands grouped by the user's task.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Make a run", &["record", "import", "opt"]),
    ("Look at a run", &["stats", "sites", "functions", "asm", "why", "query", "report"]),
    ("Compare and gate", &["diff", "check"]),
    ("Find the cause and the cure", &["bisect", "try", "kinds"]),
    ("Other", &["profile", "completions"]),
];

pub(super) fn grouped(cli: clap::Command) -> clap::Command {
    let (header, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{title}:{header:#}");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{:13}{literal:#}{about}", command.get_name());
        }
    }
    cli.help_template(format!("{template}\n{header}Options:{header:#}\n{{options}}{{after-help}}"))
}
