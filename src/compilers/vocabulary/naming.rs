//! Names for the remarks that have none, and that no table knows.

/// A name made from a text has at most this many words.
const NAME_WORDS: usize = 7;

/// A stable name for a text that no table knows: its first words, without numbers or symbols.
pub(crate) fn name_from_text(text: &str) -> String {
    // After a colon or an "in", GCC tends to name a function in plain words.
    let end = [": ", " in "]
        .iter()
        .filter_map(|mark| {
            text.match_indices(mark).map(|(at, _)| at).find(|&at| text[..at].matches(' ').count() >= 2)
        })
        .min();
    let words = text[..end.unwrap_or(text.len())]
        .split(|c: char| c.is_whitespace() || ",.:;()-".contains(c))
        .map(|word| word.replace('\'', ""));
    let words = words.filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let name: String =
        words.take(NAME_WORDS).map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    if name.is_empty() { "Unnamed".to_owned() } else { name }
}
