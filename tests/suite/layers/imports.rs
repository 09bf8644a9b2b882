//! Which file each file takes names from, however the import is written.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The words of a path from the crate's root.
pub type Module = Vec<String>;

/// What the code of one file names. Comments, strings and unit tests are no part of it.
#[derive(Default)]
struct Names {
    paths: Vec<Module>,
    /// What `pub use` offers to others, by its new name.
    exports: BTreeMap<String, Module>,
    /// Every word outside `use` and `mod` items.
    words: BTreeSet<String>,
}

/// For each file of `sources`, the files that define what it uses. Re-exports are followed.
pub fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let read = |(module, text): (&Module, &String)| {
        let mut reader = Reader { sources, names: Names::default() };
        reader.code(module, text.parse().unwrap());
        (module.clone(), reader.names)
    };
    let files: BTreeMap<Module, Names> = sources.iter().map(read).collect();
    let imported = |(module, names): (&Module, &Names)| {
        let used = names.exports.iter().filter(|(name, _)| names.words.contains(*name));
        let paths = names.paths.iter().chain(used.map(|(_, path)| path));
        let others = paths.map(|path| home(&files, path)).filter(|home| home != module);
        (module.clone(), others.collect())
    };
    files.iter().map(imported).collect()
}

fn home(files: &BTreeMap<Module, Names>, path: &[String]) -> Module {
    let length = (0..=path.len()).rfind(|&length| files.contains_key(&path[..length])).unwrap();
    let (file, rest) = path.split_at(length);
    match rest.first().and_then(|name| files[file].exports.get(name)) {
        Some(original) => home(files, &[original, &rest[1..]].concat()),
        None => file.to_vec(),
    }
}

struct Reader<'a> {
    sources: &'a BTreeMap<Module, String>,
    names: Names,
}

impl Reader<'_> {
    fn code(&mut self, scope: &[String], code: TokenStream) {
        let tokens: Vec<TokenTree> = code.into_iter().collect();
        let (mut rest, mut is_public) = (&tokens[..], false);
        while let [token, after @ ..] = rest {
            let (word, was_public) = (word(token), std::mem::take(&mut is_public));
            rest = match (word.as_str(), token, after) {
                ("pub", _, [TokenTree::Group(to), after @ ..])
                    if to.delimiter() == Delimiter::Parenthesis =>
                {
                    is_public = true;
                    after
                }
                ("pub", ..) => {
                    is_public = true;
                    after
                }
                ("mod", _, [name, TokenTree::Group(body), after @ ..]) => {
                    if name.to_string() != "tests" {
                        self.code(&[scope, &[name.to_string()]].concat(), body.stream());
                    }
                    after
                }
                ("mod", _, [_, after @ ..]) => after,
                ("use", _, [TokenTree::Ident(_), ..]) => self.tree(scope, &[], after, was_public),
                (_, TokenTree::Ident(_), [TokenTree::Punct(a), TokenTree::Punct(b), ..])
                    if [a.as_char(), b.as_char()] == [':', ':'] =>
                {
                    self.names.words.insert(word);
                    self.tree(scope, &[], rest, false)
                }
                (_, TokenTree::Group(group), _) => {
                    self.code(scope, group.stream());
                    after
                }
                _ => {
                    self.names.words.insert(word);
                    after
                }
            };
        }
    }

    /// Takes a path such as `a::b`, `a::{b, c as d}` or `a::*` off `tokens`, and gives the rest.
    fn tree<'t>(
        &mut self,
        scope: &[String],
        prefix: &[String],
        mut tokens: &'t [TokenTree],
        is_export: bool,
    ) -> &'t [TokenTree] {
        let mut path = prefix.to_vec();
        loop {
            match tokens {
                [TokenTree::Ident(name), after @ ..] => {
                    path.push(name.to_string());
                    tokens = after;
                }
                [TokenTree::Group(list), after @ ..] if list.delimiter() == Delimiter::Brace => {
                    let list: Vec<TokenTree> = list.stream().into_iter().collect();
                    for item in list.split(|it| it.to_string() == ",").filter(|it| !it.is_empty()) {
                        self.tree(scope, &path, item, is_export);
                    }
                    return after;
                }
                _ => break,
            }
            match tokens {
                [a, b, after @ ..] if a.to_string() == ":" && b.to_string() == ":" => {
                    tokens = after;
                }
                _ => break,
            }
        }
        let Some(path) = self.absolute(scope, &path) else { return tokens };
        match (tokens, path.last()) {
            ([keyword, name, ..], _) if is_export && word(keyword) == "as" => {
                self.names.exports.insert(word(name), path);
            }
            (_, Some(name)) if is_export => drop(self.names.exports.insert(name.clone(), path)),
            _ => self.names.paths.push(path),
        }
        tokens
    }

    /// `None` for a path into another crate, or one that begins with an imported name.
    fn absolute(&self, scope: &[String], path: &[String]) -> Option<Module> {
        let first = path.first()?;
        let is_child = self.sources.contains_key(&[scope, &path[..1]].concat());
        if !is_child && !["crate", "super", "self"].contains(&first.as_str()) {
            return None;
        }
        let mut module = scope.to_vec();
        for word in path {
            match word.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ => module.push(word.clone()),
            }
        }
        Some(module)
    }
}

fn word(token: &TokenTree) -> String {
    if let TokenTree::Ident(word) = token { word.to_string() } else { String::new() }
}
