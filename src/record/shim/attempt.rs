//! Running a plan's steps. What they print is held back, so that a failed attempt leaves no trace.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::SystemTime;

use object::read::archive::ArchiveFile;

use crate::compilers::calls::arguments::{bytes, file_name, is_stream, path, word};
use crate::compilers::calls::call::Call;
use crate::compilers::calls::job::CODE;
use crate::compilers::calls::plan::{Keep, Line, Plan, SortLine, Step, Vet};
use crate::compilers::calls::shims::listed;
use crate::interrupt;

#[derive(Default)]
pub(in crate::record) struct Attempt {
    pub(in crate::record) status: ExitStatus,
    pub(in crate::record) output: Vec<u8>,
    pub(in crate::record) messages: Vec<u8>,
    /// Whether the build has been told of a result, so that there can be no second attempt.
    pub(super) is_announced: bool,
    /// Why something could not be kept, though the steps succeeded.
    pub(in crate::record) loss: Option<io::Error>,
}

impl Attempt {
    pub(in crate::record) fn make(call: &Call, plan: &Plan) -> io::Result<Self> {
        let started = prepare(plan)?;
        let mut attempt = Self::of_steps(call, plan, &plan.steps, started)?;
        let is_unusable = |vet: &&Vet| fs::read(path(&vet.file)).is_ok_and(|file| (vet.is_unusable)(&file));
        if let Some(vet) = plan.vet.as_ref().filter(is_unusable) {
            attempt = Self::of_steps(call, plan, &vet.instead, started)?;
        }
        if let Some(survey) =
            plan.survey.as_ref().filter(|_| attempt.status.success() && attempt.loss.is_none())
        {
            attempt.loss = Self::survey(call, survey).err();
        }
        Ok(attempt)
    }

    pub(in crate::record) fn survey(call: &Call, survey: &Plan) -> io::Result<()> {
        let attempt = Self::make(call, survey)?;
        let failure = format!(
            "a second compilation, for the calls that were not inlined, failed ({})",
            attempt.error()
        );
        attempt.loss.or((!attempt.status.success()).then(|| io::Error::other(failure))).map_or(Ok(()), Err)
    }

    /// The compiler's first error, or else its status.
    pub(super) fn error(&self) -> String {
        let messages = String::from_utf8_lossy(&self.messages);
        messages
            .lines()
            .find(|line| line.contains("error"))
            .map_or_else(|| self.status.to_string(), str::to_owned)
    }

    fn of_steps(call: &Call, plan: &Plan, steps: &[Step], started: SystemTime) -> io::Result<Self> {
        let mut attempt = Self { messages: bytes(&plan.warnings).into_encoded_bytes(), ..Self::default() };
        for step in steps {
            let mut command = match step {
                Step::Append(_) => call.command(),
                Step::Run(line) => call.beside(line),
                Step::Other(other) => other.command(),
            };
            if let Step::Append(flags) = step {
                command.args(flags.iter().map(|flag| bytes(flag)));
            }
            command.envs(plan.environment.iter().map(|(name, value)| (name, bytes(value))));
            let output = plan.output.as_ref().map(|file| File::create(path(file))).transpose()?;
            command.stdout(output.map_or_else(Stdio::piped, Stdio::from));
            attempt.run(&mut command, plan.messages.as_ref())?;
            if !attempt.status.success() {
                break;
            }
        }
        for keep in &plan.keep {
            // Even a failed step may have left a file of ours in the tree.
            if attempt.status.success() || matches!(keep, Keep::Move { .. }) {
                let kept = attempt.keep(keep, call, started);
                attempt.loss = attempt.loss.take().or(kept.err());
            }
        }
        Ok(attempt)
    }

    pub(super) fn show(&self) {
        let _ = io::stderr().write_all(&self.messages);
        let _ = io::stdout().write_all(&self.output).and_then(|()| io::stdout().flush());
    }

    fn run(&mut self, command: &mut Command, sorting: Option<&(SortLine, Option<String>)>) -> io::Result<()> {
        let create =
            |file: &Path| file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(file));
        let log =
            sorting.and_then(|(_, file)| file.as_ref()).map(|file| create(&path(file)).map(BufWriter::new));
        let (mut log, mut written) = (log.transpose()?, Ok(()));
        let start = || command.stderr(Stdio::piped()).spawn();
        self.status = interrupt::run_compiler(start, |child| {
            let (output, Some(messages)) = (child.stdout.take(), child.stderr.take()) else { return };
            std::thread::scope(|scope| {
                scope.spawn(|| output.map(|mut output| output.read_to_end(&mut self.output)));
                let (mut messages, mut line, mut sort) = (BufReader::new(messages), Vec::new(), Line::Shown);
                while messages.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                    sort = sorting.map_or(Line::Shown, |(sort_line, _)| sort_line(&line, sort));
                    if let (Some(log), Line::Logged | Line::ShownAndLogged, Ok(())) =
                        (&mut log, sort, &written)
                    {
                        written = log.write_all(&line);
                    }
                    if sort != Line::Logged {
                        self.messages.extend(&line);
                    }
                    if sort == Line::Announcement {
                        let _ = io::stderr().write_all(&std::mem::take(&mut self.messages));
                        self.is_announced = true;
                    }
                    line.clear();
                }
            });
        })?;
        self.loss = written.and_then(|()| log.as_mut().map_or(Ok(()), Write::flush)).err();
        Ok(())
    }

    fn keep(&mut self, keep: &Keep, call: &Call, started: SystemTime) -> io::Result<()> {
        let at = |file: &str| call.directory.clone().unwrap_or_else(|| ".".into()).join(bytes(file));
        let is_there = |file: &str| !is_stream(file) && at(file).is_file();
        match keep {
            Keep::Copy { from, to } if is_there(from) => fs::copy(at(from), path(to)).map(drop),
            Keep::Move { from, to } if is_there(from) => {
                let copied = fs::copy(at(from), path(to));
                fs::remove_file(at(from)).and(copied.map(drop))
            }
            Keep::Family { from, ending, to } => {
                let start = file_name(from);
                for file in listed(&at(from.strip_suffix(start).unwrap_or_default()))? {
                    if let Some(rest) = file_name(&word(&file)).strip_prefix(start)
                        && word(&file).ends_with(&**ending)
                        && file.metadata()?.modified()? >= started
                    {
                        fs::copy(&file, path(&format!("{to}{rest}")))?;
                    }
                }
                Ok(())
            }
            Keep::Print { from } if is_there(from) => fs::read(path(from)).map(|all| self.output.extend(all)),
            Keep::Members { archive, prefix, ending, folder } if is_there(archive) => {
                let archive = fs::read(at(archive))?;
                let members = ArchiveFile::parse(&*archive).into_iter().flat_map(|parsed| parsed.members());
                for (index, member) in members.map_while(Result::ok).enumerate() {
                    if member.name().starts_with(prefix.as_bytes())
                        && member.name().ends_with(ending.as_bytes())
                    {
                        let code = member.data(&*archive).map_err(io::Error::other)?;
                        fs::write(path(folder).join(format!("{index}.o")), code)?;
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Makes the jobs' folders. Returns the time by the file system's clock, which is coarser than the system's.
fn prepare(plan: &Plan) -> io::Result<SystemTime> {
    let mut started = SystemTime::UNIX_EPOCH;
    for job in &plan.jobs {
        fs::create_dir(path(&job.folder))?;
        fs::create_dir(path(&job.folder).join(CODE))?;
        started = path(&job.folder).metadata()?.modified()?;
    }
    Ok(started)
}
