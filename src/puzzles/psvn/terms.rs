//! What the tokens of one rule or goal mean.

use std::collections::HashMap;
use std::sync::Arc;

use super::domain::Domain;
use super::fault::Fault;
use super::lexer::Token;
use super::rule::{Term, numbered};

/// The variables of one rule or goal.
pub(super) struct Scope<'a> {
    domains: &'a [Arc<Domain>],
    /// By lower-case name.
    variables: HashMap<String, Variable<'a>>,
}

struct Variable<'a> {
    term: Term,
    token: Token<'a>,
    position: u8,
    repeated: bool,
}

impl<'a> Scope<'a> {
    pub fn new(domains: &'a [Arc<Domain>]) -> Self {
        Self { domains, variables: HashMap::new() }
    }

    /// The left side of a rule, or a goal.
    pub fn left(&mut self, row: &[Token<'a>]) -> Result<Vec<Term>, Fault> {
        numbered(row)
            .map(|(at, &token)| self.term(at, token, Term::Bound(at), Term::Bound(at)))
            .collect()
    }

    /// The right side that follows `left`.
    pub fn right(&mut self, row: &[Token<'a>], left: &[Term]) -> Result<Vec<Term>, Fault> {
        let places = numbered(row.iter().zip(left));
        places.map(|(at, (&token, &kept))| self.term(at, token, kept, Term::Free(at))).collect()
    }

    /// Refuses a variable that is surely a mistyped value: it would silently match anything.
    pub fn check_variables(&self) -> Result<(), Fault> {
        let is_mistyped = |variable: &&Variable| {
            let domain = self.domain(variable.position);
            let bare = variable.token.text.trim_matches([',', '.', '"', '[', ']', '(', ')']);
            let is_number =
                Token { text: bare.trim_start_matches('-'), line: 0 }.number().is_some();
            !variable.repeated && (domain.find(bare).is_some() || is_number && domain.has_numbers())
        };
        let mistyped = self.variables.values().filter(is_mistyped);
        mistyped.min_by_key(|v| (v.token.line, v.position, v.token.text)).map_or(Ok(()), |v| {
            Err(Fault::at(v.token, self.domain(v.position).refusal(v.token, v.position.into())))
        })
    }

    /// The term for `token` at `position`: `dash` for a dash, `fresh` for a new variable.
    fn term(
        &mut self,
        position: u8,
        token: Token<'a>,
        dash: Term,
        fresh: Term,
    ) -> Result<Term, Fault> {
        let domain = self.domain(position);
        if token.is_dash() {
            return Ok(dash);
        }
        if let Some(value) = domain.find(token.text) {
            return Ok(Term::Value(value));
        }
        // A star promises that a test holds. Testing it anyway costs next to nothing, and keeps
        // backward rules and abstractions sound.
        if token.text.starts_with('*') {
            let text = token.text.trim_start_matches('*');
            if text.is_empty() {
                return Err(Fault::at(
                    token,
                    "a `*` goes directly before a token; `-` tests nothing",
                ));
            }
            return self.term(position, Token { text, ..token }, dash, fresh);
        }
        let variable = (self.variables.entry(token.folded()))
            .and_modify(|variable| variable.repeated = true)
            .or_insert(Variable { term: fresh, token, position, repeated: false });
        if !domain.is_same(&self.domains[usize::from(variable.position)]) {
            let [a, b] = [variable.position, position].map(|at| usize::from(at) + 1);
            let cause = format!("{token} stands for variables {a} and {b}, whose domains differ");
            return Err(Fault::at(token, cause));
        }
        Ok(variable.term)
    }

    fn domain(&self, position: u8) -> &'a Domain {
        &self.domains[usize::from(position)]
    }
}
