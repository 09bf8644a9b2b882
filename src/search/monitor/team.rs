//! Several threads on one search.

use super::Monitor;
use crate::limits::Usage;
use crate::search::context::Context;
use crate::search::count::SharedCount;

impl<'a> Monitor<'a> {
    /// A monitor for one thread. Only the leader talks to the observer.
    pub(crate) fn fork<'t>(&self, total: &'t SharedCount, leads: bool) -> Monitor<'t>
    where
        'a: 't,
    {
        let context = Context { observer: self.context.observer.filter(|_| leads), ..self.context };
        let (usage, team) = (Usage::default(), Some((total, self.count)));
        let mut monitor =
            Monitor { context, history: None, events: None, usage, peak_bytes: 0, team, ..*self };
        monitor.join_counts();
        monitor.schedule_check();
        monitor
    }

    /// Replaces this monitor's memory usage with `usage`, and returns the old one.
    pub(crate) fn swap_memory(&mut self, usage: Usage) -> Usage {
        self.peak_bytes = self.peak_bytes.max(self.usage.peak());
        std::mem::replace(&mut self.usage, usage)
    }

    /// Ends a forked monitor, and gives the most memory that its thread held.
    pub(crate) fn leave(mut self) -> usize {
        self.join_counts();
        self.peak_bytes.max(self.usage.peak())
    }

    /// Takes over the count of the forked monitors, whose threads held `bytes` together.
    pub(crate) fn join(&mut self, total: &SharedCount, bytes: usize) {
        self.count = total.total();
        self.peak_bytes = self.peak_bytes.max(self.usage.bytes() + bytes);
    }

    pub(super) fn join_counts(&mut self) {
        if let Some((total, joined)) = &mut self.team {
            self.count = total.add(self.count - *joined);
            *joined = self.count;
        }
    }

    #[inline]
    pub(super) fn share_of(&self, nodes: u64) -> u64 {
        if self.team.is_some() { nodes / self.limits().cores().total() as u64 } else { nodes }
    }
}
