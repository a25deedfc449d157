//! A record as a remark. GCC gives reasons only as English, so the vocabulary recognises them.

use std::borrow::Cow;

use super::record::{Link, Record, without_number};
use crate::compilers::gcc::FAMILY;
use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};
use crate::compilers::vocabulary::{Vocabulary, name_from_text};

impl Record<'_> {
    /// As a part of GCC's working, which decides nothing.
    pub(crate) fn to_note<'r>(&'r self, pass: &'r str) -> Remark<'r> {
        let links = &self.inlining_chain;
        let at = self.location.as_ref().or_else(|| links.iter().find_map(|link| link.site.as_ref()));
        let link =
            |pair: &'r [Link]| (Cow::Borrowed(&*pair[0].fndecl), pair[1].site.as_ref().map(Loc::borrowed));
        Remark {
            pass: pass.into(),
            name: self.note_name().into(),
            function: Cow::Borrowed(&self.function),
            at: at.map(Loc::borrowed),
            hotness: self.hotness(),
            pieces: vec![Piece::new("String", self.text())],
            chain: links.windows(2).map(link).collect(),
            ..Remark::default()
        }
    }

    pub(crate) fn note_name(&self) -> &'static str {
        if self.kind == "scope" { "Scope" } else { "Note" }
    }

    /// With its kind, and for a call with its caller and callee.
    pub(crate) fn to_verdict<'r>(&'r self, pass: &'r str) -> Remark<'r> {
        let (mut remark, shape) = (self.to_note(pass), self.shape());
        remark.tag = Tag::named(&self.kind);
        let (caller, callee) = self.call(pass, &shape);
        remark.function = caller.map_or(remark.function, |caller| without_number(caller).into());
        remark.found.extend(callee.map(|callee| Piece::new("Callee", without_number(callee))));
        name(&mut remark, &shape);
        remark
    }

    /// The nodes of the caller and the callee. A success names the callee first.
    pub(crate) fn call(&self, pass: &str, shape: &str) -> (Option<&str>, Option<&str>) {
        let is_inliner = Vocabulary::of(FAMILY).topic(pass).is_some_and(|topic| topic.topic == "inline");
        let mut functions = self.functions().filter(|_| is_inliner);
        match (functions.next(), functions.next()) {
            (callee, Some(caller)) if shape.contains("@ into @") => (Some(caller), callee),
            (caller, Some(callee)) => (caller, Some(callee)),
            (callee, None) => (None, callee),
        }
    }

    /// The link-time inliner leaves no records, only a note when a choice of its is carried out.
    pub(crate) fn to_inlined_at_link<'r>(&'r self, pass: &'r str) -> Option<Remark<'r>> {
        let is_inlining = self.opening() == "Inlining" && self.shape().starts_with("Inlining @ to @");
        let callee = self.functions().next().filter(|_| is_inlining)?;
        Some(Remark {
            tag: Tag::Passed,
            name: "Inlined".into(),
            function: Cow::Borrowed(self.inlining_chain.first().map_or(&self.function, |link| &link.fndecl)),
            found: vec![Piece::new("Callee", without_number(callee))],
            ..self.to_note(pass)
        })
    }
}

/// Gives `remark` the kind that a message of this `shape` has, and the figures in it.
pub(crate) fn name(remark: &mut Remark, shape: &str) {
    remark.name = match Vocabulary::of(FAMILY).recognise(&remark.pass, shape) {
        Some(kind) => {
            remark
                .found
                .extend(kind.arguments.into_iter().map(|(key, value)| Piece::new(key, value.to_owned())));
            kind.entry.name.as_str().into()
        }
        None => name_from_text(shape.rsplit_once("@, ").map_or(shape, |(_, reason)| reason)).into(),
    };
}
