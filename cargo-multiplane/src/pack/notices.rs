//! The licence notices that a packed game owes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Package, PackageId, Target};
use walkdir::WalkDir;

use crate::console;
use crate::project::{Built, ENGINE, Project, folder_of};

pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";
/// In the engine's package.
const FONT_LICENCE: &str = "src/scene/visual/text/OFL.txt";
/// How the names of files and folders of notices start.
const NOTICE_NAMES: [&str; 6] = ["license", "licence", "copying", "copyright", "notice", "unlicense"];

/// Each text stands once, under the names of all that it covers.
#[derive(Default)]
struct Notices {
    index: String,
    texts: BTreeMap<String, BTreeSet<String>>,
}

pub fn gather(project: &Project, program: &Target, built: &Built) -> Result<String> {
    let mut notices = Notices::default();
    if built.has_engine_feature(project, "text") {
        let text = read(&folder_of(project.engine()?).join(FONT_LICENCE))?;
        notices.add("The default font, cut from Noto Sans and its symbols", "OFL-1.1", [text]);
    }
    let mit = standard_texts("MIT", "The Rust Project Contributors");
    notices.add("The Rust standard library", "MIT OR Apache-2.0", mit);
    for package in linked_packages(project, program, built) {
        notices.add_package(package)?;
    }
    let mut text = format!("{} contains the following, under the licences below.\n\n{}", program.name, notices.index);
    for (licence, names) in &notices.texts {
        let (rule, names) = ("=".repeat(79), Vec::from_iter(names.iter().map(String::as_str)).join("\n"));
        write!(text, "\n{rule}\n{names}\n{rule}\n\n{licence}\n")?;
    }
    Ok(text)
}

impl Notices {
    fn add(&mut self, name: &str, terms: &str, texts: impl IntoIterator<Item = String>) {
        self.index += &format!("{name}: {terms}\n");
        for text in texts {
            self.texts.entry(text.replace("\r\n", "\n").trim_end().into()).or_default().insert(name.into());
        }
    }

    fn add_package(&mut self, package: &Package) -> Result<()> {
        let name = format!("{} {}", package.name, package.version);
        let mut terms = package.license.clone().unwrap_or("its own licence".into());
        let mut texts = notice_files(package)?.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
        // Many crates leave their repository's licence out of the package.
        if texts.is_empty() {
            let authors = package.authors.join(", ");
            let holders = if authors.is_empty() { format!("the authors of {}", package.name) } else { authors };
            texts = standard_texts(&terms, &holders);
        }
        if texts.is_empty() {
            console::warning(format_args!("{name} states no licence that is known, so its notice is missing"));
        }
        // The Mozilla Public License asks that those who get the program be told where the source is.
        let source = package.repository.as_ref().or(package.homepage.as_ref());
        match source {
            Some(source) => write!(terms, "\n    Its source code is available at {source}")?,
            None if terms.contains("MPL") => {
                write!(terms, "\n    Its source code is the crate of that name and version")?
            }
            None => {}
        }
        self.add(&name, &terms, texts);
        Ok(())
    }
}

/// Macros and build scripts leave no code of their own in a program, and the game's own packages are its author's.
fn linked_packages<'a>(project: &'a Project, program: &Target, built: &Built) -> Vec<&'a Package> {
    let metadata = &project.metadata;
    let nodes: BTreeMap<_, _> = metadata.resolve.iter().flat_map(|it| &it.nodes).map(|node| (&node.id, node)).collect();
    let (mut found, mut unvisited) = (BTreeSet::<&PackageId>::new(), vec![&project.package.id]);
    while let Some(id) = unvisited.pop() {
        let is_macro = metadata[id].targets.iter().any(Target::is_proc_macro);
        if is_macro || !built.packages.contains_key(id) || !found.insert(id) {
            continue;
        }
        let has_development = program.is_example() && *id == project.package.id;
        let is_linked =
            |kind| kind == DependencyKind::Normal || (has_development && kind == DependencyKind::Development);
        let linked = nodes[id].deps.iter().filter(|it| it.dep_kinds.iter().any(|about| is_linked(about.kind)));
        unvisited.extend(linked.map(|dependency| &dependency.pkg));
    }
    let mut packages: Vec<_> = found.into_iter().map(|id| &metadata[id]).collect();
    let is_the_games = |package: &Package| {
        package.id == project.package.id
            || (metadata.workspace_members.contains(&package.id) && package.license.is_none())
    };
    packages.retain(|package| package.name == ENGINE || !is_the_games(package));
    packages.sort_by_key(|package| (&package.name, &package.version));
    packages
}

fn notice_files(package: &Package) -> Result<BTreeSet<PathBuf>> {
    let walk = WalkDir::new(folder_of(package)).max_depth(2).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.depth() != 1 || NOTICE_NAMES.iter().any(|start| name.starts_with(start))
    });
    let mut files: BTreeSet<PathBuf> = walk.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
    files.extend(package.license_file().map(PathBuf::from));
    files.retain(|path| path.is_file());
    Ok(files)
}

fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

/// Of each licence in an SPDX expression.
fn standard_texts(expression: &str, holders: &str) -> Vec<String> {
    let Ok(expression) = spdx::Expression::parse_mode(expression, spdx::ParseMode::LAX) else { return Vec::new() };
    let licences = expression.requirements().filter_map(|requirement| requirement.req.license.id());
    let fill_in = |text: &str| text.replace("<year> <copyright holders>", holders).replace("<year> <owner>", holders);
    licences.map(|licence| fill_in(licence.text())).collect()
}

#[test]
fn a_crate_with_no_licence_file_gets_the_standard_texts_with_its_authors() {
    let texts = standard_texts("MIT/MPL-2.0", "The Bears");
    assert!(texts[0].contains("Copyright (c) The Bears"), "{}", texts[0]);
    assert!(texts[1].starts_with("Mozilla Public License Version 2.0"));
    assert!(standard_texts("its own licence", "").is_empty());
}
