//! The names of moves, and what one word of a sequence means.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::notation::text::{is_digits, is_space, quote, without_full_width};

/// What word processors and phones make of an apostrophe.
const PRIMES: [char; 7] = ['’', '‘', '′', '´', '`', 'ʹ', 'ʼ'];
const PUNCTUATION: &str = "()[],:;\"“”";
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
pub(super) const PAUSES: [char; 3] = ['.', '·', '…'];

/// A move, by its place among the names, and the power of it.
pub(super) type Power = (usize, i64);

/// The names of a puzzle's moves.
#[derive(Debug)]
pub(super) struct Names {
    names: IndexSet<String>,
    /// Whether each is a letter and perhaps a small one, so that `RUR'` can mean only one thing.
    may_run_together: bool,
}

impl Names {
    pub fn new(names: IndexSet<String>) -> Self {
        let is_simple = |name: &String| match name.as_bytes() {
            [letter] => letter.is_ascii_alphabetic(),
            [letter, suffix] => letter.is_ascii_uppercase() && b"wv".contains(suffix),
            _ => false,
        };
        let has_suffix_as_name = names.contains("w") || names.contains("v");
        Self { may_run_together: names.iter().all(is_simple) && !has_suffix_as_name, names }
    }

    /// Refuses a name that no sequence could hold.
    pub fn check(name: &str) -> Result<(), String> {
        let is_bad = |it: char| ends_word(it) || it.is_control() || "#{}".contains(it);
        if name.is_empty() || name.contains(is_bad) || name.contains("//") || plain(name) != name {
            return Err(format!(
                "found the name {}, which no scramble could hold; use letters and digits",
                quote(name)
            ));
        }
        Ok(())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The move that one word names. A name may end in digits, so the longest that fits is meant.
    pub fn power(&self, word: &str) -> Option<Power> {
        let stem = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == '\'').len();
        // No amount is longer than this, which bounds the work.
        let shortest = stem.max(word.len().saturating_sub(20));
        (shortest..=word.len())
            .rev()
            .find_map(|end| self.names.get_index_of(&word[..end]).zip(amount(&word[end..])))
    }

    pub fn unknown(&self, word: &str) -> String {
        let names = super::listed(self.iter());
        let advice = if self.is_prose(word) { ". Start a title or a remark with #" } else { "" };
        format!("found {}, which is no move; the moves are {names}{advice}", quote(word))
    }

    /// Whether `word` is too unlike the names to be moves with a typing error.
    pub fn is_prose(&self, word: &str) -> bool {
        let is_foreign = |&letter: &char| !self.names.iter().any(|name| name.contains(letter));
        let is_pronounceable =
            !word.bytes().all(|it| it.is_ascii_uppercase() && !b"AIO".contains(&it));
        (3..=40).contains(&word.len())
            && word.chars().all(char::is_alphabetic)
            && is_pronounceable
            && word.chars().unique().filter(is_foreign).count() >= 2
    }

    /// Whether `word` is moves, perhaps in the wrong letter case or with a typing error.
    pub fn resembles_moves(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let stem = lower.trim_end_matches(|it: char| it.is_ascii_digit() || it == '\'');
        let is_near = |name: &String| {
            let errors = name.len() / 3;
            stem.len().abs_diff(name.len()) <= errors
                && strsim::osa_distance(stem, &name.to_lowercase()) <= errors
        };
        // Words such as `My` and `by` happen to be moves that are run together.
        let is_spelt_as_word = word.chars().skip(1).all(char::is_lowercase);
        !is_spelt_as_word && self.powers(word).is_ok() || self.names.iter().any(is_near)
    }

    /// The moves of a word, which may also hold pauses, and end in a time such as `@120`.
    pub fn powers(&self, word: &str) -> Result<Vec<Power>, String> {
        if let Some(power) = self.power(word) {
            return Ok(vec![power]);
        }
        let is_time = |time: &str| time.trim_end_matches('s').splitn(2, '.').all(is_digits);
        let moves = word.rsplit_once('@').filter(|it| is_time(it.1)).map_or(word, |it| it.0);
        let parts = moves.split(PAUSES).filter(|part| !part.is_empty()).map(|part| {
            let one = self.power(part).or_else(|| self.signed_power(part));
            one.map(|power| vec![power]).or_else(|| self.run_together(part))
        });
        let parts: Option<Vec<_>> = parts.collect();
        parts.map(|parts| parts.concat()).ok_or_else(|| self.unknown(word))
    }

    /// `R-` is `R'`. A clock's `UR3+` and `UR3-` are powers of the move that cubing.js calls `UR_PLUS_`.
    fn signed_power(&self, word: &str) -> Option<Power> {
        let negative = word.strip_suffix(MINUS_SIGNS);
        let unsigned =
            negative.or_else(|| word.strip_suffix('+')).filter(|it| !it.contains('\''))?;
        let (dial, steps) =
            unsigned.split_at(unsigned.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        let of_clock = self.names.get_index_of(&format!("{dial}_PLUS_")).zip(steps.parse().ok());
        let (mv, amount) = of_clock.or_else(|| self.power(negative?))?;
        Some((mv, if negative.is_some() { -amount } else { amount }))
    }

    fn run_together(&self, word: &str) -> Option<Vec<Power>> {
        let is_start = |it: char| it.is_ascii_alphabetic() && !"wv".contains(it);
        let starts = word.match_indices(is_start).map(|(start, _)| start).filter(|&it| it > 0);
        let mut start = 0;
        let powers = starts.chain([word.len()]).map(|end| {
            let piece = &word[std::mem::replace(&mut start, end)..end];
            self.power(piece).filter(|_| self.may_run_together)
        });
        powers.collect()
    }
}

pub(super) fn ends_word(character: char) -> bool {
    is_space(character) || PUNCTUATION.contains(character)
}

/// The power that a suffix such as `2`, `'` or `2'` stands for.
pub(super) fn amount(suffix: &str) -> Option<i64> {
    let reversed = suffix.strip_suffix('\'').or_else(|| suffix.strip_prefix('\''));
    let digits = reversed.unwrap_or(suffix);
    let is_digits = digits.bytes().all(|it| it.is_ascii_digit());
    let count = if digits.is_empty() { Some(1) } else { digits.parse().ok().filter(|_| is_digits) };
    count.map(|count: i64| if reversed.is_some() { -count } else { count })
}

/// `text` as a plain keyboard would have typed it.
pub(super) fn plain(text: &str) -> String {
    let plain = |character| match without_full_width(character) {
        prime if PRIMES.contains(&prime) => '\'',
        '²' => '2',
        '³' => '3',
        other => other,
    };
    text.chars().map(plain).collect()
}
