//! A mistake in a rule file.

use super::lexer::Token;

/// A line, and what is wrong with it.
#[derive(Debug)]
pub(super) struct Fault {
    pub line: u64,
    pub cause: String,
}

impl Fault {
    pub fn at(token: Token, cause: impl Into<String>) -> Self {
        Self { line: token.line, cause: cause.into() }
    }
}
