//! Choosing the next layer of a beam from the children of the last.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::ranking::Ranking;
use crate::engine::kernel::{BLOCK, ChildBlock, Member, Place};
use crate::{Result, hardware};

/// The table of seen states has this many places for each state of a layer, and at least so many.
const PLACES_A_STATE: usize = 4;
const FEWEST_PLACES: usize = 1 << 15;
const LOOKAHEAD: usize = 16;

/// A layer that is expanded.
#[derive(Clone, Copy)]
pub(super) struct Expanded<'a, M> {
    pub members: &'a [Member<M>],
    pub child_blocks: &'a [ChildBlock<M>],
}

impl<M: Copy> Expanded<'_, M> {
    #[inline(always)]
    fn child(self, place: Place) -> Member<M> {
        let (parent, mv) = self.child_blocks[place.block as usize].links[place.offset as usize];
        Member { place, parent, mv: Some(mv), hash: 0, parent_tag: 0 }
    }
}

/// The place of a member's parent in its layer.
#[inline(always)]
pub(super) fn parent_number<M>(member: &Member<M>) -> usize {
    member.place.block as usize * BLOCK + usize::from(member.parent)
}

#[derive(Default)]
pub(super) struct Selection {
    ranking: Ranking,
    /// A lossy hash table of recently chosen states. An entry holds a state's rank and half of its
    /// hash.
    seen: Vec<u64>,
}

impl Selection {
    /// How many states a beam of this `width` can remember.
    pub(crate) fn places(width: usize) -> usize {
        (width * PLACES_A_STATE).max(FEWEST_PLACES)
    }

    /// The memory that it takes for so many `children`, and a layer of this `width`.
    pub(crate) fn bytes(children: usize, width: usize) -> usize {
        (2 * children + Self::places(width.min(16 * children))) * size_of::<u64>()
    }

    /// Makes the best `width` children of `layer` the `next`, in the order of their parents, but none that was seen
    /// with as low a rank. Says whether others had to be left out.
    pub(super) fn choose<M: Copy>(
        &mut self,
        layer: Expanded<M>,
        width: usize,
        hash: &dyn Fn(&mut [Member<M>]) -> Result<()>,
        next: &mut Vec<Member<M>>,
    ) -> Result<bool> {
        self.ranking.begin(
            &layer.child_blocks.iter().map(|child_block| &child_block.ranks[..]).collect_vec(),
        )?;
        // It grows with the layers, so that a great width costs nothing in a small space.
        let places = Self::places(width.min(self.ranking.len()));
        if self.seen.len() <= places / 2 {
            self.seen = hardware::zeroed(Self::places(width).min(16 * places))?;
        }
        self.ranking.visit_best(width, |place| next.push(layer.child(place)));
        hash(next)?;
        self.keep_new(layer, next, width);

        let (mut others, mut is_full) = (Vec::new(), false);
        while let room @ 1.. = width - next.len() - others.len()
            && self.ranking.len() > 0
        {
            // Some of these will be duplicates too.
            let mut more = self
                .ranking
                .next_best(room + room / 2 + 64)
                .map(|place| layer.child(place))
                .collect_vec();
            hash(&mut more)?;
            is_full = self.keep_new(layer, &mut more, room);
            others.append(&mut more);
        }
        merge(next, others);
        Ok(is_full || self.ranking.len() > 0)
    }

    /// Keeps the first of `children` that are new, up to `room` of them. Says whether any were not looked at.
    #[expect(clippy::needless_bitwise_bool, reason = "a branch would be mispredicted")]
    fn keep_new<M: Copy>(
        &mut self,
        layer: Expanded<M>,
        children: &mut Vec<Member<M>>,
        room: usize,
    ) -> bool {
        let (seen, mut kept, mut done) = (&mut self.seen[..], 0, 0);
        let places = seen.len() as u64;
        let home = |child: &Member<M>| ((u64::from(child.hash as u32) * places) >> 32) as usize;
        while done < children.len() && kept < room {
            if let Some(later) = children.get(done + LOOKAHEAD) {
                hardware::prefetch(seen, home(later));
            }
            let child @ Member { place, hash, .. } = children[done];
            let rank = layer.child_blocks[place.block as usize].ranks[place.offset as usize];
            let key = u64::from(rank.max(0.0).to_bits()) << 32 | hash >> 32;
            let (known, parent) = (&mut seen[home(&child)], &layer.members[parent_number(&child)]);
            let is_new = ((*known as u32 != key as u32) | (key < *known))
                & (hash as u32 != parent.parent_tag);
            *known = select_unpredictable(is_new, key, *known);
            children[kept] = Member { parent_tag: parent.hash as u32, ..child };
            (kept, done) = (kept + usize::from(is_new), done + 1);
        }
        let is_full = done < children.len();
        children.truncate(kept);
        is_full
    }
}

/// Puts `others` among `members`, which are in the order of their places.
fn merge<M: Copy>(members: &mut Vec<Member<M>>, mut others: Vec<Member<M>>) {
    let order =
        |member: &Member<M>| u64::from(member.place.block) << 32 | u64::from(member.place.offset);
    others.sort_unstable_by_key(order);
    let mut unmoved = members.len();
    members.extend_from_slice(&others);
    for (before, other) in others.iter().enumerate().rev() {
        while unmoved > 0 && order(&members[unmoved - 1]) > order(other) {
            members[unmoved + before] = members[unmoved - 1];
            unmoved -= 1;
        }
        members[unmoved + before] = *other;
    }
}
