//! The builder for patterns that are known by their hashes: one distance at a time, on all cores.
//!
//! The distances lie in shards, each behind a lock. A thread gathers the patterns that it meets by
//! shard, and enters many under one lock.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Mutex;
use std::time::Duration;

use super::keyed::KeyedDistances;
use crate::limits::Reservation;
use crate::setup::Setup;
use crate::threads::{Pool, into_inner, lock};
use crate::{Cost, Reason, Result};

const SHARDS: usize = 32;
/// So many patterns are entered together, and so many states are queued and taken together.
const BATCH: usize = 128;
const CHUNK: usize = 1 << 10;
const PRICE_OF_A_MOVE: Duration = Duration::from_nanos(30);

/// States, each of which stands for its pattern.
pub(crate) trait HashedSpace: Sync {
    type State: Send;

    /// A key of [`KeyedDistances`], whose top bits are a hash.
    fn key(&self, state: &Self::State) -> u128;

    /// Calls `visit` with each state from which one move leads to `state`, and that move's cost, until
    /// it fails.
    fn predecessors(
        &self,
        state: &Self::State,
        visit: impl FnMut(Self::State, Cost) -> Result<(), Reason>,
    ) -> Result<(), Reason>;

    /// The memory that a queued state takes.
    fn bytes(&self, state: &Self::State) -> usize;
}

/// The states that wait at each distance, in chunks.
type Queue<State> = BTreeMap<u32, Vec<Chunk<State>>>;

struct Chunk<State> {
    states: Vec<State>,
    reservation: Reservation,
}

/// The distance of each pattern from which one of the `goals` can be reached.
pub(crate) fn build<S: HashedSpace>(
    space: &S,
    goals: impl IntoIterator<Item = S::State>,
    task: &str,
    setup: &Setup,
) -> Result<Vec<KeyedDistances>> {
    let shards = (0..SHARDS).map(|_| KeyedDistances::new(setup.memory()).map(Mutex::new));
    let (shards, queue) = (shards.collect::<Result<Vec<_>, _>>()?, Mutex::new(Queue::new()));
    let new_worker = || Worker::new(space, &shards, &queue, setup);
    let (mut worker, pool) = (new_worker(), Pool::new(setup.threads()));
    goals.into_iter().try_for_each(|goal| worker.reach(goal, 0))?;
    worker.flush()?;
    // Free moves queue more states at the same distance, which then has another turn.
    while let Some((distance, chunks)) = { lock(&queue).pop_first() } {
        let (count, chunks) = (chunks.len(), Mutex::new(chunks));
        if count < 4 {
            worker.expand_all(&chunks, distance)?;
        } else {
            pool.run(count, || Ok(new_worker().expand_all(&chunks, distance)?))?;
            let found = shards.iter().map(|shard| lock(shard).len() as u64).sum();
            setup.progress().advance(task, found, 0);
        }
    }
    drop(worker);
    Ok(shards.into_iter().map(into_inner).collect())
}

struct Worker<'a, S: HashedSpace> {
    space: &'a S,
    shards: &'a [Mutex<KeyedDistances>],
    queue: &'a Mutex<Queue<S::State>>,
    setup: &'a Setup,
    /// The states just made, with their distances. One that was written a byte at a time is slow to read
    /// whole, so they wait a little for their keys.
    made: Vec<(S::State, u32)>,
    /// For each shard, the states met, with their keys and distances.
    met: Vec<Vec<(S::State, u128, u32)>>,
    /// The states that are yet to be queued, by distance.
    lowered: BTreeMap<u32, Chunk<S::State>>,
}

impl<'a, S: HashedSpace> Worker<'a, S> {
    fn new(
        space: &'a S,
        shards: &'a [Mutex<KeyedDistances>],
        queue: &'a Mutex<Queue<S::State>>,
        setup: &'a Setup,
    ) -> Self {
        let met = shards.iter().map(|_| Vec::new()).collect();
        Self { space, shards, queue, setup, made: Vec::new(), met, lowered: BTreeMap::new() }
    }

    fn expand_all(
        &mut self,
        chunks: &Mutex<Vec<Chunk<S::State>>>,
        distance: u32,
    ) -> Result<(), Reason> {
        let space = self.space;
        // A state that was later reached more cheaply is expanded again, in vain. That spares the usual
        // case, of equal costs, a look-up for each.
        while let Some(chunk) = { lock(chunks).pop() } {
            for state in &chunk.states {
                space.predecessors(
                    state,
                    #[inline(always)]
                    |before, cost| {
                        self.reach(
                            before,
                            distance.saturating_add(u32::try_from(cost).unwrap_or(u32::MAX)),
                        )
                    },
                )?;
            }
        }
        self.flush()
    }

    #[inline(always)]
    fn reach(&mut self, state: S::State, distance: u32) -> Result<(), Reason> {
        self.made.push((state, distance));
        if self.made.len() < BATCH { Ok(()) } else { self.sort_by_shard() }
    }

    #[inline(never)]
    fn sort_by_shard(&mut self) -> Result<(), Reason> {
        for (state, distance) in self.made.drain(..) {
            let key = self.space.key(&state);
            self.met[(key >> 64) as usize % SHARDS].push((state, key, distance));
        }
        self.enter_shards(BATCH)
    }

    /// Enters the states of each shard that has at `least` so many.
    fn enter_shards(&mut self, least: usize) -> Result<(), Reason> {
        (0..SHARDS).try_for_each(|shard| {
            if self.met[shard].len() < least { Ok(()) } else { self.enter(shard) }
        })
    }

    #[inline(never)]
    fn enter(&mut self, shard: usize) -> Result<(), Reason> {
        let Self { space, setup, queue, .. } = *self;
        let (met, mut distances) = (&mut self.met[shard], lock(&self.shards[shard]));
        setup.count(PRICE_OF_A_MOVE * met.len() as u32)?;
        for &(_, key, _) in &*met {
            distances.prefetch(key);
        }
        for (state, key, distance) in met.drain(..) {
            if distances.lower(key, distance)? {
                let Chunk { states, reservation } = match self.lowered.entry(distance) {
                    Entry::Occupied(chunk) => chunk.into_mut(),
                    Entry::Vacant(place) => place.insert(Chunk {
                        states: Vec::new(),
                        reservation: setup.memory().reserve(0)?,
                    }),
                };
                if states.len() == states.capacity() {
                    states.reserve(1);
                    reservation.resize(states.capacity() * space.bytes(&state))?;
                }
                states.push(state);
                if states.len() == CHUNK {
                    lock(queue).entry(distance).or_default().extend(self.lowered.remove(&distance));
                }
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Reason> {
        self.sort_by_shard()?;
        self.enter_shards(1)?;
        let mut queue = lock(self.queue);
        for (distance, chunk) in std::mem::take(&mut self.lowered) {
            queue.entry(distance).or_default().push(chunk);
        }
        Ok(())
    }
}
