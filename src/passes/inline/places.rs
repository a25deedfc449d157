//! Where calls are in the source. Each scope is looked into once.

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::call::Call;
use crate::Location;
use crate::passes::ir::{MetaId, Metadata};

/// More frames than inlining ever stacks, and what ends the walk through a chain that is a cycle.
const MAX_FRAMES: usize = 1000;

#[derive(Default)]
pub(super) struct Places<'a> {
    scopes: FxHashMap<MetaId, Option<Lexical<'a>>>,
}

/// What the locations of one scope share.
struct Lexical<'a> {
    file: Cow<'a, str>,
    /// The function's symbol, and its first line.
    function: Option<(Cow<'a, str>, u32)>,
}

impl<'a> Places<'a> {
    pub(super) fn location(&mut self, metadata: &Metadata<'a>, id: Option<MetaId>) -> Option<Location> {
        let (line, column, scope) = Some(metadata.position(id?)).filter(|position| position.0 > 0)?;
        Some(Location::new(&*self.scope(metadata, scope?)?.file, line, column))
    }

    /// The call as LLVM's remarks and replay files place it, such as `leaf:1:10 @ f:2:3`: for each frame, its
    /// function, the lines since that function's start, and the column.
    pub(super) fn callsite(&mut self, metadata: &Metadata<'a>, call: &Call) -> Option<String> {
        let mut place = String::with_capacity(48);
        for written in [&call.written].into_iter().chain(call.chain.iter().map(|link| &link.1)) {
            for at in
                std::iter::successors(Some(written.location?), |&at| metadata.inlined_at(at)).take(MAX_FRAMES)
            {
                let (line, column, scope) = metadata.position(at);
                let (name, start) = self.scope(metadata, scope?)?.function.as_ref()?;
                let joint = if place.is_empty() { "" } else { " @ " };
                let _ = write!(place, "{joint}{name}:{}:{column}", line.wrapping_sub(*start));
            }
        }
        Some(place)
    }

    fn scope(&mut self, metadata: &Metadata<'a>, id: MetaId) -> Option<&Lexical<'a>> {
        let function = |id| {
            let name = metadata.string_field(id, "linkageName").or_else(|| metadata.string_field(id, "name"));
            Some((name?, metadata.position(id).0))
        };
        let look_into = || {
            Some(Lexical { file: metadata.file(id)?, function: metadata.subprogram(id).and_then(function) })
        };
        self.scopes.entry(id).or_insert_with(look_into).as_ref()
    }
}
