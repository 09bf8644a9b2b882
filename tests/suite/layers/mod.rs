//! The source keeps to the layers in `docs/architecture.md`.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use imports::{Module, imports};
use itertools::Itertools;
use pathfinding::prelude::strongly_connected_components;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Adds the text of each file of the library, by the path of its module.
fn add_sources(folder: &Path, path: &[String], sources: &mut BTreeMap<Module, String>) {
    for file in fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        let module = match name.as_str() {
            "main" | "tests" => continue,
            "mod" | "lib" => path.to_vec(),
            _ => [path, &[name]].concat(),
        };
        if file.is_dir() {
            add_sources(&file, &module, sources);
        } else if is_rust {
            sources.insert(module, fs::read_to_string(file).unwrap());
        }
    }
}

fn imports_of_the_library() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut sources = BTreeMap::new();
    add_sources(&Path::new(ROOT).join("src"), &[], &mut sources);
    imports(&sources)
}

#[test]
fn a_module_imports_only_from_its_own_row_and_those_above() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.split("| Module | Job |").nth(1).unwrap().split("\n\n").next().unwrap();
    let row_of = |module: &[String]| {
        let is_in = |row: &str| {
            row.split('|').nth(1).is_some_and(|cell| cell.contains(&format!("`{}`", module[0])))
        };
        table.lines().position(is_in).unwrap_or_else(|| panic!("{module:?} is in no row"))
    };
    let imports = imports_of_the_library();
    let pairs = imports.iter().flat_map(|(module, all)| all.iter().map(move |one| (module, one)));
    assert!(pairs.clone().count() > 1000);
    let upwards = pairs
        .filter(|(module, imported)| !module.is_empty() && row_of(imported) > row_of(module))
        .map(|(module, imported)| format!("{} imports {}", module.join("::"), imported.join("::")))
        .join("\n");
    assert!(upwards.is_empty(), "{upwards}");
}

#[test]
fn no_files_import_each_other() {
    let imports = imports_of_the_library();
    let files = imports.keys().collect_vec();
    let circles = strongly_connected_components(&files, |&file| &imports[file]);
    let circles = circles.iter().filter(|circle| circle.len() > 1);
    let circles = circles.map(|it| it.iter().map(|file| file.join("::")).join(", ")).join("\n");
    assert!(circles.is_empty(), "{circles}");
}

#[test]
fn every_form_of_import_is_seen() {
    let module = |path: &str| path.split_terminator("::").map(String::from).collect_vec();
    let imported_by = |code: &str| {
        let sources = [
            ("", "pub use far::Thing as Renamed;"),
            ("far", "mod deep; pub use deep::Thing;"),
            ("far::deep", ""),
            ("near", ""),
            ("near::a", ""),
            ("near::b", ""),
            ("near::own", code),
        ];
        let sources = sources.map(|(path, text)| (module(path), text.to_owned())).into();
        imports(&sources)[&module("near::own")].iter().map(|file| file.join("::")).join(" ")
    };
    for (code, files) in [
        ("use super::{a, b::{One, Two}};", "near::a near::b"),
        ("use super::a::{self as first};", "near::a"),
        ("use crate::{near::b::*, Renamed};", "far::deep near::b"),
        ("fn f() -> u8 { super::super::far::Thing::new::<u8>(); }", "far::deep"),
        ("mod inner { use super::super::a::One; }", "near::a"),
        ("macro_rules! m { () => { $crate::near::b::One } }", "near::b"),
        ("pub use super::a::One; fn f(_: One) {}", "near::a"),
        ("pub use super::a::One; /// crate::far\nmod tests { use crate::far; }", ""),
    ] {
        assert_eq!(imported_by(code), files, "{code}");
    }
}
