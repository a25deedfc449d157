//! The part of LLVM's bitstream container that remarks use: flat blocks of abbreviated records.
//!
//! `llvm_bitcode` supplies the bits. Its own block reader allocates what a length field asks for, so a
//! damaged file could abort the process. Here every length is held against the bytes that are left.

use llvm_bitcode::Cursor;
use rustc_hash::FxHashMap;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const BLOCK_INFO: u64 = 0;
const SET_BLOCK_ID: u64 = 1;
/// No record of a remark has more.
const MAX_OPERANDS: u64 = 64;

/// The stream ends, or stops making sense.
#[derive(Debug)]
pub(crate) struct Broken;

pub(crate) struct Stream<'a> {
    bits: Bits<'a>,
    abbreviations: FxHashMap<u64, Vec<Vec<Operand>>>,
}

pub(crate) struct Block<'a> {
    pub(crate) id: u64,
    width: u8,
    bits: Bits<'a>,
}

#[derive(Default)]
pub(crate) struct Record<'a> {
    /// The record's code, then its operands.
    pub(crate) fields: Vec<u64>,
    pub(crate) blob: &'a [u8],
}

#[derive(Clone, Copy)]
enum Operand {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Blob,
}

impl<'a> Stream<'a> {
    /// `bytes` start after the magic number.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bits: Bits(Cursor::new(bytes)), abbreviations: FxHashMap::default() }
    }

    pub(crate) fn bytes_left(&self) -> usize {
        self.bits.0.unconsumed_bit_len() / 8
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block<'a>>, Broken> {
        while !self.bits.0.is_at_end() {
            if self.bits.fixed(2)? != ENTER_BLOCK {
                return Err(Broken);
            }
            let (id, width) = (self.bits.variable(8)?, self.bits.width(4)?);
            self.bits.align()?;
            let words = self.bits.fixed(32)?;
            let block = Block { id, width, bits: Bits(Cursor::new(self.bits.bytes(words * 4)?)) };
            if id != BLOCK_INFO {
                return Ok(Some(block));
            }
            self.learn(block)?;
        }
        Ok(None)
    }

    /// Reads the block's next record into `record`. False at the block's end.
    pub(crate) fn next_record(&self, block: &mut Block<'a>, record: &mut Record<'a>) -> Result<bool, Broken> {
        let index = match block.bits.fixed(block.width)? {
            END_BLOCK => return Ok(false),
            ENTER_BLOCK | DEFINE_ABBREVIATION => return Err(Broken),
            UNABBREVIATED => return block.bits.unabbreviated(record).map(|()| true),
            id => usize::try_from(id - UNABBREVIATED - 1).or(Err(Broken))?,
        };
        record.fields.clear();
        for &operand in self.abbreviations.get(&block.id).and_then(|all| all.get(index)).ok_or(Broken)? {
            match operand {
                Operand::Literal(value) => record.fields.push(value),
                Operand::Fixed(width) => record.fields.push(block.bits.fixed(width)?),
                Operand::Variable(width) => record.fields.push(block.bits.variable(width)?),
                Operand::Blob => {
                    let length = block.bits.variable(6)?;
                    record.blob = block.bits.bytes(length)?;
                }
            }
        }
        Ok(true)
    }

    fn learn(&mut self, Block { mut bits, width, .. }: Block<'a>) -> Result<(), Broken> {
        let (mut target, mut record) = (None, Record::default());
        loop {
            match bits.fixed(width)? {
                END_BLOCK => return Ok(()),
                DEFINE_ABBREVIATION => {
                    self.abbreviations.entry(target.ok_or(Broken)?).or_default().push(bits.abbreviation()?);
                }
                UNABBREVIATED => {
                    bits.unabbreviated(&mut record)?;
                    if let [SET_BLOCK_ID, id] = record.fields[..] {
                        target = Some(id);
                    }
                }
                _ => return Err(Broken),
            }
        }
    }
}

struct Bits<'a>(Cursor<'a>);

impl<'a> Bits<'a> {
    fn abbreviation(&mut self) -> Result<Vec<Operand>, Broken> {
        let count = Some(self.variable(5)?).filter(|&count| count <= MAX_OPERANDS).ok_or(Broken)?;
        (0..count).map(|_| self.operand()).collect()
    }

    fn operand(&mut self) -> Result<Operand, Broken> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Operand::Literal);
        }
        match self.fixed(3)? {
            1 => self.width(5).map(Operand::Fixed),
            2 => self.width(5).map(Operand::Variable),
            5 => Ok(Operand::Blob),
            _ => Err(Broken),
        }
    }

    fn unabbreviated(&mut self, record: &mut Record) -> Result<(), Broken> {
        record.fields.clear();
        record.fields.push(self.variable(6)?);
        for _ in 0..self.variable(6)? {
            record.fields.push(self.variable(6)?);
        }
        Ok(())
    }

    fn fixed(&mut self, width: u8) -> Result<u64, Broken> {
        self.0.read(width).or(Err(Broken))
    }

    /// Chunks of `width` bits, each with a top bit that says whether another follows.
    fn variable(&mut self, width: u8) -> Result<u64, Broken> {
        let (more, mut value) = (1 << (width - 1), 0);
        for shift in (0..64).step_by(usize::from(width - 1).max(1)) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(Broken)
    }

    fn width(&mut self, chunk: u8) -> Result<u8, Broken> {
        self.variable(chunk)?.try_into().ok().filter(|width| (1..=32).contains(width)).ok_or(Broken)
    }

    fn align(&mut self) -> Result<(), Broken> {
        self.0.align32().or(Err(Broken))
    }

    fn bytes(&mut self, length: u64) -> Result<&'a [u8], Broken> {
        self.align()?;
        let length = usize::try_from(length).ok().filter(|&length| length <= self.0.unconsumed_bit_len() / 8);
        let bytes = self.0.read_bytes(length.ok_or(Broken)?).or(Err(Broken))?;
        self.align().map(|()| bytes)
    }
}
