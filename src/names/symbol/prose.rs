//! The qualified name in a C++ declaration as GCC or a demangler prints it.

use super::spelling::{self, ANONYMOUS, CONVERSION, LAMBDA, UNNAMED, bracketed, spelled_operator};

const QUALIFIERS: [&str; 6] = [" const", " volatile", " mutable", " static", " &&", " &"];
/// Words of a return type that take parentheses without being a function.
const TYPE_OPERATORS: [&str; 5] = ["decltype", "typeof", "__typeof__", "__attribute__", "__vector"];

/// A declaration, cut up.
#[derive(Default)]
pub(super) struct Declaration<'a> {
    pub(super) bare: String,
    /// The name with its template arguments.
    pub(super) full: String,
    /// The parameters, and all that follows them.
    pub(super) signature: &'a str,
}

impl Declaration<'_> {
    fn push(&mut self, is_scoped: bool, component: &str) {
        for name in [&mut self.bare, &mut self.full] {
            if !is_scoped {
                name.clear();
            }
            spelling::push(name, component);
        }
    }
}

/// The name is the last one before the parameters: whatever comes earlier is the return type.
pub(super) fn read(text: &str) -> Declaration<'_> {
    let mut found = Declaration::default();
    let (mut rest, mut is_scoped, mut follows_name) = (text, false, false);
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(" [with ") || rest.starts_with(" requires ") {
            break;
        }
        if let Some((component, after)) = component(rest) {
            let is_type_operator = TYPE_OPERATORS.contains(&component.as_str());
            found.push(is_scoped, &component);
            (is_scoped, follows_name) = (false, !is_type_operator);
            found.signature = if component == LAMBDA { rest.trim_start_matches("<lambda") } else { after };
            rest = match after.trim_start() {
                operand if is_type_operator => &operand[bracketed(operand)..],
                _ if component == LAMBDA => without_qualifiers(after),
                _ => after,
            };
            continue;
        }
        let length = match first {
            '(' if !follows_name => 1,
            '(' | '<' | '[' => bracketed(rest),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        match first {
            // The parameters end the name, unless the function is the scope of another.
            '(' if follows_name && !without_qualifiers(after).starts_with("::") => {
                found.signature = rest;
                break;
            }
            '(' if follows_name => {
                rest = without_qualifiers(after);
                continue;
            }
            '<' => found.full.push_str(token),
            '[' => {}
            _ => (is_scoped, follows_name) = (first == ':', false),
        }
        rest = after;
    }
    found
}

fn without_qualifiers(mut text: &str) -> &str {
    while let Some(rest) = QUALIFIERS.iter().find_map(|word| text.strip_prefix(word)) {
        text = rest;
    }
    text
}

/// The component of a name that `text` starts with, and the text after it.
fn component(text: &str) -> Option<(String, &str)> {
    let made_up = [
        ("<lambda", LAMBDA),
        ("{lambda", LAMBDA),
        ("<unnamed", UNNAMED),
        ("{unnamed", UNNAMED),
        ("(anonymous namespace)", ANONYMOUS),
    ];
    if let Some((_, word)) =
        made_up.iter().find(|(start, _)| text.starts_with(start) && !names_a_type(text, start))
    {
        return Some(((*word).to_owned(), &text[bracketed(text)..]));
    }
    if let Some(class) = text.strip_prefix('~').filter(|class| !class.starts_with('~')) {
        return component(class).map(|(class, rest)| (format!("~{class}"), rest));
    }
    let length = match text.starts_with('{') {
        true => bracketed(text),
        false => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
    };
    let (word, rest) = text.split_at(length);
    // GCC writes a module's name after each of its entities, as in `area@geometry`.
    match word.split('@').next().unwrap_or_default() {
        "" => None,
        "operator" => Some(operator(rest)),
        "__conv_op" => Some((CONVERSION.to_owned(), rest)),
        word if word.starts_with("$_") => Some((LAMBDA.to_owned(), rest)),
        word => Some((word.to_owned(), rest)),
    }
}

/// Whether `start` only begins a template argument, as in `each<lambda_list>`.
fn names_a_type(text: &str, start: &str) -> bool {
    text[start.len()..].starts_with(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_$.@".contains(c)
}

/// Reads what follows the word `operator`.
fn operator(text: &str) -> (String, &str) {
    if let Some(suffix) = text.trim_start().strip_prefix("\"\"").map(str::trim_start) {
        let (suffix, rest) = suffix.split_at(suffix.find(|c| !is_in_word(c)).unwrap_or(suffix.len()));
        return (format!("operator\"\"{suffix}"), rest);
    }
    if let Some(spelling) = spelled_operator(text) {
        let rest = &text[spelling.len()..];
        return match rest.strip_prefix(" []") {
            Some(rest) => (format!("operator{spelling}[]"), rest),
            None => (
                format!("operator{spelling}"),
                rest.strip_prefix(' ').filter(|rest| rest.starts_with('<')).unwrap_or(rest),
            ),
        };
    }
    // A conversion's type runs up to its parameters, of which it has none.
    let mut rest = text;
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("()")) {
        rest = &rest[if "<(".contains(first) { bracketed(rest) } else { first.len_utf8() }..];
    }
    (CONVERSION.to_owned(), rest)
}
