//! Seeded programs in the style of clang's raw IR: variables in memory, loops, switches, early
//! returns, pointers, `byval`, bounded recursion, and exceptions with handlers and cleanups.

use std::fmt::Write;

pub struct Random(pub u64);

impl Random {
    /// SplitMix64.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

const FUNCTIONS: usize = 5;
const VARIABLES: [&str; 4] = ["%x", "%y", "%z", "%p"];

/// `@main(i32, i32, ptr)` reports through `@emit`. `@raise(n)` throws an exception of type n.
pub fn program(seed: u64) -> String {
    let mut text = String::from(
        "@type1 = constant i32 1\n@type2 = constant i32 2\ndeclare void @emit(i32) nounwind\n\
         declare void @raise(i32)\ndeclare i32 @personality(...)\n",
    );
    let mut random = Random(seed);
    for index in 0..=FUNCTIONS {
        let header = match index {
            FUNCTIONS => "i32 @main".to_owned(),
            _ => format!("{} i32 @f{index}", random.pick(&["internal", "internal", "dso_local"])),
        };
        let attribute = random.pick(&["", "", "alwaysinline", "inlinehint"]);
        let mut function = Function { random: &mut random, index, code: String::new(), next: 0, pad: None };
        function.statements(3);
        let result = function.expression(1);
        let _ = writeln!(
            text,
            "define {header}(i32 %a, i32 %depth, {} %p) {attribute} personality ptr @personality {{\nentry:\n  \
             %x = alloca i32\n  %y = alloca i32\n  %z = alloca i32\n  %i1 = alloca i32\n  %i2 = alloca i32\n  \
             %i3 = alloca i32\n  store i32 %a, ptr %x\n  store i32 1, ptr %y\n  store i32 -7, ptr %z\n{}  ret i32 {result}\n}}",
            pointer_type(index),
            function.code
        );
    }
    text
}

fn pointer_type(function: usize) -> &'static str {
    if function == 1 { "ptr byval(i32)" } else { "ptr" }
}

struct Function<'r> {
    random: &'r mut Random,
    index: usize,
    code: String,
    next: usize,
    /// The landing pad of the innermost `try`.
    pad: Option<String>,
}

impl Function<'_> {
    fn line(&mut self, text: String) {
        let _ = writeln!(self.code, "{}{text}", if text.ends_with(':') { "" } else { "  " });
    }

    fn name(&mut self) -> String {
        self.next += 1;
        // Some end as the names of inlined copies do.
        format!("v{}{}", self.random.pick(&["", ".i"]), self.next)
    }

    fn value(&mut self, text: String) -> String {
        let name = self.name();
        self.line(format!("%{name} = {text}"));
        format!("%{name}")
    }

    fn expression(&mut self, depth: usize) -> String {
        let text = match self.random.below(if depth == 0 { 3 } else { 9 }) {
            0 => return self.random.pick(&[0, 1, -1, 2, 200, i32::MIN, i32::MAX]).to_string(),
            1 => return "%a".to_owned(),
            2 => format!("load i32, ptr {}", self.random.pick(&VARIABLES)),
            3 | 4 => {
                let op = self.random.pick(&["add", "sub", "mul", "and", "or", "xor"]);
                format!("{op} i32 {}, {}", self.expression(depth - 1), self.expression(depth - 1))
            }
            5 => {
                let op = self.random.pick(&["udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"]);
                format!("{op} i32 {}, {}", self.expression(depth - 1), self.random.pick(&[1, 3, 31]))
            }
            6 => {
                let wide = self.expression(depth - 1);
                let narrow = self.value(format!("trunc i32 {wide} to i8"));
                format!("{} i8 {narrow} to i32", self.random.pick(&["zext", "sext"]))
            }
            7 => format!("zext i1 {} to i32", self.condition(depth - 1)),
            _ => {
                format!("select i1 {}, i32 {}, i32 %a", self.condition(depth - 1), self.expression(depth - 1))
            }
        };
        self.value(text)
    }

    fn condition(&mut self, depth: usize) -> String {
        let predicate =
            self.random.pick(&["eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let text = format!("icmp {predicate} i32 {}, {}", self.expression(depth), self.expression(0));
        self.value(text)
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..=self.random.below(3) {
            match self.random.below(if depth == 0 { 5 } else { 12 }) {
                0 => self.assign(|this| this.expression(2)),
                1 => self.emit(),
                2..=4 if self.index > 0 => {
                    let callee = self.random.below(self.index);
                    self.assign(|this| this.call(callee, "%depth"));
                }
                2..=5 => self.when(|this| this.condition(1), |this| this.leave()),
                6 => self.when(|this| this.condition(1), |this| this.statements(depth - 1)),
                7 => self.repeat(depth),
                8 => self.switch(depth),
                9 if self.index < FUNCTIONS => self.recurse(),
                _ => self.protect(depth),
            }
        }
    }

    fn assign(&mut self, value: impl FnOnce(&mut Self) -> String) {
        let text = format!("store i32 {}, ptr {}", value(self), self.random.pick(&VARIABLES));
        self.line(text);
    }

    fn emit(&mut self) {
        let value = self.expression(1);
        self.line(format!("call void @emit(i32 {value})"));
    }

    fn call(&mut self, callee: usize, depth: &str) -> String {
        let (argument, pointer) = (self.expression(1), self.random.pick(&VARIABLES));
        let name = self.name();
        let call = format!("i32 @f{callee}(i32 {argument}, i32 {depth}, {} {pointer})", pointer_type(callee));
        self.may_throw(&format!("%{name} = "), &call);
        format!("%{name}")
    }

    fn may_throw(&mut self, result: &str, call: &str) {
        let Some(pad) = self.pad.clone() else { return self.line(format!("{result}call {call}")) };
        let next = self.name();
        self.line(format!("{result}invoke {call} to label %{next} unwind label %{pad}\n{next}:"));
    }

    /// Returns or throws.
    fn leave(&mut self) {
        if self.random.below(2) == 0 {
            let kind = self.random.pick(&[1, 2]);
            return self.may_throw("", &format!("void @raise(i32 {kind})"));
        }
        let text = format!("ret i32 {}\n{}:", self.expression(1), self.name());
        self.line(text);
    }

    fn when(&mut self, condition: impl FnOnce(&mut Self) -> String, then: impl FnOnce(&mut Self)) {
        let (condition, yes, join) = (condition(self), self.name(), self.name());
        self.line(format!("br i1 {condition}, label %{yes}, label %{join}\n{yes}:"));
        then(self);
        self.line(format!("br label %{join}\n{join}:"));
    }

    fn recurse(&mut self) {
        let callee = self.random.below(FUNCTIONS);
        let call = |this: &mut Self| {
            let less = this.value("sub i32 %depth, 1".to_owned());
            this.assign(|this| this.call(callee, &less));
        };
        self.when(|this| this.value("icmp sgt i32 %depth, 0".to_owned()), call);
    }

    fn repeat(&mut self, depth: usize) {
        let (head, body, exit) = (self.name(), self.name(), self.name());
        self.line(format!("store i32 0, ptr %i{depth}\n  br label %{head}\n{head}:"));
        let index = self.value(format!("load i32, ptr %i{depth}"));
        let bound = self.random.below(3);
        let more = self.value(format!("icmp slt i32 {index}, {bound}"));
        self.line(format!("br i1 {more}, label %{body}, label %{exit}\n{body}:"));
        self.statements(depth - 1);
        let next = self.value(format!("add i32 {index}, 1"));
        self.line(format!("store i32 {next}, ptr %i{depth}\n  br label %{head}\n{exit}:"));
    }

    /// Two cases share an edge, and one falls through.
    fn switch(&mut self, depth: usize) {
        let (value, first, second, join) = (self.expression(1), self.name(), self.name(), self.name());
        let cases = format!(
            "i32 0, label %{first} i32 1, label %{second} i32 -1, label %{second} i32 2, label %{join}"
        );
        self.line(format!("switch i32 {value}, label %{join} [ {cases} ]\n{first}:"));
        self.statements(depth - 1);
        self.line(format!("br label %{second}\n{second}:"));
        self.statements(0);
        self.line(format!("br label %{join}\n{join}:"));
    }

    /// A `try` that catches one type, cleans up, or both.
    fn protect(&mut self, depth: usize) {
        let [pad, caught, onward, join] = [(); 4].map(|()| self.name());
        let outer = self.pad.replace(pad.clone());
        self.statements(depth - 1);
        self.pad = outer;
        let (kind, cleans) = self.random.pick(&[(0, true), (1, true), (1, false), (2, false)]);
        let clause = if kind == 0 { String::new() } else { format!("catch ptr @type{kind}") };
        self.line(format!("br label %{join}\n{pad}:"));
        let exception =
            self.value(format!("landingpad {{ ptr, i32 }} {} {clause}", if cleans { "cleanup" } else { "" }));
        if cleans {
            self.emit();
        }
        let selector = self.value(format!("extractvalue {{ ptr, i32 }} {exception}, 1"));
        let matches = self.value(format!("icmp eq i32 {selector}, {kind}"));
        self.line(format!("br i1 {matches}, label %{caught}, label %{onward}\n{onward}:"));
        self.line(format!("resume {{ ptr, i32 }} {exception}\n{caught}:"));
        self.statements(0);
        self.line(format!("br label %{join}\n{join}:"));
    }
}
