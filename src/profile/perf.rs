//! perf's samples as costs. A sample is only an address, so this reads the symbols of the programs that ran.
//! The lines and inlined frames are the run's own, and a program needs no debug information.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::costs::{Callee, Cost, Costs};
use super::perf_records::{Position, Profile, Stack};
use super::programs::{admit, compare, is_older};
use crate::data::FileError;
use crate::data::time::Amount;
use crate::machine::{Item, Program};
use crate::names::symbol::base_name;

/// A file that cannot be read is worth a warning from this share of the time.
const NOTABLE: f64 = 0.01;

/// A mapped file's symbols, and the run's function for each.
type Symbols = (Program, Vec<Option<usize>>);

pub(super) fn add(mut profile: Profile, path: &Path, costs: &mut Costs) -> Result<(), FileError> {
    costs.warnings.append(&mut profile.warnings);
    let files = read_programs(&profile, path, costs)?;
    let locate = |position: &Position| {
        let (file, position) = (*position)?;
        let (program, functions) = files[file as usize].as_ref()?;
        let (body, offset) = program.locate(position)?;
        let names = &program.bodies[body].names;
        // A library is called by its public name, not by an alias such as `__libc_malloc`.
        let foreign =
            || Callee::Foreign(names.iter().min_by_key(|name| name.len()).cloned().unwrap_or_default());
        Some((functions[body].map_or_else(foreign, Callee::Ours), offset))
    };
    for (stack, &amount) in &profile.stacks {
        let frames: Vec<_> = stack.frames.iter().map(locate).collect();
        let file =
            stack.frames.first().copied().flatten().map_or("", |(file, _)| &profile.files[file as usize]);
        let caller = frames.iter().flatten().find_map(|(it, _)| {
            if let Callee::Ours(index) = it { Some((*index, amount.value)) } else { None }
        });
        match frames.first().and_then(Option::as_ref) {
            _ if stack.is_in_kernel => costs.add_foreign("(kernel)", "", amount, caller),
            Some(&(Callee::Ours(index), offset)) => {
                costs.own[index] += Cost::measured(amount.value);
                costs.spent[index].own.variance += amount.variance;
                costs.spent[index].by_offset.push((offset, amount.value));
            }
            Some((Callee::Foreign(name), _)) => costs.add_foreign(name, file, amount, caller),
            None => costs.add_foreign(
                &format!("(no symbol in {})", if file.is_empty() { "any file" } else { base_name(file) }),
                file,
                amount,
                caller,
            ),
        }
        add_stack(frames.into_iter(), amount.value, costs);
    }
    Ok(())
}

fn read_programs(
    profile: &Profile,
    path: &Path,
    costs: &mut Costs,
) -> Result<Vec<Option<Symbols>>, FileError> {
    let mut weights = vec![None; profile.files.len()];
    let total: Amount = profile.stacks.values().copied().sum();
    for (Stack { frames: stack, is_in_kernel }, weight) in &profile.stacks {
        for (depth, &(file, _)) in
            stack.iter().enumerate().filter_map(|(depth, at)| Some((depth, at.as_ref()?)))
        {
            *weights[file as usize].get_or_insert(0.0) +=
                if depth == 0 && !is_in_kernel { weight.value } else { 0.0 };
        }
    }
    let (mut files, mut likenesses, mut unread, mut ours) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (name, weight) in profile.files.iter().zip(weights) {
        let is_file = name.starts_with('/') && !name.starts_with("//");
        let program = weight.filter(|_| is_file).map(|_| find(name, profile.build_ids.get(name), path));
        let share = weight.unwrap_or(0.0) / total.value;
        files.push(match program {
            Some(Ok(program)) => {
                let (mut functions, likeness) = compare(&program, name, costs);
                if !likeness.is_ours() {
                    functions.fill(None);
                }
                ours.extend(likeness.is_ours().then_some((&**name, share)));
                likenesses.push((&**name, likeness));
                Some((program, functions))
            }
            Some(Err(cause)) if share >= NOTABLE => {
                unread.push(format!("{name}, where {:.0}% of the time went, {cause}", 100.0 * share));
                None
            }
            _ => None,
        });
    }
    admit(path, &likenesses, &unread, costs)?;
    ours.sort_by(|a, b| b.1.total_cmp(&a.1));
    costs.add_total(&profile.unit, total, &Vec::from_iter(ours.iter().map(|it| it.0)), path)?;
    Ok(files)
}

/// The file that ran: where it was, beside the profile, or among the copies that `perf record` keeps.
fn find(name: &str, build_id: Option<&Vec<u8>>, profile: &Path) -> Result<Program, &'static str> {
    let kept = build_id.zip(std::env::home_dir()).and_then(|(id, home)| {
        let hex: String = id.iter().map(|byte| format!("{byte:02x}")).collect();
        let (folder, rest) = hex.split_at_checked(2)?;
        Some(home.join(".debug/.build-id").join(folder).join(rest).join("elf"))
    });
    let mut cause = "is not there any more";
    for path in [PathBuf::from(name), profile.with_file_name(base_name(name))].into_iter().chain(kept) {
        let Ok(program) = Program::read(&path) else { continue };
        let is_same = match (build_id, &program.build_id) {
            // perf pads a short id with zeros, and cuts a long one.
            (Some(sampled), Some(found)) => sampled.starts_with(found) || found.starts_with(sampled),
            (Some(_), None) => false,
            (None, _) => is_older(&path, profile),
        };
        cause = match is_same {
            true if !program.bodies.is_empty() => return Ok(program),
            true => "is stripped of its symbols",
            false => "was rebuilt after it was profiled",
        };
    }
    Err(cause)
}

/// `frames` are the function and the offset of the sampled instruction, and then of each call above it.
fn add_stack(mut frames: impl Iterator<Item = Option<(Callee, u32)>>, weight: f64, costs: &mut Costs) {
    let leaf = frames.next().flatten();
    if let Some((Callee::Ours(index), offset)) = leaf
        && let Some(span) = costs.function(index).body.span_at(offset)
    {
        costs.spans.add((index, span), Cost::measured(weight));
    }
    let mut below = leaf.map(|(callee, _)| callee);
    // Under recursion a call is on the stack many times.
    let mut seen = FxHashSet::default();
    for (callee, offset) in frames.flatten() {
        if let Callee::Ours(index) = callee {
            // Without frame pointers a chain is mostly noise, which this tells from a return address.
            let Ok(entry) =
                costs.function(index).body.calls.binary_search_by_key(&offset, |call| call.offset)
            else {
                break;
            };
            for (call, cost) in skipped(costs, (index, entry), below.as_ref(), weight)
                .into_iter()
                .chain([((index, entry), Cost::measured(weight))])
            {
                if seen.insert(call) {
                    costs.calls.add(call, cost);
                }
            }
        }
        below = Some(callee);
    }
    if let Some(outermost) = below {
        *costs.uncalled.entry(outermost).or_default() += weight;
    }
}

/// A chain leaves out a function that made a tail call, and the caller of one that has no frame.
/// These are the calls by which such a function, called by `call`, reaches `below`.
fn skipped(costs: &Costs, call: Item, below: Option<&Callee>, weight: f64) -> Vec<(Item, Cost)> {
    let callees = costs.callees(call);
    let (Some(below), Some(&Callee::Ours(between))) =
        (below.filter(|below| !callees.contains(below)), callees.first())
    else {
        return Vec::new();
    };
    let calls = (0..costs.function(between).body.calls.len()).map(|entry| (between, entry));
    let calls: Vec<_> = calls.filter(|&call| costs.callees(call).contains(below)).collect();
    calls.iter().map(|&call| (call, Cost::measured(weight).part(calls.len()))).collect()
}
