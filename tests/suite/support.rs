//! What the tests of the command line share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

/// The `deepen` program with an empty cache of its own, run in the repository's root.
pub struct Deepen {
    pub cache: TempDir,
}

impl Deepen {
    pub fn new() -> Self {
        Self { cache: tempfile::tempdir().unwrap() }
    }

    /// The command with these arguments, which are split at spaces. Its three streams are pipes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deepen"));
        command.args(arguments.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
        command.env("DEEPEN_CACHE", self.cache.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        thread::scope(|scope| {
            // The program may end before it has read everything.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }

    pub fn run_on(&self, arguments: &str, file: &Path) -> Run {
        self.command(arguments).arg(file).output().unwrap().into()
    }
}

/// The folder of the example programs. Cargo builds them only for a run of all tests, so ask it.
pub fn examples() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let build = Command::new(env!("CARGO"))
            .args(["build", "--examples", "--offline", "--message-format=json"])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output();
        let Run { code, out, err } = build.unwrap().into();
        assert_eq!(code, Some(0), "{err}");
        let example =
            records(&out).into_iter().find(|built| built["target"]["kind"][0] == "example");
        Path::new(example.unwrap()["executable"].as_str().unwrap()).parent().unwrap().to_owned()
    });
    &FOLDER
}

/// How a run of the program ended.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    /// The output of a run that succeeded without a warning.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.code, self.err.as_str()), (Some(0), ""));
        self.out
    }
}

pub fn records(json_lines: &str) -> Vec<Value> {
    json_lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A path in `../shared/data`, which holds other people's instances with known answers. That folder
/// is no part of the repository, so a test that calls this is marked `#[ignore]`.
pub fn shared_data(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
