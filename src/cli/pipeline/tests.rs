//! The pipeline on numbers, with work that waits for what each test is about.

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::queue::{MOST_BYTES, MOST_ITEMS};
use super::*;
use crate::limits::Cores;

type Each<'a> = dyn Fn(u64, u64, &Output<u64>) -> Result<()> + Sync + 'a;

/// Runs `work` on `0..count`, and gives the text and the result.
fn run(threads: usize, count: u64, work: &Each) -> (String, Result<()>) {
    let mut printed = String::new();
    let result = Pipeline::new(threads, &Cancel::new(), &|| {
        Box::new(move |index, &item, output| work(index, item, output))
    })
    .run(
        |feeder| (0..count).try_for_each(|item| feeder.push(item)),
        |text, _| {
            printed.push_str(text);
            Ok(())
        },
    );
    (printed, result)
}

#[expect(clippy::unnecessary_wraps, reason = "it is an `Each`")]
fn echo(index: u64, item: u64, output: &Output<u64>) -> Result<()> {
    assert_eq!(index, item);
    output.write(|text| writeln!(text, "{item}").unwrap());
    Ok(())
}

fn lines(count: u64) -> String {
    (0..count).map(|item| item.to_string() + "\n").collect()
}

/// The deadline only turns a hang into a failure.
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_mins(1), "waited in vain");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn text_comes_in_order_when_some_items_are_slow() {
    for (threads, count) in [(1, 0), (1, 5000), (3, 1), (5, 50_000)] {
        let (text, result) = run(threads, count, &|index, item, output| {
            if item % 4999 == 7 {
                thread::sleep(2 * SLICE);
            }
            echo(index, item, output)
        });
        result.unwrap();
        assert!(text == lines(count), "{threads} threads");
    }
}

#[test]
fn an_error_comes_after_all_earlier_text_and_before_any_later() {
    let (text, result) = run(3, 100_000, &|index, item, output| match item {
        ..9000 | 9002.. => echo(index, item, output),
        _ => Err(Error::Failed(item.to_string())),
    });
    assert_eq!(result.unwrap_err().to_string(), "9000");
    assert!(text == lines(9000));
}

#[test]
fn text_before_a_hard_item_in_its_chunk_is_not_held_back() {
    let printed = AtomicU64::new(0);
    let work = |index, item, output: &Output<u64>| {
        wait_until(|| item != 100 || printed.load(SeqCst) == 100);
        echo(index, item, output)
    };
    let result = Pipeline::new(1, &Cancel::new(), &|| {
        Box::new(move |index, &item, output| work(index, item, output))
    })
    .run(
        |feeder| (0..200).try_for_each(|item| feeder.push(item)),
        |text, _| {
            printed.fetch_add(text.lines().count() as u64, SeqCst);
            Ok(())
        },
    );
    result.unwrap();
}

#[test]
fn reading_runs_ahead_but_not_far() {
    let (read, cores) = (AtomicU64::new(0), Cores::new(2));
    let work = |_, item, _: &Output<u64>| {
        if item == 0 {
            assert!(read.load(SeqCst) >= BATCH as u64);
            // The other worker runs out of items, and gives up its core.
            wait_until(|| read.load(SeqCst) > MOST_ITEMS && cores.take_idle().is_some());
            thread::sleep(10 * SLICE);
            assert!(read.load(SeqCst) <= MOST_ITEMS + BATCH as u64);
        }
        Ok(())
    };
    let feed = |feeder: &mut Feeder<u64>| {
        (0..10 * MOST_ITEMS).try_for_each(|_| feeder.push(read.fetch_add(1, SeqCst)))
    };
    let start_work = || -> Work<u64> {
        let core = cores.occupy();
        Box::new(move |index, &item, output| {
            let _held = &core;
            work(index, item, output)
        })
    };
    Pipeline::new(2, &Cancel::new(), &start_work).run(feed, |_, _| Ok(())).unwrap();
}

#[test]
fn long_texts_wait_for_the_printer() {
    let piece = "x".repeat(MOST_BYTES / 2);
    let (text, result) = run(3, 4, &|_, _, output| {
        for _ in 0..5 {
            thread::sleep(SLICE);
            output.write(|text| {
                assert!(text.len() <= MOST_BYTES);
                text.push_str(&piece);
            });
            output.wait_for_printer();
        }
        Ok(())
    });
    result.unwrap();
    assert_eq!(text.len(), 20 * piece.len());
}

#[test]
#[should_panic(expected = "a scoped thread panicked")]
fn a_panic_in_a_worker_is_no_hang() {
    let _ = run(2, 100_000, &|_, item, _| if item == 3 { panic!("planted") } else { Ok(()) });
}

#[test]
fn what_is_done_before_a_cancellation_is_printed_in_its_place() {
    let (cancel, mut printed) = (Cancel::new(), String::new());
    // The items after the slow one in its chunk are not begun when the last item cancels.
    let work = |index, &item: &u64, output: &Output<u64>| {
        match item {
            5000 => wait_until(|| cancel.is_cancelled()),
            9999 => cancel.cancel(),
            _ => {}
        }
        echo(index, item, output)
    };
    let print = |text: &str, _| {
        printed.push_str(text);
        Ok(())
    };
    Pipeline::new(2, &cancel, &|| Box::new(&work))
        .run(|feeder| (0..10_000).try_for_each(|item| feeder.push(item)), print)
        .unwrap();
    assert!(printed == lines(10_000), "{} lines", printed.lines().count());
}
