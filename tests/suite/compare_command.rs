//! `deepen compare` and `deepen report` as processes: kills, full disks and the batch script.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use itertools::Itertools;
use serde_json::Value;

pub const DEEPEN: &str = env!("CARGO_BIN_EXE_deepen");
const SMALL: &str = "compare pancake --size 6 --count 6 --engines ida,astar --heuristics gap";

/// A folder to run in. Its `bin` is the whole `PATH`, so no real `sbatch` is within reach.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("PATH", self.path("bin"));
        command.env("DEEPEN_CACHE", self.path("cache"));
        command
    }

    pub fn deepen(&self, line: &str) -> Command {
        let mut command = self.command(DEEPEN);
        command.args(line.split(' '));
        command
    }

    /// Puts an `sbatch` on the `PATH` that runs `body`. A child writes it: a file that this process
    /// wrote may still be open in another test's child, and then cannot be executed.
    fn sbatch(&self, body: &str) {
        fs::create_dir_all(self.path("bin")).unwrap();
        let write = r#"printf '#!/bin/sh\n%s\n' "$0" >bin/sbatch"#;
        ends(0, self.command("/bin/sh").args(["-c", write, body]));
        fs::set_permissions(self.path("bin/sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The instance and contender of each run in a file.
    pub fn runs(&self, name: &str) -> Vec<String> {
        let key = |record: Value| format!("{} {}", record["instance"], record["contender"]);
        self.read(name).lines().map(|line| key(line.parse().unwrap())).collect()
    }
}

/// Runs `command`, checks its exit code, and returns its output and its errors.
#[track_caller]
pub fn ends(code: i32, command: &mut Command) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [output, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(code), "{errors}");
    (output, errors)
}

#[test]
fn no_option_is_needed_for_a_full_table() {
    let (table, errors) = ends(0, &mut Desk::new().deepen("compare rotation"));
    assert_eq!(table.matches(" 20/20 ").count(), 4 * 3, "{table}");
    assert_eq!(errors, "");
}

#[test]
fn breadth_first_search_on_uneven_costs_is_explained_and_left_out() {
    let desk = Desk::new();
    let rules = "1\n3\n0 => 1 COST 1\n1 => 2 COST 1\n0 => 2 COST 5\nGOAL 2\n";
    fs::write(desk.path("road.psvn"), rules).unwrap();
    fs::write(desk.path("start"), "0\n").unwrap();
    let line = "compare road.psvn start --engines astar,bfs --heuristics zero --out runs.jsonl";
    let (table, errors) = ends(0, &mut desk.deepen(line));
    assert!(table.contains("1 contender ") && errors.contains("equal cost"), "{errors}{table}");

    fs::write(desk.path("road.psvn"), rules.replace('5', "6")).unwrap();
    assert!(ends(2, &mut desk.deepen(line)).1.contains("differ in: rules"));
}

#[test]
fn a_killed_comparison_resumes_where_it_was() {
    let desk = Desk::new();
    let line = "compare tiles --count 100 --engines ida,astar --heuristics zero --prunings builtin \
                --node-limit 30000 --out runs.jsonl";
    let mut first = desk.deepen(line).stdout(Stdio::null()).spawn().unwrap();
    while desk.read("runs.jsonl").lines().count() < 5 && first.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let stored = desk.read("runs.jsonl");

    let (table, errors) = ends(0, &mut desk.deepen(line));
    assert!(errors.contains("resuming with") && table.contains("100 (nodes)"), "{errors}{table}");
    assert!(desk.read("runs.jsonl").starts_with(&stored[..stored.rfind('\n').unwrap()]));
    let runs = desk.runs("runs.jsonl");
    assert_eq!((runs.len(), runs.iter().all_unique()), (200, true));
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[test]
fn a_full_disk_is_an_error_that_leaves_whole_records_to_resume_from() {
    let desk = Desk::new();
    let limited = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {SMALL} --out runs.jsonl");
    let (table, errors) = ends(1, desk.command("/bin/sh").args(["-c", &limited, DEEPEN]));
    assert!(table.is_empty() && errors.contains("runs.jsonl: "), "{errors}");
    assert!((1..12).contains(&desk.runs("runs.jsonl").len()));

    ends(0, &mut desk.deepen(&format!("{SMALL} --out runs.jsonl")));
    let runs = desk.runs("runs.jsonl");
    assert_eq!((runs.len(), runs.iter().all_unique()), (12, true));
    if cfg!(target_os = "linux") {
        assert!(ends(1, &mut desk.deepen(&format!("{SMALL} --out /dev/full"))).1.contains("space"));
    }
}

#[test]
fn report_reads_what_solve_writes_and_fails_on_costs_that_disagree() {
    let desk = Desk::new();
    fs::write(desk.path("stacks"), "1 3 2\n").unwrap();
    let [ida, bfs] = ["ida", "bfs"].map(|engine| {
        ends(0, &mut desk.deepen(&format!("solve pancake stacks --format jsonl --engine {engine}")))
            .0
    });
    fs::write(desk.path("agree"), ida.clone() + &bfs).unwrap();
    fs::write(desk.path("differ"), ida + &bfs.replace(r#""cost":3"#, r#""cost":4"#)).unwrap();
    let input = fs::File::open(desk.path("agree")).unwrap();
    assert!(ends(0, desk.deepen("report -").stdin(input)).0.contains("2 contenders on 1 instance"));
    assert!(ends(0, &mut desk.deepen("report agree --plot solved")).0.starts_with("<svg "));
    assert!(ends(1, &mut desk.deepen("report differ")).1.contains("disagree on instance 1"));
}

#[test]
fn bad_usage_is_refused_before_any_run() {
    let desk = Desk::new();
    for (options, cause) in [
        ("--shard 0/2", "K from 1"),
        ("--shard 3/2", "K from 1"),
        ("--repeat 0", "--repeat"),
        ("--repeat 4000000000", "the limit is"),
        ("--baseline dia", "astar/gap, ida/gap"),
        ("--only dia", "astar/gap, ida/gap"),
        ("--without ida,astar", "every contender"),
        ("--engines ida,,bfs", "expected a name"),
        ("--wait", "--slurm"),
        ("--slurm 0", "--slurm"),
        ("stacks.txt", "cannot be used with"),
    ] {
        let (_, errors) = ends(2, &mut desk.deepen(&format!("{SMALL} --out runs {options}")));
        assert!(errors.contains(cause) && !desk.path("runs").exists(), "{options}: {errors}");
    }
    assert!(ends(2, &mut desk.deepen("compare tiles --count 99999999999")).1.contains("at most"));
    assert!(ends(2, &mut desk.deepen("compare tiles --count 0")).1.contains("at least one"));
    assert!(ends(2, &mut desk.deepen("report absent")).1.contains("absent"));
    assert!(ends(2, &mut desk.deepen("report .")).1.contains("found no runs"));
}

#[test]
fn the_batch_script_keeps_names_as_text_and_lists_only_unfinished_shards() {
    let desk = Desk::new();
    let folder = "it's $(echo >run) `echo >run` %j\n#SBATCH --wrap";
    let line =
        format!("{SMALL} --time-limit 1.5s --memory-limit 64M --slurm 9 --print-script --out");
    let script = || ends(0, desk.deepen(&line).arg(folder)).0;
    let first = script();
    assert!(first.contains("\n#SBATCH --array=1-6\n"));
    for task in ["2", "5"] {
        ends(0, desk.command("/bin/sh").args(["-c", &first]).env("SLURM_ARRAY_TASK_ID", task));
    }
    assert!(!desk.path("run").exists());
    assert!(script().contains("\n#SBATCH --array=1,3-4,6\n"));
    let (_, errors) = ends(0, desk.deepen("report --format csv").arg(folder));
    assert!(errors.contains("8 runs missing: every contender on instances 1, 3-4, 6."), "{errors}");
}

#[test]
fn sbatch_gets_the_extra_arguments_and_its_failures_exit_with_1() {
    let desk = Desk::new();
    let submit = |options: &str| desk.deepen(&format!("{SMALL} --out runs --slurm 1{options}"));
    assert!(ends(1, &mut submit("")).1.contains("sbatch is not on the PATH"));

    desk.sbatch("echo 'invalid partition' >&2; exit 2");
    assert!(ends(1, &mut submit("")).1.contains("invalid partition"));
    desk.sbatch("while read -r line; do :; done");
    assert!(ends(1, &mut submit(" --wait")).1.contains("12 runs missing"));

    desk.sbatch(r#"printf '%s\n' "$@" >arguments; SLURM_ARRAY_TASK_ID=1 /bin/sh >/dev/null"#);
    let (table, _) = ends(0, submit(" --wait -- -p short").arg("--comment=a b"));
    assert_eq!(table.matches(" 6/6 ").count(), 2);
    assert!(desk.read("arguments").ends_with("/runs\n--wait\n-p\nshort\n--comment=a b\n"));

    desk.sbatch("exit 1");
    assert!(ends(0, &mut submit("")).1.contains("nothing to submit"));
}

#[test]
fn report_refuses_outputs_of_solve_on_other_instances_or_options() {
    let desk = Desk::new();
    // Both boards take one move under either kind of costs, so the answers agree.
    fs::write(desk.path("left"), "1 0 2 3 4 5 6 7 8").unwrap();
    fs::write(desk.path("up"), "3 1 2 0 4 5 6 7 8").unwrap();
    let solve = |name, arguments: &str| {
        let line = format!("solve tiles --goal blank-first --format jsonl {arguments}");
        fs::write(desk.path(name), ends(0, &mut desk.deepen(&line)).0).unwrap();
    };
    solve("a", "left --engine ida");
    for other in ["up --engine astar", "up --engine ida", "left --engine astar --costs heavy"] {
        solve("b", other);
        assert!(
            ends(2, &mut desk.deepen("report a b")).1.contains("b:1: instance 1 or"),
            "{other}"
        );
    }
    solve("b", "left --engine astar");
    assert_eq!(ends(0, &mut desk.deepen("report a b --format csv")).1, "");
    // Earlier releases wrote no digest.
    fs::write(desk.path("b"), desk.read("b").replace("digest", "ignored")).unwrap();
    assert!(ends(0, &mut desk.deepen("report a b")).0.contains("may be on other instances"));
}

#[test]
fn large_boards_are_compared_alone_or_among_small_ones() {
    let desk = Desk::new();
    let [small, large] = [9, 36].map(|cells| format!("1 2 0 {}\n", (3..cells).join(" ")));
    for (boards, solved) in [
        (large.clone(), " 1/1 "),
        (format!("{small}{large}"), " 2/2 "),
        (format!("{large}{small}"), " 2/2 "),
    ] {
        fs::write(desk.path("boards"), boards).unwrap();
        let line = "compare tiles boards --goal blank-first --heuristics manhattan";
        let (table, errors) = ends(0, &mut desk.deepen(line));
        assert_eq!((table.matches(solved).count(), &*errors), (4, ""), "{table}");

        let line = format!("{line},slopes:4-4 --engines ida --prunings builtin,learned");
        let (table, errors) = ends(0, &mut desk.deepen(&line));
        assert!(table.starts_with("tiles: 1 contender on"), "{table}");
        assert_eq!(errors.matches("left out of the comparison").count(), 3, "{errors}");
    }
}

#[test]
fn optimal_costs_may_have_a_header_but_no_damaged_line() {
    let desk = Desk::new();
    fs::write(desk.path("stacks"), "2 1 3\n1 3 2\n").unwrap();
    ends(
        0,
        &mut desk.deepen("compare pancake stacks --engines greedy --heuristics gap --out runs"),
    );
    let report = |code, text: &str| {
        fs::write(desk.path("least"), text).unwrap();
        ends(code, &mut desk.deepen("report runs --optimal least"))
    };
    let clean = report(0, "1\n3\n");
    assert!(clean.0.contains("known for 2 instances"), "{clean:?}");
    for header in
        ["cost", "\"Optimal_Length\"", "Least flips of 2 stacks\n\nflips", "3-stack optima"]
    {
        assert_eq!(report(0, &format!("{header}\r\n1\r\n3\r\n")), clean, "{header}");
    }
    for damaged in ["l", "1O", "n/a", "?", "NaN", "unsolvable", "1 move", "1move", "about 1", "-1"]
    {
        assert!(report(2, &format!("cost\n{damaged}\n1\n3\n")).1.contains("least:2"), "{damaged}");
    }
    assert!(report(2, "stack,cost\n1,1\n2,3\n").1.contains("no other column"));
    assert!(report(2, "1\ncost\n3\n").1.contains("least:2"));
}
