//! The files of exact ranked tables, which may be of format 1.

use std::io::Read;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::identity::{Identity, read_numbers, warn_of_damage};
use super::mapped::{self, Loading};
use super::writing;
use crate::Result;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::setup::Setup;

/// Like [`fetch`](super::fetch), for a table of so many `entries` whose parts are its bytes and its words.
pub(in crate::pdb) fn fetch(
    identity: &Identity,
    entries: usize,
    price: Duration,
    setup: &Setup,
    build: &mut dyn FnMut() -> Result<[Buffer; 2]>,
) -> Result<[Buffer; 2]> {
    if setup.cache().is_some_and(|folder| !identity.is_in(folder))
        && let Some(parts) = load_format_1(&identity.in_format_1(), entries, setup)?
    {
        return Ok(parts);
    }
    mapped::fetch_with(Loading::Read, identity, price, setup, build)
}

/// `None` if the file is missing or damaged.
fn load_format_1(
    identity: &Identity,
    entries: usize,
    setup: &Setup,
) -> Result<Option<[Buffer; 2]>> {
    let Some((mut file, path)) = identity.open(setup) else { return Ok(None) };
    let Ok([width @ (1 | 8), checksum]) = read_numbers(&mut file) else { return Ok(None) };
    let len = (entries as u128 * u128::from(width)).next_multiple_of(8);
    let expected = identity.header.len() as u128 + 16 + len;
    if !file.metadata().is_ok_and(|metadata| u128::from(metadata.len()) == expected) {
        return Ok(None);
    }
    setup.afford(Loading::Read.price(entries as u64))?;
    let mut body = BufferMut::zeroed(len.try_into().unwrap_or(usize::MAX), setup.memory())?;
    let mut hash = Xxh3::new();
    // Each piece is hashed while it is still in the processor's cache.
    for piece in body.chunks_mut(1 << 18) {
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
    writing::note_use(&path, setup);
    let (body, empty) = (body.freeze()?, Buffer::copy_of(&[], setup.memory())?);
    Ok(Some(if width == 1 { [body, empty] } else { [empty, body] }))
}
