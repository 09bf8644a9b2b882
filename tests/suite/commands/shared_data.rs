//! Judges' data and published instances.

use std::fs;
use std::path::{Path, PathBuf};

use deepen::catalog::Catalog;
use deepen::notation::{Options, Reader};

use crate::support::{Deepen, shared_data};

fn files(folder: &Path) -> Vec<PathBuf> {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty(), "{}", folder.display());
    files
}

#[test]
#[ignore = "needs ../shared/data"]
fn rotation_answers_are_the_judges_byte_for_byte() {
    let folder = shared_data("rotation");
    let deepen = Deepen::new();
    for input in files(&folder).iter().filter(|file| file.extension() == Some("in".as_ref())) {
        let expected = fs::read_to_string(input.with_extension("out")).unwrap();
        assert!(
            deepen.run_on("solve rotation", input).success() == expected,
            "{}",
            input.display()
        );
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn boards_as_people_save_them_read_like_clean_ones() {
    let folder = shared_data("rotation");
    let (deepen, expected) =
        (Deepen::new(), fs::read_to_string(folder.join("statement.out")).unwrap());
    for file in files(&folder.join("accepted")) {
        let piped = deepen.run("solve rotation", fs::read(&file).unwrap());
        for run in [deepen.run_on("solve rotation", &file), piped] {
            assert_eq!((run.code, &run.out), (Some(0), &expected), "{}", file.display());
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn bad_boards_are_refused_at_the_line_in_the_name_of_their_file() {
    let folder = shared_data("rotation/refused");
    for file in files(&folder) {
        let name = file.to_str().unwrap();
        let line = name.rsplit_once(".line").unwrap().1.trim_end_matches(".txt");
        let run = Deepen::new().run_on("solve rotation", &file);
        assert_eq!(run.code, Some(2), "{name}");
        assert!(run.err.starts_with(&format!("error: {name}:{line}: found ")), "{}", run.err);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn korfs_boards_read_the_same_with_their_numbers() {
    let folder = shared_data("tiles");
    let solver = Catalog::builtin().open("tiles", &Options::new()).unwrap();
    let numbered = fs::File::open(folder.join("korf100-numbered.in")).unwrap();
    let mut reader = Reader::new(numbered, "numbered", solver.layout());
    let read = std::iter::from_fn(|| reader.read(|words| solver.read(words)).unwrap());
    let boards: String = read.map(|instance| instance.text() + "\n").collect();
    assert_eq!(boards, fs::read_to_string(folder.join("korf100.in")).unwrap());
}
