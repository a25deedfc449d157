//! The `-C` options of a call of rustc.

const OPTIONS: [&str; 8] = [
    "opt-level",
    "lto",
    "codegen-units",
    "target-cpu",
    "target-feature",
    "panic",
    "llvm-args",
    "overflow-checks",
];

/// Every `-C key=value` of a call, however it is spelt.
pub(crate) struct Codegen(Vec<(String, String)>);

impl Codegen {
    pub(crate) fn of(words: &[String]) -> Self {
        let (mut options, mut words) = (Vec::new(), words.iter());
        while let Some(word) = words.next() {
            let mut add = |option: &str| {
                let (key, value) = option.split_once('=').unwrap_or((option, ""));
                options.push((key.replace('_', "-"), value.to_owned()));
            };
            // Short options may share a word, as in `-gO` and `-OCpanic=abort`.
            let short = word.strip_prefix('-').unwrap_or("-");
            let rest = short.trim_start_matches(['g', 'O', 'v']);
            for letter in short[..short.len() - rest.len()].chars().filter(|letter| *letter != 'v') {
                add(if letter == 'g' { "debuginfo=2" } else { "opt-level=3" });
            }
            match rest {
                "C" | "-codegen" => words.next().into_iter().for_each(|option| add(option)),
                _ => rest.strip_prefix('C').or(rest.strip_prefix("-codegen=")).into_iter().for_each(add),
            }
        }
        Self(options)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(found, _)| found == key).map(|(_, value)| &**value)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(crate) fn steering(&self) -> Vec<String> {
        let options = self.0.iter().filter(|(key, _)| OPTIONS.contains(&&**key));
        options
            .map(|(key, value)| format!("-C{key}{}{value}", if value.is_empty() { "" } else { "=" }))
            .collect()
    }
}
