//! Numbered metadata nodes, kept as text and looked into on demand, and the nodes that passes add.

use std::borrow::Cow;
use std::fmt::Write;

use once_cell::sync::OnceCell;

use super::Source;
use super::name::unquote;
use crate::Location;

super::index_type! {
    /// The `N` of `!N`.
    MetaId
}

/// Longer than any real chain of scopes, and what ends the walk through one that is a cycle.
const MAX_SCOPE_DEPTH: usize = 10_000;

#[derive(Default)]
pub(crate) struct Metadata<'a> {
    /// What follows each `!N =`, sorted by number.
    pub(super) nodes: Vec<(MetaId, &'a str)>,
    /// Numbered on from the source's last node.
    added: Vec<Added<'a>>,
    /// The list of the module's flags, as written.
    pub(super) flags: &'a str,
    pub(super) has_biased_weights: OnceCell<bool>,
}

#[derive(Clone, Copy)]
enum Added<'a> {
    Text(&'a str),
    /// The source's location `like`, with another `inlinedAt`.
    Location {
        like: MetaId,
        inlined_at: Option<MetaId>,
        distinct: bool,
    },
}

impl<'a> Metadata<'a> {
    /// The node's text. For an added location, that of the source's location that it is like.
    pub(crate) fn text(&self, id: MetaId) -> Option<&'a str> {
        match self.added(id) {
            Some(Added::Text(text)) => Some(text),
            Some(Added::Location { like, .. }) => self.text(like),
            None => match self.nodes.get(id.index()) {
                Some(&(number, text)) if number == id => Some(text),
                _ => Some(self.nodes[self.nodes.binary_search_by_key(&id, |node| node.0).ok()?].1),
            },
        }
    }

    /// Whether the source defines the node. LLVM numbers them without gaps.
    #[inline]
    pub(super) fn is_defined(&self, id: MetaId) -> bool {
        id.index() < self.nodes.len() && self.first_added() == self.nodes.len() || self.text(id).is_some()
    }

    /// The source's nodes.
    #[cfg(feature = "cli")]
    pub(crate) fn ids(&self) -> impl Iterator<Item = MetaId> {
        self.nodes.iter().map(|node| node.0)
    }

    /// Whether the node is a `!DILocation`, or whichever `kind` names.
    pub(crate) fn is(&self, id: MetaId, kind: &str) -> bool {
        self.contents(id).is_some_and(|(head, _)| head.ends_with(kind))
    }

    /// The items of `!{...}`, or the `key: value` fields of a specialised node, as written.
    pub(crate) fn items(&self, id: MetaId) -> impl Iterator<Item = &'a str> + use<'a> {
        split_items(self.contents(id).map_or("", |(_, inside)| inside))
    }

    /// Whether the module has this flag, with a value other than 0.
    pub(super) fn is_flag_set(&self, name: &str) -> bool {
        references(self.flags).any(|flag| match self.items(flag).collect::<Vec<_>>()[..] {
            [_, key, value] => key.trim_matches(['!', '"']) == name && !value.ends_with(" 0"),
            _ => false,
        })
    }

    pub(crate) fn field(&self, id: MetaId, key: &str) -> Option<&'a str> {
        let inside = self.contents(id)?.1;
        // Most nodes lack the field, and most others have it before any string or bracket.
        let (bytes, mut colons) = (inside.as_bytes(), memchr::memchr_iter(b':', inside.as_bytes()));
        let start = colons.find(|&colon| bytes[..colon].ends_with(key.as_bytes()))? - key.len();
        let is_item = memchr::memchr3(b'"', b'(', b'{', &bytes[..start]).is_none()
            && matches!(bytes[..start].trim_ascii_end().last(), None | Some(b','));
        split_items(if is_item { &inside[start..] } else { inside })
            .find_map(|item| Some(item.strip_prefix(key)?.strip_prefix(':')?.trim_start()))
    }

    pub(crate) fn node_field(&self, id: MetaId, key: &str) -> Option<MetaId> {
        MetaId::parse(self.field(id, key)?)
    }

    pub(crate) fn string_field(&self, id: MetaId, key: &str) -> Option<Cow<'a, str>> {
        self.field(id, key).map(unquote)
    }

    pub(crate) fn inlined_at(&self, location: MetaId) -> Option<MetaId> {
        match self.added(location) {
            Some(Added::Location { inlined_at, .. }) => inlined_at,
            _ if self.text(location).is_some_and(may_be_inlined) => self.node_field(location, "inlinedAt"),
            _ => None,
        }
    }

    /// The line, column and scope of a `!DILocation`, read in one go.
    pub(crate) fn position(&self, location: MetaId) -> (u32, u32, Option<MetaId>) {
        let (mut line, mut column, mut scope) = (0, 0, None);
        for (key, value) in self.items(location).filter_map(|item| item.split_once(':')) {
            match key {
                "line" => line = value.trim_ascii().parse().unwrap_or(0),
                "column" => column = value.trim_ascii().parse().unwrap_or(0),
                "scope" => scope = MetaId::parse(value.trim_ascii()),
                _ => {}
            }
        }
        (line, column, scope)
    }

    /// The place of a `!DILocation` or a `!DISubprogram`. `None` for line 0.
    pub(crate) fn location(&self, id: MetaId) -> Option<Location> {
        let (line, column, _) = Some(self.position(id)).filter(|position| position.0 > 0)?;
        Some(Location::new(self.file(id)?, line, column))
    }

    /// The file of a location or a scope.
    pub(crate) fn file(&self, id: MetaId) -> Option<Cow<'a, str>> {
        self.string_field(self.scopes(id).find_map(|scope| self.node_field(scope, "file"))?, "filename")
    }

    /// The function in whose source a location or a scope is.
    pub(crate) fn subprogram(&self, id: MetaId) -> Option<MetaId> {
        self.scopes(id).find(|&scope| self.is(scope, "!DISubprogram"))
    }

    /// The node, and the scopes around it.
    fn scopes(&self, id: MetaId) -> impl Iterator<Item = MetaId> {
        std::iter::successors(Some(id), |&scope| self.node_field(scope, "scope")).take(MAX_SCOPE_DEPTH)
    }

    /// The id that the next added node gets, for a node that names itself.
    pub(crate) fn next_id(&self) -> MetaId {
        MetaId::new(self.first_added() + self.added.len())
    }

    pub(crate) fn add(&mut self, text: &'a str) -> MetaId {
        self.push(Added::Text(text))
    }

    /// A location at the line, column and scope of `like`.
    pub(crate) fn add_location(
        &mut self,
        like: MetaId,
        inlined_at: Option<MetaId>,
        distinct: bool,
    ) -> MetaId {
        let like = if let Some(Added::Location { like, .. }) = self.added(like) { like } else { like };
        self.push(Added::Location { like, inlined_at, distinct })
    }

    /// Writes the added nodes that `roots` lead to. The others belonged to code that is gone.
    pub(super) fn write_added(&self, mut roots: Vec<MetaId>, out: &mut String) {
        let mut live = vec![false; self.added.len()];
        while let Some(id) = roots.pop() {
            let Some(node) = self.added(id) else { continue };
            if !std::mem::replace(&mut live[id.index() - self.first_added()], true) {
                match node {
                    Added::Text(text) => roots.extend(references(text)),
                    Added::Location { inlined_at, .. } => roots.extend(inlined_at),
                }
            }
        }
        let mut digits = itoa::Buffer::new();
        for (at, node) in self.added.iter().enumerate().filter(|&(at, _)| live[at]) {
            out.extend(["!", digits.format(self.first_added() + at), " = "]);
            match *node {
                Added::Text(text) => out.extend([text, "\n"]),
                Added::Location { like, inlined_at, distinct } => {
                    out.push_str(if distinct { "distinct !DILocation(" } else { "!DILocation(" });
                    match self.contents(like) {
                        Some((_, fields)) if !may_be_inlined(fields) => out.push_str(fields),
                        _ => {
                            let fields = self.items(like).filter(|field| !field.starts_with("inlinedAt"));
                            out.push_str(&fields.collect::<Vec<_>>().join(", "));
                        }
                    }
                    if let Some(call) = inlined_at {
                        out.extend([", inlinedAt: !", digits.format(call.index())]);
                    }
                    out.push_str(")\n");
                }
            }
        }
    }

    #[inline]
    pub(super) fn first_added(&self) -> usize {
        self.nodes.last().map_or(0, |(last, _)| last.index() + 1)
    }

    fn push(&mut self, node: Added<'a>) -> MetaId {
        let id = self.next_id();
        self.added.push(node);
        id
    }

    #[inline]
    fn added(&self, id: MetaId) -> Option<Added<'a>> {
        self.added.get(id.index().checked_sub(self.first_added())?).copied()
    }

    /// What precedes the node's opening bracket, and what is inside the brackets.
    fn contents(&self, id: MetaId) -> Option<(&'a str, &'a str)> {
        let text = self.text(id)?;
        let open = text.bytes().position(|byte| matches!(byte, b'(' | b'{'))?;
        Some((&text[..open], text[open + 1..].strip_suffix([')', '}'])?))
    }
}

impl MetaId {
    /// The node that `!N` names.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.strip_prefix('!')?.parse().ok().map(Self)
    }
}

impl std::fmt::Display for MetaId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "!{}", self.0)
    }
}

/// Of a location's fields, only `inlinedAt` has this letter.
fn may_be_inlined(location: &str) -> bool {
    memchr::memchr(b'A', location.as_bytes()).is_some()
}

/// The `!N` in a text. One inside a string counts too, which only keeps a node too many.
pub(super) fn references(text: &str) -> impl Iterator<Item = MetaId> {
    text.split('!').skip(1).filter_map(|rest| {
        rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())].parse().ok().map(MetaId)
    })
}

/// Splits at the commas that are outside brackets and strings.
fn split_items(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut depth, mut in_string) = (0, false);
        let comma = rest.bytes().position(|byte| {
            match byte {
                b'"' => in_string = !in_string,
                b'(' | b'{' | b'[' if !in_string => depth += 1,
                b')' | b'}' | b']' if !in_string => depth -= 1,
                _ => {}
            }
            byte == b',' && depth == 0 && !in_string
        });
        let (item, after) = comma.map_or((rest, ""), |at| (&rest[..at], &rest[at + 1..]));
        (!std::mem::replace(&mut rest, after).is_empty()).then(|| item.trim_ascii())
    })
}

/// Attachments as an instruction has them: `, !tbaa !5, !prof !9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attachments<'a>(pub(super) &'a str);

impl<'a> Attachments<'a> {
    /// Each kind without its `!`, and its node as written.
    pub(crate) fn iter(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        split_items(self.0).filter_map(|item| {
            let item = item.strip_prefix('!')?;
            let (kind, node) = item.split_at(item.find('!')?);
            Some((kind.trim_ascii(), node))
        })
    }

    pub(crate) fn get(self, kind: &str) -> Option<MetaId> {
        MetaId::parse(self.iter().find(|item| item.0 == kind)?.1)
    }

    /// The same with `kind` set to `node`, or without it.
    pub(crate) fn with(self, source: &'a Source, kind: &str, node: Option<MetaId>) -> Self {
        if self.get(kind) == node {
            return self;
        }
        let mut text = String::new();
        for (other, node) in self.iter().filter(|item| item.0 != kind) {
            text.extend([", !", other, " ", node]);
        }
        if let Some(node) = node {
            let _ = write!(text, ", !{kind} {node}");
        }
        Self(source.keep(text))
    }
}
