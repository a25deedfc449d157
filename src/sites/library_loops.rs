//! Ties each remark at a library's line to the user's loop that it is about.
//!
//! Every loop over an iterator or in an algorithm has one of a few places in the library, and a remark does not say
//! where its loop was inlined. The code does: its inlined frames give each loop's home. So there are some remarks and
//! some homes for each place, and the evidence narrows down the homes that each remark may have:
//!
//! 1. A loop that has a remark at the user's own line needs no other.
//! 2. A reason points at an instruction, and only some loops have code from that line.
//! 3. An acceptance by the vectoriser needs a loop with vector instructions.
//! 4. If at least as many remarks have exactly the same homes left as there are of those homes, these are their
//!    remarks, and no other's. The fewest homes go first, and each step leaves the other remarks fewer.
//!
//! A home takes a verdict only if step 4 found its remarks and they agree. A scalar loop that is left over is rejected for
//! an unknown reason, and lists those that may be its own. A remark that is left over stays in the library.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::homes::{self, Home, VECTORISER};
use super::verdict::{self, OpenSite};
use crate::compilers::{self, vocabulary};
use crate::data::function::Text;
use crate::data::{Args, Batch, Place, Site, Sym};
use crate::machine::{Item, Lookup, Name, is_at};
use crate::names::symbol::{self, base_name, is_system_file};

/// Indices of homes.
type Candidates = BTreeSet<usize>;

struct Homes<'c> {
    code: &'c Lookup,
    /// With the loops of the machine code that each became.
    all: indexmap::IndexMap<Home, Vec<Item>>,
    /// `None` for a loop that has its own remark.
    of_loop: FxHashMap<Item, Option<usize>>,
    /// The base name and number of each line that has code in a home's loops.
    lines: FxHashMap<usize, FxHashSet<(&'c str, u32)>>,
}

/// `remarks` are of one topic and unit. `placed` are the unit's other sites.
pub(super) fn tie(
    mut remarks: Vec<OpenSite>,
    placed: &[OpenSite],
    run: &mut Batch,
    code: &Lookup,
) -> Vec<OpenSite> {
    let topic = run[remarks[0].site.kind()].topic().to_owned();
    let mut homes =
        Homes { code, all: Default::default(), of_loop: Default::default(), lines: Default::default() };
    for site in placed.iter().map(|open| &open.site).filter(|site| run[site.kind()].topic() == topic) {
        let loops = code.loops_at(Name::of_function(site, &run.strings), run.strings.place(site.key.at));
        homes.of_loop.extend(loops.into_iter().map(|(item, _)| (item, None)));
    }
    // A loop gets its home from a remark at its very place, if there is one.
    let mut places = FxHashSet::default();
    for site in
        remarks.iter().map(|open| &open.site).filter(|site| places.insert((site.key.function, site.key.at)))
    {
        if !code.loops_at(Name::of_function(site, &run.strings), run.strings.place(site.key.at)).is_empty() {
            homes.of(site, run);
        }
    }
    let (mut at_place, mut open) = (FxHashMap::default(), BTreeMap::new());
    for (index, remark) in remarks.iter_mut().enumerate() {
        let (site, kind) = (&remark.site, &run[remark.site.kind()]);
        let is_removed = vocabulary::removes_loop(run.origin_of(site.kind()).family, &kind.pass, &kind.name);
        let (all, in_code) =
            at_place.entry((site.key.function, site.key.at, is_removed)).or_insert_with(|| {
                let all = if is_removed { homes.of_removed(site, run) } else { homes.of(site, run) };
                (all, homes::is_in_code(site, &run.strings, code).filter(|&is_there| !is_there))
            });
        let (candidates, is_located) = homes.narrowed(remark, all, run);
        remark.site.verdict.in_code = *in_code;
        open.insert(index, (candidates, is_located));
    }
    let mut sites = Vec::new();
    let (mut found, left) = eliminate(open);
    let mut is_shown = vec![false; remarks.len()];
    for (&index, candidates) in &left {
        candidates.iter().for_each(|&home| found.entry(home).or_insert((Vec::new(), false)).0.push(index));
    }
    for (home, (mut possible, is_settled)) in found {
        let has_vectors = homes.has_vectors(home);
        if topic == VECTORISER && possible.iter().any(|&index| remarks[index].site.is_accepted == has_vectors)
        {
            possible.retain(|&index| remarks[index].site.is_accepted == has_vectors);
        }
        let (first, (home, loops)) =
            (&remarks[possible[0]], homes.all.get_index(home).expect("it was listed"));
        let all = |is_alike: fn(&Site, &Site) -> bool| {
            possible.iter().all(|&it| is_alike(&remarks[it].site, &first.site))
        };
        let mut open = if is_settled && all(|a, b| a.reasons == b.reasons) {
            let mut open = homes::moved(first.clone(), home, run);
            open.site.figures =
                if all(|a, b| a.figures == b.figures) { first.site.figures } else { Args::default() };
            open
        } else if let Some(open) = (topic == VECTORISER && !first.site.is_accepted && !loops.is_empty())
            .then(|| unknown(possible.iter().map(|&index| &remarks[index].site), home, run))
            .flatten()
        {
            open
        } else {
            continue;
        };
        open.site.verdict.in_code = (!loops.is_empty()).then_some(true);
        possible.iter().for_each(|&index| is_shown[index] = true);
        sites.push(open);
    }
    for (mut remark, _) in remarks.into_iter().zip(is_shown).filter(|(_, is_shown)| !is_shown) {
        if remark.site.in_code.is_none() {
            remark.site.evidence =
                run.strings.intern("The machine code does not tell which loop this remark is about");
        }
        sites.push(remark);
    }
    sites
}

/// By home: its remarks, and whether they are surely its own.
type Found = BTreeMap<usize, (Vec<usize>, bool)>;

/// Step 4. `open` has each remark's candidates, and whether a reason's place chose them. Also returns the rest.
fn eliminate(open: BTreeMap<usize, (Candidates, bool)>) -> (Found, BTreeMap<usize, Candidates>) {
    let (mut found, mut classes) = (Found::new(), BTreeMap::<(bool, usize, Candidates), Vec<usize>>::new());
    for (index, (candidates, is_located)) in
        open.into_iter().filter(|(_, (candidates, _))| !candidates.is_empty())
    {
        classes.entry((!is_located, candidates.len(), candidates)).or_default().push(index);
    }
    loop {
        let before = found.len();
        let full = classes.iter().filter(|((_, homes, _), remarks)| remarks.len() >= *homes);
        let is_unlocated = full.clone().next().is_some_and(|((is_unlocated, ..), _)| *is_unlocated);
        for ((.., homes), remarks) in full.filter(|((it, ..), _)| *it == is_unlocated) {
            if homes.iter().all(|home| !found.contains_key(home)) {
                found.extend(homes.iter().map(|&home| (home, (remarks.clone(), true))));
            }
        }
        for ((is_unlocated, _, mut homes), remarks) in std::mem::take(&mut classes) {
            homes.retain(|home| !found.contains_key(home));
            if !homes.is_empty() {
                classes.entry((is_unlocated, homes.len(), homes)).or_default().extend(remarks);
            }
        }
        if found.len() == before {
            let left = classes
                .into_iter()
                .flat_map(|((.., homes), remarks)| remarks.into_iter().map(move |it| (it, homes.clone())));
            return (found, left.collect());
        }
    }
}

fn unknown<'s>(
    possible: impl Iterator<Item = &'s Site> + Clone,
    home: &Home,
    run: &mut Batch,
) -> Option<OpenSite> {
    let first = possible.clone().next()?;
    let reasons: BTreeSet<_> =
        possible.flat_map(|site| &site.reasons).map(|&kind| run[kind].full_name()).collect();
    let evidence = format!(
        "The machine code has a scalar loop here. Remarks at {} are about several loops, and this one's reasons may be among {}",
        run.strings.place(first.key.at),
        Vec::from_iter(reasons).join(", ")
    );
    let mut open = homes::moved(
        verdict::shown_by_code(run, first.unit, vocabulary::Shown::ScalarLoop, first.key)?,
        home,
        run,
    );
    open.site.evidence = run.strings.intern(&evidence);
    Some(open)
}

impl<'c> Homes<'c> {
    /// Step 1: of the loops at the remark's place.
    fn of(&mut self, site: &Site, run: &Batch) -> Candidates {
        let (code, function, at) =
            (self.code, Name::of_function(site, &run.strings), run.strings.place(site.key.at));
        // The vectoriser looks at no loop that holds another.
        let is_possible =
            |&(each, _): &(Item, _)| run[site.kind()].topic() != VECTORISER || code.is_innermost(each);
        let mut loops = Vec::from_iter(code.loops_at(function, at).into_iter().filter(is_possible));
        // A loop's copy may have its branches on another line of the library, and is then known by the user's.
        let mut named = BTreeSet::from_iter(
            code.code_at(function, at).map(|(host, within)| self.home(site, run, host, within, at)),
        );
        named.extend(loops.iter().map(|(item, span)| self.home(site, run, item.0, span.within, at)));
        let mut found: Vec<_> = loops
            .drain(..)
            .map(|(item, span)| (item, self.home(site, run, item.0, span.within, at)))
            .collect();
        for home in named.into_iter().filter(|(_, place)| !is_system_file(&place.file)) {
            let copies = code.loops_at(function, home.1.borrowed()).into_iter().filter(is_possible).filter(
                |(item, span)| {
                    let (host, place) =
                        self.home(site, run, item.0, span.within, code.functions[item.0].body.place_of(span));
                    host == home.0 && is_at(place.borrowed(), home.1.borrowed())
                },
            );
            found.extend(copies.map(|(item, _)| (item, home.clone())));
        }
        if found.is_empty() {
            // A loop has the place of its first instruction, which may be from an inner loop that was unrolled.
            let all = code.loops_in(function).into_iter().filter(is_possible);
            found.extend(all.map(|(item, span)| {
                (item, self.home(site, run, item.0, span.within, code.functions[item.0].body.place_of(span)))
            }));
        }
        for (item, home) in &found {
            if !self.of_loop.contains_key(item) {
                let index = self.list(home.clone());
                self.all[index].push(*item);
                self.of_loop.insert(*item, Some(index));
            }
        }
        found.iter().filter_map(|(item, _)| self.of_loop[item]).collect()
    }

    /// Of the loops that are no loops in the code. What is left of the library's line tells, or else the source does.
    fn of_removed(&mut self, site: &Site, run: &Batch) -> Candidates {
        let (code, function) = (self.code, Name::of_function(site, &run.strings));
        let is_no_loop = |(_, at): &Home| code.loops_at(function, at.borrowed()).is_empty();
        let at = run.strings.place(site.key.at);
        let traces = code.code_at(function, at);
        let mut homes: Vec<_> =
            traces.map(|(host, within)| self.home(site, run, host, within, at)).filter(is_no_loop).collect();
        let body = code
            .bodies(function)
            .next()
            .map(|index| &code.functions[index])
            .filter(|it| !is_system_file(&it.at.file));
        if let Some((body, folder)) = body.zip(run[site.unit].directory.as_ref()) {
            let (file, name) =
                (Path::new(folder).join(&*body.at.file), symbol::last_word(&run.strings[site.names[0]]));
            let at = |line| Place { line, ..body.at.clone() };
            for lines in compilers::of(run.origin_of(site.kind())).loops_in_source(&file, body.at.line, name)
            {
                let home = (run.strings[site.key.function].into(), at(*lines.start()));
                let has_code = lines
                    .into_iter()
                    .any(|line| code.code_at(function, at(line).borrowed()).next().is_some());
                let is_new = homes.iter().all(|(_, known)| known.line != home.1.line);
                homes.extend((has_code && is_new && is_no_loop(&home)).then_some(home));
            }
        }
        homes.into_iter().map(|home| self.list(home)).collect()
    }

    fn home(&self, site: &Site, run: &Batch, host: usize, within: Option<u32>, at: Place<&str>) -> Home {
        let host = &self.code.functions[host];
        let function = if site.key.function == Sym::NONE {
            symbol::original(&host.symbol)
        } else {
            &run.strings[site.key.function]
        };
        (Text::from(function), host.body.users_place(at, within).unwrap_or(at).owned())
    }

    fn list(&mut self, home: Home) -> usize {
        let entry = self.all.entry(home);
        (entry.index(), entry.or_default()).0
    }

    /// Steps 2 and 3. Also tells whether they found anything.
    fn narrowed(&mut self, remark: &OpenSite, all: &Candidates, run: &Batch) -> (Candidates, bool) {
        let (mut homes, mut is_located) = (all.clone(), false);
        for (row, _) in remark.history.iter().filter(|(row, _)| row.at.line != 0 && row.at != row.site.at) {
            let at = run.strings.place(row.at);
            let holding: Candidates = homes.iter().copied().filter(|&home| self.holds(home, at)).collect();
            // An instruction of the library may have been optimised away since, and a loop that is gone has no lines.
            if !holding.is_empty()
                || !is_system_file(at.file) && homes.iter().all(|&home| !self.all[home].is_empty())
            {
                (homes, is_located) = (holding, true);
            }
        }
        if remark.site.is_accepted && run[remark.site.kind()].topic() == VECTORISER {
            let vectorised: Candidates =
                homes.iter().copied().filter(|&home| self.has_vectors(home)).collect();
            if !vectorised.is_empty() {
                (homes, is_located) = (vectorised, true);
            }
        }
        (homes, is_located)
    }

    /// A scalar loop may copy with vector instructions. A vectorised one most often has a second loop for what is left
    /// over, and otherwise makes no call.
    fn has_vectors(&self, home: usize) -> bool {
        let (code, loops) = (self.code, &self.all[home]);
        let makes_calls = |(function, entry): Item| {
            let body = &code.functions[function].body;
            body.calls
                .iter()
                .filter_map(|call| body.span_at(call.offset))
                .any(|span| body.spans[span].in_loop == Some(entry as u32))
        };
        loops.iter().any(|&each| {
            code.has_vectors(each)
                && (loops.len() > 1 && !loops.iter().all(|&it| makes_calls(it)) || !makes_calls(each))
        })
    }

    fn holds(&mut self, home: usize, at: Place<&str>) -> bool {
        let (code, loops) = (self.code, &self.all[home]);
        let lines = self.lines.entry(home).or_insert_with(|| {
            let places = loops.iter().flat_map(|&(function, entry)| {
                let body = &code.functions[function].body;
                let spans = body.spans.iter().filter(move |span| span.in_loop == Some(entry as u32));
                spans.flat_map(|span| {
                    body.frames(span.within).map(|(_, it)| it.at.borrowed()).chain([body.place_of(span)])
                })
            });
            places.map(|at| (base_name(at.file), at.line)).collect()
        });
        lines.contains(&(base_name(at.file), at.line))
    }
}
