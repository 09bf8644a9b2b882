//! Seeded files in every accepted form read like clean ones, and a slip that would mislead is an error.

use deepen::catalog::{Catalog, Solver};
use deepen::notation::Options;
use deepen::puzzle::Rng;
use itertools::Itertools;

use super::{open, read_by};

/// The words of each line, and whether the line holds values.
type Lines = Vec<(Vec<String>, bool)>;

struct File {
    lines: Lines,
    separator: &'static str,
    /// Whether each line's first word is a number, and no value.
    is_numbered: bool,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

/// `instances` of the puzzle `name`, in a form drawn from those that `docs/input.md` lists.
fn write(name: &str, instances: &[String], rng: &mut Rng) -> File {
    let (is_tiles, size) = (name.starts_with("tiles"), words(&instances[0]).len());
    let has_count = name != "rotation" && !["pancake", "hanoi"].contains(&name);
    let can_wrap = !name.starts_with("pancake") && !name.starts_with("hanoi");
    let mut separator = pick(rng, &[" ", "  ", ",", ", ", ";", "\t"]);
    let blank = pick(rng, &["0", "x", "_", "b", ".", "-1", &size.to_string()]).to_owned();
    let (form, mut lines) = (rng.below(7), Lines::new());
    if rng.below(4) == 0 {
        lines.push((words("My collected puzzles"), false));
    }
    match form {
        1 | 2 if has_count => lines.push((vec![instances.len().to_string()], false)),
        4 => {
            separator = pick(rng, &[",", ";", "\t"]);
            lines.push((words(&format!(" {}", (0..size).join(" "))), false));
        }
        _ => {}
    }
    let width = if can_wrap && form <= 3 { pick(rng, &[size, size.isqrt()]) } else { size };
    for (index, instance) in instances.iter().enumerate() {
        let mut values = words(instance);
        if is_tiles {
            values.iter_mut().filter(|tile| *tile == "0").for_each(|tile| tile.clone_from(&blank));
        }
        match form {
            2 | 3 if is_tiles => lines.push((vec![size.isqrt().to_string()], false)),
            4 => values.insert(0, index.to_string()),
            5 => values.insert(0, format!("{}{}", index + 1, pick(rng, &[":", "."]))),
            _ => {}
        }
        let width = if form >= 4 { values.len() } else { width };
        lines.extend(values.chunks(width).map(|row| (row.to_vec(), true)));
        if rng.below(3) == 0 {
            lines.push((words(pick(rng, &["", "# a note"])), false));
        }
    }
    File { lines, separator, is_numbered: matches!(form, 4 | 5) }
}

impl File {
    fn bytes(&self, rng: &mut Rng) -> Vec<u8> {
        let end = pick(rng, &["\n", "\r\n", "\r"]);
        let text = self.lines.iter().map(|(words, _)| words.join(self.separator)).join(end);
        let text = text + pick(rng, &["", end]);
        let marked = format!("\u{feff}{text}");
        match rng.below(4) {
            1 => marked.into_bytes(),
            0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into_bytes(),
        }
    }

    /// Spoils one value. False if the file might still be valid, and so mean something else.
    fn slip(&mut self, name: &str, rng: &mut Rng) -> bool {
        let rows = self.lines.iter().positions(|(_, has_values)| *has_values).collect_vec();
        let (line, first) = (pick(rng, &rows), usize::from(self.is_numbered));
        let row = &mut self.lines[line].0;
        let at = first + rng.below(row.len() - first);
        let (has_size, is_permutation) =
            (!["pancake", "hanoi"].contains(&name), name.starts_with(['t', 'p']));
        match rng.below(7) {
            0 => row[at] = pick(rng, &["Q", "l", "77", "1.5", "#N/A", "?"]).into(),
            1 if has_size => drop(row.remove(at)),
            2 if has_size || is_permutation => row.insert(at, row[at].clone()),
            3 if is_permutation && at > first => row[at] = String::from(&row[at - 1]),
            4 if at > first && at + 1 < row.len() && !self.separator.starts_with(' ') => {
                row[at].clear();
            }
            5 if has_size && rows.len() > 3 && row.len() < 6 && !name.contains(' ') => {
                self.lines.remove(line);
            }
            6 if is_permutation && row[at] != "1" => row[at] = "1".into(),
            _ => return false,
        }
        true
    }
}

fn puzzles() -> Vec<(&'static str, Solver, Solver)> {
    let rules = || Catalog::builtin().open("samples/cube2.psvn", &Options::new()).unwrap();
    let built_in = [
        ("rotation", "rotation"),
        ("tiles", "tiles 3x3"),
        ("tiles", "tiles 4x4"),
        ("tiles", "tiles 5x5"),
        ("tiles 3x3", "tiles 3x3"),
        ("pancake", "pancake 7"),
        ("pancake 12", "pancake 12"),
        ("hanoi", "hanoi 6"),
        ("hanoi 6", "hanoi 6"),
    ];
    let opened = built_in.map(|(reader, maker)| (reader, open(reader), open(maker)));
    opened.into_iter().chain([("rules", rules(), rules())]).collect()
}

#[test]
fn every_form_reads_clean_and_no_slip_misleads_in_silence() {
    let (mut slips, mut refused) = (0, 0);
    for (name, solver, maker) in puzzles() {
        let pool =
            (0..40).map(|index| maker.generate(1, index, None).unwrap().text()).collect_vec();
        for seed in 0..1500 {
            let rng = &mut Rng::new(seed);
            let clean =
                (0..=rng.below(9)).map(|_| pool[rng.below(pool.len())].clone()).collect_vec();
            let mut file = write(name, &clean, rng);
            let check = |file: &File, rng: &mut Rng| {
                let bytes = file.bytes(rng);
                let shown = format!("{name}, seed {seed}: {:?}", String::from_utf8_lossy(&bytes));
                let reading = read_by(&solver, &bytes);
                (reading, shown)
            };
            let (reading, shown) = check(&file, rng);
            assert!(reading.instances == clean && reading.error.is_none(), "{shown}\n{reading:#?}");
            let is_expected = |it: &String| it.contains("as a title") || it.contains("is an index");
            assert!(reading.warnings.iter().all(is_expected), "{shown}\n{reading:#?}");
            if file.slip(name, rng) {
                let (reading, shown) = check(&file, rng);
                let is_told = reading.error.is_some();
                assert!(is_told || reading.instances == clean, "{shown}\n{reading:#?}");
                (slips, refused) = (slips + 1, refused + usize::from(reading.error.is_some()));
            }
        }
    }
    assert!(slips > 5000 && refused > slips * 9 / 10, "{refused} of {slips}");
}
