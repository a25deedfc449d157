//! What was inlined where, which the JSON tells with each record and the text does not.
//!
//! GCC notes each inlining that it carries out, with the nodes of both functions and the place of the call. Its dump of
//! clones gives each node's symbol and the place of its definition. A place in a library belongs to the inlined function
//! that is defined last before it, and from there the calls lead up to the user's code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::line::Line;
use crate::compilers::gcc::records::record::{Link, without_number};
use crate::compilers::reading::remark::Loc;
use crate::names::symbol::{self, is_system_file};

#[derive(Default)]
pub(super) struct Inlinings {
    /// By a node's number: its symbol, and where it is defined.
    nodes: FxHashMap<u32, (String, Loc<'static>)>,
    /// By the name in the notes: the first node that had it. The dump does not list the copies that inlining makes.
    first_nodes: FxHashMap<String, u32>,
    /// The callee of the dump's last line.
    last_inlined: Option<u32>,
    /// By the symbol of the function that got the code, without a clone's suffix.
    calls: FxHashMap<String, Vec<Call>>,
}

struct Call {
    /// The callee's, and the caller's.
    nodes: [u32; 2],
    callee: String,
    at: Loc<'static>,
}

impl Inlinings {
    /// Takes a line of the dump, as in `Callgraph clone;SYMBOL;NODE;FILE;LINE;COLUMN;SYMBOL;NODE;...`.
    pub(super) fn add_nodes(&mut self, line: &str) -> Option<()> {
        let fields = Vec::from_iter(line.strip_prefix("Callgraph clone;")?.split(';'));
        for node in fields.chunks_exact(5) {
            let at = Loc::parse(node[2], node[3], node[4])?;
            self.nodes.entry(node[1].parse().ok()?).or_insert_with(|| (node[0].to_owned(), at.into_owned()));
        }
        self.last_inlined = fields.get(1)?.parse().ok();
        Some(())
    }

    pub(super) fn add_note(&mut self, line: &Line) -> Option<()> {
        let [start, first, between, second, _] = line.call()?;
        if start == "Inlined " {
            let original = self.nodes.get(&self.last_inlined?)?.clone();
            self.nodes.insert(number(first)?, original);
        } else if between == " to " {
            let (callee, at) = (without_number(first).to_owned(), line.location()?.into_owned());
            let (nodes, caller) = (
                [self.known(first)?, self.known(second)?],
                symbol::original(self.symbol(second)?).to_owned(),
            );
            self.calls.entry(caller).or_default().push(Call { nodes, callee, at });
        }
        for node in [first, second] {
            if !self.first_nodes.contains_key(without_number(node)) {
                self.first_nodes.insert(without_number(node).to_owned(), number(node)?);
            }
        }
        Some(())
    }

    /// Of a node as a note names it, such as `f.isra/12`.
    pub(super) fn symbol(&self, node: &str) -> Option<&str> {
        Some(&self.nodes.get(&self.known(node)?)?.0)
    }

    fn known(&self, node: &str) -> Option<u32> {
        let own = number(node).filter(|number| self.nodes.contains_key(number));
        own.or_else(|| self.first_nodes.get(without_number(node)).copied())
    }

    /// Where a function is defined, if anything was inlined into it.
    pub(super) fn start_of(&self, function: &str) -> Option<Loc<'static>> {
        Some(self.nodes.get(&self.calls.get(symbol::original(function))?.first()?.nodes[1])?.1.clone())
    }

    /// The places at which `callee` was inlined into `function`.
    pub(super) fn places_of(&self, function: &str, callee: &str) -> Vec<Loc<'static>> {
        let calls =
            self.within(function).into_iter().filter(|it| symbol::original(it.1) == symbol::original(callee));
        calls.map(|(call, ..)| call.at.clone()).collect()
    }

    /// The chain from `at` in a library to the user's call, if in this function only one such call leads there.
    pub(super) fn chain(&self, function: &str, at: &Loc) -> Option<[Link<'static>; 2]> {
        let all = self.within(function);
        let own = self.start_of(function)?;
        let (mut open, mut seen, mut found) =
            (vec![(&*at.file, at.line)], FxHashSet::default(), None::<&Call>);
        while let Some((file, line)) = open.pop() {
            let before = all.iter().filter(|(.., start)| start.file == file && start.line <= line);
            let owner = before.clone().map(|(.., start)| start.line).max()?;
            if own.file == file && (owner..=line).contains(&own.line) {
                return None;
            } else if !seen.insert((file, owner)) {
                continue;
            }
            for (call, ..) in before.filter(|(.., start)| start.line == owner) {
                if is_system_file(&call.at.file) {
                    open.push((&call.at.file, call.at.line));
                } else if found.replace(call).is_some_and(|other| other.at != call.at) {
                    return None;
                }
            }
        }
        let link = |name: &str, site| Link { fndecl: name.to_owned().into(), site };
        found.map(|call| [link(&call.callee, None), link(function, Some(call.at.clone()))])
    }

    /// Each inlining in `function` and in what it took in, with the callee's symbol and where that is defined.
    fn within(&self, function: &str) -> Vec<(&Call, &str, &Loc<'static>)> {
        let (mut functions, mut all) = (indexmap::IndexSet::from([symbol::original(function)]), Vec::new());
        for next in 0.. {
            let Some(function) = functions.get_index(next) else { break };
            for call in self.calls.get(*function).into_iter().flatten() {
                let Some((callee, start)) = self.nodes.get(&call.nodes[0]) else { continue };
                functions.insert(symbol::original(callee));
                all.push((call, &**callee, start));
            }
        }
        all
    }
}

fn number(node: &str) -> Option<u32> {
    node.rsplit_once('/')?.1.parse().ok()
}
