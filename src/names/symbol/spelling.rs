//! The words of a bare name that the source does not spell, so that every notation writes them alike.

pub(super) const ANONYMOUS: &str = "{anonymous}";
pub(super) const LAMBDA: &str = "{lambda}";
pub(super) const UNNAMED: &str = "{unnamed}";
/// Compilers spell types differently, so a class's conversions share a name, as overloads do.
pub(super) const CONVERSION: &str = "operator {type}";
pub(super) const CALL: &str = "operator()";

/// Each operator's code in the Itanium ABI, its spelling, and how many operands it takes.
pub(super) const OPERATORS: [(&str, &str, u8); 49] = [
    ("aN", "&=", 2),
    ("aS", "=", 2),
    ("aa", "&&", 2),
    ("ad", "&", 1),
    ("an", "&", 2),
    ("aw", " co_await", 1),
    ("cl", "()", 2),
    ("cm", ",", 2),
    ("co", "~", 1),
    ("dV", "/=", 2),
    ("da", " delete[]", 1),
    ("de", "*", 1),
    ("dl", " delete", 1),
    ("dv", "/", 2),
    ("eO", "^=", 2),
    ("eo", "^", 2),
    ("eq", "==", 2),
    ("ge", ">=", 2),
    ("gt", ">", 2),
    ("ix", "[]", 2),
    ("lS", "<<=", 2),
    ("le", "<=", 2),
    ("ls", "<<", 2),
    ("lt", "<", 2),
    ("mI", "-=", 2),
    ("mL", "*=", 2),
    ("mi", "-", 2),
    ("ml", "*", 2),
    ("mm", "--", 1),
    ("na", " new[]", 1),
    ("ne", "!=", 2),
    ("ng", "-", 1),
    ("nt", "!", 1),
    ("nw", " new", 1),
    ("oR", "|=", 2),
    ("oo", "||", 2),
    ("or", "|", 2),
    ("pL", "+=", 2),
    ("pl", "+", 2),
    ("pm", "->*", 2),
    ("pp", "++", 1),
    ("ps", "+", 1),
    ("pt", "->", 2),
    ("qu", "?", 3),
    ("rM", "%=", 2),
    ("rS", ">>=", 2),
    ("rm", "%", 2),
    ("rs", ">>", 2),
    ("ss", "<=>", 2),
];

/// Adds a component to a qualified name.
pub(super) fn push(name: &mut String, component: &str) {
    // A lambda is its call operator: GCC's prose has one word for both.
    if component == CALL && name.ends_with(LAMBDA) {
        return;
    }
    if !name.is_empty() {
        name.push_str("::");
    }
    name.push_str(component);
}

/// The length of the bracketed text that `text` starts with, or all of it if the bracket stays open.
pub(super) fn bracketed(text: &str) -> usize {
    // Within other brackets `<` and `>` may be operators, so they are not counted there.
    let (mut angles, mut others, mut at) = (0_usize, 0_usize, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        at += 1;
        match byte {
            b'(' | b'[' | b'{' => others += 1,
            b')' | b']' | b'}' => others = others.saturating_sub(1),
            _ if others > 0 => {}
            b'r' if text[..at].ends_with("operator") => {
                at += spelled_operator(&text[at..]).map_or(0, str::len)
            }
            b'<' => angles += 1,
            b'>' if !text[..at].ends_with("->") => angles = angles.saturating_sub(1),
            _ => {}
        }
        if angles == 0 && others == 0 {
            break;
        }
    }
    at
}

/// The longest operator that `text` starts with.
pub(super) fn spelled_operator(text: &str) -> Option<&'static str> {
    let goes_on = |word: &str| {
        word.ends_with(char::is_alphabetic)
            && text[word.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    let spellings = OPERATORS.iter().map(|operator| operator.1);
    spellings.filter(|word| text.starts_with(word) && !goes_on(word)).max_by_key(|word| word.len())
}
