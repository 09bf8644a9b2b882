//! The program that `docs/tutorial.md` grows: Top-Spin, from three methods to a command line.
//!
//! `cargo run --release --example top-spin -- compare top-spin`

use deepen::Puzzle;

#[derive(PartialEq)]
struct TopSpin;

/// The token at each place, clockwise.
type Ring = [u8; 10];

const SORTED: Ring = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

impl Puzzle for TopSpin {
    type State = Ring;
    /// The first of the four places that are reversed.
    type Move = usize;

    fn moves(&self, _: &Ring) -> impl IntoIterator<Item = usize> {
        0..10
    }

    fn apply(&self, ring: &Ring, first: usize) -> Ring {
        let mut ring = *ring;
        ring.swap(first, (first + 3) % 10);
        ring.swap((first + 1) % 10, (first + 2) % 10);
        ring
    }

    fn is_goal(&self, ring: &Ring) -> bool {
        *ring == SORTED
    }

    fn heuristic(&self, ring: &Ring) -> deepen::Cost {
        gaps(ring).div_ceil(2)
    }

    fn is_redundant(&self, previous: usize, next: usize) -> bool {
        let commute = (4..=6).contains(&previous.abs_diff(next));
        next == previous || commute && next < previous
    }

    fn is_unsolvable(&self, ring: &Ring) -> bool {
        let inversions = |place| ring[..place].iter().filter(move |&&token| token > ring[place]);
        (0..10).flat_map(inversions).count() % 2 == 1
    }
}

/// The neighbours on the ring that are not neighbours in the goal.
fn gaps(ring: &Ring) -> deepen::Cost {
    let is_gap = |&place: &usize| !matches!(ring[place].abs_diff(ring[(place + 1) % 10]), 1 | 9);
    (0..10).filter(is_gap).count() as deepen::Cost
}

#[test]
fn two_turns_are_undone() -> deepen::Result<()> {
    use deepen::engine::Ida;
    use deepen::{Engine, Problem};

    let start = [3, 2, 5, 4, 0, 1, 6, 7, 8, 9];
    let report = Ida::new().search(&Problem::new(&TopSpin, start))?;
    assert_eq!(report.solution().unwrap().moves(), [2, 0]);
    Ok(())
}

#[test]
fn top_spin_is_sound() {
    deepen::check::assert_sound(&TopSpin, [SORTED]);
}

#[test]
fn unhalved_gaps_overestimate() -> deepen::Result<()> {
    use deepen::check::{Checker, Scope};
    use deepen::setup::Setup;

    let verdict = Checker::new(&TopSpin)
        .starts([SORTED])
        .heuristic("unhalved", |_puzzle, _setup| Ok(gaps))
        .run(&Scope::new().with_states(1000), &Setup::new())?;
    assert_eq!(
        verdict.findings()[0].to_string(),
        "mistake: heuristic unhalved overestimates: it gives 2, but this solution costs 1\n  \
         state: [3, 2, 1, 0, 4, 5, 6, 7, 8, 9]\n  \
         moves: 0"
    );
    Ok(())
}

use deepen::notation::{Layout, Misread, Notation, Options, Words};

impl Notation for TopSpin {
    fn layout(&self, _: &Options) -> Layout {
        Layout::values([10]).numbers(0..=9).nouns("token", "ring")
    }

    fn read(&self, words: &Words) -> Result<(Self, Ring), Misread> {
        let ring: Ring = words.to_array()?;
        match SORTED.iter().find(|token| !ring.contains(token)) {
            Some(token) => Err(Misread::new(format!("found no token {token}"))),
            None => Ok((TopSpin, ring)),
        }
    }

    fn write(&self, ring: &Ring) -> String {
        ring.map(|token| token.to_string()).join(" ")
    }
}

use deepen::puzzle::Reversible;

impl Reversible for TopSpin {
    fn goals(&self) -> impl IntoIterator<Item = Ring> {
        [SORTED]
    }

    fn predecessors(&self, ring: &Ring) -> impl IntoIterator<Item = (Ring, usize)> {
        (0..10).map(|first| (self.apply(ring, first), first))
    }
}

use deepen::catalog::{Catalog, Entry};

fn main() -> std::process::ExitCode {
    let entry = Entry::new("top-spin", |_options| Ok(TopSpin))
        .about("sort a ring of ten tokens by reversing four at a time")
        .heuristic("pdb", |puzzle, setup| CompactDatabase::build(puzzle, "low", low_tokens, setup))
        .reversible();
    deepen::cli::run(Catalog::new().with(entry))
}

use deepen::heuristic::CompactDatabase;

/// The ring with the tokens from 5 up made alike.
fn low_tokens(ring: &Ring) -> Ring {
    ring.map(|token| token.min(5))
}
