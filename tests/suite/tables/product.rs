//! Tables over two coordinates, built through the public interface.

use deepen::explore::Exploration;
use deepen::heuristic::cache::Identity;
use deepen::heuristic::product::{Action, Coordinate, Pairs, Product, ProductTable};
use deepen::puzzle::Rng;
use deepen::setup::Setup;
use deepen::{Error, Result};

/// One move turns every dial forwards, and the other turns it back. A mirror exchanges the two.
#[derive(Clone, Copy)]
struct Dial {
    marks: u64,
    symmetries: usize,
    hash: fn(u64) -> u64,
}

fn dial(marks: u64) -> Dial {
    Dial { marks, symmetries: 1, hash: |mark| Rng::new(mark).next_u64() }
}

impl Action for Dial {
    type State = u64;

    fn goal(&self) -> u64 {
        0
    }

    fn moves(&self) -> usize {
        2
    }

    fn apply(&self, mark: &u64, mv: usize) -> u64 {
        (mark + [1, self.marks - 1][mv]) % self.marks
    }

    fn key(&self, &mark: &u64, symmetry: usize) -> u64 {
        (self.hash)([mark, self.marks - mark][symmetry] % self.marks)
    }

    fn symmetries(&self) -> usize {
        self.symmetries
    }
}

fn product() -> Product {
    Product::new(Identity::new("dials", 0), vec![1, 0])
}

fn fetch(product: &Product, rows: Dial, columns: Dial) -> Result<ProductTable> {
    let setup = Setup::new();
    product
        .fetch(|| Ok([Coordinate::new(&rows, &setup)?, Coordinate::new(&columns, &setup)?]), &setup)
}

#[test]
fn a_pair_of_dials_is_as_far_as_the_shorter_way_round() {
    let (rows, columns) = (dial(11), dial(7));
    let mirrored = product().with_symmetries(vec![vec![0, 1], vec![1, 0]]);
    for (bits, greatest) in [(4, 15), (8, 255)] {
        for (product, symmetries) in [(product(), 1), (mirrored.clone(), 2)] {
            let table =
                fetch(&product.with_bits(bits), Dial { symmetries, ..rows }, columns).unwrap();
            for turns in 0..77 {
                let keys = [rows.key(&(turns % 11), 0), columns.key(&(turns % 7), 0)];
                assert_eq!(u64::from(table.distance(keys)), turns.min(77 - turns).min(greatest));
            }
        }
    }
}

#[test]
fn pairs_count_only_the_states_that_moves_reach() {
    let setup = Setup::new();
    let coordinates = [6, 4].map(|marks| Coordinate::new(&dial(marks), &setup).unwrap());
    let (pairs, mut counts) =
        (Pairs::new("dials".into(), coordinates, &setup).unwrap(), Vec::new());
    let counted = Exploration::new(&setup).patterns(&pairs, |layer| {
        counts.push(layer.states());
        Ok(())
    });
    counted.unwrap();
    // Both dials are back after twelve turns.
    assert_eq!(counts, [1, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn a_wrong_description_is_refused_with_the_cause() {
    let with_inverses = |inverses| Product::new(Identity::new("dials", 0), inverses);
    for (product, rows, cause) in [
        (product().with_bits(5), dial(5), "4 or 8 bits"),
        (with_inverses(vec![1, 2]), dial(5), "inverse of its inverse"),
        (with_inverses(vec![0]), dial(5), "as many moves"),
        (product().with_symmetries(vec![vec![0]]), dial(5), "an image for each move"),
        (product(), Dial { symmetries: 2, ..dial(5) }, "the table's symmetries"),
        (product(), Dial { symmetries: 129, ..dial(5) }, "1 to 128 symmetries"),
        (product(), Dial { hash: |mark| mark, ..dial(1000) }, "must look random"),
    ] {
        let error = fetch(&product, rows, dial(3)).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(cause)), "{error}");
    }
}
