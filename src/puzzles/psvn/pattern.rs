//! Patterns: what a pattern database sees of a state, and the comments in which a file states them.

use std::sync::Arc;

use super::domain::Domain;
use super::lexer::{Lexer, Token};
use super::symmetry::Symmetry;
use super::{KEY_BITS, MAX_PATTERNS};
use crate::notation::Fault;

/// The start of a comment that states a pattern.
const MARK: &str = "#@pdb";

/// For each variable and each of its values, whether the pattern tells that value from the rest.
///
/// Variables that a rule copies or compares to each other must have the same values marked, or
/// none: a variable with none is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern(pub Vec<Vec<bool>>);

impl Pattern {
    /// The pattern that marks the `(variable, value)` pairs for which `is_marked` holds.
    pub fn new(sizes: &[usize], is_marked: impl Fn(usize, usize) -> bool) -> Self {
        let row = |(at, &size)| (0..size).map(|value| is_marked(at, value)).collect();
        Self(sizes.iter().enumerate().map(row).collect())
    }

    pub fn marks(&self, position: usize, value: usize) -> bool {
        self.0[position][value]
    }

    /// The pattern that, applied to a state, shows what this one shows of the state's image under `symmetry`.
    pub fn before(&self, symmetry: &Symmetry) -> Self {
        let row = |&target: &u8| {
            let marks = &self.0[usize::from(target)];
            symmetry.values[..marks.len()].iter().map(|&image| marks[usize::from(image)]).collect()
        };
        Self(symmetry.variables.iter().map(row).collect())
    }

    /// Whether a table's key has room for all that the pattern tells apart.
    pub fn fits_key(&self) -> bool {
        let classes = |marks: &Vec<bool>| {
            marks.iter().filter(|&&marked| marked).count() + usize::from(marks.contains(&false))
        };
        let times = |product: u128, marks| product.checked_mul(classes(marks) as u128);
        self.0.iter().try_fold(1, times).is_some_and(|product| product < 1 << KEY_BITS)
    }
}

/// The patterns of one heuristic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Patterns {
    /// These share the cost of each move, so their estimates add up.
    pub added: Vec<Pattern>,
    /// Each of these counts the full cost of every move, and is an estimate by itself.
    pub alone: Vec<Pattern>,
}

impl Patterns {
    pub fn len(&self) -> usize {
        self.added.len() + self.alone.len()
    }

    /// The form that is cached: the numbers of added and of other patterns, and then all their marks.
    pub fn to_bytes(&self) -> Vec<u8> {
        let marks =
            self.added.iter().chain(&self.alone).flat_map(|pattern| pattern.0.iter().flatten());
        [self.added.len() as u8, self.alone.len() as u8]
            .into_iter()
            .chain(marks.map(|&marked| marked.into()))
            .collect()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes), where variable `v` has `sizes[v]` values.
    pub fn from_bytes(bytes: &[u8], sizes: &[usize]) -> Self {
        let mut marks = bytes[2..].iter().map(|&byte| byte != 0);
        let mut pattern =
            |_| Pattern(sizes.iter().map(|&size| marks.by_ref().take(size).collect()).collect());
        Self {
            added: (0..bytes[0]).map(&mut pattern).collect(),
            alone: (0..bytes[1]).map(pattern).collect(),
        }
    }
}

/// The patterns stated in `text`, as `#@pdb sum|max [variables 1 3..5] [values A B]`.
pub(super) fn read_patterns(text: &str, domains: &[Arc<Domain>]) -> Result<Patterns, Fault> {
    let mut patterns = Patterns::default();
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.trim_start();
        let (mark, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if !mark.eq_ignore_ascii_case(MARK) {
            continue;
        }
        if patterns.len() == MAX_PATTERNS {
            let cause = format!("a file may state at most {MAX_PATTERNS} patterns");
            return Err(Fault::new(line, cause));
        }
        let mut tokens = Lexer::new(rest, line);
        let list = match tokens.next() {
            Some(kind) if kind.is("sum") => &mut patterns.added,
            Some(kind) if kind.is("max") => &mut patterns.alone,
            _ => {
                return Err(Fault::new(line, format!("expected `sum` or `max` after {MARK}")));
            }
        };
        list.push(read_pattern(tokens, line, domains)?);
    }
    Ok(patterns)
}

fn read_pattern(mut tokens: Lexer, line: u64, domains: &[Arc<Domain>]) -> Result<Pattern, Fault> {
    let mut kept = vec![true; domains.len()];
    if tokens.accept("variables").is_some() {
        kept.fill(false);
        while let Some(token) = tokens.peek().filter(|token| !token.is("values")) {
            let (first, last) = read_range(token, domains.len())?;
            kept[first - 1..last].fill(true);
            tokens.next();
        }
    }
    let sizes: Vec<usize> = domains.iter().map(|domain| domain.names().len()).collect();
    let lists_values = tokens.accept("values").is_some();
    let mut pattern = Pattern::new(&sizes, |at, _| kept[at] && !lists_values);
    for token in tokens {
        if !lists_values {
            return Err(token.fault(format!("found {token}, expected `variables` or `values`")));
        }
        let mut is_known = false;
        for at in (0..domains.len()).filter(|&at| kept[at]) {
            if let Some(value) = domains[at].find(token.text) {
                pattern.0[at][usize::from(value)] = true;
                is_known = true;
            }
        }
        if !is_known {
            return Err(token.fault(format!("{token} is no value of the pattern's variables")));
        }
    }
    if !pattern.0.iter().flatten().any(|&marked| marked) {
        return Err(Fault::new(line, "the pattern is empty: list its variables or values"));
    }
    if !pattern.fits_key() {
        let cause =
            format!("the pattern has 2^{KEY_BITS} or more combinations of values: list fewer");
        return Err(Fault::new(line, cause));
    }
    Ok(pattern)
}

/// The first and last variable, from 1, of `3` or `3..5`.
fn read_range(token: Token, count: usize) -> Result<(usize, usize), Fault> {
    let (first, last) = token.text.split_once("..").unwrap_or((token.text, token.text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if 1 <= first && first <= last && last <= count => Ok((first, last)),
        _ => {
            let cause =
                format!("found {token}, expected a variable's number or a range within 1..{count}");
            Err(token.fault(cause))
        }
    }
}
