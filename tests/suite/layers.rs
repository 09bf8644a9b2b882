//! The source keeps to the layers in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pathfinding::prelude::strongly_connected_components;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The code of each file, without its comments and tests, by the path of its module.
fn modules(folder: &Path, path: &[String], found: &mut BTreeMap<Vec<String>, String>) {
    for file in fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" { path.to_vec() } else { [path, &[name]].concat() };
        if file.is_dir() {
            modules(&file, &own, found);
        } else if !own.last().is_some_and(|name| ["lib", "main", "tests"].contains(&name.as_str()))
        {
            let text = fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            found
                .insert(own, code.lines().filter(|line| !line.trim().starts_with("//")).join("\n"));
        }
    }
}

/// The modules that each module names by a path from `crate`, `super` or `self`.
fn imports() -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    let mut code = BTreeMap::new();
    modules(&PathBuf::from(ROOT).join("src"), &[], &mut code);
    let resolve = |own: &[String], path: &str| {
        let mut words = path.split("::");
        let mut module = match words.next()? {
            "crate" => Vec::new(),
            "super" => own[..own.len() - 1].to_vec(),
            "self" => own.to_vec(),
            _ => return None,
        };
        module.extend(words.map(String::from));
        let known =
            (1..=module.len()).map(|len| &module[..len]).rfind(|path| code.contains_key(*path));
        known.filter(|&known| known != own && path.contains("::")).map(<[String]>::to_vec)
    };
    let named = |own, text: &str| {
        let paths = text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        paths.filter_map(|path| resolve(own, path)).collect()
    };
    code.iter().map(|(own, text)| (own.clone(), named(own, text))).collect()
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
    let imports = imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 500);
    for (module, imported) in
        imports.iter().flat_map(|(module, all)| all.iter().map(move |one| (module, one)))
    {
        assert!(row_of(imported) <= row_of(module), "{module:?} imports {imported:?}");
    }
}

#[test]
fn no_files_import_each_other() {
    // A folder's `mod.rs` declares its files and re-exports them, which is no import here.
    let imports = imports();
    let others = |module: &Vec<String>| {
        imports[module].iter().filter(|other| !module.starts_with(other)).cloned().collect_vec()
    };
    let circles = strongly_connected_components(&imports.keys().cloned().collect_vec(), others);
    let circles = circles.iter().filter(|circle| circle.len() > 1).collect_vec();
    assert!(circles.is_empty(), "{circles:?}");
}
