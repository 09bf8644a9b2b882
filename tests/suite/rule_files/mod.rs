//! Puzzles from `.psvn` rule files.

mod doubts;
mod meaning;
mod model;
mod pieces;
mod solving;
mod syntax;
mod texts;

use deepen::puzzles::psvn::{Psvn, RuleFile};

fn compile<const WIDTH: usize>(text: &str) -> Psvn<WIDTH> {
    let file =
        RuleFile::read(text.as_bytes(), "rules").unwrap_or_else(|e| panic!("{e} in\n{text}"));
    Psvn::new(file).unwrap()
}
