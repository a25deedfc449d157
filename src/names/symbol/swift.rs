//! The name of a Swift function, where its symbol spells it out. Swift's remarks give the caller as a symbol and
//! the callee as `"module.name()"`.

/// `app.Grid.area` for `$s3app4GridV4areaSiyF`. Accessors, closures and names that reuse words are left alone.
pub(super) fn name(symbol: &str) -> Option<String> {
    let mut rest = symbol.trim_start_matches('_').strip_prefix("$s")?.strip_suffix('F')?;
    let mut parts = vec![identifier(&mut rest)?];
    loop {
        parts.push(identifier(&mut rest)?);
        // A letter after a name makes it a struct, a class or an enum, and `o` an operator.
        match rest.strip_prefix(['V', 'C', 'O']) {
            Some(inside) => rest = inside,
            None => return (!rest.starts_with(['P', 'o']) && !rest.contains("fU")).then(|| parts.join(".")),
        }
    }
}

fn identifier<'s>(text: &mut &'s str) -> Option<&'s str> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let word;
    (word, *text) = rest.split_at_checked(length.parse().ok().filter(|_| !length.starts_with('0'))?)?;
    Some(word)
}
