//! LLVM's remarks as a bitstream, in container versions 0 and 1: one block for each remark, and a table
//! of strings before or after them.

use std::borrow::Cow;

use super::bitstream::{Block, Broken, Record, Stream};
use crate::compilers::reading::Wanted;
use crate::compilers::reading::collector::Collector;
use crate::compilers::reading::input::{Input, Reader};
use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};
use crate::data::{Batch, FileError};

pub(crate) const READER: Reader = Reader { claims: |file| file.head.starts_with(MAGIC), read };

const MAGIC: &[u8] = b"RMRK";
const META_BLOCK: u64 = 8;
const REMARK_BLOCK: u64 = 9;

const CONTAINER: u64 = 1;
const STRING_TABLE: u64 = 3;
const EXTERNAL_FILE: u64 = 4;
const HEADER: u64 = 5;
const DEBUG_LOC: u64 = 6;
const HOTNESS: u64 = 7;
const ARGUMENT_AT: u64 = 8;
const ARGUMENT: u64 = 9;

#[derive(Default)]
struct Meta<'a> {
    /// The version and the type.
    container: Option<(u64, u64)>,
    strings: Option<&'a [u8]>,
    external: Option<&'a [u8]>,
}

fn read(input: &Input, wanted: &Wanted) -> Result<Batch, FileError> {
    let file = std::fs::read(&input.path).map_err(FileError::of(&input.path))?;
    let bytes = file.get(MAGIC.len()..).unwrap_or_default();
    let mut meta = Meta::default();
    let is_whole = meta.find(bytes).is_ok();
    meta.check().map_err(FileError::of(&input.path))?;
    let strings: Vec<_> =
        meta.strings.unwrap_or_default().split(|&b| b == 0).map(String::from_utf8_lossy).collect();

    let (mut collector, mut stream) = (Collector::for_llvm(input, wanted), Stream::new(bytes));
    let (mut kept, mut lost, mut first_fault) = (0, 0, None);
    let mut offset = MAGIC.len();
    while let Ok(Some(block)) = stream.next_block() {
        if block.id == REMARK_BLOCK {
            if let Ok(remark) = remark(&stream, block, &strings) {
                collector.add(&remark);
                kept += 1;
            } else {
                first_fault.get_or_insert(offset);
                lost += 1;
            }
        }
        offset = file.len() - stream.bytes_left();
    }
    let mut run = collector.finish();
    if meta.strings.is_none() && (lost > 0 || !is_whole) {
        let cause = format!(
            "cut short before its string table, without which none of its {lost} remarks can be read"
        );
        run.warnings.damage(FileError::new(&input.path, cause));
    } else if lost > 0 || !is_whole {
        let at = first_fault.unwrap_or(offset);
        run.warnings.damage(FileError::new(
            &input.path,
            format!("cut or damaged at byte {at}; kept {kept} whole remarks"),
        ));
    }
    Ok(run)
}

impl<'a> Meta<'a> {
    fn find(&mut self, bytes: &'a [u8]) -> Result<(), Broken> {
        let (mut stream, mut record) = (Stream::new(bytes), Record::default());
        while let Some(mut block) = stream.next_block()? {
            while block.id == META_BLOCK && stream.next_record(&mut block, &mut record)? {
                match record.fields[..] {
                    [CONTAINER, version, kind] => self.container = Some((version, kind)),
                    [STRING_TABLE] => self.strings = Some(record.blob),
                    [EXTERNAL_FILE] => self.external = Some(record.blob),
                    _ => {}
                }
            }
        }
        self.container.map(drop).ok_or(Broken)
    }

    fn check(&self) -> Result<(), String> {
        match (self.container, self.external) {
            (Some((version @ 2.., _)), _) => Err(format!(
                "remark container version {version} is newer than this optstat; \
                 convert it with `llvm-remarkutil bitstream2yaml`"
            )),
            (Some((0, 1)), _) => Err("its strings are in the object file's __LLVM,__remarks section, so it \
                 cannot be read alone; compile with -fsave-optimization-record=yaml"
                .to_owned()),
            (_, Some(path)) => {
                Err(format!("it only points at the remarks in {}", String::from_utf8_lossy(path)))
            }
            _ => Ok(()),
        }
    }
}

fn remark<'a, 's>(
    stream: &Stream<'a>,
    mut block: Block<'a>,
    strings: &'s [Cow<str>],
) -> Result<Remark<'s>, Broken> {
    let text = |index: u64| {
        let text = usize::try_from(index).ok().and_then(|index| strings.get(index));
        text.filter(|_| strings.len() > 1).map(|text| Cow::Borrowed(&**text)).ok_or(Broken)
    };
    let number = |value: u64| u32::try_from(value).or(Err(Broken));
    let place = |file, line, column| {
        Ok(Some(Loc { file: text(file)?, line: number(line)?, column: number(column)? }))
    };
    let (mut remark, mut record, mut has_header) = (Remark::default(), Record::default(), false);
    while stream.next_record(&mut block, &mut record)? {
        match record.fields[..] {
            [HEADER, tag, name, pass, function] => {
                remark.tag = match tag {
                    1 => Tag::Passed,
                    2 | 6 => Tag::Missed,
                    _ => Tag::Analysis,
                };
                (remark.name, remark.pass, remark.function) = (text(name)?, text(pass)?, text(function)?);
                has_header = true;
            }
            [DEBUG_LOC, file, line, column] => remark.at = place(file, line, column)?,
            [HOTNESS, hotness] => remark.hotness = Some(hotness),
            [ARGUMENT, key, value] => remark.pieces.push(Piece::new(text(key)?, text(value)?)),
            [ARGUMENT_AT, key, value, file, line, column] => {
                remark.pieces.push(Piece {
                    key: text(key)?,
                    value: text(value)?,
                    at: place(file, line, column)?,
                });
            }
            _ => return Err(Broken),
        }
    }
    if has_header { Ok(remark) } else { Err(Broken) }
}
