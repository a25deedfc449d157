//! The qualified name in a C++ symbol, by the grammar of the Itanium ABI's section 5.1.
//!
//! Types and expressions are only stepped over, so no substitution is ever resolved. That makes it quick, and
//! lets it read constraints and modules, which `cpp_demangle` refuses.

use super::spelling::{self, ANONYMOUS, CALL, CONVERSION, LAMBDA, OPERATORS, UNNAMED};

const MAX_DEPTH: usize = 400;

/// The name in `symbol`, as far as it can be read.
pub(super) fn name(symbol: &str) -> Option<String> {
    let rest = symbol.strip_prefix("_Z").or_else(|| symbol.strip_prefix("__Z"))?;
    let mut reader = Reader { rest, name: String::with_capacity(64), last: 0, depth: 0, hidden: 0 };
    reader.entity();
    Some(reader.name).filter(|name| !name.is_empty())
}

/// `None` where the text leaves the grammar.
type Step = Option<()>;

struct Reader<'a> {
    rest: &'a str,
    name: String,
    /// Where the last component of `name` starts.
    last: usize,
    depth: usize,
    /// Above zero within a type or an expression, whose names are not the symbol's.
    hidden: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> [u8; 2] {
        [0, 1].map(|at| self.rest.as_bytes().get(at).copied().unwrap_or(0))
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length)?;
        Some(taken)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn skip_past(&mut self, end: char) -> Step {
        self.rest.split_once(end).map(|(_, rest)| self.rest = rest)
    }

    fn digits(&mut self) -> &'a str {
        self.take(self.rest.bytes().take_while(u8::is_ascii_digit).count()).unwrap_or_default()
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let length = self.digits().parse().ok()?;
        self.take(length)
    }

    /// Follows a recipe of `t` for a type, `e` for an expression, `a` for a template argument, `n` for a name and
    /// `i` for an identifier. `*` repeats the step before it up to the next letter. Any other letter must be there.
    fn skip(&mut self, recipe: &str) -> Step {
        self.hidden += 1;
        self.depth = Some(self.depth + 1).filter(|&depth| depth < MAX_DEPTH)?;
        let mut recipe = recipe.as_bytes();
        while let [step, rest @ ..] = recipe {
            recipe = rest.strip_prefix(b"*").unwrap_or(rest);
            if recipe.len() == rest.len() {
                self.step(*step)?;
            }
            while recipe.len() < rest.len() && self.peek()[0] != recipe[0] {
                self.step(*step)?;
            }
        }
        self.hidden -= 1;
        self.depth -= 1;
        Some(())
    }

    fn step(&mut self, step: u8) -> Step {
        match step {
            b't' => self.ty(),
            b'e' => self.expression(),
            b'a' => self.argument(),
            b'n' => self.qualified(),
            b'i' => self.identifier().map(drop),
            b'r' => self.requirement(),
            letter => self.take(1).filter(|taken| taken.as_bytes() == [letter]).map(drop),
        }
    }

    /// Steps over a code of `length` letters, and then over what `recipe` says follows it.
    fn after(&mut self, length: usize, recipe: &str) -> Step {
        self.take(length)?;
        self.skip(recipe)
    }

    fn push(&mut self, component: &str) {
        if self.hidden == 0 {
            // clang numbers lambdas and unnamed classes alike, and only the member tells which it is.
            let is_method =
                !component.starts_with(['{', '~', '_']) && ![CALL, CONVERSION].contains(&component);
            if is_method && self.name[self.last..] == *LAMBDA && self.peek()[0] == b'E' && self.depth == 0 {
                self.name.replace_range(self.last.., UNNAMED);
            }
            let before = self.name.len();
            spelling::push(&mut self.name, component);
            if self.name.len() > before {
                self.last = self.name.len() - component.len();
            }
        }
    }

    /// A function or variable, or what the compiler made for one.
    fn entity(&mut self) -> Step {
        let (offsets, role) = match &self.peek() {
            b"Th" => (1, None),
            b"Tv" => (2, None),
            b"TW" => (0, Some("{wrapper}")),
            b"TH" | b"GI" => (0, Some("{initializer}")),
            b"Tc" => {
                (self.rest[2..].split('_').take(3).filter(|part| part.starts_with('v')).count() + 2, None)
            }
            _ => return self.qualified(),
        };
        self.take(2)?;
        (0..offsets).try_for_each(|_| self.skip_past('_'))?;
        self.qualified();
        role.map(|role| self.push(role))
    }

    fn qualified(&mut self) -> Step {
        if self.eat("Z") {
            return self.local();
        }
        if !self.eat("N") {
            let is_in_std = self.peek() == *b"St";
            self.component()?;
            if is_in_std {
                self.component()?;
            }
            return self.arguments();
        }
        self.rest = self.rest.trim_start_matches(['r', 'V', 'K']).trim_start_matches(['R', 'O', 'H']);
        while !self.eat("E") {
            match self.peek() {
                [b'I', _] => self.arguments()?,
                [b'T', _] => self.parameter()?,
                [b'D', b't' | b'T'] => self.skip("t")?,
                // The variable that a lambda initialises, which only some compilers mention.
                [b'M', _] if self.hidden == 0 => {
                    self.take(1)?;
                    self.name.truncate(self.last.saturating_sub("::".len()));
                    self.last = self.name.rfind("::").map_or(0, |at| at + 2);
                }
                [b'M', _] => self.after(1, "")?,
                _ => self.component()?,
            }
        }
        Some(())
    }

    /// An entity inside a function.
    fn local(&mut self) -> Step {
        self.depth = Some(self.depth + 1).filter(|&depth| depth < MAX_DEPTH)?;
        self.qualified()?;
        self.skip("a*E")?;
        if self.eat("d") {
            self.skip_past('_')?;
        }
        if !self.eat("s") {
            self.qualified()?;
        }
        self.depth -= 1;
        match self.peek() {
            [b'_', b'0'..=b'9'] => self.after(2, ""),
            [b'_', b'_'] => self.take(2).and_then(|_| self.skip_past('_')),
            _ => Some(()),
        }
    }

    fn component(&mut self) -> Step {
        while self.eat("WP") || self.eat("W") {
            self.identifier()?;
        }
        self.rest = self.rest.trim_start_matches(['L', 'F']);
        match self.peek() {
            [b'0'..=b'9', _] => match self.identifier()? {
                word if word.starts_with("_GLOBAL__N") => self.push(ANONYMOUS),
                word if word.starts_with("$_") => self.push(LAMBDA),
                word => self.push(word),
            },
            [b'S', b'a'..=b'z'] => self.abbreviation()?,
            [b'S', _] => self.skip_past('_')?,
            [b'D', b'C'] => self.after(2, "i*E")?,
            [role @ (b'C' | b'D'), form] => {
                if form == b'I' {
                    self.after(3, "t")?
                } else {
                    self.after(2, "")?
                }
                if self.hidden == 0 {
                    self.push(&[if role == b'D' { "~" } else { "" }, &self.name[self.last..]].concat());
                }
            }
            [b'U', form] => {
                self.after(2, if form == b'l' { "a*E" } else { "" })?;
                self.skip_past('_')?;
                self.push(if form == b'l' { LAMBDA } else { UNNAMED });
            }
            _ => self.operator_name()?,
        }
        while self.eat("B") {
            self.identifier()?;
        }
        Some(())
    }

    fn abbreviation(&mut self) -> Step {
        self.push("std");
        match self.take(2)? {
            "Sa" => self.push("allocator"),
            "Sb" | "Ss" => self.push("basic_string"),
            "Si" => self.push("basic_istream"),
            "So" => self.push("basic_ostream"),
            "Sd" => self.push("basic_iostream"),
            _ => {}
        }
        Some(())
    }

    fn operator_name(&mut self) -> Step {
        let word = match self.take(2)? {
            "cv" => self.skip("t").map(|()| CONVERSION.to_owned())?,
            "li" => ["operator\"\"", self.identifier()?].concat(),
            code => ["operator", OPERATORS.iter().find(|operator| operator.0 == code)?.1].concat(),
        };
        self.push(&word);
        Some(())
    }

    fn arguments(&mut self) -> Step {
        if self.eat("I") { self.skip("a*E") } else { Some(()) }
    }

    fn parameter(&mut self) -> Step {
        if self.eat("TL") {
            self.skip_past('_')?;
        }
        self.skip_past('_')
    }

    /// A template's argument or a function's parameter, or a declaration or constraint that stands among them.
    fn argument(&mut self) -> Step {
        match &self.peek() {
            [b'L', _] => self.expression(),
            [b'X', _] => self.after(1, "eE"),
            [b'J' | b'I', _] => self.after(1, "a*E"),
            [b'Q', _] => self.after(1, "e"),
            b"Ty" | b"Tp" => self.after(2, ""),
            b"Tk" => self.after(2, "n"),
            b"Tn" => self.after(2, "t"),
            b"Tt" => self.after(2, "a*E"),
            _ => self.ty(),
        }
    }

    fn ty(&mut self) -> Step {
        match &self.peek() {
            // A member function's reference qualifier.
            b"RE" | b"OE" => self.after(1, ""),
            [b'r' | b'V' | b'K' | b'P' | b'R' | b'O' | b'C' | b'G' | b'Y', _] => self.after(1, "t"),
            [b'u', _] => self.after(1, "i").and_then(|()| self.arguments()),
            [b'a'..=b'z', _] => self.take(1).map(drop),
            [b'U', b'0'..=b'9'] => self.after(1, "i").and_then(|()| self.arguments()),
            [b'F', _] => self.after(1, "t*E"),
            [b'A', _] => self.take(1).and_then(|_| self.size()).and_then(|()| self.skip("t")),
            [b'M', _] => self.after(1, "tt"),
            b"Ts" | b"Tu" | b"Te" | b"Dk" | b"DK" => self.after(2, "n"),
            [b'T', _] => self.parameter().and_then(|()| self.arguments()),
            b"Dp" | b"Do" | b"Dx" => self.after(2, "t"),
            b"Dt" | b"DT" => self.after(2, "eE"),
            b"DO" => self.after(2, "eEt"),
            b"Dw" => self.after(2, "t*Et"),
            b"Dy" => self.after(2, "te"),
            b"Dv" => self.take(2).and_then(|_| self.size()).and_then(|()| self.skip("t")),
            b"DB" | b"DU" => self.take(2).and_then(|_| self.size()),
            b"DF" => self.take(2).map(|_| self.digits()).and_then(|_| self.after(1, "")),
            [b'D', _] => self.after(2, ""),
            _ => self.qualified(),
        }
    }

    fn size(&mut self) -> Step {
        if self.peek()[0].is_ascii_digit() { self.skip_past('_') } else { self.skip("e*_") }
    }

    fn expression(&mut self) -> Step {
        let code = self.peek();
        let recipe = match &code {
            b"L_" => "Zna*E",
            b"LZ" => "na*E",
            [b'L', _] => return self.after(1, "t").and_then(|()| self.skip_past('E')),
            [b'T', _] => return self.ty(),
            [b'0'..=b'9', _] => return self.identifier().and_then(|_| self.arguments()),
            [b'u', _] => return self.after(1, "ia*E"),
            b"on" => return self.take(2).and_then(|_| self.operator_name()).and_then(|()| self.arguments()),
            b"sr" => return self.take(2).and_then(|_| self.scoped()),
            b"fp" if self.eat("fpT") => return Some(()),
            b"fp" => return self.skip_past('_'),
            b"fL" if self.rest[2..].starts_with(|c: char| c.is_ascii_digit()) => return self.skip_past('_'),
            b"fl" | b"fr" => return self.after(4, "e"),
            b"fL" | b"fR" => return self.after(4, "ee"),
            b"pp" | b"mm" if self.rest[2..].starts_with('_') => "_e",
            b"cv" => {
                self.after(2, "t")?;
                return self.skip(if self.peek()[0] == b'_' { "_e*E" } else { "e" });
            }
            b"nw" | b"na" => {
                self.after(2, "e*_t")?;
                return self.skip(if self.peek()[0] == b'E' { "E" } else { "e" });
            }
            b"so" | b"mc" => return self.after(2, "te").and_then(|()| self.skip_past('E')),
            b"tr" => "",
            b"gs" | b"te" | b"sz" | b"az" | b"nx" | b"sp" | b"tw" | b"sZ" => "e",
            b"ti" | b"st" | b"at" | b"dn" => "t",
            b"dt" | b"ds" | b"di" | b"dx" | b"sy" => "ee",
            b"dX" => "eee",
            b"dc" | b"sc" | b"cc" | b"rc" => "te",
            b"cl" | b"cp" | b"il" | b"pi" => "e*E",
            b"tl" => "te*E",
            b"sP" => "a*E",
            b"rq" => "r*E",
            b"rQ" => "t*_r*E",
            _ => &"eee"[..OPERATORS.iter().find(|operator| operator.0.as_bytes() == code)?.2.into()],
        };
        self.after(2, recipe)
    }

    /// A name such as `T::value`, which is resolved only in an instance.
    fn scoped(&mut self) -> Step {
        if !self.peek()[0].is_ascii_digit() {
            return self.skip("te");
        }
        while self.peek()[0].is_ascii_digit() {
            self.skip("e")?;
        }
        // GCC writes no `E` between the scopes and the name.
        match self.rest.as_bytes() {
            [b'E', b'0'..=b'9', ..] | [b'E', b'o' | b'd', b'n', ..] => self.skip("Ee"),
            [b'o' | b'd', b'n', ..] => self.skip("e"),
            _ => Some(()),
        }
    }

    fn requirement(&mut self) -> Step {
        match self.take(1)? {
            "T" => self.skip("t"),
            "Q" => self.skip("e"),
            _ => {
                self.skip("e")?;
                self.eat("N");
                if self.eat("R") { self.skip("n") } else { Some(()) }
            }
        }
    }
}
