//! A column of text as its dictionary, and as indices into that.
//!
//! The `parquet` crate gives each row a counted reference to its text, which took a third of a diff's time. So its reader
//! is handed the same pages with a dictionary of the numbers from 0 up, and gives each row's index.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::Result;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{ColumnDescriptor, Type};

pub(super) struct Dictionary {
    pub(super) text: Bytes,
    /// Where each entry is in `text`.
    pub(super) entries: Vec<Range<usize>>,
    pub(super) indices: ColumnReaderImpl<Int32Type>,
}

struct Pages(std::vec::IntoIter<Page>);

impl Dictionary {
    /// `None` unless all of the column is text from a dictionary.
    pub(super) fn of(group: &dyn RowGroupReader, column: usize) -> Result<Option<Self>> {
        let chunk = group.metadata().column(column);
        if chunk.dictionary_page_offset().is_none() || chunk.column_type() != Physical::BYTE_ARRAY {
            return Ok(None);
        }
        let mut pages = group.get_column_page_reader(column)?.collect::<Result<Vec<_>>>()?;
        let [Page::DictionaryPage { buf, num_values, .. }, rest @ ..] = &mut pages[..] else {
            return Ok(None);
        };
        let mut end = 0;
        let entries = Vec::from_iter(std::iter::from_fn(|| {
            let start = end + 4;
            end = start + u32::from_le_bytes(*buf.get(end..)?.first_chunk()?) as usize;
            (end <= buf.len()).then_some(start..end)
        }));
        if entries.len() != *num_values as usize
            || rest.iter().any(|page| page.encoding() != Encoding::RLE_DICTIONARY)
        {
            return Ok(None);
        }
        let text = std::mem::replace(buf, Vec::from_iter((0..*num_values).flat_map(u32::to_le_bytes)).into());
        let (numbers, level) = (
            Type::primitive_type_builder("", Physical::INT32).build()?,
            chunk.column_descr().max_def_level(),
        );
        let numbers = ColumnDescriptor::new(Arc::new(numbers), level, 0, "".into());
        Ok(Some(Self {
            text,
            entries,
            indices: ColumnReaderImpl::new(numbers.into(), Box::new(Pages(pages.into_iter()))),
        }))
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.0.next().map(Ok)
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        Ok(self.0.next())
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        Ok(self.0.as_slice().first().map(|page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: page.is_dictionary_page(),
        }))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
