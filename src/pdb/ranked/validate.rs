//! Testing an abstraction's ranking before a table is built on it.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::abstraction::Abstraction;
use crate::Cost;
use crate::puzzle::Rng;

/// The predecessors generated near the goals, and as many again on a walk away from them.
const EFFORT: usize = 200_000;

/// Describes a pattern that `rank` and `unrank` do not take back to itself, if one is found. Patterns near a goal
/// are tried first.
///
/// Patterns cannot be compared, so two count as the same if their predecessors have the same ranks.
pub(super) fn ranking_fault<A: Abstraction>(abstraction: &A) -> Option<String> {
    let mut validator = Validator { abstraction, generated: 0 };
    let fault = validator.near_goals().and_then(|()| validator.walk()).err()?;
    Some(format!("in the abstraction {:?}, {fault}", abstraction.key()))
}

struct Validator<'a, A> {
    abstraction: &'a A,
    generated: usize,
}

impl<A: Abstraction> Validator<'_, A> {
    fn near_goals(&mut self) -> Result<(), String> {
        let goals = self.abstraction.goals().into_iter().take(EFFORT / 100);
        let mut queue: VecDeque<_> = goals.map(|goal| (goal, 0)).collect();
        let mut expanded = HashSet::default();
        while self.generated < EFFORT
            && let Some((pattern, moves)) = queue.pop_front()
        {
            // A rank that was seen before is tested again: it may now be another pattern's.
            let predecessors = self.test(&pattern, moves)?;
            if expanded.insert(self.abstraction.rank(&pattern)) {
                queue.extend(predecessors.into_iter().map(|(before, _)| (before, moves + 1)));
            }
        }
        Ok(())
    }

    fn walk(&mut self) -> Result<(), String> {
        let (mut pattern, mut rng) = (self.abstraction.goals().into_iter().next(), Rng::new(0));
        let (mut moves, end) = (0, self.generated + self.generated.min(EFFORT));
        while self.generated < end
            && let Some(here) = pattern
        {
            let predecessors = self.test(&here, moves)?;
            let chosen = rng.below(predecessors.len());
            pattern = predecessors.into_iter().nth(chosen).map(|(before, _)| before);
            moves += 1;
        }
        Ok(())
    }

    /// Tests `pattern`, which is `moves` away from a goal, and returns its predecessors if it passes.
    fn test(
        &mut self,
        pattern: &A::Pattern,
        moves: u64,
    ) -> Result<Vec<(A::Pattern, Cost)>, String> {
        let (abstraction, size) = (self.abstraction, self.abstraction.size());
        let rank = abstraction.rank(pattern);
        let fault = |cause: String| match moves {
            0 => format!("a goal has the rank {rank}, but {cause}"),
            1 => format!("a pattern 1 move from a goal has the rank {rank}, but {cause}"),
            _ => format!("a pattern {moves} moves from a goal has the rank {rank}, but {cause}"),
        };
        if rank >= size {
            return Err(fault(format!("the size is {size}")));
        }
        let copy = abstraction.unrank(rank);
        let other = abstraction.rank(&copy);
        if other != rank {
            return Err(fault(format!("`unrank({rank})` gives a pattern of rank {other}")));
        }
        let predecessors = self.predecessors(pattern);
        if self.ranks(&predecessors) != self.ranks(&self.predecessors(&copy)) {
            return Err(fault(format!("so has a different one, which `unrank({rank})` gives")));
        }
        self.generated += 1 + predecessors.len();
        Ok(predecessors)
    }

    fn predecessors(&self, pattern: &A::Pattern) -> Vec<(A::Pattern, Cost)> {
        let mut predecessors = Vec::new();
        self.abstraction.predecessors(pattern, |before, cost| predecessors.push((before, cost)));
        predecessors
    }

    fn ranks(&self, patterns: &[(A::Pattern, Cost)]) -> HashSet<(usize, Cost)> {
        patterns.iter().map(|(pattern, cost)| (self.abstraction.rank(pattern), *cost)).collect()
    }
}
