//! Booksort (POJ 3460), ready for its judge: sort a shelf by swapping neighbouring runs of books.
//!
//! `printf '2\n3\n2 3 1\n9\n9 8 7 6 5 4 3 2 1\n' | cargo run --release --example booksort`
//!
//! With arguments it is the whole command line, as in `booksort check booksort FILE`.

use std::process::ExitCode;

use deepen::catalog::{Catalog, Entry, Strategy};
use deepen::notation::{Layout, Misread, Notation, Options, Words};
use deepen::{Cost, Puzzle, Reason};

const MOST_BOOKS: usize = 15;

#[derive(PartialEq)]
struct Booksort {
    books: usize,
}

/// The books between 0 and the numbers above theirs, so that the ends need no special case.
type Shelf = [u8; MOST_BOOKS + 2];

impl Puzzle for Booksort {
    type State = Shelf;
    /// The places `[a, b, c]` at which the runs `a..b` and `b..c` are swapped.
    type Move = [u8; 3];

    fn moves(&self, _: &Shelf) -> impl IntoIterator<Item = [u8; 3]> {
        let end = self.books as u8 + 1;
        (1..end).flat_map(move |a| {
            (a + 1..end).flat_map(move |b| (b + 1..=end).map(move |c| [a, b, c]))
        })
    }

    fn apply(&self, row: &Shelf, places: [u8; 3]) -> Shelf {
        let (mut row, [a, b, c]) = (*row, places.map(usize::from));
        row[a..c].rotate_left(b - a);
        row
    }

    fn is_goal(&self, row: &Shelf) -> bool {
        breaks(row) == 0
    }

    /// A swap gives three books a new neighbour.
    fn heuristic(&self, row: &Shelf) -> Cost {
        breaks(row).div_ceil(3).into()
    }
}

/// The books that the next one does not follow.
fn breaks(row: &Shelf) -> u8 {
    row.array_windows().map(|[book, next]| u8::from(book + 1 != *next)).sum()
}

impl Notation for Booksort {
    fn layout(&self, _: &Options) -> Layout {
        let shelves = Layout::prefixed(1..=MOST_BOOKS).counted();
        shelves.numbers(1..=MOST_BOOKS as u64).nouns("book", "case")
    }

    fn read(&self, words: &Words) -> Result<(Self, Shelf), Misread> {
        let (books, mut row) = (words.len(), std::array::from_fn(|place| place as u8));
        for (place, book) in (1..).zip(words.numbers()) {
            row[place] = book?;
        }
        match (1..=books as u8).find(|book| !row[1..=books].contains(book)) {
            Some(book) => Err(Misread::new(format!("found no book {book}"))),
            None => Ok((Self { books }, row)),
        }
    }

    fn write(&self, row: &Shelf) -> String {
        let books: Vec<_> = row[1..=self.books].iter().map(u8::to_string).collect();
        format!("{}\n{}", self.books, books.join(" "))
    }

    fn write_solution(&self, _: &Shelf, _: &[[u8; 3]], cost: Cost, out: &mut String) {
        out.extend([&cost.to_string(), "\n"]);
    }

    fn stopped_text(&self, _: &Shelf, _: Reason, lower_bound: Cost) -> Option<String> {
        (lower_bound >= 5).then(|| "5 or more\n".to_owned())
    }
}

fn main() -> ExitCode {
    let entry = Entry::new("booksort", |_| Ok(Booksort { books: MOST_BOOKS }))
        .prefer(|_| Strategy::new().with_engine("ida"));
    let catalog = Catalog::new().with(entry);
    if std::env::args_os().len() > 1 {
        return deepen::cli::run(catalog);
    }
    match deepen::cli::run_with(catalog, ["booksort", "solve", "booksort", "--depth-limit=4"]) {
        // To the judge, a search that the limit stopped is an answer like any other.
        stopped if stopped == ExitCode::from(3) => ExitCode::SUCCESS,
        code => code,
    }
}
