//! Packed and compact tables, symmetries, partitions, and building ahead.

use deepen::catalog::builtin;
use deepen::check::{Checker, Kind, Scope};
use deepen::heuristic::{
    Abstraction, Classes, CompactDatabase, Images, PackedTable, PatternDatabase,
};
use deepen::notation::Options;
use deepen::puzzle::{Reversible, Symmetries};
use deepen::puzzles::psvn::PermutationDatabase;
use deepen::puzzles::tiles::{Goal, Partition, Partitions, Slopes, Tiles};
use deepen::setup::Setup;
use deepen::{Cost, Heuristic, Puzzle, Result};

/// Three values on a ring, which turns both ways.
struct Wheel;

impl Puzzle for Wheel {
    type State = [u8; 3];
    type Move = usize;

    fn moves(&self, _: &[u8; 3]) -> impl IntoIterator<Item = usize> {
        1..3
    }

    fn apply(&self, ring: &[u8; 3], turn: usize) -> [u8; 3] {
        std::array::from_fn(|place| ring[(place + turn) % 3])
    }

    fn is_goal(&self, ring: &[u8; 3]) -> bool {
        *ring == [0, 1, 2]
    }

    fn cache_key(&self) -> Option<String> {
        Some("wheel".into())
    }
}

impl Reversible for Wheel {
    fn goals(&self) -> impl IntoIterator<Item = [u8; 3]> {
        [[0, 1, 2]]
    }

    fn predecessors(&self, ring: &[u8; 3]) -> impl IntoIterator<Item = ([u8; 3], usize)> {
        (1..3).map(|turn| (self.apply(ring, 3 - turn), turn))
    }
}

impl Symmetries for Wheel {
    fn symmetries(&self) -> usize {
        2
    }

    fn image(&self, &[a, b, c]: &[u8; 3], symmetry: usize) -> [u8; 3] {
        [[a, b, c], [2 - c, 2 - b, 2 - a]][symmetry]
    }

    fn move_image(&self, _: &[u8; 3], turn: usize, symmetry: usize) -> usize {
        [turn, 3 - turn][symmetry]
    }
}

/// The value on the first place.
impl Abstraction for Wheel {
    type Pattern = usize;

    fn key(&self) -> String {
        "wheel".into()
    }

    fn size(&self) -> usize {
        3
    }

    fn rank(&self, &first: &usize) -> usize {
        first
    }

    fn unrank(&self, rank: usize) -> usize {
        rank
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [0]
    }

    fn predecessors(&self, &first: &usize, mut visit: impl FnMut(usize, Cost)) {
        (1..3).for_each(|turn| visit((first + turn) % 3, 1));
    }
}

#[test]
fn tables_of_a_users_puzzle() -> Result<()> {
    let (setup, turned) = (Setup::new(), [1, 2, 0]);
    let classes =
        Classes::new(Wheel, 1, 2, |&first: &usize, symmetry| [first, (3 - first) % 3][symmetry])?;
    let table: PackedTable<2> = PackedTable::build(&classes, &setup)?;
    table.prefetch(1);
    assert_eq!((table.entries(), table.bytes(), table.distance(1)), (2, 1, 1));
    let packed = PatternDatabase::packed(table, |ring: &[u8; 3]| classes.rank(&ring[0].into()));
    assert_eq!(packed.estimate(&Wheel, &turned).0, 1);

    let compact = CompactDatabase::build(&Wheel, "first", |ring: &[u8; 3]| ring[0], &setup)?;
    assert!(compact.bytes() > 0);
    assert_eq!(Images::new(&Wheel, compact, [0, 1])?.estimate(&Wheel, &turned).0, 1);
    let by_class =
        CompactDatabase::build_by_class(&Wheel, "all", |ring: &[u8; 3]| *ring, [1], &setup)?;
    assert_eq!(by_class.estimate(&Wheel, &turned).0, 1);
    let ranked =
        PermutationDatabase::build(&Wheel, |ring: &[u8; 3]| ring.map(|it| it.min(1)), &setup)?;
    assert_eq!(ranked.estimate(&Wheel, &turned).0, 1);

    let verdict = Checker::new(&Wheel).reversible().symmetric().run(&Scope::new(), &setup)?;
    assert!(verdict.findings().iter().all(|finding| finding.kind() != Kind::Symmetry));
    Ok(())
}

#[test]
fn partitions_of_tiles() -> Result<()> {
    let (setup, puzzle) = (Setup::new(), Tiles::new(2, 3, Goal::BlankFirst)?);
    let (board, rows) =
        (puzzle.board(&[1, 2, 0, 3, 4, 5])?, Partition::of_sizes(&puzzle, &[2, 3])?);
    assert_eq!(Partition::several(&puzzle, &[2, 3])?[0].groups(), rows.groups());
    let partitions = [Partition::new(&puzzle, [[1, 2], [4, 5]])?, rows];
    assert_eq!(Partitions::build(&puzzle, &partitions, &setup)?.estimate(&puzzle, &board).0, 2);
    assert_eq!(Slopes::build(&puzzle, &partitions[1], &setup)?.estimate(&puzzle, &board).0, 2);

    let entry = builtin::tiles().symmetric().for_auto(|_| vec!["pdb:1-4".into()]);
    let solver = entry.open(&Options::new().with_size("2x3"))?;
    assert_eq!(solver.build_tables("auto", &setup)?, "pdb:1-4");
    assert_eq!(solver.parse("1 2 0 3 4 5")?.build_tables("slopes:5", &setup)?, "slopes:5");
    Ok(())
}
