//! A folder for a compiler's bug report. It stands alone: it needs only the two compilers, and its test needs optstat.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use super::Explanation;
use crate::compilers::calls::driver_call::DriverCall;
use crate::compilers::pipeline::key;
use crate::data::function::Text;
use crate::data::measure::{Basis, Measure};
use crate::experiment::error::Error;
use crate::model::diff::unlike::Unlike;
use crate::model::diff::{Both, SIDES};
use crate::names::symbol;
use crate::record::UnitCommand;

const TEST: &str = "test.sh";

pub(super) fn write(
    folder: &Path,
    commands: Both<&UnitCommand>,
    symbols: Both<&Text>,
    found: &Explanation,
) -> Result<(), Error> {
    let failed = |error: io::Error| Error::NoReproducer(format!("{}: {error}", folder.display()));
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(failed(io::Error::other("it is not empty")));
    }
    fs::create_dir_all(folder).map_err(failed)?;
    let how = match commands.map(UnitCommand::driver_call) {
        [Some(old), Some(new)] => with_source(folder, [&old, &new], symbols, found).map_err(failed)?,
        _ => {
            for (side, name) in SIDES.into_iter().enumerate() {
                let watched = commands[side]
                    .watch(&[symbols[side].clone(), symbol::without_link_suffix(symbols[side]).into()])?;
                let input = watched
                    .dumps
                    .first_input(&key(symbols[side]))
                    .ok_or_else(|| io::Error::other("the compiler printed no IR"));
                input
                    .and_then(|input| fs::write(folder.join(format!("{name}.ll")), input.text()?))
                    .map_err(failed)?;
            }
            "`old.ll` and `new.ll` hold the function's codegen unit, as each compiler gave it to its optimiser.\n".to_owned()
        }
    };
    fs::write(folder.join("summary.md"), summary(commands, found) + &how).map_err(failed)
}

fn summary(commands: Both<&UnitCommand>, found: &Explanation) -> String {
    let mut facts = vec![format!("function: {}", symbol::readable(&found.function))];
    facts.extend(
        SIDES.iter().zip(commands).map(|(side, command)| format!("{side}: {}", command.facts.origin)),
    );
    facts.extend(found.changed.unlike.iter().map(|unlike| match unlike {
        Unlike::Measure(name, [old, new]) => format!("{name}: {old} -> {new}"),
        Unlike::Calls(callee, [old, new]) => format!("calls of {}: {old} -> {new}", symbol::short(callee)),
    }));
    for suspect in found.passes.iter().take(1) {
        facts.push(format!(
            "pass: {} ({})",
            suspect.pass,
            if suspect.confirmed { "confirmed" } else { "likely" }
        ));
        let working = suspect.attempts.iter().filter(|it| it.works);
        facts.extend(working.map(|it| format!("undone by: {}, given to: {}", it.flags.join(" "), it.build)));
    }
    format!("# A function's code differs between two compilers\n\n{}\n", indented(&facts))
}

/// As a block of code, in which Markdown reads nothing.
fn indented(lines: &[String]) -> String {
    lines.iter().flat_map(|line| line.lines()).map(|line| format!("    {line}\n")).collect()
}

/// Writes the source and its test, and returns the part of the summary that says how to use them.
fn with_source(
    folder: &Path,
    calls: Both<&DriverCall>,
    symbols: Both<&Text>,
    found: &Explanation,
) -> io::Result<String> {
    let source = if calls[1].is_cpp() { "unit.ii" } else { "unit.i" };
    let lines = [0, 1].map(|side| {
        let words = [vec![calls[side].call.program.clone()], calls[side].later_options()].concat();
        format!("{} -w -c {source} -o {}.o", quoted(&words), SIDES[side])
    });
    let condition = condition(symbols, found).ok_or_else(|| {
        io::Error::other("no count of its instructions differs, so there is nothing to test")
    })?;
    let script = format!(
        "#!/bin/sh\n# Succeeds while {source}, in the current folder, shows the difference.\nset -e\noptstat=${{OPTSTAT:-optstat}}\n{}\n{condition}\n",
        lines.join("\n")
    );
    let test = std::path::absolute(folder.join(TEST))?;
    fs::write(&test, script).and_then(|()| fs::set_permissions(&test, fs::Permissions::from_mode(0o755)))?;
    // The headers of the older compiler are the likelier to suit both.
    for call in calls {
        let mut preprocessing = call.making("-E", "-");
        preprocessing.arguments.push("-P".to_owned());
        fs::write(folder.join(source), preprocessing.command().output()?.stdout)?;
        let tested = Command::new("sh")
            .arg(&test)
            .current_dir(folder)
            .env("OPTSTAT", std::env::current_exe()?)
            .output()?;
        SIDES.iter().for_each(|side| _ = fs::remove_file(folder.join(format!("{side}.o"))));
        if tested.status.success() {
            let reducing = indented(&[format!("cvise ./{TEST} {source}")]);
            return Ok(format!(
                "To see it:\n\n{}\nTo reduce the source, with optstat on the `PATH`:\n\n{reducing}",
                indented(&lines)
            ));
        }
    }
    fs::remove_file(&test).and_then(|()| fs::remove_file(folder.join(source)))?;
    Err(io::Error::other(
        "no one preprocessed source shows the difference; the builds may differ in their macros or headers",
    ))
}

/// Shell lines that succeed while at least half of the most telling difference is there.
fn condition(symbols: Both<&Text>, found: &Explanation) -> Option<String> {
    let figure = |unlike: &Unlike| match unlike {
        Unlike::Calls(callee, values) => {
            let call = quoted(&[format!("<{callee}>")]);
            Some((format!(r#"asm "$1" "$2" | grep -cF {call} || true"#), *values))
        }
        Unlike::Measure(name, values) => {
            Measure::get(name).filter(|it| it.basis == Basis::Code && !it.is_noted)?;
            let value = format!(r#"sed -n 's/.*"{name}":\([0-9]*\).*/\1/p' | head -n 1"#);
            Some((format!(r#"functions "$1" --function "$2" --format json | {value}"#), *values))
        }
    };
    let (figure, [old, new]) = found.changed.unlike.iter().find_map(figure)?;
    let names = symbols.map(|symbol| quoted(&[symbol.to_string()]));
    let sides = [0, 1].map(|side| {
        format!("\"$optstat\" asm {0}.o {1} > /dev/null\n{0}=$(figure {0}.o {1})", SIDES[side], names[side])
    });
    let gap = if new > old { "new - old" } else { "old - new" };
    Some(format!(
        "figure() {{ \"$optstat\" {figure}; }}\n{}\n[ $(({gap})) -ge {} ]",
        sides.join("\n"),
        old.abs_diff(new).div_ceil(2)
    ))
}

fn quoted(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
