//! The program among others: typed input, signals, pipes, full disks and its own size.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use crate::support::{Deepen, Run};

/// This only turns a hang into a failure.
const DEADLINE: Duration = Duration::from_mins(1);

/// Far too hard for a blind search.
const HARD_TILES: &str = "15 5 10 0 12 6 4 9 1 8 13 7 11 3 14 2\n";

/// A running program whose input stays open.
struct Dialogue {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    _deepen: Deepen,
}

impl Dialogue {
    fn start(arguments: &str) -> Self {
        Self::start_after(":", arguments)
    }

    /// Starts the program from a shell that has run `preamble`.
    fn start_after(preamble: &str, arguments: &str) -> Self {
        // A child would inherit an ignored SIGINT, as in a background job, but not a handler.
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(|| {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
                .unwrap();
        });
        let deepen = Deepen::new();
        let script = format!("{preamble}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_deepen")]);
        shell.env("DEEPEN_CACHE", deepen.cache.path());
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        let mut printed = BufReader::new(output).lines();
        thread::spawn(move || printed.try_for_each(|line| sender.send(line.unwrap())));
        Self { child, input, lines, _deepen: deepen }
    }

    fn say(&mut self, text: &str) {
        self.input.write_all(text.as_bytes()).unwrap();
    }

    fn hear(&self) -> String {
        self.lines.recv_timeout(DEADLINE).unwrap()
    }

    fn interrupt(&self) {
        self.signal("INT");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The most memory that the process has held, in MiB.
    fn peak_memory(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        kibibytes.parse::<u64>().unwrap() >> 10
    }

    /// Waits for the program to end by itself. Gives the exit code and the lines not yet heard.
    fn end(mut self) -> (Option<i32>, Vec<String>) {
        let mut rest = Vec::new();
        loop {
            match self.lines.recv_timeout(DEADLINE) {
                Ok(line) => rest.push(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("the program did not end"),
            }
        }
        (self.child.wait().unwrap().code(), rest)
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_typed_board_is_answered_at_once_and_a_zero_ends_the_program() {
    let mut dialogue = Dialogue::start("solve rotation");
    for symbol in ["1", "2"] {
        dialogue.say(&format!("{}\n", symbol.repeat(24)));
        assert_eq!([dialogue.hear(), dialogue.hear()], ["No moves needed", symbol]);
    }
    dialogue.say("0\n");
    assert_eq!(dialogue.end(), (Some(0), vec![]));
}

#[test]
fn an_interrupt_ends_the_wait_for_input() {
    let mut dialogue = Dialogue::start("solve pancake");
    dialogue.say("2 1\n");
    assert_eq!(dialogue.hear(), "1: 2");
    dialogue.interrupt();
    assert_eq!(dialogue.end(), (Some(130), vec![]));
}

#[test]
fn an_interrupt_ends_a_search_or_the_building_of_a_table() {
    for heuristic in ["zero", "pdb"] {
        let mut dialogue =
            Dialogue::start(&format!("solve tiles --goal blank-first --heuristic {heuristic}"));
        // An answer shows that the program has its handler.
        dialogue.say("1 0 2 3 4 5 6 7 8\n");
        assert_eq!(dialogue.hear(), "1: L");
        dialogue.say(HARD_TILES);
        thread::sleep(Duration::from_millis(50));
        dialogue.interrupt();
        let (code, rest) = dialogue.end();
        assert_eq!(code, Some(130));
        assert!(rest.iter().all(|line| line.starts_with("stopped: cancelled")), "{rest:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let deepen = Deepen::new();
    for arguments in ["generate tiles --count 1000000000000", "solve pancake"] {
        let mut child = deepen.command(arguments).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        thread::spawn(move || while input.write_all(b"2 1\n").is_ok() {});
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        Run::from(child.wait_with_output().unwrap()).success();
    }
}

#[test]
fn a_full_disk_is_a_failure() {
    let commands =
        ["solve hanoi samples/hanoi.txt", "generate hanoi", "explore hanoi", "list", "-h"];
    for arguments in commands {
        let full = File::create("/dev/full").unwrap();
        let run = Run::from(Deepen::new().command(arguments).stdout(full).output().unwrap());
        assert_eq!(run.code, Some(1), "{arguments}");
        assert!(run.err.starts_with("error: standard output: No space left"), "{}", run.err);
    }
}

#[test]
fn memory_does_not_grow_with_the_input() {
    let mut dialogue = Dialogue::start("solve rotation --threads 2");
    let mut peak_after = |boards| {
        dialogue.say(&format!("{}\n", "1 ".repeat(24)).repeat(boards));
        (0..2 * boards).for_each(|_| drop(dialogue.hear()));
        dialogue.peak_memory()
    };
    let (early, late) = (peak_after(50_000), peak_after(400_000));
    assert!(late <= early + 4, "{early} MiB, then {late} MiB");
}

#[test]
fn the_memory_limit_holds_for_the_whole_process() {
    let mut dialogue = Dialogue::start(
        "solve tiles --goal blank-first --engine bfs --memory-limit 32M --threads 3",
    );
    dialogue.say(&HARD_TILES.repeat(3));
    for _ in 0..3 {
        assert!(dialogue.hear().starts_with("stopped: the memory limit"));
    }
    assert!(dialogue.peak_memory() < 32 + 16, "{} MiB", dialogue.peak_memory());
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let mut dialogue = Dialogue::start_after("trap '' INT", "solve pancake");
    for _ in 0..2 {
        dialogue.say("2 1\n");
        assert_eq!(dialogue.hear(), "1: 2");
        dialogue.interrupt();
        thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn tables_are_sized_for_the_address_space_that_the_process_may_have() {
    let mut dialogue =
        Dialogue::start_after("ulimit -v 200000", "solve hanoi --heuristic pdb --threads 2");
    dialogue.say(&format!("1 1 1{}\n", " 4".repeat(11)));
    assert!(dialogue.hear().starts_with("5: "));
}

#[test]
fn learning_the_pruning_of_wide_rules_keeps_to_the_memory_limit() {
    let swap = |at: usize| {
        ["X Y", "Y X"].map(|pair| "- ".repeat(at) + pair + &" -".repeat(254 - at)).join(" => ")
    };
    let (rules, sorted) = ((0..255).map(swap).join("\n"), (0..256).join(" "));
    let file = tempfile::Builder::new().suffix(".psvn").tempfile().unwrap();
    fs::write(&file, format!("256\n{}\n{rules}\nGOAL {sorted}\n", "256 ".repeat(256))).unwrap();
    let options = "--engine ida --heuristic zero --pruning learned --memory-limit 30M";
    let mut dialogue = Dialogue::start(&format!("solve {} {options}", file.path().display()));
    dialogue.say(&format!("{sorted}\n"));
    assert!(dialogue.hear().starts_with("stopped: the memory limit"));
    assert!(dialogue.peak_memory() < 30 + 20, "{} MiB", dialogue.peak_memory());
}

#[test]
fn sigterm_ends_an_anytime_search_with_its_best_solution() {
    let mut dialogue = Dialogue::start(
        "solve tiles --goal blank-first --engine anytime --heuristic manhattan 2>&1",
    );
    dialogue.say(&format!("0 {}\n", (1..25).rev().join(" ")));
    assert!(dialogue.hear().starts_with("instance 1: cost "));
    dialogue.signal("TERM");
    let (code, rest) = dialogue.end();
    assert_eq!(code, Some(143));
    assert!(rest.last().unwrap().ends_with("times the least cost"), "{rest:?}");
}

#[test]
fn ignoring_one_signal_leaves_the_other_handled() {
    for (ignored, handled, code) in [("TERM", "INT", 130), ("INT", "TERM", 143)] {
        let mut dialogue = Dialogue::start_after(&format!("trap '' {ignored}"), "solve pancake");
        for _ in 0..2 {
            dialogue.say("2 1\n");
            assert_eq!(dialogue.hear(), "1: 2");
            dialogue.signal(ignored);
            thread::sleep(Duration::from_millis(100));
        }
        dialogue.signal(handled);
        assert_eq!(dialogue.end(), (Some(code), vec![]));
    }
}

#[test]
fn sigterm_never_counts_against_a_run_of_a_comparison() {
    let folder = tempfile::tempdir().unwrap();
    let (runs, journal) = (folder.path().join("runs"), folder.path().join(".runs.lock"));
    let contenders = "--engines ida --heuristics zero --prunings builtin";
    for _ in 0..3 {
        let out = runs.display();
        let dialogue = Dialogue::start(&format!(
            "compare pancake --size 30 --count 1 {contenders} --time-limit 1h --out {out}"
        ));
        let is_running = || {
            thread::sleep(Duration::from_millis(10));
            fs::metadata(&journal).is_ok_and(|journal| journal.len() > 0)
        };
        assert!(std::iter::repeat_with(is_running).take(6000).any(|is_running| is_running));
        dialogue.signal("TERM");
        dialogue.signal("TERM");
        assert_eq!(dialogue.end().0, Some(143));
        assert_eq!((fs::read(&runs).unwrap().len(), journal.exists()), (0, false));
    }
}

#[test]
fn a_search_of_over_ten_seconds_says_so_once() {
    let mut dialogue = Dialogue::start("solve pancake --heuristic zero --threads 1 2>&1");
    dialogue.say("2 1\n");
    assert_eq!(dialogue.hear(), "1: 2");
    dialogue.say(&format!("{}\n", (1..=30).map(|place| place * 7 % 31).join(" ")));
    // The clock runs on while the process is stopped, and the processor is spared.
    thread::sleep(Duration::from_millis(300));
    dialogue.signal("STOP");
    thread::sleep(Duration::from_secs(10));
    dialogue.signal("CONT");
    let line = dialogue.hear();
    assert!(
        line.contains("instance 2 is still running after 10 s; the cost is at least "),
        "{line}"
    );
    assert!(line.contains("try --engine anytime"), "{line}");
    thread::sleep(Duration::from_millis(100));
    dialogue.interrupt();
    let (_, rest) = dialogue.end();
    assert!(!rest.iter().any(|line| line.contains("still running")), "{rest:?}");
}
