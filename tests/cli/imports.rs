//! Reads a crate's source, and tells for each name in it which file defines that name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The segments of a path, such as `["crate", "ops", "run"]`.
type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// From the crate's root, without `crate`.
    pub path: Segments,
    /// Whether it is built only for tests, or stands in for another on a different system.
    pub is_extra: bool,
    pub types: Vec<String>,
    /// Every path in the code and in a private `use`.
    pub used: BTreeSet<Segments>,
    pub re_exported: BTreeSet<Segments>,
    defined: BTreeSet<String>,
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Module(&'a Module),
    ItemIn(&'a Module),
}

pub struct Crate {
    pub modules: Vec<Module>,
}

impl Crate {
    /// Follows the `mod` lines from `lib.rs`. `read` gives the text of a file in `src`, if there is one.
    pub fn load(read: &dyn Fn(&Path) -> Option<String>) -> Self {
        let parse = |file: &Path| Some(syn::parse_file(&read(file)?).unwrap().items);
        let root = Module { file: "lib.rs".into(), ..Module::default() };
        let mut pending = vec![(root, parse(Path::new("lib.rs")).unwrap())];
        let mut modules = Vec::new();
        while let Some((mut module, items)) = pending.pop() {
            for item in items {
                let syn::Item::Mod(child) = item else {
                    module.visit_item(&item);
                    continue;
                };
                let path = [&module.path[..], &[child.ident.to_string()]].concat();
                let new = |file: PathBuf, condition: &str| {
                    let is_extra = module.is_extra || condition == "test" || condition.starts_with("not");
                    Module { file, path: path.clone(), is_extra, ..Module::default() }
                };
                if let Some((_, items)) = &child.content {
                    pending.push((new(module.file.clone(), &condition(&child)), items.clone()));
                    continue;
                }
                for (file, condition) in possible_files(&module.file, &child) {
                    if let Some(items) = parse(&file) {
                        pending.push((new(file, &condition), items));
                    }
                }
            }
            modules.push(module);
        }
        modules.sort_by_key(|module| (module.is_extra, module.file.clone()));
        Self { modules }
    }

    fn module(&self, path: &[String]) -> Option<&Module> {
        self.modules.iter().find(|module| module.path == path)
    }

    /// What `path` means in `scope`, through any re-exports; `None` if it is not of this crate.
    pub fn resolve<'a>(&'a self, scope: &'a Module, path: &[String]) -> Option<Target<'a>> {
        let Some((name, rest)) = path.split_first() else { return Some(Target::Module(scope)) };
        match name.as_str() {
            "crate" => return self.resolve(self.module(&[])?, rest),
            "super" => return self.resolve(self.module(scope.path.split_last()?.1)?, rest),
            "self" => return self.resolve(scope, rest),
            _ => {}
        }
        // A function may share its module's name. Only the module has anything inside it.
        let child = self.module(&[&scope.path[..], &path[..1]].concat());
        if let (Some(child), [_, ..]) = (child, rest) {
            return self.resolve(child, rest);
        }
        if scope.defined.contains(name) {
            return Some(Target::ItemIn(scope));
        }
        // In `use itoa::itoa`, the first `itoa` is not the one that is imported.
        if let Some(import) = scope.imports.get(name)
            && (import[0] != *name || child.is_some())
        {
            return self.resolve(scope, &[import, rest].concat());
        }
        if let Some(child) = child {
            return Some(Target::Module(child));
        }
        let mut globs = scope.globs.iter().filter(|glob| ["crate", "super", "self"].contains(&&*glob[0]));
        globs.find_map(|glob| self.resolve(scope, &[glob, path].concat()))
    }
}

/// What stands in the parentheses of each attribute of this name.
fn arguments(module: &syn::ItemMod, name: &str) -> Vec<String> {
    let named = module.attrs.iter().filter(|attribute| attribute.path().is_ident(name));
    named.map(|attribute| attribute.meta.require_list().unwrap().tokens.to_string()).collect()
}

fn condition(module: &syn::ItemMod) -> String {
    arguments(module, "cfg").concat()
}

/// Where the module may be, each with the condition under which it is built.
fn possible_files(parent: &Path, module: &syn::ItemMod) -> Vec<(PathBuf, String)> {
    let owns_folder = parent.ends_with("mod.rs") || parent.ends_with("lib.rs");
    let folder = if owns_folder { parent.with_file_name("") } else { parent.with_extension("") };
    let mut files = Vec::new();
    for name in [format!("{}.rs", module.ident), format!("{}/mod.rs", module.ident)] {
        files.push((folder.join(name), condition(module)));
    }
    for attribute in arguments(module, "cfg_attr") {
        if let Some((condition, name)) = attribute.split_once("path = ") {
            files.push((parent.with_file_name(name.trim_matches('"')), condition.to_owned()));
        }
    }
    files
}

impl Module {
    /// Notes the names that `tree` brings in, and adds their whole paths to `paths`.
    fn import(&mut self, prefix: &[String], tree: &syn::UseTree, paths: &mut Vec<Segments>) {
        let joined = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => return self.import(&joined(&step.ident), &step.tree, paths),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(prefix, tree, paths));
            }
            syn::UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                return paths.push(prefix.to_vec());
            }
            syn::UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            syn::UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        let path = if name == "self" { prefix.to_vec() } else { joined(name) };
        let alias = if alias == "self" { prefix[prefix.len() - 1].clone() } else { alias.to_string() };
        self.imports.insert(alias, path.clone());
        paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::*;
        match item {
            Use(import) => {
                let mut paths = Vec::new();
                self.import(&[], &import.tree, &mut paths);
                match import.vis {
                    syn::Visibility::Inherited => self.used.extend(paths),
                    _ => self.re_exported.extend(paths),
                }
            }
            Struct(syn::ItemStruct { ident, .. })
            | Enum(syn::ItemEnum { ident, .. })
            | Trait(syn::ItemTrait { ident, .. })
            | Type(syn::ItemType { ident, .. }) => {
                self.types.push(ident.to_string());
                self.defined.insert(ident.to_string());
            }
            Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
            | Const(syn::ItemConst { ident, .. })
            | Static(syn::ItemStatic { ident, .. }) => {
                self.defined.insert(ident.to_string());
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    /// `pub(in crate::ops)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// The inside of a macro or an attribute is not parsed, so there a path is names joined by `::`.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut paths: Vec<Segments> = Vec::new();
        let mut marks = String::new();
        for token in tokens.clone() {
            match (&token, paths.last_mut()) {
                (TokenTree::Punct(mark), _) => {
                    marks.push(mark.as_char());
                    continue;
                }
                (TokenTree::Ident(name), Some(path)) if marks == "::" => path.push(name.to_string()),
                (TokenTree::Ident(name), _) if marks != "." => paths.push(vec![name.to_string()]),
                (TokenTree::Group(group), _) => self.visit_token_stream(&group.stream()),
                _ => {}
            }
            marks.clear();
        }
        self.used.extend(paths);
    }
}
