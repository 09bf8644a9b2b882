//! Names, some with a parameter, and what they stand for.

use std::fmt::Display;
use std::ops::Index;
use std::str::FromStr;
use std::sync::Mutex;

use crate::threads::lock;
use crate::{Error, Result};

type Make<T> = Box<dyn Fn(Name) -> Result<T> + Send + Sync>;

/// The engines, heuristics or prunings of an entry. A name gets its number, and its value is made,
/// when it is first asked for.
pub(super) struct Menu<T> {
    /// A later one hides an earlier.
    declared: Vec<Declared<T>>,
    /// These never move, so that answers can borrow their names.
    resolved: boxcar::Vec<Resolved<T>>,
    resolving: Mutex<()>,
}

struct Declared<T> {
    /// Such as `ida`, or `wastar:WEIGHT` if it takes a parameter.
    pattern: String,
    takes_parameter: bool,
    make: Make<T>,
}

struct Resolved<T> {
    name: String,
    /// The place of its declaration.
    declared: usize,
    value: T,
}

/// A name as it was asked for, with the pattern that it fits.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub asked: &'a str,
    pattern: &'a str,
}

impl<T> Menu<T> {
    pub(super) fn new() -> Self {
        Self { declared: Vec::new(), resolved: boxcar::Vec::new(), resolving: Mutex::new(()) }
    }

    pub(super) fn declare(&mut self, pattern: &str, takes_parameter: bool, make: Make<T>) {
        self.declared.push(Declared { pattern: pattern.to_owned(), takes_parameter, make });
    }

    /// The place of the declaration that `name` fits.
    pub(super) fn declaration(&self, name: &str) -> Option<usize> {
        let fits = |declared: &Declared<T>| match declared {
            Declared { pattern, takes_parameter: true, .. } => stem(pattern) == stem(name),
            Declared { pattern, .. } => pattern == name,
        };
        // `gap` is not hidden by `gap:K`.
        let is_bare = |it: &Declared<T>| !name.contains(':') && it.pattern == name;
        let all = || self.declared.iter();
        all().rposition(is_bare).or_else(|| all().rposition(fits))
    }

    /// The declared name or pattern that `name` fits.
    #[cfg(feature = "compare")]
    pub(super) fn pattern(&self, name: &str) -> Option<&String> {
        self.declaration(name).map(|place| &self.declared[place].pattern)
    }

    /// The number of `name`, or `None` if it is unknown.
    pub(super) fn find(&self, name: &str) -> Result<Option<usize>> {
        let Some(declared) = self.declaration(name) else { return Ok(None) };
        let is_it = |known: &Resolved<T>| known.declared == declared && known.name == name;
        let known =
            || self.resolved.iter().find(|(_, known)| is_it(known)).map(|(number, _)| number);
        if let Some(number) = known() {
            return Ok(Some(number));
        }
        let _resolving = lock(&self.resolving);
        if let Some(number) = known() {
            return Ok(Some(number));
        }
        let Declared { pattern, make, .. } = &self.declared[declared];
        let value = make(Name { asked: name, pattern })?;
        Ok(Some(self.resolved.push(Resolved { name: name.into(), declared, value })))
    }

    /// The value for `name`, if it has one. This is quick for a name that was asked for before.
    #[cfg(feature = "compare")]
    pub(super) fn get(&self, name: &str) -> Option<&T> {
        let known = self.resolved.iter().find(|(_, known)| known.name == name);
        known.map(|(_, known)| &known.value).or_else(|| Some(&self[self.find(name).ok()??]))
    }

    pub(super) fn name(&self, number: usize) -> &str {
        &self.resolved[number].name
    }
}

impl<T> Index<usize> for Menu<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.resolved[number].value
    }
}

impl Name<'_> {
    /// What follows the colon.
    pub(super) fn parameter<T: FromStr<Err: Display>>(self) -> Result<T> {
        let Self { asked, pattern } = self;
        let invalid =
            |why: &str| Error::Invalid(format!("found {asked:?}, expected {pattern}{why}"));
        let (_, parameter) = asked.split_once(':').ok_or_else(|| invalid(""))?;
        parameter.parse().map_err(|why| invalid(&format!(": {why}")))
    }
}

pub(super) fn stem(name: &str) -> &str {
    name.split_once(':').map_or(name, |(stem, _)| stem)
}
