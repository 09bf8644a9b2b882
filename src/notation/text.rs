//! The reader's text helpers, for a puzzle that parses a format of its own.

use std::fmt;

use crate::Cost;

/// Puts a user's text in backticks, for a message. Long text is truncated, and control characters are escaped.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

/// Whether `word` is one or more ASCII digits.
pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `character` is white space, a zero-width space, a byte-order mark or DOS's end-of-file mark.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\x1a')
}

/// The ASCII character that an East Asian keyboard's wide form stands for.
pub fn without_full_width(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        _ => character,
    }
}

/// Whether `text` starts with a spreadsheet's error value. Taken for a comment, it would hide its row.
pub fn is_failed_formula(text: &str) -> bool {
    let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];
    errors.iter().any(|error| text.starts_with(error))
}

/// `cost` divided by `scale`, with five decimals unless that is whole.
#[inline]
pub fn length(cost: Cost, scale: Cost) -> impl fmt::Display {
    fmt::from_fn(move |out| match scale {
        ..=1 => write!(out, "{cost}"),
        _ if cost.is_multiple_of(scale) => write!(out, "{}", cost / scale),
        _ => write!(out, "{:.5}", cost as f64 / scale as f64),
    })
}
