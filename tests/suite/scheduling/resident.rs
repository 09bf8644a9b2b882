//! The command line keeps to its memory limit with states that do not report their memory.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::{env, fs};

use itertools::Itertools;

use super::dial::Dial;
use crate::support::Run;

const LIMIT_MIB: u64 = 50;

/// Runs `command` in a process of its own, which is this test. Gives its output, and how many MiB it grew
/// by at most: the tests' own code is large.
fn measure(command: &str) -> (String, u64) {
    let name = "scheduling::resident::the_process_keeps_within_a_quarter_of_the_limit";
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", "--nocapture", name]).env("DIAL_COMMAND", command);
    let Run { out, err, .. } = child.output().unwrap().into();
    let peak = |status: &str| status.split_whitespace().next().unwrap().parse::<u64>().unwrap();
    let (before, after) = out.split("VmHWM:").skip(1).map(peak).collect_tuple().unwrap();
    (format!("{out}{err}"), (after - before) >> 10)
}

#[test]
fn the_process_keeps_within_a_quarter_of_the_limit() {
    if let Ok(command) = env::var("DIAL_COMMAND") {
        let catalog = || Dial { positions: Dial::HUGE, moves: 2, padding: 1000 }.catalog("astar");
        let line = format!("dial {command} --memory-limit {LIMIT_MIB}M");
        let print_status = || print!("{}", fs::read_to_string("/proc/self/status").unwrap());
        deepen::cli::run_with(catalog(), ["dial", "list"]);
        print_status();
        deepen::cli::run_with(catalog(), line.split(' '));
        return print_status();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    // The solvable instances need a fifth of the limit, and come after one that has filled it.
    let solvable = Dial::HUGE - 20_000;
    fs::write(&file, format!("7\n{solvable}\n9\n{solvable}\n")).unwrap();
    let file = file.path().display();
    for (command, stops, solutions) in [
        (format!("solve dial {file} --engine astar --threads 1"), 2, 2),
        (format!("solve dial {file} --engine bfs --threads 2"), 2, 2),
        (
            format!("trace dial {file} --instance 1 --engines astar --format jsonl --max-nodes 9"),
            1,
            0,
        ),
        ("explore dial".into(), 1, 0),
        ("check dial".into(), 1, 0),
    ] {
        let (output, peak) = measure(&command);
        assert!((LIMIT_MIB / 2..=LIMIT_MIB * 5 / 4).contains(&peak), "{command}: {peak} MiB");
        let count = |text| output.matches(text).count();
        assert_eq!((count("the memory limit"), count("5000: ")), (stops, solutions), "{command}");
    }
}
