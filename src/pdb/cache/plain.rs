//! Files of version 1: whole bytes or words, read into memory.

use std::io::Read;
use std::time::Duration;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::identity::{Identity, read_numbers, warn_of_damage};
use super::writing;
use crate::Result;
use crate::pdb::ranked::distances::{Distances, Width};
use crate::setup::Setup;

/// The table of so many `entries` from the cache, or else the one that `build` makes for `price`.
pub(in crate::pdb) fn fetch(
    identity: &Identity,
    entries: usize,
    price: Duration,
    setup: &Setup,
    build: &dyn Fn() -> Result<Distances>,
) -> Result<Distances> {
    writing::load_or_build(identity, price, setup, &|| load(identity, entries, setup), || {
        build().inspect(|distances| store(identity, distances, setup))
    })
}

/// `None` if the file is missing or damaged.
fn load(identity: &Identity, entries: usize, setup: &Setup) -> Result<Option<Distances>> {
    let Some((mut file, path)) = identity.open(setup) else { return Ok(None) };
    let Ok([width, checksum]) = read_numbers(&mut file) else { return Ok(None) };
    let is_whole = |width: Width| {
        let body = (entries as u128 * width as u128).next_multiple_of(8);
        let expected = identity.header.len() as u128 + 16 + body;
        file.metadata().is_ok_and(|metadata| u128::from(metadata.len()) == expected)
    };
    let mut widths = [Width::Byte, Width::Word].into_iter();
    let Some(width) = widths.find(|&known| known as u64 == width && is_whole(known)) else {
        return Ok(None);
    };
    // An entry is read in about a nanosecond.
    setup.afford(Duration::from_nanos(entries as u64))?;
    let (mut distances, mut hash) = (Distances::new(entries, width, setup.memory())?, Xxh3::new());
    // Each piece is hashed while it is still in the processor's cache.
    for piece in bytemuck::cast_slice_mut::<_, u8>(distances.words_mut()).chunks_mut(1 << 18) {
        setup.cancel().check()?;
        if file.read_exact(piece).is_err() {
            return Ok(None);
        }
        hash.update(piece);
    }
    if hash.digest() != checksum {
        warn_of_damage(&path, setup);
        return Ok(None);
    }
    if width == Width::Word {
        distances.words_mut().iter_mut().for_each(|word| *word = u64::from_le(*word));
    }
    Ok(Some(distances))
}

fn store(identity: &Identity, distances: &Distances, setup: &Setup) {
    if setup.cache().is_none() {
        return;
    }
    let swapped: Vec<u64>;
    let mut words = distances.words();
    if cfg!(target_endian = "big") && distances.width() == Width::Word {
        swapped = words.iter().map(|word| word.to_le()).collect();
        words = &swapped;
    }
    let body: &[u8] = bytemuck::cast_slice(words);
    let numbers = [distances.width() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    writing::store(identity, &[numbers.as_flattened(), body], setup);
}
