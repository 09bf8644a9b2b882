//! How a word is written. Authors write their values in one way, and their variables in another.

use crate::notation::text::is_digits;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Style {
    /// `12`.
    Number,
    /// `_` or `..`.
    Signs,
    /// `X`.
    Letter(Case),
    /// `x12`.
    Numbered(Case),
    /// `left`, `peg1` or `UFR`.
    Word(Case),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Case {
    /// Also that of a script without capitals.
    Lower,
    Upper,
    /// `Left`.
    Capitalised,
    /// `pegX`.
    Mixed,
}

impl Style {
    pub fn of(word: &str) -> Self {
        let letters = word.chars().filter(|c| c.is_alphabetic());
        let case = match letters.clone().next() {
            _ if is_digits(word) => return Self::Number,
            None if !word.contains(char::is_numeric) => return Self::Signs,
            _ if !letters.clone().any(char::is_uppercase) => Case::Lower,
            _ if !letters.clone().any(char::is_lowercase) => Case::Upper,
            Some(first) if first.is_uppercase() => Case::Capitalised,
            _ => Case::Mixed,
        };
        match letters.count() {
            1 if word.contains(char::is_numeric) => Self::Numbered(case),
            1 => Self::Letter(case),
            _ => Self::Word(case),
        }
    }

    /// The styles of the values that a word of this style could be meant as: `blank` may be meant as `b`.
    pub fn similar(self) -> impl Iterator<Item = Self> {
        let initial = if let Self::Word(case) = self { Some(Self::Letter(case)) } else { None };
        initial.into_iter().chain([self])
    }
}
