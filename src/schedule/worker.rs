//! One thread's way to the scheduler.

use std::sync::Arc;

use super::job::Job;
use super::plan::{Built, Plan};
use super::run::{Run, Settings, Solved};
use super::scheduler::{Pass, Scheduler};
use super::select::Selection;
use super::workload::Workload;
use crate::limits::Core;
use crate::setup::Setup;
use crate::{Limits, Outcome, Result};

/// Solves instances one after another, all by one plan. Drop it, or let it [rest](Self::rest),
/// before waiting for anything else: another worker may need to be alone.
pub(crate) struct Worker<'a> {
    settings: Settings<'a>,
    pass: Option<Pass<'a>>,
    /// The tools of the last instance. While its puzzle has no better ones to come, the next
    /// instance of it takes them without touching anything that threads share.
    last: Option<(Arc<Workload>, Selection)>,
    _core: Option<Core<'a>>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        scheduler: &'a Scheduler,
        plan: &'a Plan,
        limits: &'a Limits,
        setup: &'a Setup,
    ) -> Self {
        let settings = Settings { plan, limits, setup, scheduler };
        Self { settings, pass: None, last: None, _core: None }
    }

    /// Counts as one of the limits' cores, which parallel engines then leave to it.
    #[cfg(feature = "cli")]
    pub(crate) fn occupying_a_core(self) -> Self {
        Self { _core: Some(self.settings.limits.cores().occupy()), ..self }
    }

    /// Gives up the right to run and the tools that it holds, until the next instance.
    pub(crate) fn rest(&mut self) {
        (self.last, self.pass) = (None, None);
    }

    /// The heuristic that the last instance was solved with. The worker then rests.
    pub(crate) fn take_heuristic(&mut self) -> Option<Built> {
        let heuristic = self.last.take().map(|(_, selection)| selection.tools.heuristic.1);
        self.rest();
        heuristic
    }

    /// Builds what the plan needs, and searches. A limit met in either is an outcome.
    pub(crate) fn solve(&mut self, job: &dyn Job) -> Result<Solved> {
        let (scheduler, workload) = (self.settings.scheduler, job.workload());
        if scheduler.is_wanted_alone() {
            self.rest();
        }
        self.pass.get_or_insert_with(|| scheduler.enter());
        let solitude = scheduler.solitude();
        let (own, settled) = match self.last.take() {
            Some((last, tools)) if Arc::ptr_eq(&last, workload) => {
                (last, Some(tools).filter(|tools| tools.review_after.is_none()))
            }
            _ => (Arc::clone(workload), None),
        };
        let is_first = settled.is_none() && workload.begin() && job.instances_in_sight() == 1;

        let named = self.settings.plan.engine.as_ref();
        let engine = named.map_or_else(|| job.preference().map(|auto| &auto.engine), Ok)?;
        let mut run = Run::new(job, self.settings, engine, settled);
        if job.is_unsolvable() {
            run.selection = None;
            return Ok(run.conclude(run.without_search(Outcome::Unsolvable)));
        }
        let mut found = run.search()?;
        if found.is_out_of_memory() {
            let had_company = solitude.is_none() || scheduler.solitude() != solitude;
            self.pass = None;
            let alone = scheduler.enter_alone();
            found = run.search_alone(found, had_company, is_first)?;
            self.pass = Some(alone.share());
        }
        let solved = run.conclude(found);
        self.last = run.selection.map(|selection| (own, selection));
        Ok(solved)
    }

    /// Builds the heuristic and the pruner that the plan names, and gives the time that each took.
    #[cfg(feature = "compare")]
    pub(crate) fn prepare(&mut self, job: &dyn Job) -> Result<[std::time::Duration; 2]> {
        self.pass.get_or_insert_with(|| self.settings.scheduler.enter());
        if job.is_unsolvable() {
            return Ok(Default::default());
        }
        let Settings { plan, setup, scheduler, .. } = self.settings;
        super::select::Selector::new(job, plan, setup, scheduler).prepare()
    }
}
