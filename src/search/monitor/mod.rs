//! Counting, and enforcing limits.

mod batches;
mod long_expansions;
mod polling;
mod team;

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

pub(crate) use long_expansions::{MOVES_BETWEEN_CHECKS, is_check_due, may_be_many};

use super::context::{Context, TieBreak};
use super::count::{Count, SharedCount};
use super::history::History;
use super::observer::{Event, Iteration};
use super::report::{Outcome, Solution, Statistics};
use crate::limits::{self, Budget, Cores, Limits, Usage};
use crate::setup::Setup;
use crate::{Cost, Error, Reason, Result};

/// Without a time limit, this many nodes come before the first check.
const FIRST_STRIDE: u64 = 128;

/// Counts an engine's work and enforces the limits. See [`Engine`](crate::Engine) for an example.
pub struct Monitor<'a> {
    context: Context<'a>,
    count: Count,
    /// The part of the count that may yet be [taken back](Self::take_back).
    ahead: Count,
    /// The count at which the tie-break pass began.
    main_pass: Option<Count>,
    /// The time used up to the last pause. `running_since` is when the search resumed.
    time: Duration,
    running_since: Option<Instant>,
    /// The [sum](Count::sum) at which the next pause or check of the limits is due. `next_check` is for the limits
    /// alone.
    next_poll: u64,
    next_check: u64,
    /// The nodes between checks.
    stride: u64,
    last_check: Duration,
    /// The search pauses when its expanded or generated count reaches the value here.
    pause_at: Count,
    lower_bound: Cost,
    upper_bound: Cost,
    /// Whether an anytime search holds a solution within the target cost.
    has_met_target: bool,
    /// Present if the search is an anytime one.
    history: Option<Box<History>>,
    /// Present while the search is stepped. Each event pauses it.
    events: Option<VecDeque<Event>>,
    usage: Usage,
    /// The peak memory of earlier searches, or of all threads of this search together.
    peak_bytes: usize,
    /// In a parallel search: the shared count, and this thread's count when the two were last synchronised.
    team: Option<(&'a SharedCount, Count)>,
}

impl<'a> Monitor<'a> {
    /// A monitor whose clock has yet to [start](Self::start_clock).
    #[inline]
    pub(crate) fn new(context: Context<'a>) -> Self {
        let Context { limits, earlier, pause_after, .. } = context;
        let count = earlier.count();
        // One node may take arbitrarily long, so under a time limit the stride starts at 0 and grows.
        let is_urgent = limits.time().is_some() || limits.cancel().is_cancelled();
        let mut monitor = Self {
            context,
            count,
            ahead: Count::default(),
            main_pass: None,
            time: earlier.time,
            running_since: None,
            next_poll: 0,
            next_check: 0,
            stride: if is_urgent { 0 } else { FIRST_STRIDE },
            last_check: earlier.time,
            pause_at: Count {
                generated: count.generated.saturating_add(pause_after),
                ..Count::MAX
            },
            lower_bound: 0,
            upper_bound: context.upper_bound.min(limits.upper_bound()),
            has_met_target: false,
            history: None,
            events: None,
            usage: Usage::default(),
            peak_bytes: earlier.peak_bytes,
            team: None,
        };
        monitor.schedule_check();
        monitor
    }

    /// Counts one expansion, which is about to begin.
    ///
    /// # Errors
    /// The limit that was reached (time, nodes, cost or cancellation), or [`Reason::Paused`].
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Reason> {
        self.poll()?;
        self.count.expanded += 1;
        Ok(())
    }

    /// Counts `successors` generated nodes.
    #[inline(always)]
    pub fn generate(&mut self, successors: u64) {
        self.count.generated += successors;
    }

    /// Asks to follow a path of `depth` moves.
    ///
    /// # Errors
    /// [`Reason::Depth`] if that is past the limit.
    #[inline]
    pub fn descend(&self, depth: usize) -> Result<(), Reason> {
        match self.limits().depth() {
            Some(limit) if depth > limit => Err(Reason::Depth),
            _ => Ok(()),
        }
    }

    /// Records that no solution costs less than `bound`. If that is above the [limit on cost](Limits::with_cost), the
    /// next [expansion](Self::expand) fails with [`Reason::Cost`].
    #[inline]
    pub fn raise_lower_bound(&mut self, bound: Cost) {
        if bound > self.lower_bound {
            self.lower_bound = bound;
            self.announce(Event::LowerBound(bound));
            if self.check_cost().is_err() {
                (self.next_check, self.next_poll) = (0, 0);
            }
        }
    }

    /// Fails if the lower bound is above the limit on cost.
    #[inline]
    pub(crate) fn check_cost(&self) -> Result<(), Reason> {
        match self.limits().cost() {
            Some(limit) if self.lower_bound > limit => Err(Reason::Cost),
            _ => Ok(()),
        }
    }

    /// Whether `solution` is within the limit on cost.
    #[inline]
    pub(super) fn allows<M>(&self, solution: &Solution<M>) -> bool {
        self.limits().cost().is_none_or(|limit| solution.cost() <= limit)
    }

    /// Tells the observer that an iteration begins, which is a row of a [trace](crate::trace).
    #[inline]
    pub fn begin_iteration(&mut self, iteration: Iteration) {
        if let Some(observer) = self.context.observer {
            observer.iteration_begun(iteration, &self.statistics());
        }
    }

    /// Records that the search holds a solution of this `cost`, its [best](super::Driver::best).
    /// An engine need not do so for the solution that it ends with.
    ///
    /// If an anytime search has met its [target](Limits::with_target_cost), the next [expansion](Self::expand) fails,
    /// and the search ends as solved.
    #[inline]
    pub fn found_solution(&mut self, cost: Cost) {
        if cost < self.upper_bound {
            self.upper_bound = cost;
            if let Some(mut history) = self.history.take() {
                history.record(cost, self.elapsed(), self.count.generated);
                self.history = Some(history);
                if self.limits().target_cost().is_some_and(|target| cost <= target) {
                    (self.has_met_target, self.next_check, self.next_poll) = (true, 0, 0);
                }
            }
            self.announce(Event::BetterSolution(cost));
        }
    }

    /// Asks for `bytes` more memory, before allocating it. All is returned when the search ends.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget lacks it.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Reason> {
        self.usage.grow(bytes, self.context.limits.memory())
    }

    /// Returns `bytes` of reserved memory, after freeing it.
    pub fn release(&mut self, bytes: usize) {
        self.usage.shrink(bytes, self.context.limits.memory());
    }

    /// Pushes `item`, asking for the memory first if `items` must grow.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget lacks it.
    #[inline(always)]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Reason> {
        limits::push(items, item, self)
    }

    /// A set-up for tables that only this search needs, such as those [towards its start](crate::Heuristic::estimates_from).
    /// It has one thread and no cache, and keeps to the search's limits on memory and time, and to its cancellation.
    pub fn setup(&self) -> Setup {
        let deadline = self.time_left().and_then(|left| Instant::now().checked_add(left));
        let cancel = self.limits().cancel().clone().with_deadline(deadline);
        Setup::for_one_search(self.limits()).with_cancel(cancel)
    }

    /// Counts all further work as part of the tie-break pass, which looks for the first answer.
    pub fn begin_tie_break(&mut self) {
        self.main_pass.get_or_insert(self.count);
    }

    /// The work so far.
    #[inline]
    pub fn statistics(&self) -> Statistics {
        self.statistics_at(self.count)
    }

    #[inline]
    fn statistics_at(&self, count: Count) -> Statistics {
        let main_pass = self.main_pass.unwrap_or(count);
        let tie_break = count - main_pass;
        Statistics {
            expanded: main_pass.expanded,
            generated: main_pass.generated,
            tie_break_expanded: tie_break.expanded,
            tie_break_generated: tie_break.generated,
            time: self.elapsed(),
            peak_bytes: self.peak_bytes.max(self.usage.peak()),
        }
    }

    /// The best lower bound recorded.
    pub fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    #[inline(always)]
    pub(crate) fn limits(&self) -> &'a Limits {
        self.context.limits
    }

    pub(crate) fn tie_break(&self) -> TieBreak {
        self.context.tie_break
    }

    /// The bytes now reserved.
    pub(crate) fn held(&self) -> usize {
        self.usage.bytes()
    }

    pub(super) fn keep_history(&mut self) {
        (self.history, self.context.reports_time) = (Some(Box::default()), true);
    }

    #[inline]
    pub(super) fn take_history(&mut self) -> Option<Box<History>> {
        self.history.take().map(|history| Box::new(history.with_lower_bound(self.lower_bound)))
    }

    /// Turns a search's `result` into its outcome. `best` supplies the best solution if the search was stopped.
    #[inline]
    pub(super) fn conclude<M>(
        &mut self,
        result: Result<Option<Solution<M>>>,
        best: &dyn Fn() -> Option<Solution<M>>,
    ) -> Result<Outcome<M>> {
        let mut outcome = match result {
            Ok(Some(solution)) if self.allows(&solution) => Outcome::Solved(solution),
            Ok(Some(dear)) if dear.suboptimality().is_none() => {
                Outcome::none_within(self.limits(), dear.cost())
            }
            // The engine ignored the limit on cost, and a cheaper solution may exist.
            Ok(Some(_)) => {
                let reason = self.check_cost().err().unwrap_or(Reason::GaveUp);
                Outcome::stopped(reason, self.lower_bound, None)
            }
            Ok(None) => Outcome::none_within(self.limits(), self.lower_bound),
            Err(Error::Stopped(reason)) => match best().filter(|best| self.allows(best)) {
                None if reason == Reason::Cost && self.limits().cost().is_some() => {
                    Outcome::none_within(self.limits(), self.lower_bound)
                }
                Some(best) if self.history.is_some() => {
                    Outcome::Solved(best.given(self.lower_bound))
                }
                best => Outcome::stopped(reason, self.lower_bound, best),
            },
            Err(error) => return Err(error),
        };
        if self.context.supervisor.is_none() {
            outcome.accept_optimum(self.limits(), self.context.tie_break == TieBreak::First);
        }
        if let Some(best) = outcome.best() {
            self.found_solution(best.cost());
        } else if let Outcome::Stopped { lower_bound, .. } = outcome {
            self.raise_lower_bound(lower_bound);
        }
        Ok(outcome)
    }

    #[inline]
    fn announce(&mut self, event: Event) {
        if self.context.observer.is_some() || self.events.is_some() {
            self.tell(event);
        }
    }

    #[cold]
    fn tell(&mut self, event: Event) {
        match (self.context.observer, event) {
            (Some(observer), Event::LowerBound(f)) => observer.lower_bound(f, &self.statistics()),
            (Some(observer), Event::BetterSolution(cost)) => {
                observer.better_solution(cost, &self.statistics());
            }
            _ => {}
        }
        if let Some(events) = &mut self.events {
            events.push_back(event);
            self.next_poll = 0;
        }
    }
}

impl Budget for Monitor<'_> {
    fn reserve(&mut self, bytes: usize) -> Result<(), Reason> {
        Monitor::reserve(self, bytes)
    }

    fn release(&mut self, bytes: usize) {
        Monitor::release(self, bytes);
    }

    fn check(&mut self) -> Result<(), Reason> {
        self.check_limits()
    }

    fn cores(&self) -> Cores {
        self.limits().cores().clone()
    }
}

impl fmt::Debug for Monitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("statistics", &self.statistics()).finish_non_exhaustive()
    }
}
