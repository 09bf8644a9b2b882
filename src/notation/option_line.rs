//! A line such as `# goal: snail`, by which a file states an option of its puzzle.

use super::text::{is_space, without_full_width};

/// An option that the text of an instance leaves out, and that a file can state above its instances
/// in a line `# NAME: VALUE`.
///
/// [`Notation::read`](super::Notation::read) finds the value with [`Words::option`](super::Words::option).
///
/// ```
/// use deepen::notation::{Layout, OptionLine, Reader};
///
/// let layout = Layout::line().option_line(OptionLine::new("target", "10"));
/// let mut reader = Reader::new("# target: 25\n1 2 3".as_bytes(), "sums.txt", layout);
/// let target = reader.read(|words| Ok(words.option("target").map(String::from)))?;
/// assert_eq!(target.flatten().as_deref(), Some("25"));
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(not(feature = "compare"), expect(dead_code))]
pub struct OptionLine {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) default: Option<String>,
    pub(super) if_missing: Option<String>,
}

impl OptionLine {
    /// The option `name`, whose value in the current puzzle is `value`. The `generate` command writes this line.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), default: None, if_missing: None }
    }

    /// Sets the value that the option has if nothing states it. An experiment that states this value is then treated as
    /// the same as one that does not.
    pub fn with_default(self, default: impl Into<String>) -> Self {
        Self { default: Some(default.into()), ..self }
    }

    /// The command line refuses an instance that has no such line above it, with this `message`.
    /// Leave this out where a flag has given the option.
    pub fn required(self, message: impl Into<String>) -> Self {
        Self { if_missing: Some(message.into()), ..self }
    }

    /// The value that the line `text` states for this option. A spreadsheet may have put quotes
    /// around the line, and empty cells beside it.
    pub(super) fn stated_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_padding = |c| is_space(c) || matches!(c, '"' | ',' | ';');
        let is_sign = |signs: &'static str| move |c| signs.contains(without_full_width(c));
        let (name, value) = text.split_once(is_sign(":="))?;
        let name = name.trim_matches(|c| is_padding(c) || is_sign("#")(c));
        let value = value.split('#').next().unwrap_or(value);
        // A remark may follow a name, as in `snail (the spiral)`.
        let remark = value.split_once('(').filter(|(name, _)| name.contains(char::is_alphabetic));
        let value = remark.map_or(value, |(name, _)| name).trim_matches(is_padding);
        Some(value).filter(|_| name.eq_ignore_ascii_case(&self.name) && !value.is_empty())
    }
}
