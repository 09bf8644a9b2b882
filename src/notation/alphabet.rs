//! Which words are values.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::text::is_digits;

#[derive(Clone, Debug)]
pub(super) enum Alphabet {
    /// Every word: only the puzzle can tell.
    Any,
    Numbers(RangeInclusive<u64>),
    Names {
        /// In lower case.
        sorted: Vec<String>,
        /// As they were given.
        listed: Vec<String>,
    },
}

impl Alphabet {
    pub fn names(names: Vec<String>) -> Self {
        let key = |name: &String| lower(name).collect::<String>();
        let listed = names.into_iter().unique_by(key).collect_vec();
        Self::Names { sorted: listed.iter().map(key).sorted_unstable().collect(), listed }
    }

    pub fn contains(&self, word: &str) -> bool {
        match self {
            Self::Any => true,
            // Padding is allowed up to the widest value, so `07` is a tile and `012` is three.
            Self::Numbers(range) => {
                word.len() <= range.end().checked_ilog10().unwrap_or(0) as usize + 1
                    && is_digits(word)
                    && word.parse().is_ok_and(|number| range.contains(&number))
            }
            Self::Names { sorted, .. } => {
                sorted.binary_search_by(|name| name.chars().cmp(lower(word))).is_ok()
            }
        }
    }

    /// Whether `word` is one typing error away from a name. Short names are ignored, as too many words are that close.
    pub fn is_near_name(&self, word: &str) -> bool {
        const SHORTEST: usize = 4;
        let Self::Names { sorted, .. } = self else { return false };
        let word: String = lower(word).collect();
        let alike = |name: &&String| name.len() >= SHORTEST && name.len().abs_diff(word.len()) <= 4;
        sorted.iter().filter(alike).any(|name| strsim::osa_distance(name, &word) == 1)
    }

    /// Whether `word` is values run together. A few typing errors are allowed for, so that they
    /// are reported and not taken for a title.
    pub fn is_run(&self, word: &str) -> bool {
        const LONGER_THAN_A_YEAR: usize = 5;
        if self.contains(word) {
            return false;
        }
        let valid = characters(word).filter(|value| self.contains(value)).count();
        3 * valid > 2 * word.chars().count() || is_digits(word) && word.len() >= LONGER_THAN_A_YEAR
    }

    /// Whether every value is one character, so that any run can be cut in only one way.
    pub fn is_narrow(&self) -> bool {
        match self {
            Self::Any => false,
            Self::Numbers(range) => *range.end() < 10,
            Self::Names { sorted, .. } => sorted.iter().all(|name| name.chars().count() == 1),
        }
    }

    /// The characters other than ASCII letters and digits that occur in values.
    pub fn signs(&self) -> String {
        let Self::Names { sorted: names, .. } = self else { return String::new() };
        let all = names.iter().flat_map(|name| name.chars());
        all.filter(|sign| !sign.is_ascii_alphanumeric()).unique().collect()
    }

    /// What a value is, to follow "a tile is".
    pub fn describe(&self) -> String {
        const SHOWN: usize = 12;
        match self {
            Self::Any => "any word".into(),
            Self::Numbers(range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Names { listed: names, .. } => {
                let more = if names.len() > SHOWN { ", ..." } else { "" };
                format!("one of {}{more}", names.iter().take(SHOWN).join(", "))
            }
        }
    }
}

/// Each character of `word` as a word of its own.
pub(super) fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|_| true)
}

fn lower(word: &str) -> impl Iterator<Item = char> {
    word.chars().flat_map(char::to_lowercase)
}
