//! GCC's optimisation records: gzipped JSON of `[metadata, passes, records]`, read a record at a time.

pub(crate) mod clones;
pub(crate) mod loops;
pub(crate) mod record;
mod stream;
mod verdict;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use clones::Clones;
use encoding_rs_io::DecodeReaderBytesBuilder;
use loops::{Loops, VECTORISER};
use record::Record;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::Error;
use stream::{Stream, value};

use crate::compilers::gcc::FAMILY;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::Collector;
use crate::compilers::reading::input::{Candidate, Input, MAX_RECORD, Reader};
use crate::data::{Batch, FileError, Origin};

pub(crate) const READER: Reader = Reader { claims, read };

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// GCC's records unpack to some 30 times their size, and a gzip bomb to 1,000 times.
const MAX_EXPANSION: u64 = 250;

#[derive(Deserialize)]
struct Metadata {
    generator: Generator,
}

#[derive(Deserialize)]
struct Generator {
    version: String,
}

#[derive(Deserialize)]
struct Pass {
    id: String,
    name: String,
    #[serde(default)]
    children: Vec<Pass>,
}

fn claims(file: &Candidate) -> bool {
    let is_unpacked =
        file.head.starts_with(b"[") && memchr::memmem::find(file.head, b"\"generator\"").is_some();
    file.name.ends_with(".opt-record.json.gz")
        || (file.named && file.head.starts_with(GZIP_MAGIC))
        || (is_unpacked && (file.named || file.name.ends_with(".opt-record.json")))
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let mut file = BufReader::new(File::open(&input.path).map_err(FileError::of(&input.path))?);
    let json: Box<dyn Read> = if file.fill_buf().is_ok_and(|head| head.starts_with(GZIP_MAGIC)) {
        Box::new(flate2::bufread::MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    // GCC copies the bytes of a file's name into its JSON, whatever their encoding.
    let json = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(json);
    let mut json = json.take(input.size.saturating_mul(MAX_EXPANSION).saturating_add(MAX_RECORD as u64));
    let (mut stream, mut unit) = (Stream::new(&mut json), None);
    let outcome = read_header(&mut stream).and_then(|(origin, passes)| {
        let collector = Collector::new(input, origin, wanted);
        read_records(&mut stream, &passes, unit.insert(Unit::new(collector, input.unit.link_time)))
    });
    let line = stream.line();
    if json.limit() == 0 {
        let cause =
            format!("unpacks to more than {MAX_EXPANSION} times its size, which GCC's records never do");
        return Err(FileError::new(&input.path, cause));
    }
    let (mut run, whole) = match (unit, &outcome) {
        (Some(unit), _) => unit.finish(),
        (None, Err(error)) if input.named && (error.is_syntax() || error.is_data()) => {
            return Err(FileError::new(&input.path, format!("not GCC's optimisation records: {error}")));
        }
        (None, _) => (Batch::default(), 0),
    };
    if let Err(error) = outcome {
        // The parser counts lines and columns from the start of the record.
        let error = error.to_string();
        let cause = error.split(" at line ").next().unwrap_or_default();
        let cause = format!("cut or damaged ({cause}); kept the {whole} records before that");
        run.warnings.damage(FileError::at(&input.path, line, cause));
    }
    Ok(run)
}

/// The names of the passes, by address.
type Passes = FxHashMap<String, String>;

fn read_header(stream: &mut Stream<impl Read>) -> serde_json::Result<(Origin, Passes)> {
    stream.mark("[")?;
    let metadata: Metadata = stream.next(|text| value(text))?;
    stream.mark(",")?;
    let (mut tree, mut passes): (Vec<Pass>, Passes) = (stream.next(|text| value(text))?, Passes::default());
    while let Some(pass) = tree.pop() {
        passes.insert(pass.id, pass.name);
        tree.extend(pass.children);
    }
    Ok((Origin { version: Some(metadata.generator.version), ..Origin::new(FAMILY, "gcc") }, passes))
}

fn read_records(stream: &mut Stream<impl Read>, passes: &Passes, unit: &mut Unit) -> serde_json::Result<()> {
    stream.mark(",")?;
    stream.mark("[")?;
    let mut mark = if stream.peek()? == Some(b']') { stream.mark("]")? } else { b',' };
    while mark == b',' {
        stream.next(|text| value(text).map(|(record, length)| (unit.add(&record, passes, None), length)))?;
        mark = stream.mark(",]")?;
    }
    stream.mark("]")?;
    stream.peek()?.map_or(Ok(()), |_| Err(Error::custom("there is more after the records")))
}

/// The records of one compilation, so far.
struct Unit {
    collector: Collector,
    is_link: bool,
    loops: Loops,
    clones: Clones,
    whole: u64,
}

impl Unit {
    fn new(collector: Collector, is_link: bool) -> Self {
        Self { collector, is_link, loops: Loops::default(), clones: Clones::default(), whole: 0 }
    }

    fn add(&mut self, record: &Record, passes: &Passes, scope: Option<&str>) {
        let pass = passes.get(&*record.pass).map_or("", String::as_str);
        let name = if record.kind == "scope" { loops::scope_name(record) } else { "" };
        if name == loops::ANALYSIS {
            self.loops.restart().inspect(|held| self.collector.add(held));
        }
        // A failure inside a scope, or without words, is one step of an analysis whose verdict follows it.
        if record.kind == "success"
            || (record.kind == "failure" && scope.is_none() && !record.shape().is_empty())
        {
            let mut verdict = record.to_verdict(pass);
            self.clones.resolve(record, &mut verdict);
            if pass == VECTORISER {
                self.loops.settle(&mut verdict).inspect(|held| self.collector.add(held));
            }
            self.collector.add(&verdict);
        } else if let Some(inlined) = self.is_link.then(|| record.to_inlined_at_link(pass)).flatten() {
            self.collector.add(&inlined);
        } else if pass == VECTORISER {
            self.loops
                .follow(record, pass, scope.unwrap_or_default())
                .inspect(|note| self.collector.add(note));
        } else {
            self.collector.add(&record.to_note(pass));
        }
        self.whole += 1;
        for child in &record.children {
            self.add(child, passes, Some(name));
        }
    }

    fn finish(mut self) -> (Batch, u64) {
        self.loops.restart().inspect(|held| self.collector.add(held));
        (self.collector.finish(), self.whole)
    }
}
