use super::*;
use crate::Category;
use crate::compilers::{gcc, llvm};

fn entries(family: Family) -> impl Iterator<Item = &'static Entry> {
    let kinds = Vocabulary::of(family).0.iter().flat_map(|topic| &topic.kinds);
    kinds.flat_map(|kind| kind.details.iter().chain([kind]))
}

#[test]
fn every_pattern_compiles_and_every_name_is_listed_once() {
    for family in [llvm::FAMILY, gcc::FAMILY] {
        assert!(entries(family).all(|entry| !entry.is_in("")));
        assert_eq!(Vocabulary::of(family).pass_of("", true), None);
        for topic in &Vocabulary::of(family).0 {
            let mut names = std::collections::HashSet::new();
            for kind in &topic.kinds {
                assert!(kind.was.iter().chain([&kind.name]).all(|name| names.insert(name)), "{}", kind.name);
                assert!(kind.details.iter().all(|detail| detail.text.is_some()), "{}", kind.name);
            }
        }
    }
}

#[test]
fn the_text_refines_a_kind() {
    let never = Vocabulary::of(llvm::FAMILY).meaning("inline", "NeverInline", Tag::Missed);
    for (reason, detail, category) in [
        ("recursive", "recursive", Category::Recursive),
        ("recursive and allocates too much stack space", "stack", Category::Budget),
        ("cost over benefit", "cost-over-benefit", Category::TooCostly),
    ] {
        let finer =
            never.refined(&format!("'varargs' not inlined into 'f' because ... (cost=never): {reason}"));
        assert_eq!((finer.detail, finer.category), (Some(detail), category));
    }
}

#[test]
fn an_unlisted_analysis_is_a_reason_only_if_it_says_so() {
    let later = Vocabulary::of(llvm::FAMILY).meaning("loop-vectorize", "Later", Tag::Analysis);
    assert_eq!(later.refined("loop not vectorized: new cause").outcome, Outcome::Rejected);
    assert_eq!(later.refined("a wider vector was considered").outcome, Outcome::Note);
}

#[test]
fn advice_is_in_the_language_at_hand() {
    let advice =
        |compiler| cure(&Origin::new(llvm::FAMILY, compiler), "inline", "NoDefinition", None).unwrap();
    assert!(advice("clang").contains("-flto") && advice("rustc").contains("#[inline]"));
    let is_for_c =
        |text: &str| [" -f", " -m", " -O", "#pragma", "restrict"].iter().any(|word| text.contains(word));
    for entry in entries(llvm::FAMILY) {
        assert!(!entry.cure_for(crate::compilers::Language::Rust).is_some_and(is_for_c), "{}", entry.name);
    }
}

#[test]
fn an_unknown_text_is_named_without_its_numbers() {
    assert_eq!(name_from_text("can't peel 12 iterations of x_3: too big"), "CantPeelIterationsOf");
    assert_eq!(name_from_text("not vectorized: odd stride in void f()"), "NotVectorizedOddStride");
}
