//! Bytes from a file, a pipe or a terminal, without a wait that cannot be cancelled.

use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

/// How long a read waits before it lets its caller look for an interrupt.
const POLL: Duration = Duration::from_millis(50);

/// A wait long enough for a slightly slower writer to catch up, and too short for someone typing to notice.
const MOMENT: Duration = Duration::from_millis(1);

type Piece = io::Result<Vec<u8>>;

pub(super) enum Source {
    /// A regular file, which never keeps its reader waiting.
    File(Box<dyn Read + Send>),
    /// Anything else is read by its own thread, which can be abandoned while it is blocked.
    Live { pieces: Receiver<Piece>, current: Cursor<Vec<u8>>, failure: Option<io::Error> },
}

impl Source {
    pub fn standard_input() -> io::Result<Self> {
        if fs::metadata("/dev/stdin").is_ok_and(|metadata| metadata.is_file()) {
            return Ok(Self::File(Box::new(io::stdin())));
        }
        Self::live(|| Ok(io::stdin()))
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            return Ok(Self::File(Box::new(File::open(path)?)));
        }
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Even opening a named pipe waits, for a writer.
        let path = path.to_owned();
        Self::live(|| File::open(path))
    }

    fn live<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(4);
        thread::Builder::new().spawn(move || {
            if let Err(error) = open().and_then(|stream| pump(stream, &sender)) {
                let _ = sender.send(Err(error));
            }
        })?;
        Ok(Self::Live { pieces, current: Cursor::default(), failure: None })
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Self::Live { .. })
    }

    /// Whether a read would return at once.
    pub fn is_at_hand(&mut self) -> bool {
        self.wait(MOMENT)
    }

    fn wait(&mut self, time: Duration) -> bool {
        let Self::Live { pieces, current, failure } = self else { return true };
        if current.position() < current.get_ref().len() as u64 {
            return true;
        }
        match pieces.recv_timeout(time) {
            Ok(Ok(piece)) => *current = Cursor::new(piece),
            Ok(Err(error)) => *failure = Some(error),
            Err(mpsc::RecvTimeoutError::Disconnected) => {}
            Err(mpsc::RecvTimeoutError::Timeout) => return false,
        }
        true
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.wait(POLL) {
            return Err(ErrorKind::Interrupted.into());
        }
        match self {
            Self::File(file) => file.read(buffer),
            Self::Live { current, failure, .. } => {
                failure.take().map_or_else(|| current.read(buffer), Err)
            }
        }
    }
}

fn pump(mut stream: impl Read, sender: &SyncSender<Piece>) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match stream.read(&mut buffer) {
            Ok(read) if read > 0 && sender.send(Ok(buffer[..read].to_vec())).is_ok() => {}
            Ok(_) => return Ok(()),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
