//! `cargo multiplane pack`.

mod contents;
mod desktop;
mod notices;
mod output;
mod serve;
mod web;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::output::Output;
use crate::assets::{self, AssetFile};
use crate::console;
use crate::project::{self, PackageOptions, ProgramOptions, Project};

#[derive(clap::Args)]
pub struct Options {
    /// Where to put the folder and the zip [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Pack for a browser, as itch.io or any static host takes it
    #[arg(long)]
    web: bool,
    /// Pack for a browser, and then serve the game to this computer alone
    #[arg(long)]
    serve: bool,
    /// The port to serve on. With 0, any that is free
    #[arg(long, default_value_t = 8000, requires = "serve")]
    port: u16,
    /// Pack for another desktop, whose linker cargo must have
    #[arg(long, value_name = "TRIPLE", conflicts_with_all = ["web", "serve"])]
    target: Option<String>,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    package: PackageOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let target = if options.web || options.serve { Some(web::TRIPLE) } else { options.target.as_deref() };
    let is_web = target == Some(web::TRIPLE);
    let triple = target.map_or_else(project::host_triple, |triple| Ok(triple.into()))?;
    let project = Project::open(&options.package, &triple)?;
    let program = project.program(&options.program)?;
    project.engine()?;

    // Whatever can be refused is refused before the build, which may take minutes.
    let system = if is_web { "web" } else { desktop::System::of(&triple)?.name() };
    let out = options.out.clone().unwrap_or_else(|| project.metadata.target_directory.join("dist").into());
    let output = Output::new(&out, &format!("{}-{system}", program.name))?;
    ensure!(!output.is_within(&project.assets()), "--out: {} is among the assets", out.display());
    desktop::inner_folder(&project.assets_name)?;
    let assets = list_assets(&project)?;
    check_tools(&project, &triple)?;
    let server = options.serve.then(|| serve::Server::bind(options.port)).transpose()?;

    let mut command = project.build_command(program);
    command.args(target.map(|triple| format!("--target={triple}")));
    command.args(if is_web { web::profile_arguments(&project)? } else { vec!["--release".into()] });
    let Ok(built) = project::build(command)? else { bail!("the build has failed, and nothing was packed") };

    let notices = notices::gather(&project, program, &built)?;
    let contents = if is_web {
        web::lay_out(&project, &program.name, &built.executable, assets, notices)?
    } else {
        let system = desktop::System::of(&triple)?;
        desktop::warn_if_silent(&project, &built, system, &assets);
        let game = desktop::Game { package: &project.package, name: &program.name, executable: &built.executable };
        game.lay_out(system, &project.assets_name, assets, notices)?
    };
    // itch.io looks for index.html at the top of a zip, and a player expects a game to unpack into one folder.
    output.write(&contents, if is_web { output::ZipRoot::Files } else { output::ZipRoot::Folder })?;
    server.map_or(Ok(()), |server| server.serve(&contents))
}

fn list_assets(project: &Project) -> Result<Vec<AssetFile>> {
    let folder = project.assets();
    if folder.is_dir() {
        return assets::list(&folder).collect();
    }
    console::warning(format_args!("there is no folder {}, so no assets are packed", folder.display()));
    Ok(Vec::new())
}

fn check_tools(project: &Project, triple: &str) -> Result<()> {
    let mut missing = Vec::new();
    if !project::has_standard_library(triple)? {
        missing.push(format!("the target {triple} is not installed. Run:\n    rustup target add {triple}"));
    }
    if triple == web::TRIPLE {
        missing.extend(web::check_wasm_bindgen(project).err().map(|error| error.to_string()));
    }
    ensure!(missing.is_empty(), "{}", missing.join("\n"));
    Ok(())
}
