//! Attributes of functions, calls and parameters.

super::index_type! {
    /// The attributes of a function or a call, interned by their text.
    AttributesId
}

impl AttributesId {
    pub(crate) const NONE: Self = Self(0);
}

/// A function's or a call's attributes with `#N` groups expanded, and its calling convention.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes<'a> {
    /// Empty for the C convention.
    pub(crate) convention: &'a str,
    pub(super) items: Vec<Attribute<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attribute<'a> {
    /// Without quotes.
    pub(super) key: &'a str,
    /// What is in its brackets or after its `=`, without quotes.
    pub(super) value: &'a str,
    pub(super) text: &'a str,
}

impl Attribute<'_> {
    /// Its text inside `attributes #N = { ... }`, where one attribute has a spelling of its own.
    pub(super) fn in_group(&self) -> String {
        if self.key == "alignstack" { format!("alignstack={}", self.value) } else { self.text.to_owned() }
    }
}

impl<'a> Attributes<'a> {
    #[inline]
    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// `argmem: read` for `memory(argmem: read)`, `b` for `"a"="b"`, and nothing for `nounwind`.
    #[inline]
    pub(crate) fn get(&self, key: &str) -> Option<&'a str> {
        self.find(key).map(|item| item.value)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().map(|item| item.key)
    }

    /// The keys that only one of the two has, or that have different values.
    pub(crate) fn differences<'s>(&'s self, other: &'s Self) -> impl Iterator<Item = &'a str> {
        let ours = self.items.iter().filter(|item| other.get(item.key) != Some(item.value));
        ours.chain(other.items.iter().filter(|item| !self.has(item.key))).map(|item| item.key)
    }

    /// Makes `key` as it is in `other`: present with the same value, or absent.
    pub(crate) fn copy_from(&mut self, other: &Self, key: &str) {
        if self.find(key) != other.find(key) {
            self.remove(key);
            self.items.extend(other.find(key));
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        self.items.retain(|item| item.key != key);
    }

    #[inline]
    fn find(&self, key: &str) -> Option<&Attribute<'a>> {
        self.items.iter().find(|item| item.key == key)
    }
}

bitflags::bitflags! {
    /// The attributes of a parameter, an argument or a result that some pass looks at.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ParamFlags: u16 {
        const BYVAL = 1;
        /// `inalloca`, `preallocated` or `swifterror`: tied to the call itself.
        const BOUND_TO_CALL = 1 << 1;
        const NOALIAS = 1 << 2;
        /// `nocapture` or `captures(none)`.
        const NOCAPTURE = 1 << 3;
        const READNONE = 1 << 4;
        const READONLY = 1 << 5;
        const WRITEONLY = 1 << 6;
        const RETURNED = 1 << 7;
        const NONNULL = 1 << 8;
        const DEREFERENCEABLE = 1 << 9;
        const NOUNDEF = 1 << 10;
    }
}
