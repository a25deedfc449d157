//! What an access's metadata says of aliasing: its `!tbaa` type path, and its alias scopes.

use std::iter::successors;

use crate::passes::ir::{Inst, MetaId, Metadata};

/// Longer than any real path of types, and what ends the walk through one that is a cycle.
const MAX_PATH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tags {
    path: Option<MetaId>,
    scopes: Option<MetaId>,
    excluded_scopes: Option<MetaId>,
}

impl Tags {
    pub(crate) fn of(access: &Inst) -> Self {
        let tag = |kind| access.attachments.get(kind);
        Self { path: tag("tbaa"), scopes: tag("alias.scope"), excluded_scopes: tag("noalias") }
    }

    /// Without the scopes, which may hold within one iteration of a loop only.
    pub(crate) fn of_types(access: &Inst) -> Self {
        Self { path: access.attachments.get("tbaa"), scopes: None, excluded_scopes: None }
    }

    pub(super) fn may_overlap(self, other: Self, metadata: &Metadata) -> bool {
        let paths =
            self.path.zip(other.path).and_then(|(a, b)| Path::of(a, metadata).zip(Path::of(b, metadata)));
        paths.is_none_or(|(a, b)| a.may_overlap(b, metadata))
            && !self.excludes(other, metadata)
            && !other.excludes(self, metadata)
    }

    /// Whether, in some domain, this access is promised to avoid all the scopes of the other.
    fn excludes(self, other: Self, metadata: &Metadata) -> bool {
        let list =
            |id: Option<MetaId>| id.into_iter().flat_map(|id| metadata.items(id)).filter_map(MetaId::parse);
        let domain = |scope| metadata.items(scope).nth(1);
        let excluded: Vec<_> = list(self.excluded_scopes).collect();
        let mut scopes: Vec<_> = list(other.scopes).map(|scope| (domain(scope), scope)).collect();
        scopes.sort_unstable();
        scopes
            .chunk_by(|a, b| a.0 == b.0)
            .any(|alike| alike.iter().all(|(_, scope)| excluded.contains(scope)))
    }
}

/// An access to a scalar of type `access`, at `offset` in an object of type `base`.
#[derive(Clone, Copy)]
struct Path {
    base: MetaId,
    access: MetaId,
    offset: u64,
}

impl Path {
    fn of(tag: MetaId, metadata: &Metadata) -> Option<Self> {
        let mut items = metadata.items(tag);
        // In the oldest format, the tag is the scalar type itself.
        let Some(base) = MetaId::parse(items.next()?) else {
            return Some(Self { base: tag, access: tag, offset: 0 });
        };
        let has_name = metadata.items(base).next()?.starts_with("!\"");
        Some(Self { base, access: MetaId::parse(items.next()?)?, offset: number(items.next()?)? })
            .filter(|_| has_name)
    }

    fn may_overlap(self, other: Self, metadata: &Metadata) -> bool {
        let ancestors =
            |ty| successors(Some(ty), |&ty| MetaId::parse(metadata.items(ty).nth(1)?)).take(MAX_PATH);
        let Some(common) =
            ancestors(self.access).find(|&ty| ancestors(other.access).any(|theirs| theirs == ty))
        else {
            return true;
        };
        self.reaches(other, common, metadata)
            .or_else(|| other.reaches(self, common, metadata))
            .unwrap_or(false)
    }

    /// If this path leads through `inner`'s base type: whether it goes on to the same member.
    fn reaches(self, inner: Self, common: MetaId, metadata: &Metadata) -> Option<bool> {
        if self.base == self.access && self.access == common {
            return Some(true);
        }
        let members =
            successors(Some((self.base, self.offset)), |&(ty, offset)| member_at(ty, offset, metadata));
        members.take(MAX_PATH).find(|&(ty, _)| ty == inner.base).map(|(_, offset)| offset == inner.offset)
    }
}

/// The member of `ty` that holds `offset`, and the offset within it. A scalar's is its parent type.
fn member_at(ty: MetaId, offset: u64, metadata: &Metadata) -> Option<(MetaId, u64)> {
    let mut items = metadata.items(ty).skip(1);
    let members =
        std::iter::from_fn(|| Some((MetaId::parse(items.next()?)?, items.next().map_or(Some(0), number)?)));
    members.map_while(|(member, start)| Some((member, offset.checked_sub(start)?))).last()
}

/// The 8 of `i64 8`.
fn number(item: &str) -> Option<u64> {
    item.rsplit(' ').next()?.parse().ok()
}
