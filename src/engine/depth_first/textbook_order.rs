//! The nodes of a batched depth-first search, for a trace, in the order of the plain recursion.
//!
//! A batch runs ahead of that order. So its nodes wait here until all to their left are done, and those to the right
//! of a solution are dropped, as they are from the counts.

use std::ops::Range;

use crate::engine::kernel::{Link, TreeKernel};
use crate::search::{Cut, Frontier, Tracer};

pub(super) struct TextbookOrder<'a, M: Copy> {
    tracer: &'a dyn Tracer<M>,
    nodes: Vec<Node<M>>,
    /// The node in each of the kernel's slots, unless the trace will be full before it comes to that.
    in_slot: Vec<Option<usize>>,
    /// For each node on the path that the trace has come to: its children that are yet to be told.
    untold: Vec<Range<usize>>,
    /// The node that was told last, if it is within the bound, and the trace has yet to hear of its expansion.
    due: Option<usize>,
}

#[derive(Clone)]
struct Node<M> {
    mv: Option<M>,
    is_within: bool,
    children: Option<Range<usize>>,
}

impl<'a, M: Copy> TextbookOrder<'a, M> {
    /// Begins an iteration from slot 0, unless there is no `tracer` that takes nodes.
    #[inline]
    pub(crate) fn begin(tracer: Option<&'a dyn Tracer<M>>) -> Option<Box<Self>> {
        let tracer = tracer.filter(|tracer| !tracer.is_full())?;
        tracer.start(Frontier::Path);
        let nodes = vec![Node { mv: None, is_within: true, children: None }];
        Some(Box::new(Self {
            tracer,
            nodes,
            in_slot: vec![Some(0)],
            untold: Vec::new(),
            due: Some(0),
        }))
    }

    /// Notes that the nodes in the slots of `batch` are expanded, and have left the children that are `kept`.
    #[cold]
    pub(crate) fn record(
        &mut self,
        kernel: &dyn TreeKernel<M>,
        [batch, mut kept]: [Range<usize>; 2],
        is_within: &dyn Fn(&Link<M>) -> bool,
    ) where
        M: Eq,
    {
        if self.tracer.is_full() {
            return;
        }
        // One more child than the trace has room for tells it that it is full.
        let room = self.tracer.room();
        self.in_slot.truncate(kept.start);
        for (parent, slot) in batch.enumerate() {
            let Some(&Some(expanded)) = self.in_slot.get(slot) else { break };
            let first = self.nodes.len();
            kernel.moves(slot, &mut |mv| {
                let next = (!kept.is_empty()).then(|| kernel.link(kept.start));
                let link = next.filter(|link| (link.parent, link.last_move) == (parent, Some(mv)));
                if link.is_some() {
                    self.in_slot.resize(kept.start, None);
                    self.in_slot.push(Some(self.nodes.len()));
                    kept.start += 1;
                }
                let is_within = link.is_some_and(|link| is_within(&link));
                self.nodes.push(Node { mv: Some(mv), is_within, children: None });
                self.nodes.len() - first <= room
            });
            self.nodes[expanded].children = Some(first..self.nodes.len());
        }
        self.tell();
    }

    /// Ends at the goal, which is the node that is due.
    pub(super) fn end_at_goal(mut self) {
        self.untold.clear();
    }

    /// Tells the trace of all nodes up to the first that is within the bound, and not expanded.
    fn tell(&mut self) {
        loop {
            if let Some(due) = self.due {
                let Some(children) = self.nodes[due].children.clone() else { return };
                self.tracer.visit(None);
                self.untold.push(children);
                self.due = None;
            }
            let Some(children) = self.untold.last_mut() else { return };
            let Some((child, Node { mv: Some(mv), is_within, .. })) =
                children.next().map(|it| (it, &self.nodes[it]))
            else {
                self.untold.pop();
                continue;
            };
            self.tracer.generate(self.untold.len() - 1, *mv, (!is_within).then_some(Cut::Bound));
            self.due = is_within.then_some(child);
        }
    }
}

/// A search that ends early has counted the work that it did ahead, so the trace gets that too.
impl<M: Copy> Drop for TextbookOrder<'_, M> {
    fn drop(&mut self) {
        while self.due.take().is_some() {
            self.tell();
        }
    }
}
