//! The iterations or layers of a search, and the work of each.

use std::time::Duration;

use crate::Cost;
use crate::search::{Iteration, Statistics};

/// An iteration, or for an engine that has none, the layer of nodes that it expands under one lower bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    lower_bound: Cost,
    iteration: Option<Iteration>,
}

impl Round {
    /// The bound of a depth-first iteration. For any other round, the proven lower bound when the round began.
    pub fn bound(&self) -> Cost {
        match self.iteration {
            Some(Iteration::Bound(bound)) => bound,
            _ => self.lower_bound,
        }
    }

    /// The iteration, or `None` if this round is a layer.
    pub fn iteration(&self) -> Option<Iteration> {
        self.iteration
    }
}

/// The work of one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    round: Round,
    expanded: u64,
    generated: u64,
    time: Duration,
}

impl Row {
    /// The round that this row describes.
    pub fn round(&self) -> Round {
        self.round
    }

    /// The nodes expanded in the round.
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The nodes generated in the round.
    pub fn generated(&self) -> u64 {
        self.generated
    }

    /// The time that the round took.
    pub fn time(&self) -> Duration {
        self.time
    }
}

pub(super) struct Rows {
    /// The rounds begun so far. Each row holds the total work done before its round.
    begun: Vec<Row>,
    lower_bound: Cost,
    /// Lower bounds belong to one layer if dividing them by this gives the same quotient.
    pub layer_width: Cost,
}

impl Rows {
    /// For a search that goes on from the `earlier` work.
    pub(super) fn new(earlier: &Statistics) -> Self {
        let mut rows = Self { begun: Vec::new(), lower_bound: 0, layer_width: 1 };
        rows.begin(None, earlier);
        rows
    }

    pub(super) fn current(&self) -> Round {
        self.begun[self.begun.len() - 1].round
    }

    /// Records a lower bound, and returns whether that began a new round.
    pub(super) fn raise(&mut self, lower_bound: Cost, now: &Statistics) -> bool {
        let Round { lower_bound: before, iteration } = self.current();
        self.lower_bound = lower_bound;
        let is_new = match iteration {
            None => lower_bound / self.layer_width != before / self.layer_width,
            Some(Iteration::Bound(_)) => false,
            Some(_) => self.is_idle(now),
        };
        if is_new {
            self.begin(iteration, now);
        }
        is_new
    }

    /// Begins a round. It takes the place of the last if that did no work.
    pub(super) fn begin(&mut self, iteration: Option<Iteration>, now: &Statistics) {
        let round = Round { lower_bound: self.lower_bound, iteration };
        let is_idle = self.is_idle(now);
        match self.begun.last_mut() {
            Some(last) if is_idle => last.round = round,
            _ => self.begun.push(Row {
                round,
                expanded: now.expanded(),
                generated: now.generated(),
                time: now.time(),
            }),
        }
    }

    /// The rows up to `now`.
    pub(super) fn until(&self, now: &Statistics) -> Vec<Row> {
        let (mut rows, mut end) =
            (self.begun.clone(), (now.expanded(), now.generated(), now.time()));
        for row in rows.iter_mut().rev() {
            // Work that was done ahead may have been taken back since.
            let start = (row.expanded.min(end.0), row.generated.min(end.1), row.time.min(end.2));
            (row.expanded, row.generated, row.time) =
                (end.0 - start.0, end.1 - start.1, end.2.saturating_sub(start.2));
            end = start;
        }
        rows
    }

    /// Whether the current round has done no work.
    pub(super) fn is_idle(&self, now: &Statistics) -> bool {
        self.begun.last().is_some_and(|last| {
            (last.expanded, last.generated) == (now.expanded(), now.generated())
        })
    }
}
