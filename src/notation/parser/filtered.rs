//! Lines that are read whole, or that go through the puzzle's own filter.

use super::Parser;
use crate::notation::cells::Cells;
use crate::notation::fault::Fault;
use crate::notation::lines::STRAY_BYTE;
use crate::notation::text::{is_space, quote};

impl Parser {
    pub(super) fn take_block_line(&mut self, line: u64, text: &str) -> Result<(), Fault> {
        if self.layout.columns.is_some() {
            let cause = format!("a {} has no columns to choose from", self.layout.instance_noun);
            return Err(Fault { line, cause });
        }
        if self.awaits_count() {
            self.cells.split(line, text, "");
            return self.take_count().and_then(|()| self.refuse_words_after_count());
        }
        if self.filter.is_none() {
            return self.gatherer.take_block_line(line, text);
        }
        let kept = self.filter(line, text)?;
        kept.map_or(Ok(()), |kept| self.gatherer.take_block_line(line, &kept))
    }

    /// Takes in what the filter makes of the line whose words are in [`cells`](Self::cells).
    pub(super) fn take_filtered(&mut self, line: u64, text: &str) -> Result<(), Fault> {
        let chosen = self.layout.columns.clone().map(|columns| {
            let cells = self.cells.by_column().into_iter().take(*columns.end());
            cells.skip(columns.start().saturating_sub(1)).collect::<Vec<_>>().join("\t")
        });
        // A line with nothing in those columns may still be a title or a header.
        let text = chosen.as_deref().filter(|chosen| !chosen.is_empty()).unwrap_or(text);
        let has_stray_byte = self.cells.words.text().contains(STRAY_BYTE);
        let blame = |fault| if has_stray_byte { Fault::stray_byte(line) } else { fault };
        let Some(kept) = self.filter(line, text).map_err(blame)? else { return Ok(()) };
        if !kept.is_empty() {
            self.select_columns()?;
        }
        self.cells.split(line, &kept, &self.signs);
        self.take_data()
    }

    /// What the filter keeps of a line, unless it skips the line as a title.
    fn filter(&mut self, line: u64, text: &str) -> Result<Option<String>, Fault> {
        let Some(filter) = &mut self.filter else { return Ok(Some(text.into())) };
        let kept = filter.line(line, text).map_err(|cause| Fault { line, cause })?;
        if kept.is_some() {
            self.warnings.extend(filter.warning().map(|cause| Fault { line, cause }));
        } else {
            let mut cells = Cells::default();
            cells.line = line;
            self.skip_title(cells, quote(text.trim_matches(is_space)))?;
        }
        Ok(kept)
    }
}
