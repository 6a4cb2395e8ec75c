//! A game as cargo knows it, and building it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Message, Metadata, MetadataCommand, Package, PackageId, Target};

use crate::console;

pub const ENGINE: &str = "multiplane";

#[derive(clap::Args)]
#[command(next_help_heading = "Which game")]
pub struct PackageOptions {
    /// The game's Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// The game's package, in a workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Features to turn on
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn the default features off
    #[arg(long)]
    no_default_features: bool,
    /// The folder of assets, from the package, if the game gives `App::assets` another
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which game")]
pub struct ProgramOptions {
    /// One of several binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// An example
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,
}

pub struct Project {
    pub metadata: Metadata,
    pub package: Package,
    /// As the game names it.
    pub assets_name: PathBuf,
    feature_arguments: Vec<String>,
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let program = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(program).args(arguments).output().context("cannot run rustc")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

pub fn host_triple() -> Result<String> {
    rustc(&["--print", "host-tuple"])
}

pub fn has_standard_library(triple: &str) -> Result<bool> {
    Ok(PathBuf::from(rustc(&["--print", "target-libdir", "--target", triple])?).is_dir())
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

impl Project {
    /// Its metadata has the dependencies for one platform.
    pub fn open(options: &PackageOptions, triple: &str) -> Result<Self> {
        let mut feature_arguments: Vec<_> = options.features.iter().map(|it| format!("--features={it}")).collect();
        feature_arguments.extend(options.no_default_features.then(|| "--no-default-features".into()));
        let mut command = MetadataCommand::new();
        if let Some(path) = &options.manifest_path {
            command.manifest_path(path);
        }
        command.other_options([&feature_arguments[..], &[format!("--filter-platform={triple}")]].concat());
        // With `verbose`, cargo shows its own errors, and its downloads.
        let metadata = command.verbose(true).exec().ok().context("cargo cannot read the game's package")?;
        let package = choose_package(&metadata, options.package.as_deref())?.clone();
        let assets_name = options.assets.clone().unwrap_or("assets".into());
        let project = Self { metadata, package, assets_name, feature_arguments };
        let is_there = options.assets.is_none() || project.assets().is_dir();
        ensure!(is_there, "--assets: there is no folder {}", project.assets().display());
        Ok(project)
    }

    pub fn folder(&self) -> PathBuf {
        folder_of(&self.package)
    }

    pub fn assets(&self) -> PathBuf {
        self.folder().join(&self.assets_name)
    }

    pub fn dependency(&self, name: &str) -> Option<&Package> {
        self.metadata.packages.iter().find(|package| package.name == name)
    }

    pub fn engine(&self) -> Result<&Package> {
        self.dependency(ENGINE).with_context(|| format!("{} does not depend on {ENGINE}", self.package.name))
    }

    pub fn program(&self, options: &ProgramOptions) -> Result<&Target> {
        let (kind, wanted, is_of_kind): (_, _, fn(&Target) -> bool) = match &options.example {
            Some(name) => ("example", Some(name), Target::is_example),
            None => ("binary", options.bin.as_ref().or(self.package.default_run.as_ref()), Target::is_bin),
        };
        let all: Vec<&Target> = self.package.targets.iter().filter(|target| is_of_kind(target)).collect();
        let (package, names) = (&self.package.name, listed(all.iter().map(|target| &*target.name)));
        match (wanted, &all[..]) {
            (None, [only]) => Ok(only),
            (None, []) => bail!("{package} has no binary; name a package with --package, or an example with --example"),
            (None, _) => bail!("{package} has several binaries; name one with --bin: {names}"),
            (Some(name), _) => match all.iter().find(|target| target.name == *name) {
                Some(target) => Ok(target),
                None => bail!("{package} has no {kind} \"{name}\"; it has: {names}"),
            },
        }
    }

    /// For [`build`], once any profile and target are added.
    pub fn build_command(&self, program: &Target) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        let format = if console::has_color() { "json-diagnostic-rendered-ansi" } else { "json" };
        command.args(["build", "--message-format", format, "--manifest-path", self.package.manifest_path.as_str()]);
        command.args(["--package", &self.package.id.repr]).args(&self.feature_arguments);
        command.args([if program.is_example() { "--example" } else { "--bin" }, &program.name]);
        command
    }
}

pub fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.parent().map(PathBuf::from).unwrap_or_default()
}

fn choose_package<'a>(metadata: &'a Metadata, name: Option<&str>) -> Result<&'a Package> {
    let members = metadata.workspace_packages();
    let names = listed(members.iter().map(|package| package.name.as_str()));
    if let Some(name) = name {
        let named = members.into_iter().find(|package| package.name == name);
        return named.with_context(|| format!("the workspace has no package \"{name}\"; it has: {names}"));
    }
    let mut defaults = metadata.workspace_default_packages();
    if defaults.len() > 1 {
        defaults.retain(|package| package.targets.iter().any(Target::is_bin));
    }
    match defaults[..] {
        [only] => Ok(only),
        _ => bail!("name the game's package with --package: {names}"),
    }
}

pub struct Built {
    pub executable: PathBuf,
    /// Whether cargo found nothing to do.
    pub was_fresh: bool,
    /// Each package that went into it or into its build, with its features.
    pub packages: BTreeMap<PackageId, BTreeSet<String>>,
}

impl Built {
    pub fn has_engine_feature(&self, project: &Project, feature: &str) -> bool {
        let features = project.dependency(ENGINE).and_then(|engine| self.packages.get(&engine.id));
        features.is_some_and(|features| features.contains(feature))
    }
}

/// The compiler's errors, a line for each. There are none if cargo itself has refused.
pub struct BuildErrors(pub Vec<String>);

/// Shows cargo's progress and the compiler's messages as they come.
pub fn build(mut command: Command) -> Result<Result<Built, BuildErrors>> {
    let mut cargo = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let output = BufReader::new(cargo.stdout.take().expect("it is piped"));
    let mut program = None;
    let mut errors = Vec::new();
    let mut packages = BTreeMap::<_, BTreeSet<_>>::new();
    for message in Message::parse_stream(output) {
        match message? {
            Message::CompilerArtifact(artifact) => {
                packages.entry(artifact.package_id).or_default().extend(artifact.features);
                program = artifact.executable.map(|path| (path, artifact.fresh)).or(program);
            }
            Message::CompilerMessage(message) => {
                eprint!("{}", message.message.rendered.as_deref().unwrap_or_default());
                errors.extend(error_line(&message.message));
            }
            _ => {}
        }
    }
    Ok(match (cargo.wait()?.success(), program) {
        (true, Some((path, was_fresh))) => Ok(Built { executable: path.into(), was_fresh, packages }),
        _ => Err(BuildErrors(errors)),
    })
}

fn error_line(diagnostic: &Diagnostic) -> Option<String> {
    let span = diagnostic.spans.iter().find(|span| span.is_primary)?;
    let label = span.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
    let line = format!("{}:{}: {}{label}", span.file_name, span.line_start, diagnostic.message);
    (diagnostic.level == DiagnosticLevel::Error).then_some(line)
}
