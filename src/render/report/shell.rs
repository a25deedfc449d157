//! The HTML around the data, with the script and the style of `templates/`.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

macro_rules! templates {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        [$(include_str!(concat!("../../../templates/", $folder, "/", $name, ".", $extension))),*]
    };
}

/// Each comes after those that it imports.
const SCRIPTS: &[&str] = &templates!("script", "js":
    "dom" "numbers" "blocks" "address" "report" "search" "parts" "charts" "scroller" "workspace" "table" "syntax"
    "source-text" "code" "site-details" "site-filters" "sites" "function-details" "functions" "reasons" "files" "listing"
    "distributions" "trend" "summary-code" "summary" "keys" "main"
);
const STYLES: &[&str] =
    &templates!("style", "css": "base" "parts" "frame" "charts" "lists" "details" "source" "code" "narrow");

#[derive(Template)]
#[template(path = "page.html")]
struct Shell<'p> {
    title: &'p str,
    style: String,
    script: String,
    blocks: &'p [String],
    /// The block that names the others.
    index: usize,
}

pub(super) fn around(title: &str, blocks: &[String], index: usize) -> String {
    // A browser hashes the text after it has made all line ends alike, and a checkout may have others.
    let [style, modules] = [STYLES, SCRIPTS].map(|files| files.join("\n").replace('\r', ""));
    let imports = Regex::new(r"(?m)^import [^;]*;\n").expect("it is valid");
    let script = imports.replace_all(&modules, "").into_owned();
    Shell { title, style, script, blocks, index }.to_string()
}

/// Whether a file that starts with `head` is a report, of this release or an earlier one.
pub(crate) fn is_page(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let marks = [r#"<meta name="generator" content="optstat">"#, "<title>optstat: "];
    head.starts_with("<!doctype html>") && marks.iter().any(|mark| head.contains(mark))
}

impl Shell<'_> {
    /// How the page's policy names the one script and the one style that it allows.
    fn digest(text: &str) -> String {
        format!("sha256-{}", BASE64_STANDARD.encode(hmac_sha256::Hash::hash(text.as_bytes())))
    }
}
