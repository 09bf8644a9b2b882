//! Splits a rule file into tokens, lazily, so that a bad file is refused at its first fault.

use std::fmt;

use crate::notation::Fault;
use crate::notation::text::{is_digits, is_space, without_full_width};

/// A word of the file and its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: u64,
}

impl Token<'_> {
    /// Whether this is `keyword`, in any letter case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Whether this is a word that structures the file.
    pub fn is_keyword(&self) -> bool {
        ["=>", "DOMAIN", "GOAL", "LABEL", "COST"].iter().any(|keyword| self.is(keyword))
    }

    /// Whether this is `-`, or a dash that a word processor made of it.
    pub fn is_dash(&self) -> bool {
        matches!(self.text, "-" | "\u{2010}" | "\u{2011}" | "\u{2013}" | "\u{2014}" | "\u{2212}")
    }

    /// The number that this spells. One that is too large gives `u64::MAX`.
    pub fn number(&self) -> Option<u64> {
        let text = self.plain();
        is_digits(&text).then(|| text.parse().unwrap_or(u64::MAX))
    }

    /// The text without invisible characters, and with full-width ones made ASCII.
    pub fn plain(&self) -> String {
        self.text.chars().filter(|&c| !is_space(c)).map(without_full_width).collect()
    }

    /// An error or warning on this token's line.
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::new(self.line, cause)
    }

    /// The text in the form in which names are compared.
    pub fn folded(&self) -> String {
        self.text.to_lowercase()
    }
}

/// Quotes the token for a message: short, and safe to print on a terminal.
impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 40;
        let is_unseen = |c: char| c.is_control() || is_space(c);
        let printable = |c: char| if is_unseen(c) { char::REPLACEMENT_CHARACTER } else { c };
        let start: String = self.text.chars().take(LONGEST).map(printable).collect();
        let more = if self.text.chars().nth(LONGEST).is_some() { "..." } else { "" };
        write!(out, "`{start}{more}`")
    }
}

/// The tokens of a text. Cloning it looks ahead.
#[derive(Clone, Debug)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Lexer<'a> {
    /// The tokens of `text`, which starts on `line` and ends its lines with a line feed.
    pub fn new(text: &'a str, line: u64) -> Self {
        Self { rest: text, line }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// Takes the next token if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> Option<Token<'a>> {
        self.peek().filter(|token| token.is(keyword)).and_then(|_| self.next())
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let starts_comment = |c| c == '#' || c == ';';
        loop {
            let first = self.rest.chars().next()?;
            let end = if starts_comment(first) {
                self.rest.find('\n')
            } else if first.is_whitespace() {
                self.line += u64::from(first == '\n');
                Some(first.len_utf8())
            } else {
                break;
            };
            self.rest = &self.rest[end.unwrap_or(self.rest.len())..];
        }
        let end = self.rest.find(|c: char| c.is_whitespace() || starts_comment(c));
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        Some(Token { text, line: self.line })
    }
}
